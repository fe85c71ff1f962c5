//! Tells the bots that ask for it how their games ended.

use umatobi_system::{BotError, Fault, Result, catch_bot_error};

use super::Referee;
use super::participant::Participant;
use crate::output::OutputKind;
use crate::player::Question;
use crate::reasons;
use crate::running_game::{RunningGame, Slot};

impl Referee<'_, '_> {
    /// Whether the first participant's worker has asked for results.
    pub(crate) fn wants_results(&self) -> bool {
        self.participants[0].worker.as_ref().is_some_and(|worker| worker.abilities.wants_results)
    }

    /// A worker hears of each finished game of the batch that it has moved in.
    pub(super) fn announce_results(&mut self, games: &mut [RunningGame]) -> Result<()> {
        for who in 0..self.participants.len() {
            let Participant { worker: Some(worker), has_begun: true, slots, .. } = &self.participants[who]
            else {
                continue;
            };
            if !worker.abilities.wants_results {
                continue;
            }
            let is_due = |slot: &Slot| {
                let game = &games[slot.board()];
                game.record(self.boards.statuses()[slot.board()]).is_some()
                    && worker.player.has_moved_in(*slot, game)
            };
            self.asked = slots.iter().copied().filter(is_due).collect();
            if !self.asked.is_empty() {
                self.announce_to(games, who)?;
            }
        }
        Ok(())
    }

    /// A failure ends the worker. It costs no game, as the games in `asked` are over.
    fn announce_to(&mut self, games: &mut [RunningGame], who: usize) -> Result<()> {
        for slot in &self.asked {
            games[slot.board()].skip_earlier_turns(slot.side());
        }
        let when = self.when(games, who).at_the_end();
        let views = self.views(games, who)?;
        let (worker, others) = self.participants.split(who);
        let entrant = worker.entrant;
        let allowance = entrant.limits.to_think(entrant.limits.bank());
        let limits = worker.limits(allowance * self.asked.len() as u32, &others);
        let question = Question { games, boards: &*self.boards, slots: &self.asked, views: &views };
        let told = worker.player.hear_results(&question, limits);
        self.pass_on_output(who, when, &told);
        let Err(error) = catch_bot_error(told)? else { return Ok(()) };
        self.participants[who].end_worker();
        if !matches!(error.fault, Fault::Killed { .. }) {
            let (ending, reason) = reasons::forfeit(&error, None, false);
            self.tell(who, when, OutputKind::Unscored(&format!("{ending}: {reason}")), &error.output);
            entrant.first_failure_at_end.get_or_init(|| BotError { reason, ..error });
        }
        Ok(())
    }
}
