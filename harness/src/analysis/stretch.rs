//! Counts the journal's games in stretches, which are read side by side and never held.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use umatobi_sdk::{Outcome, Seat};

use super::Samples;
use super::lessons::{Lesson, Lessons};
use super::marks::{Examiner, Judged, Round};
use super::tally::{Duel, Repeats, Score, Totals, score_of};
use crate::error::{Error, Result};
use crate::games::{Hosted, Record};
use crate::results::{Field, Journal, Pairing};
use crate::tournament::GameNumber;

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
    pub(super) duel: Duel,
    pub(super) totals: [Totals; 2],
    pub(super) lessons: [Lessons<GameNumber>; 2],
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
        let (Pairing { bots, key }, score) = (self.pairing, Score::default());
        let mut duel = Duel {
            bots,
            key,
            score,
            as_first: score,
            samples: Samples::default(),
            first_wins: [None; 2],
            repeats,
        };
        let mut lessons: [Lessons<GameNumber>; 2] = Default::default();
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
            for (side, seat) in seats.into_iter().enumerate() {
                if duel.first_wins[side].is_none() && record.outcome == Outcome::Win(seat) {
                    duel.first_wins[side] = Some(number);
                }
                lessons[side].offer(Lesson::of(&judged, record, seat), || number);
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
        duel.as_first = totals[0].by_seat[0];
        Ok(Counted { duel, totals, lessons })
    }
}

fn hash_game(earlier: u64, record: Record) -> u64 {
    let mut hasher = DefaultHasher::new();
    (earlier, record.moves, record.ending).hash(&mut hasher);
    hasher.finish()
}
