//! Finds the one bot among some files. Every command finds a folder's bot so, and `class import` a
//! submission's, which is why a bot is graded as it was checked.

mod candidates;
pub mod kit;
pub(crate) mod mentions;
mod reach;
mod remarks;
mod sources;
mod strays;

use umatobi_system::BotError;
use umatobi_system::files::extension;

pub use self::candidates::{COMMAND_FILE, SDK_CRATE, is_test, uses};
use self::candidates::{Candidate, candidates};
pub(crate) use self::candidates::{defines_choose, imports_choose};
pub use self::sources::Sources;
pub use self::strays::{stray_in_bot, stray_in_game};
use super::Language;

/// Where a bot is among some files.
#[derive(Clone, Debug)]
pub struct Found {
    /// The folder that is copied: `folder`, or one above it if the bot's code uses files there.
    pub root: String,
    /// The bot's own folder. It is empty, or ends in `/`.
    pub folder: String,
    /// The main file, from that folder.
    pub file: String,
    /// The other bots' main files in that folder, which must not be compiled with this one.
    pub rivals: Vec<String>,
    /// Whether it looks like a working bot, and is not merely named like one.
    pub is_likely: bool,
    /// What the bot's author might not expect.
    pub notes: Vec<String>,
}

impl Found {
    /// A bot that is started by a command has none.
    pub fn language(&self) -> Option<Language> {
        Language::of(&self.file)
    }

    pub fn path(&self) -> String {
        format!("{}{}", self.folder, self.file)
    }
}

/// The manual states this rule under "A bot in a folder".
pub fn find(sources: &Sources) -> Result<Found, BotError> {
    let all = candidates(sources);
    let mut bots: Vec<&Candidate> =
        all.iter().filter(|bot| !kit::is_teachers(sources, &bot.path())).collect();
    bots = prefer(&bots, |bot| bot.is_likely);
    bots = prefer(&bots, |bot| !is_test(&bot.path()));
    let is_helper = |helper: &Candidate| bots.iter().any(|user| uses(sources, &user.path(), &helper.path()));

    let mut best = prefer(&bots, |bot| kit::is_students(sources, bot));
    best = prefer_usual_name(&best);
    best = prefer(&best, |bot| !is_helper(bot));
    best = prefer(&best, |bot| extension(&bot.file) != "ipynb");

    let Some(&bot) = best.first() else { return Err(remarks::no_bot(sources)) };
    // Copies of one bot, as from a zip that was handed in twice, count as one.
    let is_copy = |other: &&Candidate| {
        sources.text(&other.path()) == sources.text(&bot.path())
            && sources.under(&other.folder).eq(sources.under(&bot.folder))
    };
    if !best.iter().all(is_copy) {
        return Err(remarks::ambiguous(&best));
    }

    let others = bots.iter().filter(|other| other.path() != bot.path() && other.is_likely);
    let others: Vec<String> = others.filter(|other| !is_helper(other)).map(|other| other.path()).collect();
    let rivals = others.iter().filter(|_| bot.is_marked).filter_map(|path| path.strip_prefix(&bot.folder));
    Ok(Found {
        root: reach::root(sources, bot).to_owned(),
        folder: bot.folder.clone(),
        file: bot.file.clone(),
        is_likely: bot.is_likely,
        rivals: rivals.map(str::to_owned).collect(),
        notes: remarks::notes(sources, bot, &others),
    })
}

/// Keeps the candidates that fit, unless none does.
fn prefer<'a>(candidates: &[&'a Candidate], fits: impl Fn(&Candidate) -> bool) -> Vec<&'a Candidate> {
    let fitting: Vec<_> = candidates.iter().copied().filter(|candidate| fits(candidate)).collect();
    if fitting.is_empty() { candidates.to_vec() } else { fitting }
}

/// A usual name such as `bot.py` settles the matter, if no other candidate lies outside its folder.
fn prefer_usual_name<'a>(candidates: &[&'a Candidate]) -> Vec<&'a Candidate> {
    let rank = |bot: &Candidate| {
        bot.rank.filter(|_| candidates.iter().all(|other| other.folder.starts_with(&bot.folder)))
    };
    let best = candidates.iter().filter_map(|bot| rank(bot)).min();
    prefer(candidates, |bot| rank(bot) == best)
}
