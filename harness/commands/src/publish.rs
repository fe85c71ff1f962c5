//! Writes a results folder's tables and page from its journal.

use std::path::{Path, PathBuf};

use umatobi_game::GameSetup;
use umatobi_results::report::{Summary, TABLES, derive, page, standings};
use umatobi_results::{Folder, PUBLIC, Results};
use umatobi_system::{Result, Session, files};

/// Derives a folder's files, and prints its standings. `loaded` are its games, if they are running already.
pub fn publish(
    path: &Path,
    for_excel: bool,
    loaded: Option<Vec<GameSetup>>,
    session: &Session,
) -> Result<Summary> {
    let console = session.console;
    // The journal is read under the lock, so that whoever writes last has seen the most games.
    let lock = Folder::open(path)?.lock_reports()?;
    let results = Results::open(path)?;
    let setups = &loaded.map_or_else(|| results.restore_for_tables(session), Ok)?;
    for damage in results.journal.damage() {
        console.warn(&format!("{damage}; `umatobi run` plays its games again"));
    }
    let summary = session.stage("Writing", results.played(), || {
        let summary =
            derive(&results, setups, path, for_excel, session.jobs, &|games| console.advance(games))?;
        files::replace(
            &path.join(page::FILE),
            page::results(&results, setups, &summary, &|cause| console.warn_undrawn(cause))?.as_bytes(),
        )
        .map(|()| summary)
    })?;
    results.folder.mark_partial(summary.partial().as_deref())?;
    let public = results.manifest.anonymous.then(|| copy_public(path)).transpose()?;
    drop(lock);
    console.print(&standings::standings(&results.manifest, &summary, path))?;
    console.note(&format!(
        "\nThe results are in {}. Open {} there in a browser.",
        path.display(),
        page::FILE
    ));
    if let Some(public) = public {
        console.note(&format!("The folder to publish is {}, which quotes no bot.", public.display()));
    }
    Ok(summary)
}

/// Copies the files that hold none of the bots' own words to a folder of their own, and returns that.
fn copy_public(results: &Path) -> Result<PathBuf> {
    let public = results.join(PUBLIC);
    files::make_folder(&public)?;
    for name in TABLES.into_iter().chain([page::FILE]) {
        files::replace_with_copy(&public.join(name), &results.join(name))?;
    }
    Ok(public)
}
