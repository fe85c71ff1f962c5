//! A bot as it plays one game of a tournament.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use umatobi_build::{BuiltBot, Program};
use umatobi_game::{GameSetup, Limits, Usage};
use umatobi_system::parallel::lock;
use umatobi_system::{BotError, Host, Launch, Result};

use crate::pace::Pace;

/// A built bot under a name, entered in one game. All jobs share it, and with it what they learn
/// of its speed. Each job starts processes of its own for it.
pub struct Entrant<'a> {
    pub name: String,
    pub bot: BuiltBot,
    pub setup: &'a GameSetup,
    /// Whether it is a built-in agent that searches, or that works with a game's own code.
    /// Its games must not depend on the machine, so it has generous limits, and never forfeits.
    pub(crate) is_exempt: bool,
    pub(crate) limits: Limits,
    /// A bot that is not reproducible plays one game at a time, in a fresh worker for each opponent.
    pub reproducible: bool,
    /// Whether each of its games gets a fresh worker.
    pub(crate) is_isolated: bool,
    /// Whether a person will read its output, so that a crash should print a stack trace.
    pub traced: bool,
    /// Whether it runs on the terminal under a debugger, without limits.
    pub debugged: bool,
    /// The first failure that `Usage::retries` counts.
    pub first_retry: OnceLock<BotError>,
    /// Its first failure on being told how a game ended.
    pub first_failure_at_end: OnceLock<BotError>,
    /// The name that random streams are derived from, if that is not to be the bot's own.
    pub alias: Option<String>,
    /// How often it has crashed inside the game's code, by the reason.
    pub(crate) crashes_in_game: Mutex<HashMap<String, u32>>,
    pub(crate) pace: Mutex<Pace>,
    pub(crate) usage: Mutex<Usage>,
    pub(crate) launch: OnceLock<Result<Launch>>,
}

impl<'a> Entrant<'a> {
    pub fn new(name: &str, bot: BuiltBot, setup: &'a GameSetup) -> Self {
        let is_exempt = bot.agent().is_some_and(|agent| setup.game.is_open_ended_for(agent));
        Entrant {
            is_exempt,
            limits: if is_exempt { setup.limits.generous() } else { setup.limits },
            name: name.to_owned(),
            bot,
            setup,
            reproducible: true,
            is_isolated: false,
            traced: false,
            debugged: false,
            first_retry: OnceLock::new(),
            first_failure_at_end: OnceLock::new(),
            alias: None,
            crashes_in_game: Mutex::default(),
            pace: Mutex::default(),
            usage: Mutex::default(),
            launch: OnceLock::new(),
        }
    }

    /// One that is no bot, such as a person.
    pub fn named(name: &str, setup: &'a GameSetup) -> Self {
        let program = Program::Command { words: Vec::new() };
        Entrant::new(name, BuiltBot { program, options: String::new(), folder: PathBuf::new() }, setup)
    }

    #[must_use]
    pub fn with_traces(self) -> Self {
        Entrant { traced: true, ..self }
    }

    /// Starts from what the bot's trial showed.
    #[must_use]
    pub fn after_trial(self, reproducible: bool, measured: Usage) -> Self {
        if measured.trial_game_ns > 0 {
            lock(&self.pace).expect(Duration::from_nanos(measured.trial_game_ns));
        }
        if !measured.was_interleaved && self.bot.agent().is_none() {
            lock(&self.pace).one_at_a_time();
        }
        Entrant {
            reproducible,
            is_isolated: reproducible && measured.is_isolated,
            usage: Mutex::new(measured),
            ..self
        }
    }

    /// The time that this bot has lately added to each game.
    pub fn time_per_game(&self) -> Option<Duration> {
        lock(&self.pace).per_game()
    }

    /// About the most that its limits let it think in one game. For a built-in agent, it is what that has taken.
    pub fn most_per_game(&self) -> Duration {
        let usual = self.time_per_game().unwrap_or_default();
        if self.bot.agent().is_some() {
            usual
        } else {
            self.limits.per_game(self.setup.game.longest()).max(usual)
        }
    }

    /// The most games that it is to play side by side next.
    pub fn width(&self) -> usize {
        if self.reproducible { lock(&self.pace).width() } else { 1 }
    }

    /// Returns how many crashes have had this reason, this one included.
    pub(crate) fn count_crash_in_game(&self, reason: &str) -> u32 {
        *lock(&self.crashes_in_game).entry(reason.to_owned()).and_modify(|count| *count += 1).or_insert(1)
    }

    pub fn usage(&self) -> Usage {
        *lock(&self.usage)
    }

    /// How to start the bot. This is worked out once, as finding a program can be slow.
    pub(crate) fn launch(&self, host: &Host) -> Result<&Launch> {
        let prepare = || {
            let mut launch = self.bot.launch(host, self.limits.memory_mb, self.debugged)?;
            if self.traced {
                launch.environment.push(("RUST_BACKTRACE", "1".into()));
            }
            self.setup.game.open_to(&self.bot, &mut launch)?;
            Ok(launch)
        };
        self.launch.get_or_init(prepare).as_ref().map_err(Clone::clone)
    }
}
