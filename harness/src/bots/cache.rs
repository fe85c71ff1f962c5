//! Built libraries and solved games, named by the hash of all that went into them. The folder can be
//! deleted at any time.

use std::env::var_os;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

fn folder() -> Option<PathBuf> {
    let set = |name| var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let user_cache = || set("XDG_CACHE_HOME").or_else(|| Some(std::env::home_dir()?.join(".cache")));
    set("UMATOBI_CACHE").or_else(|| Some(user_cache()?.join("umatobi")))
}

/// Copies a file out of the cache, and says whether it was there.
pub fn fetch(name: &str, file: &Path) -> bool {
    folder().is_some_and(|cache| fs::copy(cache.join(name), file).is_ok())
}

/// Copies a file into the cache. A cache that cannot be written only costs time, so
/// errors are ignored.
pub fn store(name: &str, file: &Path) {
    let Some(cache) = folder() else { return };
    let _ = (|| {
        fs::create_dir_all(&cache)?;
        let mut draft = tempfile::NamedTempFile::new_in(&cache)?;
        std::io::copy(&mut File::open(file)?, &mut draft)?;
        draft.as_file().sync_data()?;
        draft.persist(cache.join(name)).map_err(|failure| failure.error)
    })();
}
