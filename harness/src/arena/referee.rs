//! Plays one pair's games in lockstep, checks every move, and decides forfeits.

use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;
use std::time::{Duration, Instant};

use umatobi_sdk::{Move, Seat};

use super::board::{Board, awaiting};
use super::fault::Fault;
use super::pace::Lap;
use super::player::{Asked, Player};
use super::watch::Terms;
use super::{Arena, Contender, GameSetup, Moment, Speaker};
use crate::error::{Error, Result};
use crate::games::{Deal, Dealer, Hosted, Records};
use crate::parallel::lock;
use crate::text::quoted;
use crate::tournament::GameNumber;

/// Finished games are handed over at least this often, so that an interruption loses little.
const DELIVER_EVERY: Duration = Duration::from_millis(500);
/// The most plies and balls that the games of one batch may hold between them, so that it fits
/// the processor's cache.
const BATCH_SIZE: u32 = 1 << 16;
/// How often one game's workers may be killed from outside.
const MOST_KILLS: u32 = 5;

pub(super) struct Referee<'r, 'a> {
    arena: &'r mut Arena<'a>,
    event: &'r GameSetup,
    pair: [&'r Contender; 2],
    /// By side, then by seat.
    keys: [[[u8; 32]; 2]; 2],
    players: [Option<Player>; 2],
    laps: [Lap; 2],
    kills: u32,
    /// The end of what a bot printed in its latest answer.
    last_words: String,
    places: Vec<u16>,
    answers: Vec<i64>,
}

impl<'r, 'a> Referee<'r, 'a> {
    pub fn new(arena: &'r mut Arena<'a>, event: &'r GameSetup, pair: [&'r Contender; 2]) -> Self {
        let key = |side: usize, seat: Seat| {
            let names = GameNumber((side ^ seat.index()) as u32)
                .seated(pair)
                .map(|contender| contender.alias.unwrap_or(&contender.name));
            event.seed.bot_key(&event.label, names, seat)
        };
        let keys = [0, 1].map(|side| Seat::BOTH.map(|seat| key(side, seat)));
        let players = arena.recall(pair);
        let (laps, kills, last_words, places, answers) = Default::default();
        Referee { arena, event, pair, keys, players, laps, kills, last_words, places, answers }
    }

    pub fn park(mut self) {
        for side in [0, 1] {
            if let Some(player) = self.release(side) {
                self.arena.park(player, self.pair[side], self.pair[1 - side]);
            }
        }
    }

    fn release(&mut self, side: usize) -> Option<Player> {
        let mut player = self.players[side].take()?;
        lock(&self.pair[side].usage).add(player.take_usage());
        Some(player)
    }

    fn dismiss(&mut self, side: usize) {
        drop(self.release(side));
    }

    pub fn play<G: Hosted>(
        &mut self,
        games: Range<u32>,
        deliver: &mut dyn FnMut(u32, Records) -> Result<()>,
    ) -> Result<()> {
        let dealer = Dealer::<G>::new(&self.event.spec, &self.event.seed, &self.event.label);
        let mut latest: Option<(u32, Rc<Deal<G>>)> = None;
        let (mut first, varies) = (games.start, self.event.spec.varies());
        let mut unstarted = games.map(GameNumber).map(|number| {
            let round = if varies { number.round() } else { 1 };
            latest.take_if(|(dealt, _)| *dealt != round);
            Board::new(
                number,
                Rc::clone(&latest.get_or_insert_with(|| (round, Rc::new(dealer.deal(round)))).1),
            )
        });

        // Games stay here, in order, until all before them are over too.
        let mut boards = VecDeque::new();
        let (mut records, mut delivered) = (Records::default(), Instant::now());
        loop {
            let width = self.width();
            boards.extend(unstarted.by_ref().take(width.saturating_sub(boards.len())));
            let batch = width.min(boards.len());
            if batch > 0 {
                self.play_batch(&mut boards.make_contiguous()[..batch])?;
            }
            while let Some(record) = boards.front().and_then(Board::record) {
                records.push(record);
                boards.pop_front();
            }
            if records.count() > 0 && (batch == 0 || delivered.elapsed() > DELIVER_EVERY) {
                let count = records.count();
                deliver(first, std::mem::take(&mut records))?;
                (first, delivered) = (first + count, Instant::now());
            }
            if batch == 0 {
                return Ok(());
            }
        }
    }

