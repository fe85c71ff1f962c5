//! What one bot's games add up to. Standings, `check`, grades, `noise` and `compare` all count
//! with this.

use umatobi_game::{Accuracy, Ending, GameMarks, GameRef, Record};
use umatobi_sdk::{Outcome, Seat};

use super::mistakes::{Mistake, WorstMistakes};
use super::payoffs::Payoffs;
use super::score::Score;

#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// The score in each seat.
    pub by_seat: [Score; 2],
    /// The part of each seat's score from games that perfect play would have won, or lost.
    pub started_won: [Score; 2],
    pub started_lost: [Score; 2],
    pub payoffs: Payoffs,
    pub accuracy: Accuracy,
    pub mistakes: WorstMistakes,
    /// One entry for each way in which the bot forfeited, in the order that they first happened.
    pub forfeits: Vec<Forfeits>,
}

/// The games that a bot forfeited in one way.
#[derive(Clone, Debug)]
pub struct Forfeits {
    pub ending: Ending,
    pub count: u64,
    /// The first such game, and what the bot did in it.
    pub first: GameRef,
    pub detail: String,
}

impl Tally {
    /// Adds a game in which the bot was this side of the pair.
    #[inline]
    pub fn add_game(&mut self, game: GameRef, side: usize, record: Record, marks: &GameMarks) {
        let seat = game.number.seat(side);
        let add = |scores: &mut [Score; 2]| {
            scores[seat.index()] = scores[seat.index()] + Score::of(record.outcome, seat);
        };
        add(&mut self.by_seat);
        if let Some(Outcome::Win(favoured)) = marks.forecast {
            add(if favoured == seat { &mut self.started_won } else { &mut self.started_lost });
        }
        if let Some(payoff) = record.payoffs()[seat.index()] {
            self.payoffs.add_game(seat, payoff);
        }
        self.accuracy.add(marks.accuracy[seat.index()]);
        self.mistakes.offer(Mistake::of(game, seat, record, marks));
        if record.is_forfeited_by(seat) {
            self.add_forfeits(&Forfeits {
                ending: record.ending,
                count: 1,
                first: game,
                detail: record.detail.into(),
            });
        }
    }

    /// Adds later games of the same bot.
    pub fn add(&mut self, later: &Tally) {
        for seat in Seat::BOTH.map(Seat::index) {
            self.by_seat[seat] = self.by_seat[seat] + later.by_seat[seat];
            self.started_won[seat] = self.started_won[seat] + later.started_won[seat];
            self.started_lost[seat] = self.started_lost[seat] + later.started_lost[seat];
        }
        self.payoffs.add(&later.payoffs);
        self.accuracy.add(later.accuracy);
        for &mistake in &later.mistakes.kept {
            self.mistakes.offer(mistake);
        }
        for forfeits in &later.forfeits {
            self.add_forfeits(forfeits);
        }
    }

    pub fn sum<'a>(tallies: impl IntoIterator<Item = &'a Tally>) -> Tally {
        let mut sum = Tally::default();
        for tally in tallies {
            sum.add(tally);
        }
        sum
    }

    fn add_forfeits(&mut self, more: &Forfeits) {
        match self.forfeits.iter_mut().find(|forfeits| forfeits.ending == more.ending) {
            Some(forfeits) => forfeits.count += more.count,
            None => self.forfeits.push(more.clone()),
        }
    }

    pub fn score(&self) -> Score {
        self.by_seat[0] + self.by_seat[1]
    }

    /// How well the bot did, from 0 to 1: by its payoffs where they have a range, and else by its score.
    pub fn share(&self, payoff_range: Option<[f64; 2]>) -> Option<f64> {
        payoff_range.map_or_else(|| self.score().share(), |range| self.payoffs.share(range))
    }

    pub fn forfeit_count(&self) -> u64 {
        self.forfeits.iter().map(|forfeits| forfeits.count).sum()
    }
}
