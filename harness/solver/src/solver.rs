//! What solving means for any game.

use std::cmp::Reverse;
use std::sync::Arc;

use umatobi_sdk::{Game, Move, Outcome};

/// A game that can be solved. Methods about moves and worth take a position whose game is not over.
pub trait Solvable: Game {
    /// The solution of a position and all that can follow from it.
    type Table: Send + Sync;

    /// Whether each deal needs a table of its own. Otherwise one serves the rules.
    const DEALT: bool;

    fn solve(&self) -> Self::Table;

    /// A move's outcome for the mover, with perfect play afterwards.
    fn worth(&self, table: &Self::Table, choice: Move) -> i32;

    /// The move of perfect play.
    fn best(&self, table: &Self::Table) -> Move;

    /// How the game ends with perfect play from here.
    fn forecast(&self, table: &Self::Table) -> Outcome;

    /// What a move gains at once, which is all that the greedy agent looks at.
    fn gain(&self, choice: Move) -> i32;

    /// Two positions of one deal share a stage when they differ at most in who is to move and in
    /// how the points so far are split. Every move leads to a higher stage.
    fn stage(&self) -> u64;

    /// No fewer than the stages that up to this many plies can reach.
    fn stages_within(&self, plies: u32) -> u64;

    /// The most that a player's points at one stage can vary.
    fn points_at_stake(&self) -> u64 {
        0
    }

    /// The lowest and the highest worth among the moves.
    #[inline]
    fn worth_range(&self, table: &Self::Table) -> (i32, i32) {
        let worths = (1..self.move_count() + 1).map(|choice| self.worth(table, choice));
        worths.fold((i32::MAX, i32::MIN), |(low, high), worth| (low.min(worth), high.max(worth)))
    }

    /// The move that gains most at once.
    fn greediest(&self) -> Move {
        first_highest(self.move_count(), |choice| self.gain(choice))
    }
}

/// The lowest of the moves `1..=count` that score highest.
pub(crate) fn first_highest(count: Move, mut score: impl FnMut(Move) -> i32) -> Move {
    (1..count + 1).min_by_key(|&choice| Reverse(score(choice))).unwrap_or(1)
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
    pub fn is_mistake(self) -> bool {
        self.cost > 0
    }
}

/// Answers questions about the positions that follow from one start. Clones share the table.
pub struct Solver<G: Solvable>(Arc<G::Table>);

impl<G: Solvable> Clone for Solver<G> {
    fn clone(&self) -> Self {
        Solver(Arc::clone(&self.0))
    }
}

impl<G: Solvable> Solver<G> {
    pub fn new(start: &G) -> Self {
        Solver(Arc::new(start.solve()))
    }

    /// The solver for every deal under these rules, if the game has one.
    pub fn for_rules(rules: G::Rules) -> Option<Self> {
        (!G::DEALT).then(|| Solver::new(&G::start(rules, &[])))
    }

    #[inline]
    pub fn worth(&self, position: &G, choice: Move) -> i32 {
        position.worth(&self.0, choice)
    }

    /// The worth of moves 1, 2, …
    pub fn worths(&self, position: &G) -> impl Iterator<Item = i32> {
        position.legal_moves().map(|choice| self.worth(position, choice))
    }

    /// The highest worth; then the fastest win or the slowest loss; then the lowest move.
    #[inline]
    pub fn best(&self, position: &G) -> Move {
        position.best(&self.0)
    }

    /// The moves that are worth less than the best, lowest first.
    pub fn mistakes(&self, position: &G) -> impl Iterator<Item = Move> + Clone {
        let (_, highest) = position.worth_range(&self.0);
        position.legal_moves().filter(move |&choice| self.worth(position, choice) < highest)
    }

    #[inline]
    pub fn mark(&self, position: &G, choice: Move) -> Mark {
        let (lowest, highest) = position.worth_range(&self.0);
        Mark { decision: lowest < highest, cost: highest - self.worth(position, choice) }
    }

    /// How the game ends with perfect play from here, or how it has ended.
    pub fn forecast(&self, position: &G) -> Outcome {
        position.outcome().unwrap_or_else(|| position.forecast(&self.0))
    }

    /// The moves of perfect play to the end of the game.
    pub fn line(&self, position: &G) -> Vec<Move> {
        let mut position = position.clone();
        let mut line = Vec::new();
        while !position.is_over() {
            let choice = self.best(&position);
            position.play(choice);
            line.push(choice);
        }
        line
    }
}
