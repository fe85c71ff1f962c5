//! A results folder, what its games add up to, and how that is shown. Nothing here runs a bot.

pub mod analysis;
pub mod report;
mod store;

pub use store::*;
