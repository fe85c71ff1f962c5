//! What is to be played: the tournament file, and what a rubric shares with it.

mod course;
mod document;
mod file;
mod sections;
mod seeding;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::path::PathBuf;

pub use course::{COURSE_KEYS, read_course, submission_file};
pub use document::{Document, Value};
pub use file::{read_limits, read_seed, require_two_seeds};
pub use sections::{Weighted, read_weighted_bots, read_weighted_games};
use umatobi_build::BotSource;
use umatobi_game::{GameSetup, GameSpec, Limits, Seed, Terms};
use umatobi_results::Contest;
use umatobi_system::text::quoted;
use umatobi_system::{Course, Result, Session, names};

/// A tournament as it was asked for. Games and bots are kept in the order of the result files.
#[derive(Clone, Default)]
pub struct Tournament {
    /// The path of the tournament file. It holds the seed, so no bot's copy may include it.
    pub file: Option<PathBuf>,
    /// Without a seed, the run draws one.
    pub seed: Option<Seed>,
    pub rounds: u32,
    pub contest: Contest,
    /// The bots that a knockout's earlier standings do not name.
    pub unseeded: Vec<String>,
    /// Unless it is empty, only pairs with one of these bots play.
    pub gauntlet: BTreeSet<String>,
    /// If this is given, each bot meets about so many others.
    pub opponents: Option<u32>,
    /// Whether the tables and the page withhold what bots and compilers said, which may name people.
    pub anonymous: bool,
    /// Whether it takes its games from a class's rubric.
    pub is_of_class: bool,
    pub games: BTreeMap<String, GameSpec>,
    pub bots: BTreeMap<String, BotSource>,
    pub limits: Limits,
    pub course: Course,
}

impl Tournament {
    pub fn load_game(
        &self,
        label: &str,
        seed: &Seed,
        rounds: RangeInclusive<u32>,
        session: &Session,
    ) -> Result<GameSetup> {
        let terms =
            Terms { label: Some(label), seed, limits: self.limits, rounds, secret: self.file.as_deref() };
        GameSetup::load(&self.games[label], terms, session)
    }

    /// Warns of each seed, label and name that would give other games if it were typed again.
    pub fn lookalikes(&self) -> impl Iterator<Item = String> {
        let seed = self.seed.iter().filter_map(|seed| names::lookalike("the seed", seed.as_str()));
        let named = self.games.keys().chain(self.bots.keys());
        seed.chain(named.filter_map(|name| names::lookalike(&quoted(name), name)))
    }
}
