//! Plays the games of some pairs in lockstep, and checks every move.

mod batch;
mod failures;
mod participant;
mod results;
mod starving;

use std::collections::VecDeque;
use std::iter::Peekable;
use std::ops::{ControlFlow, Range};
use std::rc::Rc;
use std::time::{Duration, Instant};

use umatobi_sdk::{Move, Seat};

use self::failures::Retry;
use self::participant::{Participant, Participants};
use super::game::{GameOrder, RunningGame, Slot};
use super::output::{BotOutput, OutputKind, When};
use super::player::Player;
use super::pool::Pool;
use super::reasons;
use super::request::StreamKeys;
use crate::error::{Error, Result, catch_bot_error};
use crate::games::{Boards, Deal, Record, Records};
use crate::parallel::lock;
use crate::tournament::{GameNumber, GameSetup, names};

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
    /// For each pair, by side: the places of its players among the participants, and the keys of their streams.
    pairs: Vec<[usize; 2]>,
    keys: Vec<StreamKeys>,
    /// The boards and deals of the current batch, in the order of its games.
    boards: Box<dyn Boards + 'a>,
    deals: Vec<Rc<Deal>>,
    /// How often a worker has been killed from outside in the current batch.
    kills: u32,
    /// How often in a row a game has been taken back, although no other was played beside it.
    starved_tries: u32,
    retries: Vec<Retry<'a>>,
    /// The games that a participant is being asked about, and its answers.
    asked: Vec<Slot>,
    answers: Vec<i64>,
}

/// Finished games of one pair that follow each other.
struct Run {
    first: GameOrder,
    records: Records,
}

impl<'p, 'a> Referee<'p, 'a> {
    /// A player that is not reproducible must be in one pair only. The first pair's players are
    /// participants 0 and 1.
    pub fn new(pool: &'p mut Pool<'a>, pairs: &[[&'a Player<'a>; 2]]) -> Result<Self> {
        let setup = pairs[0][0].setup;
        let boards = setup.rules.boards()?;
        let mut participants = Participants::default();
        let places = pairs.iter().map(|&pair| participants.add(pair)).collect();
        participants.borrow_workers(pool);
        Ok(Referee {
            keys: pairs.iter().map(|&pair| stream_keys(pair)).collect(),
            pairs: places,
            pool,
            setup,
            participants,
            boards,
            deals: Vec::new(),
            kills: 0,
            starved_tries: 0,
            retries: Vec::new(),
            asked: Vec::new(),
            answers: Vec::new(),
        })
    }

    /// The most games that one batch can hold.
    pub fn capacity(setup: &GameSetup) -> u32 {
        (BATCH_PLIES / setup.spec.longest()).clamp(1, BATCH_GAMES)
    }

