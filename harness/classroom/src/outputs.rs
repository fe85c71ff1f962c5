//! Writes the files that umatobi derives in a class folder. A teacher may edit any of them, so one that
//! is not as it was last written moves to `replaced/` before it would be lost.

use std::fs;
use std::path::Path;

use umatobi_system::digest::file_name;
use umatobi_system::parallel::lock;
use umatobi_system::text::listed;
use umatobi_system::{Console, Context, Digest, Result, files};

use crate::folder::Class;

pub(crate) fn write(class: &Class, name: &str, bytes: &[u8]) -> Result<()> {
    if !fs::read(class.file(name)).is_ok_and(|old| old == bytes) {
        keep_if_edited(class, name)?;
        files::replace(&class.file(name), bytes)?;
    }
    files::write(&class.private(&record(name)), hash(bytes))
}

/// Takes away a file that is out of date, and returns whether it was there.
pub(crate) fn remove(class: &Class, name: &str) -> Result<bool> {
    let path = class.file(name);
    let was_there = path.exists();
    keep_if_edited(class, name)?;
    if path.exists() {
        fs::remove_file(&path).or_cannot_write(&path)?;
    }
    Ok(was_there)
}

/// Moves a file or a folder to `replaced/`, under `stem` and a number. Returns its path from the class folder.
pub(crate) fn set_aside(class: &Class, path: &Path, stem: &str, ending: &str) -> Result<String> {
    let mut names = (1..).map(|version| format!("replaced/{stem}-{version}{ending}"));
    let name = names.find(|name| !class.file(name).exists()).expect("the names never end");
    let kept = class.file(&name);
    kept.parent().map_or(Ok(()), files::make_folder)?;
    fs::rename(path, &kept).or_cannot_write(&kept)?;
    Ok(name)
}

pub(crate) fn warn_of_edits(class: &Class, console: &dyn Console) {
    let mut kept = lock(&class.kept);
    kept.sort();
    if !kept.is_empty() {
        console.warn(&format!(
            "files that may hold your edits had to make way, and are now {}; only entries in adjustments.csv count for a grade",
            listed(kept.drain(..))
        ));
    }
}

fn keep_if_edited(class: &Class, name: &str) -> Result<()> {
    let path = class.file(name);
    let written = fs::read_to_string(class.private(&record(name))).unwrap_or_default();
    if path.is_file() && !fs::read(&path).is_ok_and(|bytes| hash(&bytes) == written) {
        let (stem, ending) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        let kept = set_aside(class, &path, stem, ending)?;
        lock(&class.kept).push(kept);
    }
    Ok(())
}

/// The private file that holds the hash of what was last written under this name.
fn record(name: &str) -> String {
    format!("written/{}", file_name(name))
}

fn hash(bytes: &[u8]) -> String {
    Digest::new("umatobi output").field(bytes).hex()
}
