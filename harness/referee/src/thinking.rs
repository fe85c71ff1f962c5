//! How much of its thinking time a bot had a core for.

use std::time::Duration;

use umatobi_system::Effort;

/// A move that takes less processor time than this is no search.
const SHORTEST_SEARCH: Duration = Duration::from_millis(1);
/// A bot is starved if it waited this long in a game, and for a quarter of its thinking time.
const SHORTEST_WAIT: Duration = Duration::from_millis(10);

/// How a bot fared in the moves of one batch in which it searched.
#[derive(Clone, Copy, Default)]
pub struct Thinking {
    spent: Duration,
    starved: Duration,
    /// The processor time of its longest move, how long it waited then, and the move's ply.
    pub longest: (Duration, Duration, usize),
}

impl Thinking {
    /// Adds the latest answer, which was for so many games.
    pub fn add(&mut self, Effort { spent, starved, .. }: Effort, games: usize, ply: usize) {
        if spent >= SHORTEST_SEARCH * games as u32 {
            self.spent += spent;
            self.starved += starved;
            self.longest = self.longest.max((spent, starved, ply));
        }
    }

    /// The share of a core that the bot got, if that was too little.
    pub fn shortage(&self) -> Option<f64> {
        let is_starved = self.starved >= SHORTEST_WAIT.max(self.spent / 3);
        is_starved.then(|| self.spent.div_duration_f64(self.spent + self.starved))
    }
}
