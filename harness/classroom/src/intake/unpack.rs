//! Reads one submission into memory, from the disk and from archives, within the limits of any bot.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{Cursor, Read, Seek};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use flate2::read::MultiGzDecoder;
use umatobi_build::{MOST_BYTES, MOST_FILES, is_clutter};
use umatobi_system::files::{folders_above, name_as_text, sorted_names, split_path};
use umatobi_system::text::{decode, quoted};
use unicode_normalization::UnicodeNormalization;
use zip::ZipArchive;

use super::files::Files;

/// This also counts the entries that are left out, as listing one takes memory.
const MOST_ENTRIES: usize = 100_000;
/// A tar file has no index, so even what is left out of it must be decompressed.
const LARGEST_TAR: u64 = 1 << 30;
const DEEPEST_PATH: usize = 40;
const MOST_NOTES: usize = 5;

const TOO_MANY_ENTRIES: &str = "it has more than the limit of 100,000 entries; hand in only the source";
const TOO_LARGE: &str =
    "it unpacks to more than the limit of 256 MiB or 10,000 files; hand in only the source";

/// Whether this is a name that operating systems and tools leave in any folder.
pub(super) fn is_hidden(name: &str) -> bool {
    name.starts_with('.') && name != ".." || ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&name)
}

/// The name without its extension, if it is an archive's.
pub fn archive_stem(name: &str) -> Option<&str> {
    [".zip", ".tar.gz", ".tgz", ".tar"].iter().find_map(|extension| {
        let (stem, end) = name.split_at_checked(name.len().checked_sub(extension.len())?)?;
        end.eq_ignore_ascii_case(extension).then_some(stem)
    })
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

/// Why a submission's files were not all read.
pub(super) enum Stop {
    Refused(String),
    /// A file or a zip's entry could not be read. That is the student's fault only in an archive of their own.
    Unreadable(String),
}

impl<Reason: Into<String>> From<Reason> for Stop {
    fn from(reason: Reason) -> Stop {
        Stop::Refused(reason.into())
    }
}

/// Collects the files of one submission, and counts them against the limits.
#[derive(Clone, Default)]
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
    pub fn add_path(&mut self, path: &str, from: &Path) -> Result<(), Stop> {
        let unreadable =
            |error: std::io::Error| Stop::Unreadable(format!("{} cannot be read: {error}", quoted(path)));
        let kind = from.symlink_metadata().map_err(unreadable)?.file_type();
        if !self.admits(path, !kind.is_dir() && !kind.is_file())? {
            return Ok(());
        }
        if kind.is_file() {
            return self.add_file(path, File::open(from).map_err(unreadable)?);
        }
        let names = sorted_names(from).map_err(unreadable)?;
        names.iter().filter(|name| !is_clutter(&from.join(name), &Path::is_file)).try_for_each(|name| {
            self.add_path(&join(path, &file_name(name, self.encoding)), &from.join(name))
        })
    }

    /// Adds entries of a zip, which are given by their names and indexes, to a folder.
    pub fn add_entries<R: Read + Seek>(
        &mut self,
        folder: &str,
        entries: &[(String, usize)],
        archive: &mut ZipArchive<R>,
    ) -> Result<(), Stop> {
        let paths = without_clutter(&entries.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>());
        for (path, &(_, index)) in paths.iter().zip(entries) {
            let Some(path) = path.as_ref().map(|path| join(folder, path)) else { continue };
            let unreadable =
                |error| Stop::Unreadable(format!("{} cannot be unpacked ({error})", quoted(&path)));
            if self.admits(&path, archive.by_index_data(index).map_err(unreadable)?.is_symlink())? {
                self.add_file(&path, archive.by_index(index).map_err(unreadable)?)?;
            }
        }
        Ok(())
    }

    pub fn has_archives(&self) -> bool {
        self.files.0.keys().any(|path| archive_stem(path).is_some())
    }

    /// Replaces each archive by a folder of the same name. One that is all there is needs no folder.
    pub fn open_archives(mut self) -> Result<Unpacker, Stop> {
        let is_alone = self.files.0.len() == 1;
        let all = std::mem::take(&mut self.files.0).into_iter();
        let (archives, others) = all.partition(|(path, _)| archive_stem(path).is_some());
        self.files.0 = others;
        for (path, bytes) in archives {
            self.bytes = self.bytes.saturating_sub(bytes.len() as u64);
            let folder = if is_alone { "" } else { &path };
            // Browsers unpack a .tar.gz by half, and people rename archives, so the bytes decide.
            match bytes[..] {
                [0x1f, 0x8b, ..] => self.add_tar(&path, folder, || MultiGzDecoder::new(&bytes[..]))?,
                _ if bytes.get(257..262) == Some(b"ustar") && !bytes.starts_with(b"PK") => {
                    self.add_tar(&path, folder, || &bytes[..])?
                }
                _ => self.add_zip(&path, folder, &bytes)?,
            }
        }
        Ok(self)
    }

    fn add_zip(&mut self, path: &str, folder: &str, bytes: &[u8]) -> Result<(), Stop> {
        // Each entry in the index starts with this mark. Opening the zip would load them all.
        if bytes.windows(4).filter(|&mark| mark == b"PK\x01\x02").count() > MOST_ENTRIES {
            return Err(TOO_MANY_ENTRIES.into());
        }
        let mut archive = open_zip(Cursor::new(bytes))
            .map_err(|problem| format!("{} {problem}; zip it again", quoted(path)))?;
        let entries: Vec<_> =
            (0..archive.len()).map(|index| (entry_name(&archive, index, self.encoding), index)).collect();
        self.add_entries(folder, &entries, &mut archive)
    }

    /// The archive is read twice, as its names decide what is clutter.
    fn add_tar<R: Read>(&mut self, path: &str, folder: &str, open: impl Fn() -> R) -> Result<(), Stop> {
        let damaged = |_| {
            format!("{} is cut off, damaged or past the limit of 1 GiB; pack only the source", quoted(path))
        };
        let open = || tar::Archive::new(open().take(LARGEST_TAR));
        let mut names = Vec::new();
        for entry in open().entries().map_err(damaged)?.take(MOST_ENTRIES + 1) {
            let entry = entry.map_err(damaged)?;
            let kind = entry.header().entry_type();
            let is_file = !kind.is_dir() && !kind.is_pax_global_extensions();
            names.push(if is_file {
                file_name(entry.path().map_err(damaged)?.as_os_str(), self.encoding)
            } else {
                String::new()
            });
        }
        if names.len() > MOST_ENTRIES {
            return Err(TOO_MANY_ENTRIES.into());
        }
        let paths = without_clutter(&names.iter().map(String::as_str).collect::<Vec<_>>());
        for (entry, path) in open().entries().map_err(damaged)?.zip(paths) {
            let entry = entry.map_err(damaged)?;
            if let Some(path) = path.map(|path| join(folder, &path))
                && self.admits(&path, !entry.header().entry_type().is_file())?
            {
                self.add_file(&path, entry)?;
            }
        }
        Ok(())
    }

    /// Counts an entry, and says whether it is safe to take.
    fn admits(&mut self, path: &str, is_link: bool) -> Result<bool, Stop> {
        self.entries += 1;
        if self.entries > MOST_ENTRIES {
            return Err(TOO_MANY_ENTRIES.into());
        }
        let has_bad_name = path.split('/').any(|part| part.len() > 255 || part.contains('\0'));
        let problem = if escapes(path) {
            "leads out of the submission"
        } else if is_link {
            "is a link"
        } else if path.split('/').count() > DEEPEST_PATH || path.len() > 700 || has_bad_name {
            "has a path that is too long"
        } else {
            return Ok(true);
        };
        if self.notes.len() < MOST_NOTES {
            self.notes.push(format!("{} {problem}, and is left out", quoted(path)));
        }
        Ok(false)
    }

    fn add_file(&mut self, path: &str, content: impl Read) -> Result<(), Stop> {
        // The sizes that an archive states may be false, so only what is read counts.
        let mut bytes = Vec::new();
        let read = content.take(MOST_BYTES + 1 - self.bytes).read_to_end(&mut bytes);
        self.bytes +=
            read.map_err(|error| Stop::Unreadable(format!("{} is damaged: {error}", quoted(path))))? as u64;
        if self.bytes > MOST_BYTES || self.files.0.len() >= MOST_FILES {
            return Err(TOO_LARGE.into());
        }
        if !self.files.is_free(path) {
            return Err(format!("it holds {} twice; hand in one", quoted(path)).into());
        }
        self.files.0.insert(path.to_owned(), bytes);
        Ok(())
    }
}

