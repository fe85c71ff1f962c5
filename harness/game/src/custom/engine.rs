//! A custom game as it runs: its facts, its processes and its solution.

use std::ops::{Deref, DerefMut};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use umatobi_solver::{Graph, GraphPosition};
use umatobi_system::Result;
use umatobi_system::parallel::lock;
use umatobi_system::text::quoted;

use super::legend::Legend;
use super::process::{Code, GameProcess};
use super::wire::Traits;
use crate::custom::facts::CustomFacts;

pub struct Engine {
    pub facts: CustomFacts,
    /// The runnable copy, or why a stored game has none.
    code: Result<Arc<Code>>,
    /// Processes that have the game loaded, and that nobody is using.
    idle: Mutex<Vec<GameProcess>>,
    /// There is none if the game is too large.
    pub solution: Option<SolvedGraph>,
    /// Whether it has none because `max_plies` would change what perfect play can expect.
    pub is_cut_short: bool,
    legend: OnceLock<Result<Legend>>,
}

pub struct SolvedGraph {
    pub graph: Graph,
    /// The same in a file, for the workers of the agents that play from it.
    pub file: PathBuf,
}

impl Deref for Engine {
    type Target = CustomFacts;

    fn deref(&self) -> &CustomFacts {
        &self.facts
    }
}

impl Engine {
    pub fn new(facts: CustomFacts, code: Result<Code>) -> Engine {
        Engine {
            facts,
            code: code.map(Arc::new),
            idle: Mutex::default(),
            solution: None,
            is_cut_short: false,
            legend: OnceLock::new(),
        }
    }

    /// The start of a deal in the game's solution, if it has one.
    pub fn solved_start(&self, deal: u64) -> Option<GraphPosition<'_>> {
        self.solution.as_ref()?.graph.start(deal, self.max_plies)
    }

    /// A clause that says why the game has no solution.
    pub fn why_unsolved(&self) -> String {
        if !self.is_cut_short {
            return self.facts.why_unsolved();
        }
        let (name, most) = (quoted(&self.name), self.max_plies);
        format!(
            "perfect play in {name} may last beyond max_plies={most}, which would change its odds (raise that)"
        )
    }

    /// How its grid is drawn. This is worked out when it is first needed.
    pub(super) fn legend(&self) -> Result<&Legend> {
        self.legend.get_or_init(|| Legend::infer(&mut *self.borrow()?)).as_ref().map_err(Clone::clone)
    }

    pub fn code(&self) -> Result<&Arc<Code>> {
        self.code.as_ref().map_err(Clone::clone)
    }

    /// Starts a new process with the game loaded and configured.
    pub fn start(&self, watchdog: bool) -> Result<GameProcess> {
        Ok(self.start_from(self.code()?, watchdog)?.0)
    }

    pub(super) fn start_from(&self, code: &Arc<Code>, watchdog: bool) -> Result<(GameProcess, Traits)> {
        let (mut process, _) = GameProcess::load(code, watchdog)?;
        let traits = process.configure(&self.settings)?;
        process.allows_chance = self.has_chance;
        Ok((process, traits))
    }

    /// Lends an idle process, or a new one.
    pub(super) fn borrow(&self) -> Result<Borrowed<'_>> {
        let idle = lock(&self.idle).pop();
        Ok(Borrowed { engine: self, process: Some(idle.map_or_else(|| self.start(true), Ok)?) })
    }

    pub(super) fn put_back(&self, mut process: GameProcess) {
        process.allows_chance = self.has_chance;
        process.begin_games(false);
        if process.is_usable() {
            lock(&self.idle).push(process);
        }
    }
}

/// A process that goes back among the idle ones when this is dropped, unless it has failed.
pub(super) struct Borrowed<'a> {
    engine: &'a Engine,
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
        self.engine.put_back(self.process.take().expect("it is there until the drop"));
    }
}
