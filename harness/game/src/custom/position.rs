//! One position of a custom game. It holds all that the game said about it, and the line that
//! leads there, so any process can carry on from it.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::rc::Rc;
use std::sync::Arc;

use serde_json::{Value, json};
use umatobi_agents::Builtin;
use umatobi_sdk::Move;
use umatobi_solver::{GraphPosition, Odds, Solved};
use umatobi_system::Result;
use umatobi_system::text::{printable, printable_lines};

use super::engine::Engine;
use super::process::{GameProcess, Line};
use super::proof::prove;
use super::reply::{MIXED, Texts};
use crate::marks::Proof;
use crate::rules::{Grid, Position, Status};
use crate::{Solution, solution};

pub struct CustomPosition {
    game: Arc<Engine>,
    line: Line,
    status: Status,
    texts: Texts,
}

impl CustomPosition {
    /// Asks the game about the position at the end of a line, with its picture.
    pub fn at(game: &Arc<Engine>, line: Line) -> Result<Self> {
        let mut process = game.borrow()?;
        let read_status = process.go_to(0, &line);
        process.ask_texts(0, true);
        let (status, texts) = process.run(|reply| Ok((read_status(reply)?, reply.texts(true)?)))?;
        let status = status.within(line.moves.len(), game.max_plies);
        require_agreement(game, &mut process, 0, status, &texts)?;
        Ok(CustomPosition { game: Arc::clone(game), line, status, texts })
    }

    fn solved(&self) -> Option<GraphPosition<'_>> {
        let position = self.game.solved_start(self.line.deal)?.follow(&self.line.moves)?;
        (position.move_count() == self.status.move_count).then_some(position)
    }
}

/// Fails unless what the game has said about the position in a slot agrees with itself.
pub(super) fn require_agreement(
    game: &Engine,
    process: &mut GameProcess,
    slot: usize,
    status: Status,
    texts: &Texts,
) -> Result<()> {
    let fault = if texts.has_named_moves.is_some_and(|are_names| are_names != game.has_named_moves) {
        MIXED
    } else if !status.is_cut_off && texts.moves.len() != status.move_count as usize {
        "lists other moves when it is asked again; make them depend on the position alone"
    } else {
        return Ok(());
    };
    Err(process.fault(slot, "legal_moves", fault))
}

impl Position for CustomPosition {
    fn status(&self) -> Status {
        self.status
    }

    fn scores(&self) -> Option<[i32; 2]> {
        self.texts.scores
    }

    fn after(&self, moves: &[Move]) -> Result<Rc<dyn Position>> {
        let line = Line { deal: self.line.deal, moves: [&self.line.moves, moves].concat() };
        Ok(Rc::new(CustomPosition::at(&self.game, line)?))
    }

    fn names(&self) -> Option<&[String]> {
        Some(&self.texts.moves[..self.status.move_count as usize])
    }

    fn describe(&self, _choice: Move) -> String {
        String::new()
    }

    fn draw(&self) -> String {
        printable_lines(self.texts.drawing.trim_end())
    }

    fn grid(&self) -> Option<&Grid> {
        self.texts.grid.as_ref()
    }

    fn picture(&self) -> Value {
        let row = |cells: &Vec<String>| cells.iter().map(|cell| printable(cell)).collect::<Vec<_>>();
        match self.grid() {
            Some(grid) => {
                json!({ "grid": grid.iter().map(row).collect::<Vec<_>>(), "scores": self.scores() })
            }
            None => json!({ "text": self.draw(), "scores": self.scores() }),
        }
    }

    /// Two positions may look alike and still differ, so only the same line gives the same hash.
    fn hash(&self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::new().hash_one(&self.line.moves)
    }

    fn solution(&self) -> Option<Solution> {
        self.solved().as_ref().map(Solution::of)
    }

    fn odds(&self, opening: u32, agents: [Builtin; 2]) -> Result<Odds> {
        solution::odds(self.solved(), opening, agents)
    }

    fn prove(&self, moves: &[Move], effort: usize) -> Result<Vec<Proof>> {
        if self.game.solve == Some(false) {
            return Ok(Vec::new());
        }
        let effort = if self.game.is_slow { effort / 20 } else { effort };
        let line = Line { deal: self.line.deal, moves: [&self.line.moves, moves].concat() };
        Ok(prove(&self.game, &line, effort)?.split_off(self.line.moves.len()))
    }
}
