//! Writes a results folder's tables and page from its journal.

use std::path::Path;

use super::session::Session;
use crate::error::Result;
use crate::files;
use crate::report::{derive, page, standings};
use crate::results::{Folder, Results};

/// Derives a folder's files, and prints its standings.
pub fn publish(path: &Path, for_excel: bool, session: &Session) -> Result<()> {
    let console = session.console;
    // The journal is read under the lock, so that whoever writes last has seen the most games.
    let lock = Folder::open(path)?.lock_reports()?;
    let results = Results::open(path)?;
    for damage in results.journal.damage() {
        console.warn(&format!("{damage}; `umatobi run` plays its games again"));
    }
    let summary = session.stage("Writing", results.played(), || {
        let summary = derive(&results, path, for_excel, session.jobs, &|games| console.advance(games))?;
        files::replace(&path.join(page::FILE), page::results(&results, &summary)?.as_bytes())
            .map(|()| summary)
    })?;
    results.folder.mark_partial(summary.partial().as_deref())?;
    drop(lock);
    console.print(&standings::standings(&results.manifest, &summary, path))?;
    console.note(&format!(
        "\nThe results are in {}. Open {} there in a browser.",
        path.display(),
        page::FILE
    ));
    Ok(())
}
