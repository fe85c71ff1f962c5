//! What a bot may use, and how large a tournament may be.

use std::ops::RangeInclusive;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub const MOST_BOTS: usize = 2000;
pub const MOST_GAMES: usize = 64;
pub const ROUNDS: RangeInclusive<u32> = 1..=1_000_000_000;
pub const MILLISECONDS: RangeInclusive<u32> = 1..=86_400_000;
/// The time for a move and the bank may each be 0, but not both.
pub const PLAYING_MILLISECONDS: RangeInclusive<u32> = 0..=86_400_000;
pub const MEGABYTES: RangeInclusive<u32> = 16..=1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    pub move_ms: u32,
    /// The time that a bot's moves in one game may together take beyond `move_ms`.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub bank_ms: u32,
    /// Starting up and setting up, once per worker.
    pub setup_ms: u32,
    pub memory_mb: u32,
    pub build_ms: u32,
}

fn is_zero(number: &u32) -> bool {
    *number == 0
}

impl Default for Limits {
    fn default() -> Limits {
        Limits { move_ms: 1000, bank_ms: 0, setup_ms: 10_000, memory_mb: 512, build_ms: 120_000 }
    }
}

impl Limits {
    /// Whether a move took enough of its allowance to be worth showing to the bot's author.
    pub fn is_slow(&self, time: Duration) -> bool {
        time >= self.to_think(self.bank()) / 10
    }

    /// Fails if a bot would have no time at all.
    pub fn check(self) -> Result<Limits, &'static str> {
        if self.move_ms == 0 && self.bank_ms == 0 {
            return Err(
                "with no time for a move, a bot needs a budget for the whole game; give `bank_ms` too",
            );
        }
        Ok(self)
    }

    /// How long a bot that yields moves thinks, with so much left in its bank. The Python runner knows this too.
    pub fn to_think(&self, bank: Duration) -> Duration {
        if self.move_ms > 0 { self.per_move() } else { bank / 20 }
    }

    /// The most that a bot may think in a game of so many plies.
    pub fn per_game(&self, plies: u32) -> Duration {
        self.per_move() * plies.div_ceil(2) + self.bank()
    }

    pub fn per_move(&self) -> Duration {
        Duration::from_millis(self.move_ms.into())
    }

    pub fn bank(&self) -> Duration {
        Duration::from_millis(self.bank_ms.into())
    }

    /// The limits of a built-in agent whose effort is set by its options, and not by a clock.
    #[must_use]
    pub fn generous(self) -> Limits {
        let [move_ms, setup_ms] = [self.move_ms, self.setup_ms].map(|limit| limit.max(60_000));
        Limits { move_ms, setup_ms, memory_mb: self.memory_mb.max(2048), bank_ms: 0, ..self }
    }

    pub fn for_setup(&self) -> Duration {
        Duration::from_millis(self.setup_ms.into())
    }

    pub fn for_build(&self) -> Duration {
        Duration::from_millis(self.build_ms.into())
    }

    pub fn memory_bytes(&self) -> u64 {
        u64::from(self.memory_mb) << 20
    }
}
