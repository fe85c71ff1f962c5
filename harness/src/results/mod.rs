//! A results folder: the settings, the journal of finished games, the bots' copies and logs.
//! Every other file in it is derived from these.

mod chunk;
mod folder;
mod journal;
mod logs;
mod manifest;
mod opponents;
mod schedule;
#[cfg(test)]
mod tests;
mod usage;

use std::path::Path;

pub use folder::{Folder, LockedFolder, PUBLIC};
pub use journal::{Journal, Writer};
pub use logs::Logs;
pub use manifest::{Admission, BotCopy, BotRecord, Manifest, Sandbox};
pub use schedule::{Pair, Schedule};
pub use usage::Usages;

use self::folder::read_manifest;
use crate::error::Result;

/// A results folder with its manifest and the index of its journal loaded.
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

    /// Opens a `tournament.json` by any name. The rest of its folder need not be there.
    pub fn of_manifest(file: &Path) -> Result<Results> {
        let folder = Folder::around(file)?;
        Ok(Results { manifest: read_manifest(file)?, journal: Journal::load(&folder)?, folder })
    }

    /// How many of the tournament's games the journal has.
    pub fn played(&self) -> u64 {
        let schedules = self.manifest.schedules();
        schedules.map(|schedule| schedule.count(|pair| schedule.played(&self.journal, pair))).sum()
    }
}
