//! One confined process, seen from the harness.

use std::ffi::OsString;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rustix::io::{FdFlags, fcntl_setfd, ioctl_fionbio};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid};
use tempfile::TempDir;

use super::child::{self, Orders};
use super::host::own_command;
use super::reaper::Reaper;
use super::sandbox::Policy;
use super::{Footprint, Host, Protection, Role, platform};
use crate::error::{Context, Error, Result};
use crate::parallel::lock;

/// How often a start is tried whose process is killed before it is ready.
const ATTEMPTS: u32 = 4;

/// What to start.
pub struct Launch {
    pub role: Role,
    /// Empty for a plugin's worker.
    pub program: Vec<OsString>,
    /// The working folder. A bot may read it, and a build may write to it too.
    pub folder: PathBuf,
    /// What else may be read, beyond the system's own programs and libraries.
    pub read: Vec<PathBuf>,
    pub environment: Vec<(&'static str, OsString)>,
    /// Keeps the process on the terminal and unconfined, under this debugger if one is named.
    pub debugger: Option<Vec<OsString>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Status(i32),
    Signal(i32),
}

/// Dropping it kills the process and all that it started.
pub struct Process {
    /// The three pipes never block.
    pub input: PipeWriter,
    pub output: PipeReader,
    pub log: PipeReader,
    running: Running,
    clock: platform::Clock,
    protection: Protection,
    scratch: TempDir,
}

struct Running {
    reaper: Arc<Mutex<Reaper>>,
    child: Child,
    pid: Pid,
    on_terminal: bool,
}

impl Launch {
    pub fn new(role: Role, folder: &Path) -> Launch {
        let (program, read, environment) = Default::default();
        Launch { role, program, folder: folder.to_owned(), read, environment, debugger: None }
    }

    /// Starts the process, and waits until it is confined. It dies with the calling thread.
    pub fn start(&self, host: &Host) -> Result<Process> {
        let mut last_words = String::new();
        for _ in 0..ATTEMPTS {
            let mut process = self.spawn(host)?;
            let mut answer = [0; 2];
            let orders = self.orders(host, process.scratch.path())?;
            if process.input.write_all(&orders).and_then(|()| process.output.read_exact(&mut answer)).is_ok()
            {
                process.protection = Protection { landlock: answer[0], seccomp: answer[1] == 1 };
                let mut weakest = lock(&host.protection);
                *weakest = Some(weakest.unwrap_or(process.protection).weakest(process.protection));
                for pipe in [process.input.as_fd(), process.output.as_fd(), process.log.as_fd()] {
                    ioctl_fionbio(pipe, true).or_cannot("set up a pipe")?;
                }
                return Ok(process);
            }
            last_words.clear();
            let _ = process.log.read_to_string(&mut last_words);
        }
        let cause = if last_words.is_empty() { "it was killed each time" } else { last_words.trim() };
        Err(Error::machine(format!("cannot start a worker process: {cause}")))
    }

    fn orders(&self, host: &Host, scratch: &Path) -> Result<Vec<u8>> {
        let mut policy = Policy { read: self.read.clone(), write: vec![scratch.to_owned()] };
        match self.role {
            Role::Bot => policy.read.push(self.folder.clone()),
            Role::Build => policy.write.push(self.folder.clone()),
        }
        let policy = (host.sandbox() && self.debugger.is_none()).then_some(policy);
        let orders = serde_json::to_vec(&Orders { role: self.role, policy, program: self.program.clone() });
        let orders = orders.or_cannot("pass a path to a worker")?;
        Ok([&(orders.len() as u32).to_le_bytes(), &orders[..]].concat())
    }

    fn spawn(&self, host: &Host) -> Result<Process> {
        let scratch = host.folder()?;
        let pipe = || io::pipe().or_cannot("open a pipe");
        let ((their_input, input), (output, their_output), (log, their_log)) = (pipe()?, pipe()?, pipe()?);
        let mut command = match &self.debugger {
            None => {
                let mut command = own_command()?;
                command.arg(child::ARGUMENT).process_group(0).env("HOME", scratch.path());
                command.stdin(their_input).stdout(their_output).stderr(their_log);
                command
            }
            Some(debugger) => {
                let own = std::env::current_exe().or_cannot("find this program's file")?.into();
                let words: Vec<&OsString> = debugger.iter().chain([&own]).collect();
                let mut command = Command::new(words[0]);
                command.args(&words[1..]).arg(child::ARGUMENT).stdin(Stdio::inherit());
                for end in [their_input.as_fd(), their_output.as_fd()] {
                    fcntl_setfd(end, FdFlags::empty()).or_cannot("set up a pipe")?;
                    command.arg(end.as_raw_fd().to_string());
                }
                command
            }
        };
        command.current_dir(&self.folder).env("TMPDIR", scratch.path()).env("LC_ALL", "C.UTF-8");
        command.envs(self.environment.iter().cloned());
        let child = command.spawn().or_cannot("start a process")?;
        let (pid, on_terminal) = (Pid::from_child(&child), self.debugger.is_some());
        if !on_terminal {
            lock(&host.reaper).watch(pid);
        }
        let running = Running { reaper: Arc::clone(&host.reaper), child, pid, on_terminal };
        let clock = platform::Clock::of(pid).or_cannot("read a process's clock")?;
        Ok(Process { input, output, log, running, clock, protection: Protection::default(), scratch })
    }
}

impl Process {
    pub fn protection(&self) -> Protection {
        self.protection
    }

    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// Processor time so far over all threads, from the kernel, where the system tells.
    pub fn processor_time(&self) -> Option<Duration> {
        self.clock.read()
    }

    pub fn footprint(&self) -> Footprint {
        platform::footprint(self.running.pid)
    }

    /// The footprint of the process and all that it started.
    pub fn group_footprint(&self) -> Footprint {
        platform::group_footprint(self.running.pid)
    }

    /// How idle the process is now: 0 if it is running or waiting for a core, 1 if it sleeps.
    pub fn idleness(&self) -> f64 {
        platform::idleness(self.running.pid)
    }

    pub fn pause(&self) {
        self.running.signal(Signal::STOP);
    }

    pub fn resume(&self) {
        self.running.signal(Signal::CONT);
    }

    /// How the process ended, if it has.
    pub fn exit(&self) -> Option<Exit> {
        // It is left unreaped, so that its id stays ours until it is dropped.
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let status = waitid(WaitId::Pid(self.running.pid), options).ok()??;
        status.terminating_signal().map(Exit::Signal).or(status.exit_status().map(Exit::Status))
    }
}

impl Running {
    fn signal(&self, signal: Signal) {
        if !self.on_terminal {
            let _ = kill_process_group(self.pid, signal);
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // A debugger is left to end by itself, and to restore the terminal.
        if !self.on_terminal {
            self.signal(Signal::KILL);
            // Without the sandbox, it may have left its group.
            let _ = kill_process(self.pid, Signal::KILL);
            lock(&self.reaper).forget(self.pid);
        }
        let _ = self.child.wait();
    }
}

impl Host {
    /// What confines processes here, found by starting one if none has run yet.
    pub fn probe(&self) -> Result<Protection> {
        match self.protection() {
            Some(protection) => Ok(protection),
            None => Ok(Launch::new(Role::Bot, self.scratch()).start(self)?.protection()),
        }
    }
}
