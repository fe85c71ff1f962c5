//! One student's files, and the bot among them.

use std::path::Path;

use umatobi_build::Language;
use umatobi_build::adapter::Adapter;
use umatobi_build::find::{Found, find};
use umatobi_system::files::name_as_text;
use umatobi_system::text::{excerpt, quoted};
use umatobi_system::{BotError, Course, Fault, Result, bail};

use super::files::Files;
use super::manifests;
use super::unpack::{Stop, Unpacker};

const DEEPEST_ARCHIVE: usize = 3;

/// What the rubric says of how a submission is read.
pub struct Expectations<'a> {
    /// The crates that a Rust bot may use.
    crates: &'a toml::Table,
    pub adapter: Option<Adapter>,
}

impl<'a> Expectations<'a> {
    pub fn new(crates: &'a toml::Table, course: &Course) -> Result<Self> {
        Ok(Expectations { crates, adapter: Adapter::of(course)? })
    }

    /// Also says whether the adapter is for it.
    fn find(&self, files: &Files) -> (Result<Found, BotError>, bool) {
        let sources = files.sources();
        let Some(adapter) = &self.adapter else { return (find(&sources), false) };
        match adapter.find(&sources).transpose() {
            Some(work) => (work, true),
            None => (find(&sources).map_err(|error| adapter.explain(error)), false),
        }
    }
}

/// What one student handed in, after it has been unpacked and searched for a bot.
pub struct Submission {
    pub files: Files,
    pub found: Result<Found, BotError>,
    /// Whether it is a bot only with the course's adapter.
    pub is_adapted: bool,
    /// What was left out, changed or chosen, and why.
    pub notes: Vec<String>,
}

impl Submission {
    /// Reads one student's file, folder or archive.
    pub fn read(path: &Path, expected: &Expectations) -> Result<Submission> {
        let mut unpacker = Unpacker::new(None);
        let name = name_as_text(path.file_name().filter(|_| !path.is_dir()).unwrap_or_default(), None);
        let read = unpacker.add_path(&name, &path.canonicalize().unwrap_or_else(|_| path.to_owned()));
        Submission::new(read.map(|()| unpacker), &path.display().to_string(), expected)
    }

    /// Fails if the download or the disk could not be read, which must not become a student's zero. `whose` is for
    /// that message.
    pub(super) fn new(
        read: Result<Unpacker, Stop>,
        whose: &str,
        expected: &Expectations,
    ) -> Result<Submission> {
        let refuse = |reason: String| {
            let found = Err(BotError::new(Fault::Refused, excerpt(&reason, 500)));
            Ok(Submission { files: Files::default(), found, is_adapted: false, notes: Vec::new() })
        };
        let (Unpacker { mut files, mut notes, .. }, mut found) = match read
            .map(|files| search(files, expected, 0))
        {
            Ok(Ok(searched)) => searched,
            Ok(Err(Stop::Unreadable(reason))) => return refuse(reason + "; zip it again, with no password"),
            Ok(Err(Stop::Refused(reason))) | Err(Stop::Refused(reason)) => return refuse(reason),
            Err(Stop::Unreadable(reason)) => {
                bail!(
                    "in the work of {}, {reason}; download it again or mend its permissions, and repeat this command",
                    quoted(whose)
                );
            }
        };
        let is_adapted = expected.adapter.is_some() && expected.find(&files).1;
        match (&mut found, &expected.adapter) {
            (Ok(work), Some(adapter)) if is_adapted => {
                notes.extend(adapter.note_on_replaced(work, |path| files.0.get(path).cloned()))
            }
            (Ok(bot), _) if bot.language() == Some(Language::Rust) => {
                manifests::restrict(&mut files, bot, expected.crates, &mut notes)
            }
            (Err(error), _) if files.0.is_empty() && !notes.is_empty() => {
                error.reason = format!("it holds no source: {}", notes[0]);
            }
            _ => {}
        }
        notes.extend(found.iter().flat_map(|bot| bot.notes.clone()));
        Ok(Submission { files, found, is_adapted, notes })
    }

    /// The word in the `language` column.
    pub fn language(&self) -> &'static str {
        self.found.as_ref().map_or("", |bot| bot.language().map_or("command", Language::keyword))
    }
}

/// Archives are opened only while no bot is found outside them. So a bot's own data stays as it is.
fn search(
    unpacker: Unpacker,
    expected: &Expectations,
    depth: usize,
) -> Result<(Unpacker, Result<Found, BotError>), Stop> {
    let (found, _) = expected.find(&unpacker.files);
    let is_settled = found.as_ref().map_or_else(|error| error.fault == Fault::Ambiguous, |bot| bot.is_likely);
    if is_settled || !unpacker.has_archives() {
        return Ok((unpacker, found));
    }
    let fallback = found.is_ok().then(|| (unpacker.clone(), found));
    let deeper = match depth {
        DEEPEST_ARCHIVE => Err(format!(
            "its archives are nested past the limit of {DEEPEST_ARCHIVE} deep; hand in a single zip"
        )
        .into()),
        _ => unpacker.open_archives().and_then(|opened| search(opened, expected, depth + 1)),
    };
    let is_better = deeper.as_ref().is_ok_and(|(_, found)| found.as_ref().is_ok_and(|bot| bot.is_likely));
    fallback.filter(|_| !is_better).map_or(deeper, Ok)
}

/// The word in the `status` column of the class's CSV files, for a submission that gives no bot.
pub fn status(error: &BotError) -> &'static str {
    match error.fault {
        Fault::Ambiguous => "ambiguous",
        Fault::Refused => "refused",
        _ => "no-bot",
    }
}
