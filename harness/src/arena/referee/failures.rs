//! Decides what a worker's failure costs its bot: nothing, a retry or a forfeit.

use std::ops::{ControlFlow, RangeInclusive};
use std::sync::atomic::Ordering;

use super::{Referee, split};
use crate::arena::game::RunningGame;
use crate::arena::output::{OutputKind, When};
use crate::arena::player::Player;
use crate::arena::reasons;
use crate::error::{BotError, Error, Fault, Result};
use crate::parallel::lock;
use crate::text::quoted;
use crate::tournament::GameNumber;

/// How often one game's workers may be killed from outside.
const MOST_KILLS: u32 = 5;
/// How many of one bot's crashes inside a course's game are looked into. That is slow, and most come
/// from a bot that passes the game an illegal move in every game.
const MOST_PROBES: u32 = 5;

/// A failure that cost the bot nothing so far, because its worker was not fresh. Unless one of the
/// games is forfeited after all, it is reported once they are over.
pub(super) struct Retry<'a> {
    side: usize,
    games: RangeInclusive<GameNumber>,
    when: When<'a>,
    error: BotError,
}

impl Referee<'_, '_> {
    /// Breaks off if the batch has to be narrower.
    pub(super) fn handle_failure(
        &mut self,
        games: &mut [RunningGame],
        side: usize,
        error: BotError,
    ) -> Result<ControlFlow<()>> {
        lock(&self.pair[side].pace).failed(games.len());
        // Many games together may pass a limit that each of them keeps, which is not the bot's fault.
        let is_own_fault = match error.fault {
            Fault::Killed(_) => false,
            Fault::Timeout | Fault::Memory => games.len() == 1,
            _ => true,
        };
        if is_own_fault {
            let numbers = games[0].number..=games[games.len() - 1].number;
            self.retries.push(Retry {
                side,
                games: numbers,
                when: self.when(games, side),
                error: error.clone(),
            });
        }
        let [game] = games else {
            self.end_worker(side);
            return Ok(ControlFlow::Break(()));
        };
        self.judge(game, side, &error).map(ControlFlow::Continue)
    }

    /// Ends the worker that failed in this one game. The game is forfeited if the worker was fresh,
    /// and otherwise goes on in a new one. The opponent's worker is not disturbed.
    fn judge(&mut self, game: &mut RunningGame, side: usize, error: &BotError) -> Result<()> {
        let (process, _) = split(&mut self.processes, side);
        let is_fresh = process.games <= 1;
        let measurements = process.measurements();
        let is_program = process.is_program();
        let was_playing = self.batch.begun[side];
        self.end_worker(side);
        if self.may_try_again(side, error, is_fresh)? {
            return Ok(());
        }
        if error.fault == Fault::InGame
            && self.pair[side].probes.fetch_add(1, Ordering::Relaxed) < MOST_PROBES
        {
            self.setup.rules.probe(game.number.round(), &game.moves[..game.turn_of(side)])?;
        }
        if let Player { is_exempt: true, name, .. } = self.pair[side] {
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
        let position = was_playing.then(|| self.position(game, side)).transpose()?;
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
        self.tell(
            side,
            self.when(std::slice::from_ref(game), side),
            OutputKind::Forfeit(&note),
            &error.output,
        );
        game.forfeit(side, moves, ending, detail);
        self.retries.retain(|retry| retry.side != side || !retry.games.contains(&game.number));
        self.set_boards(std::slice::from_ref(game))
    }

    /// Logs and counts the retries in the games before `unfinished`.
    pub(super) fn report_retries(&mut self, unfinished: GameNumber) {
        let due: Vec<_> = self.retries.extract_if(.., |retry| *retry.games.end() < unfinished).collect();
        for Retry { side, when, error, .. } in due {
            let (ending, reason) = reasons::forfeit(&error, None, false);
            self.tell(side, when, OutputKind::Retry(&format!("{ending}: {reason}")), &error.output);
            lock(&self.pair[side].usage).retries += 1;
            self.pair[side].first_retry.get_or_init(|| BotError { reason, ..error });
        }
    }

    pub(super) fn may_try_again(&mut self, side: usize, error: &BotError, is_fresh: bool) -> Result<bool> {
        let Fault::Killed(signal) = error.fault else {
            return Ok(!is_fresh);
        };
        self.batch.kills += 1;
        // Only a signal that the bot cannot send itself may end the run.
        let from_outside =
            signal == libc::SIGKILL && self.pool.host.protection().is_some_and(|held| held.seccomp);
        if self.batch.kills >= MOST_KILLS && from_outside {
            return Err(Error::machine(format!(
                "the workers of {} keep being killed from outside, as when memory is short; lower --jobs or memory_mb, and run the same command again",
                quoted(&self.pair[side].name)
            )));
        }
        Ok(self.batch.kills < MOST_KILLS)
    }
}
