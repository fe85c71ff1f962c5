//! `umatobi report`

use std::path::PathBuf;

use clap::Args;

use super::flags::{JobsFlag, TableFlags};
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
    jobs: JobsFlag,
}

impl Report {
    pub fn execute(self, terminal: &'static Terminal) -> Result<()> {
        publish(&self.dir, self.tables.excel, None, &terminal.session(true, self.jobs.count())?)
    }
}
