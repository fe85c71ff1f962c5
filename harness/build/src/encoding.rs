//! Source files that an editor saved as UTF-16, which no compiler reads.

use std::fs;
use std::path::{Path, PathBuf};

use umatobi_system::files::sorted_names;
use umatobi_system::text::{NotText, decode, quoted};
use umatobi_system::{Context, Result, files};

/// Rewrites as UTF-8 each source file that starts with UTF-16's byte-order mark. All other files
/// keep their bytes, and so their hash.
pub fn convert_utf16(copy: &Path, extensions: &[&str]) -> Result<()> {
    for file in sources(copy, extensions)? {
        let bytes = fs::read(&file).or_cannot_read(&file)?;
        if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] = bytes[..]
            && let Ok(text) = decode(&bytes, None)
        {
            files::write(&file, text)?;
        }
    }
    Ok(())
}

/// The reason why a build failed, if a source file that the compiler's `output` names looks like
/// UTF-16 without a mark.
pub fn explain_failure(copy: &Path, extensions: &[&str], output: &str) -> Option<String> {
    sources(copy, extensions).ok()?.iter().find_map(|file| {
        let name = file.strip_prefix(copy).ok()?.to_str().filter(|name| output.contains(name))?;
        let cause = decode(&fs::read(file).ok()?, None).err().filter(|cause| *cause == NotText::ZeroBytes)?;
        Some(format!("{} {cause}; save it as UTF-8", quoted(name)))
    })
}

/// Links are left out, as a build may have made some that lead anywhere.
fn sources(folder: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for name in sorted_names(folder).or_cannot_read(folder)? {
        let path = folder.join(name);
        let kind = path.symlink_metadata().or_cannot_read(&path)?;
        if kind.is_dir() {
            found.extend(sources(&path, extensions)?);
        } else if kind.is_file() && extensions.iter().any(|&wanted| path.extension() == Some(wanted.as_ref()))
        {
            found.push(path);
        }
    }
    Ok(found)
}
