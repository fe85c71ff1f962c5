//! Files and paths. Files are written so that an interruption never leaves half of one.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, WINDOWS_1252};

use crate::text::{decode, nearest, quoted};
use crate::{Context, Result};

/// A file that appears under its name only when it is complete.
pub struct AtomicFile {
    file: File,
    draft: PathBuf,
    path: PathBuf,
}

impl AtomicFile {
    pub fn create(path: &Path) -> Result<AtomicFile> {
        // The draft has a fixed name, so that the next attempt replaces what a killed one left.
        let draft = path.with_file_name(format!(".{}.part", path.file_name().unwrap_or_default().display()));
        // It is removed first, so that a link of that name is never followed.
        let _ = fs::remove_file(&draft);
        let file = File::create_new(&draft).or_cannot_write(path)?;
        Ok(AtomicFile { file, draft, path: path.to_owned() })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).or_cannot_write(&self.path)
    }

    /// Waits until the bytes are on the disk. This is slow, and is for files that cannot be derived again.
    pub fn sync(&self) -> Result<()> {
        self.file.sync_all().or_cannot_write(&self.path)
    }

    /// Gives the finished file its name, in place of any older file.
    pub fn publish(self) -> Result<()> {
        fs::rename(&self.draft, &self.path).or_cannot_write(&self.path)
    }
}

impl Drop for AtomicFile {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.draft);
    }
}

/// Creates or replaces a file in one step.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut draft = AtomicFile::create(path)?;
    draft.write(bytes)?;
    draft.publish()
}

/// The same, for a file that cannot be derived again: it is on the disk when this returns. A file that has
/// these bytes already is left alone, which works even on a full disk.
pub fn replace_durably(path: &Path, bytes: &[u8]) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    let mut draft = AtomicFile::create(path)?;
    draft.write(bytes)?;
    draft.sync()?;
    draft.publish()?;
    path.parent().map_or(Ok(()), sync)
}

/// Waits until a file's bytes, or a folder's names, are on the disk.
pub fn sync(path: &Path) -> Result<()> {
    File::open(path).and_then(|file| file.sync_all()).or_cannot_write(path)
}

/// Replaces a file with the bytes of another, in one step.
pub fn replace_with_copy(path: &Path, original: &Path) -> Result<()> {
    let mut draft = AtomicFile::create(path)?;
    io::copy(&mut File::open(original).or_cannot_read(original)?, &mut draft.file).or_cannot_write(path)?;
    draft.publish()
}

pub fn make_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).or_cannot_write(path)
}

/// Writes a file that nobody reads yet, and the folders above it.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    path.parent().map_or(Ok(()), make_folder)?;
    fs::write(path, bytes).or_cannot_write(path)
}

/// Reads a whole file, or gives `None` if it has more than `most` bytes.
pub fn read_at_most(path: &Path, most: u64) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    let length = File::open(path)?.take(most + 1).read_to_end(&mut bytes)?;
    Ok((length as u64 <= most).then_some(bytes))
}

/// The names in a folder, in the same order on every machine.
pub fn sorted_names(folder: &Path) -> io::Result<Vec<OsString>> {
    let mut names = folder.read_dir()?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
    names.sort();
    Ok(names)
}

/// A file's name as text. One that is not UTF-8 is read in `legacy`, or else in Windows-1252.
pub fn name_as_text(name: &OsStr, legacy: Option<&'static Encoding>) -> String {
    decode(name.as_encoded_bytes(), legacy.or(Some(WINDOWS_1252))).unwrap_or_default()
}

/// The names in a folder as text, as far as they can be read.
pub fn readable_names(folder: &Path) -> impl Iterator<Item = String> + use<> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.map(|entry| name_as_text(&entry.file_name(), None))
}

/// Whether two files have the same bytes, or two folders the same names with the same contents.
/// What cannot be read is equal to nothing.
pub fn are_equal(one: &Path, other: &Path) -> bool {
    if let (Ok(names), Ok(other_names)) = (sorted_names(one), sorted_names(other)) {
        return names == other_names
            && names.iter().all(|name| are_equal(&one.join(name), &other.join(name)));
    }
    matches!((fs::read(one), fs::read(other)), (Ok(bytes), Ok(other_bytes)) if bytes == other_bytes)
}

