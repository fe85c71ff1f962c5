//! The scratch space and the processes of one command.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, OnceLock};

use tempfile::TempDir;

use super::reaper::Reaper;
use super::{Protection, platform};
use crate::parallel::lock;
use crate::{Context, Error, Result, bail};

/// How much a command insists on the sandbox.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Confinement {
    /// The user has switched it off.
    Off,
    /// The code is the user's own, and runs with as much of the sandbox as there is.
    Preferred,
    /// The code may be anybody's, and runs only in the full sandbox.
    Required,
}

/// Owns a command's scratch space, and makes sure that no process outlives the command.
pub struct Host {
    pub(super) confinement: Confinement,
    scratch: PathBuf,
    pub(super) reaper: Arc<Mutex<Reaper>>,
    /// The weakest protection that any process has had.
    pub(super) protection: Mutex<Option<Protection>>,
    support: OnceLock<Result<TempDir>>,
    /// For the host of one task: the folder that holds all of its own, and the command's host.
    task: Option<(TempDir, Arc<Host>)>,
    /// The real paths of the files and folders that no confined process may be able to read.
    secrets: Mutex<Vec<PathBuf>>,
    /// The version of Python that its processes are to run, if that matters.
    pub python: Mutex<Option<String>>,
}

impl Host {
    pub fn new(confinement: Confinement) -> Result<Host> {
        let scratch =
            tempfile::Builder::new().prefix("umatobi-").permissions(Permissions::from_mode(0o700)).tempdir();
        let scratch = scratch.or_cannot("make a scratch folder in TMPDIR")?;
        let path = scratch.path().canonicalize().or_cannot_read(scratch.path())?;
        let reaper = Reaper::start(own_command()?, &path).or_cannot("start a process")?;
        let _ = scratch.keep();
        Ok(Host {
            confinement,
            scratch: path,
            reaper: Arc::new(Mutex::new(reaper)),
            protection: Mutex::new(None),
            support: OnceLock::new(),
            task: None,
            secrets: Mutex::default(),
            python: Mutex::default(),
        })
    }

    /// A host whose folders go when it is dropped, for one task of a command that runs for months.
    pub fn for_task(self: &Arc<Host>) -> Result<Host> {
        Ok(Host {
            confinement: self.confinement,
            scratch: self.scratch.clone(),
            reaper: Arc::clone(&self.reaper),
            protection: Mutex::new(self.protection()),
            support: OnceLock::new(),
            task: Some((self.folder()?, Arc::clone(self))),
            secrets: Mutex::new(lock(&self.secrets).clone()),
            python: Mutex::new(lock(&self.python).clone()),
        })
    }

    /// Whether the sandbox is wanted. [`protection`](Self::protection) says what is in force.
    pub fn sandbox(&self) -> bool {
        self.confinement != Confinement::Off
    }

    /// The protection that every process so far has had, or `None` if none was started.
    pub fn protection(&self) -> Option<Protection> {
        *lock(&self.protection)
    }

    /// Fails, now or when a process starts, if the sandbox would let that process read this path.
    pub fn keep_secret(&self, path: &Path) -> Result<()> {
        lock(&self.secrets).extend(path.canonicalize());
        self.require_secrecy(platform::SYSTEM)
    }

    pub(super) fn require_secrecy(&self, readable: &[impl AsRef<Path>]) -> Result<()> {
        for folder in readable.iter().filter(|_| self.sandbox()).flat_map(|path| path.as_ref().canonicalize())
        {
            if let Some(secret) = lock(&self.secrets).iter().find(|secret| secret.starts_with(&folder)) {
                bail!(
                    "{} lies in {}, which bots may read as it holds installed programs; move it out of there",
                    secret.display(),
                    folder.display()
                );
            }
        }
        Ok(())
    }

    pub fn scratch(&self) -> &Path {
        &self.scratch
    }

    /// Fails if programs cannot run from the scratch space, for which no bot must be blamed.
    pub fn require_executable(&self) -> Result<()> {
        if platform::allows_running(&self.scratch) {
            return Ok(());
        }
        Err(Error::machine(
            "the folder for temporary files is mounted noexec; set TMPDIR to one where programs may run",
        ))
    }

    /// Makes an empty folder in the scratch space. Dropping the value removes it.
    pub fn folder(&self) -> Result<TempDir> {
        let within = self.task.as_ref().map_or(&*self.scratch, |(folder, _)| folder.path());
        tempfile::Builder::new().prefix("").tempdir_in(within).or_cannot_write(within)
    }

    /// A folder for files that every bot may read. `fill` is called the first time.
    pub fn support_folder(&self, fill: impl FnOnce(&Path) -> Result<()>) -> Result<&Path> {
        if let Some((_, host)) = &self.task {
            return host.support_folder(fill);
        }
        let made = self
            .support
            .get_or_init(|| self.folder().and_then(|folder| fill(folder.path()).map(|()| folder)));
        made.as_ref().map(TempDir::path).map_err(Clone::clone)
    }

    /// Kills every process, removes the scratch space and ends the program. The lock is never
    /// released, so no other thread can start a process, or score a killed one as a crash.
    pub fn abandon(&self, status: i32) -> ! {
        let mut reaper = lock(&self.reaper);
        reaper.finish();
        crate::signals::exit_at_once(status)
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        if self.task.is_none() {
            lock(&self.reaper).finish();
            let _ = std::fs::remove_dir_all(&self.scratch);
        }
    }
}

/// A command that starts this program again. Of the user's environment, it keeps only the
/// variables that find programs and libraries.
pub(super) fn own_command() -> Result<Command> {
    let mut command = Command::new(platform::own_path().or_cannot("find this program's file")?);
    let kept =
        ["PATH", "LD_LIBRARY_PATH"].into_iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
    command.arg0("umatobi").env_clear().envs(kept);
    Ok(command)
}
