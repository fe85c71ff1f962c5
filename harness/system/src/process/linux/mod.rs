//! All that only Linux has. `portable.rs` has the same functions for other systems.

mod files;
mod memory;
mod procfs;
mod syscalls;

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use files::SYSTEM;
pub use memory::total_memory;
pub use procfs::{footprint, group_footprint, idleness, runnable_times};
use rustix::fs::{StatVfsMountFlags, statvfs};
use rustix::process::{Pid, Signal};

use super::sandbox::Policy;
use super::{Protection, Role};

/// Another process's processor clock.
pub struct Clock(libc::clockid_t);

impl Clock {
    pub fn of(process: Pid) -> io::Result<Clock> {
        let mut clock = 0;
        // SAFETY: the call only writes the id that it is given a place for.
        match unsafe { libc::clock_getcpuclockid(process.as_raw_pid(), &mut clock) } {
            0 => Ok(Clock(clock)),
            error => Err(io::Error::from_raw_os_error(error)),
        }
    }

    pub fn read(&self) -> Option<Duration> {
        let mut time = libc::timespec::default();
        // SAFETY: the call only writes the time that it is given a place for.
        let read = unsafe { libc::clock_gettime(self.0, &mut time) } == 0;
        read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }
}

/// The path of the running program, which works even if its file has since been replaced.
pub fn own_path() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

/// Has the kernel kill this process when the thread that started it ends, in case the reaper is gone.
pub fn die_with_parent() -> io::Result<()> {
    rustix::thread::set_name(c"umatobi-worker")?;
    Ok(rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?)
}

pub fn outlive_parent() -> io::Result<()> {
    Ok(rustix::process::set_parent_process_death_signal(None)?)
}

pub fn allows_running(folder: &Path) -> bool {
    !statvfs(folder).is_ok_and(|disk| disk.f_flag.contains(StatVfsMountFlags::NOEXEC))
}

/// Closes the descriptors that the user's shell had left open.
pub fn close_inherited(kept: &[i32]) {
    let open = std::fs::read_dir("/proc/self/fd").into_iter().flatten().flatten();
    let numbers: Vec<i32> = open.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
    for descriptor in numbers.into_iter().filter(|&descriptor| descriptor > 2 && !kept.contains(&descriptor))
    {
        // SAFETY: this runs first in a new process, where nothing owns a descriptor above 2.
        unsafe { libc::close(descriptor) };
    }
}

/// When memory runs out, the kernel should kill a worker rather than the harness.
pub fn raise_oom_score() {
    let _ = std::fs::write("/proc/self/oom_score_adj", "1000");
}

/// Applies as much of the sandbox as the kernel has. The process must have one thread.
pub fn confine(role: Role, policy: &Policy) -> io::Result<Protection> {
    let landlock = files::restrict(policy).map_err(io::Error::other)?;
    let seccomp = syscalls::restrict(role)?;
    Ok(Protection { landlock, seccomp })
}
