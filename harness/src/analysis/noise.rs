//! How often noisy-optimal loses, by epsilon and seat.

use umatobi_agents::Mode;
use umatobi_sdk::{Outcome, Seat};

use super::wilson;
use crate::games::Record;

pub struct Sweep {
    pub mode: Mode,
    /// The opponent, as the CSV names it.
    pub against: String,
    /// In the order that they were asked for.
    pub points: Vec<Point>,
    /// By rising epsilon, the points' own included. Empty against a bot that is not built in.
    pub curve: Vec<Exact>,
}

/// The games that were played with one epsilon.
pub struct Point {
    pub epsilon: f64,
    pub by_seat: [Played; 2],
}

#[derive(Clone, Copy, Default)]
pub struct Played {
    pub games: u64,
    pub losses: u64,
    /// The games that perfect play on both sides would have lost.
    pub started_lost: u64,
    /// The losses among the other games.
    pub thrown_away: u64,
    /// Games that either side forfeited.
    pub forfeits: u64,
}

/// The chances with one epsilon, by seat.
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

    /// The share of the deals that a seat loses with perfect play. Every point has the same deals.
    pub fn started_lost(&self, seat: Seat) -> f64 {
        let played = self.points[0].by_seat[seat.index()];
        played.share(played.started_lost)
    }
}

impl Played {
    /// `forecast` is how the deal ends with perfect play.
    pub fn add(&mut self, game: Record, seat: Seat, forecast: Outcome) {
        let [lost, started_lost] =
            [game.outcome, forecast].map(|outcome| outcome == Outcome::Win(seat.other()));
        self.games += 1;
        self.losses += u64::from(lost);
        self.started_lost += u64::from(started_lost);
        self.thrown_away += u64::from(lost && !started_lost);
        self.forfeits += u64::from(game.ending.is_forfeit());
    }

    pub fn share(self, count: u64) -> f64 {
        count as f64 / self.games as f64
    }

    /// The 95% interval of the chance of losing.
    pub fn interval(self) -> (f64, f64) {
        wilson::interval(self.losses, self.games)
    }
}
