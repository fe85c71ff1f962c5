//! From a source to a runnable copy: take the files, hash them, build them, start them.

mod build;
mod cache;
mod compiler;
mod copy;
mod crates;
mod launch;
mod scaffold;
mod stage;
mod toolchain;
mod trace;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub use build::Builder;
pub use copy::{copy_folder, hash_folder};
pub use crates::write_sdk;
pub use scaffold::{Language, scaffold};
pub use stage::{Staged, stage};
pub use trace::tidy_trace;

use crate::error::Error;

/// A bot that is ready to start.
#[derive(Clone, Debug)]
pub struct Bot {
    pub program: Program,
    pub options: String,
    /// The bot's own copy of its files, in scratch space.
    pub folder: PathBuf,
}

/// How a bot's copy is started. Files are named from the copy's folder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Program {
    Builtin { agent: String },
    Plugin { file: String },
    Python { file: String },
    Command { words: Vec<String> },
}

/// Why a bot cannot play at all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unfit {
    /// One line.
    pub reason: String,
    /// What the compiler, or the bot, printed.
    pub output: String,
}

impl Unfit {
    pub fn new(reason: impl AsRef<str>) -> Unfit {
        Unfit { reason: crate::text::excerpt(reason.as_ref(), 500), output: String::new() }
    }

    /// The reason, and below it the start of the output.
    pub fn explained(&self) -> String {
        const SHOWN: usize = 30;
        let mut lines = self
            .output
            .trim_end()
            .lines()
            .map(|line| format!("\n    {}", line.chars().take(300).collect::<String>()));
        let shown: String = lines.by_ref().take(SHOWN).collect();
        match lines.count() {
            0 => format!("{}{shown}", self.reason),
            more => format!(
                "{}{shown}\n    … and {}",
                self.reason,
                crate::text::counted(more as u64, "more line")
            ),
        }
    }
}

/// Keeps a bot's own faults apart from ours, which are never held against it.
#[derive(Debug)]
pub enum Setback {
    Bot(Unfit),
    Harness(Error),
}

impl Setback {
    pub fn bot(reason: impl AsRef<str>) -> Setback {
        Setback::Bot(Unfit::new(reason))
    }

    /// Lets `?` pass on our errors and leave the bot's to be looked at.
    pub fn split<T>(result: Result<T, Setback>) -> Result<Result<T, Unfit>, Error> {
        match result {
            Ok(value) => Ok(Ok(value)),
            Err(Setback::Bot(unfit)) => Ok(Err(unfit)),
            Err(Setback::Harness(error)) => Err(error),
        }
    }
}

impl From<Error> for Setback {
    fn from(error: Error) -> Setback {
        Setback::Harness(error)
    }
}
