//! The rounds of two bots, counted until the sequential test can answer.

use umatobi_sdk::Seat;

use super::Samples;
use super::sequential::{SequentialTest, Verdict};
use super::tally::{Score, score_of};
use crate::games::Record;

/// As the first of the two bots sees it.
#[derive(Default)]
pub struct Contest {
    pub score: Score,
    samples: Samples,
    /// For each bot that forfeited: how often, and the first game's detail.
    pub forfeits: [Option<(u64, String)>; 2],
    first_round: Option<[Vec<u8>; 2]>,
    varied: bool,
}

impl Contest {
    /// `games` is by the first bot's seat.
    pub fn add(&mut self, games: [Record; 2]) {
        let before = self.score.half_points();
        for (game, seat) in games.iter().zip(Seat::BOTH) {
            let score = score_of(game.outcome, seat);
            self.score.add(score);
            if game.ending.is_forfeit() {
                self.forfeits[score.wins as usize].get_or_insert_with(|| (0, game.detail.to_owned())).0 += 1;
            }
        }
        self.samples[(self.score.half_points() - before) as usize] += 1;
        let moves = games.map(|game| game.moves);
        self.varied |= *self.first_round.get_or_insert_with(|| moves.map(<[u8]>::to_vec)) != moves;
    }

    pub fn rounds(&self) -> u64 {
        self.score.played() / 2
    }

    /// Whether there were several rounds, and all had the same moves.
    pub fn repeats(&self) -> bool {
        !self.varied && self.rounds() > 1
    }

    pub fn verdict(&self, test: SequentialTest) -> Option<Verdict> {
        test.verdict(self.samples)
    }
}
