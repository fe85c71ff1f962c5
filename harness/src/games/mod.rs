//! The games as the harness hosts them: specs, deals, drawings and records. Their rules are in
//! the SDK, and their solutions in the solver.

mod count;
mod deal;
mod leapfrog;
mod numbers;
mod record;
mod seed;
mod spec;
mod stones;

pub use deal::{Deal, Dealer};
pub use numbers::write_numbers;
pub use record::{Ending, Record, Records, winner_name};
pub use seed::{Seed, stream};
pub use spec::Spec;

use umatobi_sdk::{GAMES, Move, Random, with_game};
use umatobi_solver::Solvable;

/// A whole-number setting in a game's spec.
pub struct Key {
    pub name: &'static str,
    pub default: u32,
    /// The range starts at 1.
    pub most: u32,
}

/// A well-known way for a person to play a game.
#[derive(Clone, Copy)]
pub struct Classic {
    pub name: &'static str,
    pub spec: &'static str,
    pub against: &'static str,
    pub story: &'static str,
}

impl Classic {
    pub fn all() -> impl Iterator<Item = &'static Classic> {
        GAMES.iter().filter_map(|&game| with_game!(game, G => G::CLASSICS)).flatten()
    }
}

/// What the harness needs of a game beyond its rules and its solution.
pub trait Hosted: Solvable {
    /// The settings that bots are told, in the order of `Game::rules_from`.
    const RULES: &[Key];

    /// In a game that deals a row: the setting for its length.
    const ROW: Option<Key> = None;

    /// A spec that makes an even contest with varied deals.
    const VARIED: &str;

    /// One line for a person who has never seen the game.
    const HOW_TO_PLAY: &str;

    /// What the worth of a move means.
    const WORTH: &str = "1 if the mover wins with perfect play, and -1 if the mover loses";

    const CLASSICS: &[Classic] = &[];

    /// The fewest plies in which a game can end.
    fn shortest(spec: &Spec) -> u32;

    /// Roughly the most plies that a game can have.
    fn longest(spec: &Spec) -> u32;

    /// Draws one element of a row.
    fn draw_ball(_random: &mut Random) -> i32 {
        0
    }

    /// How much is left, in a game where that alone decides the best move and move 1 uses up one.
    fn remaining(&self) -> Option<u32> {
        None
    }

    /// Appends the program protocol's `position`.
    fn write_json(&self, json: &mut Vec<u8>);

    /// The position as lines of text, with `A` for the first seat and `B` for the second.
    fn draw(&self) -> String;

    /// What a legal move does, to follow a name: "takes 2 balls for 9".
    fn describe(&self, choice: Move) -> String;
}

/// `for_game!(spec, G => expression)` is the expression with `G` as the spec's game.
#[macro_export]
macro_rules! for_game {
    ($spec:expr, $G:ident => $body:expr) => {
        umatobi_sdk::with_game!($spec.game(), $G => $body).expect("a spec names a game")
    };
}
