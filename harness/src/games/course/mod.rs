//! A course's own game. Its rules are code from outside, so they run in a confined process.

mod boards;
pub mod check;
pub mod explore;
mod game;
pub mod graph;
mod position;
mod process;
mod proof;
mod reply;
mod rules;
mod solution;
pub mod wire;

pub use game::{CourseGame, MAX_PLIES, Setting, Solved};
pub use process::{Code, GameProcess, Line};
pub(super) use rules::CourseRules;
pub use solution::{read_solution, write_solution};
