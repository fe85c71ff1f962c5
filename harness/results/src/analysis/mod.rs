//! Adds finished games up, and draws conclusions from them. Nothing here runs a bot.

pub mod break_even;
pub mod count;
pub mod estimate;
pub mod mistakes;
pub mod noise;
pub mod payoffs;
pub mod ratings;
pub mod score;
pub mod sequential;
pub mod standings;
pub mod tally;
mod wilson;

pub use ratings::matrix::dot;

/// Deals counted by result: entry `k` is those in which a bot scored `k` half-points out of the
/// 4 that the deal's two games hold.
pub type Samples = [u32; 5];

/// 95% of a normal distribution lies within this many standard deviations.
const Z_95: f64 = 1.959_963_984_540_054;

/// Elo per unit of the natural logarithm of the odds: 400 Elo are odds of ten to one.
const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;

/// The share of the points that falls to a bot with this lead, in logits.
fn expected_score(lead: f64) -> f64 {
    1.0 / (1.0 + (-lead).exp())
}
