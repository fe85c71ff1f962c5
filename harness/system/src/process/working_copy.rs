//! The copy of a bot's folder in which one of its processes works, and may write.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::{fs, io};

use crate::files::sorted_names;

/// Workers start often, so files past this many bytes are linked, and can only be read.
const MOST_COPIED: u64 = 16 << 20;

pub(super) fn make(from: &Path, to: &Path) -> io::Result<()> {
    let mut files = Vec::new();
    let mut folders = vec![(from.to_owned(), to.to_owned())];
    while let Some((from, to)) = folders.pop() {
        fs::create_dir(&to)?;
        for name in sorted_names(&from)? {
            let (original, copy) = (from.join(&name), to.join(&name));
            let metadata = original.symlink_metadata()?;
            if metadata.is_dir() {
                folders.push((original, copy));
            } else {
                files.push((metadata, original, copy));
            }
        }
    }
    files.sort_by_key(|(metadata, ..)| metadata.len());
    let mut bytes = 0;
    for (metadata, original, copy) in files {
        bytes += metadata.len();
        // A program is linked too: a copy could not run while another thread's child still had it open.
        if bytes > MOST_COPIED || metadata.permissions().mode() & 0o100 != 0 {
            symlink(original, copy)?;
        } else {
            fs::copy(original, copy)?;
        }
    }
    Ok(())
}
