//! What the commands do, put together from the bots, the arena, the results and the reports.

mod admission;
mod changes;
pub mod check;
pub mod compare;
mod estimate;
pub mod game_check;
pub mod load;
pub mod merge;
pub mod noise;
pub mod one_game;
pub mod panel;
mod person;
pub mod play;
mod players;
pub mod prepare;
pub mod publish;
pub mod replay;
pub mod run;
mod scheduler;
mod session;
pub mod solution;
pub mod solve;

pub use session::{Console, Session};
