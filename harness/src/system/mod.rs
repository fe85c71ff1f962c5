//! Processes that run untrusted code: starting, confining, measuring and ending them.
//!
//! Whatever only Linux has is behind `platform`. Other Unix systems get `portable.rs`, which
//! isolates by process alone.

pub mod child;
mod cores;
mod host;
mod monitor;
mod process;
pub mod reaper;
mod sandbox;
mod signals;
mod starvation;

#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable.rs")]
mod platform;

pub use cores::Core;
pub use host::{Confinement, Host};
pub use monitor::{HoldUp, Monitor, ReplyLimits, scratch_full};
pub use platform::total_memory;
pub use process::{Exit, Launch, Process};
pub use sandbox::{Protection, Role, installation};
pub use signals::{is_ignored, signal_name};

/// The memory and threads that a process uses. Both are zero where the system does not report them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Footprint {
    /// Resident bytes: the peak for one process, and the present sum for a group.
    pub memory: u64,
    pub threads: u64,
}
