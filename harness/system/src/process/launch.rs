//! One confined process, seen from the harness.

use std::ffi::OsString;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{FdFlags, fcntl_setfd, ioctl_fionbio};
use rustix::process::{
    Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions, getrlimit, kill_process, kill_process_group,
    setrlimit, waitid,
};
use tempfile::TempDir;

use super::child::{self, Settings};
use super::host::own_command;
use super::reaper::Reaper;
use super::sandbox::Policy;
use super::{Confinement, Footprint, Host, Protection, Role, platform, working_copy};
use crate::parallel::lock;
use crate::{Context, Error, Result, frame};

/// How often a process is started if it keeps dying before it is confined.
const ATTEMPTS: u32 = 4;

/// The soft limit on every process's stack. It is what most shells give.
const STACK_BYTES: u64 = 8 << 20;

/// The name of a working copy in its process's scratch folder.
const WORKING_COPY: &str = "bot";

/// Describes a process to start: its program, and the files that it may use.
#[derive(Clone)]
pub struct Launch {
    pub role: Role,
    /// The command line. It is empty for a plugin, which this program loads itself.
    pub program: Vec<OsString>,
    /// The process's own files. A bot may read them, and a build may write there too.
    pub folder: PathBuf,
    /// The working folder. Without one, each process works in a copy of `folder` that it may write in.
    pub start_in: Option<PathBuf>,
    /// What else may be read, beyond the system's own programs and libraries.
    pub read: Vec<PathBuf>,
    pub environment: Vec<(&'static str, OsString)>,
    /// If set, the process keeps the terminal and is not confined. The words are a debugger's
    /// command line, and may be none.
    pub debugger: Option<Vec<OsString>>,
    /// Whether the process may outlive the thread that starts it, to be used by others.
    pub is_shared: bool,
}

/// How a process ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Status(i32),
    Signal(i32),
}

/// A confined process with its three pipes, which never block. Dropping it kills the process and
/// all that it started.
pub struct Process {
    pub input: PipeWriter,
    pub output: PipeReader,
    pub log: PipeReader,
    child: ChildGuard,
    clock: platform::Clock,
    protection: Protection,
    scratch: TempDir,
    /// A process that works for this one. It is stopped with it, and its time and memory count as this one's.
    companion: Option<Box<Process>>,
}

/// Kills a process and its group when it is dropped.
struct ChildGuard {
    reaper: Arc<Mutex<Reaper>>,
    child: Child,
    pid: Pid,
    on_terminal: bool,
}

impl Launch {
    /// In a word or a variable, this stands for the scratch folder, which is new for each process.
    pub const SCRATCH: &str = "\0scratch\0";

    pub fn new(role: Role, folder: &Path) -> Launch {
        Launch {
            role,
            program: Vec::new(),
            folder: folder.to_owned(),
            start_in: Some(folder.to_owned()),
            read: Vec::new(),
            environment: Vec::new(),
            debugger: None,
            is_shared: false,
        }
    }

    /// Adds words to the command line.
    pub fn args(&mut self, words: impl IntoIterator<Item = impl Into<OsString>>) {
        self.program.extend(words.into_iter().map(Into::into));
    }

    /// Starts the process, and waits until it is confined. Unless it is shared, it dies with the calling thread.
    pub fn start(&self, host: &Host) -> Result<Process> {
        self.start_with(host, None)
    }

    /// Starts a process that inherits the pipes to and from its companion, under the same numbers.
    pub fn start_with(&self, host: &Host, companion: Option<Process>) -> Result<Process> {
        let mut inherited = Vec::new();
        for pipe in companion.iter().flat_map(|companion| [companion.input.as_fd(), companion.output.as_fd()])
        {
            // Other workers that start meanwhile inherit them too, but close them before any bot runs.
            fcntl_setfd(pipe, FdFlags::empty()).or_cannot("set up a pipe")?;
            inherited.push(pipe.as_raw_fd());
        }
        set_stack_limit()?;
        host.require_secrecy(&self.read)?;
        let mut printed = String::new();
        for _ in 0..ATTEMPTS {
            let mut process = self.spawn(host)?;
            let (mut request, mut answer) = (Vec::new(), [0; 2]);
            let settings = serde_json::to_vec(&self.settings(host, process.scratch(), &inherited));
            let settings = settings.or_cannot("pass a path to a worker")?;
            frame::write(&mut request, child::CONFINE, |body| body.extend(settings));
            let sent = process.input.write_all(&request);
            if sent.and_then(|()| process.output.read_exact(&mut answer)).is_ok() {
                process.protection = Protection { landlock: answer[0], seccomp: answer[1] == 1 };
                let mut weakest = lock(&host.protection);
                *weakest = Some(weakest.unwrap_or(process.protection).weakest(process.protection));
                for pipe in [process.input.as_fd(), process.output.as_fd(), process.log.as_fd()] {
                    ioctl_fionbio(pipe, true).or_cannot("set up a pipe")?;
                }
                process.companion = companion.map(Box::new);
                return Ok(process);
            }
            printed.clear();
            let _ = process.log.read_to_string(&mut printed);
        }
        let cause = if printed.is_empty() { "it was killed each time" } else { printed.trim() };
        Err(Error::machine(format!("cannot start a worker process: {cause}")))
    }

