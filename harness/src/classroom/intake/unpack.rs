//! Reads one submission into memory, zips within zips included, and within limits.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{Cursor, Read, Seek};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use unicode_normalization::UnicodeNormalization;
use zip::ZipArchive;

use super::{Files, extension};
use crate::files::{name_as_text, sorted_names};
use crate::text::{decode, quoted};

const MOST_BYTES: u64 = 100 << 20;
const MOST_FILES: usize = 2000;
/// This also counts the entries that are left out, as listing one takes memory.
const MOST_ENTRIES: usize = 100_000;
const DEEPEST_ZIP: usize = 3;
const DEEPEST_PATH: usize = 30;
const MOST_NOTES: usize = 5;

const TOOL_FOLDERS: [&str; 6] =
    ["target", "__pycache__", "venv", "site-packages", "node_modules", "CMakeFiles"];
const BINARY_EXTENSIONS: [&str; 11] =
    ["so", "dll", "dylib", "pyd", "pyc", "rlib", "a", "lib", "o", "obj", "exe"];
const SOURCE_EXTENSIONS: [&str; 5] = ["rs", "toml", "c", "h", "py"];
/// The first bytes of programs and libraries for Linux, macOS and Windows, and of static libraries.
const BINARY_STARTS: [&[u8]; 4] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"MZ\x90\0", b"!<arch>\n"];

const ALREADY_BUILT: &str = "is a built library or program, which is never run";
const TOO_MANY_ENTRIES: &str = "it has more than the limit of 100,000 entries; hand in only the source";
const TOO_LARGE: &str =
    "it unpacks to more than the limit of 100 MiB or 2,000 files; hand in only the source";

/// Whether this is a name that operating systems and tools leave in any folder.
pub(super) fn is_hidden(name: &str) -> bool {
    name.starts_with('.') && name != ".." || ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&name)
}

/// The name of a file on the disk, with its accents composed so that it is the same from any system.
pub(super) fn file_name(name: &OsStr, encoding: Option<&'static Encoding>) -> String {
    name_as_text(name, encoding).nfc().collect()
}

/// The path of a zip's entry. One that is not UTF-8 is read in `encoding`, or else as the zip format says,
/// in code page 437.
pub(super) fn entry_name<R: Read + Seek>(
    archive: &ZipArchive<R>,
    index: usize,
    encoding: Option<&'static Encoding>,
) -> String {
    let Ok(entry) = archive.by_index_data(index) else { return String::new() };
    // The zip crate fails on a name that claims to be UTF-8 and is not. That is read as far as it goes.
    let legacy = encoding.or(entry.name().is_err().then_some(UTF_8));
    let name = decode(entry.name_raw(), legacy).unwrap_or_else(|_| entry.name().unwrap_or_default().into());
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

/// Collects the files of one submission, and counts them against the limits. The error of each method is
/// the reason to refuse the whole submission.
#[derive(Default)]
pub(super) struct Unpacker {
    pub files: Files,
    /// What was left out, and why.
    pub notes: Vec<String>,
    bytes: u64,
    entries: usize,
    encoding: Option<&'static Encoding>,
}

impl Unpacker {
    pub fn new(encoding: Option<&'static Encoding>) -> Unpacker {
        Unpacker { encoding, ..Unpacker::default() }
    }

    /// Adds a file or a folder from the disk under the name `path`. No link is followed.
    pub fn add_path(&mut self, path: &str, from: &Path) -> Result<(), String> {
        let unreadable = |error: std::io::Error| format!("{} cannot be read: {error}", quoted(path));
        let kind = from.symlink_metadata().map_err(unreadable)?.file_type();
        let Some(path) = self.check_path(path, kind.is_dir(), !kind.is_dir() && !kind.is_file())? else {
            return Ok(());
        };
        if kind.is_file() {
            return self.add_file(path, File::open(from).map_err(unreadable)?, 0);
        }
        sorted_names(from).map_err(unreadable)?.iter().try_for_each(|name| {
            self.add_path(&join(&path, &file_name(name, self.encoding)), &from.join(name))
        })
    }

    /// Adds an entry of a zip. `depth` is the number of the student's own zips that the entry is in.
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
        let Some(path) = self.check_path(path, false, is_link)? else { return Ok(()) };
        self.add_file(path, archive.by_index(index).map_err(unreadable)?, depth)
    }

    /// Returns the path without empty or `.` parts, or `None` if the entry is to be left out.
    fn check_path(&mut self, path: &str, is_folder: bool, is_link: bool) -> Result<Option<String>, String> {
        self.entries += 1;
        if self.entries > MOST_ENTRIES {
            return Err(TOO_MANY_ENTRIES.into());
        }
        let parts: Vec<&str> = path.split('/').filter(|part| !["", "."].contains(part)).collect();
        let folders = &parts[..parts.len().saturating_sub(usize::from(!is_folder))];
        let escapes =
            parts.contains(&"..") || path.starts_with('/') || path.contains("//") || path.contains(":/");
        let is_ignored = parts.iter().any(|part| is_hidden(part))
            || folders.iter().any(|part| TOOL_FOLDERS.contains(part));
        let has_bad_name = parts.iter().any(|part| part.len() > 255 || part.contains('\0'));
        let problem = if escapes {
            "leads out of the submission"
        } else if is_ignored {
            return Ok(None);
        } else if is_link {
            "is a link"
        } else if parts.len() > DEEPEST_PATH || path.len() > 700 || has_bad_name {
            "has a path that is too long"
        } else if !is_folder && BINARY_EXTENSIONS.contains(&&*extension(path)) {
            ALREADY_BUILT
        } else {
            return Ok(Some(parts.join("/")));
        };
        self.leave_out(path, problem);
        Ok(None)
    }

    fn leave_out(&mut self, path: &str, problem: &str) {
        if self.notes.len() < MOST_NOTES {
            self.notes.push(format!("{} {problem}, and is left out", quoted(path)));
        }
    }

    fn add_file(&mut self, path: String, content: impl Read, depth: usize) -> Result<(), String> {
        // The sizes that a zip states may be false, so only what is read counts.
        let mut bytes = Vec::new();
        let read = content.take(MOST_BYTES + 1 - self.bytes).read_to_end(&mut bytes);
        self.bytes += read.map_err(|error| format!("{} is damaged: {error}", quoted(&path)))? as u64;
        if self.bytes > MOST_BYTES || self.files.0.len() >= MOST_FILES {
            return Err(TOO_LARGE.into());
        }
        if extension(&path) == "zip" {
            return self.add_zip(&path, &bytes, depth + 1);
        }
        if BINARY_STARTS.iter().any(|start| bytes.starts_with(start)) {
            self.leave_out(&path, ALREADY_BUILT);
            return Ok(());
        }
        if SOURCE_EXTENSIONS.contains(&&*extension(&path)) {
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
        // Each entry in the index starts with this mark. Opening the zip would load them all.
        if bytes.windows(4).filter(|&mark| mark == b"PK\x01\x02").count() > MOST_ENTRIES {
            return Err(TOO_MANY_ENTRIES.into());
        }
        let mut archive = open_zip(Cursor::new(bytes))
            .map_err(|problem| format!("{} {problem}; zip it again", quoted(path)))?;
        (0..archive.len()).try_for_each(|index| {
            let inner = join(path, &entry_name(&archive, index, self.encoding));
            self.add_entry(&inner, &mut archive, index, depth)
        })
    }
}

fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}
