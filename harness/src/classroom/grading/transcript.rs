//! All that a bot did in its exam. It is kept, so that a bot plays only once.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::error::{Context, Result};
use crate::files;
use crate::games::Records;

#[derive(Default, Serialize, Deserialize)]
pub struct Transcript {
    /// Why it could not play at all.
    pub failure: Option<String>,
    /// What the compiler printed then.
    pub output: String,
    /// By label, or the reason that it was left out. Empty after a failure.
    pub labels: Vec<Result<Sitting, String>>,
}

/// A bot's games under one label.
#[derive(Serialize, Deserialize)]
pub struct Sitting {
    pub reproducible: bool,
    /// The stored form of the records against each of the panel.
    games: Vec<(Vec<u8>, u32)>,
}

impl Sitting {
    pub fn new(reproducible: bool, games: &[Records]) -> Sitting {
        Sitting {
            reproducible,
            games: games.iter().map(|records| (records.bytes().to_vec(), records.count())).collect(),
        }
    }

    pub fn games(&self) -> impl Iterator<Item = Records> {
        self.games.iter().map(|(bytes, count)| Records::from_bytes(bytes.clone(), *count))
    }
}

impl Transcript {
    pub fn failed(reason: String, output: String) -> Transcript {
        Transcript { failure: Some(reason), output, labels: Vec::new() }
    }

    /// `None` if it is missing or damaged. A checksum comes first.
    pub(super) fn load(path: &Path) -> Option<Transcript> {
        let bytes = std::fs::read(path).ok()?;
        let (checksum, json) = bytes.split_first_chunk()?;
        serde_json::from_slice(json).ok().filter(|_| *checksum == crc32fast::hash(json).to_le_bytes())
    }

    pub(super) fn save(&self, path: &Path) -> Result<()> {
        let json = serde_json::to_vec(self).or_cannot_write(path)?;
        files::replace(path, &[&crc32fast::hash(&json).to_le_bytes(), &json[..]].concat())
    }
}
