//! A thorough look at a game that somebody has written, for `game check`.

use std::sync::Arc;

use umatobi_agents::Builtin;
use umatobi_sdk::Seat;
use umatobi_solver::{Census, Graph, Odds, Solved};
use umatobi_system::{Error, Result, Session};

use crate::custom::check::Thoroughness;
use crate::custom::engine::Engine;
use crate::custom::explore::{Playout, count_sequences};
use crate::custom::graph::with_views;
use crate::custom::process::Line;
use crate::custom::readable::unreadable;
use crate::setup::{GameSetup, Terms};
use crate::spec::GameSpec;
use crate::{Forecast, Round};

/// The most positions that are counted in a game with secrets, which is not solved.
const MOST_COUNTED: usize = 50_000;

pub struct Audit {
    pub setup: GameSetup,
    /// The random games in which no fault was found.
    pub playouts: Vec<Playout>,
    /// Whether its default estimate favours the lower score.
    pub lower_wins: bool,
    engine: Arc<Engine>,
}

pub enum Size {
    /// It is not solved for this reason, which is not its size.
    Unknown(String),
    /// It has more positions than this, and so is not solved.
    Beyond(usize),
    /// `games` counts the possible games that the first player wins, loses and draws, unless they are too many.
    Solved { positions: usize, forecast: Forecast, games: Option<[u64; 3]> },
}

/// What a small game's graph shows.
pub struct Survey {
    /// The nodes of its tree, unless a game can go on for ever or they are too many, and its positions.
    pub nodes: Option<Census>,
    pub positions: Census,
    /// In a game with secrets, the views in which a seat has a move to make.
    pub views: Option<usize>,
    pub random_play: Option<Odds>,
}

impl Audit {
    /// With `games`, it plays so many random games however long they take.
    pub fn new(
        spec: &GameSpec,
        terms: Terms,
        is_thorough: bool,
        games: Option<u32>,
        session: &Session,
    ) -> Result<Audit> {
        let effort = if is_thorough { Thoroughness::THOROUGH } else { Thoroughness::QUICK };
        let effort = games.map_or(effort, |games| Thoroughness {
            random_games: games as usize,
            is_exact: true,
            ..effort
        });
        let (setup, playouts) = GameSetup::examine(spec, terms, effort, session)?;
        let engine = setup.game.engine.clone().ok_or_else(|| {
            let name = spec.name();
            Error::input(format!(
                "{name} is built in, and needs no check; give the path of a game of your own"
            ))
        })?;
        Ok(Audit { setup, playouts, lower_wins: engine.lower_wins, engine })
    }

    /// Counts the sequences of exactly 1, 2, … `depth` moves after a round's opening.
    pub fn count_sequences(&self, round: &Round, depth: usize, advance: &dyn Fn(u64)) -> Result<Vec<u64>> {
        count_sequences(&self.engine, &Line::after(&round.deal, &[]), depth, advance)
    }

    /// What bots in other languages will not be able to read of the positions that they are sent.
    pub fn unreadable(&self, round: &Round) -> Result<Option<String>> {
        unreadable(&self.engine, &Line::after(&round.deal, &[]))
    }

    /// There is none unless the game is small.
    pub fn survey(&self, round: &Round) -> Result<Option<Survey>> {
        let line = Line::after(&round.deal, &[]);
        let survey = |graph: &Graph, views| {
            let start = graph.start(line.deal, self.engine.max_plies)?.follow(&line.moves)?;
            let random_play = Builtin::odds([Builtin::Random; 2], &start, 0).ok();
            Some(Survey { nodes: start.tree(), positions: graph.census(), views, random_play })
        };
        if !self.engine.has_secrets {
            return Ok(self.engine.solution.as_ref().and_then(|solution| survey(&solution.graph, None)));
        }
        Ok(with_views(&self.engine, &line, MOST_COUNTED)?
            .and_then(|(graph, views)| survey(&graph, Some(views))))
    }

    pub fn size(&self, round: &Round) -> Size {
        if self.engine.solve == Some(false) || self.engine.has_secrets || self.engine.is_cut_short {
            return Size::Unknown(self.engine.why_unsolved());
        }
        let start = self.engine.solved_start(round.deal.number.unwrap_or_default());
        let (Some(solution), Some(start)) = (&self.engine.solution, start) else {
            return Size::Beyond(self.engine.budget());
        };
        // With a weight of 1 on every move, the odds count whole games. Floats do that exactly below 2⁵³.
        let games = start
            .expectations()
            .is_none()
            .then(|| Odds::after(&start, 0, |_, weights| weights.fill(1.0)).ok());
        let games =
            games.flatten().map(|games| [games.win(Seat::First), games.loss(Seat::First), games.draw()]);
        let games = games.filter(|games| games.iter().sum::<f64>() < 9e15);
        Size::Solved {
            positions: solution.graph.position_count(),
            forecast: Forecast::of(&start, self.engine.payoff_range),
            games: games.map(|games| games.map(|count| count as u64)),
        }
    }
}
