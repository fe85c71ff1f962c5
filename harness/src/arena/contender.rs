//! One label of a tournament, and a bot as it plays there.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::pace::Pace;
use crate::bots::BuiltBot;
use crate::error::Result;
use crate::games::{Seed, Spec};
use crate::parallel::lock;
use crate::system::{Host, Launch};
use crate::tournament::Limits;

/// All that a game depends on, but for its round and its two bots.
#[derive(Clone, Debug)]
pub struct GameSetup {
    pub label: String,
    pub spec: Spec,
    pub seed: Seed,
    pub limits: Limits,
}

/// A bot entered in one event. Jobs share it, and with it what they learn of its speed.
pub struct Contender {
    pub name: String,
    pub bot: BuiltBot,
    /// If not, it plays one game at a time, in a fresh worker for each pairing.
    pub reproducible: bool,
    /// Whether a person will read its output, so that a crash should leave a trace.
    pub traced: bool,
    /// Whether it runs on the terminal under a debugger, without limits.
    pub(super) debugged: bool,
    /// The name that random streams are derived from, if that is not to be the bot's own.
    pub alias: Option<&'static str>,
    pub(super) id: u64,
    pub(super) pace: Mutex<Pace>,
    pub(super) usage: Mutex<Usage>,
    launch: OnceLock<Result<Launch>>,
}

impl Contender {
    pub fn new(name: &str, bot: BuiltBot) -> Contender {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Contender {
            name: name.to_owned(),
            bot,
            reproducible: true,
            traced: false,
            debugged: false,
            alias: None,
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            pace: Mutex::default(),
            usage: Mutex::default(),
            launch: OnceLock::new(),
        }
    }

    #[must_use]
    pub fn debugged(self, debugged: bool) -> Contender {
        Contender { debugged, ..self }
    }

    /// Starts from what the trial showed of the bot's speed.
    pub fn expect(&self, per_game: Duration) {
        lock(&self.pace).expect(per_game);
    }

    /// The time that this bot lately added to each game.
    pub fn time_per_game(&self) -> Option<Duration> {
        lock(&self.pace).per_game()
    }

    pub fn usage(&self) -> Usage {
        *lock(&self.usage)
    }

    pub(super) fn launch(&self, host: &Host) -> Result<&Launch> {
        let prepare = || {
            let mut launch = self.bot.launch(host, self.debugged)?;
            launch.environment.extend(self.traced.then(|| ("RUST_BACKTRACE", "1".into())));
            Ok(launch)
        };
        self.launch.get_or_init(prepare).as_ref().map_err(Clone::clone)
    }
}

/// What a bot used. A batch's time is spread evenly over its moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub moves: u64,
    pub total_ns: u64,
    pub worst_ns: u64,
    pub setup_ns: u64,
    /// How long a game of its trial took, by the wall clock.
    pub trial_game_ns: u64,
    /// 0 where the system does not tell.
    pub peak_bytes: u64,
}

impl Usage {
    pub fn add(&mut self, other: Usage) {
        self.moves = self.moves.saturating_add(other.moves);
        self.total_ns = self.total_ns.saturating_add(other.total_ns);
        self.worst_ns = self.worst_ns.max(other.worst_ns);
        self.setup_ns = self.setup_ns.max(other.setup_ns);
        self.trial_game_ns = self.trial_game_ns.max(other.trial_game_ns);
        self.peak_bytes = self.peak_bytes.max(other.peak_bytes);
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
