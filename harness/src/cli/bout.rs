//! `umatobi match`

use clap::Args;
use umatobi_agents::Builtin;

use super::context::Machine;
use super::flags::{self, LimitFlags, RoundFlag, SeedFlag};
use super::show::ShowFlags;
use super::{Console, Status};
use crate::arena::Contender;
use crate::error::Result;
use crate::games::Spec;
use crate::runs::{duel, exhibition, prepare_one};
use crate::tournament::{BotSource, Origin};

/// Play one game, and show it move by move
#[derive(Args)]
#[command(
    after_help = "Examples:\n  umatobi match leapfrog greedy dp-optimal\n  umatobi match stones:balls=12 mybot.py random --seed 7"
)]
pub struct Match {
    /// leapfrog, stones or count, with any settings
    game: Spec,

    /// The bot that moves first: a built-in agent, a file or a folder
    first: String,

    /// The bot that moves second
    second: String,

    #[command(flatten)]
    seed: SeedFlag,

    #[command(flatten)]
    round: RoundFlag,

    #[command(flatten)]
    show: ShowFlags,

    #[command(flatten)]
    machine: Machine,

    #[command(flatten)]
    limits: LimitFlags,
}

impl Match {
    pub fn execute(self, console: &'static Console) -> Result<Status> {
        let entries = [flags::entry(&self.first)?, flags::entry(&self.second)?];
        let names = duel::names(entries.each_ref());
        let debugged = self.show.debugged(&names)?;
        let (context, limits) = (self.machine.open(console)?, self.limits.limits());
        let contender = |seat: usize| {
            let bot =
                prepare_one(&names[seat], &entries[seat], None, limits, debugged[seat], context.session())?;
            crate::error::Result::<_>::Ok(Contender::new(&names[seat], bot).debugged(debugged[seat]))
        };
        let contenders = [contender(0)?, contender(1)?];

        let is_fixed =
            |entry: &BotSource| matches!(entry.origin, Origin::Builtin(Builtin::Greedy | Builtin::DpOptimal));
        let seed = self.seed.resolve(self.game.varies() || !entries.iter().all(is_fixed), console)?;
        let exhibit = exhibition::play(
            &flags::event(&self.game, seed, limits),
            self.round.round,
            contenders,
            context.session(),
        )?;
        self.show.show(&exhibit, console)?;
        Ok(Status::Done)
    }
}
