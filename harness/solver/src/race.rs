//! The value of a position in a game that is either won or lost.

use umatobi_sdk::{Outcome, Seat};

/// Positive if the mover wins. Higher is better: a faster win, or a slower loss.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Value(pub i16);

impl Value {
    /// Further from zero than the longest game has plies.
    pub const WON: Value = Value(i16::MAX);
    pub const LOST: Value = Value(-i16::MAX);

    /// The value of moving to this position.
    #[inline]
    pub fn one_ply_earlier(self) -> Value {
        Value(self.0.signum() - self.0)
    }

    #[inline]
    pub fn worth(self) -> i32 {
        self.0.signum().into()
    }

    pub fn outcome(self, mover: Seat) -> Outcome {
        Outcome::Win(if self.0 > 0 { mover } else { mover.other() })
    }
}
