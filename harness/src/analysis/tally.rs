//! What one label's games add up to.

use umatobi_sdk::{Outcome, Seat};

use super::Samples;
use super::lessons::Lessons;
use super::marks::Accuracy;
use super::ratings::Meeting;
use super::stretch::Counted;
use crate::games::Ending;
use crate::results::{Field, Key};
use crate::tournament::{GameId, GameNumber};

/// Wins, draws and losses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Score {
    pub fn add(&mut self, other: Score) {
        *self = Score {
            wins: self.wins + other.wins,
            draws: self.draws + other.draws,
            losses: self.losses + other.losses,
        };
    }

    /// The same games as the opponent sees them.
    pub fn reversed(self) -> Score {
        Score { wins: self.losses, draws: self.draws, losses: self.wins }
    }

    pub fn played(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub fn half_points(self) -> u64 {
        2 * self.wins + self.draws
    }

    pub fn points(self) -> f64 {
        self.half_points() as f64 / 2.0
    }

    /// Points per game, if there were any games.
    pub fn share(self) -> Option<f64> {
        (self.played() > 0).then(|| self.points() / self.played() as f64)
    }
}

/// One bot's games, against anyone.
#[derive(Clone, Debug, Default)]
pub struct Totals {
    pub by_seat: [Score; 2],
    pub accuracy: Accuracy,
    /// One entry for each kind.
    pub forfeits: Vec<Forfeits>,
}

#[derive(Clone, Debug)]
pub struct Forfeits {
    pub ending: Ending,
    pub count: u64,
    /// The first such game, and its detail.
    pub example: (GameId, String),
}

impl Totals {
    pub fn score(&self) -> Score {
        let mut score = self.by_seat[0];
        score.add(self.by_seat[1]);
        score
    }

    pub fn forfeit_count(&self) -> u64 {
        self.forfeits.iter().map(|forfeits| forfeits.count).sum()
    }

    pub fn add(&mut self, other: &Totals) {
        self.by_seat.iter_mut().zip(other.by_seat).for_each(|(own, other)| own.add(other));
        self.accuracy.add(other.accuracy);
        other
            .forfeits
            .iter()
            .for_each(|more| self.add_forfeits(more.ending, more.count, || more.example.clone()));
    }

    pub fn add_forfeits(&mut self, ending: Ending, count: u64, example: impl FnOnce() -> (GameId, String)) {
        match self.forfeits.iter_mut().find(|forfeits| forfeits.ending == ending) {
            Some(forfeits) => forfeits.count += count,
            None => self.forfeits.push(Forfeits { ending, count, example: example() }),
        }
    }
}

/// A pairing's games, as its first bot sees them.
#[derive(Clone, Copy, Debug)]
pub struct Duel {
    pub bots: [usize; 2],
    pub key: Key,
    pub score: Score,
    /// The part of `score` in which it moved first.
    pub as_first: Score,
    pub samples: Samples,
    /// The earliest game that each of the two won.
    pub first_wins: [Option<GameNumber>; 2],
    pub(super) repeats: Repeats,
}

/// Whether a pair's rounds have all been the same two games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Repeats {
    NoRoundYet,
    /// With the hash of that round.
    Always(u64),
    No,
}

impl Repeats {
    pub(super) fn and(self, other: Repeats) -> Repeats {
        match (self, other) {
            (Repeats::NoRoundYet, either) | (either, Repeats::NoRoundYet) => either,
            (one, other) if one == other => one,
            _ => Repeats::No,
        }
    }
}

impl Duel {
    /// Whether it had several rounds, and they were all identical.
    pub fn repeats(&self) -> bool {
        matches!(self.repeats, Repeats::Always(_)) && self.samples.iter().sum::<u32>() > 1
    }

    pub fn meeting(&self) -> Meeting {
        Meeting { bots: self.bots, samples: self.samples, identical: self.repeats() }
    }
}

/// One game as this seat sees it.
#[inline]
pub fn score_of(outcome: Outcome, seat: Seat) -> Score {
    let is = |wanted: Outcome| u64::from(outcome == wanted);
    Score { wins: is(Outcome::Win(seat)), draws: is(Outcome::Draw), losses: is(Outcome::Win(seat.other())) }
}

/// One label's counts.
#[derive(Clone, Debug)]
pub struct Tally {
    /// By bot number. `None` for a bot that is left out.
    pub totals: Vec<Option<Totals>>,
    /// In the order of the pairings.
    pub duels: Vec<Duel>,
    /// By bot number. Each is in a game of this pair's.
    pub lessons: Vec<Lessons<([usize; 2], GameNumber)>>,
}

impl Tally {
    pub fn new(field: &Field) -> Tally {
        let mut totals = vec![None; field.bots.len()];
        field.playing.iter().for_each(|&bot| totals[bot] = Some(Totals::default()));
        Tally { lessons: vec![Lessons::default(); totals.len()], totals, duels: Vec::new() }
    }

    /// The lower number comes first.
    pub fn duel(&self, bots: [usize; 2]) -> Option<&Duel> {
        self.duels.binary_search_by_key(&bots, |duel| duel.bots).ok().map(|place| &self.duels[place])
    }

    /// Stretches must come in their order.
    pub fn add(&mut self, Counted { duel, totals, lessons }: Counted) {
        for ((bot, more), lessons) in duel.bots.into_iter().zip(&totals).zip(&lessons) {
            self.totals[bot].get_or_insert_default().add(more);
            lessons
                .iter()
                .for_each(|&(lesson, number)| self.lessons[bot].offer(lesson, || (duel.bots, number)));
        }
        match self.duels.last_mut().filter(|last| last.bots == duel.bots) {
            Some(last) => {
                last.score.add(duel.score);
                last.as_first.add(duel.as_first);
                last.first_wins = [0, 1].map(|side| last.first_wins[side].or(duel.first_wins[side]));
                last.samples.iter_mut().zip(duel.samples).for_each(|(own, more)| *own += more);
                last.repeats = last.repeats.and(duel.repeats);
            }
            None => self.duels.push(duel),
        }
    }
}
