//! A bot as it plays one game of a tournament.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use umatobi_agents::Builtin;

use super::pace::Pace;
use super::streak::Streak;
use super::usage::Usage;
use crate::bots::{BuiltBot, Program};
use crate::error::{BotError, Result};
use crate::parallel::lock;
use crate::system::{Host, Launch};
use crate::tournament::{GameSetup, Limits};

/// A built bot under a name, entered in one game. All jobs share it, and with it what they learn
/// of its speed. Each job starts processes of its own for it.
pub struct Player<'a> {
    pub name: String,
    pub bot: BuiltBot,
    pub setup: &'a GameSetup,
    /// Whether it is a built-in agent that searches, or that plays from the solution of a course's game.
    /// Its games must not depend on the machine, so it has generous limits, and never forfeits.
    pub(super) is_exempt: bool,
    pub(super) limits: Limits,
    /// A bot that is not reproducible plays one game at a time, in a fresh worker for each opponent.
    pub reproducible: bool,
    /// Whether a person will read its output, so that a crash should print a stack trace.
    pub traced: bool,
    /// Whether it runs on the terminal under a debugger, without limits.
    pub debugged: bool,
    /// The first failure that `Usage::retries` counts.
    pub first_retry: OnceLock<BotError>,
    /// Its first failure on being told how a game ended.
    pub first_failure_at_end: OnceLock<BotError>,
    /// The name that random streams are derived from, if that is not to be the bot's own.
    pub(super) alias: Option<&'static str>,
    /// How often it has crashed inside the game's code, by the reason.
    pub(super) crashes_in_game: Mutex<HashMap<String, u32>>,
    pub(super) pace: Mutex<Pace>,
    pub(super) streak: Mutex<Streak>,
    pub(super) usage: Mutex<Usage>,
    pub(super) launch: OnceLock<Result<Launch>>,
}

impl<'a> Player<'a> {
    pub fn new(name: &str, bot: BuiltBot, setup: &'a GameSetup) -> Self {
        let is_course = setup.spec.course_game().is_some();
        let is_exempt =
            bot.agent().is_some_and(|agent| agent.searches() || is_course && agent != Builtin::Random);
        Player {
            is_exempt,
            limits: if is_exempt { setup.limits.generous() } else { setup.limits },
            name: name.to_owned(),
            bot,
            setup,
            reproducible: true,
            traced: false,
            debugged: false,
            first_retry: OnceLock::new(),
            first_failure_at_end: OnceLock::new(),
            alias: None,
            crashes_in_game: Mutex::default(),
            pace: Mutex::default(),
            streak: Mutex::default(),
            usage: Mutex::default(),
            launch: OnceLock::new(),
        }
    }

    #[must_use]
    pub fn with_traces(self) -> Self {
        Player { traced: true, ..self }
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
        Player { reproducible, usage: Mutex::new(measured), ..self }
    }

    /// The time that this bot has lately added to each game.
    pub fn time_per_game(&self) -> Option<Duration> {
        lock(&self.pace).per_game()
    }

    /// The most games that it is to play side by side next.
    pub fn width(&self) -> usize {
        if self.reproducible { lock(&self.pace).width() } else { 1 }
    }

    /// Whether it is dp-optimal or noisy-optimal in a course's game.
    pub fn plays_from_solution(&self) -> bool {
        self.setup.spec.course_game().is_some() && self.bot.agent().is_some_and(Builtin::needs_solution)
    }

    /// Returns how many crashes have had this reason, this one included.
    pub(super) fn count_crash_in_game(&self, reason: &str) -> u32 {
        *lock(&self.crashes_in_game).entry(reason.to_owned()).and_modify(|count| *count += 1).or_insert(1)
    }

    pub fn usage(&self) -> Usage {
        *lock(&self.usage)
    }

    /// How to start the bot. This is worked out once, as finding a program can be slow.
    pub(super) fn launch(&self, host: &Host) -> Result<&Launch> {
        let prepare = || {
            let mut launch = self.bot.launch(host, self.limits.memory_mb, self.debugged)?;
            launch.environment.extend(self.traced.then(|| ("RUST_BACKTRACE", "1".into())));
            if let Some(game) = self.setup.spec.course_game() {
                let code = game.code()?;
                launch.read.push(code.launch.folder.clone());
                let solved = game.solved().filter(|_| self.plays_from_solution());
                launch.read.extend(solved.and_then(|solved| solved.file.parent()).map(Path::to_owned));
                if let Program::Python { .. } = self.bot.program {
                    launch.args([format!("--game={}", code.launch.folder.join(&code.file).display())]);
                    if code.lower_wins {
                        launch.args(["--lower-wins"]);
                    }
                }
            }
            Ok(launch)
        };
        self.launch.get_or_init(prepare).as_ref().map_err(Clone::clone)
    }
}
