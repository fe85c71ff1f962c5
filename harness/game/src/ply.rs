//! Follows one game move by move, for people to see.

use std::rc::Rc;

use umatobi_sdk::{Move, Seat};
use umatobi_system::Result;

use crate::marks::Proof;
use crate::rules::{Deal, Position, seen_by};

/// One round of a game. Both of its games start from the same deal, unless that is secret.
pub struct Round {
    pub number: u32,
    pub deal: Deal,
    /// The position before the opening.
    pub start: Rc<dyn Position>,
    /// The position after the opening, where the bots take over.
    pub position: Rc<dyn Position>,
}

impl Round {
    /// Follows the opening and then these moves, up to the first that is not legal.
    pub fn follow(&self, moves: &[Move]) -> Result<Vec<Ply>> {
        let mut before = Rc::clone(&self.start);
        let mut plies = Vec::new();
        for (index, &choice) in self.deal.opening.iter().chain(moves).enumerate() {
            if !before.status().is_legal(choice) {
                break;
            }
            plies.push(Ply::new(index, choice, before)?);
            before = Rc::clone(&plies[index].after);
        }
        Ok(plies)
    }

    /// Follows a game, and proves what it can of its moves if the game is not solved.
    pub fn review(&self, moves: &[Move], effort: usize) -> Result<Vec<Ply>> {
        let mut plies = self.follow(moves)?;
        if effort > 0 && self.start.solution().is_none() {
            let moves: Vec<Move> = plies.iter().map(|ply| ply.choice).collect();
            for (ply, proof) in plies.iter_mut().zip(self.start.prove(&moves, effort)?) {
                ply.proof = proof;
            }
        }
        Ok(plies)
    }
}

/// One move of a game, between the position that it was played in and the one that it led to.
pub struct Ply {
    /// The move's index in the game, from 0, with the opening counted.
    pub index: usize,
    pub choice: Move,
    /// What the move is called, or `HIDDEN`, and what it does, in words that may be empty.
    pub name: String,
    pub words: String,
    pub before: Rc<dyn Position>,
    pub after: Rc<dyn Position>,
    pub proof: Proof,
}

impl Ply {
    /// This is no move's name, as those start with a letter or a digit.
    pub const HIDDEN: &str = "?";

    pub fn new(index: usize, choice: Move, before: Rc<dyn Position>) -> Result<Ply> {
        let (name, words, after) = (before.name(choice), before.describe(choice), before.after(&[choice])?);
        Ok(Ply { index, choice, name, words, before, after, proof: Proof::default() })
    }

    /// The seat that played it, unless chance did.
    pub fn mover(&self) -> Option<Seat> {
        self.before.status().mover()
    }

    /// The same move as a seat gets to know it.
    pub fn seen_by(&self, seat: Option<Seat>) -> Result<Ply> {
        let is_hidden = seat.map_or(Ok(false), |seat| self.before.hides(self.choice, seat))?;
        Ok(Ply {
            name: if is_hidden { Ply::HIDDEN } else { &self.name }.to_owned(),
            words: self.words.clone(),
            before: seen_by(&self.before, seat)?,
            after: seen_by(&self.after, seat)?,
            ..*self
        })
    }

    /// The move of perfect play, or the one that a search has proved better, if this one was a mistake.
    pub fn better(&self) -> Option<Move> {
        let solved = || self.before.solution().filter(|solution| solution.mark(self.choice).is_mistake());
        self.proof.mistake.map(|mistake| mistake.better).or_else(|| Some(solved()?.best))
    }

    /// The cells of the board after it that stand for the move. Of a column, they are those that changed.
    pub fn cells(&self) -> Vec<usize> {
        let drawings = [self.before.drawing(), self.after.drawing()];
        let (Some(before), Some(after), Some(_)) = (drawings[0].board(), drawings[1].board(), self.mover())
        else {
            return Vec::new();
        };
        let mut cells = after.cells_of(&self.name, before);
        if matches!(&before.locate(&self.name)[..], [column] if column.len() > 1) {
            let changed = after.changes_since(before);
            cells.retain(|cell| changed.contains(cell));
        }
        cells
    }
}
