//! How often noisy-optimal loses, by epsilon and seat.

use umatobi_agents::{Builtin, Mode};
use umatobi_sdk::Seat;

use super::tally::Tally;
use super::wilson;

/// The answer of `umatobi noise`.
pub struct Sweep {
    pub mode: Mode,
    /// The opponent as the CSV file names it, and the built-in agent that it is, if any.
    pub against: String,
    pub agent: Option<Builtin>,
    /// One point for each epsilon, in the order that they were asked for.
    pub points: Vec<Point>,
    /// The exact chances by rising epsilon. There are none against a bot that is not built in.
    pub curve: Vec<Exact>,
}

/// The games that noisy-optimal played with one epsilon.
pub struct Point {
    pub epsilon: f64,
    pub tally: Tally,
}

/// The chances of losing and drawing with one epsilon, by seat.
#[derive(Clone, Copy, Default)]
pub struct Exact {
    pub epsilon: f64,
    pub loss: [f64; 2],
    pub draw: [f64; 2],
}

impl Sweep {
    pub fn exact(&self, point: &Point) -> Option<&Exact> {
        self.curve.iter().find(|exact| exact.epsilon == point.epsilon)
    }

    /// The number of games for each epsilon and seat.
    pub fn games(&self) -> u64 {
        self.points[0].tally.by_seat[0].played()
    }

    /// The share of the deals that a seat loses with perfect play. Every point has the same deals.
    pub fn started_lost(&self, seat: Seat) -> f64 {
        self.points[0].tally.started_lost[seat.index()].played() as f64 / self.games() as f64
    }
}

impl Point {
    pub fn losses(&self, seat: Seat) -> u64 {
        self.tally.by_seat[seat.index()].losses
    }

    /// The losses in games that perfect play would have saved.
    pub fn thrown_away(&self, seat: Seat) -> u64 {
        self.losses(seat) - self.tally.started_lost[seat.index()].losses
    }

    /// The share of the games that were lost, and the two ends of its 95% interval.
    pub fn loss_rate(&self, seat: Seat) -> [f64; 3] {
        let games = self.tally.by_seat[seat.index()].played();
        let (low, high) = wilson::interval(self.losses(seat), games);
        [self.losses(seat) as f64 / games as f64, low, high]
    }
}
