//! Where games are played. The harness never loads a bot into itself: each runs in a worker
//! process, and a referee checks every move.
//!
//! A round trip per move would be slow, so many games go in lockstep, under three rules:
//!
//! 1. A batch that is answered within one move's allowance was in time (`pace`).
//! 2. A forfeit comes only from a game played alone in a fresh worker (`referee`), or repeats one
//!    that has come from there every time (`streak`).
//! 3. Only bots that proved reproducible in a trial share a worker between opponents (`trial`).

mod game;
mod lending;
mod output;
mod pace;
mod paths;
mod player;
mod pool;
mod process;
mod protocol;
mod reasons;
mod referee;
mod request;
mod streak;
#[cfg(test)]
mod tests;
mod thinking;
mod trial;
mod usage;
mod wire;
pub mod worker;

pub use output::{BotOutput, Observer, OutputKind, When};
pub use player::Player;
pub use pool::Pool;
pub use referee::Referee;
pub use trial::{IRREPRODUCIBLE, Trial, hold_trial};
pub use usage::Usage;
