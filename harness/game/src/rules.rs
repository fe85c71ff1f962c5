//! The interface between the harness and any game.
//!
//! It assumes two players, and chance. A player may move several times in a row, a game need not be solved, and a
//! call can fail, as the rules may run in another process. A move is its index in the list of legal
//! moves, from 1.

use std::borrow::Cow;
use std::rc::Rc;

use serde_json::Value;
use umatobi_agents::Builtin;
use umatobi_sdk::{Move, Outcome, Seat};
use umatobi_solver::Odds;
use umatobi_system::Result;

use crate::marks::{GameMarks, Proof};
use crate::record::{Annex, Record};
use crate::solution::unsolved;
use crate::{Drawing, Luck, Round, Sight, Solution, View};

/// A game with its settings, and the deals that one seed and label give it.
pub trait Rules: Send + Sync {
    /// Starts a game, for code that looks at one position at a time. With secrets, each game has a `deal` of its own.
    fn game(&self, round: u32, deal: Option<u64>) -> Result<Round>;

    /// The same from the round's own deal.
    fn round(&self, number: u32) -> Result<Round> {
        self.game(number, None)
    }

    /// The deals of these rounds, without running any code from outside. So an opening may be left out.
    fn known_deals(&self, rounds: &[u32]) -> Vec<Rc<Deal>>;

    /// Makes room for many games at once, for the referee.
    fn boards(&self) -> Result<Box<dyn Boards + '_>>;

    /// Makes a marker. It is quickest when it is given the games of one round together.
    fn marker(&self) -> Marker<'_>;

    /// In a solved game that somebody won, the place of the move after which the loser could never
    /// escape again. There is none if they never could.
    fn losing_move(&self, round: u32, record: Record) -> Option<usize>;

    /// Fails if the rules themselves are faulty shortly after these moves. A bot that crashed while
    /// it looked ahead from there is then not to blame.
    fn probe(&self, _deal: &Deal, _moves: &[Move]) -> Result<()> {
        Ok(())
    }
}

/// Marks the record of a game in the given round. It returns `None` if the record breaks the rules.
pub type Marker<'a> = Box<dyn FnMut(u32, Record) -> Option<GameMarks> + Send + 'a>;

/// What chance decided before the bots' first move.
#[derive(Clone, Debug, Default)]
pub struct Deal {
    /// The balls of a game that has a row.
    pub row: Vec<i32>,
    /// The number that a game's own code starts from.
    pub number: Option<u64>,
    pub opening: Vec<Move>,
}

impl Deal {
    pub(crate) fn numbered(number: u64, opening: Vec<Move>) -> Deal {
        Deal { row: Vec::new(), number: Some(number), opening }
    }

    /// The start as the plugin table carries it: the row, or the low and the high half of the number.
    #[inline]
    pub fn numbers(&self) -> Cow<'_, [i32]> {
        self.number
            .map_or(Cow::Borrowed(&self.row), |number| vec![number as i32, (number >> 32) as i32].into())
    }
}

/// All that the referee needs to know of a position: who acts, and which answers are legal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Status {
    pub to_move: Seat,
    /// The number of legal moves, which is 0 once the game is over.
    pub move_count: Move,
    pub outcome: Option<Outcome>,
    /// Whether the game is a draw only because it reached `max_plies`.
    pub is_cut_off: bool,
    /// Whether the next move is drawn. `to_move` then means nothing.
    pub is_chance: bool,
}

impl Status {
    /// The seat that is to move, unless it is chance or the game is over.
    #[inline]
    pub fn mover(self) -> Option<Seat> {
        (!self.is_chance && self.outcome.is_none()).then_some(self.to_move)
    }

    #[inline]
    pub fn is_legal(self, choice: Move) -> bool {
        choice.wrapping_sub(1) < self.move_count
    }

    /// Whether two equal positions may have these statuses. Once a game is over, nobody is to move.
    pub(crate) fn agrees_with(self, other: Status) -> bool {
        self == other || self.outcome.is_some() && self.outcome == other.outcome
    }

    /// The status after so many plies, in a game that is a draw at `max_plies`.
    #[inline]
    pub(crate) fn within(self, plies: usize, max_plies: u32) -> Status {
        if plies >= max_plies as usize && self.outcome.is_none() {
            Status { move_count: 0, outcome: Some(Outcome::Draw), is_cut_off: true, is_chance: false, ..self }
        } else {
            self
        }
    }
}

