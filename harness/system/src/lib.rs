//! What every other crate stands on: errors, text, files, and confined processes. No other crate calls
//! the operating system, beyond the portable part of the standard library.

mod cores;
pub mod digest;
mod error;
pub mod files;
pub mod frame;
pub mod names;
pub mod parallel;
mod process;
mod session;
pub mod sheet;
pub mod signals;
pub mod text;
pub mod worker;

pub use cores::Core;
pub use digest::Digest;
pub use error::{BotError, Context, Error, Fault, Result, catch_bot_error};
pub use process::*;
pub use session::{Console, Course, Session};
