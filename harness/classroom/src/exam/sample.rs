//! The sums that a grade is worked out from. They are kept by round, so that the rounds can be resampled.

use umatobi_game::{Game, GameSetup};
use umatobi_results::analysis::dot;
use umatobi_results::analysis::score::PairScore;
use umatobi_results::analysis::tally::Tally;
use umatobi_sdk::Seat;

use super::Evaluations;
use crate::rubric::{Measure, Rubric};

/// More rounds than this are put into as many blocks, which keeps resampling quick.
const MOST_BLOCKS: u32 = 50;

pub(super) fn block_count(rounds: u32) -> usize {
    rounds.min(MOST_BLOCKS) as usize
}

/// What was earned, out of what could be.
#[derive(Clone, Copy, Default)]
struct Ratio {
    earned: f64,
    possible: f64,
}

impl Ratio {
    fn share(self) -> Option<f64> {
        (self.possible > 0.0).then(|| self.earned / self.possible)
    }
}

impl std::iter::Sum for Ratio {
    fn sum<I: Iterator<Item = Ratio>>(ratios: I) -> Ratio {
        ratios.fold(Ratio::default(), |a, b| Ratio {
            earned: a.earned + b.earned,
            possible: a.possible + b.possible,
        })
    }
}

/// The score in the games that started won.
const WON: usize = 0;
/// The score in the games that did not start lost. Holding a game that started drawn earns all of it. With
/// payoffs, it is those, scaled to their range.
const SCORE: usize = 1;
const ACCURACY: usize = 2;
const WITHOUT_FORFEIT: usize = 3;

fn ratios(tally: &Tally, game: &Game) -> [Ratio; 4] {
    let [all, won, lost] = [tally.by_seat, tally.started_won, tally.started_lost]
        .map(|seats| seats[Seat::First.index()] + seats[Seat::Second.index()]);
    let drawn = all.played() - won.played() - lost.played();
    let held = drawn - (all.losses - won.losses - lost.losses);
    let ratio = |earned: f64, possible: u64| Ratio { earned, possible: possible as f64 };
    [
        ratio(won.points(), won.played()),
        if let Some(range) = game.payoff_range() {
            let possible = tally.payoffs.count();
            Ratio { earned: possible * tally.payoffs.share(range).unwrap_or(0.0), possible }
        } else if game.has_forecasts() {
            ratio(won.points() + held as f64, won.played() + drawn)
        } else {
            ratio(all.points(), all.played())
        },
        ratio((tally.accuracy.decisions - tally.accuracy.mistakes) as f64, tally.accuracy.decisions),
        ratio((all.played() - tally.forfeit_count()) as f64, all.played()),
    ]
}

/// A bot's games against one opponent.
struct Meeting {
    /// For each of the four ratios, what was earned in each block, and what could be.
    blocks: [[Vec<f64>; 2]; 4],
    /// Whether every round was the same two games.
    repeats: bool,
}

/// One bot's games under one label. It is empty if the bot did not play there.
#[derive(Default)]
pub(super) struct Sample {
    /// The tally against each opponent.
    pub tallies: Vec<Tally>,
    meetings: Vec<Meeting>,
}

/// The four ratios against each opponent, in some choice of the rounds.
pub(super) struct Sums(Vec<[Ratio; 4]>);

impl Sample {
    /// Gives a sample for each label. The games that an opponent forfeits count only `with_gifts`.
    pub fn all(
        evaluations: &Evaluations,
        setups: &[GameSetup],
        rounds: u32,
        with_gifts: bool,
    ) -> Vec<Sample> {
        let count = block_count(rounds);
        let sample = |(label, setup): (usize, &GameSetup)| {
            let Some(Ok(evaluation)) = evaluations.labels.get(label) else { return Sample::default() };
            let mut sample = Sample::default();
            for (mut tallies, games) in evaluation
                .tallies_by_block(label, setup, count, with_gifts)
                .into_iter()
                .zip(&evaluation.games)
            {
                sample.tallies.push(Tally::sum(&tallies));
                let repeats = PairScore::of(games, setup.game.varies()).repeats();
                let mut scale = 1.0;
                if repeats {
                    // It may have stopped early, and stands for as many rounds as the others all the same.
                    tallies = vec![Tally::sum(&tallies); count];
                    scale = f64::from(2 * rounds) / f64::from(games.count()) / count as f64;
                }
                let ratios: Vec<[Ratio; 4]> =
                    tallies.iter().map(|tally| ratios(tally, &setup.game)).collect();
                let series = |kind: usize| {
                    ratios
                        .iter()
                        .map(|block| (scale * block[kind].earned, scale * block[kind].possible))
                        .collect::<(Vec<_>, Vec<_>)>()
                        .into()
                };
                sample.meetings.push(Meeting { blocks: std::array::from_fn(series), repeats });
            }
            sample
        };
        setups.iter().enumerate().map(sample).collect()
    }

    /// The opponents against which every round was the same two games.
    pub fn repeating(&self) -> impl Iterator<Item = usize> {
        (0..self.meetings.len()).filter(|&opponent| self.meetings[opponent].repeats)
    }

    /// `weights` says how often each block counts.
    pub fn sums(&self, weights: &[f64]) -> Sums {
        let ratio = |[earned, possible]: &[Vec<f64>; 2]| Ratio {
            earned: dot(earned, weights),
            possible: dot(possible, weights),
        };
        Sums(self.meetings.iter().map(|meeting| meeting.blocks.each_ref().map(ratio)).collect())
    }

    /// Moves each ratio towards `extreme`, which is 0 or 1. `pull` says by what share of the way, given whether
    /// the rounds repeat, and out of how much the ratio is.
    pub fn pulled(&self, Sums(sums): &Sums, extreme: f64, pull: impl Fn(bool, f64) -> f64) -> Sums {
        let pulled = |(ratios, meeting): (&[Ratio; 4], &Meeting)| {
            ratios.map(|Ratio { earned, possible }| Ratio {
                earned: earned + pull(meeting.repeats, possible) * (extreme * possible - earned),
                possible,
            })
        };
        Sums(sums.iter().zip(&self.meetings).map(pulled).collect())
    }
}

impl Sums {
    /// The share of a measure that the bot reached, if there is anything to go by.
    pub fn share(&self, measure: Measure, rubric: &Rubric) -> Option<f64> {
        let overall = |kind: usize| self.0.iter().map(|ratios| ratios[kind]).sum::<Ratio>().share();
        match measure {
            Measure::Against(opponent) => {
                self.0.get(opponent).and_then(|ratios| ratios[WON].share().or(ratios[SCORE].share()))
            }
            Measure::Strength => {
                let weighted = self.0.iter().zip(&rubric.panel).filter_map(|(ratios, opponent)| {
                    Some(Ratio {
                        earned: opponent.weight * ratios[SCORE].share()?,
                        possible: opponent.weight,
                    })
                });
                weighted.sum::<Ratio>().share()
            }
            Measure::Accuracy => overall(ACCURACY),
            Measure::NoForfeits => overall(WITHOUT_FORFEIT),
        }
    }
}