    /// Sets up a worker for the first side.
    pub fn warm_up(&mut self) -> Asked<()> {
        loop {
            match self.seat(0)? {
                Err(fault) if self.may_try_again(0, &fault, true)? => self.dismiss(0),
                ready => return Ok(ready),
            }
        }
    }

    /// Plays one game in which `person` moves for the second side, until it is over or they
    /// give no move.
    pub fn spar<G: Hosted>(
        &mut self,
        board: &mut Board<G>,
        person: &mut dyn FnMut(&Board<G>) -> Result<Option<Move>>,
    ) -> Result<()> {
        let mut begun = false;
        self.places = vec![0];
        while !board.is_over() {
            if !board.awaits(0) {
                self.players[0].iter().for_each(|player| player.process().pause());
                let Some(choice) = person(board)? else { break };
                self.players[0].iter().for_each(|player| player.process().resume());
                board.next_ply[1] = board.moves.len();
                board.answer(1, choice.into());
            } else if let Err(Setback::Fault(fault)) = self.ask(std::slice::from_mut(board), 0, &mut begun)? {
                self.judge(board, 0, fault, std::mem::take(&mut begun))?;
                board.rewind(0);
            }
        }
        Ok(())
    }

    fn width(&self) -> usize {
        let fitting = (BATCH_SIZE / self.event.spec.longest()).max(1) as usize;
        let of =
            |contender: &Contender| if contender.reproducible { lock(&contender.pace).width() } else { 1 };
        self.arena.batch.min(fitting).min(of(self.pair[0])).min(of(self.pair[1]))
    }

    /// Plays until these games are over, or a worker fails with several of them. Then they keep
    /// their accepted moves, and come back in narrower batches.
    fn play_batch<G: Hosted>(&mut self, boards: &mut [Board<G>]) -> Result<()> {
        let mut begun = [false; 2];
        (self.laps, self.kills) = Default::default();
        let (mut side, mut idle_sides) = (0, 0);
        while idle_sides < 2 {
            if !begun[side] {
                boards.iter_mut().for_each(|board| board.rewind(side));
            }
            awaiting(boards, side, &mut self.places);
            idle_sides = if self.places.is_empty() { idle_sides + 1 } else { 0 };
            if idle_sides == 0 {
                let started = Instant::now();
                let asked = self.ask(boards, side, &mut begun[side])?;
                self.laps[side].total += started.elapsed();
                match asked {
                    Ok(()) => {}
                    Err(Setback::TooWide) => return Ok(()),
                    Err(Setback::Fault(fault)) => {
                        lock(&self.pair[side].pace).failed(boards.len());
                        let [board] = boards else {
                            self.dismiss(side);
                            return Ok(());
                        };
                        // The opponent's worker carries on undisturbed.
                        self.judge(board, side, fault, begun[side])?;
                        begun[side] = false;
                        continue;
                    }
                }
            }
            side = 1 - side;
        }
        for side in [0, 1] {
            let forfeited = boards[0].forfeited_by(side);
            lock(&self.pair[side].pace).finished(
                boards.len(),
                self.laps[side],
                self.event.limits.per_move(),
                forfeited,
            );
        }
        Ok(())
    }

    /// Asks one side about the boards in `places`, and plays its answers.
    fn ask<G: Hosted>(
        &mut self,
        boards: &mut [Board<G>],
        side: usize,
        begun: &mut bool,
    ) -> Result<Result<(), Setback>> {
        if let Err(fault) = self.seat(side)? {
            return Ok(Err(Setback::Fault(fault)));
        }
        let (contender, allowance) = (self.pair[side], self.event.limits.per_move());
        let moment = match self.places[..] {
            [place] => {
                let board = &boards[usize::from(place)];
                Moment::Move { game: board.number, ply: board.next_ply[side] }
            }
            _ => Moment::Batch { first: boards[0].number, last: boards[boards.len() - 1].number },
        };
        if contender.debugged {
            self.arena.observer.debugging(self.speaker(side, moment), &boards[0].position_for(side).draw());
        }
        let (player, opponent) = split(&mut self.players, side);
        let player = player.as_mut().expect("it has just been seated");
        if !player.lockstep && boards.len() > 1 {
            return Ok(Err(Setback::TooWide));
        }
        if !std::mem::replace(begun, true) {
            player.begin(boards, side, &self.keys[side]);
        }
        let terms = terms(self.event, contender, allowance, player.games == 1, opponent);
        let started = Instant::now();
        let asked = player.ask(boards, &self.places, side, terms, &mut self.answers)?;
        self.laps[side].slowest_reply = self.laps[side].slowest_reply.max(started.elapsed());
        self.pass_on(side, moment);
        if let Err(fault) = asked {
            return Ok(Err(Setback::Fault(fault)));
        }
        // Every legal answer stands, even beside an illegal one.
        let mut illegal = None;
        for (&place, &choice) in self.places.iter().zip(&self.answers) {
            if !boards[usize::from(place)].answer(side, choice) {
                illegal = Some(choice);
            }
        }
        Ok(illegal.map_or(Ok(()), |choice| Err(Setback::Fault(Fault::illegal(format!("played {choice}"))))))
    }

