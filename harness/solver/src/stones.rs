//! Solves a row of stones over how many balls are left.

use std::cmp::Ordering;

use umatobi_sdk::{Game, Move, Outcome, Stones};

use crate::Solvable;

/// Indexed by the balls left.
pub struct Table(Vec<Suffix>);

#[derive(Clone, Copy, Default)]
struct Suffix {
    /// The sum of the balls.
    total: i32,
    /// The mover's share of it with perfect play.
    points: i32,
}

impl Table {
    /// A position's entry, and those that its moves lead to, the largest take first.
    #[inline]
    fn around(&self, position: &Stones) -> (Suffix, &[Suffix]) {
        let left = position.row().len();
        (self.0[left], &self.0[left - position.move_count() as usize..left])
    }
}

impl Solvable for Stones {
    type Table = Table;
    const DEALT: bool = true;

    /// The mover gets whatever the opponent does not, so leaves them the least of the last
    /// `max_take` entries. With the row cut into blocks of that length, those are the end of the
    /// block before and the start of this one, whose minima take one step each to keep up.
    fn solve(&self) -> Table {
        let max_take = self.rules().max_take as usize;
        let mut suffixes = vec![Suffix::default(); self.row().len() + 1];
        let (mut least_before, mut total) = (vec![0; max_take], 0);
        for (balls, block) in self.row().rchunks(max_take).zip(suffixes[1..].chunks_mut(max_take)) {
            let mut least = i32::MAX;
            for ((ball, suffix), before) in balls.iter().rev().zip(&mut *block).zip(&least_before) {
                total += ball;
                *suffix = Suffix { total, points: total - least.min(*before) };
                least = least.min(suffix.points);
            }
            least = i32::MAX;
            for (before, suffix) in least_before.iter_mut().zip(&*block).rev() {
                least = least.min(suffix.points);
                *before = least;
            }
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
        let (here, reachable) = table.around(self);
        // No early exit: which take is best cannot be predicted.
        let takes = (1..self.move_count() + 1).rev().zip(reachable);
        takes.fold(1, |best, (take, left)| if here.total - left.points == here.points { take } else { best })
    }

    #[inline]
    fn worth_range(&self, table: &Table) -> (i32, i32) {
        let (here, reachable) = table.around(self);
        (here.total - reachable.iter().fold(i32::MIN, |most, left| most.max(left.points)), here.points)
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
