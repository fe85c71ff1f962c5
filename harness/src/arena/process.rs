//! A bot's running worker, as the referee talks to it.

use std::rc::Rc;
use std::time::Duration;

use super::game::{RunningGame, Slot};
use super::lending::lend_rules;
use super::paths::ScratchPaths;
use super::player::Player;
use super::request::{Channel, Question, Requests, StreamKeys};
use super::usage::Usage;
use super::wire::{self, Abilities, Reply};
use super::{protocol, reasons};
use crate::bots::{Program, explain_letter_case};
use crate::error::{BotError, Error, Fault, Result, catch_bot_error};
use crate::games::Deal;
use crate::parallel::lock;
use crate::system::{Exit, Host, Monitor, Process, ReplyLimits};

/// The processor time that a bot gets between the end of its input and being killed.
const TIME_TO_QUIT: Duration = Duration::from_millis(100);
/// The processor time that a bot which has timed out gets to say where it was. A native trace is slow.
const TIME_FOR_TRACEBACK: Duration = Duration::from_millis(200);
const TIME_FOR_BACKTRACE: Duration = Duration::from_secs(2);

/// One process of a player. A method fails with `Error::Bot` when the process misbehaves, and the
/// referee decides what that costs.
pub struct BotProcess<'a> {
    pub player: &'a Player<'a>,
    pub monitor: Monitor,
    pub abilities: Abilities,
    /// How many games it has been given since it started.
    pub games: usize,
    /// Whether it was told that it may outlive a failure in the latest request, and whether it has outlived one.
    may_survive: bool,
    pub has_survived: bool,
    usage: Usage,
    requests: Requests,
    paths: ScratchPaths,
}

/// What a reply should hold.
#[derive(Clone, Copy)]
enum Expected<'q> {
    Ready,
    Moves(&'q Question<'q>),
    /// Only that the bot has heard of so many results.
    Acknowledgements(usize),
}

impl<'a> BotProcess<'a> {
    /// Starts a worker, which has yet to be set up.
    pub fn start(host: &Host, player: &'a Player<'a>) -> Result<Self> {
        let Player { bot, setup, traced, .. } = player;
        let launch = player.launch(host)?;
        let (course_game, companion) = lend_rules(player)?.unzip();
        let process = launch.start_with(host, companion.flatten())?;

        let move_ms = player.limits.move_ms;
        let mut request = Vec::new();
        let agent = match &bot.program {
            Program::Builtin { agent } => Some(wire::Agent::Builtin(agent.clone())),
            Program::Plugin { file } => Some(wire::Agent::Library(bot.folder.join(file))),
            Program::Python { .. } | Program::Command { .. } => None,
        };
        let channel = if let Some(agent) = agent {
            let game = setup.spec.game().to_owned();
            let rules = setup.spec.rule_numbers();
            let setup = wire::Setup {
                agent,
                game,
                rules,
                options: bot.options.clone(),
                move_ms,
                traced: *traced,
                course_game,
            };
            let setup = serde_json::to_vec(&setup).map_err(Error::machine)?;
            wire::write(&mut request, wire::SETUP, |body| body.extend(setup));
            Channel::Plugin
        } else {
            let heading = protocol::heading(&setup.spec);
            request = protocol::setup_line(&heading, &setup.spec, &bot.options, move_ms).into_bytes();
            let by_runner = matches!(bot.program, Program::Python { .. });
            Channel::Program { by_runner, heading, streams: Vec::new() }
        };
        let paths = ScratchPaths::new(host, launch, &process);
        Ok(BotProcess {
            player,
            monitor: Monitor::new(process),
            abilities: Abilities::default(),
            games: 0,
            may_survive: false,
            has_survived: false,
            usage: Usage::default(),
            requests: Requests { channel, unsent: request, told: Vec::new() },
            paths,
        })
    }

