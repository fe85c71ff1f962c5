//! `umatobi match`

use clap::Args;
use umatobi_agents::Builtin;

use super::flags::{LimitFlags, MachineFlags, RoundFlag, SeedFlag, ShowFlags};
use super::terminal::Terminal;
use crate::error::Result;
use crate::runs::one_game::play_sources;
use crate::tournament::{BotSource, GameSource};

/// Play one game, and show it move by move
#[derive(Args)]
#[command(
    after_help = "Examples:\n  umatobi match leapfrog greedy dp-optimal\n  umatobi match stones:balls=12 mybot.py random --seed 7"
)]
pub struct Match {
    /// leapfrog, stones, count or the path of a game, with any settings
    game: GameSource,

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
    machine: MachineFlags,

    #[command(flatten)]
    limits: LimitFlags,
}

impl Match {
    pub fn execute(self, terminal: &'static Terminal) -> Result<()> {
        let sources = [BotSource::from_argument(&self.first)?, BotSource::from_argument(&self.second)?];
        let (session, spec) = self.machine.open_with(&self.game, terminal)?;
        let is_fixed =
            |source: &BotSource| matches!(source.agent(), Some(Builtin::Greedy | Builtin::DpOptimal));
        let seed_matters = spec.varies() || spec.course_game().is_some() || !sources.iter().all(is_fixed);
        let setup = self.seed.setup(&spec, self.limits.limits(), seed_matters, terminal)?;
        let game = play_sources(&sources, &setup, self.round.round, self.show.debugged()?, &session)?;
        self.show.show(&game, terminal)
    }
}
