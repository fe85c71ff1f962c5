//! `umatobi report`

use std::path::PathBuf;

use clap::Args;
use umatobi_commands::publish::publish;
use umatobi_system::Result;

use crate::flags::{MachineFlags, TableFlags};
use crate::terminal::Terminal;

/// Write a results folder's tables and page again from its journal, even during a run
#[derive(Args)]
#[command(after_help = "Example:\n  umatobi report results/classic")]
pub struct Report {
    /// A results folder
    dir: PathBuf,

    #[command(flatten)]
    tables: TableFlags,

    #[command(flatten)]
    machine: MachineFlags,
}

impl Report {
    pub fn execute(self, terminal: &'static Terminal) -> Result<()> {
        publish(&self.dir, self.tables.excel, None, &self.machine.open_for_others(terminal)?).map(drop)
    }
}
