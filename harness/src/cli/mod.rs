//! The commands. Each parses, calls and prints; nothing else prints or exits.

mod bout;
mod check;
mod class;
mod compare;
mod completions;
mod console;
mod context;
#[cfg(test)]
mod examples;
mod flags;
mod merge;
mod new;
mod noise;
mod odds;
mod person;
mod play;
mod replay;
mod report;
mod run;
mod show;
mod solve;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::console::Console;
use crate::error::{Error, Result};
use crate::system::{child, reaper};

/// Pits bots against each other on small solved games, safely and reproducibly.
#[derive(Parser)]
#[command(name = "umatobi", version, max_term_width = 100, after_help = AFTER_HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Examples:
  umatobi match leapfrog greedy dp-optimal
  umatobi new mybot --lang python
  umatobi check mybot

Games:  leapfrog, stones, count; with settings, as in stones:balls=112,opening=2
Agents: random, greedy, dp-optimal, noisy-optimal:epsilon=0.1

Exit status: 0 done; 1 a check failed or a replay differed; 2 bad input;
3 the harness or the machine failed; 130 interrupted.";

#[derive(Subcommand)]
enum Command {
    New(new::New),
    Check(check::Check),
    Run(run::Run),
    Match(bout::Match),
    Replay(replay::Replay),
    Solve(solve::Solve),
    Odds(odds::Odds),
    Noise(noise::Noise),
    Compare(compare::Compare),
    Play(play::Play),
    Report(report::Report),
    Merge(merge::Merge),
    Class(class::Class),
    Completions(completions::Completions),
}

/// How a command that did its work came out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Done,
    /// A check failed, or a replay differed.
    Failed,
}

impl Command {
    fn execute(self, console: &'static Console) -> Result<Status> {
        match self {
            Command::New(command) => command.execute(console),
            Command::Check(command) => command.execute(console),
            Command::Run(command) => command.execute(console),
            Command::Match(command) => command.execute(console),
            Command::Replay(command) => command.execute(console),
            Command::Solve(command) => command.execute(console),
            Command::Odds(command) => command.execute(console),
            Command::Noise(command) => command.execute(console),
            Command::Compare(command) => command.execute(console),
            Command::Play(command) => command.execute(console),
            Command::Report(command) => command.execute(console),
            Command::Merge(command) => command.execute(console),
            Command::Class(command) => command.execute(console),
            Command::Completions(command) => command.execute(Arguments::command(), console),
        }
    }
}

pub fn main() -> ExitCode {
    let words: Vec<OsString> = std::env::args_os().collect();
    match words.get(1).and_then(|word| word.to_str()) {
        Some(child::ARGUMENT) => return work(&words[2..]),
        Some(reaper::ARGUMENT) if words.len() == 3 => {
            reaper::run(Path::new(&words[2]));
            return ExitCode::SUCCESS;
        }
        _ => {}
    }
    let Arguments { command } = Arguments::parse_from(words);
    let console = Console::open();
    // A bug of ours is the harness's failure, and has already been described by the panic hook.
    let status = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| command.execute(console)));
    let status = status
        .unwrap_or_else(|_| Err(Error::machine("umatobi has a bug, described above; no bot is to blame")));
    status.as_ref().err().inspect(|error| console.error(error));
    ExitCode::from(match status {
        Ok(Status::Done) => 0,
        Ok(Status::Failed) => 1,
        Err(Error::Input(_) | Error::Bot(_)) => 2,
        Err(Error::Machine(_)) => 3,
    })
}

/// This program as a bot's or a compiler's process.
fn work(descriptors: &[OsString]) -> ExitCode {
    let descriptors: Vec<i32> = descriptors.iter().filter_map(|word| word.to_str()?.parse().ok()).collect();
    match child::enter(descriptors.try_into().ok()).and_then(crate::arena::worker::serve) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("umatobi: {error}");
            ExitCode::from(127)
        }
    }
}
