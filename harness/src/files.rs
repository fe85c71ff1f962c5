//! Writing files so that an interruption never leaves half of one.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::error::{Context, Result};

/// A file that appears under its name only when it is complete.
pub struct AtomicFile {
    file: File,
    draft: PathBuf,
    path: PathBuf,
}

impl AtomicFile {
    pub fn create(path: &Path) -> Result<AtomicFile> {
        // A fixed name, so that the next attempt replaces what a killed one left.
        let draft = path.with_file_name(format!(".{}.part", path.file_name().unwrap_or_default().display()));
        // Removing it first keeps a link of that name from leading anywhere.
        let _ = fs::remove_file(&draft);
        let file = File::create_new(&draft).or_cannot_write(path)?;
        Ok(AtomicFile { file, draft, path: path.to_owned() })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).or_cannot_write(&self.path)
    }

    /// Waits for the disk. Only for files that cannot be derived again.
    pub fn sync(&self) -> Result<()> {
        self.file.sync_all().or_cannot_write(&self.path)
    }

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

pub fn make_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).or_cannot_write(path)
}

/// Writes a file that nobody reads yet, and the folders above it.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    path.parent().map_or(Ok(()), make_folder)?;
    fs::write(path, bytes).or_cannot_write(path)
}

/// The names in a folder, in the same order on every machine.
pub fn sorted_names(folder: &Path) -> io::Result<Vec<OsString>> {
    let mut names = folder.read_dir()?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
    names.sort();
    Ok(names)
}

/// The names in a folder as text, as far as they can be read.
pub fn readable_names(folder: &Path) -> impl Iterator<Item = String> + use<> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.map(|entry| entry.file_name().to_string_lossy().into_owned())
}

/// Whether a path stays below the folder that it is joined to, links aside.
pub fn is_inward(path: &Path) -> bool {
    use std::path::Component::{CurDir, Normal};
    path.components().all(|part| matches!(part, Normal(_) | CurDir))
}

/// The space that a folder's files take, each counting at least 4 KiB. It stops past `most`.
pub fn folder_size(folder: &Path, most: u64) -> u64 {
    let (mut size, mut folders) = (0, vec![folder.to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            let Ok(metadata) = entry.metadata() else { continue };
            // Below a path that is too long to open, anything could hide.
            if folder.as_os_str().len() > 3000 {
                return u64::MAX / 2;
            }
            size += (metadata.blocks() * 512).max(4096);
            if size > most {
                return size;
            }
            folders.extend(metadata.is_dir().then(|| entry.path()));
        }
    }
    size
}
