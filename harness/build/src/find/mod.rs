//! Finds the one bot among some files. Every command finds a folder's bot so, and `class import` a
//! submission's, which is why a bot is graded as it was checked.

mod candidates;
pub mod kit;
mod sources;
mod strays;

use umatobi_sdk::source::{JAVA, PYTHON};
use umatobi_system::files::{extension, split_path};
use umatobi_system::text::{excerpt, listed, quoted};
use umatobi_system::{BotError, Fault};

pub use self::candidates::{COMMAND_FILE, SDK_CRATE, is_test, uses};
use self::candidates::{Candidate, candidates};
pub use self::sources::Sources;
pub use self::strays::{stray_in_bot, stray_in_game};
use super::{Language, module};

/// Where a bot is among some files.
#[derive(Clone, Debug)]
pub struct Found {
    /// The folder that belongs to the bot. It is empty, or ends in `/`.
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

pub fn find(sources: &Sources) -> Result<Found, BotError> {
    let mut all = candidates(sources);
    all.retain(|candidate| !kit::is_opponent(sources, candidate));
    let mut contenders = prefer(all.iter().collect(), |candidate| candidate.is_likely);
    contenders = prefer(contenders, |candidate| !is_test(&candidate.path()));
    let before = contenders.clone();
    let is_helper = |helper: &Candidate| {
        before.iter().any(|user| user.path() != helper.path() && uses(sources, &user.path(), &helper.path()))
    };

    contenders = prefer(contenders, |candidate| kit::is_students(sources, candidate));

    // A usual name such as `bot.py` settles the matter, if no other contender lies outside its folder.
    let among = contenders.clone();
    let usual = |candidate: &&Candidate| {
        candidate.rank.filter(|_| among.iter().all(|other| other.folder.starts_with(&candidate.folder)))
    };
    if let Some(best) = among.iter().filter_map(usual).min() {
        contenders.retain(|candidate| usual(candidate) == Some(best));
    }
    contenders = prefer(contenders, |candidate| !is_helper(candidate));
    contenders = prefer(contenders, |candidate| extension(&candidate.file) != "ipynb");

    let Some(&bot) = contenders.first() else { return Err(no_bot(sources)) };
    // Copies of one bot, as from a zip that was handed in twice, count as one.
    let is_copy = |other: &&Candidate| {
        sources.text(&other.path()) == sources.text(&bot.path())
            && sources.under(&other.folder).eq(sources.under(&bot.folder))
    };
    if !contenders.iter().all(is_copy) {
        let paths = listed(contenders.iter().map(|candidate| candidate.path()));
        let reason = format!("it holds more than one bot: {paths}; keep one");
        return Err(BotError::new(Fault::Ambiguous, excerpt(&reason, 500)));
    }

    let others = before.iter().filter(|other| other.path() != bot.path() && other.is_likely);
    let others: Vec<String> = others.filter(|other| !is_helper(other)).map(|other| other.path()).collect();
    let rivals = others.iter().filter(|_| bot.is_marked).filter_map(|path| path.strip_prefix(&bot.folder));
    let choice = format!("{} is taken for the bot, and not {}", quoted(&bot.path()), listed(&others));
    Ok(Found {
        folder: bot.folder.clone(),
        file: bot.file.clone(),
        is_likely: bot.is_likely,
        rivals: rivals.map(str::to_owned).collect(),
        notes: (!others.is_empty()).then_some(choice).into_iter().chain(edited_sdk(sources, bot)).collect(),
    })
}

/// Keeps the candidates that fit, unless none does.
fn prefer(candidates: Vec<&Candidate>, fits: impl Fn(&Candidate) -> bool) -> Vec<&Candidate> {
    let fitting: Vec<_> = candidates.iter().copied().filter(|candidate| fits(candidate)).collect();
    if fitting.is_empty() { candidates } else { fitting }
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

fn no_bot(sources: &Sources) -> BotError {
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
