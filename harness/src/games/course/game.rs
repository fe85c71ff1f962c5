//! A course's game with its settings, as a results folder remembers it.

use std::ops::{Deref, DerefMut, RangeInclusive};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use umatobi_solver::{Graph, GraphPosition};

use super::process::{Code, GameProcess};
use super::wire::Traits;
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::parallel::lock;
use crate::text::{grouped, joined, quoted};

/// The values that `max_plies` may have.
pub const MAX_PLIES: RangeInclusive<u32> = 1..=10_000;

/// All that the tables need to know of a game. Only playing and drawing need its code too.
#[derive(Default, Serialize, Deserialize)]
pub struct CourseGame {
    pub name: String,
    /// The hash of all that its games depend on: its source, `imports` and `lower_wins`.
    pub hash: String,
    /// The hash of the packages that it imported when it was played. It is empty if there were none.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub imports: String,
    /// Whether it has no estimate of its own, and the lower score wins.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lower_wins: bool,
    /// The name of its copy under `games/`, and the file in there that is loaded.
    pub copy: String,
    pub file: String,
    /// How to play.
    pub about: String,
    pub settings: Vec<Setting>,
    /// The game is a draw once it has this many plies.
    pub max_plies: u32,
    /// Whether its start depends on the deal.
    pub dealt: bool,
    pub has_scores: bool,
    /// Whether its moves are names rather than numbers.
    pub has_named_moves: bool,
    /// The most plies in any of the random games that it was checked with.
    pub longest: u32,
    /// How many legal moves a position of those games had on average.
    #[serde(skip)]
    pub branching: f64,
    /// The path by which the user named it, for the commands that we suggest.
    #[serde(skip)]
    pub path: Option<String>,
    /// Processes that have the game loaded, and that nobody is using.
    #[serde(skip)]
    pub idle: Mutex<Vec<GameProcess>>,
    /// The runnable copy. A game from a results folder has none until it is restored.
    #[serde(skip)]
    pub code: OnceLock<Arc<Code>>,
    /// This is empty until solving has been tried, and then holds `None` if the game is too large.
    #[serde(skip)]
    pub solution: OnceLock<Option<Solved>>,
}

pub struct Solved {
    pub graph: Graph,
    /// The same in a file, for the workers of the agents that play from it.
    pub file: PathBuf,
}

/// One keyword argument of the game's `start`. Its values are whole numbers or strings.
#[derive(Clone, Serialize, Deserialize)]
pub struct Setting {
    pub name: String,
    pub value: Value,
    pub default: Value,
}

impl Setting {
    /// The setting as `key=value`.
    pub fn word(&self) -> String {
        format!("{}={}", self.name, self.value.as_str().map_or_else(|| self.value.to_string(), str::to_owned))
    }
}

impl CourseGame {
    pub const DEFAULT_MAX_PLIES: u32 = 1000;

    /// Makes the game run as this code, whose imports and estimate then count in its hash.
    pub fn adopt(&mut self, code: Code) {
        if code.lower_wins || !code.imports.is_empty() {
            self.hash = code.add_to(Digest::new("umatobi game").field(&self.hash)).hex();
        }
        if code.lower_wins {
            // The processes that run already still have the other estimate.
            lock(&self.idle).clear();
        }
        self.imports.clone_from(&code.imports);
        self.lower_wins = code.lower_wins;
        self.code = Arc::new(code).into();
    }

    /// The most positions that the game may have, if it is to be solved.
    pub fn budget(&self) -> usize {
        if self.file.ends_with(".py") { 1_000_000 } else { 5_000_000 }
    }

    pub fn solved(&self) -> Option<&Solved> {
        self.solution.get()?.as_ref()
    }

    /// The start of a deal in the game's solution, if it has one.
    pub fn solved_start(&self, deal: u64) -> Option<GraphPosition<'_>> {
        self.solved()?.graph.start(deal, self.max_plies)
    }

    /// A clause that says why the game has no solution.
    pub fn why_unsolved(&self) -> String {
        let deals =
            if self.dealt { " over the rounds that are played (play fewer, or add deal=N)" } else { "" };
        format!(
            "{} is too large for the budget of {} positions{deals}",
            quoted(&self.name),
            grouped(self.budget() as u64)
        )
    }

    /// The game's own settings as its table takes them: `size=6,rule=misere`.
    pub fn settings_text(&self) -> String {
        joined(self.settings.iter().map(Setting::word), ",")
    }

    pub fn code(&self) -> Result<&Arc<Code>> {
        self.code
            .get()
            .ok_or_else(|| Error::input(format!("the game {} cannot run here", quoted(&self.name))))
    }

    /// Starts a new process with the game loaded and configured.
    pub fn start(&self, watchdog: bool) -> Result<GameProcess> {
        Ok(self.start_from(self.code()?, watchdog)?.0)
    }

    pub(super) fn start_from(&self, code: &Arc<Code>, watchdog: bool) -> Result<(GameProcess, Traits)> {
        let (mut process, _) = GameProcess::load(code, watchdog)?;
        let traits =
            process.configure(self.settings.iter().map(|setting| (&setting.name, &setting.value)))?;
        Ok((process, traits))
    }

    /// Lends an idle process, or a new one.
    pub(super) fn borrow(&self) -> Result<Borrowed<'_>> {
        let idle = lock(&self.idle).pop();
        Ok(Borrowed { game: self, process: Some(idle.map_or_else(|| self.start(true), Ok)?) })
    }
}

/// A process that goes back among the idle ones when this is dropped, unless it has failed.
pub(super) struct Borrowed<'a> {
    game: &'a CourseGame,
    process: Option<GameProcess>,
}

impl Deref for Borrowed<'_> {
    type Target = GameProcess;

    fn deref(&self) -> &GameProcess {
        self.process.as_ref().expect("it is there until the drop")
    }
}

impl DerefMut for Borrowed<'_> {
    fn deref_mut(&mut self) -> &mut GameProcess {
        self.process.as_mut().expect("it is there until the drop")
    }
}

impl Drop for Borrowed<'_> {
    fn drop(&mut self) {
        lock(&self.game.idle).extend(self.process.take().filter(GameProcess::is_usable));
    }
}
