//! The inside of the `umatobi` program. It is a library only for the program's own tests and
//! benchmarks, and promises no stability: bots are written against `umatobi-sdk`.
//!
//! `docs/contributor/architecture.md` shows how the modules build on each other.

pub mod analysis;
pub mod arena;
pub mod bots;
pub mod classroom;
pub mod cli;
pub mod digest;
pub mod error;
pub mod files;
pub mod games;
pub mod parallel;
pub mod report;
pub mod results;
pub mod runs;
pub mod system;
pub mod text;
pub mod tournament;
