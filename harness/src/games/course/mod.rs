//! A course's own game. Its rules are code from outside, so they run in a confined process.

mod boards;
pub mod check;
pub mod explore;
mod game;
mod position;
mod process;
mod reply;
mod rules;
pub mod wire;

pub use game::{CourseGame, MAX_PLIES, Setting};
pub use process::{Code, GameProcess, Line};
pub(super) use rules::CourseRules;
