//! The kit's zip.

use std::io::{Cursor, Write};
use std::path::Path;

use umatobi_build::list_files;
use umatobi_system::text::quoted;
use umatobi_system::{Context, Digest, Result, bail};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

const SEAL: &str = "umatobi kit";
/// A shorter seed could stand in any file by chance.
const SHORTEST_SOUGHT_SEED: usize = 8;

/// Packs the files below `root` in a folder of this name, unless one holds the seed.
pub(super) fn to_zip(root: &Path, name: &str, seed: &str) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut seal = Digest::new(SEAL);
    for path in list_files(root) {
        let file = root.join(&path);
        let bytes = std::fs::read(&file).or_cannot_read(&file)?;
        if seed.len() >= SHORTEST_SOUGHT_SEED && String::from_utf8_lossy(&bytes).contains(seed) {
            bail!("the kit's {} would give away the rubric's seed; take it out of that file", quoted(&path));
        }
        let entry = format!("{name}/{path}");
        seal = seal.field(&entry).field(crc32fast::hash(&bytes).to_le_bytes());
        zip.start_file(entry, SimpleFileOptions::DEFAULT).or_cannot("pack the kit")?;
        zip.write_all(&bytes).or_cannot("pack the kit")?;
    }
    zip.set_comment(seal.hex()).or_cannot("pack the kit")?;
    Ok(zip.finish().or_cannot("pack the kit")?.into_inner())
}

/// A kit's zip has a hash of its entries for a comment, so that it is replaced only if nobody has edited it.
pub(super) fn is_unchanged_kit(path: &Path) -> bool {
    let Some(mut zip) = std::fs::File::open(path).ok().and_then(|file| ZipArchive::new(file).ok()) else {
        return false;
    };
    let mut seal = Digest::new(SEAL);
    for index in 0..zip.len() {
        let Ok(entry) = zip.by_index_raw(index) else { return false };
        seal = seal.field(entry.name_raw()).field(entry.crc32().to_le_bytes());
    }
    zip.comment() == seal.hex().as_bytes()
}
