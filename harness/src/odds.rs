//! `umatobi odds`

use clap::Args;
use umatobi_commands::solve::odds;
use umatobi_game::{GameFacts, GameSpec};
use umatobi_system::Result;

use crate::flags::{RoundFlag, SeedFlag, solved_setup};
use crate::terminal::Terminal;

/// Compute the exact chances of a game between two built-in agents
#[derive(Args)]
#[command(after_help = "Examples:
  umatobi odds leapfrog noisy-optimal:epsilon=0.1 dp-optimal
  umatobi odds stones:balls=112 greedy random --seed 7")]
pub struct Odds {
    /// leapfrog, stones, count or the path of a game, with any settings
    game: GameSpec,

    /// The agent that moves first: random, greedy, dp-optimal or noisy-optimal
    first: String,

    /// The agent that moves second
    second: String,

    /// Print CSV, and nothing else
    #[arg(long)]
    csv: bool,

    #[command(flatten)]
    seed: SeedFlag,

    #[command(flatten)]
    round: RoundFlag,
}

impl Odds {
    pub fn execute(self, terminal: &'static Terminal) -> Result<()> {
        let (_session, setup) =
            solved_setup(&self.game, &self.seed, self.round.round, GameFacts::has_start_per_round, terminal)?;
        odds(&setup, self.round.round, [&self.first, &self.second], self.csv, terminal)
    }
}
