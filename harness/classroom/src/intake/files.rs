//! A submission's files in memory.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use umatobi_build::find::Sources;
use umatobi_system::files::folders_above;
use umatobi_system::{Digest, Result, files};

/// Files by their relative paths. A path is separated by `/`, and has no `..`.
#[derive(Clone, Default)]
pub struct Files(pub(super) BTreeMap<String, Vec<u8>>);

impl Files {
    pub fn single(path: &str, text: &str) -> Files {
        Files([(path.to_owned(), text.into())].into())
    }

    pub fn hash(&self) -> String {
        let start = Digest::new("umatobi submission");
        self.0.iter().fold(start, |digest, (path, bytes)| digest.field(path).field(bytes)).hex()
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        self.0.iter().try_for_each(|(path, bytes)| files::write(&folder.join(path), bytes))
    }

    pub fn sources(&self) -> Sources {
        Sources::new(self.0.keys().cloned(), |path| self.0.get(path))
    }

    /// The files in a folder that are small enough to be code, with their text and their paths from there.
    pub fn texts_under<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = (&'a str, Cow<'a, str>)> {
        let small = self.0.iter().filter(|(_, bytes)| bytes.len() < 1 << 20);
        small.filter_map(move |(path, bytes)| {
            Some((path.strip_prefix(folder)?, String::from_utf8_lossy(bytes)))
        })
    }

    /// Whether a file can have this path: no file or folder has it, and no file stands where its folders must.
    pub(super) fn is_free(&self, path: &str) -> bool {
        let as_folder = format!("{path}/");
        let is_folder =
            self.0.range(as_folder.clone()..).next().is_some_and(|(next, _)| next.starts_with(&as_folder));
        let is_file = |path: &str| self.0.contains_key(path.trim_end_matches('/'));
        !path.is_empty() && !is_folder && !folders_above(&as_folder).any(is_file)
    }
}
