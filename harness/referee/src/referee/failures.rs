//! Decides what a worker's failure costs its bot: nothing, a retry or a forfeit.

use std::ops::{ControlFlow, RangeInclusive};

use umatobi_game::Moves;
use umatobi_system::parallel::lock;
use umatobi_system::text::quoted;
use umatobi_system::{BotError, Error, Fault, Result, bail};

use super::Referee;
use crate::entrant::Entrant;
use crate::output::{OutputKind, When};
use crate::reasons;
use crate::running_game::{GameOrder, RunningGame};

/// How often one game's workers may be killed from outside.
const MOST_KILLS: u32 = 5;
/// How many crashes of one kind inside a custom game are looked into for each bot. That is slow, and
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
        lock(&own.entrant.pace).failed(own.slots.len());
        // Many games together may pass a limit that each of them keeps, which is not the bot's fault.
        let is_own_fault = match error.fault {
            Fault::Killed { .. } => false,
            Fault::Timeout | Fault::Memory => games.len() == 1,
            _ => true,
        };
        if is_own_fault {
            let [first, last] = [0, own.slots.len() - 1].map(|end| games[own.slots[end].board()].order());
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

    /// Deals with a worker that failed in this one game. The game is forfeited if the worker was fresh.
    /// Otherwise it goes on in a new one, as the failure may come from an earlier game's state.
    fn judge(&mut self, game: &mut RunningGame, who: usize, error: &BotError) -> Result<()> {
        let own = &mut self.participants[who];
        let (entrant, side) = (own.entrant, own.slots[0].side());
        let was_playing = own.has_begun;
        let (is_fresh, effort) = (own.worker().games <= 1, own.worker().player.effort());
        let is_illegal = was_playing && error.fault == Fault::Illegal;
        let view =
            if is_illegal && is_fresh { self.views(std::slice::from_ref(game), who)?.pop() } else { None };
        self.participants[who].end_worker();
        if self.may_try_again(who, error, is_fresh)? {
            return Ok(());
        }
        if error.fault == Fault::InGame && entrant.count_crash_in_game(&error.reason) <= MOST_PROBES {
            self.setup.rules.probe(&self.boards.deals()[0], &game.moves[..game.turn_of(side)])?;
        }
        if let Entrant { is_exempt: true, name, .. } = entrant {
            let remedy = if error.fault == Fault::InGame {
                ""
            } else {
                "; lower its depth or playouts, or raise the limit"
            };
            bail!("the built-in agent {} {}{remedy}", quoted(name), error.reason);
        }
        let legal = is_illegal.then(|| {
            let count = game.move_count(game.turn_of(side), self.boards.statuses()[0]);
            reasons::legal_moves(&view.map_or_else(|| Moves::up_to(count), |view| view.legal))
        });
        let (ending, detail) = reasons::forfeit(error, legal.as_deref(), self.pool.is_sandboxed);
        // A fresh worker may fail at an earlier turn, where a replay of the game would end too.
        let (moves, detail) = if was_playing {
            (game.turn_of(side), detail)
        } else {
            (game.moves.len(), format!("while setting up, {detail}"))
        };
        // These figures differ from run to run, so only the log has them.
        let (spent, peak) =
            (effort.spent.as_secs_f64() * 1e3, effort.peak_memory as f64 / f64::from(1 << 20));
        let note = format!(
            "{ending}: {detail}\n{spent:.1} ms of processor time for this answer, {peak:.1} MB of memory at the peak"
        );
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
            let entrant = self.participants[who].entrant;
            lock(&entrant.usage).retries += 1;
            entrant.first_retry.get_or_init(|| BotError { reason, ..error });
        }
    }

    pub(super) fn may_try_again(&mut self, who: usize, error: &BotError, is_fresh: bool) -> Result<bool> {
        let Fault::Killed { surely_by_others } = error.fault else {
            return Ok(!is_fresh);
        };
        self.kills += 1;
        // Only a signal that the bot cannot send itself may end the run.
        if self.kills >= MOST_KILLS && surely_by_others {
            return Err(Error::machine(format!(
                "the workers of {} keep being killed from outside, as when memory is short; lower --jobs or memory_mb, and run the same command again",
                quoted(&self.participants[who].entrant.name)
            )));
        }
        Ok(self.kills < MOST_KILLS)
    }
}
