//! `umatobi check`

use clap::Args;

use super::flags::{LimitFlags, MachineFlags, within};
use super::terminal::Terminal;
use crate::error::Result;
use crate::games::Seed;
use crate::runs::check;
use crate::tournament::{GameSource, ROUNDS};

/// Build a bot, try it as a tournament would, and show its most instructive mistakes
#[derive(Args)]
#[command(after_help = "Examples:
  umatobi check mybot
  umatobi check mybot.py --game stones:balls=112 --move-ms 100

It exits with 1 if the bot does not build or load, or forfeits a game.")]
pub struct Check {
    /// A folder, a .c or .py file, a shared library or a built-in agent
    bot: String,

    /// A game to try it in, with any settings; may be repeated [default: the three built-in games]
    #[arg(long)]
    game: Vec<GameSource>,

    /// Rounds against each built-in agent [default: 20, or fewer for a slow bot]
    #[arg(long, value_name = "N", value_parser = within(ROUNDS))]
    rounds: Option<u32>,

    /// The same seed gives the same deals, so that you can see what a change did
    #[arg(long, value_name = "S", default_value = "1", allow_negative_numbers = true)]
    seed: Seed,

    #[command(flatten)]
    machine: MachineFlags,

    #[command(flatten)]
    limits: LimitFlags,
}

impl Check {
    /// Returns whether the bot passed.
    pub fn execute(self, terminal: &'static Terminal) -> Result<bool> {
        let Check { bot, game, rounds, seed, machine, limits } = &self;
        let flags = &(limits.words() + if machine.no_sandbox { " --no-sandbox" } else { "" });
        let check = check::Check { bot, games: game, rounds: *rounds, seed, limits: limits.limits(), flags };
        check.run(&machine.open(terminal)?)
    }
}
