//! Reads one submission into memory, zips within zips included, and within limits.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{Cursor, Read, Seek};
use std::path::Path;

use encoding_rs::Encoding;
use unicode_normalization::UnicodeNormalization;
use zip::ZipArchive;

use super::{Files, extension};
use crate::files::sorted_names;
use crate::text::{decode, quoted};

const MOST_BYTES: u64 = 100 << 20;
const MOST_FILES: usize = 2000;
/// Clutter counts too here, as listing an entry takes memory.
const MOST_ENTRIES: usize = 100_000;
const DEEPEST_ZIP: usize = 3;
const DEEPEST_PATH: usize = 30;
const MOST_NOTES: usize = 5;

const CLUTTER: [&str; 6] = ["target", "__pycache__", "venv", "site-packages", "node_modules", "CMakeFiles"];
const BUILT: [&str; 11] = ["so", "dll", "dylib", "pyd", "pyc", "rlib", "a", "lib", "o", "obj", "exe"];
const SOURCE: [&str; 5] = ["rs", "toml", "c", "h", "py"];

/// What systems and tools leave in any folder.
pub(super) fn is_hidden(name: &str) -> bool {
    name.starts_with('.') && name != ".." || ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&name)
}

pub(super) fn file_name(name: &OsStr, encoding: Option<&'static Encoding>) -> String {
    let legacy = || encoding.unwrap_or(encoding_rs::WINDOWS_1252).decode(name.as_encoded_bytes()).0;
    name.to_str().map_or_else(legacy, Into::into).nfc().collect()
}

/// Without an encoding, a name that is not UTF-8 is read as the zip format says: code page 437.
pub(super) fn entry_name<R: Read + Seek>(
    archive: &ZipArchive<R>,
    index: usize,
    encoding: Option<&'static Encoding>,
) -> String {
    let Ok(entry) = archive.by_index_data(index) else { return String::new() };
    let name = match (str::from_utf8(entry.name_raw()), encoding) {
        (Ok(name), _) => name.into(),
        (Err(_), Some(encoding)) => encoding.decode(entry.name_raw()).0,
        (Err(_), None) => entry.name().unwrap_or_else(|_| String::from_utf8_lossy(entry.name_raw())),
    };
    name.replace('\\', "/").trim_start_matches("./").nfc().collect()
}

pub(super) fn open_zip<R: Read + Seek>(reader: R) -> Result<ZipArchive<R>, &'static str> {
    match ZipArchive::new(reader) {
        Ok(archive) if archive.has_duplicate_names() => Err("holds two entries of one name"),
        // In a zip that is cut off, the last index to be found may be that of a zip inside it.
        Ok(archive) if archive.offset() == 0 => Ok(archive),
        _ => Err("is cut off, damaged, or not a zip"),
    }
}

/// Each method fails with the reason to refuse the whole submission.
pub(super) struct Unpacker {
    files: Files,
    notes: Vec<String>,
    bytes: u64,
    entries: usize,
    encoding: Option<&'static Encoding>,
}

impl Unpacker {
    pub fn new(encoding: Option<&'static Encoding>) -> Unpacker {
        Unpacker { files: Files::default(), notes: Vec::new(), bytes: 0, entries: 0, encoding }
    }

    pub fn finish(self) -> (Files, Vec<String>) {
        (self.files, self.notes)
    }

    /// Adds a file or a folder from the disk under the name `path`. No link is followed.
    pub fn add_path(&mut self, path: &str, from: &Path) -> Result<(), String> {
        let unreadable = |error: std::io::Error| format!("{} cannot be read: {error}", quoted(path));
        let kind = from.symlink_metadata().map_err(unreadable)?.file_type();
        let Some(path) = self.admit(path, kind.is_dir(), !kind.is_dir() && !kind.is_file())? else {
            return Ok(());
        };
        if kind.is_file() {
            return self.add_file(path, File::open(from).map_err(unreadable)?, 0);
        }
        sorted_names(from).map_err(unreadable)?.iter().try_for_each(|name| {
            self.add_path(&join(&path, &file_name(name, self.encoding)), &from.join(name))
        })
    }

