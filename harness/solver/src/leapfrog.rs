//! Solves leapfrog over formations and the leader's distance from the goal.

use umatobi_sdk::{Game, Leapfrog, Move, Outcome};

use crate::Solvable;
use crate::race::Value;
use crate::solver::first_highest;

pub struct Table {
    entries: Vec<Entry>,
    formation_bits: u32,
}

#[derive(Clone, Copy)]
struct Entry {
    value: Value,
    /// 0 until the position is solved.
    best: u8,
    /// Bit `k - 1` is set if move `k` wins.
    winning: u8,
}

impl Table {
    #[inline]
    fn index(&self, position: &Leapfrog) -> usize {
        let steps = (position.goal() - position.leader() - 1) as usize;
        steps << self.formation_bits | position.formation()
    }

    #[inline]
    fn entry(&self, position: &Leapfrog) -> Entry {
        self.entries[self.index(position)]
    }

    /// Every move advances one of 8 pieces, so this recurses under 1,000 deep.
    fn fill(&mut self, position: &Leapfrog) -> Value {
        if position.is_over() {
            return Value::LOST;
        }
        let index = self.index(position);
        if self.entries[index].best == 0 {
            let (mut value, mut winning) = (Value::LOST, 0);
            let best = first_highest(position.move_count(), |choice| {
                let reached = self.fill(&position.after(choice)).one_ply_earlier();
                value = value.max(reached);
                winning |= u8::from(reached.worth() > 0) << (choice - 1);
                reached.0.into()
            });
            self.entries[index] = Entry { value, best: best as u8, winning };
        }
        self.entries[index].value
    }
}

impl Solvable for Leapfrog {
    type Table = Table;
    const DEALT: bool = false;

    fn solve(&self) -> Table {
        let formation_bits = 4 * self.rules().pieces - 1;
        let size = ((self.goal() - self.leader()) as usize) << formation_bits;
        let unsolved = Entry { value: Value(0), best: 0, winning: 0 };
        let mut table = Table { entries: vec![unsolved; size], formation_bits };
        table.fill(self);
        table
    }

    #[inline]
    fn worth(&self, table: &Table, choice: Move) -> i32 {
        2 * i32::from(table.entry(self).winning >> (choice - 1) & 1) - 1
    }

    #[inline]
    fn worth_range(&self, table: &Table) -> (i32, i32) {
        let winning = table.entry(self).winning;
        let all_win = winning == (1 << self.move_count()) - 1;
        (2 * i32::from(all_win) - 1, 2 * i32::from(winning != 0) - 1)
    }

    #[inline]
    fn best(&self, table: &Table) -> Move {
        table.entry(self).best.into()
    }

    fn forecast(&self, table: &Table) -> Outcome {
        table.entry(self).value.outcome(self.to_move())
    }

    fn gain(&self, choice: Move) -> i32 {
        self.distance(choice) as i32
    }

    /// A move that does not advance the leader fills a gap, and changes only gaps further back.
    /// So the gaps, read as a binary number from the front, decrease.
    fn stage(&self) -> u64 {
        let gaps = (self.formation() >> (2 * self.rules().pieces)) as u8;
        ((self.leader() + 1) as u64) << 24 | u64::from(!gaps.reverse_bits()) << 16 | self.formation() as u64
    }

    fn stages_within(&self, plies: u32) -> u64 {
        let pieces = u64::from(self.rules().pieces);
        let orders = (1..=pieces).fold(1, |orders, k| orders * (pieces + k) / k);
        let leaders = 1 + u64::from(plies.min(self.goal().abs_diff(self.leader())));
        (leaders * orders) << (2 * pieces - 1)
    }
}