    /// Plays each pair's games, and delivers their records in order until `deliver` breaks off. Each run
    /// of records comes with its pair's place and the number of its first game.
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
            let (batch, core) = (&mut games.make_contiguous()[..size], self.pool.host.take_core());
            let finished = self
                .play_batch(batch)
                .and_then(|()| self.void_if_starved(batch, core))
                .and_then(|()| self.add_records(games.iter(), &mut runs));
            spare.extend(games.drain(..*finished.as_ref().unwrap_or(&0)));
            let unfinished = games.front().map(RunningGame::order).or(upcoming.peek().copied());
            self.report_retries(unfinished);
            if finished.is_err() || unfinished.is_none() || delivered_at.elapsed() > DELIVER_EVERY {
                for Run { first, records } in runs.drain(..) {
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
        while let Err(error) = catch_bot_error(self.start_worker(who))? {
            self.participants[who].end_worker();
            if !self.may_try_again(who, &error, true)? {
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
        let mut games = [RunningGame::new(GameOrder { pair: 0, number }, 0)];
        let mut played = played.iter().copied();
        self.participants[0].end_worker();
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
                    let bot = self.participants[0].process.as_ref().map(|bot| &bot.monitor.process);
                    bot.inspect(|bot| bot.pause());
                    let Some(choice) = person(&games[0].moves)? else { return Ok(Records::default()) };
                    bot.inspect(|bot| bot.resume());
                    choice
                }
            };
            games[0].accept(side, choice, self.boards.statuses()[0].move_count);
            self.boards.play(&[(0, choice)])?;
        }
        self.announce_results(&mut games)?;
        let mut runs = Vec::new();
        self.add_records(games.iter(), &mut runs)?;
        Ok(runs.remove(0).records)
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
        let plies = self.setup.spec.longest().min(64) as usize;
        let widths: Vec<usize> = self.participants.iter().map(|own| own.player.width()).collect();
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
            pair.iter().for_each(|&who| room[who] -= 1);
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
        runs: &mut Vec<Run>,
    ) -> Result<usize> {
        let scores = self.boards.scores()?;
        let finished =
            games.zip(self.boards.statuses()).map_while(|(game, &status)| Some((game, game.record(status)?)));
        let add = |(board, (game, record)): (usize, (&RunningGame, Record))| {
            if runs.last().is_none_or(|run| run.first.pair != game.pair) {
                runs.push(Run { first: game.order(), records: Records::default() });
            }
            let (names, scores) = (self.boards.names(board), scores.get(board).copied().flatten());
            runs.last_mut().expect("there is a run").records.push(Record { names, scores, ..record });
        };
        Ok(finished.enumerate().map(add).count())
    }

    /// Starts and sets up a worker, unless the participant has one. A worker that fails stays, to be judged.
    fn start_worker(&mut self, who: usize) -> Result<()> {
        let Participant { player, process, .. } = &mut self.participants[who];
        let player = *player;
        if process.is_some() {
            return Ok(());
        }
        *process = Some(self.pool.start(player)?);
        let (process, others) = self.participants.split(who);
        let ready = process.set_up(process.reply_limits(player.limits.for_setup(), &others));
        if ready.is_ok() && !process.abilities.lockstep {
            lock(&player.pace).one_at_a_time();
        }
        self.pass_on_output(who, When::Setup, &ready);
        ready
    }

    /// Says which games a participant is being asked about.
    fn when(&self, games: &[RunningGame], who: usize) -> When<'a> {
        let opponent = |slot: &Slot| {
            let pair = self.pairs[usize::from(games[slot.place()].pair)];
            self.participants[pair[1 - slot.side()]].player.name.as_str()
        };
        if let [slot] = &self.asked[..] {
            let game = &games[slot.place()];
            let ply = self.deals[slot.place()].opening.len() + game.turn_of(slot.side());
            let (round, seat) = (game.number.round(), game.number.seat(slot.side()));
            return When::Move { opponent: opponent(slot), round, seat, ply };
        }
        let slots = &self.participants[who].slots;
        let ends = [&slots[0], &slots[slots.len() - 1]];
        let [first, last] = ends.map(|slot| &games[slot.place()]);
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
            _ => self.participants[who].worker().take_printed(),
        };
        if !printed.is_empty() {
            self.tell(who, when, OutputKind::Printed, &printed);
        }
        printed
    }

    fn tell(&self, who: usize, when: When, kind: OutputKind, text: &str) {
        if let Some(observer) = self.pool.observer {
            let bot = &self.participants[who].player.name;
            observer(BotOutput { label: &self.setup.label, bot, when, kind, text });
        }
    }
}

impl Drop for Referee<'_, '_> {
    fn drop(&mut self) {
        self.participants.return_workers(self.pool);
    }
}

fn stream_keys(pair: [&Player; 2]) -> StreamKeys {
    let GameSetup { seed, label, .. } = pair[0].setup;
    let key = |side: usize, seat: Seat| {
        let seated = GameNumber::new(1, side != seat.index()).seated(pair);
        let [first, second] = names::distinct(seated.map(|player| player.alias.unwrap_or(&player.name)));
        seed.bot_key(label, [&first, &second], seat)
    };
    [0, 1].map(|side| Seat::BOTH.map(|seat| key(side, seat)))
}
