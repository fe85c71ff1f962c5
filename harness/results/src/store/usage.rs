//! The time and memory that bots used. They differ from run to run, so they are kept beside the
//! games and not among them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use umatobi_game::Usage;
use umatobi_system::digest::hex;
use umatobi_system::{Context, Result};

use super::chunk::Key;
use super::folder::{Folder, LockedFolder};

const FILE: &str = "journal/usage.json";

/// What each bot used under each label, filed under `Schedule::bot_key`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Usages(BTreeMap<String, Usage>);

impl Usages {
    /// No result depends on these, so a file that cannot be read only leaves cells empty.
    pub fn load(folder: &Folder) -> Usages {
        let path = Some(folder.path().join(FILE)).filter(|path| path.is_file() && !path.is_symlink());
        path.and_then(|path| serde_json::from_slice(&std::fs::read(path).ok()?).ok()).unwrap_or_default()
    }

    pub fn save(&self, folder: &LockedFolder) -> Result<()> {
        let path = folder.path().join(FILE);
        umatobi_system::files::replace(&path, &serde_json::to_vec(self).or_cannot_write(&path)?)
    }

    pub fn get(&self, key: Key) -> Usage {
        self.0.get(&hex(&key)).copied().unwrap_or_default()
    }

    pub fn entry(&mut self, key: Key) -> &mut Usage {
        self.0.entry(hex(&key)).or_default()
    }

    pub fn absorb(&mut self, other: Usages) {
        for (key, usage) in other.0 {
            self.0.entry(key).or_default().add(usage);
        }
    }
}
