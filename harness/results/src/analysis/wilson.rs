//! Wilson's interval for a proportion, which is sound even when no trial or every trial succeeds.

use super::Z_95;

/// The low and the high end of the 95% interval. With no trials, anything is possible.
pub fn interval(successes: f64, trials: f64) -> (f64, f64) {
    if trials == 0.0 {
        return (0.0, 1.0);
    }
    (low_end(successes, trials), 1.0 - low_end(trials - successes, trials))
}

/// The lower root of Wilson's equation, in a form that gives exactly 0 when there are no successes.
fn low_end(successes: f64, trials: f64) -> f64 {
    let radius = Z_95 * (successes * (trials - successes) / trials + Z_95 * Z_95 / 4.0).sqrt();
    successes * successes / (trials * (successes + Z_95 * Z_95 / 2.0 + radius))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_end_is_where_the_observation_becomes_surprising() {
        for (successes, trials) in [(1.0, 29.0), (81.5, 263.0), (999_999.0, 1e6)] {
            let share = successes / trials;
            let (low, high) = interval(successes, trials);
            let surprise = |end: f64| (share - end) / (end * (1.0 - end) / trials).sqrt();
            assert!((surprise(low) - 1.96).abs() < 1e-3 && (surprise(high) + 1.96).abs() < 1e-3);
        }
    }

    #[test]
    fn none_and_all_reach_the_ends_exactly_and_keep_a_width() {
        let none = interval(0.0, 20.0);
        let all = interval(20.0, 20.0);
        assert_eq!((none.0, all.1), (0.0, 1.0));
        assert!((none.1 - 0.1611).abs() < 1e-4 && (all.0 - 0.8389).abs() < 1e-4);
        assert_eq!(interval(0.0, 0.0), (0.0, 1.0));
    }
}
