//! Where games are played. The harness never loads a bot into itself: each runs in a worker
//! process, and a referee checks every move.
//!
//! A round trip per move would be slow, so many games go in lockstep, under three rules:
//!
//! 1. A batch that is answered within one move's allowance was in time (`watch`, `pace`).
//! 2. A forfeit comes only from a game played alone in a fresh worker (`referee`).
//! 3. Only bots that proved reproducible in a trial share a worker between games (`trial`).

mod board;
mod contender;
mod fault;
mod observer;
mod pace;
mod play;
mod player;
mod pool;
mod program;
mod referee;
mod trial;
#[cfg(test)]
mod untrusted;
mod watch;
mod wire;
pub mod worker;

pub use contender::{Contender, GameSetup, Usage};
pub use fault::Unready;
pub use observer::{Moment, Observer, Silence, Speaker};
pub use pool::Arena;
pub use trial::{Trial, Verdict};
