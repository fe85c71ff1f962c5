//! Stones: take balls from a row and score them.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::game::{Game, Move, Outcome, Sealed, Seat, assert_legal};

/// The settings of [`Stones`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct StonesRules {
    /// The most balls that one move takes.
    pub max_take: u32,
}

/// Move `k` takes the next `k` balls of a row and scores their sum. The higher score wins.
///
/// ```
/// use umatobi_sdk::{Game, Seat, Stones};
///
/// let mut position = Stones::new(&[0, 10, -1, 1], 3);
/// assert_eq!(position.sum(3), 9);
/// position.play(2);
/// assert_eq!(position.row(), [-1, 1]);
/// assert_eq!(position.score(Seat::First), 10);
/// ```
#[derive(Clone)]
pub struct Stones {
    /// The whole row, and after it the sum of each of its beginnings, from the empty one.
    dealt: Arc<[i32]>,
    balls: usize,
    taken: usize,
    scores: [i32; 2],
    rules: StonesRules,
    mover: Seat,
}

impl Stones {
    /// The starting position for a row of balls.
    ///
    /// # Panics
    ///
    /// Unless `max_take` is 1 to 100.
    #[track_caller]
    pub fn new(row: &[i32], max_take: u32) -> Self {
        assert!((1..=100).contains(&max_take), "max_take must be 1 to 100");
        let rules = StonesRules { max_take };
        let mut dealt = [row, &[0], row].concat();
        let mut sum = 0i32;
        for ball in &mut dealt[row.len()..] {
            sum = sum.wrapping_add(*ball);
            *ball = sum;
        }
        Stones { dealt: dealt.into(), balls: row.len(), taken: 0, scores: [0; 2], rules, mover: Seat::First }
    }

    /// The balls that are left, front first.
    #[inline]
    pub fn row(&self) -> &[i32] {
        &self.dealt[self.taken..self.balls]
    }

    /// One player's points so far.
    #[inline]
    pub fn score(&self, seat: Seat) -> i32 {
        self.scores[seat.index()]
    }

    /// What this move scores.
    ///
    /// # Panics
    ///
    /// If the move is not legal.
    #[inline]
    #[track_caller]
    pub fn sum(&self, take: Move) -> i32 {
        assert_legal(self, take);
        let sums = &self.dealt[self.balls + self.taken..];
        sums[take as usize].wrapping_sub(sums[0])
    }
}

impl Sealed for Stones {}

impl Game for Stones {
    const NAME: &'static str = "stones";
    type Rules = StonesRules;

    #[inline]
    fn rules(&self) -> StonesRules {
        self.rules
    }

    #[inline]
    fn to_move(&self) -> Seat {
        self.mover
    }

    #[inline]
    fn move_count(&self) -> Move {
        (self.balls - self.taken).min(self.rules.max_take as usize) as Move
    }

    #[inline]
    fn play(&mut self, take: Move) {
        self.scores[self.mover.index()] += self.sum(take);
        self.taken += take as usize;
        self.mover = self.mover.other();
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        self.is_over().then(|| match self.scores[0].cmp(&self.scores[1]) {
            Ordering::Greater => Outcome::Win(Seat::First),
            Ordering::Less => Outcome::Win(Seat::Second),
            Ordering::Equal => Outcome::Draw,
        })
    }

    #[inline]
    fn scores(&self) -> Option<[i32; 2]> {
        Some(self.scores)
    }

    fn rules_from(numbers: &[i32]) -> Option<StonesRules> {
        match *numbers {
            [max_take @ 1..=100, ..] => Some(StonesRules { max_take: max_take as u32 }),
            _ => None,
        }
    }

    fn start(rules: StonesRules, deal: &[i32]) -> Self {
        Stones::new(deal, rules.max_take)
    }
}

/// Balls that are gone play no part.
impl PartialEq for Stones {
    fn eq(&self, other: &Self) -> bool {
        let same_row = Arc::ptr_eq(&self.dealt, &other.dealt) && self.taken == other.taken;
        (self.scores, self.mover, self.rules) == (other.scores, other.mover, other.rules)
            && (same_row || self.row() == other.row())
    }
}

impl Eq for Stones {}

/// Takes constant time, for tables of positions.
impl Hash for Stones {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.row().len(), self.scores, self.mover).hash(state);
    }
}

impl std::fmt::Debug for Stones {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Stones")
            .field("row", &self.row())
            .field("scores", &self.scores)
            .field("max_take", &self.rules.max_take)
            .field("to_move", &self.mover)
            .finish()
    }
}
