//! Finding and steering the processes that a test started.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Resource, Rlimit, Signal};
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

use super::{Desk, PROGRAM, Ran};

/// Waits for something that must happen. The bound only keeps a failing test from hanging.
#[track_caller]
pub fn eventually(what: &str, mut happened: impl FnMut() -> bool) {
    let started = Instant::now();
    while !happened() {
        assert!(started.elapsed() < Duration::from_secs(60), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// A running command, which is killed if the test fails first.
pub struct Started(Option<Child>);

impl Started {
    pub fn new(command: &mut Command) -> Started {
        Started(Some(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()))
    }

    pub fn id(&self) -> u32 {
        self.0.as_ref().unwrap().id()
    }

    pub fn has_ended(&mut self) -> bool {
        self.0.as_mut().unwrap().try_wait().unwrap().is_some()
    }

    /// Its children that are bots or builds.
    pub fn workers(&self) -> Vec<u32> {
        let threads = fs::read_dir(format!("/proc/{}/task", self.id())).into_iter().flatten().flatten();
        let children: String = threads
            .map(|thread| fs::read_to_string(thread.path().join("children")).unwrap_or_default())
            .collect();
        let is_worker = |id: &u32| {
            fs::read_to_string(format!("/proc/{id}/environ"))
                .is_ok_and(|environment| environment.contains("PYTHONHASHSEED"))
        };
        children.split_whitespace().map(|id| id.parse().unwrap()).filter(is_worker).collect()
    }

    pub fn wait(mut self) -> Ran {
        self.0.take().unwrap().wait_with_output().unwrap().into()
    }

    pub fn stop(mut self, with: Signal) -> Ran {
        if !self.has_ended() {
            signal(self.id(), with);
        }
        self.wait()
    }
}

impl Drop for Started {
    fn drop(&mut self) {
        if let Some(mut child) = self.0.take() {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}

pub fn signal(id: u32, signal: Signal) {
    let _ = rustix::process::kill_process(Pid::from_raw(id as i32).unwrap(), signal);
}

/// Lowers one of the command's resource limits.
pub fn limited(mut command: Command, resource: Resource, most: u64) -> Command {
    let limit = Rlimit { current: Some(most), maximum: Some(most) };
    // SAFETY: between fork and exec this makes one system call, and allocates nothing.
    unsafe { command.pre_exec(move || Ok(rustix::process::setrlimit(resource, limit)?)) };
    command
}

/// Keeps the command to the first core that this process may use.
pub fn on_one_core(mut command: Command) -> Command {
    let (allowed, mut one) = (sched_getaffinity(None).unwrap(), CpuSet::new());
    one.set((0..CpuSet::MAX_CPU).find(|&core| allowed.is_set(core)).unwrap());
    // SAFETY: between fork and exec this makes one system call, and allocates nothing.
    unsafe { command.pre_exec(move || Ok(sched_setaffinity(None, &one)?)) };
    command
}

impl Desk {
    pub fn start(&self, words: &str) -> Started {
        Started::new(&mut self.command(words))
    }

    /// The live processes that use this desk's `TMPDIR`.
    pub fn processes(&self) -> Vec<String> {
        let mark = self.temporary().to_string_lossy().into_owned();
        let describe = |entry: fs::DirEntry| {
            let [words, environment] =
                ["cmdline", "environ"].map(|file| fs::read(entry.path().join(file)).unwrap_or_default());
            String::from_utf8_lossy(&[words, environment].concat()).into_owned()
        };
        fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .map(describe)
            .filter(|process| process.contains(&mark))
            .collect()
    }

    #[track_caller]
    pub fn assert_nothing_is_left(&self) {
        eventually("every process has ended", || self.processes().is_empty());
        assert_eq!(fs::read_dir(self.temporary()).unwrap().count(), 0, "scratch files are left");
    }

    /// Like `command`, but never as root.
    pub fn as_ordinary_user(&self, words: &str) -> Command {
        const NOBODY: u32 = 65534;
        if !rustix::process::geteuid().is_root() {
            return self.command(words);
        }
        let program = self.path("../umatobi");
        if !program.exists() {
            // Through another process, so that none of this one's children inherits the open file.
            Ran::of(self.tool("cp").arg(PROGRAM).arg(&program)).exits(0);
        }
        for folder in [self.path(".."), self.path(""), self.temporary()] {
            fs::set_permissions(folder, fs::Permissions::from_mode(0o777)).unwrap();
        }
        let mut command = self.tool(program);
        command.args(super::landlock::arguments(words)).uid(NOBODY).gid(NOBODY);
        command.env("UMATOBI_CACHE", self.path("../cache")).env("PATH", "/usr/local/bin:/usr/bin:/bin");
        command
    }
}
