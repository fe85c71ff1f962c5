//! A bot that stops its search by the wall clock plays worse when other processes keep it from its
//! core. A game in which that happened is played again, whoever won.

use std::time::Duration;

use umatobi_system::parallel::lock;
use umatobi_system::text::quoted;
use umatobi_system::{Core, Error, HoldUp, Result, catch_bot_error};

use super::Referee;
use crate::output::OutputKind;
use crate::running_game::RunningGame;
use crate::thinking::Thinking;

/// A bot is held up for its whole allowance, unless that is longer than this and it never thought so long.
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
/// How often a game is tried with no other beside it. The pause before a try doubles each time.
const MOST_TRIES: u32 = 4;
const FIRST_PAUSE: Duration = Duration::from_secs(1);

impl Referee<'_, '_> {
    /// Takes back all moves of these games, if a bot that may go by the wall clock was starved in them.
    pub(super) fn void_if_starved(&mut self, games: &mut [RunningGame], core: Core) -> Result<()> {
        let Some((who, share)) = self.find_starved(games)? else {
            self.starved_tries = 0;
            return Ok(());
        };
        let entrant = self.participants[who].entrant;
        let percent = 100.0 * (1.0 - share);
        let note = format!("from a core for {percent:.0}% of its thinking time");
        if games.len() > 1 {
            lock(&entrant.pace).failed(1);
        } else if core.is_only {
            self.starved_tries += 1;
            if self.starved_tries == MOST_TRIES {
                return Err(Error::machine(format!(
                    "this machine is too busy: other programs kept {} {note}, in {MOST_TRIES} tries at one game, \
                     and a bot that stops by the wall clock would play worse for it. No such game counts; \
                     close those programs, and run the same command again",
                    quoted(&entrant.name)
                )));
            }
            std::thread::sleep(FIRST_PAUSE * (1 << (self.starved_tries - 1)));
        } else {
            core.report_shortage(share);
        }
        self.asked.clone_from(&self.participants[who].slots);
        let when = self.when(games, who).at_the_end();
        self.tell(who, when, OutputKind::Starved(&format!("other processes kept it {note}")), "");
        for own in self.participants.iter_mut().filter(|own| !own.slots.is_empty()) {
            own.end_worker();
        }
        for game in games.iter_mut() {
            game.reuse(game.order());
        }
        self.set_boards(games)
    }

    fn find_starved(&mut self, games: &[RunningGame]) -> Result<Option<(usize, f64)>> {
        for who in 0..self.participants.len() {
            let (entrant, thinking) = (self.participants[who].entrant, self.participants[who].thinking);
            let Some(share) = thinking.shortage() else { continue };
            if entrant.bot.agent().is_some() || entrant.usage().ignores_wall_clock {
                continue;
            }
            match games {
                [game] if self.ignores_wall_clock(game, who, thinking)? => {
                    lock(&entrant.usage).ignores_wall_clock = true;
                }
                _ => return Ok(Some((who, share))),
            }
        }
        Ok(None)
    }

    /// Asks a spare worker for the bot's longest move again, and holds it up. A bot that then does most of
    /// its work all the same has lost nothing by waiting.
    fn ignores_wall_clock(&mut self, game: &RunningGame, who: usize, thinking: Thinking) -> Result<bool> {
        let (usual, starved, ply) = thinking.longest;
        let limits = self.participants[who].entrant.limits;
        let pause = (limits.per_move() + limits.bank()).min(LONGEST_PAUSE).max(usual + starved);
        let worker = self.participants[who].worker.take();
        let observer = self.pool.observer.take();
        let worked_on = self.ask_held_up(game.before(ply), who, HoldUp { usual, pause });
        self.pool.observer = observer;
        self.participants[who].end_worker();
        self.participants[who].worker = worker;
        self.set_boards(std::slice::from_ref(game))?;
        Ok(catch_bot_error(worked_on)?.is_ok_and(|time| time >= usual / 2))
    }

    /// Returns the processor time that the bot spent on the game's next move after it was held up.
    fn ask_held_up(&mut self, game: RunningGame, who: usize, hold_up: HoldUp) -> Result<Duration> {
        let mut games = [game];
        self.participants[who].has_begun = false;
        self.set_boards(&games)?;
        self.start_worker(who)?;
        while self.find_turns(&mut games, who) {
            if games[0].turn_of(self.asked[0].side()) == games[0].moves.len() {
                // The answer does not matter, and may be a failure.
                let _ = catch_bot_error(self.ask(&mut games, who, Some(hold_up)))?;
                break;
            }
            self.ask(&mut games, who, None)?;
        }
        let effort = self.participants[who].worker().player.effort();
        Ok(effort.spent.saturating_sub(effort.held_at))
    }
}
