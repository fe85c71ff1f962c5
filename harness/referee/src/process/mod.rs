//! A bot's process, as one of the referee's players.

mod paths;
pub(crate) mod protocol;
mod request;
mod yields;

use std::time::Duration;

use umatobi_build::{Program, adapter, explain_letter_case};
use umatobi_system::signals::SIGKILL;
use umatobi_system::{
    BotError, Effort, Exit, Fault, Host, Monitor, Process, ReplyLimits, Result, catch_bot_error, frame,
};

use self::paths::ScratchPaths;
use self::protocol::Heading;
use self::request::{Channel, Requests};
use crate::player::{Player, StreamKeys};
use crate::running_game::{RunningGame, Slot};
use crate::wire::{self, Reply};
use crate::{Abilities, Entrant, Question, reasons};

/// The processor time that a bot gets between the end of its input and being killed.
const TIME_TO_QUIT: Duration = Duration::from_millis(100);
/// The processor time that a bot which has timed out gets to say where it was. A native trace is slow.
const TIME_FOR_TRACEBACK: Duration = Duration::from_millis(200);
const TIME_FOR_BACKTRACE: Duration = Duration::from_secs(2);

pub struct BotProcess<'a> {
    entrant: &'a Entrant<'a>,
    monitor: Monitor,
    abilities: Abilities,
    requests: Requests,
    paths: ScratchPaths,
    /// Whether its latest move was played before it had finished its reply.
    owes_reply: bool,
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
    pub fn start(host: &Host, entrant: &'a Entrant<'a>) -> Result<Self> {
        let Entrant { bot, setup, traced, limits, .. } = entrant;
        let launch = entrant.launch(host)?;
        let agent = match &bot.program {
            Program::Builtin { agent } => Some(wire::Agent::Builtin(agent.clone())),
            Program::Plugin { file } => Some(wire::Agent::Library(bot.folder.join(file))),
            Program::Python { .. } | Program::Command { .. } => None,
        };
        let mut unsent = Vec::new();
        let (channel, process) = if let Some(agent) = agent {
            let (game, companion) = setup.game.lend_to(bot)?;
            let (options, move_ms) = (bot.options.clone(), limits.move_ms);
            frame::write_json(
                &mut unsent,
                wire::SETUP,
                &wire::Setup { agent, game, options, move_ms, traced: *traced },
            );
            (Channel::Plugin, launch.start_with(host, companion)?)
        } else {
            let heading = Heading::new(&setup.game);
            protocol::write_line(
                &mut unsent,
                &heading.setup(&bot.options, limits.move_ms, setup.game.max_plies()),
            );
            let by_runner = matches!(bot.program, Program::Python { .. });
            (Channel::Program { by_runner, heading, streams: Vec::new() }, launch.start(host)?)
        };
        Ok(BotProcess {
            entrant,
            paths: ScratchPaths::new(host, launch, &process),
            monitor: Monitor::new(process),
            abilities: Abilities::default(),
            requests: Requests { channel, unsent, told: Vec::new(), has_secrets: setup.game.has_secrets() },
            owes_reply: false,
        })
    }

    /// Whether it is sent lines of text, rather than messages for a plugin.
    fn is_program(&self) -> bool {
        matches!(self.requests.channel, Channel::Program { .. })
    }

    fn is_python(&self) -> bool {
        matches!(self.requests.channel, Channel::Program { by_runner: true, .. })
    }

    /// Sends the request and reads the reply.
    fn exchange(&mut self, limits: ReplyLimits, expected: Expected, answers: &mut Vec<i64>) -> Result<()> {
        let count = match expected {
            Expected::Ready => 0,
            Expected::Moves(question) => question.slots.len(),
            Expected::Acknowledgements(count) => count,
        };
        let is_program = self.is_program();
        let owes_reply = std::mem::take(&mut self.owes_reply);
        let late = |bytes: &[u8]| if owes_reply { yields::through_reply(bytes) } else { Some(0) };
        let mut exit = self.monitor.exchange(&self.requests.unsent, limits, |bytes| {
            if is_program {
                late(bytes).is_some_and(|late| protocol::reply_length(&bytes[late..], count).is_some())
            } else {
                wire::read_reply(bytes, count).is_some()
            }
        });
        self.monitor.received.drain(..late(&self.monitor.received).unwrap_or(0));
        if let (Ok(None), Expected::Moves(question)) = (&exit, expected)
            && self.is_python()
            && yields::has_begun(&self.monitor.received)
        {
            let (own, slot) = (self.entrant.limits, question.slots[0]);
            exit = self
                .await_last_yield(own.to_think(question.game(slot).bank(slot.side(), own.bank())), limits);
        }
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
            Reply::Ready(abilities) => {
                self.abilities = Abilities { wants_views: self.requests.has_secrets, ..abilities }
            }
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
                protocol::read_moves(&line, by_runner, question.views.iter().map(|view| &view.legal), answers)
            }
            Expected::Acknowledgements(_) => protocol::read_ok(&line, by_runner),
        }
    }

    /// Describes a process that ended or misbehaved, with all that it printed on this turn.
    fn explain(&mut self, failure: Result<Exit, BotError>, limits: ReplyLimits) -> BotError {
        let is_command = self.is_program() && !self.is_python();
        let fault = failure.as_ref().map_or_else(|error| error.fault, |_| Fault::Crash);
        let has_slept = self.monitor.slept;
        if fault == Fault::Timeout && self.is_python() && (limits.is_final || self.entrant.traced) {
            self.monitor.interrupt(TIME_FOR_TRACEBACK, limits);
        } else if fault == Fault::Timeout && !self.is_program() && self.entrant.traced {
            self.monitor.interrupt(TIME_FOR_BACKTRACE, limits);
        }
        self.monitor.read_remaining_log(self.entrant.traced && matches!(fault, Fault::Crash | Fault::InGame));
        let output = self.take_printed();
        // A worker whose copy of the game was killed from outside reports that as the game's failure.
        let killed = self.monitor.process.exit().filter(|&exit| exit == Exit::Signal(SIGKILL));
        let failure = failure.or_else(|error| killed.filter(|_| error.fault == Fault::InGame).ok_or(error));
        let mut error = failure.map_or_else(
            |error| error,
            |exit| {
                if self.entrant.debugged && !self.is_program() {
                    BotError::new(Fault::Crash, "ended in the debugger")
                } else {
                    reasons::exited(exit, &output, is_command, self.monitor.process.protection().seccomp)
                }
            },
        );
        if error.fault == Fault::Timeout && is_command && has_slept {
            error.reason += " and sat idle; end each reply with a newline, and flush";
        }
        let reason = reasons::without_addresses(&self.paths.hide(error.reason));
        let error =
            adapter::attribute(BotError { fault: error.fault, reason, output }, &self.entrant.bot.folder);
        if reasons::is_about_a_missing_file(&error) {
            explain_letter_case(error, &self.entrant.bot.folder)
        } else {
            error
        }
    }
}

