//! A figure that says whether it is exact, and the mean of a sample as such a figure.

use super::{Z_95, wilson};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    pub value: f64,
    /// The ends of its 95% interval. An exact figure has none.
    pub interval: Option<[f64; 2]>,
}

impl Estimate {
    /// The share of the trials that succeeded. A draw may count as half a success.
    pub fn of_trials(successes: f64, trials: u64) -> Estimate {
        let interval = wilson::interval(successes, trials as f64);
        Estimate { value: successes / trials as f64, interval: Some(interval.into()) }
    }

    pub fn ends(self) -> [f64; 2] {
        self.interval.unwrap_or([self.value; 2])
    }
}

/// The sums that give the mean of some chances, and its interval.
#[derive(Clone, Copy, Default)]
pub struct Mean {
    count: f64,
    sum: f64,
    squares: f64,
}

impl Mean {
    pub fn of(chance: f64) -> Mean {
        Mean { count: 1.0, sum: chance, squares: chance * chance }
    }

    pub fn add(&mut self, other: Mean) {
        self.count += other.count;
        self.sum += other.sum;
        self.squares += other.squares;
    }

    /// A single chance is taken to be the only one that there is, and so is exact.
    pub fn estimate(self) -> Estimate {
        let value = self.sum / self.count;
        let variance = (self.squares - self.sum * value).max(0.0) / (self.count - 1.0);
        let radius = Z_95 * (variance / self.count).sqrt();
        let interval = (self.count > 1.0).then(|| [(value - radius).max(0.0), (value + radius).min(1.0)]);
        Estimate { value, interval }
    }
}
