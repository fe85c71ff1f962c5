//! The command line. Each command reads its arguments, and calls the crate that does the work. Nothing else exits, or
//! touches the terminal but through `Console`.

mod check;
mod class;
mod compare;
mod completions;
#[cfg(test)]
mod examples;
mod flags;
mod game;
mod merge;
mod new;
mod noise;
mod odds;
mod one_game;
mod play;
mod replay;
mod report;
mod run;
mod serve;
mod show;
mod solve;
mod terminal;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use umatobi_system::{Error, Result, child, reaper};

use self::terminal::Terminal;

/// Pits bots against each other in any two-player game, safely and reproducibly.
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

Games:  leapfrog, stones, count, or the path of your own; with settings, as in stones:balls=112
Agents: random, greedy, dp-optimal, noisy-optimal:epsilon=0.1

Exit status: 0 done; 1 a check failed or a replay differed; 2 bad input;
3 the harness or the machine failed; 130 interrupted.";

#[derive(Subcommand)]
enum Command {
    New(new::New),
    Check(check::Check),
    Run(run::Run),
    Match(one_game::Match),
    Replay(replay::Replay),
    Solve(solve::Solve),
    Odds(odds::Odds),
    Noise(noise::Noise),
    Compare(compare::Compare),
    Play(play::Play),
    Report(report::Report),
    Merge(merge::Merge),
    Game(game::GameCommand),
    Class(class::Class),
    Serve(serve::Serve),
    Completions(completions::Completions),
}

impl Command {
    /// Returns false if the command did its work, but a check failed or a replay differed.
    fn execute(self, terminal: &'static Terminal) -> Result<bool> {
        match self {
            Command::Check(command) => return command.execute(terminal),
            Command::Replay(command) => return command.execute(terminal),
            Command::New(command) => command.execute(terminal)?,
            Command::Run(command) => command.execute(terminal)?,
            Command::Match(command) => command.execute(terminal)?,
            Command::Solve(command) => command.execute(terminal)?,
            Command::Odds(command) => command.execute(terminal)?,
            Command::Noise(command) => command.execute(terminal)?,
            Command::Compare(command) => command.execute(terminal)?,
            Command::Play(command) => command.execute(terminal)?,
            Command::Report(command) => command.execute(terminal)?,
            Command::Merge(command) => command.execute(terminal)?,
            Command::Game(command) => command.execute(terminal)?,
            Command::Class(command) => command.execute(terminal)?,
            Command::Serve(command) => command.execute(terminal)?,
            Command::Completions(command) => command.execute(Arguments::command(), terminal)?,
        }
        Ok(true)
    }
}

fn main() -> ExitCode {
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
    let terminal = Terminal::open();
    // A bug of ours is the harness's failure, and has already been described by the panic hook.
    let status = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| command.execute(terminal)));
    let status = status
        .unwrap_or_else(|_| Err(Error::machine("umatobi has a bug, described above; no bot is to blame")));
    status.as_ref().err().inspect(|error| terminal.error(error));
    ExitCode::from(match status {
        Ok(true) => 0,
        Ok(false) => 1,
        Err(Error::Input(_) | Error::Bot(_)) => 2,
        Err(Error::Machine(_)) => 3,
    })
}

/// Runs this program as a worker, which becomes a bot's or a compiler's process.
fn work(descriptors: &[OsString]) -> ExitCode {
    let descriptors: Vec<i32> = descriptors.iter().filter_map(|word| word.to_str()?.parse().ok()).collect();
    match child::enter(descriptors.try_into().ok()).and_then(umatobi_referee::worker::serve) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("umatobi: {error}");
            ExitCode::from(127)
        }
    }
}
