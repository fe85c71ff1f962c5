//! `umatobi odds`

use clap::Args;
use umatobi_agents::Builtin;

use super::flags::{self, RoundFlag, SeedFlag};
use super::{Console, Status};
use crate::analysis::exact;
use crate::analysis::marks::Examiner;
use crate::arena::GameSetup;
use crate::error::{Error, Result};
use crate::for_game;
use crate::games::{Hosted, Spec};
use crate::report::solution;
use crate::runs::Progress;
use crate::text::quoted;
use crate::tournament::{Limits, Origin};

/// Compute the exact chances of a game between two built-in agents
#[derive(Args)]
#[command(after_help = "Examples:
  umatobi odds leapfrog noisy-optimal:epsilon=0.1 dp-optimal
  umatobi odds stones:balls=112 greedy random --seed 7")]
pub struct Odds {
    /// leapfrog, stones or count, with any settings
    game: Spec,

    /// The agent that moves first: random, greedy, dp-optimal or noisy-optimal
    first: String,

    /// The agent that moves second
    second: String,

    /// Print CSV, and nothing else
    #[arg(long)]
    csv: bool,

    #[command(flatten)]
    seed: SeedFlag,

    #[command(flatten)]
    round: RoundFlag,
}

impl Odds {
    pub fn execute(self, console: &Console) -> Result<Status> {
        let players = [builtin(&self.first)?, builtin(&self.second)?];
        let seed = self.seed.resolve(exact::differs_by_round(&self.game), console)?;
        let event = flags::event(&self.game, seed, Limits::default());
        for_game!(self.game, G => self.answer::<G>(&event, players, console))?;
        Ok(Status::Done)
    }

    fn answer<G: Hosted>(&self, event: &GameSetup, players: [Builtin; 2], console: &Console) -> Result<()> {
        let examiner = Examiner::<G>::new(event);
        let round = examiner.round(self.round.round);
        let (odds, scope) = (exact::odds(&self.game, &round, players)?, solution::scope(event, &round));
        if self.csv {
            scope.lines().for_each(|line| console.note(line));
            return console.out(&solution::odds_csv(odds));
        }
        let perfect = exact::odds(&self.game, &round, [Builtin::DpOptimal; 2])?;
        let gap = if scope.is_empty() { "" } else { "\n" };
        console.out(&(solution::odds(&self.game, players, odds, perfect) + gap + &scope))
    }
}

fn builtin(text: &str) -> Result<Builtin> {
    match flags::entry(text)?.origin {
        Origin::Builtin(agent) => Ok(agent),
        _ => Err(Error::input(format!(
            "{} is not a built-in agent, so its chances cannot be computed; measure them with `umatobi compare`",
            quoted(text)
        ))),
    }
}
