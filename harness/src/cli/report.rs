//! `umatobi report`

use std::path::{Path, PathBuf};

use clap::Args;

use super::context::Jobs;
use super::{Console, Status};
use crate::error::Result;
use crate::files;
use crate::report::{derive, page, summary};
use crate::results::{Folder, Results};
use crate::runs::Progress;

/// Write a results folder's tables and page again from its journal, even during a run
#[derive(Args)]
#[command(after_help = "Example:\n  umatobi report results/classic")]
pub struct Report {
    /// A results folder
    dir: PathBuf,

    #[command(flatten)]
    jobs: Jobs,
}

impl Report {
    pub fn execute(self, console: &'static Console) -> Result<Status> {
        publish(&self.dir, self.jobs.count(), console)
    }
}

/// Derives a folder's files, and prints its standings.
pub fn publish(path: &Path, jobs: usize, console: &Console) -> Result<Status> {
    // The journal is read under the lock, so that whoever writes last has seen the most.
    let lock = Folder::open(path)?.lock_reports()?;
    let results = Results::open(path)?;
    results
        .journal
        .damage()
        .for_each(|damage| console.warn(&format!("{damage}; `umatobi run` plays its games again")));
    console.begin("Writing", results.played());
    let summary = derive(&results, path, jobs, &|games| console.advance(games))?;
    files::replace(&path.join(page::FILE), page::results(&results, &summary)?.as_bytes())?;
    console.end();
    results.folder.mark_partial(summary.partial().as_deref())?;
    drop(lock);
    console.out(&summary::standings(&results.manifest, &summary, path))?;
    console.note(&format!(
        "\nThe results are in {}. Open {} there in a browser.",
        path.display(),
        page::FILE
    ));
    Ok(Status::Done)
}
