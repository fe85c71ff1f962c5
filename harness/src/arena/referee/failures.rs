//! Decides what a worker's failure costs its bot: nothing, a retry or a forfeit.

use std::ops::{ControlFlow, RangeInclusive};

use super::Referee;
use crate::arena::game::{GameOrder, RunningGame};
use crate::arena::output::{OutputKind, When};
use crate::arena::player::Player;
use crate::arena::reasons;
use crate::error::{BotError, Error, Fault, Result};
use crate::parallel::lock;
use crate::text::quoted;

/// How often one game's workers may be killed from outside.
const MOST_KILLS: u32 = 5;
/// How many crashes of one kind inside a course's game are looked into for each bot. That is slow, and
/// most come from a bot that passes the game an illegal move in every game.
const MOST_PROBES: u32 = 5;

/// A failure that cost the bot nothing so far, because its worker was not fresh. Unless one of the
/// games is forfeited after all, it is reported once they are over.
pub(super) struct Retry<'a> {
    who: usize,
    games: RangeInclusive<GameOrder>,
    when: When<'a>,
    error: BotError,
}

impl Referee<'_, '_> {
    /// Breaks off if the batch has to be narrower.
    pub(super) fn handle_failure(
        &mut self,
        games: &mut [RunningGame],
        who: usize,
        error: BotError,
    ) -> Result<ControlFlow<()>> {
        let own = &mut self.participants[who];
        let has_failed_before = own.worker().has_survived;
        lock(&own.player.pace).failed(own.slots.len());
        // Many games together may pass a limit that each of them keeps, which is not the bot's fault.
        let is_own_fault = match error.fault {
            Fault::Killed(_) => false,
            Fault::Timeout | Fault::Memory => games.len() == 1,
            _ => true,
        };
        if is_own_fault && !has_failed_before {
            let [first, last] = [0, own.slots.len() - 1].map(|end| games[own.slots[end].place()].order());
            self.retries.push(Retry {
                who,
                games: first..=last,
                when: self.when(games, who),
                error: error.clone(),
            });
        }
        let [game] = games else {
            self.participants[who].end_worker();
            return Ok(ControlFlow::Break(()));
        };
        self.judge(game, who, &error).map(ControlFlow::Continue)
    }

    /// Deals with a worker that failed in this one game. The game is forfeited if the worker was fresh,
    /// or if it failed as the bot always does. Otherwise it goes on in a new one.
    fn judge(&mut self, game: &mut RunningGame, who: usize, error: &BotError) -> Result<()> {
        let own = &mut self.participants[who];
        let (player, side) = (own.player, own.slots[0].side());
        let was_playing = std::mem::take(&mut own.has_begun);
        let process = own.worker();
        let is_fresh = process.games <= 1;
        let is_usual = (is_fresh || process.has_survived) && {
            let mut streak = lock(&player.streak);
            if was_playing && !game.has_moved(side) && player.reproducible {
                streak.add(error)
            } else {
                streak.end()
            }
            streak.is_confirmed()
        };
        let measurements = process.measurements();
        let is_program = process.is_program();
        if !(is_usual && process.survive()) {
            own.end_worker();
        }
        if self.may_try_again(who, error, is_fresh || is_usual)? {
            return Ok(());
        }
        if error.fault == Fault::InGame && player.count_crash_in_game(&error.reason) <= MOST_PROBES {
            self.setup.rules.probe(game.number.round(), &game.moves[..game.turn_of(side)])?;
        }
        if let Player { is_exempt: true, name, .. } = player {
            let remedy = if error.fault == Fault::InGame {
                ""
            } else {
                "; lower its depth or playouts, or raise the limit"
            };
            return Err(Error::input(format!(
                "the built-in agent {} {}{remedy}",
                quoted(name),
                error.reason
            )));
        }
        let position = match was_playing && error.fault == Fault::Illegal {
            false => None,
            true if game.turn_of(side) == game.moves.len() => self.boards.positions(&[0])?.pop(),
            true => Some(self.position(game, side)?),
        };
        let legal = position.map(|position| {
            reasons::legal_moves(position.status().move_count, position.names().filter(|_| is_program))
        });
        let (ending, detail) = reasons::forfeit(error, legal.as_deref(), self.pool.host.sandbox());
        // A fresh worker may fail at an earlier turn, where a replay of the game would end too.
        let (moves, detail) = match was_playing {
            true => (game.turn_of(side), detail),
            false => (game.moves.len(), format!("while setting up, {detail}")),
        };
        let note = format!("{ending}: {detail}\n{measurements}");
        self.tell(who, self.when(std::slice::from_ref(game), who), OutputKind::Forfeit(&note), &error.output);
        game.forfeit(side, moves, ending, detail);
        self.retries.retain(|retry| retry.who != who || !retry.games.contains(&game.order()));
        self.set_boards(std::slice::from_ref(game))
    }

    /// Logs and counts the retries in the games before the first that is unfinished.
    pub(super) fn report_retries(&mut self, unfinished: Option<GameOrder>) {
        let is_due = |retry: &mut Retry| unfinished.is_none_or(|first| *retry.games.end() < first);
        let due: Vec<_> = self.retries.extract_if(.., is_due).collect();
        for Retry { who, when, error, .. } in due {
            let (ending, reason) = reasons::forfeit(&error, None, false);
            self.tell(who, when, OutputKind::Retry(&format!("{ending}: {reason}")), &error.output);
            let player = self.participants[who].player;
            lock(&player.usage).retries += 1;
            player.first_retry.get_or_init(|| BotError { reason, ..error });
        }
    }

    pub(super) fn may_try_again(&mut self, who: usize, error: &BotError, is_fresh: bool) -> Result<bool> {
        let Fault::Killed(signal) = error.fault else {
            return Ok(!is_fresh);
        };
        self.kills += 1;
        // Only a signal that the bot cannot send itself may end the run.
        let from_outside =
            signal == libc::SIGKILL && self.pool.host.protection().is_some_and(|held| held.seccomp);
        if self.kills >= MOST_KILLS && from_outside {
            return Err(Error::machine(format!(
                "the workers of {} keep being killed from outside, as when memory is short; lower --jobs or memory_mb, and run the same command again",
                quoted(&self.participants[who].player.name)
            )));
        }
        Ok(self.kills < MOST_KILLS)
    }
}
