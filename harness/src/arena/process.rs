//! A bot's running worker, as the referee talks to it.

use std::rc::Rc;
use std::time::Duration;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::Rng;

use super::game::RunningGame;
use super::lending::lend_rules;
use super::paths::ScratchPaths;
use super::player::Player;
use super::usage::Usage;
use super::wire::{self, Reply};
use super::{protocol, reasons};
use crate::bots::Program;
use crate::error::{BotError, Error, Fault, Result, catch_bot_error};
use crate::games::{Deal, Status, stream};
use crate::parallel::lock;
use crate::system::{Exit, Host, Monitor, ReplyLimits};

/// The processor time that a bot gets between the end of its input and being killed.
const TIME_TO_QUIT: Duration = Duration::from_millis(100);

/// One process of a player. A method fails with `Error::Bot` when the process misbehaves, and the
/// referee decides what that costs.
pub struct BotProcess<'a> {
    pub player: &'a Player<'a>,
    pub monitor: Monitor,
    /// Whether its games may be interleaved.
    pub lockstep: bool,
    /// How many games it has been given since it started.
    pub games: usize,
    usage: Usage,
    channel: Channel,
    request: Vec<u8>,
    /// For each running game, how many plies the process has been told, or `None` before its first turn.
    told: Vec<Option<u32>>,
    paths: ScratchPaths,
}

