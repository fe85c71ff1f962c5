//! Counts one label's games. The journal is read in stretches, side by side, and never held.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use umatobi_sdk::{Outcome, Seat};

use super::Samples;
use super::marks::{Accuracy, Examiner, Judged, Round};
use super::ratings::Meeting;
use crate::error::{Error, Result};
use crate::games::{Ending, Hosted, Record};
use crate::results::{Field, Journal, Pairing};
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

    fn add_forfeits(&mut self, ending: Ending, count: u64, example: impl FnOnce() -> (GameId, String)) {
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
    pub score: Score,
    pub samples: Samples,
    repeats: Repeats,
}

/// Whether a pair's rounds have all been the same two games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Repeats {
    NoRoundYet,
    /// With the hash of that round.
    Always(u64),
    No,
}

impl Repeats {
    fn and(self, other: Repeats) -> Repeats {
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

/// Consecutive games of one pairing. No round is split between two stretches.
#[derive(Clone, Debug)]
pub struct Stretch {
    pub pairing: Pairing,
    pub games: Range<u32>,
}

/// All that the journal has of a label, in the order of the result files and in portions that
/// are worth a job's while.
pub fn portions<'a>(
    field: &'a Field,
    journal: &'a Journal,
) -> impl Iterator<Item = Vec<Stretch>> + Send + 'a {
    let size = ((1 << 20) / field.event.spec.longest()).clamp(2, 4096) & !1;
    let runs = field.pairings().flat_map(|pairing| {
        journal.covered(pairing.key, field.games()).into_iter().map(move |run| (pairing, run))
    });
    let mut stretches = runs.flat_map(move |(pairing, run)| {
        let stretch = move |part: u32| Stretch {
            pairing,
            games: (part * size).max(run.start)..((part + 1) * size).min(run.end),
        };
        (run.start / size..run.end.div_ceil(size)).map(stretch)
    });
    std::iter::from_fn(move || {
        let (mut portion, mut games) = (Vec::new(), 0);
        while games < size as usize
            && let Some(stretch) = stretches.next()
        {
            games += stretch.games.len();
            portion.push(stretch);
        }
        (!portion.is_empty()).then_some(portion)
    })
}

/// A game of a stretch, with the solver's verdict.
pub struct Examined<'a, G: Hosted> {
    pub number: GameNumber,
    pub record: Record<'a>,
    pub round: &'a Round<'a, G>,
    pub judged: Judged<G>,
}

/// What a stretch adds to the tally.
pub struct Counted {
    duel: Duel,
    totals: [Totals; 2],
}

impl Stretch {
    /// Counts the games, showing each to `visit` on the way.
    pub fn count<G: Hosted>(
        &self,
        field: &Field,
        journal: &Journal,
        examiner: &Examiner<G>,
        mut visit: impl FnMut(&Examined<G>),
    ) -> Result<Counted> {
        let repeats = if field.event.spec.varies() { Repeats::No } else { Repeats::NoRoundYet };
        let mut duel =
            Duel { bots: self.pairing.bots, score: Score::default(), samples: Samples::default(), repeats };
        let mut totals: [Totals; 2] = Default::default();
        let (mut latest, mut first_half) = (None, None);
        journal.visit(self.pairing.key, self.games.clone(), |number, record| {
            let round = examiner.advance(&mut latest, number.round());
            let id = || field.id(self.pairing, number);
            let judged = round.judge(record).ok_or_else(|| {
                Error::input(format!(
                    "the journal's record of {} breaks the rules; was the folder edited?",
                    id()
                ))
            })?;
            let seats = number.seated(Seat::BOTH);
            let score = score_of(record.outcome, seats[0]);
            duel.score.add(score);
            for ((totals, seat), score) in totals.iter_mut().zip(seats).zip([score, score.reversed()]) {
                totals.by_seat[seat.index()].add(score);
                totals.accuracy.add(judged.accuracy[seat.index()]);
                if record.ending.is_forfeit() && score.losses == 1 {
                    totals.add_forfeits(record.ending, 1, || (id(), record.detail.to_owned()));
                }
            }

            // A round counts as a sample once both of its games are in.
            let hash =
                |earlier: u64| if duel.repeats == Repeats::No { 0 } else { hash_game(earlier, record) };
            if !number.swapped() {
                first_half = Some((score.half_points(), hash(0)));
            } else if let Some((half_points, earlier)) = first_half.take() {
                duel.repeats = duel.repeats.and(Repeats::Always(hash(earlier)));
                duel.samples[(half_points + score.half_points()) as usize] += 1;
            }
            visit(&Examined { number, record, round, judged });
            Ok(())
        })?;
        Ok(Counted { duel, totals })
    }
}

/// One game as this seat sees it.
#[inline]
pub fn score_of(outcome: Outcome, seat: Seat) -> Score {
    let is = |wanted: Outcome| u64::from(outcome == wanted);
    Score { wins: is(Outcome::Win(seat)), draws: is(Outcome::Draw), losses: is(Outcome::Win(seat.other())) }
}

fn hash_game(earlier: u64, record: Record) -> u64 {
    let mut hasher = DefaultHasher::new();
    (earlier, record.moves, record.ending).hash(&mut hasher);
    hasher.finish()
}

/// One label's counts.
#[derive(Clone, Debug)]
pub struct Tally {
    /// By bot number. `None` for a bot that is left out.
    pub totals: Vec<Option<Totals>>,
    /// In the order of the pairings.
    pub duels: Vec<Duel>,
}

impl Tally {
    pub fn new(field: &Field) -> Tally {
        let mut totals = vec![None; field.bots.len()];
        field.playing.iter().for_each(|&bot| totals[bot] = Some(Totals::default()));
        Tally { totals, duels: Vec::new() }
    }

    /// Stretches must come in their order.
    pub fn add(&mut self, Counted { duel, totals }: Counted) {
        for (bot, more) in duel.bots.into_iter().zip(&totals) {
            self.totals[bot].get_or_insert_default().add(more);
        }
        match self.duels.last_mut().filter(|last| last.bots == duel.bots) {
            Some(last) => {
                last.score.add(duel.score);
                last.samples.iter_mut().zip(duel.samples).for_each(|(own, more)| *own += more);
                last.repeats = last.repeats.and(duel.repeats);
            }
            None => self.duels.push(duel),
        }
    }
}
