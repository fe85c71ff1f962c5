//! Notices a bot that fails in the same way at its first move of every game.
//!
//! Starting a fresh worker for each of its games would take far longer than a sound bot's games do. So
//! its worker is kept, and is believed only when it fails in that same way again.

use crate::error::{BotError, Fault};

/// So many games, each alone in a fresh worker, must have shown the failure.
const CONFIRMATIONS: u32 = 8;

#[derive(Default)]
pub enum Streak {
    #[default]
    Unknown,
    Running {
        fault: Fault,
        reason: String,
        games: u32,
    },
    /// The bot has moved, or has failed in another way.
    Ended,
}

impl Streak {
    /// Counts a forfeit at the bot's first move of a game.
    pub fn add(&mut self, error: &BotError) {
        match self {
            _ if !matches!(error.fault, Fault::Crash | Fault::Illegal) => self.end(),
            Streak::Unknown => {
                *self = Streak::Running { fault: error.fault, reason: error.reason.clone(), games: 1 }
            }
            Streak::Running { fault, reason, games }
                if (*fault, &*reason) == (error.fault, &error.reason) =>
            {
                *games = games.saturating_add(1);
            }
            _ => self.end(),
        }
    }

    pub fn end(&mut self) {
        *self = Streak::Ended;
    }

    pub fn is_confirmed(&self) -> bool {
        matches!(self, Streak::Running { games: CONFIRMATIONS.., .. })
    }
}
