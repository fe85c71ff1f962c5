//! `umatobi game`

use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum};
use umatobi_build::{GameKind, Language, scaffold_game};
use umatobi_commands::game_check::check_game;
use umatobi_game::{GameSpec, Seed};
use umatobi_system::text::{argument, printable};
use umatobi_system::{Console, Error, Result};

use crate::flags::{MachineFlags, within};
use crate::terminal::Terminal;

/// Write and check a game of your own
#[derive(Args)]
#[command(after_help = "Example:
  umatobi game new mygame
  umatobi game check mygame")]
pub struct GameCommand {
    #[command(subcommand)]
    step: Step,
}

#[derive(Subcommand)]
enum Step {
    New(New),
    Check(Check),
}

/// Write a small working game to start from, with a unit test
#[derive(Args)]
#[command(
    after_help = "Examples:\n  umatobi game new mygame\n  umatobi game new mygame --kind cards --lang rust"
)]
struct New {
    /// The folder to put it in. Its name is the game's name
    name: PathBuf,

    /// The language to write it in
    #[arg(long, value_enum, default_value = "python", ignore_case = true)]
    lang: Lang,

    /// What it is to start from
    #[arg(long, value_enum, default_value = "board", ignore_case = true)]
    kind: Kind,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// Nothing is hidden, and there is no chance
    Board,
    /// Chance moves in mid-game
    Dice,
    /// Each player has secrets, and plays for a payoff
    Cards,
}

#[derive(Clone, Copy, ValueEnum)]
enum Lang {
    #[value(alias = "py", alias = "python3")]
    Python,
    #[value(alias = "rs")]
    Rust,
}

/// Look for faults in a game, and say how it plays and how large it is
#[derive(Args)]
#[command(after_help = "Examples:
  umatobi game check games/othello.py:size=6
  umatobi game check games/connect-four --depth 8 --csv")]
struct Check {
    /// The game's file or folder, with any settings
    game: String,

    /// Count the sequences of moves up to this many plies
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = within(1..=100))]
    depth: u32,

    /// The number of random games to play [default: 1000, or as many as slow rules allow in about ten seconds]
    #[arg(long, value_name = "N", value_parser = within(4..=1_000_000))]
    games: Option<u32>,
    /// Print those counts as CSV, and nothing else
    #[arg(long)]
    csv: bool,

    /// The seed for the deal that is drawn and counted
    #[arg(long, value_name = "S", default_value = "1", allow_negative_numbers = true)]
    seed: Seed,

    #[command(flatten)]
    machine: MachineFlags,
}

impl GameCommand {
    pub fn execute(self, terminal: &'static Terminal) -> Result<()> {
        match self.step {
            Step::New(step) => step.execute(terminal),
            Step::Check(Check { game, depth, games, csv, seed, machine }) => check_game(
                &game.parse().map_err(Error::Input)?,
                depth as usize,
                games,
                &seed,
                csv,
                &machine.open(terminal)?,
            ),
        }
    }
}

impl New {
    fn execute(self, terminal: &Terminal) -> Result<()> {
        let name = self.name.file_name().unwrap_or_default().to_string_lossy();
        GameSpec::check_name(&name).map_err(Error::Input)?;
        let language = if matches!(self.lang, Lang::Rust) { Language::Rust } else { Language::Python };
        let kind = [GameKind::Board, GameKind::Dice, GameKind::Cards][self.kind as usize];
        let code = printable(&scaffold_game(&self.name, &name, kind, language)?.to_string_lossy());
        let game = argument(&self.name.to_string_lossy());
        terminal.print(&format!(
            "Wrote a small game, for you to turn into your own. Its rules are in {code}\n\n\
             Check it:\n    umatobi game check {game}\n\
             Play it:\n    umatobi play {game}\n\
             Write a bot for it:\n    umatobi new mybot --game {game} --lang python\n"
        ))
    }
}
