//! What a bot's author is told of the search: why it found nothing, or what it passed over.

use umatobi_sdk::source::{JAVA, PYTHON};
use umatobi_system::files::{extension, split_path};
use umatobi_system::text::{excerpt, listed, quoted};
use umatobi_system::{BotError, Fault};

use super::Sources;
use super::candidates::Candidate;
use crate::{Language, module, notebook};

/// `others` are the bots that gave way to this one.
pub(super) fn notes(sources: &Sources, bot: &Candidate, others: &[String]) -> Vec<String> {
    let mut notes = Vec::new();
    if !others.is_empty() {
        notes.push(format!("{} is taken for the bot, and not {}", quoted(&bot.path()), listed(others)));
    }
    notes.extend(edited_sdk(sources, bot));
    notes.extend(notebook::note_on_skipped(sources.text(&bot.path())));
    notes
}

pub(super) fn ambiguous(bots: &[&Candidate]) -> BotError {
    let reason =
        format!("it holds more than one bot: {}; keep one", listed(bots.iter().map(|bot| bot.path())));
    BotError::new(Fault::Ambiguous, excerpt(&reason, 500))
}

/// Says so if the bot has a copy of the SDK that is not ours, and that is not always used.
fn edited_sdk(sources: &Sources, bot: &Candidate) -> Option<String> {
    let (copies, fate): (&[_], _) = match Language::of(&bot.file)? {
        Language::Python => (
            &[(module::MAIN_FILE, PYTHON), ("umatobi.py", PYTHON)],
            "it is used in the built-in games, and set aside in a course's own game",
        ),
        Language::Java => (&JAVA, "it is set aside"),
        _ => return None,
    };
    copies.iter().find_map(|(name, ours)| {
        let path = format!("{}{name}", bot.folder);
        let text = Some(sources.text(&path))
            .filter(|text| *name != bot.file && sources.has(&path) && !text.lines().eq(ours.lines()))?;
        let age = module::mismatch(text).filter(|_| *ours == PYTHON);
        Some(format!(
            "its {} is {}: {fate}",
            quoted(name),
            age.as_deref().unwrap_or("edited, or from another release")
        ))
    })
}

pub(super) fn no_bot(sources: &Sources) -> BotError {
    let has = |extensions: &[&str]| sources.paths().find(|path| extensions.contains(&&*extension(path)));
    let reason = if let Some(cause) = &sources.unreadable {
        cause.clone()
    } else if let Some(path) = has(&["zip", "gz", "tgz", "tar"]) {
        format!("it holds no bot outside {}; unpack that", quoted(path))
    } else if let Some(path) = has(&["rar", "7z"]) {
        format!("{} cannot be unpacked; hand in a .zip or a .tar.gz", quoted(path))
    } else if let Some(path) = has(&["so", "dll", "dylib", "exe", "jar", "class"]) {
        format!("{} is built already; hand in its source", quoted(split_path(path).1))
    } else if sources.paths().next().is_none() {
        "it is empty".to_owned()
    } else {
        format!(
            "it holds {}, but no file that defines `choose` in Python, a notebook or Java, \
             or that has `UMATOBI_EXPORT` in C or C++, or `export_agent!` in Rust",
            listed(sources.paths())
        )
    };
    BotError::new(Fault::NoBot, excerpt(&reason, 700))
}
