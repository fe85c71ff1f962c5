//! From a bot's source to a process: [`find`] picks the bot among some files, [`stage`] copies and hashes
//! them, [`Builder`] compiles the copy, and [`BuiltBot::launch`] says how to start the result.

pub mod adapter;
mod builder;
pub mod cache;
mod command;
mod compilations;
mod compiler;
mod copy;
mod crates;
mod encoding;
pub mod find;
mod game;
mod java;
mod language;
mod launch;
mod letter_case;
mod manifest;
pub mod module;
mod notebook;
mod prebuilt;
mod registry;
mod runtime;
mod scaffold;
mod shipped;
mod source;
mod stage;
mod stored;
mod support;
mod toolchain;
mod trace;

use std::path::PathBuf;

pub use builder::{BUILD_NOTE, Builder};
pub use compilations::Profile;
pub use copy::{
    MOST_BYTES, MOST_FILES, copy_file, copy_folder, copy_name, hash_folder, is_clutter, list_files,
};
pub use crates::{default_manifest, write_sdk};
pub use game::{BuiltGame, build_game, game_launch, stage_game};
pub use language::{Language, is_source};
pub use letter_case::explain_letter_case;
pub use scaffold::{GameKind, Starter, scaffold_game};
use serde::{Deserialize, Serialize};
pub use shipped::is_shipped;
pub use source::{BotSource, Origin};
pub use stage::{SourceCopy, require_tools, stage};
pub use stored::{restore_copy, store_copy};
pub use toolchain::python;
pub use trace::tidy_trace;
use umatobi_agents::Builtin;

/// A bot that is ready to start.
#[derive(Clone, Debug)]
pub struct BuiltBot {
    pub program: Program,
    pub options: String,
    /// The bot's own copy of its files, in scratch space.
    pub folder: PathBuf,
}

impl BuiltBot {
    /// A built-in agent, which has no files. `folder` must be empty.
    pub fn builtin(agent: Builtin, folder: PathBuf) -> BuiltBot {
        BuiltBot {
            program: Program::Builtin { agent: agent.name().into() },
            options: agent.options(),
            folder,
        }
    }

    /// The built-in agent that this is, if it is one. Its options are not filled in.
    pub fn agent(&self) -> Option<Builtin> {
        if let Program::Builtin { agent } = &self.program { Builtin::named(agent) } else { None }
    }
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
