//! A few seeded games before play, which show whether a bot can play, whether it is
//! reproducible, and how slow it is. They are the same in every tournament, and reveal no deal.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use umatobi_agents::Builtin;
use umatobi_sdk::{Outcome, Seat};

use super::fault::UNSUPPORTED;
use super::{Arena, Contender, GameSetup, Usage};
use crate::bots::{BuiltBot, Program};
use crate::error::BotError;
use crate::error::Result;
use crate::games::{Ending, Records, Seed};
use crate::parallel::lock;
use crate::tournament::GameNumber;

const GAMES: u32 = 4;

/// Games this quick show only the cost of a round trip, so more of them are timed.
const VERY_QUICK: Duration = Duration::from_micros(150);
const MORE_GAMES: u32 = 64;
/// One wait for a core can swamp games this brief, so the best of several timings counts.
const BRIEF: Duration = Duration::from_millis(3);
const RETIMINGS: u32 = 3;

/// What is decided about a bot in one event, once and for all.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "status", rename_all = "kebab-case")]
pub enum Verdict {
    Ok { reproducible: bool },
    LeftOut { reason: String },
}

impl Verdict {
    pub fn plays(&self) -> bool {
        matches!(self, Verdict::Ok { .. })
    }

    /// Whether it is left out only because it does not play this game.
    pub fn is_unsupported(&self) -> bool {
        matches!(self, Verdict::LeftOut { reason } if reason.strip_prefix("it ") == Some(UNSUPPORTED))
    }
}

impl From<&BotError> for Verdict {
    fn from(unfit: &BotError) -> Verdict {
        Verdict::LeftOut { reason: unfit.reason.clone() }
    }
}

#[derive(Clone, Debug)]
pub struct Trial {
    pub verdict: Verdict,
    /// Whether it is left out for its options.
    pub refused_options: bool,
    pub usage: Usage,
}

impl Arena<'_> {
    /// `name` only labels what the bot prints. Its games do not depend on it.
    pub fn trial(&mut self, event: &GameSetup, name: &str, bot: &BuiltBot) -> Result<Trial> {
        let event = GameSetup {
            seed: Seed::fixed("trial"),
            label: format!("trial of {}", event.spec.game()),
            ..event.clone()
        };
        let empty = self.host.folder()?;
        let program = Program::Builtin { agent: Builtin::Random.name().into() };
        let sparring = Contender::new(
            "random",
            BuiltBot { program, options: String::new(), folder: empty.path().to_owned() },
        );
        let mut contender = Contender::new(name, bot.clone());
        contender.alias = Some("bot");
        let trial = self.try_out(&event, [&contender, &sparring]);
        self.dismiss_all();
        trial
    }

    fn try_out(&mut self, event: &GameSetup, pair: [&Contender; 2]) -> Result<Trial> {
        let left_out = |reason, refused_options| {
            Ok(Trial { verdict: Verdict::LeftOut { reason }, refused_options, usage: pair[0].usage() })
        };
        if let Err(unready) = self.warm_up(event, pair)? {
            return left_out(unready.reason, unready.refused_options);
        }

        let mut alone = Records::default();
        for game in 0..GAMES {
            alone.append(&self.collect(event, pair, game..game + 1)?);
            self.dismiss(pair[0]);
        }
        let mut games = (0..).map(GameNumber).zip(alone.iter());
        if games.all(|(number, game)| {
            game.ending == Ending::Timeout && game.outcome == Outcome::Win(number.seated(Seat::BOTH)[1])
        }) {
            let detail = alone.iter().next().map_or("", |game| game.detail);
            return left_out(format!("it timed out in every game of the trial: it {detail}"), false);
        }

        // Now in one worker, and side by side if the bot allows it and is quick enough.
        let quick = pair[0].usage().worst_ns.saturating_mul(2 * u64::from(GAMES))
            < event.limits.per_move().as_nanos() as u64;
        let width = if quick { GAMES } else { 1 };
        let (together, mut per_game) = self.time(event, pair, GAMES, width)?;
        for _ in 0..RETIMINGS {
            if per_game > BRIEF {
                break;
            }
            let (games, width) =
                if per_game < VERY_QUICK { (MORE_GAMES, MORE_GAMES) } else { (GAMES, width) };
            per_game = per_game.min(self.time(event, pair, games, width)?.1);
        }

        // A message may differ where the play does not.
        let same = alone.iter().zip(together.iter()).all(|(a, b)| (a.moves, a.ending) == (b.moves, b.ending));
        let usage = Usage { trial_game_ns: per_game.as_nanos() as u64, ..pair[0].usage() };
        Ok(Trial { verdict: Verdict::Ok { reproducible: same }, refused_options: false, usage })
    }

    /// Plays the first few games, and says how long each took.
    fn time(
        &mut self,
        event: &GameSetup,
        pair: [&Contender; 2],
        games: u32,
        width: u32,
    ) -> Result<(Records, Duration)> {
        pair.iter().for_each(|contender| lock(&contender.pace).set_width(width as usize));
        // A failure to set up again shows in the games.
        let _ = self.warm_up(event, pair)?;
        let started = Instant::now();
        Ok((self.collect(event, pair, 0..games)?, started.elapsed() / games))
    }
}
