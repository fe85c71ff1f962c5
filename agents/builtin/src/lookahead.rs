//! Alpha-beta search on the game's own estimate.

use umatobi_sdk::{Agent, Move, Outcome, Seat, Setup, Turn};
use umatobi_solver::worth_for;

use crate::search::{Searchable, plies_left, read_option};

/// A win counts for more than any estimate.
const WIN: f64 = 1e300;

/// Looks a fixed number of plies ahead, and picks evenly among the moves that look best.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lookahead {
    pub depth: u32,
}

impl Lookahead {
    pub const DEFAULT: Lookahead = Lookahead { depth: 3 };

    pub fn parse(options: &str) -> Result<Lookahead, String> {
        read_option(options, "depth", Lookahead::DEFAULT.depth, 100).map(|depth| Lookahead { depth })
    }
}

impl Default for Lookahead {
    fn default() -> Self {
        Lookahead::DEFAULT
    }
}

impl<G: Searchable> Agent<G> for Lookahead {
    fn setup(setup: &Setup<G>) -> Result<Self, String> {
        Lookahead::parse(setup.options())
    }

    fn choose(&mut self, turn: &mut Turn<G>) -> Move {
        let position = turn.position();
        let search = Search { seat: turn.seat(), depth: self.depth, plies_left: plies_left(turn) };
        // The first of the best moves in a random order is any of them, evenly.
        let mut moves: Vec<Move> = turn.legal_moves().collect();
        turn.random().shuffle(&mut moves);
        let mut best = moves[0];
        let mut highest = f64::NEG_INFINITY;
        for choice in moves {
            let value = search.value(&position.after(choice), 1, highest, f64::INFINITY);
            if value > highest {
                best = choice;
                highest = value;
            }
        }
        best
    }
}

/// Values are for `seat` throughout, as the players need not alternate.
struct Search {
    seat: Seat,
    depth: u32,
    plies_left: u32,
}

impl Search {
    fn value<G: Searchable>(&self, position: &G, ply: u32, mut alpha: f64, mut beta: f64) -> f64 {
        let outcome = position.outcome().or((ply >= self.plies_left).then_some(Outcome::Draw));
        if outcome.is_some() || ply == self.depth {
            return leaf_value(self.seat, outcome, || position.estimate(), self.depth - ply);
        }
        let is_own = position.to_move() == self.seat;
        for choice in position.legal_moves() {
            let value = self.value(&position.after(choice), ply + 1, alpha, beta);
            if is_own {
                alpha = alpha.max(value)
            } else {
                beta = beta.min(value)
            }
            if alpha >= beta {
                break;
            }
        }
        if is_own { alpha } else { beta }
    }
}

/// The value of a position where the search stops. The earlier a game ends, the more it counts.
fn leaf_value(seat: Seat, outcome: Option<Outcome>, estimate: impl FnOnce() -> f64, depth_left: u32) -> f64 {
    match outcome {
        Some(outcome) => f64::from(worth_for(seat, outcome)) * WIN * f64::from(2 + depth_left),
        None if seat == Seat::First => estimate().clamp(-WIN, WIN),
        None => -estimate().clamp(-WIN, WIN),
    }
}
