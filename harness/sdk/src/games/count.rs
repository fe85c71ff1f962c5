//! Count: whoever says the target loses.

use crate::game::{Game, Move, Outcome, Sealed, Seat, assert_legal};

/// The settings of [`Count`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct CountRules {
    /// The number that loses.
    pub target: u32,
    /// The most numbers that one move says.
    pub max_say: u32,
}

/// The players count upward from 1. Move `k` says the next `k` numbers, and whoever says the
/// target loses.
///
/// ```
/// use umatobi_sdk::{Count, Game, Outcome, Seat};
///
/// let position = Count::new(4, 3).after(3);
/// assert_eq!((position.said(), position.left()), (3, 1));
/// assert_eq!(position.after(1).outcome(), Some(Outcome::Win(Seat::First)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Count {
    said: u32,
    rules: CountRules,
    to_move: Seat,
}

impl Count {
    /// The starting position. The standard game has target 10 and `max_say` 3.
    ///
    /// # Panics
    ///
    /// Unless `target` is 1 to 10,000 and `max_say` is 1 to 100.
    #[track_caller]
    pub fn new(target: u32, max_say: u32) -> Self {
        assert!((1..=10_000).contains(&target), "target must be 1 to 10,000");
        assert!((1..=100).contains(&max_say), "max_say must be 1 to 100");
        Count { said: 0, rules: CountRules { target, max_say }, to_move: Seat::First }
    }

    /// The last number said: 0 at the start.
    #[inline]
    pub fn said(&self) -> u32 {
        self.said
    }

    /// How many numbers remain, the target included.
    #[inline]
    pub fn left(&self) -> u32 {
        self.rules.target - self.said
    }
}

impl Sealed for Count {}

impl Game for Count {
    const NAME: &'static str = "count";
    type Rules = CountRules;

    #[inline]
    fn rules(&self) -> CountRules {
        self.rules
    }

    #[inline]
    fn to_move(&self) -> Seat {
        self.to_move
    }

    #[inline]
    fn move_count(&self) -> Move {
        self.left().min(self.rules.max_say)
    }

    #[inline]
    fn play(&mut self, say: Move) {
        assert_legal(self, say);
        self.said += say;
        self.to_move = self.to_move.other();
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        self.is_over().then_some(Outcome::Win(self.to_move))
    }

    fn rules_from(numbers: &[i32]) -> Option<CountRules> {
        match *numbers {
            [target @ 1..=10_000, max_say @ 1..=100, ..] => {
                Some(CountRules { target: target as u32, max_say: max_say as u32 })
            }
            _ => None,
        }
    }

    #[inline]
    fn start(rules: CountRules, _deal: &[i32]) -> Self {
        Count::new(rules.target, rules.max_say)
    }
}