fn escapes(path: &str) -> bool {
    path.split('/').any(|part| part == "..")
        || path.starts_with('/')
        || path.contains("//")
        || path.contains(":/")
}

/// Gives the path that each of an archive's names is to have, or `None` for a folder or for clutter. The
/// folders round everything are dropped, so that it makes no difference whether a folder or its content was packed.
fn without_clutter(names: &[&str]) -> Vec<Option<String>> {
    let tidy = |name: &&str| {
        let parts: Vec<&str> = name.split('/').filter(|part| *part != ".").collect();
        let is_wanted =
            parts.last().is_some_and(|last| !last.is_empty()) && !parts.iter().any(|part| is_hidden(part));
        is_wanted.then(|| parts.join("/"))
    };
    let paths: Vec<Option<String>> = names.iter().map(tidy).collect();
    let inside = || paths.iter().flatten().filter(|path| !escapes(path));
    let mut wrapper = inside().next().map_or("", |first| split_path(first).0);
    for path in inside() {
        wrapper = folders_above(wrapper).find(|folder| path.starts_with(folder)).unwrap_or_default();
    }
    let unwrapped = |path: &'_ String| path.strip_prefix(wrapper).unwrap_or(path).to_owned();
    let files: HashSet<String> = inside().map(unwrapped).collect();
    let is_file = |path: &Path| path.to_str().is_some_and(|path| files.contains(path));
    let is_wanted = |path: &String| {
        // A path that is too deep is refused anyway, and looking at all its folders would be slow.
        let mut folders = folders_above(path).filter(|folder| !folder.is_empty()).take(DEEPEST_PATH);
        escapes(path) || !folders.any(|folder| is_clutter(Path::new(folder), &is_file))
    };
    paths
        .iter()
        .map(|path| {
            path.as_ref()
                .map(|path| if escapes(path) { path.clone() } else { unwrapped(path) })
                .filter(is_wanted)
        })
        .collect()
}

fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}
