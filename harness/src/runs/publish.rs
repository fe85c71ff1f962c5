//! Writes a results folder's tables and page from its journal.

use std::collections::BTreeMap;
use std::path::Path;

use super::load::restore_for_tables;
use super::session::Session;
use crate::error::Result;
use crate::files;
use crate::games::Spec;
use crate::report::{derive, page, standings};
use crate::results::{Folder, Results};

/// Derives a folder's files, and prints its standings. `loaded` are its games, if they are running already.
pub fn publish(
    path: &Path,
    for_excel: bool,
    loaded: Option<&BTreeMap<String, Spec>>,
    session: &Session,
) -> Result<()> {
    let console = session.console;
    // The journal is read under the lock, so that whoever writes last has seen the most games.
    let lock = Folder::open(path)?.lock_reports()?;
    let mut results = Results::open(path)?;
    if let Some(games) = loaded {
        results.manifest.games.clone_from(games);
    }
    restore_for_tables(&results, session);
    for damage in results.journal.damage() {
        console.warn(&format!("{damage}; `umatobi run` plays its games again"));
    }
    let summary = session.stage("Writing", results.played(), || {
        let summary = derive(&results, path, for_excel, session.jobs, &|games| console.advance(games))?;
        files::replace(
            &path.join(page::FILE),
            page::results(&results, &summary, &|cause| console.warn_undrawn(cause))?.as_bytes(),
        )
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
