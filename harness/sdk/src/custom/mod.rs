//! A course's own game: the trait that its author implements, and the positions that bots get.

mod any_game;
mod game;
mod json;
mod picture;
mod rules;
mod settings;
pub(crate) mod table;
mod typed;

pub use any_game::AnyGame;
pub use game::CustomGame;
pub use picture::{Cell, Picture, Shape};
pub use rules::CustomRules;
pub use settings::{Setting, Settings};
pub use typed::Typed;
