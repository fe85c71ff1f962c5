//! Processes that run untrusted code: starting, confining, measuring and ending them.
//!
//! Whatever only Linux has is behind `platform`. Other Unix systems get `portable.rs`, which
//! isolates by process alone.

pub mod child;
mod host;
mod launch;
mod monitor;
pub mod reaper;
mod sandbox;
mod starvation;
mod tools;
mod working_copy;

#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable.rs")]
mod platform;

pub use host::{Confinement, Host};
pub use launch::{Exit, Launch, Process, descriptor_limit};
pub use monitor::{Effort, HoldUp, Monitor, ReplyLimits, scratch_full};
pub use platform::total_memory;
pub use sandbox::{Protection, Role, installation};
pub use tools::{find_program, run_unconfined};

/// The memory and threads that a process uses. Both are zero where the system does not report them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Footprint {
    /// Resident bytes: the peak for one process, and the present sum for a group.
    pub memory: u64,
    pub threads: u64,
}
