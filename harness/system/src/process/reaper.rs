//! The reaper is a small process that kills the bots and removes the scratch files when the
//! harness ends, even by `kill -9`.

use std::collections::HashSet;
use std::io::{self, Read, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};

/// The hidden first argument that makes this program the reaper.
pub const ARGUMENT: &str = "__reaper";

/// The harness's handle on the reaper. It sends a process group's id to add that group, and the
/// negated id to remove it. The reaper kills the remaining groups when its input closes.
pub(super) struct Reaper(Child);

impl Reaper {
    pub fn start(mut command: Command, scratch: &Path) -> io::Result<Reaper> {
        // The reaper gets a process group of its own, so that Ctrl-C does not reach it.
        command.arg(ARGUMENT).arg(scratch).process_group(0);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Reaper)
    }

    pub fn watch(&mut self, group: Pid) {
        self.send(group.as_raw_pid());
    }

    /// Call this before waiting for the group's leader, as another process may then get its id.
    pub fn forget(&mut self, group: Pid) {
        self.send(-group.as_raw_pid());
    }

    fn send(&mut self, message: i32) {
        if let Some(input) = &mut self.0.stdin {
            // If someone killed the reaper, the parent-death signal still ends the bots.
            let _ = input.write_all(&message.to_le_bytes());
        }
    }

    /// Closes the reaper's input, and waits until it has cleaned up.
    pub fn finish(&mut self) {
        let _ = self.0.wait();
    }
}

/// The reaper's `main`.
pub fn run(scratch: &Path) {
    // A batch system signals every process of a job at once, and the reaper must survive that.
    for signal in [libc::SIGTERM, libc::SIGINT, libc::SIGHUP] {
        let _ = signal_hook::flag::register(signal, Arc::new(AtomicBool::new(false)));
    }
    let mut groups = HashSet::new();
    let mut message = [0; 4];
    while io::stdin().read_exact(&mut message).is_ok() {
        match i32::from_le_bytes(message) {
            group @ 2.. => groups.insert(group),
            group => groups.remove(&group.saturating_neg()),
        };
    }
    for group in groups.into_iter().filter_map(Pid::from_raw) {
        let _ = kill_process_group(group, Signal::KILL);
    }
    // A dying build may still be adding files.
    for _ in 0..20 {
        if std::fs::remove_dir_all(scratch).is_ok() || !scratch.exists() {
            break;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
}
