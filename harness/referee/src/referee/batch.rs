//! Plays one batch of games: the participants take turns, each moving in all the games that await it.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use umatobi_game::{GameNumber, Luck, Sight, View, seen_by};
use umatobi_sdk::Move;
use umatobi_system::parallel::lock;
use umatobi_system::{BotError, Error, Fault, HoldUp, ReplyLimits, Result, catch_bot_error};

use super::participant::Participant;
use super::{Attempt, Referee};
use crate::output::OutputKind;
use crate::pace::BatchTime;
use crate::player::Question;
use crate::reasons;
use crate::running_game::{GameOrder, RunningGame, Slot};
use crate::thinking::Thinking;

impl Referee<'_, '_> {
    /// Plays until these games are over, or a worker fails with several of them. In that case they
    /// keep their accepted moves, and come back in narrower batches.
    pub(super) fn play_batch(&mut self, games: &mut [RunningGame]) -> Result<()> {
        self.begin_batch(games)?;
        let count = self.participants.len();
        let mut who = 0;
        let mut idle = 0;
        while idle < count {
            idle += 1;
            if self.find_turns(games, who) {
                idle = 0;
                let started = Instant::now();
                if self.take_turn(games, who)?.is_break() {
                    return self.announce_results(games);
                }
                self.participants[who].time.total += started.elapsed();
            }
            who = (who + 1) % count;
        }
        for Participant { entrant, slots, time, .. } in self.participants.iter() {
            let Some(first) = slots.first() else { continue };
            let has_forfeited = games[first.board()].is_forfeited_by(first.side());
            lock(&entrant.pace).finished(slots.len(), *time, entrant.limits.per_move(), has_forfeited);
        }
        self.announce_results(games)?;
        for own in self.participants.iter_mut().filter(|own| own.entrant.is_isolated && !own.slots.is_empty())
        {
            if let Some(worker) = own.worker.take() {
                self.pool.end(worker);
            }
        }
        Ok(())
    }

    /// Plays the first pair's game of this number alone, but stops before a move of its first player once
    /// `is_enough` of the plies so far and of that player's time.
    pub(crate) fn play_until(
        &mut self,
        number: GameNumber,
        is_enough: impl Fn(usize, Duration) -> bool,
    ) -> Result<Attempt> {
        let mut games = [RunningGame::new(GameOrder { pair: 0, number }, 0)];
        let mut time = Duration::ZERO;
        self.begin_batch(&mut games)?;
        while let Some(who) = (0..2).find(|&who| self.find_turns(&mut games, who)) {
            if who == 0 && is_enough(games[0].moves.len(), time) {
                break;
            }
            let _ = self.take_turn(&mut games, who)?;
            if let (0, Some(worker)) = (who, &self.participants[0].worker) {
                time += worker.player.effort().charged;
            }
        }
        self.announce_results(&mut games)?;
        self.report_retries(None);
        let mut runs = Vec::new();
        self.add_records(games.iter(), &mut runs)?;
        Ok(Attempt { moves: games[0].moves.clone(), time, finished: runs.pop().map(|run| run.records) })
    }

    pub(super) fn begin_batch(&mut self, games: &mut [RunningGame]) -> Result<()> {
        self.kills = 0;
        for own in self.participants.iter_mut() {
            own.slots.clear();
            own.has_begun = false;
            own.time = BatchTime::default();
            own.thinking = Thinking::default();
        }
        for (board, game) in games.iter().enumerate() {
            for (side, who) in self.pairs[usize::from(game.pair)].into_iter().enumerate() {
                let slots = &mut self.participants[who].slots;
                slots.push(Slot::new(slots.len(), board, side));
            }
        }
        self.set_boards(games)?;
        self.let_chance_move(games)
    }

    /// Plays chance's moves, until a player is to move in every game that goes on.
    fn let_chance_move(&mut self, games: &mut [RunningGame]) -> Result<()> {
        while let draws @ [_, ..] = &self.boards.draws()[..] {
            for &(board, choice) in draws {
                games[board].accept_given(choice, self.boards.statuses()[board]);
            }
            self.boards.play(draws)?;
        }
        Ok(())
    }

    /// Brings the boards to where these games stand.
    pub(super) fn set_boards(&mut self, games: &[RunningGame]) -> Result<()> {
        for own in self.participants.iter_mut() {
            own.live.clone_from(&own.slots);
        }
        let luck = |game: &RunningGame| {
            let keys = self.luck_keys.get(usize::from(game.pair))?;
            Some(Luck { key: keys[game.number.seat(0).index()], round: game.number.round() })
        };
        let rounds: Vec<u32> = games.iter().map(|game| game.number.round()).collect();
        self.boards.deal(&rounds, &games.iter().map_while(luck).collect::<Vec<_>>())?;
        let played = games
            .iter()
            .enumerate()
            .flat_map(|(board, game)| game.moves.iter().map(move |&choice| (board, choice)));
        self.boards.play(&played.collect::<Vec<_>>())
    }

