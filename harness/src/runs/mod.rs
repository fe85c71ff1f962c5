//! Whole jobs, put together from the bots, the arena and the results: what the commands do.

mod admission;
mod changes;
pub mod checkup;
pub mod duel;
mod entries;
pub mod exhibition;
pub mod merge;
pub mod noise;
pub mod replay;
pub mod run;
mod work;

pub use entries::{Candidate, Prepared, prepare, prepare_one, try_out};

use crate::system::Host;

/// What a job may use.
#[derive(Clone, Copy)]
pub struct Session<'a> {
    pub host: &'a Host,
    pub jobs: usize,
    /// The most games in lockstep.
    pub batch: Option<usize>,
    pub progress: &'a dyn Progress,
}

/// How a job keeps its user informed. Messages may quote bots, and are not yet safe to print.
pub trait Progress: Sync {
    fn note(&self, message: &str);

    fn warn(&self, message: &str);

    /// Starts a stage of `total` steps, which ends the stage before it.
    fn begin(&self, stage: &str, total: u64);

    fn advance(&self, steps: u64);

    fn end(&self);
}
