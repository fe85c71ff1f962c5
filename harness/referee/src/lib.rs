//! Where games are played. The harness never loads a bot into itself: each runs in a worker process, and a
//! referee checks every move.
//!
//! A round trip per move would be slow, so many games go in lockstep, under three rules:
//!
//! 1. A batch that is answered within one move's allowance was in time (`pace`).
//! 2. A forfeit comes only from a game played alone by a fresh player (`referee`).
//! 3. Only bots that proved reproducible in a trial share a worker between opponents (`trial`).

mod entrant;
mod output;
mod pace;
mod player;
mod pool;
mod process;
mod reasons;
mod referee;
mod running_game;
pub mod scheduler;
#[cfg(test)]
mod tests;
mod thinking;
mod trial;
mod wire;
pub mod worker;

pub use entrant::Entrant;
pub use output::{BotOutput, Observer, OutputKind, When};
pub use player::{Abilities, Player, Question};
pub use pool::Pool;
pub use referee::Referee;
pub use trial::{Trial, hold_trial};
