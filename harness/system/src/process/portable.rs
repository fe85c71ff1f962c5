//! Unix systems other than Linux: no sandbox, no memory limit, and time by the wall clock.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::process::Pid;

use super::sandbox::Policy;
use super::{Footprint, Protection, Role};

pub const SYSTEM: &[&str] = &[];

pub struct Clock;

impl Clock {
    pub fn of(_process: Pid) -> io::Result<Clock> {
        Ok(Clock)
    }

    pub fn read(&self) -> Option<Duration> {
        None
    }
}

pub fn own_path() -> io::Result<PathBuf> {
    std::env::current_exe()
}

/// These systems have no parent-death signal, so only the reaper ends the workers.
pub fn die_with_parent() -> io::Result<()> {
    Ok(())
}

pub fn outlive_parent() -> io::Result<()> {
    Ok(())
}

pub fn allows_running(_folder: &Path) -> bool {
    true
}

pub fn close_inherited(_kept: &[i32]) {}

pub fn raise_oom_score() {}

pub fn confine(_role: Role, _policy: &Policy) -> io::Result<Protection> {
    Ok(Protection::default())
}

pub fn footprint(_process: Pid) -> Footprint {
    Footprint::default()
}

pub fn group_footprint(_group: Pid) -> Footprint {
    Footprint::default()
}

/// There is no processor clock to read, so all the time that passes counts as the bot's.
pub fn idleness(_process: Pid) -> f64 {
    1.0
}

pub fn runnable_times(_process: Pid) -> Vec<(u32, Duration)> {
    Vec::new()
}

pub fn total_memory() -> Option<u64> {
    None
}