    /// Lists the games that await a participant in `asked`, and returns whether there are any.
    pub(super) fn find_turns(&mut self, games: &mut [RunningGame], who: usize) -> bool {
        let own = &mut self.participants[who];
        if !own.has_begun {
            for slot in &own.slots {
                games[slot.board()].rewind(slot.side());
            }
        }
        // Neither list is made with a branch, as which games have ended cannot be predicted.
        self.asked.resize(own.live.len(), Slot::default());
        let (statuses, asked, live) = (self.boards.statuses(), &mut self.asked[..], &mut own.live[..]);
        let (mut count, mut live_count) = (0, 0);
        for index in 0..live.len() {
            let slot = live[index];
            let status = statuses[slot.board()];
            asked[count] = slot;
            count += usize::from(games[slot.board()].awaits(slot.side(), status));
            live[live_count] = slot;
            live_count += usize::from(status.move_count > 0);
        }
        own.live.truncate(live_count);
        self.asked.truncate(count);
        count > 0
    }

    /// Lets a participant move in the games in `asked`, and deals with a failure. Breaks off if the
    /// batch has to be narrower.
    fn take_turn(&mut self, games: &mut [RunningGame], who: usize) -> Result<ControlFlow<()>> {
        let error = match catch_bot_error(self.start_worker(who))? {
            Ok(()) if games.len() > 1 && !self.participants[who].worker().abilities.lockstep => {
                return Ok(ControlFlow::Break(()));
            }
            Ok(()) => catch_bot_error(self.ask(games, who, None))?.err(),
            Err(error) => Some(error),
        };
        error.map_or(Ok(ControlFlow::Continue(())), |error| self.handle_failure(games, who, error))
    }

    /// Asks a participant about the games in `asked`, and plays its answers.
    pub(super) fn ask(
        &mut self,
        games: &mut [RunningGame],
        who: usize,
        hold_up: Option<HoldUp>,
    ) -> Result<()> {
        let when = self.when(games, who);
        let views = self.views(games, who)?;
        let Participant { entrant, worker, slots, has_begun, .. } = &mut self.participants[who];
        let (entrant, worker) = (*entrant, worker.as_mut().expect("it has a worker"));
        if !std::mem::replace(has_begun, true) {
            worker.games += slots.len();
            worker.player.begin(&Question { games, boards: &*self.boards, slots, views: &[] }, &self.keys);
        }
        let side = self.asked[0].side();
        let turn = games[self.asked[0].board()].turn_of(side);
        if entrant.debugged {
            let round = self.setup.rules.game(games[0].number.round(), self.boards.deals()[0].number)?;
            let view =
                seen_by(&round.position.after(&games[0].moves[..turn])?, Some(games[0].number.seat(side)))?;
            self.tell(who, when, OutputKind::Debugging(&*view), "");
        }

        // Only a game that is played alone can draw on its bank. A slow batch comes back narrower.
        let own = entrant.limits;
        let bank = (own.bank_ms > 0 && games.len() == 1).then(|| games[0].bank(side, own.bank()));
        let (worker, others) = self.participants.split(who);
        let limits =
            ReplyLimits { hold_up, ..worker.limits(own.per_move() + bank.unwrap_or_default(), &others) };
        let question = Question { games, boards: &*self.boards, slots: &self.asked, views: &views };
        let started = Instant::now();
        self.answers.clear();
        let asked = worker.player.choose(&question, limits, &mut self.answers);
        let charged = worker.player.effort().charged;
        self.participants[who].account(&asked, started.elapsed(), self.asked.len(), turn);
        let output = self.pass_on_output(who, when, &asked);
        asked.map_err(|error| match error {
            Error::Bot(error) if error.fault == Fault::Timeout && bank.is_some() => {
                BotError { reason: reasons::past_the_bank(own), ..error }.into()
            }
            other => other,
        })?;
        if entrant.traced {
            self.tell(who, when, OutputKind::Timed(charged), "");
        }

        // Every legal answer stands, even beside an illegal one.
        let statuses = self.boards.statuses();
        let mut accepted = Vec::with_capacity(self.asked.len());
        let mut illegal = None;
        for (slot, &answer) in self.asked.iter().zip(&self.answers) {
            let (game, status) = (&mut games[slot.board()], statuses[slot.board()]);
            match Move::try_from(answer) {
                _ if game.catch_up(slot.side()) => {}
                Ok(choice) if status.is_legal(choice) => {
                    game.accept(slot.side(), choice, status.move_count);
                    accepted.push((slot.board(), choice));
                }
                _ => illegal = Some(answer),
            }
        }
        if let Some(excess) = bank.and(charged.checked_sub(own.per_move())).filter(|_| !accepted.is_empty()) {
            games[0].draw_on_bank(excess);
        }
        self.boards.play(&accepted)?;
        self.let_chance_move(games)?;
        illegal.map_or(Ok(()), |answer| {
            Err(BotError { fault: Fault::Illegal, reason: format!("played {answer}"), output }.into())
        })
    }

    /// Asks the game what a participant is shown at each turn in `asked`, if it wants to be shown anything.
    pub(super) fn views(&mut self, games: &[RunningGame], who: usize) -> Result<Vec<View>> {
        if !self.participants[who].worker().abilities.wants_views {
            return Ok(Vec::new());
        }
        let sight = |&slot: &Slot| {
            let game = &games[slot.board()];
            Sight {
                board: slot.board(),
                seat: game.number.seat(slot.side()),
                moves: &game.moves[..game.turn_of(slot.side())],
            }
        };
        let sights: Vec<Sight> = self.asked.iter().map(sight).collect();
        self.boards.views(&sights)
    }
}
