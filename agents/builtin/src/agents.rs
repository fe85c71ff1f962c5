//! The strategies. Stored seeds depend on exactly when each draws from its random stream.

use umatobi_sdk::{Agent, AnyGame, Game, Move, Setup, Turn};
use umatobi_solver::{Solvable, Solved, Solver};

use crate::{Lookahead, Noise};

/// Plays any legal move, evenly.
#[derive(Clone, Default)]
pub struct Random;

impl<G: Game> Agent<G> for Random {
    fn choose(&mut self, turn: &mut Turn<G>) -> Move {
        turn.random_move()
    }
}

/// Plays the move that gains most at once.
#[derive(Clone, Default)]
pub struct Greedy;

macro_rules! greedy_in {
    ([$($module:ident: $game:ty),+]) => {$(
        impl Agent<$game> for Greedy {
            fn choose(&mut self, turn: &mut Turn<$game>) -> Move {
                turn.position().greediest()
            }
        }
    )+};
}

umatobi_sdk::all_games!(greedy_in {});

impl Agent<AnyGame> for Greedy {
    fn choose(&mut self, turn: &mut Turn<AnyGame>) -> Move {
        Lookahead { depth: 1 }.choose(turn)
    }
}

/// Plays perfectly.
#[derive(Clone)]
pub struct DpOptimal<G: Solvable>(Option<Solver<G>>);

impl<G: Solvable> DpOptimal<G> {
    /// A dealt game is solved on its first turn, and any other during set-up.
    fn solver(&mut self, position: &G) -> &Solver<G> {
        self.0.get_or_insert_with(|| Solver::new(position))
    }
}

impl<G: Solvable> Default for DpOptimal<G> {
    fn default() -> Self {
        DpOptimal(None)
    }
}

impl<G: Solvable> Agent<G> for DpOptimal<G> {
    fn setup(setup: &Setup<G>) -> Result<Self, String> {
        match setup.options() {
            "" => Ok(DpOptimal(Solver::for_rules(setup.rules()))),
            _ => Err("dp-optimal takes no options".into()),
        }
    }

    fn choose(&mut self, turn: &mut Turn<G>) -> Move {
        self.solver(turn.position()).at(turn.position()).best()
    }
}

/// Plays perfectly, except with probability `epsilon`.
#[derive(Clone)]
pub struct NoisyOptimal<G: Solvable> {
    perfect: DpOptimal<G>,
    noise: Noise,
}

impl<G: Solvable> Default for NoisyOptimal<G> {
    fn default() -> Self {
        NoisyOptimal { perfect: DpOptimal::default(), noise: Noise::DEFAULT }
    }
}

impl<G: Solvable> Agent<G> for NoisyOptimal<G> {
    fn setup(setup: &Setup<G>) -> Result<Self, String> {
        let noise = setup.options().parse()?;
        Ok(NoisyOptimal { perfect: DpOptimal(Solver::for_rules(setup.rules())), noise })
    }

    fn choose(&mut self, turn: &mut Turn<G>) -> Move {
        let position = turn.position();
        self.noise.choose(&self.perfect.solver(position).at(position), turn.random())
    }
}
