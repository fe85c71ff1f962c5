//! `tournament.json`: every setting resolved, and what was decided about each bot.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::path::Path;

use serde::{Deserialize, Serialize};
use umatobi_build::Program;
use umatobi_game::{
    GameFacts, GameId, GameRef, Limits, MEGABYTES, MILLISECONDS, MOST_BOTS, MOST_GAMES, PLAYING_MILLISECONDS,
    ROUNDS, Seed, Terms,
};
use umatobi_system::digest::is_hash;
use umatobi_system::files::is_inward;
use umatobi_system::text::quoted;
use umatobi_system::{Protection, names};

use crate::{Bracket, Shard};

/// The tournament that a results folder holds. It is written before any game, and a resumed run
/// keeps its seed and admissions, so that it plays the same games.
#[derive(Clone, Serialize, Deserialize)]
pub struct Manifest {
    /// The version of the whole folder's format.
    pub format: u32,
    /// The version of umatobi that last played here.
    pub program: String,
    pub seed: Seed,
    pub rounds: u32,
    #[serde(default, skip_serializing_if = "Contest::is_round_robin")]
    pub contest: Contest,
    pub gauntlet: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opponents: Option<u32>,
    #[serde(default)]
    pub anonymous: bool,
    /// Whether each version of a bot meets dice and cards of its own, as in a class's tournament.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub luck_by_version: bool,
    pub shard: Option<Shard>,
    pub limits: Limits,
    /// The version of Python that the course asks for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub python: Option<String>,
    pub sandbox: Sandbox,
    pub games: BTreeMap<String, GameFacts>,
    pub bots: BTreeMap<String, BotRecord>,
}

/// How it is decided who meets whom.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Contest {
    /// All pairs, unless `gauntlet` or `opponents` leaves some out.
    #[default]
    RoundRobin,
    /// Pairs are chosen as the ratings come in. So its games are those that the journal has, and none is missing.
    Ladder,
    Knockout(Bracket),
}

impl Contest {
    pub fn is_round_robin(&self) -> bool {
        *self == Contest::RoundRobin
    }

    pub fn bracket(&self) -> Option<&Bracket> {
        if let Contest::Knockout(bracket) = self { Some(bracket) } else { None }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Contest::RoundRobin => "round-robin",
            Contest::Ladder => "ladder",
            Contest::Knockout(_) => "knockout",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sandbox {
    /// This is false with `--no-sandbox`.
    pub wanted: bool,
    /// The weakest protection that was in force in any run.
    #[serde(flatten)]
    pub in_force: Protection,
}

/// What a results folder knows about one bot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BotRecord {
    /// The hash of its source.
    pub hash: String,
    pub options: String,
    /// A bot that could not be built has no copy.
    pub copy: Option<BotCopy>,
    /// Whether it plays under each label.
    pub games: BTreeMap<String, Admission>,
}

/// What the build and the trial decided about a bot under one label.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "status", rename_all = "kebab-case")]
pub enum Admission {
    Ok { reproducible: bool },
    LeftOut { reason: String },
}

impl Admission {
    pub fn plays(&self) -> bool {
        matches!(self, Admission::Ok { .. })
    }
}

impl BotRecord {
    pub fn plays(&self) -> bool {
        self.games.values().any(Admission::plays)
    }

    pub fn is_builtin(&self) -> bool {
        matches!(self.copy, Some(BotCopy { program: Program::Builtin { .. }, .. }))
    }

