//! What a confined process may touch, and what was really in force.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// What a process is for, which decides its limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// A bot may start threads, but no process.
    Bot,
    /// A build may start processes, which stay in its group.
    Build,
}

impl Role {
    /// The most that a process may keep in its scratch folder.
    pub fn scratch_bytes(self) -> u64 {
        match self {
            Role::Bot => 64 << 20,
            Role::Build => 1 << 30,
        }
    }
}

/// The paths that a process may use, besides reading the system's programs and libraries.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Policy {
    pub read: Vec<PathBuf>,
    pub write: Vec<PathBuf>,
}

/// The parts of the sandbox that the kernel enforced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Protection {
    /// The version of Landlock in use, or 0 for none.
    pub landlock: u8,
    pub seccomp: bool,
}

impl Protection {
    pub fn is_complete(self) -> bool {
        self.landlock > 0 && self.seccomp
    }

    /// The protection that both `self` and `other` give.
    #[must_use]
    pub fn weakest(self, other: Protection) -> Protection {
        Protection { landlock: self.landlock.min(other.landlock), seccomp: self.seccomp && other.seccomp }
    }
}

impl fmt::Display for Protection {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.landlock, self.seccomp) {
            (0, false) => write!(f, "separate processes only"),
            (0, true) => write!(f, "seccomp, without Landlock"),
            (version, false) => write!(f, "Landlock {version}, without seccomp"),
            (version, true) => write!(f, "Landlock {version} and seccomp"),
        }
    }
}

/// What an installed program needs to read: itself and, if it stands in a `bin` folder, the
/// libraries beside that. It never gets the whole prefix, which may be `~/.local` or `~/.cargo`.
pub fn installation(program: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for program in [Some(program.to_owned()), program.canonicalize().ok()].into_iter().flatten() {
        let prefix = program.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent);
        let parts = ["lib", "lib64", "libexec", "include", "conf", "release", "pyvenv.cfg", "share/zoneinfo"];
        paths.extend(prefix.into_iter().flat_map(|prefix| parts.map(|part| prefix.join(part))));
        if program.is_file() {
            paths.push(program);
        }
    }
    paths.retain(|path| path.exists());
    paths.sort();
    paths.dedup();
    paths
}
