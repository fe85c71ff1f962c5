//! A game once it is loaded.

use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use umatobi_agents::{Builtin, Lookahead, Mcts};
use umatobi_build::{GameKind, Starter, restore_copy, store_copy};
use umatobi_solver::Odds;
use umatobi_system::text::quoted;
use umatobi_system::{BotError, Error, Fault, Host, Result};

use crate::custom::engine::Engine;
use crate::facts::GameFacts;
use crate::ply::Round;
use crate::solution::within;

/// It has been built, checked and, if it is small enough, solved. It never changes.
#[derive(Clone)]
pub struct Game {
    pub facts: GameFacts,
    /// A built-in game needs none.
    pub(crate) engine: Option<Arc<Engine>>,
}

impl Deref for Game {
    type Target = GameFacts;

    fn deref(&self) -> &GameFacts {
        &self.facts
    }
}

impl Game {
    /// Whether every position has its solution.
    pub fn is_solved(&self) -> bool {
        self.why_unsolved().is_none()
    }

    /// Whether perfect play makes each start a win, a draw or a loss.
    pub fn has_forecasts(&self) -> bool {
        self.is_solved() && !self.has_chance() && self.payoff_range().is_none()
    }

    fn why_unsolved(&self) -> Option<String> {
        self.engine.as_ref().filter(|engine| engine.solution.is_none()).map(|engine| engine.why_unsolved())
    }

    /// Fails, for a command that cannot do without the solution, unless there is one.
    pub fn require_solution(&self) -> Result<()> {
        let Some(cause) = self.why_unsolved() else { return Ok(()) };
        Err(Error::input(format!(
            "this needs a solved game, and {cause}. Measure the agents lookahead:depth=N and mcts:playouts=N with `umatobi compare` instead; `umatobi match` marks the endgame"
        )))
    }

    /// Fails unless a built-in agent can play this game.
    pub fn admit(&self, agent: Builtin) -> Result<(), BotError> {
        if agent.looks_ahead() && self.custom().is_some_and(|facts| facts.has_secrets && !facts.has_guess) {
            let reason = format!(
                "{} looks ahead, and {} has secrets but no `guess`; give the game one, or use random",
                agent.name(),
                quoted(self.name())
            );
            return Err(BotError::new(Fault::Unsupported, reason));
        }
        let Some(cause) = self.why_unsolved().filter(|_| agent.needs_solution()) else { return Ok(()) };
        let reason =
            format!("it needs a solved game, and {cause}; use lookahead:depth=N or mcts:playouts=N instead");
        Err(BotError::new(Fault::Unsupported, reason))
    }

    /// Whether a built-in agent's effort has no bound that we know, as it searches or works with code from outside.
    pub fn is_open_ended_for(&self, agent: Builtin) -> bool {
        agent.searches() || self.engine.is_some() && agent != Builtin::Random
    }

    /// Whether a built-in agent is sure to play one deal in the same way under every seed.
    pub fn is_fixed_for(&self, agent: Builtin) -> bool {
        self.engine.is_none() && matches!(agent, Builtin::Greedy | Builtin::DpOptimal)
    }

    /// The agent that looks ahead as far as about this many positions a move allow, before any pruning.
    /// A game with very many moves has none but `greedy`.
    pub fn lookahead_within(&self, positions: f64) -> Option<Builtin> {
        // Nothing is pruned under chance, and each guess is a search of its own.
        let positions = if self.has_luck() { positions / 10.0 } else { positions };
        let branching = self.custom()?.branching.max(2.0);
        let depth = (2..).take_while(|&depth| branching.powi(depth) <= positions).last()?;
        Some(Builtin::Lookahead(Lookahead { depth: depth as u32 }))
    }

    /// The strongest built-in agent that answers a person within a second or so, even in a Python game.
    pub fn sparring_partner(&self) -> Builtin {
        let search = self.lookahead_within(20_000.0).unwrap_or(Builtin::Greedy);
        let search = if self.has_secrets() { Builtin::Mcts(Mcts::DEFAULT) } else { search };
        [Builtin::DpOptimal, search]
            .into_iter()
            .find(|&agent| self.admit(agent).is_ok())
            .unwrap_or(Builtin::Random)
    }

    /// The payoffs that some odds promise, by seat.
    pub fn expected_payoffs(&self, odds: Odds) -> Option<[f64; 2]> {
        let range = self.payoff_range()?;
        Some(odds.expectations?.map(|expected| within(range, expected)))
    }

    /// The exact odds of two agents, given by seat, from this round's start. A random opening is averaged
    /// over, unless `deal=N` fixes it.
    pub fn odds(&self, round: &Round, agents: [Builtin; 2]) -> Result<Odds> {
        match self.fixed_deal {
            Some(_) => round.position.odds(0, agents),
            None => round.start.odds(self.opening, agents),
        }
    }

    /// The bot that a beginner starts from in this game.
    pub fn starter(&self) -> Starter {
        self.custom().map_or(Starter::ThreeGames, |facts| Starter::AnyGame {
            kind: match (facts.has_secrets, facts.has_chance) {
                (true, _) => GameKind::Cards,
                (_, true) => GameKind::Dice,
                _ => GameKind::Board,
            },
            name: facts.name.clone(),
            spec: self.brief(),
            about: facts.about.clone(),
        })
    }

    /// Whether `umatobi.practice` can play it.
    pub fn runs_in_python(&self) -> bool {
        self.custom().is_none_or(|facts| facts.is_python())
    }

    /// Keeps whatever files it has among a results folder's `copies`.
    pub fn store(&self, copies: &Path) -> Result<()> {
        let Some(engine) = &self.engine else { return Ok(()) };
        store_copy(&engine.code()?.launch.folder, &engine.program(), copies).map(drop)
    }
}

impl GameFacts {
    /// Takes whatever files it has from one folder's copies to another's. Returns whether they were intact.
    pub fn copy_files(&self, from: &Path, to: &Path, host: &Host) -> Result<bool> {
        let Some(facts) = self.custom() else { return Ok(true) };
        let Some(folder) = restore_copy(from, &facts.copy, &facts.program(), host)? else { return Ok(false) };
        store_copy(&folder, &facts.program(), to).map(|_| true)
    }
}
