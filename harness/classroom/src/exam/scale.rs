//! Turns what a bot reached into what it earns.

use rand_chacha::rand_core::Rng;
use umatobi_game::{GameSetup, stream};
use umatobi_results::report::style::percent;
use umatobi_system::text::quoted;
use umatobi_system::{Result, bail};

use super::sample::{Sample, Sums, block_count};
use crate::rubric::{Anchor, Measure, Rubric};

const RESAMPLES: usize = 400;

/// A rubric with its games loaded, and with its ends as they stand after so many rounds.
pub struct Scale<'a> {
    pub rubric: &'a Rubric,
    pub setups: Vec<GameSetup>,
    pub rounds: u32,
    /// The rounds as they were played, and the bootstrap's draws of them, which are the same for every bot.
    pub(super) played: Draw,
    pub(super) resamples: Vec<Draw>,
}

/// One choice of the rounds.
pub(super) struct Draw {
    /// How often each block counts.
    pub weights: Vec<f64>,
    /// The weight of the games that might have come next. It is exponential, with a mean of 1.
    pub unseen: f64,
    /// For each part and label, the share that earns nothing, and the one that earns everything.
    ranges: Vec<Vec<[f64; 2]>>,
}

impl<'a> Scale<'a> {
    /// `ends` has, for the bottom and the top, each bot's sample under each label.
    pub(super) fn new(
        rubric: &'a Rubric,
        setups: Vec<GameSetup>,
        rounds: u32,
        ends: &[Vec<Vec<Sample>>; 2],
    ) -> Scale<'a> {
        let draw = |weights: Vec<f64>, unseen: f64| {
            let sums = |samples: &Vec<Sample>| samples.iter().map(|sample| sample.sums(&weights)).collect();
            let ends = ends.each_ref().map(|bots| bots.iter().map(sums).collect());
            let by_label = |&(measure, _): &(Measure, f64)| {
                (0..setups.len()).map(|label| range(rubric, &ends, measure, label)).collect()
            };
            Draw { ranges: rubric.parts.iter().map(by_label).collect(), weights, unseen }
        };
        let count = block_count(rounds);
        let mut random = stream([0; 32], 0);
        let resample = |number: usize| {
            let mut weights = vec![0.0; count];
            // Drawing one block fewer than there are makes up for the bootstrap's narrowness in small samples.
            for _ in 0..count.max(2) - 1 {
                weights[random.next_u32() as usize % count] += 1.0;
            }
            draw(weights, -((number as f64 + 0.5) / RESAMPLES as f64).ln())
        };
        let resamples = (0..RESAMPLES).map(resample).collect();
        Scale { played: draw(vec![1.0; count], 0.0), resamples, rubric, setups, rounds }
    }

    /// Fails if the bottom is not below the top.
    pub(super) fn check(&self) -> Result<()> {
        for (part, &(measure, _)) in self.rubric.parts.iter().enumerate() {
            for label in self.labels(measure) {
                let [bottom, top] = self.range(part, label);
                if bottom >= top {
                    bail!(
                        "in {}, the bottom of the rubric's [scale] reaches {} for `{}` and the top {}, so nothing lies between; \
                         choose a weaker bottom, a stronger top, a harder panel or more rounds",
                        quoted(&self.setups[label].label),
                        percent(bottom),
                        measure.key(),
                        percent(top)
                    );
                }
            }
        }
        Ok(())
    }

    /// The labels under which something can be measured. Accuracy needs a solution.
    pub(super) fn labels(&self, measure: Measure) -> impl Iterator<Item = usize> {
        (0..self.setups.len())
            .filter(move |&label| measure != Measure::Accuracy || self.setups[label].game.is_solved())
    }

    pub(super) fn range(&self, part: usize, label: usize) -> [f64; 2] {
        self.played.ranges[part][label]
    }

    /// The points for each part, from a bot's sums under each label. A part with nothing to go by earns nothing.
    pub(super) fn points(&self, sums: &[Sums], draw: &Draw) -> impl Iterator<Item = f64> {
        self.rubric.parts.iter().zip(&draw.ranges).map(move |(&(measure, worth), ranges)| {
            let earned = |label: usize| {
                let [bottom, top] = ranges[label];
                match sums[label].share(measure, self.rubric) {
                    Some(share) if share >= top => 1.0,
                    Some(share) if share > bottom => (share - bottom) / (top - bottom),
                    _ => 0.0,
                }
            };
            let weight = |label: usize| self.rubric.games[label].weight;
            let sum: f64 = self.labels(measure).map(|label| weight(label) * earned(label)).sum();
            sum / self.labels(measure).map(weight).sum::<f64>() * worth
        })
    }
}

/// A bot that plays without forfeits has earned that part, and a bare score says nothing about accuracy.
fn range(rubric: &Rubric, ends: &[Vec<Vec<Sums>>; 2], measure: Measure, label: usize) -> [f64; 2] {
    let end = |end: usize| {
        let scores = rubric.scale[end].iter().filter_map(|anchor| match anchor {
            Anchor::Score(score) if measure != Measure::Accuracy => Some(*score),
            _ => None,
        });
        let bots = ends[end].iter().filter_map(|sums| sums[label].share(measure, rubric));
        scores.chain(bots).reduce(f64::max).filter(|_| measure != Measure::NoForfeits)
    };
    [end(0).unwrap_or(0.0), end(1).unwrap_or(1.0)]
}
