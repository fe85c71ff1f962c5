//! Solves count over how many numbers are left.

use umatobi_sdk::{Count, Game, Move, Outcome};

use crate::Solvable;
use crate::race::Value;
use crate::solver::first_highest;

/// The mover's value, by the numbers left.
pub struct Table(Vec<Value>);

impl Table {
    #[inline]
    fn saying(&self, left: u32, say: Move) -> Value {
        self.0[(left - say) as usize].one_ply_earlier()
    }
}

impl Solvable for Count {
    type Table = Table;
    const DEALT: bool = false;

    fn solve(&self) -> Table {
        // With none left, the opponent has just said the target.
        let mut table = Table(vec![Value::WON]);
        for left in 1..=self.left() {
            let values = (1..=left.min(self.rules().max_say)).map(|say| table.saying(left, say));
            table.0.push(values.fold(Value::LOST, Value::max));
        }
        table
    }

    #[inline]
    fn worth(&self, table: &Table, say: Move) -> i32 {
        table.saying(self.left(), say).worth()
    }

    fn best(&self, table: &Table) -> Move {
        first_highest(self.move_count(), |say| table.saying(self.left(), say).0.into())
    }

    fn forecast(&self, table: &Table) -> Outcome {
        table.0[self.left() as usize].outcome(self.to_move())
    }

    fn gain(&self, say: Move) -> i32 {
        if say == self.left() { 0 } else { say as i32 }
    }

    fn stage(&self) -> u64 {
        self.said().into()
    }

    fn stages_within(&self, plies: u32) -> u64 {
        1 + u64::from(self.left().min(plies.saturating_mul(self.rules().max_say)))
    }
}
