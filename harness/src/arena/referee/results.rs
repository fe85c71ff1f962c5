//! Tells the bots that ask for it how their games ended.

use super::Referee;
use super::participant::Participant;
use crate::arena::game::{RunningGame, Slot};
use crate::arena::output::OutputKind;
use crate::arena::reasons;
use crate::arena::request::Question;
use crate::error::{BotError, Fault, Result, catch_bot_error};

impl Referee<'_, '_> {
    /// A worker hears of each finished game of the batch that it has moved in.
    pub(super) fn announce_results(&mut self, games: &mut [RunningGame]) -> Result<()> {
        for who in 0..self.participants.len() {
            let Participant { process: Some(process), has_begun: true, slots, .. } = &self.participants[who]
            else {
                continue;
            };
            if !process.abilities.wants_results {
                continue;
            }
            let is_due = |slot: &Slot| {
                let game = &games[slot.place()];
                game.record(self.boards.statuses()[slot.place()]).is_some()
                    && process.has_moved_in(*slot, game)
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
        self.asked.iter().for_each(|slot| games[slot.place()].skip_earlier_turns(slot.side()));
        let when = self.when(games, who).at_the_end();
        let positions = self.positions_to_show(games, who)?;
        let (process, others) = self.participants.split(who);
        let player = process.player;
        let limits = process.reply_limits(player.limits.per_move() * self.asked.len() as u32, &others);
        let question = Question {
            games,
            deals: &self.deals,
            boards: &*self.boards,
            slots: &self.asked,
            positions: &positions,
        };
        let told = process.tell_results(&question, limits);
        self.pass_on_output(who, when, &told);
        let Err(error) = catch_bot_error(told)? else { return Ok(()) };
        self.participants[who].end_worker();
        if !matches!(error.fault, Fault::Killed(_)) {
            let (ending, reason) = reasons::forfeit(&error, None, false);
            self.tell(who, when, OutputKind::Unscored(&format!("{ending}: {reason}")), &error.output);
            player.first_failure_at_end.get_or_init(|| BotError { reason, ..error });
        }
        Ok(())
    }
}
