//! A thorough look at a game that somebody has written, for `game check`.

use std::sync::Arc;

use umatobi_sdk::{Outcome, Seat};
use umatobi_solver::{Odds, Solved};
use umatobi_system::{Error, Result, Session};

use crate::custom::check::Thoroughness;
use crate::custom::engine::Engine;
use crate::custom::explore::{Playout, count_sequences};
use crate::custom::process::Line;
use crate::custom::readable::unreadable;
use crate::rules::Round;
use crate::setup::{GameSetup, Terms};
use crate::spec::GameSpec;

pub struct Audit {
    pub setup: GameSetup,
    /// The random games in which no fault was found.
    pub playouts: Vec<Playout>,
    /// Whether its default estimate favours the lower score.
    pub lower_wins: bool,
    engine: Arc<Engine>,
}

pub enum Size {
    /// The spec says not to solve it.
    Unknown,
    /// It has more positions than this, and so is not solved.
    Beyond(usize),
    /// `games` counts the possible games that the first player wins, loses and draws, unless they are too many.
    Solved { positions: usize, forecast: Outcome, games: Option<[u64; 3]> },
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

    pub fn size(&self, round: &Round) -> Size {
        if self.engine.solve == Some(false) {
            return Size::Unknown;
        }
        let start = self.engine.solved_start(round.deal.number.unwrap_or_default());
        let (Some(solution), Some(start)) = (&self.engine.solution, start) else {
            return Size::Beyond(self.engine.budget());
        };
        // With a weight of 1 on every move, the odds count whole games. Floats do that exactly below 2⁵³.
        let games = Odds::after(&start, 0, |_, weights| weights.fill(1.0))
            .map(|games| [games.win(Seat::First), games.loss(Seat::First), games.draw()]);
        let games = games.ok().filter(|games| games.iter().sum::<f64>() < 9e15);
        Size::Solved {
            positions: solution.graph.position_count(),
            forecast: start.forecast(),
            games: games.map(|games| games.map(|count| count as u64)),
        }
    }
}
