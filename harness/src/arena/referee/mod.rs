//! Plays one pair's games in lockstep, and checks every move.

mod failures;

use std::collections::VecDeque;
use std::ops::{ControlFlow, Range};
use std::rc::Rc;
use std::time::{Duration, Instant};

use umatobi_sdk::{Move, Seat};

use self::failures::Retry;
use super::game::RunningGame;
use super::output::{BotOutput, OutputKind, When};
use super::pace::BatchTime;
use super::player::Player;
use super::pool::Pool;
use super::process::BotProcess;
use super::{protocol, reasons};
use crate::error::{BotError, Error, Fault, Result, catch_bot_error};
use crate::games::{Boards, Deal, Position, Record, Records};
use crate::parallel::lock;
use crate::system::ReplyLimits;
use crate::tournament::{GameNumber, GameSetup, names};

/// Finished games are handed over at least this often, so that an interruption loses little.
const DELIVER_EVERY: Duration = Duration::from_millis(500);
/// The most plies that the games of one batch may have between them, so that the batch fits the
/// processor's cache.
const BATCH_PLIES: u32 = 1 << 16;
/// The referee of two players. It borrows their workers from a pool, and gives them back when it
/// is dropped. A *side* is 0 for the pair's first player and 1 for its second.
pub struct Referee<'p, 'a> {
    pool: &'p mut Pool<'a>,
    setup: &'a GameSetup,
    pair: [&'a Player<'a>; 2],
    /// The keys of the random streams, by side and then by seat.
    keys: [[[u8; 32]; 2]; 2],
    processes: [Option<BotProcess<'a>>; 2],
    /// The boards and deals of the current batch, in the order of its games.
    boards: Box<dyn Boards + 'a>,
    deals: Vec<Rc<Deal>>,
    batch: Batch,
    retries: Vec<Retry<'a>>,
    /// The places of the batch's games that were not over when they were last looked at.
    live: Vec<usize>,
    /// The places of the games that a side is being asked about, and its answers.
    places: Vec<usize>,
    answers: Vec<i64>,
}

/// What has happened in the current batch.
#[derive(Default)]
struct Batch {
    /// Whether each side's worker has been given the batch's games.
    begun: [bool; 2],
    times: [BatchTime; 2],
    kills: u32,
}

impl<'p, 'a> Referee<'p, 'a> {
    pub fn new(pool: &'p mut Pool<'a>, pair: [&'a Player<'a>; 2]) -> Result<Self> {
        let setup = pair[0].setup;
        let key = |side: usize, seat: Seat| {
            let seated = GameNumber::new(1, side != seat.index()).seated(pair);
            let [first, second] = names::distinct(seated.map(|player| player.alias.unwrap_or(&player.name)));
            setup.seed.bot_key(&setup.label, [&first, &second], seat)
        };
        Ok(Referee {
            keys: [0, 1].map(|side| Seat::BOTH.map(|seat| key(side, seat))),
            boards: setup.rules.boards()?,
            processes: pool.take(pair),
            pool,
            setup,
            pair,
            deals: Vec::new(),
            batch: Batch::default(),
            retries: Vec::new(),
            live: Vec::new(),
            places: Vec::new(),
            answers: Vec::new(),
        })
    }

    /// Plays these games, and delivers their records in order until `deliver` breaks off. Each run
    /// of records comes with the number of its first game.
    pub fn play(
        &mut self,
        mut numbers: Range<u32>,
        mut deliver: impl FnMut(u32, Records) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let mut first = numbers.start;
        let mut records = Records::default();
        let mut delivered_at = Instant::now();
        // Games stay in this queue, in order, until all before them are over too.
        let mut games = VecDeque::new();
        let mut spare: Vec<RunningGame> = Vec::new();
        let plies = self.setup.spec.longest().min(64) as usize;
        while !numbers.is_empty() || !games.is_empty() {
            let width = self.width();
            for number in numbers.by_ref().take(width.saturating_sub(games.len())).map(GameNumber) {
                games.push_back(spare.pop().unwrap_or_else(|| RunningGame::new(number, plies)));
                games.back_mut().expect("it was just added").reuse(number);
            }
            let batch = width.min(games.len());
            if let Err(error) = self.play_batch(&mut games.make_contiguous()[..batch]) {
                if records.count() > 0 {
                    let _ = deliver(first, records)?;
                }
                return Err(error);
            }
            let finished = self.add_records(games.iter(), &mut records)?;
            spare.extend(games.drain(..finished));
            self.report_retries(GameNumber(first + records.count()));

            let is_due = numbers.is_empty() && games.is_empty() || delivered_at.elapsed() > DELIVER_EVERY;
            if let count @ 1.. = records.count()
                && is_due
            {
                if deliver(first, std::mem::take(&mut records))?.is_break() {
                    break;
                }
                first += count;
                delivered_at = Instant::now();
            }
        }
        Ok(())
    }