    /// The limits on an answer that may take `allowance`. `others` are the workers that it plays with.
    pub fn reply_limits<'o>(&self, allowance: Duration, others: &'o [&'o Process]) -> ReplyLimits<'o> {
        ReplyLimits {
            allowance: (!self.player.debugged).then_some(allowance),
            memory: self.player.limits.memory_bytes(),
            is_final: self.games <= 1,
            others,
            hold_up: None,
        }
    }

    pub fn set_up(&mut self, limits: ReplyLimits) -> Result<()> {
        let ready = self.exchange(limits, Expected::Ready, &mut Vec::new());
        self.usage.setup_ns = self.monitor.spent.as_nanos() as u64;
        ready
    }

    /// Whether it is sent lines of text, rather than messages for a plugin.
    pub fn is_program(&self) -> bool {
        matches!(self.requests.channel, Channel::Program { .. })
    }

    fn is_python(&self) -> bool {
        matches!(self.requests.channel, Channel::Program { by_runner: true, .. })
    }

    /// Ends the worker's games and gives it those in these slots.
    pub fn begin(&mut self, games: &[RunningGame], deals: &[Rc<Deal>], slots: &[Slot], keys: &[StreamKeys]) {
        self.games += slots.len();
        self.requests.begin(games, deals, slots, keys);
    }

    /// Whether it has been asked for a move in this game, and knows of no move that was taken back since.
    pub fn has_moved_in(&self, slot: Slot, game: &RunningGame) -> bool {
        self.requests.told[slot.number()].is_some_and(|told| told as usize <= game.moves.len())
    }

    /// Puts one answer for each of the question's games in `answers`.
    pub fn ask_moves(
        &mut self,
        question: &Question,
        limits: ReplyLimits,
        answers: &mut Vec<i64>,
    ) -> Result<()> {
        self.may_survive =
            self.is_python() && !self.player.traced && lock(&self.player.streak).is_confirmed();
        self.requests.unsent.extend(self.may_survive.then_some(b'+'));
        self.requests.ask(question, self.player, self.abilities.lockstep);
        answers.clear();
        let asked = self.exchange(limits, Expected::Moves(question), answers);
        let moves = question.slots.len() as u64;
        if asked.is_ok() || moves == 1 {
            let total_ns = self.monitor.spent.as_nanos() as u64;
            self.usage.add(Usage { moves, total_ns, worst_ns: total_ns / moves, ..Usage::default() });
        }
        asked
    }

    /// Tells the bot how the question's games ended.
    pub fn tell_results(&mut self, question: &Question, limits: ReplyLimits) -> Result<()> {
        self.requests.note_results(question);
        self.requests.ask(question, self.player, self.abilities.lockstep);
        self.exchange(limits, Expected::Acknowledgements(question.slots.len()), &mut Vec::new())
    }

    /// Keeps the worker in use after a failure, if it can be. Returns whether it could.
    pub fn survive(&mut self) -> bool {
        self.has_survived = self.may_survive && self.monitor.process.exit().is_none();
        self.has_survived
    }

    /// Sends the request and reads the reply.
    fn exchange(&mut self, limits: ReplyLimits, expected: Expected, answers: &mut Vec<i64>) -> Result<()> {
        let count = match expected {
            Expected::Ready => 0,
            Expected::Moves(question) => question.slots.len(),
            Expected::Acknowledgements(count) => count,
        };
        let is_program = self.is_program();
        let exit = self.monitor.exchange(&self.requests.unsent, limits, |bytes| match is_program {
            true => protocol::reply_length(bytes, count).is_some(),
            false => wire::read_reply(bytes, count).is_some(),
        });
        self.requests.unsent.clear();
        let exit = catch_bot_error(exit)?.and_then(|exit| match exit {
            Some(exit) => Ok(Some(exit)),
            None if is_program => self.read_line(expected, count, answers).map(|()| None),
            None => self.read_message(count, answers),
        });
        exit.transpose().map_or(Ok(()), |failure| Err(self.explain(failure, limits).into()))
    }

    /// Returns how the process is ending, if the reply says that it is.
    fn read_message(&mut self, count: usize, answers: &mut Vec<i64>) -> Result<Option<Exit>, BotError> {
        match wire::read_reply(&self.monitor.received, count).expect("the reply is complete") {
            Reply::Ready(abilities) => self.abilities = abilities,
            Reply::Moves(moves) => answers.extend(moves.iter().map(|&bytes| i64::from_le_bytes(bytes))),
            Reply::Dying(exit) => return Ok(Some(exit)),
            Reply::Failed(error) => return Err(error),
        }
        self.monitor.received.clear();
        Ok(None)
    }

    fn read_line(
        &mut self,
        expected: Expected,
        count: usize,
        answers: &mut Vec<i64>,
    ) -> Result<(), BotError> {
        let by_runner = self.is_python();
        let length = protocol::reply_length(&self.monitor.received, count).expect("the reply is complete");
        let mut line: Vec<u8> = self.monitor.received.drain(..length).collect();
        // A wrong reply is quoted only in part, and half a path could not be hidden afterwards.
        if line.contains(&b'/') {
            line = self.paths.hide(String::from_utf8_lossy(&line).into_owned()).into_bytes();
        }
        match expected {
            Expected::Ready => {
                protocol::read_ready(&line, by_runner).map(|abilities| self.abilities = abilities)
            }
            Expected::Moves(question) => {
                let names = question.positions.iter().map(|position| position.names());
                protocol::read_moves(&line, by_runner, names, answers)
            }
            Expected::Acknowledgements(_) => protocol::read_ok(&line, by_runner),
        }
    }

    /// Describes a process that ended or misbehaved, with all that it printed on this turn.
    fn explain(&mut self, failure: Result<Exit, BotError>, limits: ReplyLimits) -> BotError {
        let is_command = self.is_program() && !self.is_python();
        let fault = failure.as_ref().map_or_else(|error| error.fault, |_| Fault::Crash);
        let has_slept = self.monitor.slept;
        if fault == Fault::Timeout && self.is_python() && (limits.is_final || self.player.traced) {
            self.monitor.interrupt(TIME_FOR_TRACEBACK, limits);
        } else if fault == Fault::Timeout && !self.is_program() && self.player.traced {
            self.monitor.interrupt(TIME_FOR_BACKTRACE, limits);
        }
        self.monitor.read_remaining_log(self.player.traced && matches!(fault, Fault::Crash | Fault::InGame));
        let output = self.take_printed();
        // A worker whose copy of the game was killed from outside reports that as the game's failure.
        let killed = self.monitor.process.exit().filter(|&exit| exit == Exit::Signal(libc::SIGKILL));
        let failure = failure.or_else(|error| killed.filter(|_| error.fault == Fault::InGame).ok_or(error));
        let mut error = failure.map_or_else(
            |error| error,
            |exit| match self.player.debugged && !self.is_program() {
                true => BotError::new(Fault::Crash, "ended in the debugger"),
                false => reasons::exited(exit, &output, is_command),
            },
        );
        if error.fault == Fault::Timeout && is_command && has_slept {
            error.reason += " and sat idle; end each reply with a newline, and flush";
        }
        let reason = reasons::without_addresses(&self.paths.hide(error.reason));
        let error = BotError { fault: error.fault, reason, output };
        if reasons::is_about_a_missing_file(&error) {
            explain_letter_case(error, &self.player.bot.folder)
        } else {
            error
        }
    }

    /// Tells the bot to quit, gives it a moment to do so, and returns what it printed meanwhile.
    pub fn quit(mut self) -> String {
        self.monitor.process.close_input();
        self.monitor.process.resume();
        let memory = self.player.limits.memory_bytes();
        let limits = ReplyLimits { allowance: Some(TIME_TO_QUIT), memory, ..ReplyLimits::default() };
        // It is ended either way, so there is no difference between quitting and passing a limit.
        let _ = self.monitor.exchange(&[], limits, |received| received.len() > 1 << 20);
        self.monitor.read_remaining_log(false);
        self.take_printed()
    }

    /// Returns what the bot has printed since this was last called.
    pub fn take_printed(&mut self) -> String {
        let printed = self.monitor.take_printed();
        if printed.is_empty() { printed } else { self.paths.hide(printed) }
    }

    /// Adds what the process has used since the last call to its player's usage.
    pub fn report_usage(&mut self) {
        let usage = Usage { peak_bytes: self.monitor.peak_memory, ..std::mem::take(&mut self.usage) };
        lock(&self.player.usage).add(usage);
    }

    /// The figures behind a forfeit. They differ from run to run, so only the log has them.
    pub fn measurements(&self) -> String {
        let spent = self.monitor.spent.as_secs_f64() * 1e3;
        let peak = self.monitor.peak_memory as f64 / f64::from(1 << 20);
        format!("{spent:.1} ms of processor time for this answer, {peak:.1} MB of memory at the peak")
    }
}
