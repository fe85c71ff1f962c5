//! `tournament.json`: every setting resolved, and what was decided about each bot.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::arena::{GameSetup, Verdict};
use crate::bots::Program;
use crate::files::is_inward;
use crate::games::{Seed, Spec};
use crate::system::Protection;
use crate::text::quoted;
use crate::tournament::{Limits, MEGABYTES, MILLISECONDS, MOST_BOTS, MOST_GAMES, ROUNDS, Shard, names};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    /// The version of the whole folder's format.
    pub format: u32,
    /// The version of umatobi that last played here.
    pub program: String,
    pub seed: Seed,
    pub rounds: u32,
    pub gauntlet: BTreeSet<String>,
    #[serde(default)]
    pub anonymous: bool,
    pub shard: Option<Shard>,
    pub limits: Limits,
    pub sandbox: Sandbox,
    pub games: BTreeMap<String, Spec>,
    pub bots: BTreeMap<String, BotRecord>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sandbox {
    /// False with `--no-sandbox`.
    pub wanted: bool,
    /// The least that was in force in any run.
    #[serde(flatten)]
    pub in_force: Protection,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BotRecord {
    /// Of its source.
    pub hash: String,
    pub options: String,
    /// `None` if it could not be built.
    pub copy: Option<BotCopy>,
    /// By label.
    pub games: BTreeMap<String, Verdict>,
}

impl BotRecord {
    /// As [`BotSource::given_options`](crate::tournament::BotSource::given_options).
    pub fn given_options(&self) -> &str {
        if matches!(self.copy, Some(BotCopy { program: Program::Builtin { .. }, .. })) {
            ""
        } else {
            &self.options
        }
    }
}

/// The runnable copy of a bot under `bots/`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BotCopy {
    #[serde(flatten)]
    pub program: Program,
    /// The hash of the copy's files, which is also the name of its folder. A built-in has none.
    pub folder: Option<String>,
}

impl Manifest {
    pub const FORMAT: u32 = 1;

    pub fn event(&self, label: &str) -> GameSetup {
        GameSetup {
            label: label.to_owned(),
            spec: self.games[label].clone(),
            seed: self.seed.clone(),
            limits: self.limits,
        }
    }

    /// The file may have been edited, or sent by a stranger, so nothing in it is taken on trust.
    pub(super) fn parse(json: &[u8]) -> Result<Manifest, String> {
        #[derive(Deserialize)]
        struct Version {
            format: u64,
            program: String,
        }
        let damaged = |error| format!("is damaged, or not umatobi's: {error}");
        let Version { format, program } =
            serde_json::from_slice(json).map_err(|error| damaged(error.to_string()))?;
        if format > Manifest::FORMAT.into() {
            return Err(format!(
                "has format version {format}, from umatobi {}, but this umatobi reads up to version {}; install a newer one",
                quoted(&program),
                Manifest::FORMAT
            ));
        }
        let manifest: Manifest = serde_json::from_slice(json).map_err(|error| damaged(error.to_string()))?;
        manifest.check().map_err(damaged)?;
        Ok(manifest)
    }

    fn check(&self) -> Result<(), String> {
        let Limits { move_ms, setup_ms, memory_mb, build_ms } = self.limits;
        let in_range = ROUNDS.contains(&self.rounds)
            && [move_ms, setup_ms, build_ms].iter().all(|limit| MILLISECONDS.contains(limit))
            && MEGABYTES.contains(&memory_mb)
            && self.games.len() <= MOST_GAMES
            && self.bots.len() <= MOST_BOTS;
        if !in_range {
            return Err("a setting is out of range".into());
        }
        self.games.keys().try_for_each(|label| names::check("label", label))?;
        for (name, entrant) in &self.bots {
            names::check("name", name)?;
            let runnable = entrant.copy.is_some() || !entrant.games.values().any(Verdict::plays);
            if !runnable || !entrant.games.keys().eq(self.games.keys()) || !is_hash(&entrant.hash) {
                return Err(format!("the entry of {} is incomplete", quoted(name)));
            }
            if !entrant.copy.as_ref().is_none_or(BotCopy::stays_inside) {
                return Err(format!("the copy of {} is given a path outside the folder", quoted(name)));
            }
        }
        Ok(())
    }
}

fn is_hash(text: &str) -> bool {
    text.len() >= 16 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

impl BotCopy {
    fn stays_inside(&self) -> bool {
        self.folder.as_deref().is_none_or(is_hash)
            && match &self.program {
                Program::Builtin { .. } => true,
                Program::Plugin { file } | Program::Python { file } => is_inward(Path::new(file)),
                Program::Command { words } => !words.is_empty(),
            }
    }
}