    fn settings(&self, host: &Host, scratch: &Path, inherited: &[i32]) -> Settings {
        let mut policy = Policy { read: self.read.clone(), write: vec![scratch.to_owned()] };
        match self.role {
            Role::Bot => policy.read.push(self.folder.clone()),
            Role::Build => policy.write.push(self.folder.clone()),
        }
        let policy = (host.sandbox() && self.debugger.is_none()).then_some(policy);
        Settings {
            role: self.role,
            policy,
            program: self.program.iter().map(|word| with_scratch(word, scratch)).collect(),
            inherited: inherited.to_vec(),
            is_shared: self.is_shared,
        }
    }

    fn spawn(&self, host: &Host) -> Result<Process> {
        let scratch = host.folder()?;
        let pipe = || io::pipe().or_cannot("open a pipe");
        let (their_input, input) = pipe()?;
        let (output, their_output) = pipe()?;
        let (log, their_log) = pipe()?;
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
        let working_folder = self.start_in.clone().unwrap_or_else(|| scratch.path().join(WORKING_COPY));
        if self.start_in.is_none() {
            working_copy::make(&self.folder, &working_folder).or_cannot_write(&working_folder)?;
        }
        command.current_dir(working_folder).env("TMPDIR", scratch.path()).env("LC_ALL", "C.UTF-8");
        command
            .envs(self.environment.iter().map(|(name, value)| (name, with_scratch(value, scratch.path()))));
        let child = command.spawn().or_cannot("start a process")?;
        let pid = Pid::from_child(&child);
        let on_terminal = self.debugger.is_some();
        if !on_terminal {
            lock(&host.reaper).watch(pid);
        }
        let child = ChildGuard { reaper: Arc::clone(&host.reaper), child, pid, on_terminal };
        let clock = platform::Clock::of(pid).or_cannot("read a process's clock")?;
        Ok(Process {
            input,
            output,
            log,
            child,
            clock,
            protection: Protection::default(),
            scratch,
            companion: None,
        })
    }
}

fn with_scratch(text: &OsString, scratch: &Path) -> OsString {
    match text.to_str().and_then(|text| text.split_once(Launch::SCRATCH)) {
        Some((before, after)) => OsString::from_iter([before.as_ref(), scratch.as_os_str(), after.as_ref()]),
        None => text.clone(),
    }
}

/// Sets the harness's own stack limit, for its children to inherit. A worker cannot do this itself,
/// as the kernel and the C library read the limit when a program starts. The hard limit stays, so
/// that a bot can ask for more.
fn set_stack_limit() -> Result<()> {
    let limit = Rlimit { current: Some(STACK_BYTES), ..getrlimit(Resource::Stack) };
    setrlimit(Resource::Stack, limit).map_err(|_| {
        Error::machine("bots get 8 MiB of stack, but the hard limit here is lower; use a shell where `ulimit -Hs` is at least 8192")
    })
}

/// The most files that this program may have open.
pub fn descriptor_limit() -> u64 {
    getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX)
}

impl Process {
    /// The numbers of the pipes to and from it, under which a process that it accompanies finds them.
    pub fn pipe_numbers(&self) -> [i32; 2] {
        [self.input.as_raw_fd(), self.output.as_raw_fd()]
    }

    /// Waits until it has written something, but no longer than this.
    pub fn wait_for_output(&self, patience: Duration) {
        let mut pipes = [PollFd::new(&self.log, PollFlags::IN), PollFd::new(&self.output, PollFlags::IN)];
        let _ = poll(&mut pipes, Timespec::try_from(patience).ok().as_ref());
    }

