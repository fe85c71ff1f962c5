//! This machine as one command uses it.

use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, OnceLock};

use tempfile::TempDir;

use super::reaper::Reaper;
use super::{Protection, platform};
use crate::error::{Context, Error, Result};
use crate::parallel::lock;

/// Owns the scratch space, and sees to it that no process outlives the command.
pub struct Host {
    sandbox: bool,
    scratch: PathBuf,
    pub(super) reaper: Arc<Mutex<Reaper>>,
    /// The least that any process was confined by.
    pub(super) protection: Mutex<Option<Protection>>,
    support: OnceLock<Result<TempDir>>,
}

impl Host {
    pub fn new(sandbox: bool) -> Result<Host> {
        let scratch = tempfile::Builder::new().prefix("umatobi-").permissions(private()).tempdir();
        let scratch = scratch.or_cannot("make a scratch folder in TMPDIR")?;
        let path = scratch.path().canonicalize().or_cannot_read(scratch.path())?;
        let reaper = Reaper::start(own_command()?, &path).or_cannot("start a process")?;
        let _ = scratch.keep();
        Ok(Host {
            sandbox,
            scratch: path,
            reaper: Arc::new(Mutex::new(reaper)),
            protection: Mutex::new(None),
            support: OnceLock::new(),
        })
    }

    /// Whether the sandbox is wanted. [`protection`](Self::protection) says whether it holds.
    pub fn sandbox(&self) -> bool {
        self.sandbox
    }

    /// What has confined every process so far, if any was started.
    pub fn protection(&self) -> Option<Protection> {
        *lock(&self.protection)
    }

    pub fn scratch(&self) -> &Path {
        &self.scratch
    }

    /// Without this, every compiled bot would be blamed for not loading.
    pub fn require_executable(&self) -> Result<()> {
        if platform::allows_running(&self.scratch) {
            return Ok(());
        }
        Err(Error::machine(
            "the folder for temporary files is mounted noexec; set TMPDIR to one where programs may run",
        ))
    }

    /// A new empty folder, which lasts as long as the value.
    pub fn folder(&self) -> Result<TempDir> {
        tempfile::Builder::new().prefix("").tempdir_in(&self.scratch).or_cannot_write(&self.scratch)
    }

    /// A folder for files that every bot may read. `fill` is called the first time.
    pub fn support(&self, fill: impl FnOnce(&Path) -> Result<()>) -> Result<&Path> {
        let made = self
            .support
            .get_or_init(|| self.folder().and_then(|folder| fill(folder.path()).map(|()| folder)));
        made.as_ref().map(TempDir::path).map_err(Clone::clone)
    }

    /// Kills every process, removes the scratch space and ends the program. No other thread
    /// gets to start a process meanwhile, or to see one gone and draw conclusions.
    pub fn abandon(&self, status: i32) -> ! {
        let mut reaper = lock(&self.reaper);
        reaper.finish();
        signal_hook::low_level::exit(status)
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        lock(&self.reaper).finish();
        let _ = std::fs::remove_dir_all(&self.scratch);
    }
}

fn private() -> std::fs::Permissions {
    std::os::unix::fs::PermissionsExt::from_mode(0o700)
}

/// Starts this program again, with none of the user's environment but what finds programs
/// and their libraries.
pub(super) fn own_command() -> Result<Command> {
    let mut command = Command::new(platform::own_path().or_cannot("find this program's file")?);
    let kept =
        ["PATH", "LD_LIBRARY_PATH"].into_iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
    command.arg0("umatobi").env_clear().envs(kept);
    Ok(command)
}
