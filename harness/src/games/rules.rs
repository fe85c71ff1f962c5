//! The interface between the harness and any game.
//!
//! It assumes two players and nothing hidden. A player may move several times in a row, a game need
//! not be solved, and a call can fail, as the rules may run in another process. A move is its place
//! in the list of legal moves, from 1.

use std::rc::Rc;

use umatobi_agents::Builtin;
use umatobi_sdk::{Move, Outcome, Seat};
use umatobi_solver::{Mark, Odds, TooLarge};

use super::marks::{GameMarks, Proof};
use super::record::Record;
use crate::error::{Error, Result};

/// A game with its settings, and the deals that one seed and label give it.
pub trait Rules: Send + Sync {
    /// Starts a round, for code that looks at one position at a time.
    fn round(&self, number: u32) -> Result<Round>;

    /// Makes room for many games at once, for the referee.
    fn boards(&self) -> Result<Box<dyn Boards + '_>>;

    /// Makes a marker. It is quickest when it is given the games of one round together.
    fn marker(&self) -> Marker<'_>;

    /// In a solved game that somebody won, the place of the move after which the loser could never
    /// escape again. There is none if they never could.
    fn losing_move(&self, round: u32, record: Record) -> Option<usize>;

    /// Fails if the rules themselves are faulty shortly after these moves. A bot that crashed while
    /// it looked ahead from there is then not to blame.
    fn probe(&self, _round: u32, _moves: &[Move]) -> Result<()> {
        Ok(())
    }
}

/// Marks the record of a game in the given round. It returns `None` if the record breaks the rules.
pub type Marker<'a> = Box<dyn FnMut(u32, Record) -> Option<GameMarks> + Send + 'a>;

/// What chance decided before the bots' first move.
#[derive(Clone, Debug, Default)]
pub struct Deal {
    /// The numbers that the starting position is made from, such as the row in stones.
    pub numbers: Vec<i32>,
    pub opening: Vec<Move>,
}

impl Deal {
    /// The deal of a course's game is one number, which is kept as its low and its high half.
    pub(super) fn numbered(number: u64, opening: Vec<Move>) -> Deal {
        Deal { numbers: vec![number as i32, (number >> 32) as i32], opening }
    }

    pub fn number(&self) -> u64 {
        Deal::number_of(&self.numbers)
    }

    pub fn number_of(halves: &[i32]) -> u64 {
        halves.iter().rev().fold(0, |number, &half| number << 32 | u64::from(half as u32))
    }
}

/// A board as rows of cells, from the top left. The cells' text comes from the game.
pub type Grid = Vec<Vec<String>>;

/// All that the referee needs to know of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Status {
    pub to_move: Seat,
    /// The number of legal moves, which is 0 once the game is over.
    pub move_count: Move,
    pub outcome: Option<Outcome>,
    /// Whether the game is a draw only because it reached `max_plies`.
    pub is_cut_off: bool,
}

impl Status {
    #[inline]
    pub fn is_legal(self, choice: Move) -> bool {
        choice.wrapping_sub(1) < self.move_count
    }

    /// Whether two equal positions may have these statuses. Once a game is over, nobody is to move.
    pub(super) fn agrees_with(self, other: Status) -> bool {
        self == other || self.outcome.is_some() && self.outcome == other.outcome
    }

    /// The status after so many plies, in a game that is a draw at `max_plies`.
    #[inline]
    pub(super) fn within(self, plies: usize, max_plies: u32) -> Status {
        match plies >= max_plies as usize && self.outcome.is_none() {
            true => Status { move_count: 0, outcome: Some(Outcome::Draw), is_cut_off: true, ..self },
            false => self,
        }
    }
}

/// Games in progress, numbered from 0. One call serves all of them, which keeps the cost of a
/// virtual call, or of a message to another process, off the single move.
pub trait Boards {
    /// Replaces all games with one for each of these rounds, standing just after its opening.
    fn deal(&mut self, rounds: &[u32]) -> Result<Vec<Rc<Deal>>>;

    /// Plays legal moves in the order given. Each comes with the number of its board.
    fn play(&mut self, moves: &[(usize, Move)]) -> Result<()>;

