//! What is to be played: the tournament file, its checks, and the schedule.

mod document;
mod file;
mod limits;
pub mod names;
mod schedule;
mod source;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

pub use document::{Document, Value};
pub use file::read_games;
pub use limits::*;
pub use schedule::{GameId, GameNumber, Shard};
pub use source::{BotSource, Origin};

use crate::games::{Seed, Spec};

/// A tournament as it was asked for. Games and bots are kept in the order of the result files.
#[derive(Clone, Debug)]
pub struct Tournament {
    /// The tournament file, which no bot's copy may include.
    pub file: Option<PathBuf>,
    /// `None` asks for one to be drawn.
    pub seed: Option<Seed>,
    pub rounds: u32,
    /// Unless it is empty, only pairs with one of these bots play.
    pub gauntlet: BTreeSet<String>,
    /// Whether the tables and the page withhold what bots and compilers said, which may name people.
    pub anonymous: bool,
    pub games: BTreeMap<String, Spec>,
    pub bots: BTreeMap<String, BotSource>,
    pub limits: Limits,
}
