//! A results folder: the settings, the journal of finished games, the bots' copies and logs.
//! Every other file in it is derived from these.

mod bracket;
mod chunk;
mod folder;
mod journal;
mod logs;
mod manifest;
mod opponents;
mod schedule;
mod shard;
#[cfg(test)]
mod tests;
mod usage;

use std::ops::RangeInclusive;
use std::path::Path;

pub use bracket::{Bracket, Meeting};
pub use chunk::Key;
pub use folder::{Folder, LockedFolder, PUBLIC};
pub use journal::{Journal, Writer};
pub use logs::{LogKind, Logs};
pub use manifest::{Admission, BotCopy, BotRecord, Contest, Manifest, Sandbox};
pub use schedule::{Pair, Schedule};
pub use shard::Shard;
use umatobi_game::{GameSetup, Terms};
use umatobi_system::{Course, Result, Session};
pub use usage::Usages;

use self::folder::read_manifest;

/// A results folder with its manifest and the index of its journal loaded.
pub struct Results {
    pub folder: Folder,
    pub manifest: Manifest,
    pub journal: Journal,
}

impl Results {
    pub fn open(path: &Path) -> Result<Results> {
        let folder = Folder::open(path)?;
        Ok(Results { manifest: folder.manifest()?, journal: Journal::load(&folder.journal())?, folder })
    }

    /// Opens a `tournament.json` by any name. The rest of its folder need not be there.
    pub fn of_manifest(file: &Path) -> Result<Results> {
        let folder = Folder::around(file)?;
        Ok(Results { manifest: read_manifest(file)?, journal: Journal::load(&folder.journal())?, folder })
    }

    /// Loads a label's game from the folder's copy, with its solution for these rounds.
    pub fn restore(&self, label: &str, rounds: RangeInclusive<u32>, session: &Session) -> Result<GameSetup> {
        let terms = self.manifest.terms(label, rounds);
        let session =
            &session.for_course(&Course { python: self.manifest.python.clone(), ..session.course.clone() });
        GameSetup::restore(&self.manifest.games[label], &self.folder.game_copies(), terms, session)
    }

    /// The same, for a command that needs the game only for drawings and marks, and can do without.
    pub fn restore_for_marks(
        &self,
        label: &str,
        rounds: RangeInclusive<u32>,
        session: &Session,
    ) -> GameSetup {
        self.restore(label, rounds, session).unwrap_or_else(|cause| {
            session.console.warn(&format!("marks are left out: {cause}"));
            GameSetup::without_code(
                &self.manifest.games[label],
                self.manifest.terms(label, Terms::NO_ROUNDS),
                cause,
            )
        })
    }

    /// Loads every label's game for all its rounds, so that the tables can be derived.
    pub fn restore_for_tables(&self, session: &Session) -> Result<Vec<GameSetup>> {
        // Tables without marks must not replace whole ones for want of a sandbox.
        let is_strict = session.host.refuses_code()?;
        let restore = |label| {
            let rounds = 1..=self.manifest.rounds;
            if is_strict {
                self.restore(label, rounds, session)
            } else {
                Ok(self.restore_for_marks(label, rounds, session))
            }
        };
        self.manifest.labels().into_iter().map(restore).collect()
    }

    /// How many of the tournament's games the journal has.
    pub fn played(&self) -> u64 {
        let schedules = self.manifest.schedules();
        schedules.map(|schedule| schedule.count(|pair| schedule.played(&self.journal, pair))).sum()
    }
}
