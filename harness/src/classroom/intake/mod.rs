//! Finds the bot in what a student handed in. Nothing here trusts a name or a size, and nothing is
//! written to the disk until a submission has been read whole.

mod download;
mod finder;
mod layout;
mod rust;
mod unpack;

use std::collections::BTreeMap;
use std::path::Path;

use encoding_rs::UTF_8;

pub use download::Download;
pub use layout::{Identity, Layout};
pub use rust::probe;

use self::unpack::Unpacker;
use crate::digest::Digest;
use crate::error::{BotError, Fault, Result};
use crate::files;
use crate::text::{decode, excerpt};

/// A submission's files in memory, by their relative paths. A path is separated by `/`, and has no `..`.
#[derive(Clone, Default, PartialEq)]
pub struct Files(BTreeMap<String, Vec<u8>>);

impl Files {
    pub fn hash(&self) -> String {
        let start = Digest::new("umatobi submission");
        self.0.iter().fold(start, |digest, (path, bytes)| digest.field(path).field(bytes)).hex()
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        self.0.iter().try_for_each(|(path, bytes)| files::write(&folder.join(path), bytes))
    }

    fn has(&self, path: &str) -> bool {
        self.0.contains_key(path)
    }

    /// A file's text, to search in. It is empty if the file is missing or is not text.
    fn text(&self, path: &str) -> String {
        self.0.get(path).and_then(|bytes| decode(bytes, Some(UTF_8)).ok()).unwrap_or_default()
    }

    fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The files in a folder, with paths relative to it. `folder` is empty, or ends in `/`.
    fn under(&self, folder: &str) -> Files {
        let inside = self.0.iter().filter(|(path, _)| path.starts_with(folder));
        Files(inside.map(|(path, bytes)| (path[folder.len()..].to_owned(), bytes.clone())).collect())
    }

    /// Adds a file, and removes any file or folder that its path collides with.
    fn put(&mut self, path: &str, bytes: Vec<u8>) {
        let is_inside =
            |inner: &str, outer: &str| inner.strip_prefix(outer).is_some_and(|rest| rest.starts_with('/'));
        self.0.retain(|other, _| !is_inside(other, path) && !is_inside(path, other));
        self.0.insert(path.to_owned(), bytes);
    }
}

/// Splits a path into its folder, with the last `/`, and its file's name.
fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

/// A file's extension, in lower case.
fn extension(path: &str) -> String {
    split(path).1.rsplit_once('.').map(|(_, extension)| extension.to_lowercase()).unwrap_or_default()
}

/// Says why a submission gives no bot. The reason may quote a student's file names, so it is cut short.
pub(super) fn unusable(fault: Fault, reason: &str) -> BotError {
    BotError::new(fault, excerpt(reason, 500))
}

/// The word in the `status` column of the class's CSV files, for a submission that gives no bot.
pub(super) fn status(error: &BotError) -> &'static str {
    match error.fault {
        Fault::Ambiguous => "ambiguous",
        Fault::Refused => "refused",
        _ => "no-bot",
    }
}

/// What one student handed in, after it has been unpacked and searched for a bot.
pub struct Submission {
    /// The bot's folder; or, if there is no bot, whatever could be read.
    pub files: Files,
    /// The bot's language, or why there is no bot.
    pub found: Result<&'static str, BotError>,
    /// What was left out, and why.
    pub notes: Vec<String>,
}

impl Submission {
    /// Reads one student's file, folder or zip. `crates` are those that a Rust bot may use.
    pub fn read(path: &Path, crates: &toml::Table) -> Submission {
        let mut unpacker = Unpacker::new(None);
        let name = path.file_name().filter(|_| !path.is_dir()).unwrap_or_default();
        let name = files::name_as_text(name, None);
        let read = unpacker.add_path(&name, &path.canonicalize().unwrap_or_else(|_| path.to_owned()));
        Submission::new(unpacker, read, crates)
    }

    fn new(unpacker: Unpacker, read: Result<(), String>, crates: &toml::Table) -> Submission {
        let Unpacker { files, mut notes, .. } = unpacker;
        if let Err(reason) = read {
            let found = Err(unusable(Fault::Refused, &reason));
            return Submission { files: Files::default(), found, notes };
        }
        match finder::find(&files, crates, &mut notes) {
            Ok((language, files)) => Submission { files, found: Ok(language), notes },
            Err(error) => Submission { files, found: Err(error), notes },
        }
    }
}
