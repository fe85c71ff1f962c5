//! Bradley-Terry ratings on the Elo scale. `docs/researcher/statistics.md` gives the method and its reasons.

mod covariance;
mod fit;
mod graph;
pub(super) mod matrix;
mod pairs;
#[cfg(test)]
mod tests;

use covariance::Covariance;
use graph::OpponentGraph;

use super::score::PairScore;
use super::{ELO_PER_LOGIT, Z_95};

/// The imaginary games that are added to the real ones, to keep every rating finite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prior {
    /// About half a drawn game per bot, shared among its opponents.
    Weak,
    /// Plain maximum likelihood, except for gaps that it would make infinite.
    Off,
}

/// One bot's rating, with its uncertainty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    pub elo: f64,
    /// The ends of the 95% interval.
    pub low: f64,
    pub high: f64,
    pub flag: Option<Flag>,
}

/// Why the games alone do not fix a rating.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    /// It won every game, so it may be any amount stronger.
    WonAll,
    /// It lost every game, so it may be any amount weaker.
    LostAll,
    /// No chain of opponents links it to the main group. Each group has its own mean of 0.
    Apart,
    /// Only games that all went one way link it to the main group, so the gap may be any size.
    OneSided,
}

/// The fitted model of a tournament, from which each rating and each comparison is read.
pub struct Ratings {
    graph: OpponentGraph,
    strengths: Vec<f64>,
    /// The strengths when identical rounds count once. The intervals and `covariance` rest on these.
    interval_strengths: Vec<f64>,
    covariance: Covariance,
}

impl Ratings {
    /// Rates bots `0..bots`. A pair may have several scores, in either order of its bots. The order of
    /// the scores makes no difference, to the last bit.
    pub fn new<'a>(
        bots: usize,
        scores: impl IntoIterator<Item = &'a PairScore> + Clone,
        prior: Prior,
    ) -> Ratings {
        let mut pairs = pairs::pool(scores.clone().into_iter().map(|score| (score.bots, score.samples)));
        let graph = OpponentGraph::new(bots, &pairs);
        graph.add_prior(&mut pairs, prior);
        let strengths = fit::strengths(&pairs, &graph);

        let mut interval_strengths = strengths.clone();
        if scores.clone().into_iter().any(|score| score.repeats()) {
            pairs = pairs::pool(scores.clone().into_iter().map(|score| {
                if score.repeats() {
                    (score.bots, score.samples.map(|deals| deals.min(1)))
                } else {
                    (score.bots, score.samples)
                }
            }));
            graph.add_prior(&mut pairs, prior);
            interval_strengths = fit::strengths(&pairs, &graph);
        }
        let covariance = Covariance::new(&pairs, &graph, &interval_strengths);
        Ratings { graph, strengths, interval_strengths, covariance }
    }

    /// A bot's rating, or `None` if it played no game.
    pub fn of(&self, bot: usize) -> Option<Rating> {
        (self.graph.opponents[bot] > 0).then(|| {
            let elo = ELO_PER_LOGIT * self.strengths[bot];
            let margin = Z_95 * self.covariance.of_strength(bot).max(0.0).sqrt();
            let low = ELO_PER_LOGIT * (self.interval_strengths[bot] - margin);
            let high = ELO_PER_LOGIT * (self.interval_strengths[bot] + margin);
            Rating { elo, low: low.min(elo), high: high.max(elo), flag: self.graph.flag(bot) }
        })
    }

    /// Whether the 95% interval of the difference leaves out zero. Two ratings share part of their
    /// error, so this is not the same as whether their intervals overlap.
    pub fn can_tell_apart(&self, one: usize, other: usize) -> bool {
        let variance = self.covariance.of_lead(one, other);
        let lead = self.strengths[one] - self.strengths[other];
        let interval_lead = self.interval_strengths[one] - self.interval_strengths[other];
        self.graph.are_linked(one, other)
            && lead * interval_lead > 0.0
            && interval_lead.powi(2) > Z_95.powi(2) * variance
    }
}
