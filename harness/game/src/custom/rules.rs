//! Implements the game interface for a custom game.

use std::rc::Rc;
use std::sync::Arc;

use umatobi_sdk::Move;
use umatobi_solver::{GraphPosition, Solved};
use umatobi_system::Result;

use super::boards::{CustomBoards, MOST_OPENINGS};
use super::engine::Engine;
use super::graph;
use super::position::CustomPosition;
use super::process::Line;
use crate::custom::boards::opening_move;
use crate::marks::GameMarks;
use crate::record::Record;
use crate::rules::{Boards, Deal, Marker, Position, Rules};
use crate::seed::{Dealing, opening_stream};
use crate::{Round, solution};

pub struct CustomRules {
    pub engine: Arc<Engine>,
    pub dealing: Dealing,
}

impl CustomRules {
    fn deal(&self, round: u32) -> Result<Deal> {
        if self.dealing.opening == 0 {
            return Ok(Deal::numbered(self.dealing.number(round), Vec::new()));
        }
        let mut boards = self.boards()?;
        boards.deal(&[round], &[])?;
        Ok(Deal::clone(&boards.deals()[0]))
    }

    /// Where the bots take over, if the game is solved. This plays the opening as the referee's boards do, but
    /// without the game's process.
    fn solved_opening(&self, round: u32) -> Option<GraphPosition<'_>> {
        let deal = self.engine.solution.as_ref().map(|_| self.dealing.number(round))?;
        let start = self.engine.solved_start(deal)?;
        if self.dealing.opening == 0 {
            return Some(start);
        }
        let mut stream = opening_stream(deal);
        (0..MOST_OPENINGS).find_map(|_| {
            (0..self.dealing.opening).try_fold(start, |position, _| {
                let after = position.after(opening_move(&mut stream, position.move_count()));
                after.outcome().is_none().then_some(after)
            })
        })
    }
}

impl Rules for CustomRules {
    fn game(&self, number: u32, deal: Option<u64>) -> Result<Round> {
        let secret = deal.filter(|_| self.engine.has_secrets);
        let deal = secret.map_or_else(|| self.deal(number), |deal| Ok(Deal::numbered(deal, Vec::new())))?;
        let line = Line { deal: deal.number.unwrap_or_default(), moves: Vec::new() };
        let start: Rc<dyn Position> = Rc::new(CustomPosition::at(&self.engine, line)?);
        let position =
            if deal.opening.is_empty() { Rc::clone(&start) } else { start.after(&deal.opening)? };
        Ok(Round { number, deal, start, position })
    }

    fn known_deals(&self, rounds: &[u32]) -> Vec<Rc<Deal>> {
        rounds.iter().map(|&round| Rc::new(Deal::numbered(self.dealing.number(round), Vec::new()))).collect()
    }

    fn boards(&self) -> Result<Box<dyn Boards + '_>> {
        Ok(Box::new(CustomBoards::new(&self.engine, self.dealing)?))
    }

    fn marker(&self) -> Marker<'_> {
        Box::new(|round, record| {
            let marks =
                self.solved_opening(round).and_then(|start| solution::mark(start, start.forecast(), record));
            // The journal holds the whole result, so a game that cannot be marked still counts.
            marks.or(Some(GameMarks::unsolved(record.scores)))
        })
    }

    fn losing_move(&self, round: u32, record: Record) -> Option<usize> {
        solution::losing_move(self.solved_opening(round)?, record)
    }

    fn probe(&self, deal: &Deal, moves: &[Move]) -> Result<()> {
        graph::probe(&self.engine, &Line::after(deal, moves))
    }
}
