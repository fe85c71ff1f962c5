//! What is measured about a bot. Unlike its games, these figures differ from run to run.

use serde::{Deserialize, Serialize};

/// The time and memory that a bot used. A batch's time is spread evenly over its moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub moves: u64,
    pub total_ns: u64,
    pub worst_ns: u64,
    pub setup_ns: u64,
    /// How long a game of its trial took, by the wall clock.
    pub trial_game_ns: u64,
    /// This is 0 where the system does not tell.
    pub peak_bytes: u64,
    /// How often it failed in a used worker, and then did not fail in a fresh one.
    #[serde(default)]
    pub retries: u64,
    /// Whether the games of its trial were interleaved. No others are, unless they were.
    #[serde(default)]
    pub was_interleaved: bool,
    /// Whether it has been seen to think on, however long it is kept from a core.
    #[serde(default)]
    pub ignores_wall_clock: bool,
    /// Whether it was so slow that its trial had only a few moves.
    #[serde(default)]
    pub was_tried_briefly: bool,
    /// Whether each of its games gets a fresh worker, which makes up for a brief trial.
    #[serde(default)]
    pub is_isolated: bool,
}

impl Usage {
    pub fn add(&mut self, other: Usage) {
        self.moves = self.moves.saturating_add(other.moves);
        self.total_ns = self.total_ns.saturating_add(other.total_ns);
        self.retries = self.retries.saturating_add(other.retries);
        self.worst_ns = self.worst_ns.max(other.worst_ns);
        self.setup_ns = self.setup_ns.max(other.setup_ns);
        self.trial_game_ns = self.trial_game_ns.max(other.trial_game_ns);
        self.peak_bytes = self.peak_bytes.max(other.peak_bytes);
        self.was_interleaved |= other.was_interleaved;
        self.ignores_wall_clock |= other.ignores_wall_clock;
        self.was_tried_briefly |= other.was_tried_briefly;
        self.is_isolated |= other.is_isolated;
    }

    pub fn mean_ms(&self) -> Option<f64> {
        (self.moves > 0).then(|| self.total_ns as f64 / self.moves as f64 / 1e6)
    }

    pub fn worst_ms(&self) -> Option<f64> {
        (self.moves > 0).then(|| self.worst_ns as f64 / 1e6)
    }

    pub fn peak_mb(&self) -> Option<f64> {
        (self.peak_bytes > 0).then(|| self.peak_bytes as f64 / f64::from(1 << 20))
    }
}
