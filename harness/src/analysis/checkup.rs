//! How one bot fares in one game against the built-in agents.

use umatobi_agents::Builtin;
use umatobi_sdk::{Outcome, Seat};

use super::lessons::{Lesson, Lessons};
use super::marks::{Accuracy, Round};
use super::tally::{Score, score_of};
use crate::arena::Usage;
use crate::games::{Ending, Hosted, Record};

#[derive(Default)]
pub struct Checkup {
    pub usage: Usage,
    pub reproducible: bool,
    /// Against each of `Builtin::ALL`.
    pub scores: [Score; 4],
    pub accuracy: Accuracy,
    pub lessons: Lessons<Game>,
    /// The first, which ends the checkup.
    pub forfeit: Option<Forfeit>,
}

/// Enough to show a game, and to play it again.
pub struct Game {
    pub opponent: Builtin,
    pub seat: Seat,
    pub round: u32,
    pub moves: Vec<u8>,
}

pub struct Forfeit {
    pub game: Game,
    pub ending: Ending,
    pub detail: String,
    /// What the bot printed on that turn, with its trace.
    pub printed: String,
}

impl Checkup {
    /// `agent` is the opponent's place in `Builtin::ALL`.
    pub fn add<G: Hosted>(&mut self, round: &Round<G>, agent: usize, seat: Seat, record: Record) {
        let game = || Game {
            opponent: Builtin::ALL[agent],
            seat,
            round: round.number,
            moves: record.moves.to_vec(),
        };
        let judged = round.judge(record).expect("the referee has checked every move");
        self.scores[agent].add(score_of(record.outcome, seat));
        self.accuracy.add(judged.accuracy[seat.index()]);
        self.lessons.offer(Lesson::of(&judged, record, seat), game);
        if record.ending.is_forfeit() && record.outcome != Outcome::Win(seat) {
            let (ending, detail) = (record.ending, record.detail.to_owned());
            self.forfeit.get_or_insert(Forfeit { game: game(), ending, detail, printed: String::new() });
        }
    }

    pub fn games(&self) -> u64 {
        self.scores.iter().map(|score| score.played()).sum()
    }
}
