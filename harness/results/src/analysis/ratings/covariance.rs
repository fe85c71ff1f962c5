//! How the strengths would vary with other deals: the sandwich `H⁻¹ V H⁻¹`, where `H` is the
//! likelihood's curvature and `V` the observed scatter of the deals' scores.

use super::graph::OpponentGraph;
use super::matrix::{Matrix, dot};
use super::pairs::PooledPair;

/// The covariance of the strengths. It is kept as two factors, as few entries of their product are needed.
pub struct Covariance {
    inverse: Matrix,
    inverse_by_scatter: Matrix,
}

impl Covariance {
    pub fn new(pairs: &[PooledPair], graph: &OpponentGraph, strengths: &[f64]) -> Covariance {
        // A shift of a whole group has no curvature. Giving it some makes `H` invertible, and
        // centring the inverse takes it out again.
        let mut curvature = Matrix::from_fn(graph.bots(), |one, other| graph.are_linked(one, other).into());
        let mut scatter = Matrix::from_fn(graph.bots(), |_, _| 0.0);
        for pair in pairs {
            let expected = pair.expected(strengths);
            curvature.add_link(pair.bots, pair.information(expected));
            scatter.add_link(pair.bots, variance_of_points(pair, graph, expected));
        }
        let mut inverse = curvature.inverse();
        for bot in 0..graph.bots() {
            graph.centre(inverse.row_mut(bot));
        }
        Covariance { inverse_by_scatter: inverse.times_symmetric(&scatter), inverse }
    }

    pub fn of_strength(&self, bot: usize) -> f64 {
        dot(self.inverse_by_scatter.row(bot), self.inverse.row(bot))
    }

    /// The variance of one bot's lead over another. It subtracts before it multiplies, since the two may
    /// share far more error than they differ by.
    pub fn of_lead(&self, one: usize, other: usize) -> f64 {
        let difference = |matrix: &Matrix| -> Vec<f64> {
            matrix.row(one).iter().zip(matrix.row(other)).map(|(one, other)| one - other).collect()
        };
        dot(&difference(&self.inverse_by_scatter), &difference(&self.inverse))
    }
}

fn variance_of_points(pair: &PooledPair, graph: &OpponentGraph, [score, opponent]: [f64; 2]) -> f64 {
    let miss = |half_points: u8| f64::from(half_points) / 2.0 - 2.0 * score;
    let observed: f64 = (0..).zip(pair.samples).map(|(k, deals)| deals * miss(k).powi(2)).sum();
    let of_prior = pair.prior_draws * (0.5 - score).powi(2);
    // A few deals may show no scatter by luck, and the fit itself absorbs some. So each bot adds
    // one deal of the widest scatter there is: both games won, or both lost.
    let unseen = graph.share_of(pair) * 4.0 * score * opponent;
    observed + of_prior + unseen
}
