//! Loads a game, and sets it up to be played.

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use umatobi_system::{Error, Result, Session};

use crate::custom::check::Thoroughness;
use crate::custom::engine::Engine;
use crate::custom::explore::Playout;
use crate::custom::rules::CustomRules;
use crate::custom::{load, solve};
use crate::facts::{GameFacts, Kind};
use crate::game::Game;
use crate::limits::Limits;
use crate::rules::Rules;
use crate::seed::{Dealing, Seed};
use crate::spec::{GameSpec, Source};

/// Everything that a played game depends on, but for its round and its two bots.
#[derive(Clone)]
pub struct GameSetup {
    pub label: String,
    pub game: Game,
    pub seed: Seed,
    pub limits: Limits,
    pub rules: Arc<dyn Rules>,
}

/// What a game is loaded for.
#[derive(Clone)]
pub struct Terms<'a> {
    /// Outside a tournament file, a game's label is its name.
    pub label: Option<&'a str>,
    pub seed: &'a Seed,
    pub limits: Limits,
    /// The rounds whose deals are to be solved.
    pub rounds: RangeInclusive<u32>,
    /// A file that the game's copy must not include.
    pub secret: Option<&'a Path>,
}

impl<'a> Terms<'a> {
    pub const NO_ROUNDS: RangeInclusive<u32> = RangeInclusive::new(1, 0);

    pub fn new(seed: &'a Seed, limits: Limits, rounds: RangeInclusive<u32>) -> Self {
        Terms { label: None, seed, limits, rounds, secret: None }
    }
}

impl GameSetup {
    /// Builds, checks and solves a game.
    pub fn load(spec: &GameSpec, terms: Terms, session: &Session) -> Result<GameSetup> {
        Ok(GameSetup::examine(spec, terms, Thoroughness::QUICK, session)?.0)
    }

    /// Also returns the random games that it was checked with.
    pub(crate) fn examine(
        spec: &GameSpec,
        terms: Terms,
        effort: Thoroughness,
        session: &Session,
    ) -> Result<(GameSetup, Vec<Playout>)> {
        let (facts, engine, playouts) = match &spec.0 {
            Source::Builtin(facts) => (facts.clone(), None, Vec::new()),
            Source::Custom(spec) => {
                let (facts, engine, playouts) =
                    load::load(spec, terms.secret, terms.limits, effort, session)?;
                (facts, Some(engine), playouts)
            }
        };
        Ok((GameSetup::solve(facts, engine, terms, session)?, playouts))
    }

    /// The same for a stored game, whose files lie among a results folder's `copies`.
    pub fn restore(facts: &GameFacts, copies: &Path, terms: Terms, session: &Session) -> Result<GameSetup> {
        let engine = facts.custom().map(|facts| load::restore(facts, copies, session)).transpose()?;
        GameSetup::solve(facts.clone(), engine, terms, session)
    }

    /// A stored game that could not be restored. Its games can be counted, but not drawn or marked.
    pub fn without_code(facts: &GameFacts, terms: Terms, cause: Error) -> GameSetup {
        let engine = facts.custom().map(|facts| Arc::new(Engine::new(facts.clone(), Err(cause))));
        let game = Game { facts: facts.clone(), engine };
        GameSetup::new(game, terms.label.unwrap_or(facts.name()), terms.seed, terms.limits)
    }

    /// The same game with other deals, which its solution need not hold.
    #[must_use]
    pub fn dealt_anew(&self, label: &str, seed: &Seed) -> GameSetup {
        GameSetup::new(self.game.clone(), label, seed, self.limits)
    }

    fn solve(
        facts: GameFacts,
        mut engine: Option<Engine>,
        terms: Terms,
        session: &Session,
    ) -> Result<GameSetup> {
        let label = terms.label.unwrap_or(facts.name()).to_owned();
        if let Some(engine) = &mut engine {
            solve::solve(engine, dealing(&facts, terms.seed, &label), terms.rounds, session)?;
        }
        Ok(GameSetup::new(Game { facts, engine: engine.map(Arc::new) }, &label, terms.seed, terms.limits))
    }

    fn new(game: Game, label: &str, seed: &Seed, limits: Limits) -> GameSetup {
        let dealing = dealing(&game, seed, label);
        let rules = match (&game.kind, game.engine.clone()) {
            (Kind::Builtin(settings), _) => (settings.info.rules)(settings, dealing),
            (_, engine) => Arc::new(CustomRules { engine: engine.expect("a custom game has one"), dealing }),
        };
        GameSetup { label: label.to_owned(), game, seed: seed.clone(), limits, rules }
    }
}

fn dealing(facts: &GameFacts, seed: &Seed, label: &str) -> Dealing {
    Dealing::new(seed, label, facts.fixed_deal, facts.opening, facts.deal_varies())
}
