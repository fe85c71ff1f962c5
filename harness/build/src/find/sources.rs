//! The files among which a bot is sought.

use std::collections::BTreeMap;
use std::path::Path;

use encoding_rs::UTF_8;
use umatobi_system::files::{extension, read_at_most};
use umatobi_system::text::{decode, quoted};

use crate::copy::list_files;
use crate::is_source;
use crate::notebook::Notebook;

/// A notebook with its pictures can be this large. Any larger file is taken for data.
const LARGEST_SOURCE: u64 = 64 << 20;

/// Files by their paths, which are separated by `/`. Only source files have their text.
pub struct Sources {
    texts: BTreeMap<String, String>,
    /// Why the first source file that has no text has none.
    pub(super) unreadable: Option<String>,
}

impl Sources {
    pub fn new<B: AsRef<[u8]>>(
        paths: impl Iterator<Item = String>,
        read: impl Fn(&str) -> Option<B>,
    ) -> Sources {
        let mut sources = Sources { texts: BTreeMap::new(), unreadable: None };
        for path in paths {
            let bytes = is_source(&path).then(|| read(&path)).flatten();
            let bytes = bytes.filter(|bytes| bytes.as_ref().len() as u64 <= LARGEST_SOURCE);
            let text = bytes.map_or(Ok(String::new()), |bytes| text_of(&path, bytes.as_ref()));
            sources.unreadable = sources.unreadable.or(text.as_ref().err().cloned());
            sources.texts.insert(path, text.unwrap_or_default());
        }
        sources
    }

    /// Reads these files of a folder.
    pub(crate) fn read(folder: &Path, paths: impl Iterator<Item = String>) -> Sources {
        Sources::new(paths, |path| read_at_most(&folder.join(path), LARGEST_SOURCE).ok().flatten())
    }

    pub fn of_folder(folder: &Path) -> Sources {
        Sources::read(folder, list_files(folder).into_iter())
    }

    pub fn has(&self, path: &str) -> bool {
        self.texts.contains_key(path)
    }

    /// The path itself, if there is such a file.
    pub(super) fn path(&self, path: &str) -> Option<&str> {
        self.texts.get_key_value(path).map(|(path, _)| path.as_str())
    }

    /// It is empty if the file is missing, or is no source file. A notebook gives its code.
    pub fn text(&self, path: &str) -> &str {
        self.texts.get(path).map_or("", String::as_str)
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.texts.keys().map(String::as_str)
    }

    /// The files in a folder with their texts, by their paths from there. `folder` is empty, or ends in `/`.
    pub fn under<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        let from_folder = self.texts.range(folder.to_owned()..);
        from_folder.map_while(move |(path, text)| Some((path.strip_prefix(folder)?, text.as_str())))
    }
}

fn text_of(path: &str, bytes: &[u8]) -> Result<String, String> {
    let shown = quoted(path);
    let text = decode(bytes, Some(UTF_8)).map_err(|cause| format!("{shown} {cause}; save it as UTF-8"))?;
    match &*extension(path) {
        "ipynb" => Notebook::parse(&text)
            .map(|notebook| notebook.code)
            .ok_or(format!("{shown} is damaged; save the notebook again")),
        _ => Ok(text.replace("\r\n", "\n").replace('\r', "\n")),
    }
}