/// Games in progress, numbered from 0. One call serves all of them, which keeps the cost of a
/// virtual call, or of a message to another process, off the single move.
pub trait Boards {
    /// Replaces all games with one for each of these rounds, standing just after its opening. A game with
    /// chance or secrets needs the `luck` of each.
    fn deal(&mut self, rounds: &[u32], luck: &[Luck]) -> Result<()>;

    fn deals(&self) -> &[Rc<Deal>];

    /// Plays legal moves in the order given. Each comes with the number of its board.
    fn play(&mut self, moves: &[(usize, Move)]) -> Result<()>;

    fn statuses(&self) -> &[Status];

    /// Chance's move on each board where it has one to make. They are yet to be played.
    fn draws(&self) -> Vec<(usize, Move)> {
        Vec::new()
    }

    fn views(&mut self, sights: &[Sight]) -> Result<Vec<View>>;

    /// What a board's record is to hold as `Record::names`.
    fn names(&self, _board: usize) -> &str {
        ""
    }

    /// What each board's record is to hold as `Record::scores`. The list may be empty.
    fn scores(&mut self) -> Result<Vec<Option<[i32; 2]>>> {
        Ok(Vec::new())
    }

    /// The same for `Record::annex`, but for what a forfeit pays.
    fn annexes(&mut self) -> Result<Vec<Annex>> {
        Ok(Vec::new())
    }
}

/// One position of a game. Every move that is passed in must be legal.
pub trait Position {
    fn status(&self) -> Status;

    /// The points so far by seat, in a game that has points.
    fn scores(&self) -> Option<[i32; 2]>;

    fn after(&self, moves: &[Move]) -> Result<Rc<dyn Position>>;

    /// The names of the legal moves, unless each is called by its own number.
    fn names(&self) -> Option<&[String]> {
        None
    }

    fn name(&self, choice: Move) -> String {
        self.names().map_or_else(|| choice.to_string(), |names| names[choice as usize - 1].clone())
    }

    /// What the drawing calls the piece that a move picks, in a game whose moves are pieces.
    fn piece(&self, _choice: Move) -> Option<String> {
        None
    }

    /// What a move does, in words that can follow a name: "takes 2 balls for 9". It may be empty.
    fn describe(&self, choice: Move) -> String;

    /// The position for people, with `A` for the first seat and `B` for the second.
    fn drawing(&self) -> Rc<Drawing>;

    /// What a page draws a built-in game from, together with the deal's row.
    fn scene(&self) -> Option<Value> {
        None
    }

    /// The protocol's `position`, in a course's game.
    fn json(&self) -> &str {
        ""
    }

    /// In a game with secrets, what a seat may know. It has names for the moves only if that seat is to move.
    fn view(&self, _seat: Seat) -> Result<Option<Rc<dyn Position>>> {
        Ok(None)
    }

    /// Whether a seat does not get to know that this move is played.
    fn hides(&self, _choice: Move, _seat: Seat) -> Result<bool> {
        Ok(false)
    }

    /// How much is left, in a game where that alone decides the best move and move 1 uses up one.
    fn remaining(&self) -> Option<u32> {
        None
    }

    /// A hash that, among the positions of one deal, only equal ones share.
    fn hash(&self) -> u64;

    /// What perfect play makes of the position, if that is known.
    fn solution(&self) -> Option<Solution>;

    /// The exact chances of two agents, given by seat, who take over after so many random moves.
    fn odds(&self, opening: u32, agents: [Builtin; 2]) -> Result<Odds>;

    /// Searches for a proof about each of these moves, which follow one another from here. `effort` is
    /// the most positions to look at for one move. A game that is always solved gives no proofs.
    fn prove(&self, _moves: &[Move], _effort: usize) -> Result<Vec<Proof>> {
        Ok(Vec::new())
    }
}

/// The solution of a position, for a command that cannot do without one.
pub fn solved(position: &dyn Position) -> Result<Solution> {
    position.solution().ok_or_else(unsolved)
}

/// What a seat may know of a position. Without a seat, or without secrets, that is all of it.
pub fn seen_by(position: &Rc<dyn Position>, seat: Option<Seat>) -> Result<Rc<dyn Position>> {
    let view = seat.map(|seat| position.view(seat)).transpose()?.flatten();
    Ok(view.unwrap_or_else(|| Rc::clone(position)))
}
