//! Maximises the likelihood by Newton's method. Strengths are in logits.

use super::graph::OpponentGraph;
use super::matrix::dot;
use super::pairs::PooledPair;

/// The fit ends after a step this small, as Newton's method squares the error with each step.
const LAST_STEP: f64 = 1e-5;

/// This only guards against an endless loop. A few steps are usual, and one-sided results take dozens.
const MOST_STEPS: usize = 200;

pub fn strengths(pairs: &[PooledPair], graph: &OpponentGraph) -> Vec<f64> {
    let mut strengths = vec![0.0; graph.bots()];
    let mut cost = negative_log_likelihood(pairs, &strengths);
    for _ in 0..MOST_STEPS {
        let mut step = newton_step(pairs, graph, &strengths);
        loop {
            let tried: Vec<f64> =
                strengths.iter().zip(&step).map(|(strength, step)| strength + step).collect();
            if !step.iter().any(|step| step.abs() > LAST_STEP) {
                return tried;
            }
            let tried_cost = negative_log_likelihood(pairs, &tried);
            // The slack is for rounding, which hides the gain of the last steps.
            if tried_cost <= cost * (1.0 + 1e-10) {
                strengths = tried;
                cost = tried_cost;
                break;
            }
            for step in &mut step {
                *step /= 2.0;
            }
        }
    }
    strengths
}

fn negative_log_likelihood(pairs: &[PooledPair], strengths: &[f64]) -> f64 {
    let of_pair = |pair: &PooledPair| {
        let lead = strengths[pair.bots[0]] - strengths[pair.bots[1]];
        let points = pair.points();
        let upsets = points[usize::from(lead > 0.0)];
        (points[0] + points[1]) * (-lead.abs()).exp().ln_1p() + upsets * lead.abs()
    };
    pairs.iter().map(of_pair).sum()
}

fn newton_step(pairs: &[PooledPair], graph: &OpponentGraph, strengths: &[f64]) -> Vec<f64> {
    let mut gradient = vec![0.0; strengths.len()];
    let mut information = Vec::with_capacity(pairs.len());
    for pair in pairs {
        let points = pair.points();
        let expected = pair.expected(strengths);
        let above_expected = points[0] * expected[1] - points[1] * expected[0];
        gradient[pair.bots[0]] += above_expected;
        gradient[pair.bots[1]] -= above_expected;
        information.push((pair.bots, pair.information(expected)));
    }
    // Only differences matter, so any shift that a whole group shares is removed.
    graph.centre(&mut gradient);
    let mut step = solve(&information, gradient);
    graph.centre(&mut step);
    step
}

/// Solves `L x = residual` for the Laplacian `L` of these weighted pairs, by conjugate gradients
/// scaled by the diagonal. That takes a few passes over the pairs, where elimination is cubic.
fn solve(weights: &[([usize; 2], f64)], mut residual: Vec<f64>) -> Vec<f64> {
    let size = residual.len();
    let mut diagonal = vec![f64::MIN_POSITIVE; size];
    for &(bots, weight) in weights {
        for &bot in &bots {
            diagonal[bot] += weight;
        }
    }
    let scale =
        |residual: &[f64]| -> Vec<f64> { residual.iter().zip(&diagonal).map(|(r, d)| r / d).collect() };

    let mut solution = vec![0.0; size];
    let mut direction = scale(&residual);
    let mut error = dot(&residual, &direction);
    let tolerance = error * 1e-12;
    for _ in 0..4 * size {
        let mut image = vec![0.0; size];
        for &([one, other], weight) in weights {
            let flow = weight * (direction[one] - direction[other]);
            image[one] += flow;
            image[other] -= flow;
        }
        let curvature = dot(&direction, &image);
        if error <= tolerance || curvature <= 0.0 {
            break;
        }
        for bot in 0..size {
            solution[bot] += error / curvature * direction[bot];
            residual[bot] -= error / curvature * image[bot];
        }
        let scaled = scale(&residual);
        let remaining = dot(&residual, &scaled);
        for (old, new) in direction.iter_mut().zip(scaled) {
            *old = new + remaining / error * *old;
        }
        error = remaining;
    }
    solution
}
