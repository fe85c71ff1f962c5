//! How often noisy-optimal loses, and where.

use std::collections::BTreeMap;

use umatobi_agents::{Builtin, Mode};
use umatobi_game::Seed;
use umatobi_sdk::Seat;
use umatobi_solver::Odds;

use super::break_even::{BreakEven, Scores};
use super::estimate::{Estimate, Mean};
use super::score::Score;
use super::tally::Tally;

/// Scores and break-evens come in threes: for each seat, and then for both together.
pub const BOTH_SEATS: usize = 2;

/// The epsilon that a summary describes is the one nearest to this.
const USUAL_EPSILON: f64 = 0.1;

/// The answer of `umatobi noise`.
pub struct Study {
    /// The game as it was typed, without the setting that is swept.
    pub game: String,
    pub seed: Seed,
    /// The score that the break-even epsilon gives.
    pub level: f64,
    /// The name of the game's setting that is swept, if one is.
    pub setting: Option<String>,
    /// One for each opponent, mode and value of the setting, nested in that order.
    pub cases: Vec<Case>,
}

/// One game, opponent and mode, at every epsilon.
pub struct Case {
    pub game: CaseGame,
    pub opponent: Opponent,
    pub mode: Mode,
    /// One point for each epsilon, in the order that they were asked for.
    pub points: Vec<Point>,
    /// The computed chances by rising epsilon. There are none if the opponent's chances are unknown.
    pub curve: Vec<Chances>,
}

/// What a report says of a game. A `Game` would keep its processes alive.
#[derive(Clone)]
pub struct CaseGame {
    /// The spec with every setting.
    pub spec: String,
    /// The value of the setting that is swept. It is empty if none is.
    pub value: String,
    pub varies: bool,
    /// Whether a game can start lost, and be lost for good by one move. With chance it cannot.
    pub has_forecasts: bool,
    /// The number of deals that computed chances are the mean of, unless they are exact.
    pub sampled_deals: Option<u32>,
}

#[derive(Clone, PartialEq)]
pub struct Opponent {
    /// A built-in agent's spec, or another bot's name.
    pub name: String,
    /// The bot as a command names it, with its options.
    pub source: String,
    /// The built-in agent that it is, if its chances can be computed.
    pub agent: Option<Builtin>,
}

/// The games that noisy-optimal played with one epsilon.
#[derive(Default)]
pub struct Point {
    pub epsilon: f64,
    pub tally: Tally,
    /// For each seat, the lost games by the ply at which they were lost for good. Plies count from 1
    /// with the opening, and 0 stands for a game that was lost throughout.
    pub by_ply: [BTreeMap<u64, u64>; 2],
    /// For each seat, the games by the number of mistakes that it made in them.
    pub by_mistakes: [BTreeMap<u64, Score>; 2],
}

/// The computed chances with one epsilon.
#[derive(Clone, Copy, Default)]
pub struct Chances {
    pub epsilon: f64,
    pub loss: [Mean; 2],
    pub draw: [Mean; 2],
    score: [Mean; 3],
}

impl Chances {
    /// The chances in one deal. `odds` are those of the games in which noisy-optimal has each seat.
    pub fn of(epsilon: f64, odds: [Odds; 2]) -> Chances {
        let [first, second] =
            Seat::BOTH.map(|seat| odds[seat.index()].win(seat) + odds[seat.index()].draw() / 2.0);
        Chances {
            epsilon,
            loss: Seat::BOTH.map(|seat| Mean::of(odds[seat.index()].loss(seat))),
            draw: odds.map(|odds| Mean::of(odds.draw())),
            score: [first, second, first.midpoint(second)].map(Mean::of),
        }
    }

    /// Adds other deals.
    pub fn add(&mut self, other: &Chances) {
        self.epsilon = other.epsilon;
        let own = self.loss.iter_mut().chain(&mut self.draw).chain(&mut self.score);
        for (own, &more) in own.zip(other.loss.iter().chain(&other.draw).chain(&other.score)) {
            own.add(more);
        }
    }

    /// The scores along a curve, in one seat or in both.
    pub fn scores(curve: &[Chances], seats: usize) -> Scores {
        Scores(curve.iter().map(|chances| (chances.epsilon, chances.score[seats].estimate())).collect())
    }
}

impl Case {
    pub fn computed(&self, point: &Point) -> Option<&Chances> {
        self.curve.iter().find(|chances| chances.epsilon == point.epsilon)
    }

    /// The chance of losing: as computed where it is, and else as played.
    pub fn loss(&self, point: &Point, seat: Seat) -> Estimate {
        self.computed(point).map_or(point.loss_rate(seat), |chances| chances.loss[seat.index()].estimate())
    }

    /// The number of games for each epsilon and seat.
    pub fn games(&self) -> u64 {
        self.points[0].tally.by_seat[0].played()
    }

    /// The share of the deals that a seat loses with perfect play. Every point has the same deals.
    pub fn started_lost(&self, seat: Seat) -> f64 {
        self.points[0].tally.started_lost[seat.index()].played() as f64 / self.games() as f64
    }

    /// The point that a summary describes. It has some noise, if any point has.
    pub fn usual_point(&self) -> &Point {
        let distance = |point: &&Point| (point.epsilon / USUAL_EPSILON).ln().abs();
        self.points.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).expect("a case has a point")
    }

    /// Where nothing is computed, this goes by the games that were played.
    pub fn break_even(&self, seats: usize, level: f64) -> BreakEven {
        if !self.curve.is_empty() {
            return Chances::scores(&self.curve, seats).break_even(level);
        }
        let played = |point: &Point| {
            let score = point.tally.by_seat.get(seats).copied().unwrap_or(point.tally.score());
            (point.epsilon, Estimate::of_trials(score.points(), score.played()))
        };
        let mut scores: Vec<_> = self.points.iter().map(played).collect();
        scores.sort_by(|a, b| a.0.total_cmp(&b.0));
        Scores(scores).break_even(level)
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

    /// The share of the games that were lost.
    pub fn loss_rate(&self, seat: Seat) -> Estimate {
        Estimate::of_trials(self.losses(seat) as f64, self.tally.by_seat[seat.index()].played())
    }
}
