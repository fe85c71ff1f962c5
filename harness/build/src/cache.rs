//! Built libraries, bytecode and solved games, named by the hash of all that went into them. The folder can be
//! deleted at any time.

use std::env::var_os;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

fn folder() -> Option<PathBuf> {
    let set = |name| var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let user_cache = || set("XDG_CACHE_HOME").or_else(|| Some(std::env::home_dir()?.join(".cache")));
    set("UMATOBI_CACHE").or_else(|| Some(user_cache()?.join("umatobi")))
}

/// Copies a file out of the cache, and says whether it was there and whole.
pub fn fetch(name: &str, file: &Path) -> bool {
    let stored = folder().and_then(|cache| fs::read(cache.join(name)).ok()).unwrap_or_default();
    stored.split_last_chunk().is_some_and(|(content, checksum)| {
        *checksum == crc32fast::hash(content).to_le_bytes() && fs::write(file, content).is_ok()
    })
}

/// Copies a file into the cache, with a checksum after it. A cache that cannot be written only costs time, so
/// errors are ignored.
pub fn store(name: &str, file: &Path) {
    let Some(cache) = folder() else { return };
    let _ = (|| {
        fs::create_dir_all(&cache)?;
        let mut draft = tempfile::NamedTempFile::new_in(&cache)?;
        let content = fs::read(file)?;
        draft.write_all(&content)?;
        draft.write_all(&crc32fast::hash(&content).to_le_bytes())?;
        draft.persist(cache.join(name)).map_err(|failure| failure.error)
    })();
}
