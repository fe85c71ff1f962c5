//! From what a student handed in to a bot that is fit to build. Nothing here trusts a name or a
//! size, and nothing touches the disk until a submission has been read whole.

mod download;
mod finder;
mod layout;
mod rust;
mod unpack;

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

pub use download::Download;
pub use layout::{Identity, Layout};
pub use rust::probe;

use self::unpack::Unpacker;
use crate::digest::Digest;
use crate::error::Result;
use crate::files;

/// Files by their paths, which are separated by `/` and lead nowhere but down.
#[derive(Clone, Default, PartialEq)]
pub struct Files(BTreeMap<String, Vec<u8>>);

impl Files {
    pub fn hash(&self) -> String {
        self.0
            .iter()
            .fold(Digest::new("umatobi submission"), |digest, (path, bytes)| digest.field(path).field(bytes))
            .hex()
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        self.0.iter().try_for_each(|(path, bytes)| files::write(&folder.join(path), bytes))
    }

    fn has(&self, path: &str) -> bool {
        self.0.contains_key(path)
    }

    /// Empty if the file is not there.
    fn text(&self, path: &str) -> std::borrow::Cow<'_, str> {
        self.0.get(path).map(|bytes| String::from_utf8_lossy(bytes)).unwrap_or_default()
    }

    fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// What is in a folder, by the paths from there. `folder` is empty, or ends in `/`.
    fn under(&self, folder: &str) -> Files {
        let inside = self
            .0
            .iter()
            .filter_map(|(path, bytes)| Some((path.strip_prefix(folder)?.to_owned(), bytes.clone())));
        Files(inside.collect())
    }

    /// Adds a file, in place of whatever is in its way.
    fn put(&mut self, path: &str, bytes: Vec<u8>) {
        let is_inside =
            |inner: &str, outer: &str| inner.strip_prefix(outer).is_some_and(|rest| rest.starts_with('/'));
        self.0.retain(|other, _| !is_inside(other, path) && !is_inside(path, other));
        self.0.insert(path.to_owned(), bytes);
    }
}

/// A path's folder with its last `/`, and its file's name.
fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

/// In lower case.
fn extension(path: &str) -> String {
    split(path).1.rsplit_once('.').map(|(_, extension)| extension.to_lowercase()).unwrap_or_default()
}

/// Why a submission gives no bot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unusable {
    /// `no-bot`, `ambiguous` or `refused`.
    pub status: String,
    pub reason: String,
}

impl Unusable {
    pub fn new(status: &str, reason: impl AsRef<str>) -> Unusable {
        Unusable { status: status.to_owned(), reason: crate::text::excerpt(reason.as_ref(), 500) }
    }
}

pub struct Submission {
    /// The bot's folder; or, if there is no bot, whatever could be read.
    pub files: Files,
    /// The bot's language.
    pub found: Result<&'static str, Unusable>,
    /// What was left out, and why.
    pub notes: Vec<String>,
}

impl Submission {
    /// Reads one student's file, folder or zip. `crates` are those that a Rust bot may use.
    pub fn read(path: &Path, crates: &toml::Table) -> Submission {
        let mut unpacker = Unpacker::new(None);
        let name = if path.is_dir() {
            Default::default()
        } else {
            path.file_name().unwrap_or_default().to_string_lossy()
        };
        let read = unpacker.add_path(&name, &path.canonicalize().unwrap_or_else(|_| path.to_owned()));
        Submission::new(unpacker, read, crates)
    }

    fn new(unpacker: Unpacker, read: Result<(), String>, crates: &toml::Table) -> Submission {
        let (files, mut notes) = unpacker.finish();
        if let Err(reason) = read {
            return Submission {
                files: Files::default(),
                found: Err(Unusable::new("refused", reason)),
                notes,
            };
        }
        match finder::find(&files, crates, &mut notes) {
            Ok((language, files)) => Submission { files, found: Ok(language), notes },
            Err(unusable) => Submission { files, found: Err(unusable), notes },
        }
    }
}
