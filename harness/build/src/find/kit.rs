//! The layout of a kit, which students also hand in whole.

use std::path::Path;

use umatobi_system::files::{folders_above, split_path};

use super::candidates::Candidate;
use super::sources::Sources;
use crate::{Language, Starter};

/// The kit's rubric, which marks a folder as a kit, and the folders of its bots.
pub const ASSIGNMENT: &str = "assignment.toml";
pub const STARTER: &str = "my-bot";
pub const OPPONENTS: &str = "opponents";

/// Whether a file is a kit's rubric, or part of a bot that the teacher shared.
pub(super) fn is_teachers(sources: &Sources, path: &str) -> bool {
    split_path(path).1 == ASSIGNMENT || is_in(OPPONENTS, sources, path)
}

/// The same for a file or folder on the disk, in a kit that lies within `root`.
pub(crate) fn is_teachers_below(root: &Path, path: &Path) -> bool {
    let is_shared =
        |folder: &Path| folder.ends_with(OPPONENTS) && folder.with_file_name(ASSIGNMENT).is_file();
    path.ends_with(ASSIGNMENT) || path.ancestors().take_while(|folder| *folder != root).any(is_shared)
}

/// Whether a bot lies where a kit has the student's. A starter that is unchanged does not count, as its
/// student has then worked somewhere else.
pub(super) fn is_students(sources: &Sources, bot: &Candidate) -> bool {
    let code = sources.text(&bot.path());
    let is_unchanged = |language| Starter::codes(language).1.contains(&code);
    is_in(STARTER, sources, &bot.path()) && !Language::of(&bot.file).is_some_and(is_unchanged)
}

fn is_in(folder: &str, sources: &Sources, path: &str) -> bool {
    folders_above(path)
        .any(|kit| sources.has(&format!("{kit}{ASSIGNMENT}")) && path.starts_with(&format!("{kit}{folder}/")))
}