/// The two ways of talking to a bot.
enum Channel {
    /// Binary messages, to a worker that has loaded a plugin.
    Plugin,
    /// Lines of text, to a program. `by_runner` is true for our own script around a Python bot.
    Program { by_runner: bool, heading: String, stream: Box<ChaCha8Rng> },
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
            Channel::Program { by_runner, heading, stream: Box::new(stream([0; 32], 0)) }
        };
        let paths = ScratchPaths::new(host, launch, &process);
        Ok(BotProcess {
            player,
            monitor: Monitor::new(process),
            lockstep: false,
            games: 0,
            usage: Usage::default(),
            channel,
            request,
            told: Vec::new(),
            paths,
        })
    }

    pub fn set_up(&mut self, limits: ReplyLimits) -> Result<()> {
        let ready = self.exchange(limits, 0, None, &mut Vec::new());
        self.usage.setup_ns = self.monitor.spent.as_nanos() as u64;
        ready
    }

    /// Whether it is asked with [`ask_program`](Self::ask_program) rather than as a plugin.
    pub fn is_program(&self) -> bool {
        matches!(self.channel, Channel::Program { .. })
    }

    /// Ends the worker's games and gives it these. `keys` are those of its random streams, by seat.
    pub fn begin(&mut self, games: &[RunningGame], deals: &[Rc<Deal>], side: usize, keys: &[[u8; 32]; 2]) {
        self.games += games.len();
        self.told.clear();
        self.told.resize(games.len(), None);
        match &mut self.channel {
            Channel::Plugin => wire::write(&mut self.request, wire::BEGIN, |body| {
                body.extend(keys.as_flattened());
                for (game, deal) in games.iter().zip(deals) {
                    body.push(game.number.seat(side).index() as u8);
                    body.extend_from_slice(&game.number.round().to_le_bytes());
                    body.extend_from_slice(&(deal.numbers.len() as u16).to_le_bytes());
                    deal.numbers.iter().for_each(|number| body.extend_from_slice(&number.to_le_bytes()));
                }
            }),
            Channel::Program { stream: own, .. } => {
                let number = games[0].number;
                **own = stream(keys[number.seat(side).index()], number.round());
            }
        }
    }

    /// Asks a plugin about the games at these places, and puts one answer for each in `answers`.
    pub fn ask_plugin(
        &mut self,
        (games, deals, statuses): (&[RunningGame], &[Rc<Deal>], &[Status]),
        places: &[usize],
        side: usize,
        limits: ReplyLimits,
        answers: &mut Vec<i64>,
    ) -> Result<()> {
        if self.player.limits.bank_ms > 0 {
            let bank = |place: usize| games[place].bank(side, self.player.limits.bank()).as_millis() as u32;
            let banks = places.iter().flat_map(|&place| [place as u32, bank(place)]);
            wire::write(&mut self.request, wire::BANKS, |body| body.extend(banks.flat_map(u32::to_le_bytes)));
        }
        wire::write(&mut self.request, wire::ASK, |body| {
            let word = |number: usize| (number as u16).to_le_bytes();
            for &place in places {
                let game = &games[place];
                let turn = game.turn_of(side);
                let told = self.told[place].replace(turn as u32);
                let move_count = game.move_count(turn, statuses[place]) as usize;
                match (told, &game.moves[told.unwrap_or(0) as usize..turn]) {
                    // Nearly always a bot has only to hear of its own last move and of the reply.
                    (Some(_), &[own, reply]) => {
                        body.extend_from_slice(
                            [place, move_count, 2, own as usize, reply as usize].map(word).as_flattened(),
                        );
                    }
                    (_, moves) => {
                        let opening = if told.is_none() { &deals[place].opening[..] } else { &[] };
                        body.extend_from_slice(
                            [place, move_count, opening.len() + moves.len()].map(word).as_flattened(),
                        );
                        for &choice in opening.iter().chain(moves) {
                            body.extend_from_slice(&word(choice as usize));
                        }
                    }
                }
            }
        });
        self.ask(limits, places.len(), None, answers)
    }

    /// Asks a program about its one game.
    pub fn ask_program(
        &mut self,
        turn: &protocol::Turn,
        limits: ReplyLimits,
        answers: &mut Vec<i64>,
    ) -> Result<()> {
        let Channel::Program { heading, stream, .. } = &mut self.channel else {
            unreachable!("it is a plugin")
        };
        let new_game = self.told[0].replace(turn.moves.len() as u32).is_none();
        protocol::write_turn(
            &mut self.request,
            heading,
            &self.player.setup.spec,
            turn,
            new_game,
            stream.next_u64(),
        );
        self.ask(limits, 1, turn.position.names(), answers)
    }

    fn ask(
        &mut self,
        limits: ReplyLimits,
        moves: usize,
        names: Option<&[String]>,
        answers: &mut Vec<i64>,
    ) -> Result<()> {
        answers.clear();
        let asked = self.exchange(limits, moves, names, answers);
        if asked.is_ok() || moves == 1 {
            let total_ns = self.monitor.spent.as_nanos() as u64;
            let worst_ns = total_ns / moves as u64;
            self.usage.add(Usage { moves: moves as u64, total_ns, worst_ns, ..Usage::default() });
        }
        asked
    }

    /// Sends the request and reads the reply, which holds `moves` moves, or readiness if that is 0.
    /// `names` are those of the legal moves, if a program is to answer with one.
    fn exchange(
        &mut self,
        limits: ReplyLimits,
        moves: usize,
        names: Option<&[String]>,
        answers: &mut Vec<i64>,
    ) -> Result<()> {
        let exit = match self.channel {
            Channel::Plugin => {
                self.monitor.exchange(&self.request, limits, |bytes| wire::read_reply(bytes, moves).is_some())
            }
            Channel::Program { .. } => {
                self.monitor.exchange(&self.request, limits, |bytes| protocol::reply_length(bytes).is_some())
            }
        };
        self.request.clear();
        let exit = catch_bot_error(exit)?.and_then(|exit| {
            exit.map_or_else(|| self.read_reply(moves, names, answers), |exit| Ok(Some(exit)))
        });
        exit.transpose().map_or(Ok(()), |failure| Err(self.explain(failure).into()))
    }

    /// Returns how the process is ending, if the reply says that it is.
    fn read_reply(
        &mut self,
        moves: usize,
        names: Option<&[String]>,
        answers: &mut Vec<i64>,
    ) -> Result<Option<Exit>, BotError> {
        let received = &mut self.monitor.received;
        let Channel::Program { by_runner, .. } = self.channel else {
            match wire::read_reply(received, moves).expect("the reply is complete") {
                Reply::Ready { lockstep } => self.lockstep = lockstep,
                Reply::Moves(moves) => answers.extend(moves.iter().map(|&bytes| i64::from_le_bytes(bytes))),
                Reply::Dying(exit) => return Ok(Some(exit)),
                Reply::Failed(error) => return Err(error),
            }
            received.clear();
            return Ok(None);
        };
        let mut line: Vec<u8> =
            received.drain(..protocol::reply_length(received).expect("the reply is complete")).collect();
        // A wrong reply is quoted only in part, and half a path could not be hidden afterwards.
        if line.contains(&b'/') {
            line = self.paths.hide(String::from_utf8_lossy(&line).into_owned()).into_bytes();
        }
        match moves {
            0 => protocol::read_ready(&line, by_runner)?,
            _ => answers.push(protocol::read_move(&line, by_runner, names)?),
        }
        Ok(None)
    }

    /// Describes a process that ended or misbehaved, with all that it printed on this turn.
    fn explain(&mut self, failure: Result<Exit, BotError>) -> BotError {
        let is_command = matches!(self.channel, Channel::Program { by_runner: false, .. });
        let has_crashed =
            failure.as_ref().err().is_none_or(|error| matches!(error.fault, Fault::Crash | Fault::InGame));
        self.monitor.read_remaining_log(self.player.traced && has_crashed);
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
        if error.fault == Fault::Timeout && is_command && self.monitor.slept {
            error.reason += " and sat idle; end each reply with a newline, and flush";
        }
        BotError {
            fault: error.fault,
            reason: reasons::without_addresses(&self.paths.hide(error.reason)),
            output,
        }
    }

    /// Tells the bot to quit, gives it a moment to do so, and returns what it printed meanwhile.
    pub fn quit(mut self) -> String {
        self.monitor.process.close_input();
        self.monitor.process.resume();
        let memory = self.player.limits.memory_bytes();
        let limits = ReplyLimits { allowance: Some(TIME_TO_QUIT), memory, is_final: false, opponent: None };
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