    /// Plays a few games, and returns their records.
    pub fn collect(&mut self, numbers: Range<u32>) -> Result<Records> {
        let mut all = Records::default();
        self.play(numbers, |_, records| {
            all.extend(records.iter());
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(all)
    }

    /// Sets up a worker for one side before any game. An `Error::Bot` says why the bot cannot play.
    pub fn set_up(&mut self, side: usize) -> Result<()> {
        while let Err(error) = catch_bot_error(self.start_worker(side))? {
            self.end_worker(side);
            if !self.may_try_again(side, &error, true)? {
                return Err(reasons::cannot_set_up(error, self.pool.host.sandbox()).into());
            }
        }
        Ok(())
    }

    /// Plays one game in which a person moves for the second side, from where `played` leaves off.
    /// The bot is led through its earlier turns, so taking a move back draws the same chances again.
    ///
    /// `person` is given the moves since the opening. If it gives no move, there is no record.
    pub fn play_person(
        &mut self,
        number: GameNumber,
        played: &[Move],
        mut person: impl FnMut(&[Move]) -> Result<Option<Move>>,
    ) -> Result<Records> {
        let mut games = [RunningGame::new(number, 0)];
        let mut played = played.iter().copied();
        self.end_worker(0);
        self.begin_batch(&games)?;
        while games[0].record(self.boards.statuses()[0]).is_none() {
            let side = usize::from(self.boards.statuses()[0].to_move == number.seat(1));
            let choice = match played.next() {
                Some(choice) => choice,
                None if self.find_turns(&mut games, 0) => {
                    // A batch of one game is never broken off.
                    let _ = self.take_turn(&mut games, 0)?;
                    continue;
                }
                None => {
                    self.processes[0].iter().for_each(|bot| bot.monitor.process.pause());
                    let Some(choice) = person(&games[0].moves)? else { break };
                    self.processes[0].iter().for_each(|bot| bot.monitor.process.resume());
                    choice
                }
            };
            games[0].accept(side, choice, self.boards.statuses()[0].move_count);
            self.boards.play(&[(0, choice)])?;
        }
        let mut records = Records::default();
        self.add_records(games.iter(), &mut records)?;
        Ok(records)
    }

    /// Adds the records of the batch's games up to the first that is not over, and returns their number.
    fn add_records<'g>(
        &mut self,
        games: impl Iterator<Item = &'g RunningGame>,
        records: &mut Records,
    ) -> Result<usize> {
        let scores = self.boards.scores()?;
        let finished = games.zip(self.boards.statuses()).map_while(|(game, &status)| game.record(status));
        let add = |(board, record)| {
            records.push(Record {
                names: self.boards.names(board),
                scores: scores.get(board).copied().flatten(),
                ..record
            })
        };
        Ok(finished.enumerate().map(add).count())
    }

    /// The number of games to play side by side next.
    fn width(&self) -> usize {
        let fitting = (BATCH_PLIES / self.setup.spec.longest()).max(1) as usize;
        let [first, second] =
            self.pair.map(|player| if player.reproducible { lock(&player.pace).width() } else { 1 });
        self.pool.batch.min(fitting).min(first).min(second)
    }

    fn begin_batch(&mut self, games: &[RunningGame]) -> Result<()> {
        self.batch = Batch::default();
        self.set_boards(games)
    }

    /// Brings the boards to where these games stand.
    fn set_boards(&mut self, games: &[RunningGame]) -> Result<()> {
        self.live = (0..games.len()).collect();
        self.deals = self.boards.deal(&games.iter().map(|game| game.number.round()).collect::<Vec<_>>())?;
        let played = games
            .iter()
            .enumerate()
            .flat_map(|(place, game)| game.moves.iter().map(move |&choice| (place, choice)));
        self.boards.play(&played.collect::<Vec<_>>())
    }

    /// Plays until these games are over, or a worker fails with several of them. In that case they
    /// keep their accepted moves, and come back in narrower batches.
    fn play_batch(&mut self, games: &mut [RunningGame]) -> Result<()> {
        self.begin_batch(games)?;
        let mut side = 0;
        let mut idle_sides = 0;
        while idle_sides < 2 {
            idle_sides += 1;
            if self.find_turns(games, side) {
                idle_sides = 0;
                let started = Instant::now();
                if self.take_turn(games, side)?.is_break() {
                    return Ok(());
                }
                self.batch.times[side].total += started.elapsed();
            }
            side = 1 - side;
        }
        for (side, time) in self.batch.times.into_iter().enumerate() {
            let forfeited = games[0].is_forfeited_by(side);
            lock(&self.pair[side].pace).finished(
                games.len(),
                time,
                self.pair[side].limits.per_move(),
                forfeited,
            );
        }
        Ok(())
    }

    /// Lists the games that await a side in `places`, and returns whether there are any.
    fn find_turns(&mut self, games: &mut [RunningGame], side: usize) -> bool {
        if !self.batch.begun[side] {
            games.iter_mut().for_each(|game| game.rewind(side));
        }
        // Neither list is made with a branch, as which games have ended cannot be predicted.
        self.places.resize(self.live.len(), 0);
        let (statuses, places, live) = (self.boards.statuses(), &mut self.places[..], &mut self.live[..]);
        let (mut count, mut live_count) = (0, 0);
        for index in 0..live.len() {
            let place = live[index];
            places[count] = place;
            count += usize::from(games[place].awaits(side, statuses[place]));
            live[live_count] = place;
            live_count += usize::from(statuses[place].move_count > 0);
        }
        self.live.truncate(live_count);
        self.places.truncate(count);
        count > 0
    }

    /// Lets a side move in the games in `places`, and deals with a failure. Breaks off if the batch
    /// has to be narrower.
    fn take_turn(&mut self, games: &mut [RunningGame], side: usize) -> Result<ControlFlow<()>> {
        let error = match catch_bot_error(self.start_worker(side))? {
            Ok(()) if games.len() > 1 && self.processes[side].as_ref().is_some_and(|bot| !bot.lockstep) => {
                return Ok(ControlFlow::Break(()));
            }
            Ok(()) => catch_bot_error(self.ask(games, side))?.err(),
            Err(error) => Some(error),
        };
        error.map_or(Ok(ControlFlow::Continue(())), |error| self.handle_failure(games, side, error))
    }

    /// Asks a side about the games in `places`, and plays its answers.
    fn ask(&mut self, games: &mut [RunningGame], side: usize) -> Result<()> {
        let when = self.when(games, side);
        let is_program = self.processes[side].as_ref().is_some_and(BotProcess::is_program);
        let position = is_program.then(|| self.position(&games[0], side)).transpose()?;
        if self.pair[side].debugged {
            self.tell(side, when, OutputKind::Debugging, &self.replay(&games[0], side)?.draw());
        }

        let (process, opponent) = split(&mut self.processes, side);
        if !std::mem::replace(&mut self.batch.begun[side], true) {
            process.begin(games, &self.deals, side, &self.keys[side]);
        }
        let own = self.pair[side].limits;
        // Only a game that is played alone can draw on its bank. A slow batch comes back narrower.
        let bank = (own.bank_ms > 0 && games.len() == 1).then(|| games[0].bank(side, own.bank()));
        let limits = reply_limits(process, own.per_move() + bank.unwrap_or_default(), opponent);
        let started = Instant::now();
        let asked = match position {
            Some(position) => {
                let moves = &games[0].moves[..games[0].turn_of(side)];
                let turn = protocol::Turn {
                    position: &*position,
                    deal: &self.deals[0],
                    moves,
                    names: self.boards.names(0),
                    bank_ms: bank.map(|bank| bank.as_millis() as u32),
                };
                process.ask_program(&turn, limits, &mut self.answers)
            }
            None => process.ask_plugin(
                (games, &self.deals, self.boards.statuses()),
                &self.places,
                side,
                limits,
                &mut self.answers,
            ),
        };
        let excess = bank.and(process.monitor.charged.checked_sub(own.per_move()));
        let slowest = &mut self.batch.times[side].slowest_reply;
        *slowest = started.elapsed().max(*slowest);
        let output = self.pass_on_output(side, when, &asked);
        asked.map_err(|error| match error {
            Error::Bot(error) if error.fault == Fault::Timeout && bank.is_some() => {
                BotError { reason: reasons::past_the_bank(own), ..error }.into()
            }
            other => other,
        })?;

        // Every legal answer stands, even beside an illegal one.
        let statuses = self.boards.statuses();
        let mut accepted = Vec::with_capacity(self.places.len());
        let mut illegal = None;
        for (&place, &answer) in self.places.iter().zip(&self.answers) {
            let (game, status) = (&mut games[place], statuses[place]);
            match Move::try_from(answer) {
                _ if game.catch_up(side) => {}
                Ok(choice) if status.is_legal(choice) => {
                    game.accept(side, choice, status.move_count);
                    accepted.push((place, choice));
                }
                _ => illegal = Some(answer),
            }
        }
        if let Some(excess) = excess.filter(|_| !accepted.is_empty()) {
            games[0].draw_on_bank(excess);
        }
        self.boards.play(&accepted)?;
        illegal.map_or(Ok(()), |answer| {
            Err(BotError { fault: Fault::Illegal, reason: format!("played {answer}"), output }.into())
        })
    }

    /// The position that a side is to be asked about, in a game that is played alone.
    fn position(&mut self, game: &RunningGame, side: usize) -> Result<Rc<dyn Position>> {
        if game.turn_of(side) == game.moves.len() { self.boards.position(0) } else { self.replay(game, side) }
    }

    /// The same position with its drawing, from the start of the round.
    fn replay(&self, game: &RunningGame, side: usize) -> Result<Rc<dyn Position>> {
        self.setup.rules.round(game.number.round())?.position.after(&game.moves[..game.turn_of(side)])
    }

    /// Starts and sets up a worker, unless the side has one. A worker that fails stays, to be judged.
    fn start_worker(&mut self, side: usize) -> Result<()> {
        if self.processes[side].is_some() {
            return Ok(());
        }
        self.processes[side] = Some(self.pool.start(self.pair[side])?);
        let (process, opponent) = split(&mut self.processes, side);
        let ready = process.set_up(reply_limits(process, self.pair[side].limits.for_setup(), opponent));
        if ready.is_ok() && !process.lockstep {
            lock(&self.pair[side].pace).one_at_a_time();
        }
        self.pass_on_output(side, When::Setup, &ready);
        ready
    }

    fn end_worker(&mut self, side: usize) {
        self.batch.begun[side] = false;
        self.processes[side].take().iter_mut().for_each(BotProcess::report_usage);
    }

    fn when(&self, games: &[RunningGame], side: usize) -> When<'a> {
        let opponent = &self.pair[1 - side].name;
        let [place] = self.places[..] else {
            let [first_round, last_round] = [0, games.len() - 1].map(|place| games[place].number.round());
            return When::Batch { opponent, first_round, last_round };
        };
        let number = games[place].number;
        let ply = self.deals[place].opening.len() + games[place].turn_of(side);
        When::Move { opponent, round: number.round(), seat: number.seat(side), ply }
    }