/// Whether a path stays below the folder that it is joined to, links aside.
pub fn is_inward(path: &Path) -> bool {
    use std::path::Component::{CurDir, Normal};
    path.components().all(|part| matches!(part, Normal(_) | CurDir))
}

/// Splits a path that is separated by `/` into its folder, with the last `/`, and its file's name.
pub fn split_path(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

/// The folders that such a path lies in, from the innermost. The last is the empty one.
pub fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(slash, _)| &path[..=slash]).chain([""])
}

/// A file's extension, in lower case.
pub fn extension(path: &str) -> String {
    split_path(path).1.rsplit_once('.').map(|(_, extension)| extension.to_lowercase()).unwrap_or_default()
}

/// The space that a folder's files take, each counting at least 4 KiB. It stops past `most`.
pub fn folder_size(folder: &Path, most: u64) -> u64 {
    let mut size = 0;
    let mut folders = vec![folder.to_owned()];
    while let Some(folder) = folders.pop() {
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            let Ok(metadata) = entry.metadata() else { continue };
            // Files below a path this long cannot be measured, so the folder counts as too large.
            if folder.as_os_str().len() > 3000 {
                return u64::MAX / 2;
            }
            size += (metadata.blocks() * 512).max(4096);
            if size > most {
                return size;
            }
            if metadata.is_dir() {
                folders.push(entry.path());
            }
        }
    }
    size
}

/// Opens a file to add to, and makes it if need be. A link is never followed.
pub fn open_to_append(path: &Path) -> io::Result<File> {
    File::options().create(true).append(true).custom_flags(libc::O_NOFOLLOW).open(path)
}

/// Reads without moving in the file, so that threads can share it.
pub fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    file.read_exact_at(bytes, offset)
}

/// Makes an empty file, which is executable if the `original` is.
pub fn create_like(path: &Path, original: &Metadata) -> io::Result<File> {
    let mode = if original.mode() & 0o111 == 0 { 0o666 } else { 0o777 };
    File::options().write(true).create(true).truncate(true).mode(mode).open(path)
}

/// Lets the user do anything with a file or a folder, which includes running it, and others nothing.
pub fn give_to_owner(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o700))
}

/// The bytes that are free on a folder's disk, if it tells.
pub fn free_space(folder: &Path) -> Option<u64> {
    let disk = rustix::fs::statvfs(folder).ok().filter(|disk| disk.f_blocks > 0)?;
    Some(disk.f_bavail * disk.f_frsize)
}

/// Whether a file could not be read because the machine is failing, and not because of the file.
pub fn is_machines_fault(error: &io::Error) -> bool {
    matches!(error.raw_os_error(), Some(libc::EMFILE | libc::ENFILE | libc::ENOMEM | libc::EIO))
}

/// Returns the real path of something that a user named. The error suggests the nearest name.
pub fn locate(text: &str, base: &Path) -> Result<PathBuf, String> {
    if text.is_empty() {
        return Err("the path is empty; name a file or a folder".into());
    }
    // Files written on Windows separate folders the other way.
    let path = base.join(text);
    let error = match path.canonicalize().or_else(|_| base.join(text.replace('\\', "/")).canonicalize()) {
        Ok(path) => return Ok(path),
        Err(error) => error,
    };
    let shown = quoted(&path.to_string_lossy());
    if error.kind() != std::io::ErrorKind::NotFound {
        return Err(format!("cannot open {shown}: {error}"));
    }
    let beside = path.parent().map(|folder| Path::new(".").join(folder));
    let names: Vec<String> = beside.iter().flat_map(|folder| readable_names(folder)).collect();
    let wanted = path.file_name().unwrap_or_default().to_string_lossy();
    let remedy = match nearest(&wanted, names.iter().map(String::as_str)) {
        Some(name) => format!("did you mean {}?", quoted(name)),
        None if base.as_os_str().is_empty() => "check the path".to_owned(),
        None => "paths are relative to the tournament file".to_owned(),
    };
    Err(format!("{shown} does not exist; {remedy}"))
}
