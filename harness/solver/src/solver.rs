//! Solves a game whose rules are compiled in, by a table.

use std::cmp::Reverse;
use std::sync::Arc;

use umatobi_sdk::{Game, Move, Outcome, Seat};

use crate::Solved;

/// What it costs the odds to play a move and look up where it leads.
const STEPS_PER_MOVE: u64 = 100;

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

/// The solution of the positions that follow from one start. Clones share the table.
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
    pub fn at(&self, position: &G) -> TablePosition<'_, G> {
        TablePosition { table: &self.0, position: position.clone() }
    }
}

/// A position with the table that solves it.
pub struct TablePosition<'a, G: Solvable> {
    table: &'a G::Table,
    position: G,
}

impl<G: Solvable> Clone for TablePosition<'_, G> {
    fn clone(&self) -> Self {
        TablePosition { table: self.table, position: self.position.clone() }
    }
}

impl<G: Solvable> Solved for TablePosition<'_, G> {
    fn to_move(&self) -> Seat {
        self.position.to_move()
    }

    fn move_count(&self) -> Move {
        self.position.move_count()
    }

    fn outcome(&self) -> Option<Outcome> {
        self.position.outcome()
    }

    fn scores(&self) -> Option<[i32; 2]> {
        self.position.scores()
    }

    #[inline]
    fn play(&mut self, choice: Move) {
        self.position.play(choice);
    }

    #[inline]
    fn worth(&self, choice: Move) -> i32 {
        self.position.worth(self.table, choice)
    }

    #[inline]
    fn worth_range(&self) -> (i32, i32) {
        self.position.worth_range(self.table)
    }

    #[inline]
    fn best(&self) -> Move {
        self.position.best(self.table)
    }

    fn forecast(&self) -> Outcome {
        self.outcome().unwrap_or_else(|| self.position.forecast(self.table))
    }

    fn greediest(&self) -> Vec<Move> {
        vec![self.position.greediest()]
    }

    fn stage(&self) -> (u64, usize) {
        (self.position.stage(), self.to_move().index())
    }

    fn most_steps(&self, opening: u32) -> u64 {
        let (start, moves) = (&self.position, u64::from(self.move_count()));
        let in_opening =
            (0..opening).map(|plies| start.stages_within(plies).min(moves.saturating_pow(plies)));
        let visits = in_opening.sum::<u64>() + 2 * start.stages_within(u32::MAX);
        visits.saturating_mul(moves * (STEPS_PER_MOVE + start.points_at_stake()))
    }
}
