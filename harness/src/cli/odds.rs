//! `umatobi odds`

use clap::Args;

use super::flags::{RoundFlag, SeedFlag, load};
use super::terminal::Terminal;
use crate::error::Result;
use crate::runs::solve::odds;
use crate::tournament::{GameSource, Limits};

/// Compute the exact chances of a game between two built-in agents
#[derive(Args)]
#[command(after_help = "Examples:
  umatobi odds leapfrog noisy-optimal:epsilon=0.1 dp-optimal
  umatobi odds stones:balls=112 greedy random --seed 7")]
pub struct Odds {
    /// leapfrog, stones, count or the path of a game, with any settings
    game: GameSource,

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
        let spec = load(&self.game, terminal)?;
        let setup = self.seed.setup(&spec, Limits::default(), spec.has_row_per_round(), terminal)?;
        odds(&setup, self.round.round, [&self.first, &self.second], self.csv, terminal)
    }
}
