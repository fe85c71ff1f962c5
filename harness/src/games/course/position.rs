//! One position of a course's game. It holds all that the game said about it, and the line that
//! leads there, so any process can carry on from it.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::rc::Rc;
use std::sync::Arc;

use umatobi_sdk::Move;

use super::game::CourseGame;
use super::process::{GameProcess, Line};
use super::proof::prove;
use super::reply::{MIXED, View};
use crate::error::Result;
use crate::games::marks::Proof;
use crate::games::rules::{Grid, Position, Solution, Status};
use crate::text::printable_lines;

pub struct CoursePosition {
    game: Arc<CourseGame>,
    line: Line,
    status: Status,
    view: View,
}

impl CoursePosition {
    /// Makes the position in a slot from what the game said about it, which must agree with itself.
    pub fn new(
        game: &Arc<CourseGame>,
        process: &mut GameProcess,
        slot: usize,
        status: Status,
        view: View,
    ) -> Result<Self> {
        if view.has_named_moves.is_some_and(|are_names| are_names != game.has_named_moves) {
            return Err(process.fault(slot, "legal_moves", MIXED));
        }
        if !status.is_cut_off && view.moves.len() != status.move_count as usize {
            return Err(process.fault(
                slot,
                "legal_moves",
                "lists other moves when it is asked again; make them depend on the position alone",
            ));
        }
        let line = process.line(slot).cloned().unwrap_or_default();
        Ok(CoursePosition { game: Arc::clone(game), line, status, view })
    }

    /// Asks the game about the position at the end of a line, with its picture.
    pub fn at(game: &Arc<CourseGame>, line: &Line) -> Result<Self> {
        let mut process = game.borrow()?;
        // Games are followed move by move, so slot 0 mostly holds the position before this one.
        let held =
            process.line(0).filter(|held| held.deal == line.deal && line.moves.starts_with(&held.moves));
        let known = held.map(|held| held.moves.len()).filter(|&known| known < line.moves.len());
        if known.is_none() {
            process.start(0, line.deal);
        }
        let moves = &line.moves[known.unwrap_or(0)..];
        moves.iter().for_each(|&choice| process.after(0, 0, choice));
        process.ask_view(0, true);
        let (status, view) = process.run(|reply| {
            let mut status = known.is_none().then(|| reply.status()).transpose()?;
            for _ in moves {
                status = Some(reply.played()?.0);
            }
            Ok((status.expect("there was a start or a move"), reply.view(true)?))
        })?;
        CoursePosition::new(game, &mut process, 0, status.within(line.moves.len(), game.max_plies), view)
    }
}

impl Position for CoursePosition {
    fn status(&self) -> Status {
        self.status
    }

    fn scores(&self) -> Option<[i32; 2]> {
        self.view.scores
    }

    fn after(&self, moves: &[Move]) -> Result<Rc<dyn Position>> {
        let line = Line { deal: self.line.deal, moves: [&self.line.moves, moves].concat() };
        Ok(Rc::new(CoursePosition::at(&self.game, &line)?))
    }

    fn names(&self) -> Option<&[String]> {
        Some(&self.view.moves[..self.status.move_count as usize])
    }

    fn describe(&self, _choice: Move) -> String {
        String::new()
    }

    fn draw(&self) -> String {
        printable_lines(self.view.drawing.trim_end())
    }

    fn grid(&self) -> Option<&Grid> {
        self.view.grid.as_ref()
    }

    fn write_json(&self, json: &mut Vec<u8>) {
        json.extend(self.view.json.as_bytes());
    }

    /// Two positions may look alike and still differ, so only the same line gives the same hash.
    fn hash(&self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::new().hash_one(&self.line.moves)
    }

    fn solution(&self) -> Option<Box<dyn Solution + '_>> {
        let position = self.game.solved_start(self.line.deal)?.follow(&self.line.moves)?;
        (position.move_count() == self.status.move_count).then(|| Box::new(position) as _)
    }

    fn prove(&self, moves: &[Move], effort: usize) -> Result<Vec<Proof>> {
        let line = Line { deal: self.line.deal, moves: [&self.line.moves, moves].concat() };
        Ok(prove(&self.game, &line, effort)?.split_off(self.line.moves.len()))
    }
}
