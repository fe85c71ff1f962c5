//! Alpha-beta search on the game's own estimate. It averages over chance, and over guesses at what is secret.

use umatobi_sdk::{Agent, Move, Seat, Setup, Turn};

use crate::search::{Searchable, plies_left, read_option, results};

/// A win counts for more than any estimate.
const WIN: f64 = 1e300;
const GUESSES: usize = 8;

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
        let range = position.payoff_range();
        let search = Search { seat: turn.seat(), depth: self.depth, plies_left: plies_left(turn), range };
        let guesses: Vec<G> = (0..GUESSES).map_while(|_| position.guess(turn.random())).collect();
        // The first of the best moves in a random order is any of them, evenly.
        let mut moves: Vec<Move> = turn.legal_moves().collect();
        turn.random().shuffle(&mut moves);
        let mut best = moves[0];
        let mut highest = f64::NEG_INFINITY;
        for choice in moves {
            let value = if guesses.is_empty() {
                search.value(&position.after(choice), 1, highest, f64::INFINITY)
            } else {
                guesses.iter().map(|guess| search.exact_value(&guess.after(choice), 1)).sum()
            };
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
    range: Option<[f64; 2]>,
}

impl Search {
    fn exact_value<G: Searchable>(&self, position: &G, ply: u32) -> f64 {
        self.value(position, ply, f64::NEG_INFINITY, f64::INFINITY)
    }

    fn value<G: Searchable>(&self, position: &G, ply: u32, mut alpha: f64, mut beta: f64) -> f64 {
        if position.outcome().is_some() || ply >= self.plies_left {
            // The earlier a game is won, the more it counts. A payoff is the same whenever it comes.
            let urgency = if self.range.is_some() { 1 } else { 2 + self.depth - ply };
            return results(position, self.range)[self.seat.index()] * WIN * f64::from(urgency);
        }
        if ply == self.depth {
            let estimate = position.estimate().clamp(-WIN, WIN);
            return if self.seat == Seat::First { estimate } else { -estimate };
        }
        if position.is_chance() {
            let weights = position.weights();
            let total: f64 = weights.iter().copied().map(f64::from).sum();
            let share = |(choice, weight)| {
                f64::from(weight) / total * self.exact_value(&position.after(choice), ply + 1)
            };
            return position.legal_moves().zip(weights).map(share).sum();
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