    /// Sees to it that the side has a worker. One that fails in set-up stays, to be judged.
    fn seat(&mut self, side: usize) -> Asked<()> {
        if self.players[side].is_some() {
            return Ok(Ok(()));
        }
        let contender = self.pair[side];
        let (player, opponent) = split(&mut self.players, side);
        let player = player.insert(self.arena.start(self.event, contender)?);
        let ready =
            player.set_up(terms(self.event, contender, self.event.limits.for_setup(), true, opponent))?;
        if ready.is_ok() && !player.lockstep {
            lock(&contender.pace).one_at_a_time();
        }
        self.pass_on(side, Moment::Setup);
        Ok(ready)
    }

    /// Dismisses the worker that failed with this one game, which it forfeits if that is final.
    fn judge<G: Hosted>(
        &mut self,
        board: &mut Board<G>,
        side: usize,
        fault: Fault,
        in_play: bool,
    ) -> Result<()> {
        let player = self.players[side].as_ref().expect("a failed worker stays until it is judged");
        let (fresh, measurements) = (player.games <= 1, player.measurements());
        self.dismiss(side);
        if self.may_try_again(side, &fault, fresh)? {
            return Ok(());
        }
        let legal_moves = in_play.then(|| board.position_for(side).move_count());
        let (ending, mut detail) = fault.verdict(legal_moves, self.arena.host.sandbox());
        if in_play {
            // A fresh worker may show an excess at an earlier turn, where a replay would end too.
            board.end_at_turn_of(side);
        } else {
            detail = format!("while setting up, {detail}");
        }
        let speaker = self.speaker(side, Moment::Move { game: board.number, ply: board.next_ply[side] });
        let note = format!("{ending}: {detail}\n{measurements}\n{}", self.last_words);
        self.arena.observer.forfeited(speaker, &note);
        board.forfeit(side, ending, detail);
        Ok(())
    }

    fn may_try_again(&mut self, side: usize, fault: &Fault, fresh: bool) -> Result<bool> {
        let Fault::Killed(signal) = *fault else {
            return Ok(!fresh);
        };
        self.kills += 1;
        // Only a signal that the bot cannot send itself may end the run.
        let from_outside =
            signal == libc::SIGKILL && self.arena.host.protection().is_some_and(|held| held.seccomp);
        if self.kills >= MOST_KILLS && from_outside {
            return Err(Error::machine(format!(
                "the workers of {} keep being killed from outside, as when memory is short; lower --jobs or memory_mb, and run the same command again",
                quoted(&self.pair[side].name)
            )));
        }
        Ok(self.kills < MOST_KILLS)
    }

    fn speaker(&self, side: usize, moment: Moment) -> Speaker<'r> {
        Speaker {
            label: &self.event.label,
            pair: self.pair.map(|contender| contender.name.as_str()),
            side,
            moment,
        }
    }

    fn pass_on(&mut self, side: usize, moment: Moment) {
        self.last_words.clear();
        if let Some(printed) = self.players[side].as_mut().and_then(Player::take_printed) {
            self.arena.observer.printed(self.speaker(side, moment), &printed);
            self.last_words = crate::text::tail(&printed, 500).to_owned();
        }
    }
}

/// Why a question got no usable answer.
enum Setback {
    Fault(Fault),
    /// The worker turned out to play one game at a time.
    TooWide,
}

/// One side's player, and the other's.
fn split<T>([a, b]: &mut [T; 2], side: usize) -> (&mut T, &T) {
    if side == 0 { (a, b) } else { (b, a) }
}

fn terms<'p>(
    event: &GameSetup,
    contender: &Contender,
    allowance: Duration,
    decisive: bool,
    opponent: &'p Option<Player>,
) -> Terms<'p> {
    let (memory, opponent) = (event.limits.memory_bytes(), opponent.as_ref().map(Player::process));
    Terms { allowance: (!contender.debugged).then_some(allowance), memory, decisive, opponent }
}
