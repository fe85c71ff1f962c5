//! `umatobi solve`

use clap::Args;
use umatobi_commands::solve::solve;
use umatobi_game::{GameFacts, GameSpec};
use umatobi_system::{Console, Result};

use crate::flags::{RoundFlag, SeedFlag, solved_setup};
use crate::terminal::Terminal;

/// Show what each move is worth, and how perfect play goes on
#[derive(Args)]
#[command(after_help = "Examples:
  umatobi solve leapfrog --after \"2 1 3\"
  umatobi solve stones:row=0/10/-1/0/0/1/-10/0/-1/0/10 --table")]
pub struct Solve {
    /// leapfrog, stones, count or the path of a game, with any settings
    game: GameSpec,

    /// Play these moves first. They follow the opening, as in games.csv
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true)]
    after: Option<String>,

    /// Show the best move p(n) and its worth for every number n of balls or numbers left
    #[arg(long)]
    table: bool,

    /// Print CSV, and nothing else
    #[arg(long)]
    csv: bool,

    #[command(flatten)]
    seed: SeedFlag,

    #[command(flatten)]
    round: RoundFlag,
}

impl Solve {
    pub fn execute(self, terminal: &'static Terminal) -> Result<()> {
        let (_session, setup) =
            solved_setup(&self.game, &self.seed, self.round.round, GameFacts::deal_varies, terminal)?;
        terminal.print(&solve(
            &setup,
            self.round.round,
            &self.after.unwrap_or_default(),
            self.table,
            self.csv,
        )?)
    }
}
