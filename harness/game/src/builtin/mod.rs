//! The three built-in games. Their rules are in the SDK and their solutions in the solver. This
//! module adds their settings and drawings, and puts them behind the `Rules` interface.

mod count;
mod leapfrog;
mod rules;
mod settings;
mod stones;

pub use settings::{Classic, Info, Settings};

pub const GAMES: [&Info; 3] = [&leapfrog::INFO, &stones::INFO, &count::INFO];

/// Finds a game however its name was typed.
pub fn named(typed: &str) -> Option<&'static Info> {
    GAMES.into_iter().find(|info| umatobi_system::text::keyword(typed, [info.name]).is_some())
}
