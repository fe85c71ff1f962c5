//! Adds up all the games of each two bots, whatever their label.

use crate::analysis::{Samples, expected_score};

/// A longer lead is as good as certain, and would only bring on slow subnormal numbers.
const LONGEST_LEAD: f64 = 50.0;

/// The results of two bots against each other, as seen by `bots[0]`, which has the lower number. The sums
/// are of whole and half numbers, so they are exact in any order.
pub struct PooledPair {
    pub bots: [usize; 2],
    pub samples: [f64; 5],
    /// The imaginary drawn games that the prior adds.
    pub prior_draws: f64,
}

/// Merges the results into one `PooledPair` for each two bots that played, in the order of their numbers.
pub fn pool(results: impl Iterator<Item = ([usize; 2], Samples)>) -> Vec<PooledPair> {
    let oriented = |(mut bots, mut samples): ([usize; 2], Samples)| {
        if bots[0] > bots[1] {
            bots.reverse();
            samples.reverse();
        }
        PooledPair { bots, samples: samples.map(f64::from), prior_draws: 0.0 }
    };
    let mut pairs: Vec<PooledPair> = results.map(oriented).collect();
    pairs.retain(|pair| pair.bots[0] != pair.bots[1] && pair.samples != [0.0; 5]);
    pairs.sort_unstable_by_key(|pair| pair.bots);
    pairs.dedup_by(|repeat, kept| {
        let same = repeat.bots == kept.bots;
        if same {
            kept.samples = std::array::from_fn(|k| kept.samples[k] + repeat.samples[k]);
        }
        same
    });
    pairs
}

impl PooledPair {
    /// Each bot's points, the prior's included.
    pub fn points(&self) -> [f64; 2] {
        let [none, one, two, three, all] = self.samples;
        let half_points =
            [one + 2.0 * two + 3.0 * three + 4.0 * all, three + 2.0 * two + 3.0 * one + 4.0 * none];
        half_points.map(|half_points| (half_points + self.prior_draws) / 2.0)
    }

    /// The pair as each of its bots sees it: `[bot, opponent]`, and the bot's points.
    pub fn sides(&self) -> [([usize; 2], f64); 2] {
        let [one, other] = self.bots;
        let points = self.points();
        [([one, other], points[0]), ([other, one], points[1])]
    }

    /// Each bot's expected score.
    pub fn expected(&self, strengths: &[f64]) -> [f64; 2] {
        let lead = (strengths[self.bots[0]] - strengths[self.bots[1]]).clamp(-LONGEST_LEAD, LONGEST_LEAD);
        [expected_score(lead), expected_score(-lead)]
    }

    /// How sharply the pair's games fix the lead: the curvature of their log-likelihood.
    pub fn information(&self, expected: [f64; 2]) -> f64 {
        self.points().iter().sum::<f64>() * expected[0] * expected[1]
    }
}
