//! How many games a bot plays in lockstep: more while it answers quickly, fewer when not.

use std::time::Duration;

/// Beyond this, a batch outgrows the processor's cache and gains nothing.
pub const WIDEST: usize = 1024;

/// A reply should take at most this share of one move's allowance, so that few batches fail.
const MARGIN: f64 = 0.125;

/// A batch should take about this long at most, so that an interruption loses little.
const BATCH_SECONDS: f64 = 0.25;

/// What has been learnt of one bot's speed.
#[derive(Debug)]
pub struct Pace {
    /// The number of games in its next batch.
    width: f64,
    per_game: Option<Duration>,
    /// After a failure the batches grow slowly, since each failure costs a whole batch.
    has_failed: bool,
    one_at_a_time: bool,
    /// The most games of a batch that it has played to the end.
    widest: usize,
}

/// How long a bot took over one batch, by the wall clock.
#[derive(Clone, Copy, Default)]
pub struct BatchTime {
    pub slowest_reply: Duration,
    pub total: Duration,
}

impl Default for Pace {
    fn default() -> Pace {
        Pace { width: 1.0, per_game: None, has_failed: false, one_at_a_time: false, widest: 0 }
    }
}

impl Pace {
    pub fn width(&self) -> usize {
        if self.one_at_a_time { 1 } else { self.width as usize }
    }

    /// Notes that the bot cannot interleave games.
    pub fn one_at_a_time(&mut self) {
        self.one_at_a_time = true;
    }

    pub fn per_game(&self) -> Option<Duration> {
        self.per_game
    }

    /// Starts from the time per game that the trial measured.
    pub fn expect(&mut self, per_game: Duration) {
        self.per_game = Some(per_game);
        self.width = (0.01 / per_game.as_secs_f64()).clamp(1.0, 32.0);
    }

    /// Forgets earlier batches, and starts again with so many games.
    pub fn set_width(&mut self, width: usize) {
        self.width = width as f64;
        self.widest = 0;
    }

    pub fn widest(&self) -> usize {
        self.widest
    }

    /// Learns from a batch that was played to its end. `allowance` is the time for one move.
    pub fn finished(&mut self, games: usize, time: BatchTime, allowance: Duration, forfeited: bool) {
        self.widest = self.widest.max(games);
        let count = games as f64;
        let growth = if forfeited {
            0.0
        } else if self.has_failed {
            0.1
        } else {
            3.0
        };
        let in_time = count * MARGIN * allowance.as_secs_f64() / time.slowest_reply.as_secs_f64();
        let brief = count * BATCH_SECONDS / time.total.as_secs_f64();
        self.width = (self.width + growth * count).min(in_time).min(brief).clamp(1.0, WIDEST as f64);
        // The estimate rises at once after a slow game, and falls by at most half with each batch.
        let latest = time.total / games as u32;
        self.per_game = Some(self.per_game.map_or(latest, |earlier| latest.max(earlier / 2)));
    }

    /// Learns from a batch in which the bot's worker failed.
    pub fn failed(&mut self, games: usize) {
        self.width = (games as f64 / 8.0).max(1.0);
        self.has_failed = true;
    }
}
