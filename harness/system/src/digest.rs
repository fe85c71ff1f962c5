//! SHA-256 over length-prefixed fields, so that no two lists of fields give the same input.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use sha2::{Digest as _, Sha256};
use unicode_normalization::UnicodeNormalization;

/// A hash that is built up field by field, to identify a bot, a game or a file.
#[derive(Clone)]
pub struct Digest(Sha256);

impl Digest {
    /// `purpose` is the first field. It keeps hashes that serve different purposes from colliding.
    pub fn new(purpose: &str) -> Digest {
        Digest(Sha256::new()).field(purpose)
    }

    #[must_use]
    pub fn field(mut self, bytes: impl AsRef<[u8]>) -> Digest {
        self.0.update((bytes.as_ref().len() as u64).to_le_bytes());
        self.0.update(bytes);
        self
    }

    /// Adds a file's content as one field, without reading it all into memory.
    pub fn file(mut self, path: &Path) -> io::Result<Digest> {
        let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
        self.0.update(file.get_ref().metadata()?.len().to_le_bytes());
        while let block @ [_, ..] = file.fill_buf()? {
            self.0.update(block);
            let length = block.len();
            file.consume(length);
        }
        Ok(self)
    }

    pub fn finish(self) -> [u8; 32] {
        self.0.finalize().into()
    }

    pub fn hex(self) -> String {
        hex(&self.finish())
    }
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Makes a safe file name of any name: a short readable part, and a hash that keeps it unique.
pub fn file_name(name: &str) -> String {
    let plain: String = name.nfkd().filter(char::is_ascii).collect();
    let words = plain.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut slug = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    slug.truncate(24);
    let slug = if slug.is_empty() { "bot" } else { slug.trim_end_matches('-') };
    format!("{slug}-{}", &Digest::new("umatobi file name").field(name).hex()[..12])
}

/// Draws 128 bits from the system.
pub fn random_hex() -> io::Result<String> {
    let mut bits = [0; 16];
    getrandom::fill(&mut bits).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(hex(&bits))
}

pub fn is_hash(text: &str) -> bool {
    text.len() >= 16 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
