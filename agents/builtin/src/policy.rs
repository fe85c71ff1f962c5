//! The strategies as probabilities, for exact odds.

use umatobi_sdk::Move;
use umatobi_solver::{Policy, Solvable, Solver};

use crate::{Builtin, Mode, Noise};

impl<G: Solvable> Policy<G> for Builtin {
    fn chances(&self, solver: &Solver<G>, position: &G, chances: &mut [f64]) {
        match *self {
            Builtin::Random => share(chances, 1.0, position.legal_moves()),
            Builtin::Greedy => share(chances, 1.0, [position.greediest()]),
            Builtin::DpOptimal => share(chances, 1.0, [solver.best(position)]),
            Builtin::NoisyOptimal(Noise { epsilon, mode }) => {
                let (best, mistakes) = (solver.best(position), solver.mistakes(position));
                share(chances, 1.0 - epsilon, [best]);
                match mode {
                    Mode::Any => share(chances, epsilon, position.legal_moves()),
                    Mode::Worse if mistakes.clone().next().is_none() => share(chances, epsilon, [best]),
                    Mode::Worse => share(chances, epsilon, mistakes),
                }
            }
        }
    }
}

/// Adds an even share of a probability to each of the moves.
fn share(chances: &mut [f64], probability: f64, moves: impl IntoIterator<Item = Move, IntoIter: Clone>) {
    let moves = moves.into_iter();
    let each = probability / moves.clone().count() as f64;
    moves.for_each(|choice| chances[choice as usize - 1] += each);
}