    fn statuses(&self) -> &[Status];

    /// These boards' positions, for bots' turns. They need have no drawing, scores or solution.
    fn positions(&mut self, boards: &[usize]) -> Result<Vec<Rc<dyn Position>>>;

    /// What a board's record is to hold as `Record::names`.
    fn names(&self, _board: usize) -> &str {
        ""
    }

    /// What each board's record is to hold as `Record::scores`. The list may be empty.
    fn scores(&mut self) -> Result<Vec<Option<[i32; 2]>>> {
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

    /// The position as lines of text, with `A` for the first seat and `B` for the second.
    fn draw(&self) -> String;

    /// The position as a board, which is shown in place of the lines of text.
    fn grid(&self) -> Option<&Grid> {
        None
    }

    /// Appends the protocol's `position`.
    fn write_json(&self, json: &mut Vec<u8>);

    /// A hash that, among the positions of one deal, only equal ones share.
    fn hash(&self) -> u64;

    /// What perfect play makes of the position, if that is known.
    fn solution(&self) -> Option<Box<dyn Solution + '_>>;

    /// Searches for a proof about each of these moves, which follow one another from here. `effort` is
    /// the most positions to look at for one move. A game that is always solved gives no proofs.
    fn prove(&self, _moves: &[Move], _effort: usize) -> Result<Vec<Proof>> {
        Ok(Vec::new())
    }
}

/// What perfect play makes of one position. Only `forecast` may be asked once the game is over.
pub trait Solution {
    /// How the game ends if both play perfectly from here.
    fn forecast(&self) -> Outcome;

    fn forecast_after(&self, choice: Move) -> Outcome;

    fn best(&self) -> Move;

    /// A move's value for the mover. `Spec::worth_meaning` says in what unit.
    fn worth(&self, choice: Move) -> i32;

    /// Whether worth is in points, rather than 1, 0 or -1.
    fn counts_points(&self) -> bool;

    fn mark(&self, choice: Move) -> Mark;

    /// How far ahead the first seat ends with perfect play: in points, or else 1, 0 or -1.
    fn lead(&self) -> i32;

    /// How much is left, in a game where that alone decides the best move and move 1 uses up one.
    fn remaining(&self) -> Option<u32>;

    /// The exact chances of two agents, given by seat, who take over after so many random moves.
    fn odds(&self, random_moves: u32, agents: [Builtin; 2]) -> Result<Odds>;
}

/// The solution of a position, for a command that cannot do without one.
pub fn solved(position: &dyn Position) -> Result<Box<dyn Solution + '_>> {
    let unsolved = "this game is not solved; measure its bots with `umatobi compare` or `umatobi run`";
    position.solution().ok_or_else(|| Error::input(unsolved))
}

pub(super) fn too_many_steps(too_large: TooLarge) -> Error {
    Error::input(format!(
        "{too_large}; choose a smaller game or a shorter opening, or estimate the odds with `umatobi run`"
    ))
}

/// One round of a game. Both of its games start from the same deal.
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
            let after = before.after(&[choice])?;
            plies.push(Ply { index, choice, before, after: Rc::clone(&after), proof: Proof::default() });
            before = after;
        }
        Ok(plies)
    }

    /// Follows a game, and proves what it can of its moves if the game is not solved.
    pub fn review(&self, moves: &[Move], effort: usize) -> Result<Vec<Ply>> {
        let mut plies = self.follow(moves)?;
        if self.start.solution().is_none() {
            let moves: Vec<Move> = plies.iter().map(|ply| ply.choice).collect();
            plies
                .iter_mut()
                .zip(self.start.prove(&moves, effort)?)
                .for_each(|(ply, proof)| ply.proof = proof);
        }
        Ok(plies)
    }
}

/// One move of a game, between the position that it was played in and the one that it led to.
pub struct Ply {
    /// The move's place in the game, from 0, with the opening counted.
    pub index: usize,
    pub choice: Move,
    pub before: Rc<dyn Position>,
    pub after: Rc<dyn Position>,
    pub proof: Proof,
}
