//! Solves a row of stones over how many balls are left.

use std::cmp::Ordering;

use umatobi_sdk::{Game, Move, Outcome, Stones};

use crate::Solvable;
use crate::solver::first_highest;

/// Indexed by the balls left.
pub struct Table(Vec<Suffix>);

#[derive(Clone, Copy, Default)]
struct Suffix {
    /// The sum of the balls.
    total: i32,
    /// The mover's share of it with perfect play.
    points: i32,
}

impl Solvable for Stones {
    type Table = Table;
    const DEALT: bool = true;

    fn solve(&self) -> Table {
        let max_take = self.rules().max_take as usize;
        let mut suffixes = vec![Suffix::default(); self.row().len() + 1];
        for (left, ball) in (1usize..).zip(self.row().iter().rev()) {
            // The mover gets whatever the opponent does not, so leaves them the least.
            let reachable = &suffixes[left.saturating_sub(max_take)..left];
            let least = reachable.iter().fold(i32::MAX, |least, suffix| least.min(suffix.points));
            let total = suffixes[left - 1].total + ball;
            suffixes[left] = Suffix { total, points: total - least };
        }
        Table(suffixes)
    }

    #[inline]
    fn worth(&self, table: &Table, take: Move) -> i32 {
        let left = self.row().len();
        table.0[left].total - table.0[left - take as usize].points
    }

    #[inline]
    fn best(&self, table: &Table) -> Move {
        first_highest(self.move_count(), |take| self.worth(table, take))
    }

    fn forecast(&self, table: &Table) -> Outcome {
        let Suffix { total, points } = table.0[self.row().len()];
        let (mover, opponent) = (self.to_move(), self.to_move().other());
        match (self.score(mover) + points).cmp(&(self.score(opponent) + total - points)) {
            Ordering::Greater => Outcome::Win(mover),
            Ordering::Less => Outcome::Win(opponent),
            Ordering::Equal => Outcome::Draw,
        }
    }

    fn gain(&self, take: Move) -> i32 {
        self.sum(take)
    }

    fn stage(&self) -> u64 {
        u64::MAX - self.row().len() as u64
    }

    fn stages_within(&self, plies: u32) -> u64 {
        1 + (self.row().len() as u64).min(u64::from(plies) * u64::from(self.rules().max_take))
    }

    fn points_at_stake(&self) -> u64 {
        self.row().iter().map(|ball| u64::from(ball.unsigned_abs())).sum()
    }
}
