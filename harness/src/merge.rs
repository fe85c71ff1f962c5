//! `umatobi merge`

use std::path::PathBuf;

use clap::Args;
use umatobi_commands::merge::merge;
use umatobi_system::Result;

use crate::flags::{MachineFlags, TableFlags};
use crate::terminal::Terminal;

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
    tables: TableFlags,

    #[command(flatten)]
    machine: MachineFlags,
}

impl Merge {
    pub fn execute(self, terminal: &'static Terminal) -> Result<()> {
        terminal.on_interruption("Run the same command again to continue.");
        merge(&self.shards, &self.out, self.tables.excel, &self.machine.open_for_others(terminal)?)
    }
}
