//! `umatobi check`

use clap::Args;

use super::context::Machine;
use super::flags::{self, LimitFlags, within};
use super::{Console, Status};
use crate::arena::{GameSetup, Silence};
use crate::bots::{BuiltBot, Program};
use crate::error::Result;
use crate::for_game;
use crate::games::{Seed, Spec};
use crate::report::checkup::{self, Subject, conclusion, passed, same_failure, title, warned};
use crate::runs::checkup::Patient;
use crate::runs::{Candidate, Session, prepare, try_out};
use crate::tournament::{BotSource, ROUNDS};

/// How many mistakes are shown, shared among the games.
const LESSONS: usize = 3;

/// Build a bot, try it as a tournament would, and show its most instructive mistakes
#[derive(Args)]
#[command(after_help = "Examples:
  umatobi check mybot
  umatobi check mybot.py --game stones:balls=112 --move-ms 100

It exits with 1 if the bot does not build or load, or forfeits a game.")]
pub struct Check {
    /// A folder, a .c or .py file, a shared library or a built-in agent
    bot: String,

    /// A game to try it in, with any settings; may be repeated [default: all three]
    #[arg(long)]
    game: Vec<Spec>,

    /// Rounds against each built-in agent [default: 20, or fewer for a slow bot]
    #[arg(long, value_name = "N", value_parser = within(ROUNDS))]
    rounds: Option<u32>,

    /// The same seed gives the same deals, so that you can see what a change did
    #[arg(long, value_name = "S", default_value = "1", allow_negative_numbers = true)]
    seed: Seed,

    #[command(flatten)]
    machine: Machine,

    #[command(flatten)]
    limits: LimitFlags,
}

impl Check {
    pub fn execute(self, console: &'static Console) -> Result<Status> {
        let (entry, context) = (flags::entry(&self.bot)?, self.machine.open(console)?);
        let (name, session) = (entry.default_name(), context.session());
        let built = prepare(&[&entry], None, self.limits.limits(), false, session)?.remove(0).bot;
        console.out(&title(&name))?;
        let is_fit = match built {
            Ok(bot) => {
                let is_compiled = matches!(bot.program, Program::Plugin { .. });
                console.out(&passed(if is_compiled { "builds" } else { "needs no build" }))?;
                self.try_games(&entry, &bot, session, console)?
            }
            Err(unfit) => console.out(&checkup::unfit(&unfit)).map(|()| false)?,
        };
        console.out(&format!("\n{}", conclusion(&name, is_fit)))?;
        Ok(if is_fit { Status::Done } else { Status::Failed })
    }

    /// Whether it played some game, and failed in none.
    fn try_games(
        &self,
        entry: &BotSource,
        bot: &BuiltBot,
        session: Session,
        console: &Console,
    ) -> Result<bool> {
        let specs = if self.game.is_empty() { Spec::varied() } else { self.game.clone() };
        let events: Vec<GameSetup> =
            specs.iter().map(|spec| flags::event(spec, self.seed.clone(), self.limits.limits())).collect();
        let name = &entry.default_name();
        let candidates: Vec<_> =
            events.iter().map(|event| Candidate { name, hash: "", bot, event }).collect();
        let trials = try_out(&candidates, &Silence, session)?;
        // A bot need not play every game, unless it was asked to.
        let may_skip = self.game.is_empty() && !trials.iter().all(|trial| trial.verdict.is_unsupported());

        let flags = &(self.limits.words() + if self.machine.no_sandbox { " --no-sandbox" } else { "" });
        let (mut failures, mut sound) = (Vec::new(), Vec::new());
        for (event, trial) in events.iter().zip(&trials) {
            console.out(&format!("\n{}", title(&event.spec.brief())))?;
            if may_skip && trial.verdict.is_unsupported() {
                console.out(&warned("it does not play this game"))?;
                continue;
            }
            let (patient, subject) =
                (Patient { entry, bot, event, trial }, Subject { source: &self.bot, name, event, flags });
            let (mut text, failure) = match for_game!(event.spec, G => patient.examine::<G>(self.rounds, session))?
            {
                Err(unfit) => (checkup::unfit(&unfit), Some(unfit.reason)),
                Ok(found) => {
                    let text = for_game!(event.spec, G => subject.steps::<G>(&found));
                    let failure = found.forfeit.as_ref().map(|forfeit| forfeit.detail.clone());
                    sound.extend(failure.is_none().then_some((subject, found)));
                    (text, failure)
                }
            };
            if failure.as_ref().is_some_and(|failure| failures.contains(failure)) {
                text = same_failure();
            }
            failures.extend(failure);
            console.out(&text)?;
        }

        // A failure matters more, and should not scroll out of sight.
        sound.retain(|(_, found)| failures.is_empty() && found.accuracy.mistakes > 0);
        if !sound.is_empty() {
            console.out(&format!("\n{}", title("Mistakes to learn from").trim_end()))?;
        }
        for (subject, found) in &sound {
            let most = (LESSONS / sound.len()).max(1);
            console.out(&for_game!(subject.event.spec, G => subject.lessons::<G>(found, most)))?;
        }
        Ok(failures.is_empty())
    }
}
