//! One position of a custom game. It holds all that the game said about it, and the line that
//! leads there, so any process can carry on from it.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::rc::Rc;
use std::sync::Arc;

use umatobi_agents::Builtin;
use umatobi_sdk::{Move, Seat};
use umatobi_solver::{GraphPosition, Odds, Solved};
use umatobi_system::Result;
use umatobi_system::text::printable_lines;

use super::engine::Engine;
use super::process::{GameProcess, Line};
use super::proof::prove;
use super::reply::{MIXED, Texts};
use crate::marks::Proof;
use crate::rules::{Position, Status};
use crate::{Drawing, Solution, solution};

/// Among more moves than this, none is compared with the others, and so each stays hidden.
const MOST_COMPARED: Move = 64;

pub struct CustomPosition {
    game: Arc<Engine>,
    line: Line,
    status: Status,
    /// The seat whose view this is, if it is one.
    seat: Option<Seat>,
    moves: Vec<String>,
    json: String,
    scores: Option<[i32; 2]>,
    drawing: Rc<Drawing>,
}

impl CustomPosition {
    /// Asks the game about the position at the end of a line.
    pub fn at(game: &Arc<Engine>, line: Line) -> Result<Self> {
        let mut process = game.borrow()?;
        let read_status = process.go_to(0, &line);
        process.ask_texts(0, true);
        let (status, texts) = process.run(|reply| Ok((read_status(reply)?, reply.texts(true)?)))?;
        let status = status.within(line.moves.len(), game.max_plies);
        require_agreement(game, &mut process, 0, status, &texts)?;
        drop(process);
        CustomPosition::new(game, line, status, None, texts)
    }

    fn seen_by(&self, seat: Seat) -> Result<Self> {
        let mut process = self.game.borrow()?;
        let skip = process.return_to(0, &self.line);
        process.ask_view(1, 0, seat, true);
        let (_, texts) = process
            .run(|reply| skip(reply).and_then(|()| reply.view(self.status.mover() == Some(seat), true)))?;
        drop(process);
        CustomPosition::new(&self.game, self.line.clone(), self.status, Some(seat), texts)
    }

    fn new(game: &Arc<Engine>, line: Line, status: Status, seat: Option<Seat>, texts: Texts) -> Result<Self> {
        let Texts { mut moves, json, grid, picture, drawing, scores, .. } = texts;
        moves.truncate(status.move_count as usize);
        let drawing = match (picture, grid) {
            (Some(picture), _) => Drawing::Board(picture.printable()),
            (None, Some(grid)) => Drawing::Board(game.legend()?.picture(&grid).printable()),
            (None, None) => Drawing::of_text(printable_lines(drawing.trim_end())),
        };
        Ok(CustomPosition {
            game: Arc::clone(game),
            line,
            status,
            seat,
            moves,
            json,
            scores,
            drawing: Rc::new(drawing),
        })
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
    let are_names = texts.has_named_moves.filter(|_| game.shows_kind_of_moves(status));
    let fault = if !status.is_cut_off && are_names.is_some_and(|are_names| are_names != game.has_named_moves)
    {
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
        self.scores
    }

    fn after(&self, moves: &[Move]) -> Result<Rc<dyn Position>> {
        let line = Line { deal: self.line.deal, moves: [&self.line.moves, moves].concat() };
        let after = CustomPosition::at(&self.game, line)?;
        Ok(Rc::new(if let Some(seat) = self.seat { after.seen_by(seat)? } else { after }))
    }

    fn names(&self) -> Option<&[String]> {
        Some(&self.moves)
    }

    fn describe(&self, _choice: Move) -> String {
        String::new()
    }

    fn drawing(&self) -> Rc<Drawing> {
        Rc::clone(&self.drawing)
    }

    fn json(&self) -> &str {
        &self.json
    }

    fn view(&self, seat: Seat) -> Result<Option<Rc<dyn Position>>> {
        if !self.game.has_secrets {
            return Ok(None);
        }
        Ok(Some(Rc::new(self.seen_by(seat)?)))
    }

    /// A seat knows a move if its view gains the move's name, and would be another after any other move.
    fn hides(&self, choice: Move, seat: Seat) -> Result<bool> {
        if !self.game.has_secrets || self.status.mover() == Some(seat) {
            return Ok(false);
        }
        if self.status.move_count > MOST_COMPARED {
            return Ok(true);
        }
        let mut process = self.game.borrow()?;
        let skip = process.return_to(0, &self.line);
        process.view(2, 0, seat);
        for other in 1..=self.status.move_count {
            process.after(1, 0, other);
            process.view(2, 1, seat);
        }
        let name = self.name(choice);
        process.run(|reply| {
            let before = skip(reply).and_then(|()| reply.limited_text())?;
            let view = |_| reply.played().and_then(|_| reply.limited_text());
            let views = (0..self.status.move_count).map(view).collect::<Result<Vec<_>, _>>()?;
            let after = views[choice as usize - 1];
            let is_named = after.matches(&name).count() > before.matches(&name).count();
            Ok(!is_named || views.iter().filter(|&&view| view == after).count() > 1)
        })
    }

    /// Two positions may look alike and still differ, so only the same line gives the same hash.
    fn hash(&self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::new().hash_one(&self.line.moves)
    }

    fn solution(&self) -> Option<Solution> {
        self.solved().map(|position| Solution::of(&position, self.game.payoff_range))
    }

    fn odds(&self, opening: u32, agents: [Builtin; 2]) -> Result<Odds> {
        solution::odds(self.solved(), opening, agents)
    }

    fn prove(&self, moves: &[Move], effort: usize) -> Result<Vec<Proof>> {
        if self.game.solve == Some(false) || !self.game.has_proofs() {
            return Ok(Vec::new());
        }
        let effort = if self.game.is_slow { effort / 20 } else { effort };
        let line = Line { deal: self.line.deal, moves: [&self.line.moves, moves].concat() };
        Ok(prove(&self.game, &line, effort)?.split_off(self.line.moves.len()))
    }
}
