//! How course systems name the entries of a bulk download.

use serde::{Deserialize, Serialize};

/// The course system that a download came from, which decides how its names are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Layout {
    Canvas,
    Moodle,
    /// One file or folder for each student, named as the teacher likes.
    Plain,
}

/// What the name of an entry tells about the student who handed it in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    /// The id in the course system, or else the entry's name.
    pub id: String,
    pub name: String,
    pub late: bool,
    /// What Moodle wants before the name of a feedback file.
    pub feedback_prefix: Option<String>,
}

impl Layout {
    /// Picks the layout that fits at least half of the names at the top of a download.
    pub(super) fn of<'a>(entries: impl Iterator<Item = &'a str> + Clone) -> Layout {
        let fitting =
            |layout: Layout| entries.clone().filter(|entry| layout.owner(entry, false).is_some()).count();
        let fits = |layout: &Layout| fitting(*layout) > 0 && 2 * fitting(*layout) >= entries.clone().count();
        [Layout::Moodle, Layout::Canvas].into_iter().find(fits).unwrap_or(Layout::Plain)
    }

    pub fn describe(self) -> &'static str {
        match self {
            Layout::Canvas => "a Canvas download",
            Layout::Moodle => "a Moodle download",
            Layout::Plain => "one entry per student",
        }
    }

    /// Returns the student who owns a top-level entry, and the entry's name within their submission.
    pub(super) fn owner(self, entry: &str, is_folder: bool) -> Option<(Identity, String)> {
        match self {
            Layout::Canvas => canvas(entry),
            Layout::Moodle => moodle(entry, is_folder),
            Layout::Plain => None,
        }
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Reads `<name>[_LATE]_<user>_<attachment>_<file>`, or `[LATE_]anon_<user>_…`.
fn canvas(entry: &str) -> Option<(Identity, String)> {
    let parts: Vec<&str> = entry.split('_').collect();
    let (at, file) = (0..parts.len()).find_map(|at| {
        let is_anonymous = matches!(parts[..at], ["anon"] | ["LATE", "anon"]);
        match parts[at..] {
            [id, ..] if !is_number(id) && !is_anonymous => None,
            [_, file @ ("text.html" | "link.html")] => Some((at, file.to_owned())),
            [_, attachment, _, ..] if is_number(attachment) => Some((at, parts[at + 2..].join("_"))),
            _ => None,
        }
    })?;
    let (late, name): (Vec<&str>, Vec<&str>) = parts[..at].iter().partition(|&&part| part == "LATE");
    let id = parts[at].to_owned();
    let name = name.join("_");
    let name = if name.is_empty() { id.clone() } else { name };
    Some((Identity { id, name, late: !late.is_empty(), feedback_prefix: None }, file))
}

/// Reads `<name>_<participant>_assignsubmission_<kind>`, and then `/<file>`, `_/<file>` or `_<file>`.
fn moodle(entry: &str, is_folder: bool) -> Option<(Identity, String)> {
    const MARK: &str = "_assignsubmission_";
    let (person, rest) = entry.split_once(MARK)?;
    let (name, id) = person.rsplit_once('_').filter(|(_, id)| is_number(id))?;
    let file = rest.split_once('_').map_or("", |(_, file)| file);
    let prefix =
        if is_folder && file.is_empty() { format!("{entry}/") } else { format!("{person}{MARK}file_") };
    let identity = Identity { id: id.into(), name: name.into(), late: false, feedback_prefix: Some(prefix) };
    Some((identity, file.to_owned()))
}

/// Canvas adds `-1`, `-2`, … to a file that is handed in again, which would break an import of it.
pub(super) fn without_resubmission_mark(file: &str) -> Option<String> {
    let (stem, extension) = file.rsplit_once('.')?;
    let (stem, _) = stem.rsplit_once('-').filter(|(stem, count)| !stem.is_empty() && is_number(count))?;
    Some(format!("{stem}.{extension}"))
}
