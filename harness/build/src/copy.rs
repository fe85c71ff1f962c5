//! Copying and hashing a bot's files.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use umatobi_system::files::{create_like, is_machines_fault, make_folder, sorted_names};
use umatobi_system::text::quoted;
use umatobi_system::{Context, Digest, Error, Result};

pub const MOST_BYTES: u64 = 256 << 20;
pub const MOST_FILES: usize = 10_000;
const DEEPEST: usize = 40;

/// Whether a file or folder is of the kind that file managers, editors and Python leave behind.
pub(crate) fn is_litter(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with('.') || ["__pycache__", "__MACOSX"].contains(&&*name)
}

/// Whether a file or folder in a source is not part of the bot. A results folder counts as
/// clutter, as a bot must not read the seed in it. `is_file` looks on the disk, or in an archive.
pub fn is_clutter(path: &Path, is_file: &dyn Fn(&Path) -> bool) -> bool {
    let markers = ["pyvenv.cfg", "journal/umatobi.lock", "tournament.json"];
    is_litter(path)
        || path.ends_with("target") && is_file(&path.with_file_name("Cargo.toml"))
        || markers.iter().any(|marker| is_file(&path.join(marker)))
}

/// The paths of a folder's files without clutter, from the shallowest and up to the limit. What cannot be
/// read is passed over, as copying names it if it is the bot's.
pub fn list_files(root: &Path) -> Vec<String> {
    let mut files = Vec::new();
    let mut folders = VecDeque::from([String::new()]);
    let mut room = MOST_FILES;
    while let Some(folder) = folders.pop_front() {
        let names = sorted_names(&root.join(&folder)).unwrap_or_default();
        for name in names.iter().filter_map(|name| name.to_str()).take(room) {
            room -= 1;
            let path = root.join(&folder).join(name);
            if is_clutter(&path, &Path::is_file) {
                continue;
            } else if path.is_file() {
                files.push(format!("{folder}{name}"));
            } else if !path.is_symlink() {
                folders.push_back(format!("{folder}{name}/"));
            }
        }
    }
    files
}

/// Copies a bot's source folder, without clutter and without what `skip` picks.
pub fn copy_folder(from: &Path, to: &Path, skip: &dyn Fn(&Path) -> bool) -> Result<()> {
    copy_tree(from, to, &|path, _| is_clutter(path, &Path::is_file), skip)
}

/// Copies a folder within the limits, and follows a link only to something inside it. `ignore` gets
/// each full path, and the path from `from`. What `skip` picks is not copied even through a link.
pub(crate) fn copy_tree(
    from: &Path,
    to: &Path,
    ignore: &dyn Fn(&Path, &Path) -> bool,
    skip: &dyn Fn(&Path) -> bool,
) -> Result<()> {
    let root = from.canonicalize().map_err(|error| unreadable(from, &error))?;
    let mut bytes = 0;
    let mut count = 0;
    let mut folders = vec![PathBuf::new()];
    while let Some(folder) = folders.pop() {
        make_folder(&to.join(&folder))?;
        let names = sorted_names(&root.join(&folder)).map_err(|error| unreadable(&folder, &error))?;
        for inner in names.into_iter().map(|name| folder.join(name)) {
            let path = root.join(&inner);
            if ignore(&path, &inner) || skip(&path) {
                continue;
            }
            let Some(real) = path.canonicalize().ok().filter(|real| real.starts_with(&root) && !skip(real))
            else {
                let link = quoted(&inner.to_string_lossy());
                return Err(Error::bot(format!(
                    "{link} is a link out of the bot's folder; put the file itself there"
                )));
            };
            count += 1;
            if count > MOST_FILES || inner.components().count() > DEEPEST {
                return Err(Error::bot(
                    "its folder is past the limit of 10,000 files, 40 deep; remove what it does not need",
                ));
            }
            if real.is_dir() {
                folders.push(inner);
            } else if real.is_file() {
                bytes += copy_within(&real, &to.join(inner), MOST_BYTES - bytes)?;
            }
        }
    }
    Ok(())
}

pub fn copy_file(from: &Path, to: &Path) -> Result<()> {
    to.parent().map_or(Ok(()), make_folder)?;
    copy_within(from, to, MOST_BYTES).map(drop)
}

/// Copies a file of at most `room` bytes, and returns its size. Of its permissions, the copy keeps
/// only whether it is executable.
fn copy_within(from: &Path, to: &Path, room: u64) -> Result<u64> {
    let metadata = fs::metadata(from).map_err(|error| unreadable(from, &error))?;
    if !metadata.is_file() {
        return Err(unreadable(from, &io::Error::other("it is not an ordinary file")));
    }
    if metadata.len() > room {
        return Err(Error::bot("its files are past the limit of 256 MiB; remove what it does not need"));
    }
    let source = File::open(from).map_err(|error| unreadable(from, &error))?;
    let mut copy = create_like(to, &metadata).or_cannot_write(to)?;
    io::copy(&mut source.take(metadata.len()), &mut copy).or_cannot_write(to)
}

/// The error for a bot's file that cannot be read. It is the bot's unless the machine is failing.
pub(crate) fn unreadable(path: &Path, error: &io::Error) -> Error {
    if is_machines_fault(error) {
        return Error::machine(format!("cannot read {}: {error}", path.display()));
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Error::bot(format!("{} cannot be read: {error}", quoted(&name)))
}

/// Adds the names and contents of the files in one of our own copies.
pub fn hash_folder(mut digest: Digest, folder: &Path) -> Result<Digest> {
    for name in sorted_names(folder).or_cannot_read(folder)? {
        let path = folder.join(&name);
        let name = name.as_encoded_bytes();
        if path.is_dir() {
            // A folder without files is not hashed, as git and zip files do not keep those.
            let inner = hash_folder(Digest::new("folder"), &path)?.finish();
            if inner != Digest::new("folder").finish() {
                digest = digest.field(name).field(inner);
            }
        } else {
            let content = Digest::new("file").file(&path).or_cannot_read(&path)?;
            digest = digest.field(name).field(content.finish());
        }
    }
    Ok(digest)
}

/// The name of the folder in which a results folder stores this copy: the start of its files' hash.
pub fn copy_name(copy: &Path) -> Result<String> {
    Ok(hash_folder(Digest::new("umatobi copy"), copy)?.hex()[..24].to_owned())
}
