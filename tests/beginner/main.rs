//! What a student meets: `new`, `check`, the debugger, the examples and the tutorial.

mod check;
mod colour;
mod debugging;
mod mistakes;
mod names;
mod new;
mod practice;
mod slow;
#[path = "../support/mod.rs"]
mod support;
mod tutorial;

use std::path::Path;
use std::process::Command;

use support::{Desk, PROGRAM, Ran, repository};

/// Writes a crate around this code. It has no `crate-type`, and umatobi supplies the SDK.
fn write_crate(desk: &Desk, folder: &str, code: &str) {
    let manifest =
        "[package]\nname = 'bot'\nversion = '0.1.0'\nedition = '2024'\n[dependencies]\numatobi-sdk = '0.1'\n";
    desk.write(&format!("{folder}/Cargo.toml"), manifest).write(&format!("{folder}/src/lib.rs"), code);
}

/// Runs commands as a reader would, with `umatobi` on the path, and stops at the first failure.
#[track_caller]
fn shell(desk: &Desk, script: &str) -> Ran {
    let path =
        format!("{}:{}", Path::new(PROGRAM).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut command = desk.tool("sh");
    command
        .args(["-ec", script])
        .env("PATH", path)
        .env("CARGO_NET_OFFLINE", "true")
        .env_remove("CARGO_TARGET_DIR");
    Ran::of(&mut command).exits(0)
}

/// `umatobi` on a terminal, where each prompt is answered with its keys.
fn on_terminal(desk: &Desk, words: &str, script: &[[&str; 2]]) -> Command {
    let mut command = desk.tool("python3");
    command.arg(repository("tests/beginner/terminal.py")).args(script.concat());
    command
        .args(["--", PROGRAM])
        .args(shlex::split(words).unwrap())
        .env("TERM", "xterm")
        .env_remove("CLICOLOR");
    command
}
