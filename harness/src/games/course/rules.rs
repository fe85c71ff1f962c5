//! Implements the game interface for a course's game.

use std::rc::Rc;
use std::sync::Arc;

use umatobi_sdk::Move;
use umatobi_solver::GraphPosition;

use super::boards::CourseBoards;
use super::game::CourseGame;
use super::position::CoursePosition;
use super::process::Line;
use super::{graph, solution};
use crate::error::Result;
use crate::games::marks::GameMarks;
use crate::games::record::Record;
use crate::games::rules::{Boards, Deal, Marker, Position, Round, Rules};
use crate::games::seed::Dealing;

pub struct CourseRules {
    pub game: Arc<CourseGame>,
    pub dealing: Dealing,
}

impl CourseRules {
    fn deal(&self, round: u32) -> Result<Deal> {
        match self.dealing.opening {
            0 => Ok(Deal::numbered(self.dealing.number(round), Vec::new())),
            _ => Ok(Rc::unwrap_or_clone(self.boards()?.deal(&[round])?.remove(0))),
        }
    }

    /// Where the bots take over in the solution's graph, if the game is solved.
    fn solved_opening(&self, round: u32) -> Option<GraphPosition<'_>> {
        let deal = self.game.solved().map(|_| self.dealing.number(round))?;
        solution::after_opening(self.game.solved_start(deal)?, deal, self.dealing.opening)
    }
}

impl Rules for CourseRules {
    fn round(&self, number: u32) -> Result<Round> {
        let deal = self.deal(number)?;
        let start: Rc<dyn Position> =
            Rc::new(CoursePosition::at(&self.game, &Line { deal: deal.number(), moves: Vec::new() })?);
        let position =
            if deal.opening.is_empty() { Rc::clone(&start) } else { start.after(&deal.opening)? };
        Ok(Round { number, deal, start, position })
    }

    fn boards(&self) -> Result<Box<dyn Boards + '_>> {
        Ok(Box::new(CourseBoards::new(&self.game, self.dealing)?))
    }

    fn marker(&self) -> Marker<'_> {
        let mark = |round, record: Record| solution::mark(self.solved_opening(round)?, record);
        // The journal holds the whole result, so a game that cannot be marked still counts.
        Box::new(move |round, record| mark(round, record).or(Some(GameMarks::unsolved(record.scores))))
    }

    fn losing_move(&self, round: u32, record: Record) -> Option<usize> {
        let mut position = self.solved_opening(round)?;
        let mut losing = None;
        for (place, &choice) in record.moves.iter().enumerate() {
            if position.forecast() != record.outcome {
                losing = Some(place);
            }
            position = position.follow(&[choice])?;
        }
        losing
    }

    fn probe(&self, round: u32, moves: &[Move]) -> Result<()> {
        let deal = self.deal(round)?;
        graph::probe(&self.game, &Line { deal: deal.number(), moves: [&deal.opening, moves].concat() })
    }
}
