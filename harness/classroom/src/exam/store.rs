//! What grading keeps: each game in a journal, and each bot's trials in a file. Several shards may write here at once.
//!
//! Every key is a `Digest` of these fields.
//!
//! | Key | Fields |
//! | --- | --- |
//! | The conditions | The limits on play and the sandbox in 32 bits each, the packages, the Python, the adapter's hash |
//! | A bot's file | The conditions, `build_ms` in 32 bits, the bot's hash |
//! | A trial in that file | The game's spec, and the hash of its code |
//! | A pairing | The conditions, the seed, the label, the trial's key, the bot's hash, its attempt in 32 bits, and the opponent's name and hash |

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use umatobi_game::{GameSetup, Identity, Limits, Usage};
use umatobi_results::{Journal, Key, Writer};
use umatobi_system::digest::random_hex;
use umatobi_system::{BotError, Context, Digest, Result, files};

use crate::rubric::Rubric;

const JOURNAL: &str = "journal";
const TRIALS: &str = "trials";

pub struct Store {
    pub(super) folder: PathBuf,
    pub(super) journal: Journal,
    pub(super) writer: Writer,
    conditions: Digest,
    build_ms: u32,
    seed: String,
    /// Each label, with the key of its game's trial.
    labels: Vec<[String; 2]>,
    /// Each opponent's name and hash.
    panel: Vec<[String; 2]>,
}

/// What is known of one bot apart from its games.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Trials {
    /// This goes up when the teacher has the bot played again, which leaves its earlier games behind.
    pub attempt: u32,
    /// Why it does not build.
    pub failure: Option<BotError>,
    pub by_game: BTreeMap<String, Verdict>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Verdict {
    /// Whether it is reproducible, or else why it is left out.
    pub admission: Result<bool, BotError>,
    pub usage: Usage,
    /// What it did in its first failure that did not happen again in a fresh worker.
    pub first_retry: Option<String>,
}

impl Store {
    pub(super) fn open(
        folder: &Path,
        rubric: &Rubric,
        setups: &[GameSetup],
        panel: Vec<[String; 2]>,
        sandbox: bool,
    ) -> Result<Store> {
        let Limits { move_ms, bank_ms, setup_ms, memory_mb, build_ms } = rubric.limits;
        let adapter = rubric.expectations()?.adapter.map(|adapter| adapter.hash()).transpose()?;
        let conditions = Digest::new("umatobi class games")
            .field(
                [move_ms, bank_ms, setup_ms, memory_mb, sandbox.into()].map(u32::to_le_bytes).as_flattened(),
            )
            .field(rubric.packages.join(" "))
            .field(rubric.course.python.as_deref().unwrap_or_default())
            .field(adapter.unwrap_or_default());
        let label = |setup: &GameSetup| {
            let Identity { spec, code } = setup.game.identity();
            [
                setup.label.clone(),
                Digest::new("umatobi class trial").field(spec).field(code.unwrap_or_default()).hex(),
            ]
        };
        let journal = folder.join(JOURNAL);
        files::make_folder(&journal)?;
        Ok(Store {
            folder: folder.to_owned(),
            journal: Journal::load(&journal)?,
            writer: Writer::named(&journal, &unique_name()?),
            conditions,
            build_ms,
            seed: rubric.seed.as_str().to_owned(),
            labels: setups.iter().map(label).collect(),
            panel,
        })
    }

    /// Removes all games and trials.
    pub fn clear(folder: &Path) {
        for name in [JOURNAL, TRIALS, super::migration::FOLDER] {
            let _ = std::fs::remove_dir_all(folder.join(name));
        }
    }

    /// Takes in the games that have been written since the journal was last read.
    pub(super) fn refresh(&mut self) -> Result<()> {
        self.journal = Journal::load(&self.folder.join(JOURNAL))?;
        Ok(())
    }

    pub(super) fn trial_key(&self, label: usize) -> &String {
        &self.labels[label][1]
    }

    pub(super) fn key(&self, bot: &str, attempt: u32, label: usize, opponent: usize) -> Key {
        let game = self.labels[label].iter().fold(self.conditions.clone().field(&self.seed), Digest::field);
        let pair =
            self.panel[opponent].iter().fold(game.field(bot).field(attempt.to_le_bytes()), Digest::field);
        *pair.finish().first_chunk().expect("a digest is longer than a key")
    }

    /// A hash of all that any bot's games depend on.
    pub(super) fn digest(&self) -> Digest {
        let all = self.labels.iter().chain(&self.panel).flatten();
        all.fold(self.conditions.clone().field(&self.seed), Digest::field)
    }

    fn trials_file(&self, bot: &str) -> PathBuf {
        self.folder
            .join(TRIALS)
            .join(self.conditions.clone().field(self.build_ms.to_le_bytes()).field(bot).hex())
    }

    /// A file that is missing or damaged only costs the trials again.
    pub(super) fn trials(&self, bot: &str) -> Option<Trials> {
        serde_json::from_slice(&std::fs::read(self.trials_file(bot)).ok()?).ok()
    }

    pub(super) fn save_trials(&self, bot: &str, trials: &Trials) -> Result<()> {
        let file = self.trials_file(bot);
        let draft = file.with_extension(unique_name()?);
        files::write(&draft, serde_json::to_vec(trials).or_cannot_write(&file)?)?;
        std::fs::rename(draft, &file).or_cannot_write(&file)
    }
}

/// A name that no other shard has, on this machine or another.
fn unique_name() -> Result<String> {
    random_hex().or_cannot("name a file")
}
