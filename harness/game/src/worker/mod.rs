//! A custom game inside a worker: run for the harness, or lent to a bot that looks ahead.

mod identities;
pub mod lent_library;
pub mod lent_proxy;
pub mod library;
pub mod server;
mod watchdog;
