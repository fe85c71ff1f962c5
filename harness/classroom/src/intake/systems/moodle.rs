//! `<name>_<number>_assignsubmission_<kind>`, and then `/<file>`, `_/<file>` or `_<file>`.
//!
//! The name and the number are a participant's or a group's, and only the grading worksheet tells which.
//! The default group has no number.

use super::{Reading, Submitter, Top, is_number};

/// What is left of `&` in a name, once Moodle has escaped it and then cleaned it for a file.
pub const ESCAPED_AMPERSAND: &str = "amp;";

pub fn read(Top { name: entry, is_folder }: Top) -> Reading {
    const MARK: &str = "_assignsubmission_";
    let Some((person, rest)) = entry.split_once(MARK) else { return Reading::Stray };
    let (name, id) = person.rsplit_once('_').filter(|(_, id)| is_number(id)).unwrap_or((person, person));
    let file = rest.split_once('_').map_or("", |(_, file)| file);
    let prefix =
        if is_folder && file.is_empty() { format!("{entry}/") } else { format!("{person}{MARK}file_") };
    let owner = Submitter { feedback_prefix: Some(prefix), ..Submitter::new(id, name) };
    Reading::Part { owner, attempt: None, name: file.to_owned() }
}
