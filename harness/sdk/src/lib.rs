//! Write a bot for umatobi: implement [`Agent`] for each game that it plays, and add one
//! [`export_agent!`] line.
//!
//! ```
//! use umatobi_sdk::{Agent, Game, Leapfrog, Move, Stones, Turn, export_agent};
//!
//! #[derive(Clone, Default)]
//! struct Mine;
//!
//! impl Agent<Stones> for Mine {
//!     fn choose(&mut self, turn: &mut Turn<Stones>) -> Move {
//!         let stones = turn.position();
//!         stones.legal_moves().max_by_key(|&take| stones.sum(take)).unwrap_or(1)
//!     }
//! }
//!
//! impl Agent<Leapfrog> for Mine {
//!     fn choose(&mut self, turn: &mut Turn<Leapfrog>) -> Move {
//!         turn.random_move()
//!     }
//! }
//!
//! export_agent!(Mine: Stones, Leapfrog);
//!
//! let position = Stones::new(&[1, 10, -10], 3);
//! assert_eq!(umatobi_sdk::testing::ask(&mut Mine, &position), 2);
//! ```
//!
//! The crate's manifest needs `crate-type = ["cdylib"]` under `[lib]`. `umatobi new` writes
//! such a crate.
//!
//! A course can bring a game of its own, by implementing [`CustomGame`] or in Python. A bot plays
//! such games through [`AnyGame`], or through [`Typed`] if it depends on the game's crate.

#![deny(missing_docs)]

pub mod abi;
mod agent;
mod custom;
mod game;
mod games;
#[doc(hidden)]
pub mod plugin;
mod random;
#[doc(hidden)]
pub mod source;
pub mod testing;

pub use agent::{Agent, GameEnd, OnGameEnd, Setup, Turn};
pub use custom::{AnyGame, Cell, CustomGame, CustomRules, Picture, Setting, Settings, Shape, Typed};
pub use game::{Game, Move, Outcome, Seat};
pub use games::*;
pub use random::Random;