    /// Tells the observer what a side printed during one request, and returns that text.
    fn pass_on_output(&mut self, side: usize, when: When, result: &Result<()>) -> String {
        let printed = match result {
            Err(Error::Bot(error)) => error.output.clone(),
            _ => split(&mut self.processes, side).0.take_printed(),
        };
        if !printed.is_empty() {
            self.tell(side, when, OutputKind::Printed, &printed);
        }
        printed
    }

    fn tell(&self, side: usize, when: When, kind: OutputKind, text: &str) {
        if let Some(observer) = self.pool.observer {
            observer(BotOutput { label: &self.setup.label, bot: &self.pair[side].name, when, kind, text });
        }
    }
}

impl Drop for Referee<'_, '_> {
    fn drop(&mut self) {
        for (side, process) in std::mem::take(&mut self.processes).into_iter().enumerate() {
            let Some(mut process) = process else { continue };
            process.report_usage();
            self.pool.put_back(process, self.pair[1 - side]);
        }
    }
}

/// Returns one side's worker, which must have been started, and the other side's if it has one.
fn split<T>([first, second]: &mut [Option<T>; 2], side: usize) -> (&mut T, Option<&T>) {
    let (own, other) = if side == 0 { (first, second) } else { (second, first) };
    (own.as_mut().expect("the side has a worker"), other.as_ref())
}

fn reply_limits<'o>(
    process: &BotProcess,
    allowance: Duration,
    opponent: Option<&'o BotProcess>,
) -> ReplyLimits<'o> {
    ReplyLimits {
        allowance: (!process.player.debugged).then_some(allowance),
        memory: process.player.limits.memory_bytes(),
        is_final: process.games <= 1,
        opponent: opponent.map(|opponent| &opponent.monitor.process),
    }
}
