//! The referee's notes on one game in progress. The position itself is on a board of the rules.

use std::time::Duration;

use umatobi_sdk::{Move, Outcome};

use crate::games::{Ending, Record, Status};
use crate::tournament::GameNumber;

/// A *side* is 0 for the pair's first bot and 1 for its second, whichever seat it has in this game.
pub struct RunningGame {
    pub number: GameNumber,
    /// The accepted moves after the opening. No failure gives a bot another try at one.
    pub moves: Vec<Move>,
    /// For each of the moves, the side that played it and how many moves it had to choose from.
    turns: Vec<(u8, u16)>,
    /// For each side, how many of its earlier turns a new worker has yet to be led through.
    behind: [usize; 2],
    /// The place of each move that drew on its side's time bank, and how much it drew.
    drawn: Vec<(usize, Duration)>,
    /// The side that forfeited, and how.
    forfeit: Option<Box<(usize, Ending, String)>>,
}

impl RunningGame {
    pub fn new(number: GameNumber) -> Self {
        RunningGame {
            number,
            moves: Vec::new(),
            turns: Vec::new(),
            behind: [0; 2],
            drawn: Vec::new(),
            forfeit: None,
        }
    }

    /// Makes this a game that has not started, and keeps its buffers.
    pub fn reuse(&mut self, number: GameNumber) {
        self.moves.clear();
        self.turns.clear();
        self.drawn.clear();
        self.number = number;
        self.forfeit = None;
    }

    /// Prepares for a worker that has not seen this game.
    pub fn rewind(&mut self, side: usize) {
        self.behind[side] = self.plies_of(side).count();
    }

    fn plies_of(&self, side: usize) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.turns.len()).filter(move |&ply| usize::from(self.turns[ply].0) == side)
    }

    /// Whether the side has a turn to answer, be it the current one or an earlier one. This has no
    /// branch, as which games have ended cannot be predicted.
    #[inline]
    pub fn awaits(&self, side: usize, status: Status) -> bool {
        let has_turn = (status.to_move == self.number.seat(side)) | (self.behind[side] > 0);
        has_turn & (status.move_count > 0) & self.forfeit.is_none()
    }

    /// The number of moves before the turn that the side is to be asked about.
    #[inline]
    pub fn turn_of(&self, side: usize) -> usize {
        match self.behind[side] {
            0 => self.moves.len(),
            behind => self.plies_of(side).nth_back(behind - 1).expect("it is behind by its own turns"),
        }
    }

    /// The number of legal moves after so many moves. `status` is that of the current position.
    #[inline]
    pub fn move_count(&self, turn: usize, status: Status) -> Move {
        self.turns.get(turn).map_or(status.move_count, |&(_, count)| count.into())
    }

    /// Returns whether the side's answer was about an earlier turn, and so is to be ignored.
    #[inline]
    pub fn catch_up(&mut self, side: usize) -> bool {
        let was_behind = self.behind[side] > 0;
        self.behind[side] -= usize::from(was_behind);
        was_behind
    }

    #[inline]
    pub fn accept(&mut self, side: usize, choice: Move, move_count: Move) {
        self.moves.push(choice);
        self.turns.push((side as u8, move_count as u16));
    }

    /// Charges the latest move's time beyond `move_ms` to its side's bank.
    pub fn draw_on_bank(&mut self, excess: Duration) {
        self.drawn.push((self.moves.len() - 1, excess));
    }

    /// What was left of a `full` bank at the turn that the side is to be asked about. So a new worker
    /// has the same time for an earlier turn as the old one had, and gains none for the current turn.
    pub fn bank(&self, side: usize, full: Duration) -> Duration {
        let turn = self.turn_of(side);
        let own = self.drawn.iter().filter(|&&(ply, _)| ply < turn && usize::from(self.turns[ply].0) == side);
        full.saturating_sub(own.map(|&(_, excess)| excess).sum())
    }

    /// Ends the game after so many of its moves.
    pub fn forfeit(&mut self, side: usize, moves: usize, ending: Ending, detail: String) {
        self.moves.truncate(moves);
        self.turns.truncate(moves);
        self.forfeit = Some(Box::new((side, ending, detail)));
    }

    pub fn is_forfeited_by(&self, side: usize) -> bool {
        self.forfeit.as_ref().is_some_and(|forfeit| forfeit.0 == side)
    }

    /// The game's record, once it is over.
    #[inline]
    pub fn record(&self, status: Status) -> Option<Record<'_>> {
        let Some((side, ending, detail)) = self.forfeit.as_deref() else {
            let ending = if status.is_cut_off { Ending::MaxPlies } else { Ending::Played };
            return Some(Record::new(&self.moves, status.outcome?, ending));
        };
        Some(Record { detail, ..Record::new(&self.moves, Outcome::Win(self.number.seat(1 - side)), *ending) })
    }
}
