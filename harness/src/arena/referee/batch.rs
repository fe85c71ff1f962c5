//! Plays one batch of games: the participants take turns, each moving in all the games that await it.

use std::ops::ControlFlow;
use std::rc::Rc;
use std::time::Instant;

use umatobi_sdk::Move;

use super::Referee;
use super::participant::Participant;
use crate::arena::game::{RunningGame, Slot};
use crate::arena::output::OutputKind;
use crate::arena::pace::BatchTime;
use crate::arena::reasons;
use crate::arena::request::Question;
use crate::arena::thinking::Thinking;
use crate::error::{BotError, Error, Fault, Result, catch_bot_error};
use crate::games::Position;
use crate::parallel::lock;
use crate::system::{HoldUp, ReplyLimits};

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
        for Participant { player, slots, time, has_begun, .. } in self.participants.iter() {
            let Some(first) = slots.first() else { continue };
            let has_forfeited = games[first.place()].is_forfeited_by(first.side());
            lock(&player.pace).finished(slots.len(), *time, player.limits.per_move(), has_forfeited);
            if *has_begun && !has_forfeited {
                lock(&player.streak).end();
            }
        }
        self.announce_results(games)
    }

    pub(super) fn begin_batch(&mut self, games: &[RunningGame]) -> Result<()> {
        self.kills = 0;
        for own in self.participants.iter_mut() {
            own.slots.clear();
            own.has_begun = false;
            own.time = BatchTime::default();
            own.thinking = Thinking::default();
        }
        for (place, game) in games.iter().enumerate() {
            for (side, who) in self.pairs[usize::from(game.pair)].into_iter().enumerate() {
                let slots = &mut self.participants[who].slots;
                slots.push(Slot::new(slots.len(), place, side));
            }
        }
        self.set_boards(games)
    }

    /// Brings the boards to where these games stand.
    pub(super) fn set_boards(&mut self, games: &[RunningGame]) -> Result<()> {
        self.participants.iter_mut().for_each(|own| own.live.clone_from(&own.slots));
        self.deals = self.boards.deal(&games.iter().map(|game| game.number.round()).collect::<Vec<_>>())?;
        let played = games
            .iter()
            .enumerate()
            .flat_map(|(place, game)| game.moves.iter().map(move |&choice| (place, choice)));
        self.boards.play(&played.collect::<Vec<_>>())
    }

    /// Lists the games that await a participant in `asked`, and returns whether there are any.
    pub(super) fn find_turns(&mut self, games: &mut [RunningGame], who: usize) -> bool {
        let own = &mut self.participants[who];
        if !own.has_begun {
            own.slots.iter().for_each(|slot| games[slot.place()].rewind(slot.side()));
        }
        // Neither list is made with a branch, as which games have ended cannot be predicted.
        self.asked.resize(own.live.len(), Slot::default());
        let (statuses, asked, live) = (self.boards.statuses(), &mut self.asked[..], &mut own.live[..]);
        let (mut count, mut live_count) = (0, 0);
        for index in 0..live.len() {
            let slot = live[index];
            let status = statuses[slot.place()];
            asked[count] = slot;
            count += usize::from(games[slot.place()].awaits(slot.side(), status));
            live[live_count] = slot;
            live_count += usize::from(status.move_count > 0);
        }
        own.live.truncate(live_count);
        self.asked.truncate(count);
        count > 0
    }

    /// Lets a participant move in the games in `asked`, and deals with a failure. Breaks off if the
    /// batch has to be narrower.
    pub(super) fn take_turn(&mut self, games: &mut [RunningGame], who: usize) -> Result<ControlFlow<()>> {
        // A worker that has failed before serves only while the bot keeps failing.
        let own = &mut self.participants[who];
        if own.process.as_ref().is_some_and(|process| process.has_survived)
            && (games.len() > 1 || !lock(&own.player.streak).is_confirmed())
        {
            own.end_worker();
            return Ok(ControlFlow::Continue(()));
        }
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
        let positions = self.positions_to_show(games, who)?;
        let own = &mut self.participants[who];
        let player = own.player;
        if !std::mem::replace(&mut own.has_begun, true) {
            own.process.as_mut().expect("it has a worker").begin(games, &self.deals, &own.slots, &self.keys);
        }
        let side = self.asked[0].side();
        if player.debugged {
            self.tell(who, when, OutputKind::Debugging, &self.replay(&games[0], side)?.draw());
        }

        // Only a game that is played alone can draw on its bank. A slow batch comes back narrower.
        let own = player.limits;
        let bank = (own.bank_ms > 0 && games.len() == 1).then(|| games[0].bank(side, own.bank()));
        let (process, others) = self.participants.split(who);
        let limits = process.reply_limits(own.per_move() + bank.unwrap_or_default(), &others);
        let question = Question {
            games,
            deals: &self.deals,
            boards: &*self.boards,
            slots: &self.asked,
            positions: &positions,
        };
        let started = Instant::now();
        let asked = process.ask_moves(&question, ReplyLimits { hold_up, ..limits }, &mut self.answers);
        let (charged, has_failed_before) = (process.monitor.charged, process.has_survived);
        let Participant { process, time, thinking, .. } = &mut self.participants[who];
        time.slowest_reply = started.elapsed().max(time.slowest_reply);
        // Waiting for a core never makes a bot pass a limit.
        if !matches!(asked, Err(Error::Bot(BotError { fault: Fault::Timeout | Fault::Memory, .. }))) {
            let monitor = &process.as_ref().expect("it has a worker").monitor;
            thinking.add(monitor, self.asked.len(), games[self.asked[0].place()].turn_of(side));
        }
        let output = self.pass_on_output(who, when, &asked);
        asked.map_err(|error| match error {
            Error::Bot(error) if error.fault == Fault::Timeout && bank.is_some() => {
                BotError { reason: reasons::past_the_bank(own), ..error }.into()
            }
            other => other,
        })?;
        if player.traced {
            self.tell(who, when, OutputKind::Timed(charged), "");
        }

        // A worker that has failed before is believed only when it fails again.
        let statuses = self.boards.statuses();
        if has_failed_before
            && Move::try_from(self.answers[0]).is_ok_and(|choice| statuses[0].is_legal(choice))
        {
            lock(&player.streak).end();
            self.participants[who].end_worker();
            return Ok(());
        }
        // Every legal answer stands, even beside an illegal one.
        let mut accepted = Vec::with_capacity(self.asked.len());
        let mut illegal = None;
        for (slot, &answer) in self.asked.iter().zip(&self.answers) {
            let (game, status) = (&mut games[slot.place()], statuses[slot.place()]);
            match Move::try_from(answer) {
                _ if game.catch_up(slot.side()) => {}
                Ok(choice) if status.is_legal(choice) => {
                    game.accept(slot.side(), choice, status.move_count);
                    accepted.push((slot.place(), choice));
                }
                _ => illegal = Some(answer),
            }
        }
        if let Some(excess) = bank.and(charged.checked_sub(own.per_move())).filter(|_| !accepted.is_empty()) {
            games[0].draw_on_bank(excess);
        }
        self.boards.play(&accepted)?;
        illegal.map_or(Ok(()), |answer| {
            Err(BotError { fault: Fault::Illegal, reason: format!("played {answer}"), output }.into())
        })
    }

    /// The position of each turn in `asked`, if the participant is a program. A plugin keeps its own.
    pub(super) fn positions_to_show(
        &mut self,
        games: &mut [RunningGame],
        who: usize,
    ) -> Result<Vec<Rc<dyn Position>>> {
        if !self.participants[who].worker().is_program() {
            return Ok(Vec::new());
        }
        let places: Vec<usize> = self.asked.iter().map(|slot| slot.place()).collect();
        let mut positions = self.boards.positions(&places)?;
        let is_batch = games.len() > 1;
        for (slot, position) in self.asked.iter().zip(&mut positions) {
            let game = &mut games[slot.place()];
            if game.turn_of(slot.side()) < game.moves.len() {
                *position = self.position(game, slot.side())?;
            } else if is_batch {
                game.remember(position);
            }
        }
        Ok(positions)
    }

    /// The position of an earlier turn.
    pub(super) fn position(&self, game: &RunningGame, side: usize) -> Result<Rc<dyn Position>> {
        game.remembered(side).map_or_else(|| self.replay(game, side), Ok)
    }

    /// The position that a side is to be asked about, with its drawing, from the start of the round.
    fn replay(&self, game: &RunningGame, side: usize) -> Result<Rc<dyn Position>> {
        self.setup.rules.round(game.number.round())?.position.after(&game.moves[..game.turn_of(side)])
    }
}
