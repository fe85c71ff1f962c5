//! A position together with its solution. Marks, odds and the perfect agents know no more of a game.

use std::ops::Range;

use umatobi_sdk::{Move, Outcome, Seat};

use crate::{Odds, TooLarge};

/// Every move that is passed in must be legal, and methods about moves need a game that is not over.
pub trait Solved: Clone {
    fn to_move(&self) -> Seat;

    /// The number of legal moves, which is 0 once the game is over.
    fn move_count(&self) -> Move;

    fn outcome(&self) -> Option<Outcome>;

    /// The points so far by seat, where worth is counted in points.
    fn scores(&self) -> Option<[i32; 2]>;

    fn play(&mut self, choice: Move);

    /// A move's outcome for the mover with perfect play afterwards: in points, or else as 1, 0 or -1. Where
    /// there are `expectations`, it is the mover's, times `WORTH_OF_A_WIN`.
    fn worth(&self, choice: Move) -> i32;

    /// The lowest and the highest worth among the moves.
    fn worth_range(&self) -> (i32, i32);

    /// The highest worth; then the fastest win or the slowest loss; then the lowest move.
    fn best(&self) -> Move;

    /// How the game ends with perfect play from here, or how it has ended. Where there are `expectations`,
    /// it says only the latter.
    fn forecast(&self) -> Outcome;

    /// In a game with chance or payoffs, what each seat expects with perfect play, from -1 to 1.
    fn expectations(&self) -> Option<[f64; 2]> {
        None
    }

    /// See [`Odds::after`]. The policy is asked only where a player is to move.
    fn odds(&self, opening: u32, policy: impl Fn(&Self, &mut [f64])) -> Result<Odds, TooLarge> {
        Odds::after(self, opening, policy)
    }

    /// The moves among which the greedy agent draws.
    fn greediest(&self) -> Vec<Move>;

    /// A stage, which every move raises, and a small number within it. Positions that share both differ at
    /// most in how the points so far are split.
    fn stage(&self) -> (u64, usize);

    /// The most steps that odds after so many random plies can take, or 0 if that is not known.
    fn most_steps(&self, opening: u32) -> u64;

    #[inline]
    fn legal_moves(&self) -> Range<Move> {
        1..self.move_count() + 1
    }

    #[inline]
    #[must_use]
    fn after(&self, choice: Move) -> Self {
        let mut next = self.clone();
        next.play(choice);
        next
    }

    /// Plays these moves, unless one of them is not legal.
    fn follow(mut self, moves: &[Move]) -> Option<Self> {
        for choice in moves {
            if !self.legal_moves().contains(choice) {
                return None;
            }
            self.play(*choice);
        }
        Some(self)
    }

    /// The moves that are worth less than the best, lowest first.
    fn mistakes(&self) -> impl Iterator<Item = Move> {
        let (_, highest) = self.worth_range();
        self.legal_moves().filter(move |&choice| self.worth(choice) < highest)
    }

    #[inline]
    fn mark(&self, choice: Move) -> Mark {
        let (lowest, highest) = self.worth_range();
        Mark { decision: lowest < highest, cost: highest - self.worth(choice) }
    }
}

/// How a move compares with the others in its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    /// Whether the moves differed in worth.
    pub decision: bool,
    /// How much less the move is worth than the best.
    pub cost: i32,
}

impl Mark {
    #[inline]
    pub fn is_mistake(self) -> bool {
        self.cost > 0
    }
}

/// 1 if the seat wins, 0 for a draw, and -1 if it loses.
#[inline]
pub fn worth_for(seat: Seat, outcome: Outcome) -> i32 {
    match outcome {
        Outcome::Win(winner) if winner == seat => 1,
        Outcome::Win(_) => -1,
        Outcome::Draw => 0,
    }
}
