//! What is to be played: the tournament file, its bots and limits, and how games are numbered.

mod document;
mod file;
mod game_id;
mod game_source;
mod limits;
pub mod names;
mod sections;
mod setup;
mod shard;
mod source;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

pub use document::{Document, Value};
pub use file::require_two_seeds;
pub use game_id::{GameId, GameNumber, GameRef};
pub use game_source::{CourseSource, GameSource};
pub use limits::*;
pub use sections::{Weighted, read_weighted_bots, read_weighted_games};
pub use setup::GameSetup;
pub use shard::Shard;
pub use source::{BotSource, Origin};

use crate::games::Seed;
use crate::text::quoted;

/// A tournament as it was asked for. Games and bots are kept in the order of the result files.
#[derive(Clone, Debug)]
pub struct Tournament {
    /// The path of the tournament file. It holds the seed, so no bot's copy may include it.
    pub file: Option<PathBuf>,
    /// Without a seed, the run draws one.
    pub seed: Option<Seed>,
    pub rounds: u32,
    /// Unless it is empty, only pairs with one of these bots play.
    pub gauntlet: BTreeSet<String>,
    /// If this is given, each bot meets about so many others.
    pub opponents: Option<u32>,
    /// Whether the tables and the page withhold what bots and compilers said, which may name people.
    pub anonymous: bool,
    pub games: BTreeMap<String, GameSource>,
    pub bots: BTreeMap<String, BotSource>,
    pub limits: Limits,
}

impl Tournament {
    /// Warns of each seed, label and name that would give other games if it were typed again.
    pub fn lookalikes(&self) -> impl Iterator<Item = String> {
        let seed = self.seed.iter().filter_map(|seed| names::lookalike("the seed", seed.as_str()));
        let named = self.games.keys().chain(self.bots.keys());
        seed.chain(named.filter_map(|name| names::lookalike(&quoted(name), name)))
    }
}
