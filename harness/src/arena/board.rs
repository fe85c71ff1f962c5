//! One game in progress.

use std::rc::Rc;

use umatobi_sdk::{Outcome, Seat};

use crate::games::{Deal, Ending, Hosted, Record};
use crate::tournament::GameNumber;

/// A *side* is 0 or 1 for the first or second bot of the pair, whichever seat it has here.
pub struct Board<G> {
    pub number: GameNumber,
    pub deal: Rc<Deal<G>>,
    pub position: G,
    /// The accepted moves, the opening included. No failure gives a bot another try at one.
    pub moves: Vec<u8>,
    /// For each side, the ply that its worker is to be asked next. In a new worker this lags
    /// behind the game, until it has been led through its earlier turns.
    pub next_ply: [usize; 2],
    /// The side that forfeited, and how.
    forfeit: Option<Box<(usize, Ending, String)>>,
}

impl<G: Hosted> Board<G> {
    pub fn new(number: GameNumber, deal: Rc<Deal<G>>) -> Self {
        let mut moves = Vec::with_capacity(deal.opening.len() + 32);
        moves.extend_from_slice(&deal.opening);
        let mut board =
            Board { number, position: deal.position.clone(), deal, moves, next_ply: [0; 2], forfeit: None };
        board.rewind(0);
        board.rewind(1);
        board
    }

    #[inline]
    pub fn seat(&self, side: usize) -> Seat {
        self.number.seated(Seat::BOTH)[side]
    }

    /// The ply of a side's first turn.
    #[inline]
    pub fn first_ply(&self, side: usize) -> usize {
        let opening = self.deal.opening.len();
        opening + (opening + self.seat(side).index()) % 2
    }

    /// Prepares for a worker that has not seen this game.
    pub fn rewind(&mut self, side: usize) {
        self.next_ply[side] = self.first_ply(side);
    }

    #[inline]
    pub fn is_over(&self) -> bool {
        self.position.is_over() | self.forfeit.is_some()
    }

    /// Whether the side has a turn to answer, be it the current one or an earlier one.
    #[inline]
    pub fn awaits(&self, side: usize) -> bool {
        (self.next_ply[side] <= self.moves.len()) & !self.is_over()
    }

    /// Takes a side's answer, and says whether it will do. For an earlier turn any will.
    #[inline]
    pub fn answer(&mut self, side: usize, choice: i64) -> bool {
        if self.next_ply[side] == self.moves.len() {
            match u8::try_from(choice) {
                Ok(choice) if self.position.is_legal(choice.into()) => {
                    self.position.play(choice.into());
                    self.moves.push(choice);
                }
                _ => return false,
            }
        }
        self.next_ply[side] += 2;
        true
    }

    /// The position that a side is to be asked about.
    pub fn position_for(&self, side: usize) -> G {
        if self.next_ply[side] == self.moves.len() {
            return self.position.clone();
        }
        let mut position = self.deal.start.clone();
        self.moves[..self.next_ply[side]].iter().for_each(|&choice| position.play(choice.into()));
        position
    }

    /// Drops the moves after the turn that a side is to be asked about.
    pub fn end_at_turn_of(&mut self, side: usize) {
        self.position = self.position_for(side);
        self.moves.truncate(self.next_ply[side]);
    }

    pub fn forfeit(&mut self, side: usize, ending: Ending, detail: String) {
        self.forfeit = Some(Box::new((side, ending, detail)));
    }

    pub fn forfeited_by(&self, side: usize) -> bool {
        self.forfeit.as_ref().is_some_and(|forfeit| forfeit.0 == side)
    }

    /// The game's record, once it is over.
    #[inline]
    pub fn record(&self) -> Option<Record<'_>> {
        let moves = &self.moves[self.deal.opening.len()..];
        Some(match self.forfeit.as_deref() {
            Some((side, ending, detail)) => {
                Record { moves, outcome: Outcome::Win(self.seat(1 - side)), ending: *ending, detail }
            }
            None => Record { moves, outcome: self.position.outcome()?, ending: Ending::Played, detail: "" },
        })
    }
}

/// Lists the places of the boards that await a side.
#[inline]
pub fn awaiting<G: Hosted>(boards: &[Board<G>], side: usize, places: &mut Vec<u16>) {
    places.resize(boards.len(), 0);
    let mut count = 0;
    // Without a branch, as which games have ended cannot be predicted.
    for (place, board) in (0..).zip(boards) {
        places[count] = place;
        count += usize::from(board.awaits(side));
    }
    places.truncate(count);
}