    /// `depth` is the number of the student's own zips that the entry is in.
    pub fn add_entry<R: Read + Seek>(
        &mut self,
        path: &str,
        archive: &mut ZipArchive<R>,
        index: usize,
        depth: usize,
    ) -> Result<(), String> {
        let unreadable =
            |error| format!("{} cannot be unpacked ({error}); zip it again, with no password", quoted(path));
        if path.is_empty() || path.ends_with('/') {
            return Ok(());
        }
        let is_link = archive.by_index_data(index).map_err(unreadable)?.is_symlink();
        let Some(path) = self.admit(path, false, is_link)? else { return Ok(()) };
        self.add_file(path, archive.by_index(index).map_err(unreadable)?, depth)
    }

    /// The path in its plain form, unless it is to be left out.
    fn admit(&mut self, path: &str, is_folder: bool, is_link: bool) -> Result<Option<String>, String> {
        self.entries += 1;
        if self.entries > MOST_ENTRIES {
            return Err(too_many_entries());
        }
        let parts: Vec<&str> = path.split('/').filter(|part| !["", "."].contains(part)).collect();
        let folders = &parts[..parts.len().saturating_sub(usize::from(!is_folder))];
        let fault =
            if parts.contains(&"..") || path.starts_with('/') || path.contains("//") || path.contains(":/") {
                "leads out of the submission"
            } else if parts.iter().any(|part| is_hidden(part))
                || folders.iter().any(|part| CLUTTER.contains(part))
            {
                return Ok(None);
            } else if is_link {
                "is a link"
            } else if parts.len() > DEEPEST_PATH
                || path.len() > 700
                || parts.iter().any(|part| part.len() > 255 || part.contains('\0'))
            {
                "has a path that is too long"
            } else if !is_folder && BUILT.contains(&&*extension(path)) {
                ALREADY_BUILT
            } else {
                return Ok(Some(parts.join("/")));
            };
        self.leave_out(path, fault);
        Ok(None)
    }

    fn leave_out(&mut self, path: &str, fault: &str) {
        if self.notes.len() < MOST_NOTES {
            self.notes.push(format!("{} {fault}, and is left out", quoted(path)));
        }
    }

    fn add_file(&mut self, path: String, content: impl Read, depth: usize) -> Result<(), String> {
        // The sizes that a zip states may be false, so only what is read counts.
        let mut bytes = Vec::new();
        let read = content.take(MOST_BYTES + 1 - self.bytes).read_to_end(&mut bytes);
        self.bytes += read.map_err(|error| format!("{} is damaged: {error}", quoted(&path)))? as u64;
        if self.bytes > MOST_BYTES || self.files.0.len() >= MOST_FILES {
            return Err(
                "it unpacks to more than the limit of 100 MiB or 2,000 files; hand in only the source".into(),
            );
        }
        if extension(&path) == "zip" {
            return self.add_zip(&path, &bytes, depth + 1);
        }
        if [&b"\x7fELF"[..], b"\xcf\xfa\xed\xfe", b"MZ\x90\0", b"!<arch>\n"]
            .iter()
            .any(|magic| bytes.starts_with(magic))
        {
            self.leave_out(&path, ALREADY_BUILT);
            return Ok(());
        }
        if SOURCE.contains(&&*extension(&path)) {
            // Compilers do not read the UTF-16 that some editors save.
            bytes = decode(&bytes, None).map_or(bytes, String::into_bytes);
        }
        let count = self.files.0.len();
        self.files.put(&path, bytes);
        match !path.is_empty() && self.files.0.len() > count {
            true => Ok(()),
            false => Err(format!("it holds {} twice; hand in one", quoted(&path))),
        }
    }

    fn add_zip(&mut self, path: &str, bytes: &[u8], depth: usize) -> Result<(), String> {
        if depth > DEEPEST_ZIP {
            return Err(format!(
                "its zips are nested past the limit of {DEEPEST_ZIP} deep; hand in a single zip"
            ));
        }
        if bytes.windows(4).filter(|&mark| mark == b"PK\x01\x02").count() > MOST_ENTRIES {
            return Err(too_many_entries());
        }
        let mut archive = open_zip(Cursor::new(bytes))
            .map_err(|fault| format!("{} {fault}; zip it again", quoted(path)))?;
        (0..archive.len()).try_for_each(|index| {
            let inner = join(path, &entry_name(&archive, index, self.encoding));
            self.add_entry(&inner, &mut archive, index, depth)
        })
    }
}

const ALREADY_BUILT: &str = "is a built library or program, which is never run";

fn too_many_entries() -> String {
    "it has more than the limit of 100,000 entries; hand in only the source".into()
}

fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}
