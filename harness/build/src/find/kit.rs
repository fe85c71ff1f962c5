//! The layout of a kit, which students also hand in whole.

use umatobi_system::files::folders_above;

use super::candidates::Candidate;
use super::sources::Sources;
use crate::{Language, Starter};

/// The kit's rubric, which marks a folder as a kit, and the folders of its bots.
pub const ASSIGNMENT: &str = "assignment.toml";
pub const STARTER: &str = "my-bot";
pub const OPPONENTS: &str = "opponents";

/// Whether a bot is one that the teacher shared.
pub(super) fn is_opponent(sources: &Sources, bot: &Candidate) -> bool {
    is_in(OPPONENTS, sources, bot)
}

/// Whether a bot lies where a kit has the student's. A starter that is unchanged does not count, as its
/// student has then worked somewhere else.
pub(super) fn is_students(sources: &Sources, bot: &Candidate) -> bool {
    let code = sources.text(&bot.path());
    let is_unchanged = |language| Starter::codes(language).1.contains(&code);
    is_in(STARTER, sources, bot) && !Language::of(&bot.file).is_some_and(is_unchanged)
}

fn is_in(folder: &str, sources: &Sources, bot: &Candidate) -> bool {
    let path = bot.path();
    folders_above(&path)
        .any(|kit| sources.has(&format!("{kit}{ASSIGNMENT}")) && path.starts_with(&format!("{kit}{folder}/")))
}
