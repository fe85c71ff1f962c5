//! A board to click in a browser, and the HTTP server under it.

mod board;
pub mod http;
mod local;
mod person;
mod state;
mod table;

pub use board::{Board, Poll};
pub use local::play;
pub use state::Request;
pub use table::{Opponent, Table};
