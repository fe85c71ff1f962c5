//! A small process that outlives the harness by a moment, however that ends, to kill the bots
//! and remove the scratch files.

use std::collections::HashSet;
use std::io::{self, Read, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};

pub const ARGUMENT: &str = "__reaper";

/// The harness's end. The reaper acts when its input closes.
pub(super) struct Reaper(Child);

impl Reaper {
    pub fn start(mut command: Command, scratch: &Path) -> io::Result<Reaper> {
        // A group of its own, so that Ctrl-C does not reach it.
        command.arg(ARGUMENT).arg(scratch).process_group(0);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Reaper)
    }

    pub fn watch(&mut self, group: Pid) {
        self.send(group.as_raw_pid());
    }

    /// To be called before the group's leader is waited for, so that its id cannot be reused.
    pub fn forget(&mut self, group: Pid) {
        self.send(-group.as_raw_pid());
    }

    fn send(&mut self, message: i32) {
        if let Some(input) = &mut self.0.stdin {
            // If someone killed the reaper, the parent-death signal still ends the bots.
            let _ = input.write_all(&message.to_le_bytes());
        }
    }

    pub fn finish(&mut self) {
        let _ = self.0.wait();
    }
}

/// The reaper's `main`.
pub fn run(scratch: &Path) {
    // A batch system signals every process of a job at once.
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
