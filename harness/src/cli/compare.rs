//! `umatobi compare`

use std::ops::ControlFlow;

use clap::Args;

use super::context::Machine;
use super::flags::{self, LimitFlags, SeedFlag, between, within};
use super::{Console, Status};
use crate::analysis::contest::Contest;
use crate::analysis::sequential::SequentialTest;
use crate::error::Result;
use crate::games::Spec;
use crate::report::comparison;
use crate::runs::duel;
use crate::tournament::ROUNDS;

/// Play two bots from both seats until it is clear which is stronger
#[derive(Args)]
#[command(after_help = "Examples:
  umatobi compare greedy random --game stones
  umatobi compare new/bot.py old/bot.py --game leapfrog:opening=7 --margin 50")]
pub struct Compare {
    /// The bot in question: a built-in agent, a file or a folder
    new: String,

    /// The bot to measure it against
    old: String,

    /// leapfrog, stones or count, with any settings. Add opening=N for varied deals
    #[arg(long)]
    game: Spec,

    /// The most that a wrong answer may happen
    #[arg(long, value_name = "P", default_value_t = SequentialTest::default().error_rate, value_parser = between(0.002..=0.5))]
    error_rate: f64,

    /// Bots that are closer than this may be called even
    #[arg(long, value_name = "ELO", default_value_t = SequentialTest::default().margin_elo, value_parser = between(1.0..=400.0))]
    margin: f64,

    /// Give up after this many rounds, of two games each
    #[arg(long, value_name = "N", default_value_t = SequentialTest::default().max_rounds, value_parser = within(ROUNDS))]
    max_rounds: u32,

    #[command(flatten)]
    seed: SeedFlag,

    #[command(flatten)]
    machine: Machine,

    #[command(flatten)]
    limits: LimitFlags,
}

impl Compare {
    pub fn execute(self, console: &'static Console) -> Result<Status> {
        let entries = [flags::entry(&self.new)?, flags::entry(&self.old)?];
        let names = duel::names(entries.each_ref());
        let event = flags::event(&self.game, self.seed.resolve(true, console)?, self.limits.limits());
        let context = self.machine.open(console)?;
        let enter = |side: usize| duel::enter(&names[side], &entries[side], &event, context.session());
        let (new, old) = (enter(0)?, enter(1)?);

        let test = SequentialTest {
            error_rate: self.error_rate,
            margin_elo: self.margin,
            max_rounds: self.max_rounds,
        };
        let mut contest = Contest::default();
        duel::play(&event, &[[&new, &old]], test.max_rounds, context.session(), |_, _, games| {
            contest.add(games);
            contest.verdict(test).map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()))
        })?;
        console.out(&comparison::answer(&self.game, [&self.new, &self.old], test, &contest))?;
        Ok(Status::Done)
    }
}
