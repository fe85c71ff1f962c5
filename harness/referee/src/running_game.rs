//! The referee's notes on one game in progress. The position itself is on a board of the rules.

use std::time::Duration;

use umatobi_game::{Ending, GameNumber, Record, Status};
use umatobi_sdk::{Move, Outcome};

/// A game's index in the order in which a referee plays.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct GameOrder {
    /// The index of its pair among the referee's.
    pub pair: u16,
    pub number: GameNumber,
}

/// One of the games that a worker has in a batch. It is small, as lists of them are made at every turn.
#[derive(Clone, Copy, Default)]
pub struct Slot {
    number: u16,
    board_and_side: u16,
}

impl Slot {
    pub fn new(number: usize, board: usize, side: usize) -> Slot {
        Slot { number: number as u16, board_and_side: (2 * board + side) as u16 }
    }

    /// The game's index among the worker's games.
    #[inline]
    pub fn number(self) -> usize {
        self.number.into()
    }

    /// The game's board, which is its index in the batch.
    #[inline]
    pub fn board(self) -> usize {
        usize::from(self.board_and_side / 2)
    }

    #[inline]
    pub fn side(self) -> usize {
        usize::from(self.board_and_side % 2)
    }
}

/// A *side* is 0 for the pair's first bot and 1 for its second, whichever seat it has in this game.
pub struct RunningGame {
    pub pair: u16,
    pub number: GameNumber,
    /// The accepted moves after the opening. No failure gives a bot another try at one.
    pub moves: Vec<Move>,
    /// One for each of the moves.
    turns: Vec<AcceptedMove>,
    /// For each side, how many of its earlier turns a new worker has yet to be led through.
    behind: [u16; 2],
    /// The side that forfeited, and how.
    forfeit: Option<Box<(usize, Ending, String)>>,
}

/// How a move came about. It is small, as the games of a batch should fit the processor's cache.
#[derive(Clone, Copy)]
struct AcceptedMove {
    side: u8,
    move_count: u16,
    /// What it drew on its side's time bank, in ticks.
    drawn: u32,
}

/// The side of a move that chance made.
const CHANCE: usize = 2;

/// The largest bank is fewer than 2³² of these.
const TICK: Duration = Duration::from_micros(25);

impl RunningGame {
    /// Room for `plies` is made at once, so that the games of a batch lie side by side in memory.
    pub fn new(GameOrder { pair, number }: GameOrder, plies: usize) -> Self {
        RunningGame {
            pair,
            number,
            moves: Vec::with_capacity(plies),
            turns: Vec::with_capacity(plies),
            behind: [0; 2],
            forfeit: None,
        }
    }

    /// Makes this a game that has not started, and keeps its buffers.
    pub fn reuse(&mut self, GameOrder { pair, number }: GameOrder) {
        self.moves.clear();
        self.turns.clear();
        self.pair = pair;
        self.number = number;
        self.forfeit = None;
    }

    #[inline]
    pub fn order(&self) -> GameOrder {
        GameOrder { pair: self.pair, number: self.number }
    }

    /// The same game as it stood after so many moves.
    pub fn before(&self, ply: usize) -> RunningGame {
        let (moves, turns) = (self.moves.iter().take(ply), self.turns.iter().take(ply));
        RunningGame {
            moves: moves.copied().collect(),
            turns: turns.copied().collect(),
            ..RunningGame::new(self.order(), 0)
        }
    }

    /// Prepares for a worker that has not seen this game.
    pub fn rewind(&mut self, side: usize) {
        self.behind[side] = self.plies_of(side).count() as u16;
    }

    /// Makes the current position the side's next, although its worker has not seen all the earlier ones.
    pub fn skip_earlier_turns(&mut self, side: usize) {
        self.behind[side] = 0;
    }

    fn plies_of(&self, side: usize) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.turns.len()).filter(move |&ply| usize::from(self.turns[ply].side) == side)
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
            behind => self.earlier_turn(side, behind.into()),
        }
    }

    #[cold]
    fn earlier_turn(&self, side: usize, behind: usize) -> usize {
        self.plies_of(side).nth_back(behind - 1).expect("it is behind by its own turns")
    }

    /// The number of legal moves after so many moves. `status` is that of the current position.
    #[inline]
    pub fn move_count(&self, turn: usize, status: Status) -> Move {
        self.turns.get(turn).map_or(status.move_count, |turn| turn.move_count.into())
    }

    /// Returns whether the side's answer was about an earlier turn, and so is to be ignored.
    #[inline]
    pub fn catch_up(&mut self, side: usize) -> bool {
        let was_behind = self.behind[side] > 0;
        self.behind[side] -= u16::from(was_behind);
        was_behind
    }

    #[inline]
    pub fn accept(&mut self, side: usize, choice: Move, move_count: Move) {
        self.moves.push(choice);
        self.turns.push(AcceptedMove { side: side as u8, move_count: move_count as u16, drawn: 0 });
    }

    /// Takes a move that nobody was asked for, whoever is to move.
    pub fn accept_given(&mut self, choice: Move, status: Status) {
        let side = status.mover().map_or(CHANCE, |seat| usize::from(seat == self.number.seat(1)));
        self.accept(side, choice, status.move_count);
    }

    /// Charges the latest move's time beyond `move_ms` to its side's bank.
    pub fn draw_on_bank(&mut self, excess: Duration) {
        self.turns.last_mut().expect("a move has been accepted").drawn =
            (excess.as_nanos() / TICK.as_nanos()) as u32;
    }

    /// What was left of a `full` bank at the turn that the side is to be asked about. So a new worker
    /// has the same time for an earlier turn as the old one had, and gains none for the current turn.
    pub fn bank(&self, side: usize, full: Duration) -> Duration {
        let own = self.turns[..self.turn_of(side)].iter().filter(|turn| usize::from(turn.side) == side);
        full.saturating_sub(own.map(|turn| TICK * turn.drawn).sum())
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
