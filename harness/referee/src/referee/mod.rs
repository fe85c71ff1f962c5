//! Plays the games of some pairs in lockstep, and checks every move.

mod batch;
mod failures;
mod participant;
mod results;
mod starving;

use std::collections::VecDeque;
use std::iter::Peekable;
use std::ops::{ControlFlow, Range};
use std::time::{Duration, Instant};

use umatobi_game::{Boards, GameNumber, GameSetup, Record, Records, Usage};
use umatobi_sdk::{Move, Seat};
use umatobi_system::parallel::lock;
use umatobi_system::{Core, Effort, Error, Result, catch_bot_error, names};

use self::failures::Retry;
use self::participant::Participants;
use super::entrant::Entrant;
use super::output::{BotOutput, OutputKind, When};
use super::pool::Pool;
use super::reasons;
use crate::player::StreamKeys;
use crate::pool::Worker;
use crate::running_game::{GameOrder, RunningGame, Slot};
use crate::{Abilities, Player};

/// Finished games are handed over at least this often, so that an interruption loses little.
const DELIVER_EVERY: Duration = Duration::from_millis(500);
/// The most plies that the games of one batch may have between them, so that the batch fits the
/// processor's cache, and the most games.
const BATCH_PLIES: u32 = 1 << 18;
const BATCH_GAMES: u32 = 4096;

/// The referee of one or more pairs in one game. It borrows their workers from a pool, and gives them
/// back when it is dropped. A *side* is 0 for a pair's first player and 1 for its second.
pub struct Referee<'p, 'a> {
    pool: &'p mut Pool<'a>,
    setup: &'a GameSetup,
    participants: Participants<'a>,
    /// For each pair, by side: the indices of its players among the participants, and the keys of their streams.
    pairs: Vec<[usize; 2]>,
    keys: Vec<StreamKeys>,
    /// In a game with chance or secrets, each pair's keys for those, by the seat of its first player.
    luck_keys: Vec<[[u8; 32]; 2]>,
    /// The boards of the current batch, in the order of its games.
    boards: Box<dyn Boards + 'a>,
    /// How often a worker has been killed from outside in the current batch.
    kills: u32,
    /// How often in a row a game has been taken back, although no other was played beside it.
    starved_tries: u32,
    retries: Vec<Retry<'a>>,
    /// The games that a participant is being asked about, and its answers.
    asked: Vec<Slot>,
    answers: Vec<i64>,
}

/// A game of the trial, which may have been broken off.
pub(crate) struct Attempt {
    pub moves: Vec<Move>,
    /// What the bot's moves took.
    pub time: Duration,
    /// The record, unless the game was broken off.
    pub finished: Option<Records>,
}

/// Finished games of one pair that follow each other.
struct FinishedRun {
    first: GameOrder,
    records: Records,
}

impl<'p, 'a> Referee<'p, 'a> {
    /// A player that is not reproducible must be in one pair only. The first pair's players are
    /// participants 0 and 1.
    pub fn new(pool: &'p mut Pool<'a>, pairs: &[[&'a Entrant<'a>; 2]]) -> Result<Self> {
        let setup = pairs[0][0].setup;
        let boards = setup.rules.boards()?;
        let mut participants = Participants::default();
        let participants_by_pair = pairs.iter().map(|&pair| participants.add(pair)).collect();
        participants.borrow_workers(pool);
        Ok(Referee {
            keys: pairs.iter().map(|&pair| stream_keys(pair)).collect(),
            luck_keys: pairs.iter().filter(|_| setup.game.has_luck()).map(|&pair| luck_keys(pair)).collect(),
            pairs: participants_by_pair,
            pool,
            setup,
            participants,
            boards,
            kills: 0,
            starved_tries: 0,
            retries: Vec::new(),
            asked: Vec::new(),
            answers: Vec::new(),
        })
    }

    /// The most games that one batch can hold.
    pub fn capacity(setup: &GameSetup) -> u32 {
        (BATCH_PLIES / setup.game.longest()).clamp(1, BATCH_GAMES)
    }

    /// Plays each pair's games, and delivers their records in order until `deliver` breaks off. Each run
    /// of records comes with its pair's index and the number of its first game.
    pub fn play(
        &mut self,
        numbers: &[Range<u32>],
        mut deliver: impl FnMut(usize, u32, Records) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let orders = |(pair, numbers): (u16, &Range<u32>)| {
            numbers.clone().map(move |number| GameOrder { pair, number: GameNumber(number) })
        };
        let mut upcoming = (0..).zip(numbers).flat_map(orders).peekable();
        // Games stay in this queue, in order, until all before them are over too.
        let mut games = VecDeque::new();
        let mut spare = Vec::new();
        let mut runs = Vec::new();
        let mut delivered_at = Instant::now();
        while let size @ 1.. = self.next_batch(&mut games, &mut upcoming, &mut spare) {
            let (batch, core) = (&mut games.make_contiguous()[..size], Core::take());
            let finished = self
                .play_batch(batch)
                .and_then(|()| self.void_if_starved(batch, core))
                .and_then(|()| self.add_records(games.iter(), &mut runs));
            spare.extend(games.drain(..*finished.as_ref().unwrap_or(&0)));
            let unfinished = games.front().map(RunningGame::order).or(upcoming.peek().copied());
            self.report_retries(unfinished);
            if finished.is_err() || unfinished.is_none() || delivered_at.elapsed() > DELIVER_EVERY {
                for FinishedRun { first, records } in runs.drain(..) {
                    if deliver(first.pair.into(), first.number.0, records)?.is_break() {
                        return finished.map(drop);
                    }
                }
                delivered_at = Instant::now();
            }
            finished?;
        }
        Ok(())
    }

