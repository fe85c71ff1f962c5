//! `umatobi merge`

use std::path::PathBuf;

use clap::Args;

use super::context::Jobs;
use super::report::publish;
use super::{Console, Status};
use crate::error::Result;
use crate::runs::merge::merge;

/// Join the shards of a tournament into one results folder
#[derive(Args)]
#[command(after_help = "Example:\n  umatobi merge results/class-shard-* --out results/class")]
pub struct Merge {
    /// The folder of every shard, in any order
    #[arg(value_name = "SHARD", required = true)]
    shards: Vec<PathBuf>,

    /// The results folder to write
    #[arg(long, short, value_name = "DIR")]
    out: PathBuf,

    #[command(flatten)]
    jobs: Jobs,
}

impl Merge {
    pub fn execute(self, console: &'static Console) -> Result<Status> {
        console.on_interruption("Run the same command again to continue.");
        let _claim = merge(&self.shards, &self.out, &*console.host(true)?)?;
        publish(&self.out, self.jobs.count(), console)
    }
}
