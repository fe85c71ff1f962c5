//! What the commands that run bots have in common.

use std::sync::Arc;

use clap::Args;
use clap::builder::RangedU64ValueParser;

use super::console::Console;
use crate::error::Result;
use crate::parallel::cores;
use crate::runs::{Progress, Session};
use crate::system::Host;

#[derive(Args, Clone, Copy, Default)]
pub struct Jobs {
    /// How many things to do side by side [default: the number of cores]
    #[arg(long, short, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=1024))]
    jobs: Option<usize>,
}

impl Jobs {
    pub fn count(self) -> usize {
        self.jobs.unwrap_or_else(cores)
    }
}

#[derive(Args, Clone, Copy)]
pub struct Machine {
    #[command(flatten)]
    pub jobs: Jobs,

    /// Let bots and their builds do whatever you may do. Only for bots that you trust
    #[arg(long)]
    pub no_sandbox: bool,
}

/// Owns what a [`Session`] lends.
pub struct Context {
    pub host: Arc<Host>,
    jobs: usize,
    console: &'static Console,
}

impl Machine {
    pub fn open(self, console: &'static Console) -> Result<Context> {
        let host = console.host(!self.no_sandbox)?;
        if host.sandbox()
            && let protection = host.probe()?
            && !protection.is_complete()
        {
            console.warn(&format!(
                "this system has no full sandbox, so bots are confined by {protection}: they may be able to read and change your files. The sandbox needs Linux 5.13 with Landlock enabled"
            ));
        }
        Ok(Context { host, jobs: self.jobs.count(), console })
    }
}

impl Context {
    pub fn session(&self) -> Session<'_> {
        Session { host: &self.host, jobs: self.jobs, batch: None, progress: self.console }
    }
}
