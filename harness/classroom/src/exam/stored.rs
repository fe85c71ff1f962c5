//! A bot's games for its grade. They are kept in the class folder, so that a bot plays only once.

use std::path::Path;

use serde::{Deserialize, Serialize};
use umatobi_commands::panel::Evaluation;
use umatobi_system::{BotError, Context, Result, files};

/// One bot's evaluation under every label of the rubric.
#[derive(Default, Serialize, Deserialize)]
pub struct Evaluations {
    /// Why the bot could not play at all, and what the compiler printed then.
    pub failure: Option<String>,
    pub output: String,
    /// For each label, the bot's games or the reason that it was left out. It is empty after a failure.
    pub labels: Vec<Result<Evaluation, String>>,
    /// Whether it never crashed while it loaded, as it would for want of a package.
    #[serde(default)]
    pub could_start: bool,
}

impl Evaluations {
    pub fn failed(error: BotError) -> Evaluations {
        Evaluations { failure: Some(error.reason), output: error.output, ..Evaluations::default() }
    }

    pub(super) fn started() -> Evaluations {
        Evaluations { could_start: true, ..Evaluations::default() }
    }

    /// Why the bot did not play under some label, if it did not.
    pub fn first_problem(&self) -> Option<&String> {
        self.failure.as_ref().or(self.labels.iter().find_map(|label| label.as_ref().err()))
    }

    /// Whether a file holds games that need not be played again. A bot that could not start is tried again,
    /// as what it lacked may have been installed since.
    pub(super) fn are_final(path: &Path) -> bool {
        Evaluations::load(path)
            .is_some_and(|stored| stored.could_start || stored.labels.iter().all(Result::is_ok))
    }

    /// Returns `None` if the file is missing or damaged. It holds a checksum, and then JSON.
    pub(super) fn load(path: &Path) -> Option<Evaluations> {
        let bytes = std::fs::read(path).ok()?;
        let (checksum, json) = bytes.split_first_chunk()?;
        serde_json::from_slice(json).ok().filter(|_| *checksum == crc32fast::hash(json).to_le_bytes())
    }

    pub(super) fn save(&self, path: &Path) -> Result<()> {
        let json = serde_json::to_vec(self).or_cannot_write(path)?;
        files::replace(path, &[&crc32fast::hash(&json).to_le_bytes(), &json[..]].concat())
    }
}