    /// Groups the labels in which something is amiss: by the reason that the bot is left out, and
    /// under `None` where it is not reproducible.
    pub fn remarks(&self) -> BTreeMap<Option<&str>, Vec<&str>> {
        let mut remarks: BTreeMap<_, Vec<&str>> = BTreeMap::new();
        for (label, admission) in &self.games {
            match admission {
                Admission::Ok { reproducible: true } => {}
                Admission::Ok { reproducible: false } => remarks.entry(None).or_default().push(label),
                Admission::LeftOut { reason } => remarks.entry(Some(&**reason)).or_default().push(label),
            }
        }
        remarks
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
    const LATEST_FORMAT: u32 = 3;

    /// The earliest format that holds such a tournament, so that as many releases as possible read the folder.
    pub fn format_for<'a>(contest: &Contest, mut games: impl Iterator<Item = &'a GameFacts>) -> u32 {
        let has_new_games = games.any(|game| game.has_luck() || game.payoff_range().is_some());
        if has_new_games || !contest.is_round_robin() { 3 } else { 2 }
    }

    pub fn has_payoffs(&self) -> bool {
        self.games.values().any(|game| game.payoff_range().is_some())
    }

    /// The name that a bot's streams under a label are derived from, if that is not its own.
    pub fn alias(&self, name: &str, label: &str) -> Option<String> {
        self.games[label].versioned(name, &self.bots[name].hash).filter(|_| self.luck_by_version)
    }

    pub fn terms<'a>(&'a self, label: &'a str, rounds: RangeInclusive<u32>) -> Terms<'a> {
        Terms { label: Some(label), ..Terms::new(&self.seed, self.limits, rounds) }
    }

    /// The bots' names. A bot's index in this list is its number.
    pub fn names(&self) -> Vec<&str> {
        self.bots.keys().map(String::as_str).collect()
    }

    pub fn labels(&self) -> Vec<&str> {
        self.games.keys().map(String::as_str).collect()
    }

    /// Whether the bot in each seat of a game is reproducible.
    pub fn are_reproducible(&self, id: &GameId) -> [bool; 2] {
        id.names
            .each_ref()
            .map(|name| self.bots[name].games[&id.label] == Admission::Ok { reproducible: true })
    }

    pub fn id(&self, game: GameRef) -> GameId {
        game.id(&self.labels(), &self.names())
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
        if format > Manifest::LATEST_FORMAT.into() {
            return Err(format!(
                "has format version {format}, from umatobi {}, but this umatobi reads up to version {}; install a newer one",
                quoted(&program),
                Manifest::LATEST_FORMAT
            ));
        }
        let manifest: Manifest = serde_json::from_slice(json).map_err(|error| damaged(error.to_string()))?;
        manifest.check().map_err(damaged)?;
        Ok(manifest)
    }

    fn check(&self) -> Result<(), String> {
        let Limits { move_ms, bank_ms, setup_ms, memory_mb, build_ms } = self.limits;
        let in_range = ROUNDS.contains(&self.rounds)
            && [setup_ms, build_ms].iter().all(|limit| MILLISECONDS.contains(limit))
            && [move_ms, bank_ms].iter().all(|limit| PLAYING_MILLISECONDS.contains(limit))
            && self.opponents.is_none_or(|count| (2..self.bots.len()).contains(&(count as usize)))
            && MEGABYTES.contains(&memory_mb)
            && self.python.iter().flat_map(|version| version.chars()).all(|c| c == '.' || c.is_ascii_digit())
            && self.contest.bracket().is_none_or(|bracket| {
                let mut seeded: Vec<&String> = bracket.seeding.iter().collect();
                seeded.sort();
                seeded.into_iter().eq(self.bots.keys())
            })
            && self.games.len() <= MOST_GAMES
            && self.bots.len() <= MOST_BOTS;
        if !in_range {
            return Err("a setting is out of range".into());
        }
        for label in self.games.keys() {
            names::check_label(label)?;
        }
        for (name, bot) in &self.bots {
            names::check("name", name)?;
            let runnable = bot.copy.is_some() || !bot.plays();
            if !runnable || !bot.games.keys().eq(self.games.keys()) || !is_hash(&bot.hash) {
                return Err(format!("the entry of {} is incomplete", quoted(name)));
            }
            if !bot.copy.as_ref().is_none_or(BotCopy::stays_inside) {
                return Err(format!("the copy of {} is given a path outside the folder", quoted(name)));
            }
        }
        Ok(())
    }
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
