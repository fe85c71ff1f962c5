//! How many games a bot plays in lockstep: more while it answers quickly, fewer when not.

use std::time::Duration;

/// Beyond this, a batch outgrows the processor's cache and gains nothing.
pub const WIDEST: usize = 1024;

/// A reply should take at most this share of one move's allowance, so that few batches fail.
const MARGIN: f64 = 0.125;

/// A batch should take about this long at most, so that an interruption loses little.
const BATCH_SECONDS: f64 = 0.25;

#[derive(Debug)]
pub struct Pace {
    width: f64,
    per_game: Option<Duration>,
    /// A bot that has failed once grows slowly, since each failure costs its whole batch.
    troubled: bool,
    one_at_a_time: bool,
}

/// How long a bot took over one batch, by the wall clock.
#[derive(Clone, Copy, Default)]
pub struct Lap {
    pub slowest_reply: Duration,
    pub total: Duration,
}

impl Default for Pace {
    fn default() -> Pace {
        Pace { width: 1.0, per_game: None, troubled: false, one_at_a_time: false }
    }
}

impl Pace {
    pub fn width(&self) -> usize {
        if self.one_at_a_time { 1 } else { self.width as usize }
    }

    /// For a bot that cannot interleave games.
    pub fn one_at_a_time(&mut self) {
        self.one_at_a_time = true;
    }

    pub fn per_game(&self) -> Option<Duration> {
        self.per_game
    }

    pub fn expect(&mut self, per_game: Duration) {
        self.per_game = Some(per_game);
        self.width = (0.01 / per_game.as_secs_f64()).clamp(1.0, 32.0);
    }

    pub fn set_width(&mut self, width: usize) {
        self.width = width as f64;
    }

    pub fn finished(&mut self, games: usize, lap: Lap, allowance: Duration, forfeited: bool) {
        let count = games as f64;
        let growth = if forfeited {
            0.0
        } else if self.troubled {
            0.1
        } else {
            3.0
        };
        let in_time = count * MARGIN * allowance.as_secs_f64() / lap.slowest_reply.as_secs_f64();
        let brief = count * BATCH_SECONDS / lap.total.as_secs_f64();
        self.width = (self.width + growth * count).min(in_time).min(brief).clamp(1.0, WIDEST as f64);
        // One slow game counts at once, and is forgotten by halves.
        let latest = lap.total / games as u32;
        self.per_game = Some(self.per_game.map_or(latest, |earlier| latest.max(earlier / 2)));
    }

    pub fn failed(&mut self, games: usize) {
        self.width = (games as f64 / 8.0).max(1.0);
        self.troubled = true;
    }
}
