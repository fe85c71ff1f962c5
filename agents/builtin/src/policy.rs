//! The strategies in a solved position: as moves, and as probabilities for exact odds.

use umatobi_sdk::{Move, Random};
use umatobi_solver::{Odds, Solved, TooLarge};

use crate::{Builtin, Mode, Noise};

impl Noise {
    /// Picks noisy-optimal's move. Stored seeds depend on exactly when this draws.
    #[inline]
    pub fn choose(self, position: &impl Solved, random: &mut Random) -> Move {
        if !random.chance(self.epsilon) {
            return position.best();
        }
        match self.mode {
            Mode::Any => 1 + random.below(position.move_count()),
            Mode::Worse => match &position.mistakes().collect::<Vec<_>>()[..] {
                [] => position.best(),
                mistakes => *random.pick(mistakes),
            },
        }
    }
}

impl Builtin {
    /// The exact odds of two agents, given by seat, who take over after `opening` random plies.
    pub fn odds(agents: [Builtin; 2], start: &impl Solved, opening: u32) -> Result<Odds, TooLarge> {
        start.odds(opening, |position, chances| agents[position.to_move().index()].chances(position, chances))
    }

    /// Puts the probability of move `k` in `chances[k - 1]`. They start at zero. An agent that searches has none.
    pub fn chances(self, position: &impl Solved, chances: &mut [f64]) {
        match self {
            Builtin::Random => share(chances, 1.0, position.legal_moves()),
            Builtin::Greedy => share(chances, 1.0, position.greediest()),
            Builtin::DpOptimal => share(chances, 1.0, [position.best()]),
            Builtin::NoisyOptimal(Noise { epsilon, mode }) => {
                let (best, mistakes) = (position.best(), position.mistakes().collect::<Vec<_>>());
                share(chances, 1.0 - epsilon, [best]);
                match mode {
                    Mode::Any => share(chances, epsilon, position.legal_moves()),
                    Mode::Worse if mistakes.is_empty() => share(chances, epsilon, [best]),
                    Mode::Worse => share(chances, epsilon, mistakes),
                }
            }
            Builtin::Lookahead(_) | Builtin::Mcts(_) => panic!("{self} has no exact chances"),
        }
    }
}

/// Adds an even share of a probability to each of the moves.
fn share(
    chances: &mut [f64],
    probability: f64,
    moves: impl IntoIterator<Item = Move, IntoIter: ExactSizeIterator>,
) {
    let moves = moves.into_iter();
    let each = probability / moves.len() as f64;
    for choice in moves {
        chances[choice as usize - 1] += each;
    }
}