    /// Plays a few games of the first pair, and returns their records.
    pub fn collect(&mut self, numbers: Range<u32>) -> Result<Records> {
        let mut all = Records::default();
        self.play(&[numbers], |_, _, records| {
            all.extend(records.iter());
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(all)
    }

    /// Sets up a participant's worker before any game. An `Error::Bot` says why the bot cannot play.
    pub fn set_up(&mut self, who: usize) -> Result<()> {
        if let Some(agent) = self.participants[who].entrant.bot.agent() {
            self.setup.game.admit(agent)?;
        }
        while let Err(error) = catch_bot_error(self.start_worker(who))? {
            self.participants[who].end_worker();
            if !self.may_try_again(who, &error, true)? {
                return Err(reasons::cannot_set_up(error, self.pool.is_sandboxed).into());
            }
        }
        Ok(())
    }

    /// Plays one game of the first pair from where `played` leaves off, with any `guests` as its players. All are
    /// led through their earlier turns, so taking a move back draws the same chances again.
    pub fn play_with(
        &mut self,
        guests: [Option<Box<dyn Player + 'a>>; 2],
        number: GameNumber,
        played: &[Move],
    ) -> Result<Records> {
        for (own, guest) in self.participants.iter_mut().zip(guests) {
            own.end_worker();
            own.worker = guest.map(|player| Worker {
                entrant: own.entrant,
                player,
                abilities: Abilities::default(),
                games: 0,
            });
        }
        let mut games = [self.resume(number, played)?];
        self.play_batch(&mut games)?;
        let mut runs = Vec::new();
        self.add_records(games.iter(), &mut runs)?;
        Ok(runs.remove(0).records)
    }

    /// Asks the first pair's first player for the one move after `played`. It is not shown its earlier turns.
    pub fn suggest(&mut self, number: GameNumber, played: &[Move]) -> Result<Option<Move>> {
        let mut games = [self.resume(number, played)?];
        self.begin_batch(&mut games)?;
        self.start_worker(0)?;
        if self.find_turns(&mut games, 0) {
            games[0].skip_earlier_turns(0);
            self.ask(&mut games, 0, None)?;
        }
        Ok(games[0].moves.get(played.len()).copied())
    }

    /// The first pair's game of this number, after these moves.
    fn resume(&mut self, number: GameNumber, played: &[Move]) -> Result<RunningGame> {
        let mut game = RunningGame::new(GameOrder { pair: 0, number }, 0);
        self.set_boards(std::slice::from_ref(&game))?;
        for &choice in played {
            game.accept_given(choice, self.boards.statuses()[0]);
            self.boards.play(&[(0, choice)])?;
        }
        Ok(game)
    }

    /// Lengthens the queue if need be, and returns how many of its first games are to be played side by
    /// side. No player gets more of them than its pace allows, and one that is allowed just one plays alone.
    fn next_batch(
        &self,
        games: &mut VecDeque<RunningGame>,
        upcoming: &mut Peekable<impl Iterator<Item = GameOrder>>,
        spare: &mut Vec<RunningGame>,
    ) -> usize {
        let most = self.pool.batch.min(Referee::capacity(self.setup) as usize);
        let plies = self.setup.game.longest().min(64) as usize;
        let widths: Vec<usize> = self.participants.iter().map(|own| own.entrant.width()).collect();
        let mut room = widths.clone();
        let mut size = 0;
        while let Some(order) = games.get(size).map(RunningGame::order).or(upcoming.peek().copied()) {
            let pair = self.pairs[usize::from(order.pair)];
            let is_alone = pair.iter().any(|&who| widths[who] == 1);
            if size == most || size > 0 && is_alone || pair.iter().any(|&who| room[who] == 0) {
                break;
            }
            if size == games.len() {
                games.push_back(spare.pop().unwrap_or_else(|| RunningGame::new(order, plies)));
                games[size].reuse(order);
                upcoming.next();
            }
            for &who in &pair {
                room[who] -= 1;
            }
            size += 1;
            if is_alone {
                break;
            }
        }
        size
    }

    /// Adds the records of the batch's games up to the first that is not over, and returns their number.
    fn add_records<'g>(
        &mut self,
        games: impl Iterator<Item = &'g RunningGame>,
        runs: &mut Vec<FinishedRun>,
    ) -> Result<usize> {
        let (scores, annexes) = (self.boards.scores()?, self.boards.annexes()?);
        let lowest = self.setup.game.payoff_range().map(|[low, _]| low);
        let finished =
            games.zip(self.boards.statuses()).map_while(|(game, &status)| Some((game, game.record(status)?)));
        let add = |(board, (game, record)): (usize, (&RunningGame, Record))| {
            if runs.last().is_none_or(|run| run.first.pair != game.pair) {
                runs.push(FinishedRun { first: game.order(), records: Records::default() });
            }
            let (names, scores) = (self.boards.names(board), scores.get(board).copied().flatten());
            let mut annex = annexes.get(board).copied();
            if let Some(annex) = annex.as_mut().filter(|_| record.ending.is_forfeit()) {
                // Nobody is to gain from a friend's crash.
                annex.payoffs = Seat::BOTH.map(|seat| lowest.filter(|_| record.is_forfeited_by(seat)));
            }
            let record = Record { names, scores, annex: annex.as_ref(), ..record };
            runs.last_mut().expect("there is a run").records.push(record);
        };
        Ok(finished.enumerate().map(add).count())
    }

    /// Starts and sets up a worker, unless the participant has one. A worker that fails stays, to be judged.
    fn start_worker(&mut self, who: usize) -> Result<()> {
        let entrant = self.participants[who].entrant;
        if self.participants[who].worker.is_some() {
            return Ok(());
        }
        self.participants[who].worker = Some(self.pool.start(entrant)?);
        let (worker, others) = self.participants.split(who);
        let limits = worker.limits(entrant.limits.for_setup(), &others);
        let ready = worker.player.set_up(limits).map(|abilities| worker.abilities = abilities);
        if ready.is_ok() && !worker.abilities.lockstep {
            lock(&entrant.pace).one_at_a_time();
        }
        let Effort { spent, peak_memory: peak_bytes, .. } = worker.player.effort();
        self.participants[who].usage.add(Usage {
            setup_ns: spent.as_nanos() as u64,
            peak_bytes,
            ..Usage::default()
        });
        self.pass_on_output(who, When::Setup, &ready);
        ready
    }

    /// Says which games a participant is being asked about.
    fn when(&self, games: &[RunningGame], who: usize) -> When<'a> {
        let opponent = |slot: &Slot| {
            let pair = self.pairs[usize::from(games[slot.board()].pair)];
            self.participants[pair[1 - slot.side()]].entrant.name.as_str()
        };
        if let [slot] = &self.asked[..] {
            let game = &games[slot.board()];
            let ply = self.boards.deals()[slot.board()].opening.len() + game.turn_of(slot.side());
            let (round, seat) = (game.number.round(), game.number.seat(slot.side()));
            return When::Move { opponent: opponent(slot), round, seat, ply };
        }
        let slots = &self.participants[who].slots;
        let ends = [&slots[0], &slots[slots.len() - 1]];
        let [first, last] = ends.map(|slot| &games[slot.board()]);
        let [first_round, last_round] = [first, last].map(|game| game.number.round());
        When::Batch {
            opponent: (first.pair == last.pair).then(|| opponent(ends[0])),
            first_round,
            last_round,
        }
    }

    /// Tells the observer what a participant printed during one request, and returns that text.
    fn pass_on_output(&mut self, who: usize, when: When, result: &Result<()>) -> String {
        let printed = match result {
            Err(Error::Bot(error)) => error.output.clone(),
            _ => self.participants[who].worker().player.take_printed(),
        };
        if !printed.is_empty() {
            self.tell(who, when, OutputKind::Printed, &printed);
        }
        printed
    }

    fn tell(&self, who: usize, when: When, kind: OutputKind, text: &str) {
        if let Some(observer) = self.pool.observer {
            let bot = &self.participants[who].entrant.name;
            observer(BotOutput { label: &self.setup.label, bot, when, kind, text });
        }
    }
}

impl Drop for Referee<'_, '_> {
    fn drop(&mut self) {
        self.participants.return_workers(self.pool);
    }
}

/// The names that streams are derived from, by seat.
fn stream_names(pair: [&Entrant; 2], is_swapped: bool) -> [String; 2] {
    let seated = GameNumber::new(1, is_swapped).seated(pair);
    names::distinct(seated.map(|entrant| entrant.alias.as_deref().unwrap_or(&entrant.name)))
}

fn stream_keys(pair: [&Entrant; 2]) -> StreamKeys {
    let GameSetup { seed, label, .. } = pair[0].setup;
    let key = |side: usize, seat: Seat| {
        let [first, second] = stream_names(pair, side != seat.index());
        seed.bot_key(label, [&first, &second], seat)
    };
    [0, 1].map(|side| Seat::BOTH.map(|seat| key(side, seat)))
}

fn luck_keys(pair: [&Entrant; 2]) -> [[u8; 32]; 2] {
    let GameSetup { seed, label, .. } = pair[0].setup;
    [false, true]
        .map(|is_swapped| stream_names(pair, is_swapped))
        .map(|[first, second]| seed.luck_key(label, [&first, &second]))
}