    pub fn protection(&self) -> Protection {
        self.protection
    }

    /// The number of processes that this stands for, which is 2 with a companion.
    pub fn count(&self) -> usize {
        1 + usize::from(self.companion.is_some())
    }

    pub fn working_copy(&self) -> PathBuf {
        self.scratch().join(WORKING_COPY)
    }

    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// The processor time of all threads so far, or `None` where the system does not report it.
    pub fn processor_time(&self) -> Option<Duration> {
        let companion = self.companion.as_ref().and_then(|companion| companion.processor_time());
        Some(self.clock.read()? + companion.unwrap_or_default())
    }

    pub fn footprint(&self) -> Footprint {
        let own = platform::footprint(self.child.pid);
        let companion = self.companion.as_ref().map_or(0, |companion| companion.footprint().memory);
        Footprint { memory: own.memory + companion, ..own }
    }

    /// The footprint of the process and all that it started.
    pub fn group_footprint(&self) -> Footprint {
        platform::group_footprint(self.child.pid)
    }

    /// How idle the process is now: 0 if it is running or waiting for a core, 1 if it sleeps.
    pub fn idleness(&self) -> f64 {
        let companion = self.companion.as_ref().map_or(1.0, |companion| companion.idleness());
        platform::idleness(self.child.pid).min(companion)
    }

    /// Each thread's id, with how long it has run or waited for a core. A thread that waits for the
    /// companion shares the companion's fate.
    pub(super) fn runnable_times(&self) -> Vec<(u32, Duration)> {
        let companion = self.companion.iter().flat_map(|companion| companion.runnable_times());
        let companion: Duration = companion.map(|(_, time)| time).sum();
        let own = platform::runnable_times(self.child.pid).into_iter();
        own.map(|(thread, time)| (thread, time + companion)).collect()
    }

    /// Closes the process's input, which tells it to quit.
    pub fn close_input(&mut self) {
        if let Ok((_, dead_end)) = io::pipe() {
            self.input = dead_end;
        }
    }

    /// Sends SIGUSR1, at which our workers print where they are.
    pub fn interrupt(&self) {
        self.child.signal(Signal::USR1);
    }

    pub fn pause(&self) {
        self.child.signal(Signal::STOP);
        if let Some(companion) = &self.companion {
            companion.pause();
        }
    }

    pub fn resume(&self) {
        if let Some(companion) = &self.companion {
            companion.resume();
        }
        self.child.signal(Signal::CONT);
    }

    /// How the process ended, if it has. It cannot go on without its companion, so killing that ends it too.
    pub fn exit(&self) -> Option<Exit> {
        if let Some(exit) = self.companion.as_ref().and_then(|companion| companion.exit())
            && exit == Exit::Signal(libc::SIGKILL)
        {
            return Some(exit);
        }
        // The process stays a zombie until it is dropped, so that no other process can get its id.
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let status = waitid(WaitId::Pid(self.child.pid), options).ok()??;
        status.terminating_signal().map(Exit::Signal).or(status.exit_status().map(Exit::Status))
    }
}

impl ChildGuard {
    fn signal(&self, signal: Signal) {
        if !self.on_terminal {
            let _ = kill_process_group(self.pid, signal);
        }
    }
}

impl Drop for ChildGuard {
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
    /// The protection that processes get on this machine. If none has run yet, this starts one.
    pub fn probe(&self) -> Result<Protection> {
        match self.protection() {
            Some(protection) => Ok(protection),
            None => Ok(Launch::new(Role::Bot, self.scratch()).start(self)?.protection()),
        }
    }

    /// What this machine lacks of the sandbox, if the sandbox is wanted.
    pub fn missing_sandbox(&self) -> Result<Option<String>> {
        if !self.sandbox() {
            return Ok(None);
        }
        let protection = self.probe()?;
        Ok(if !protection.is_complete() {
            Some(format!("it gives {protection}, where the sandbox needs Linux 5.13 with Landlock enabled"))
        } else if platform::footprint(rustix::process::getpid()).memory == 0 {
            Some("it does not say how much memory a process uses, so no limit can be held".to_owned())
        } else {
            None
        })
    }

    /// Whether code from outside may not run, as the command needs a sandbox that is not there.
    pub fn refuses_code(&self) -> Result<bool> {
        Ok(self.confinement == Confinement::Required && self.missing_sandbox()?.is_some())
    }
}
