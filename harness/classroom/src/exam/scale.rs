//! Turns what a bot reached into what it earns.

use umatobi_game::GameSetup;
use umatobi_results::report::style::percent;
use umatobi_system::text::quoted;
use umatobi_system::{Digest, Result, bail};

use super::sample::{Sample, block_count};
use crate::rubric::{Anchor, Measure, Rubric};

/// A rubric with its games loaded, and with the games of the bots that stand at the ends of its scale.
pub struct Scale<'a> {
    pub rubric: &'a Rubric,
    pub setups: Vec<GameSetup>,
    /// For the bottom and the top, each bot's sample under each label.
    ends: [Vec<Vec<Sample>>; 2],
}

impl<'a> Scale<'a> {
    pub(super) fn new(
        rubric: &'a Rubric,
        setups: Vec<GameSetup>,
        ends: [Vec<Vec<Sample>>; 2],
    ) -> Result<Scale<'a>> {
        let scale = Scale { rubric, setups, ends };
        for &(measure, _) in &rubric.parts {
            for label in scale.labels(measure) {
                let [bottom, top] = scale.range(measure, label, &scale.all_blocks());
                if bottom >= top {
                    bail!(
                        "in {}, the bottom of the rubric's [scale] reaches {} for `{}` and the top {}, so nothing lies between; \
                         choose a weaker bottom, a stronger top, a harder panel or more rounds",
                        quoted(&scale.setups[label].label),
                        percent(bottom),
                        measure.key(),
                        percent(top)
                    );
                }
            }
        }
        Ok(scale)
    }

    /// Adds every number that turns games into points.
    pub(super) fn add_to(&self, mut digest: Digest) -> Digest {
        let rubric = self.rubric;
        let mut numbers = vec![rubric.points, rubric.late_penalty];
        numbers.extend(rubric.games.iter().map(|game| game.weight));
        numbers.extend(rubric.panel.iter().map(|opponent| opponent.weight));
        for (name, worth) in &rubric.manual {
            digest = digest.field(name);
            numbers.push(*worth);
        }
        for &(measure, worth) in &rubric.parts {
            digest = digest.field(measure.key());
            numbers.push(worth);
            numbers.extend(
                self.labels(measure).flat_map(|label| self.range(measure, label, &self.all_blocks())),
            );
        }
        numbers.into_iter().map(f64::to_le_bytes).fold(digest, Digest::field)
    }

    pub(super) fn all_blocks(&self) -> Vec<usize> {
        (0..block_count(self.rubric)).collect()
    }

    /// The labels under which something can be measured. Accuracy needs a solution.
    pub(super) fn labels(&self, measure: Measure) -> impl Iterator<Item = usize> {
        (0..self.setups.len())
            .filter(move |&label| measure != Measure::Accuracy || self.setups[label].game.is_solved())
    }

    /// The share that earns nothing, and the one that earns everything. A bot that plays without forfeits
    /// has earned that part, and a bare score says nothing about accuracy.
    pub(super) fn range(&self, measure: Measure, label: usize, blocks: &[usize]) -> [f64; 2] {
        let end = |end: usize| {
            let scores = self.rubric.scale[end].iter().filter_map(|anchor| match anchor {
                Anchor::Score(score) if measure != Measure::Accuracy => Some(*score),
                _ => None,
            });
            let bots = self.ends[end]
                .iter()
                .filter_map(|samples| samples[label].share(measure, self.rubric, blocks));
            scores.chain(bots).reduce(f64::max).filter(|_| measure != Measure::NoForfeits)
        };
        [end(0).unwrap_or(0.0), end(1).unwrap_or(1.0)]
    }

    /// The points for each part. A part with nothing to go by earns nothing.
    pub(super) fn points(&self, samples: &[Sample], blocks: &[usize]) -> Vec<f64> {
        let points = |&(measure, worth): &(Measure, f64)| {
            let earned = |label: usize| {
                let [bottom, top] = self.range(measure, label, blocks);
                match samples[label].share(measure, self.rubric, blocks) {
                    Some(share) if share >= top => 1.0,
                    Some(share) if share > bottom => (share - bottom) / (top - bottom),
                    _ => 0.0,
                }
            };
            let weight = |label: usize| self.rubric.games[label].weight;
            let sum: f64 = self.labels(measure).map(|label| weight(label) * earned(label)).sum();
            sum / self.labels(measure).map(weight).sum::<f64>() * worth
        };
        self.rubric.parts.iter().map(points).collect()
    }
}
