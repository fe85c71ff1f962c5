//! A results folder: the settings, the journal of finished games, the bots' copies and logs.
//! Every other file in it is derived from these.

mod chunk;
mod folder;
mod journal;
mod logs;
mod manifest;
mod pairing;
mod usage;

use std::path::Path;

pub use folder::{Folder, LockedFolder};
pub use journal::{Journal, Writer};
pub use logs::Logs;
pub use manifest::{BotCopy, BotRecord, Manifest, Sandbox};
pub use pairing::{Field, Key, Pairing};
pub use usage::Usages;

use crate::error::Result;

/// A results folder as it stands.
pub struct Results {
    pub folder: Folder,
    pub manifest: Manifest,
    pub journal: Journal,
}

impl Results {
    pub fn open(path: &Path) -> Result<Results> {
        let folder = Folder::open(path)?;
        Ok(Results { manifest: folder.manifest()?, journal: Journal::load(&folder)?, folder })
    }

    /// How many of the tournament's games the journal has.
    pub fn played(&self) -> u64 {
        let of = |field: Field| {
            let runs = field.pairings().flat_map(|pairing| self.journal.covered(pairing.key, field.games()));
            runs.map(|run| run.len() as u64).sum::<u64>()
        };
        self.manifest.fields().map(of).sum()
    }
}
