//! `umatobi report`

use std::path::PathBuf;

use clap::Args;

use super::flags::{MachineFlags, TableFlags};
use super::terminal::Terminal;
use crate::error::Result;
use crate::runs::publish::publish;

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
        publish(&self.dir, self.tables.excel, None, &self.machine.open_for_others(terminal)?)
    }
}
