//! The user's own programs, such as a compiler that is asked for its version.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

/// Looks a program up on `PATH`.
pub fn find_program(name: impl AsRef<OsStr>) -> Option<PathBuf> {
    which::which(name).ok()
}

/// It runs in `/`, as a file in a bot's folder, such as `rust-toolchain.toml`, could choose the toolchain.
pub fn run_unconfined(program: &Path, arguments: &[&str], variables: &[(&str, &Path)]) -> io::Result<Output> {
    let mut command = Command::new(program);
    command.args(arguments).envs(variables.iter().copied()).current_dir("/").stdin(Stdio::null()).output()
}
