//! Whoever answers the referee: a bot's process, a person, or a fake in a test.

use umatobi_game::{Boards, Record, View};
use umatobi_sdk::{Move, Seat};
use umatobi_system::{Effort, Process, ReplyLimits, Result};

use crate::running_game::{RunningGame, Slot};

/// A method fails with `Error::Bot` when the player misbehaves, and the referee decides what that costs.
pub trait Player {
    fn set_up(&mut self, limits: ReplyLimits) -> Result<Abilities>;

    /// Ends its games, and takes those that the question lists. `keys` has those of every pair.
    fn begin(&mut self, _games: &Question, _keys: &[StreamKeys]) {}

    /// Adds one answer for each of the question's games. An answer about an earlier turn is ignored.
    fn choose(&mut self, question: &Question, limits: ReplyLimits, answers: &mut Vec<i64>) -> Result<()>;

    /// Whether it has been asked for a move in this game, and knows of no move that was taken back since.
    fn has_moved_in(&self, _slot: Slot, _game: &RunningGame) -> bool {
        false
    }

    /// Hears how the question's games ended.
    fn hear_results(&mut self, _question: &Question, _limits: ReplyLimits) -> Result<()> {
        Ok(())
    }

    /// What its latest answer took.
    fn effort(&self) -> Effort {
        Effort::default()
    }

    /// The process to stop while others think.
    fn process(&self) -> Option<&Process> {
        None
    }

    /// Returns what it has printed since this was last called.
    fn take_printed(&mut self) -> String {
        String::new()
    }

    /// Gives it a moment to end by itself, and returns what it printed meanwhile.
    fn quit(self: Box<Self>) -> String {
        String::new()
    }
}

/// What a player says of itself once it is set up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Abilities {
    /// Whether its games may be interleaved.
    pub lockstep: bool,
    /// Whether it is to be told how each game ended.
    pub wants_results: bool,
    /// Whether it is to be shown each position, rather than follow the moves itself.
    pub wants_views: bool,
}

/// The keys of a pair's random streams, by side and then by seat.
pub type StreamKeys = [[[u8; 32]; 2]; 2];

/// The games of a batch that a player is asked about. Either all of them are over, or none is.
#[derive(Clone, Copy)]
pub struct Question<'q> {
    pub(crate) games: &'q [RunningGame],
    pub(crate) boards: &'q dyn Boards,
    pub slots: &'q [Slot],
    /// What it is shown in each of the slots, if it wants that.
    pub views: &'q [View],
}

impl<'q> Question<'q> {
    #[inline]
    pub fn game(&self, slot: Slot) -> &'q RunningGame {
        &self.games[slot.board()]
    }

    #[inline]
    pub fn seat(&self, slot: Slot) -> Seat {
        self.game(slot).number.seat(slot.side())
    }

    /// The moves between the opening and the turn in question.
    pub fn moves(&self, slot: Slot) -> &'q [Move] {
        let game = self.game(slot);
        &game.moves[..game.turn_of(slot.side())]
    }

    /// Whether the turn in question has been played already, so that the answer will be ignored.
    pub fn is_past(&self, slot: Slot) -> bool {
        self.moves(slot).len() < self.game(slot).moves.len()
    }

    /// The number that the game started from. In a game with secrets, no bot may learn it.
    pub fn deal(&self, slot: Slot) -> Option<u64> {
        self.boards.deals()[slot.board()].number
    }

    /// The game's record, if it is over.
    pub fn record(&self, slot: Slot) -> Option<Record<'q>> {
        self.game(slot).record(self.boards.statuses()[slot.board()])
    }
}
