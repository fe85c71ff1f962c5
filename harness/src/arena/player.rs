//! A bot's running worker, as the referee talks to it.

use rand_chacha::ChaCha8Rng;

use super::board::Board;
use super::fault::Fault;
use super::watch::{Silent, Terms, Watched};
use super::wire::{self, Reply};
use super::{Contender, GameSetup, Usage, program};
use crate::bots::Program;
use crate::error::{Error, Result};
use crate::games::{Ending, Hosted, stream};
use crate::system::{Host, Process};

/// The outer error is the harness's, and the inner one may be the bot's.
pub type Asked<T> = Result<Result<T, Fault>>;

pub struct Player {
    /// The contender's id.
    pub owner: u64,
    /// Whether games may be interleaved.
    pub lockstep: bool,
    /// How many games it has been given.
    pub games: usize,
    usage: Usage,
    watched: Watched,
    dialect: Dialect,
    request: Vec<u8>,
    traced: bool,
    /// Scratch paths, which differ from run to run and so are kept out of what the bot says.
    paths: [(String, &'static str); 3],
}

enum Dialect {
    Plugin,
    Program { by_runner: bool, heading: String, stream: Box<ChaCha8Rng> },
}

impl Player {
    /// Starts a worker, which is yet to be set up.
    pub fn start(host: &Host, event: &GameSetup, contender: &Contender) -> Result<Self> {
        let bot = &contender.bot;
        let process = contender.launch(host)?.start(host)?;
        let mut request = Vec::new();
        let agent = match &bot.program {
            Program::Builtin { agent } => Some(wire::Agent::Builtin(agent.clone())),
            Program::Plugin { file } => Some(wire::Agent::Library(bot.folder.join(file))),
            Program::Python { .. } | Program::Command { .. } => None,
        };
        let dialect = if let Some(agent) = agent {
            let (game, rules, options) =
                (event.spec.game().into(), event.spec.rule_numbers(), bot.options.clone());
            let setup = wire::Setup {
                agent,
                game,
                rules,
                options,
                move_ms: event.limits.move_ms,
                traced: contender.traced,
            };
            let setup = serde_json::to_vec(&setup).map_err(Error::machine)?;
            wire::write(&mut request, wire::SETUP, |body| body.extend(setup));
            Dialect::Plugin
        } else {
            program::write_setup(&mut request, event, &bot.options);
            let by_runner = matches!(bot.program, Program::Python { .. });
            Dialect::Program {
                by_runner,
                heading: program::heading(&event.spec),
                stream: Box::new(stream([0; 32], 0)),
            }
        };
        let paths = [
            (format!("{}/", bot.folder.display()), ""),
            (bot.folder.display().to_string(), "."),
            (process.scratch().display().to_string(), "$TMPDIR"),
        ];
        let (watched, usage) = (Watched::new(process), Usage::default());
        Ok(Player {
            owner: contender.id,
            lockstep: false,
            games: 0,
            usage,
            watched,
            dialect,
            request,
            traced: contender.traced,
            paths,
        })
    }

    pub fn process(&self) -> &Process {
        &self.watched.process
    }

    pub fn set_up(&mut self, terms: Terms) -> Asked<()> {
        let ready = self.converse(terms, 0, &mut Vec::new())?;
        self.usage.setup_ns = self.watched.spent.as_nanos() as u64;
        Ok(ready)
    }

    /// Ends the worker's games and gives it these. `keys` are the bot's, by seat.
    pub fn begin<G: Hosted>(&mut self, boards: &[Board<G>], side: usize, keys: &[[u8; 32]; 2]) {
        self.games += boards.len();
        match &mut self.dialect {
            Dialect::Plugin => wire::write(&mut self.request, wire::BEGIN, |body| {
                body.extend(keys.as_flattened());
                for board in boards {
                    let deal = &board.deal;
                    body.push(board.seat(side).index() as u8);
                    body.extend(board.number.round().to_le_bytes());
                    body.extend((deal.row.len() as u16).to_le_bytes());
                    wire::append(body, &deal.row, |&ball| (ball as i16).to_le_bytes());
                    body.extend((deal.opening.len() as u16).to_le_bytes());
                    body.extend_from_slice(&deal.opening);
                }
            }),
            Dialect::Program { stream: own, .. } => {
                **own = stream(keys[boards[0].seat(side).index()], boards[0].number.round());
            }
        }
    }

    /// Asks about the boards at these places, and puts one answer for each in `answers`.
    pub fn ask<G: Hosted>(
        &mut self,
        boards: &[Board<G>],
        places: &[u16],
        side: usize,
        terms: Terms,
        answers: &mut Vec<i64>,
    ) -> Asked<()> {
        match &mut self.dialect {
            Dialect::Plugin => wire::write(&mut self.request, wire::ASK, |body| {
                wire::append(body, places, |&place| {
                    let board = &boards[usize::from(place)];
                    let (ply, known) = (board.next_ply[side], board.deal.opening.len());
                    let before = |back: usize| if ply >= known + back { board.moves[ply - back] } else { 0 };
                    let [low, high] = place.to_le_bytes();
                    [low, high, before(2), before(1)]
                });
            }),
            Dialect::Program { heading, stream, .. } => {
                let (board, ply) = (&boards[0], boards[0].next_ply[side]);
                let (position, new_game) = (board.position_for(side), ply == board.first_ply(side));
                program::write_turn(
                    &mut self.request,
                    heading,
                    &position,
                    &board.moves[..ply],
                    new_game,
                    stream,
                );
            }
        }
        answers.clear();
        let asked = self.converse(terms, places.len(), answers)?;
        if asked.is_ok() || places.len() == 1 {
            let (moves, total_ns) = (places.len() as u64, self.watched.spent.as_nanos() as u64);
            self.usage.add(Usage { moves, total_ns, worst_ns: total_ns / moves, ..Usage::default() });
        }
        Ok(asked)
    }

    /// Sends the request, and reads the reply: `moves` moves, or readiness if that is 0.
    fn converse(&mut self, terms: Terms, moves: usize, answers: &mut Vec<i64>) -> Asked<()> {
        let exchanged = match self.dialect {
            Dialect::Plugin => {
                self.watched.exchange(&self.request, terms, |bytes| wire::read_reply(bytes, moves).is_some())
            }
            Dialect::Program { .. } => {
                self.watched.exchange(&self.request, terms, |bytes| program::reply_length(bytes).is_some())
            }
        };
        self.request.clear();
        let silent = match exchanged.and_then(|()| self.read_reply(moves, answers)) {
            Ok(()) => return Ok(Ok(())),
            Err(silent) => silent,
        };
        let is_program = matches!(self.dialect, Dialect::Program { by_runner: false, .. });
        let fault = match silent {
            Silent::Broken(error) => return Err(Error::machine(format!("cannot wait for a bot: {error}"))),
            Silent::Exited(_) if terms.allowance.is_none() && matches!(self.dialect, Dialect::Plugin) => {
                Fault::crash("ended in the debugger")
            }
            Silent::Exited(exit) => {
                self.watched.hear_out(self.traced);
                Fault::exited(exit, &self.watched.last_printed(), is_program)
            }
            Silent::Fault(Fault::Forfeit(Ending::Timeout, detail)) if is_program && self.watched.slept => {
                Fault::Forfeit(
                    Ending::Timeout,
                    detail + " and sat idle; end each reply with a newline, and flush",
                )
            }
            Silent::Fault(fault) => {
                self.watched.hear_out(self.traced && matches!(fault, Fault::Forfeit(Ending::Crash, _)));
                fault
            }
        };
        Ok(Err(match fault {
            Fault::Forfeit(ending, detail) => Fault::Forfeit(ending, self.without_paths(detail)),
            fault => fault,
        }))
    }

    fn read_reply(&mut self, moves: usize, answers: &mut Vec<i64>) -> Result<(), Silent> {
        let received = &mut self.watched.received;
        let Dialect::Program { by_runner, .. } = self.dialect else {
            match wire::read_reply(received, moves).expect("the reply is complete") {
                Reply::Ready { lockstep } => self.lockstep = lockstep,
                Reply::Moves(moves) => answers.extend(moves.iter().map(|&bytes| i64::from_le_bytes(bytes))),
                Reply::Dying(exit) => return Err(Silent::Exited(exit)),
                Reply::Fault(fault) => return Err(Silent::Fault(fault)),
            }
            received.clear();
            return Ok(());
        };
        let line = received.drain(..program::reply_length(received).expect("the reply is complete"));
        match moves {
            0 => program::read_ready(line.as_slice(), by_runner),
            _ => program::read_move(line.as_slice(), by_runner).map(|choice| answers.push(choice)),
        }
        .map_err(Silent::Fault)
    }

    fn without_paths(&self, text: String) -> String {
        self.paths.iter().fold(text, |text, (path, stand_in)| text.replace(path, stand_in))
    }

    /// What the bot has printed since this was last called.
    #[inline]
    pub fn take_printed(&mut self) -> Option<String> {
        let printed = self.watched.has_printed().then(|| self.watched.take_printed())?;
        Some(self.without_paths(printed))
    }

    /// What the bot has used since this was last called.
    pub fn take_usage(&mut self) -> Usage {
        Usage { peak_bytes: self.watched.peak_memory, ..std::mem::take(&mut self.usage) }
    }

    pub fn peak_memory(&self) -> u64 {
        self.watched.peak_memory
    }

    /// The figures behind a verdict, which are for the log alone.
    pub fn measurements(&self) -> String {
        let (spent, peak) =
            (self.watched.spent.as_secs_f64() * 1e3, self.watched.peak_memory as f64 / f64::from(1 << 20));
        format!("{spent:.1} ms of processor time for this answer, {peak:.1} MB of memory at the peak")
    }
}
