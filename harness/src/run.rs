//! `umatobi run`

use std::path::{Path, PathBuf};

use clap::Args;
use umatobi_commands::run::{RunRequest, run};
use umatobi_commands::tournament::Tournament;
use umatobi_game::{ROUNDS, Seed};
use umatobi_results::Shard;
use umatobi_system::{Digest, Result};

use crate::flags::{MachineFlags, TableFlags, within};
use crate::terminal::Terminal;

/// Play a tournament, or what its results folder still lacks of it
#[derive(Args)]
#[command(after_help = "Examples:
  umatobi run tournaments/classic.toml
  umatobi run class.toml --rounds 500 --update

The smallest tournament file:
  [games]
  race = \"leapfrog:opening=7\"
  [bots]
  greedy = \"greedy\"
  noisy = \"noisy-optimal:epsilon=0.2\"")]
pub struct Run {
    /// The tournament file
    file: PathBuf,

    /// The results folder [default: under results/, named after the file]
    #[arg(long, short, value_name = "DIR")]
    out: Option<PathBuf>,

    /// The seed, in place of the file's
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: Option<Seed>,

    /// The number of rounds, in place of the file's
    #[arg(long, value_name = "N", value_parser = within(ROUNDS))]
    rounds: Option<u32>,

    /// Accept changed bots, games, rounds or limits, and play only what they affect. Bots that were
    /// left out are tried again
    #[arg(long)]
    update: bool,

    /// Play the I-th of N parts, for `umatobi merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    /// The most games to play in lockstep. It changes no result
    #[arg(long, value_name = "N", value_parser = within(1..=u32::MAX))]
    batch: Option<u32>,

    #[command(flatten)]
    tables: TableFlags,

    #[command(flatten)]
    machine: MachineFlags,
}

impl Run {
    pub fn execute(self, terminal: &'static Terminal) -> Result<()> {
        terminal.on_interruption("Finished games are kept: run the same command again to continue.");
        let mut tournament = Tournament::read(&self.file)?;
        let out = self.out.clone().unwrap_or_else(|| self.default_out(tournament.seed.as_ref()));
        tournament.seed = self.seed.or(tournament.seed);
        tournament.rounds = self.rounds.unwrap_or(tournament.rounds);
        let mut session = self.machine.open_for_others(terminal)?;
        session.batch = self.batch.map_or(session.batch, |batch| batch as usize);
        run(
            &RunRequest {
                tournament: &tournament,
                out: &out,
                update: self.update,
                shard: self.shard,
                for_excel: self.tables.excel,
            },
            &session,
        )
        .map(drop)
    }

    /// The seed may be a secret, so only its hash shows in the name.
    fn default_out(&self, own_seed: Option<&Seed>) -> PathBuf {
        let mut name = self.file.file_stem().unwrap_or_default().to_owned();
        if let Some(seed) = self.seed.as_ref().filter(|&seed| Some(seed) != own_seed) {
            name.push(format!("-{}", &Digest::new("umatobi folder").field(seed.as_str()).hex()[..10]));
        }
        if let Some(Shard { index, count }) = self.shard {
            name.push(format!("-shard-{index}-of-{count}"));
        }
        Path::new("results").join(name)
    }
}
