//! Tries one bot as a tournament would, and then against each built-in agent.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::time::Duration;

use umatobi_agents::Builtin;
use umatobi_sdk::Seat;

use super::{Session, duel, exhibition};
use crate::analysis::checkup::{Checkup, Game};
use crate::analysis::marks::Examiner;
use crate::arena::{Contender, GameSetup, Trial};
use crate::bots::BuiltBot;
use crate::error::BotError;
use crate::error::{Error, Result};
use crate::games::{Ending, Hosted};
use crate::tournament::{BotSource, GameNumber};

const ROUNDS: u32 = 20;
/// A slow bot plays fewer rounds, so that each game's checkup takes about this long.
const PATIENCE: Duration = Duration::from_secs(10);

pub struct Patient<'a> {
    pub entry: &'a BotSource,
    pub bot: &'a BuiltBot,
    pub event: &'a GameSetup,
    pub trial: &'a Trial,
}

/// A built-in agent, and the names that `match` gives the two when they meet.
struct Pairing {
    /// Its place in `Builtin::ALL`.
    agent: usize,
    opponent: Contender,
    name: String,
    /// The bot's seats in which these names hold.
    seats: Vec<Seat>,
}

impl Patient<'_> {
    pub fn examine<G: Hosted>(
        &self,
        rounds: Option<u32>,
        session: Session,
    ) -> Result<Result<Checkup, BotError>> {
        let name = self.entry.default_name();
        let reproducible = match duel::admit(&name, self.bot, self.trial) {
            Ok(contender) => contender.reproducible,
            // Setting it up once more, for a reader this time, yields its trace.
            Err(unfit) => {
                return Ok(Err(exhibition::set_up(self.event, &name, self.bot, session.host)?
                    .err()
                    .unwrap_or(unfit)));
            }
        };
        let pairings = self.pairings(session)?;
        // Pairings share the bot, and so its workers.
        let bots: HashMap<_, _> =
            pairings.iter().map(|pairing| (&pairing.name, self.contender(&pairing.name))).collect();
        let pairs: Vec<_> =
            pairings.iter().map(|pairing| [&bots[&pairing.name], &pairing.opponent]).collect();
        let per_round = Duration::from_nanos(self.trial.usage.trial_game_ns) * 2 * Builtin::ALL.len() as u32;
        let rounds = rounds.unwrap_or((PATIENCE.div_duration_f64(per_round) as u32).clamp(1, ROUNDS));

        let mut checkup = Checkup { usage: self.trial.usage, reproducible, ..Checkup::default() };
        let (examiner, mut latest) = (Examiner::<G>::new(self.event), None);
        // In lockstep, a slow move would hide among the quick ones of its batch.
        duel::play(
            self.event,
            &pairs,
            rounds,
            Session { batch: Some(1), ..session },
            |place, round, games| {
                let Pairing { agent, seats, .. } = &pairings[place];
                for &seat in seats {
                    checkup.add(examiner.advance(&mut latest, round), *agent, seat, games[seat.index()]);
                }
                if checkup.forfeit.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            },
        )?;
        bots.values().for_each(|bot| checkup.usage.add(bot.usage()));
        if let Some(forfeit) = checkup.forfeit.as_mut().filter(|forfeit| forfeit.ending != Ending::Timeout) {
            forfeit.printed = self.last_words(&forfeit.game, session)?;
        }
        Ok(Ok(checkup))
    }

    /// The bot's name and the agent's. Random streams follow from the names, and where they clash
    /// the second seat's gives way.
    fn names(&self, agent: Builtin, seat: Seat) -> [String; 2] {
        let (agent, number) = (BotSource::builtin(agent), GameNumber::new(1, seat == Seat::Second));
        number.seated(duel::names(number.seated([self.entry, &agent])))
    }

    fn contender(&self, name: &str) -> Contender {
        duel::admit(name, self.bot, self.trial).expect("it has passed its trial")
    }

    fn pairings(&self, session: Session) -> Result<Vec<Pairing>> {
        let mut pairings = Vec::new();
        for (place, agent) in Builtin::ALL.into_iter().enumerate() {
            for seats in
                Seat::BOTH.chunk_by(|&one, &other| self.names(agent, one) == self.names(agent, other))
            {
                let [name, agents_name] = self.names(agent, seats[0]);
                let opponent = duel::enter(&agents_name, &BotSource::builtin(agent), self.event, session)?;
                pairings.push(Pairing { agent: place, opponent, name, seats: seats.to_vec() });
            }
        }
        Ok(pairings)
    }

    /// Plays a forfeited game again, for the trace. A bot that behaves otherwise now leaves none.
    fn last_words(&self, game: &Game, session: Session) -> Result<String> {
        let number = GameNumber::new(game.round, game.seat == Seat::Second);
        let [name, agents_name] = self.names(game.opponent, game.seat);
        let opponent = duel::enter(&agents_name, &BotSource::builtin(game.opponent), self.event, session)?;
        let contenders = number.seated([self.contender(&name), opponent]);
        let ply = self.event.spec.opening() as usize + game.moves.len();
        match exhibition::play(self.event, game.round, contenders, session) {
            Ok(mut again) if again.record().moves == game.moves => {
                Ok(again.printed[game.seat.index()].remove(&Some(ply)).unwrap_or_default())
            }
            Ok(_) | Err(Error::Input(_)) => Ok(String::new()),
            Err(error) => Err(error),
        }
    }
}
