//! The strategies as probabilities, for exact odds. The agents that search have none.

use umatobi_sdk::Move;
use umatobi_solver::{GraphPosition, Policy, Solvable, Solver};

use crate::lookahead::leaf_value;
use crate::{Builtin, Mode, Noise};

impl<G: Solvable> Policy<G> for Builtin {
    fn chances(&self, solver: &Solver<G>, position: &G, chances: &mut [f64]) {
        self.fill(chances, || [position.greediest()], || solver.best(position), || solver.mistakes(position));
    }
}

impl Builtin {
    /// Puts the probability of move `k` in `chances[k - 1]`, in a course's game. They start at zero.
    pub fn chances_in_graph(self, position: GraphPosition, chances: &mut [f64]) {
        let value = move |choice| {
            let after = position.after(choice);
            leaf_value(position.to_move(), after.outcome(), || after.estimate(), 0)
        };
        let greediest = || {
            let highest = position.legal_moves().map(value).fold(f64::NEG_INFINITY, f64::max);
            position.legal_moves().filter(move |&choice| value(choice) == highest)
        };
        self.fill(chances, greediest, || position.best(), || position.mistakes());
    }

    #[inline]
    fn fill<A, B>(
        self,
        chances: &mut [f64],
        greediest: impl Fn() -> A,
        best: impl Fn() -> Move,
        mistakes: impl Fn() -> B,
    ) where
        A: IntoIterator<Item = Move, IntoIter: Clone>,
        B: Iterator<Item = Move> + Clone,
    {
        let legal_moves = 1..=chances.len() as Move;
        match self {
            Builtin::Random => share(chances, 1.0, legal_moves),
            Builtin::Greedy => share(chances, 1.0, greediest()),
            Builtin::DpOptimal => share(chances, 1.0, [best()]),
            Builtin::NoisyOptimal(Noise { epsilon, mode }) => {
                let best = best();
                let mistakes = mistakes();
                share(chances, 1.0 - epsilon, [best]);
                match mode {
                    Mode::Any => share(chances, epsilon, legal_moves),
                    Mode::Worse if mistakes.clone().next().is_none() => share(chances, epsilon, [best]),
                    Mode::Worse => share(chances, epsilon, mistakes),
                }
            }
            Builtin::Lookahead(_) | Builtin::Mcts(_) => panic!("{self} has no exact chances"),
        }
    }
}

/// Adds an even share of a probability to each of the moves.
fn share(chances: &mut [f64], probability: f64, moves: impl IntoIterator<Item = Move, IntoIter: Clone>) {
    let moves = moves.into_iter();
    let each = probability / moves.clone().count() as f64;
    moves.for_each(|choice| chances[choice as usize - 1] += each);
}
