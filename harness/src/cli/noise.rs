//! `umatobi noise`

use std::path::PathBuf;

use clap::Args;
use umatobi_agents::Mode;

use super::flags::{LimitFlags, MachineFlags, SeedFlag, between, within};
use super::terminal::Terminal;
use crate::error::{Error, Result};
use crate::runs::noise::Question;
use crate::tournament::{BotSource, GameSource, ROUNDS};

const MOST_EPSILONS: usize = 101;

/// Find how often noisy-optimal loses, both exactly and by playing
#[derive(Args)]
#[command(after_help = "Examples:
  umatobi noise leapfrog
  umatobi noise leapfrog:opening=7 --epsilon 0,0.1,0.2 --against greedy --out charts")]
pub struct Noise {
    /// leapfrog, stones, count or the path of a game, with any settings
    game: GameSource,

    /// noisy-optimal's chances of straying from perfect play, separated by commas
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = between(0.0..=1.0))]
    #[arg(default_value = "0,0.01,0.02,0.05,0.1,0.15,0.2,0.3,0.4,0.5", allow_hyphen_values = true)]
    epsilon: Vec<f64>,

    /// Where it strays to: a `worse` move, or `any` move
    #[arg(long, default_value = "worse")]
    mode: Mode,

    /// Its opponent: a built-in agent, a file or a folder
    #[arg(long, value_name = "BOT", default_value = "dp-optimal")]
    against: String,

    /// Games for each epsilon and seat [default: 2000, or 200 with dealt rows or a bot of your own]
    #[arg(long, value_name = "N", value_parser = within(ROUNDS))]
    rounds: Option<u32>,

    /// The folder for noise.csv and noise.svg [default: under results/]
    #[arg(long, short, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Print CSV, and nothing else
    #[arg(long)]
    csv: bool,

    #[command(flatten)]
    seed: SeedFlag,

    #[command(flatten)]
    machine: MachineFlags,

    #[command(flatten)]
    limits: LimitFlags,
}

impl Noise {
    pub fn execute(self, terminal: &'static Terminal) -> Result<()> {
        let against = &BotSource::from_argument(&self.against)?;
        let epsilons = &self.epsilons()?;
        let (session, spec) = self.machine.open_with(&self.game, terminal)?;
        let is_quick = against.agent().is_some() && !spec.has_start_per_round();
        let rounds = self.rounds.unwrap_or(if is_quick { 2000 } else { 200 });
        let setup = &self.seed.setup(&spec, self.limits.limits(), true, terminal)?;
        let question = Question { setup, epsilons, mode: self.mode, against, rounds };
        question.answer(self.out, self.csv, &session)
    }

    /// Lists each epsilon once, in the order given.
    fn epsilons(&self) -> Result<Vec<f64>> {
        if self.epsilon.len() > MOST_EPSILONS {
            return Err(Error::input(format!(
                "--epsilon is past the limit of {MOST_EPSILONS} values; give fewer"
            )));
        }
        let is_new = |&(place, epsilon): &(usize, &f64)| !self.epsilon[..place].contains(epsilon);
        Ok(self.epsilon.iter().enumerate().filter(is_new).map(|(_, &epsilon)| epsilon).collect())
    }
}