impl Player for BotProcess<'_> {
    fn set_up(&mut self, limits: ReplyLimits) -> Result<Abilities> {
        self.exchange(limits, Expected::Ready, &mut Vec::new()).map(|()| self.abilities)
    }

    fn begin(&mut self, games: &Question, keys: &[StreamKeys]) {
        self.requests.begin(games, keys);
    }

    fn choose(&mut self, question: &Question, limits: ReplyLimits, answers: &mut Vec<i64>) -> Result<()> {
        self.requests.ask(question, self.entrant.limits, self.abilities.lockstep);
        self.exchange(limits, Expected::Moves(question), answers)
    }

    fn has_moved_in(&self, slot: Slot, game: &RunningGame) -> bool {
        self.requests.told[slot.number()].is_some_and(|told| told as usize <= game.moves.len())
    }

    fn hear_results(&mut self, question: &Question, limits: ReplyLimits) -> Result<()> {
        self.requests.note_results(question);
        self.requests.ask(question, self.entrant.limits, self.abilities.lockstep);
        self.exchange(limits, Expected::Acknowledgements(question.slots.len()), &mut Vec::new())
    }

    fn effort(&self) -> Effort {
        self.monitor.effort
    }

    fn process(&self) -> Option<&Process> {
        Some(&self.monitor.process)
    }

    fn take_printed(&mut self) -> String {
        let printed = self.monitor.take_printed();
        if printed.is_empty() { printed } else { self.paths.hide(printed) }
    }

    fn quit(mut self: Box<Self>) -> String {
        self.monitor.process.close_input();
        self.monitor.process.resume();
        let memory = self.entrant.limits.memory_bytes();
        let limits = ReplyLimits { allowance: Some(TIME_TO_QUIT), memory, ..ReplyLimits::default() };
        // It is ended either way, so there is no difference between quitting and passing a limit.
        let _ = self.monitor.exchange(&[], limits, |received| received.len() > 1 << 20);
        self.monitor.read_remaining_log(false);
        self.take_printed()
    }
}
