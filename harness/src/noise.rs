//! `umatobi noise`

use std::path::PathBuf;

use clap::Args;
use umatobi_agents::Mode;
use umatobi_commands::noise::{FEWEST_DEALS, NoiseRequest, Sweep};
use umatobi_game::ROUNDS;
use umatobi_system::{Result, bail};

use crate::flags::{CourseFlags, LimitFlags, MachineFlags, SeedFlag, between, within};
use crate::terminal::Terminal;

const EPSILONS: [f64; 10] = [0.0, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5];
/// In the chart of a swept setting, each epsilon is a line of its own.
const SWEPT_EPSILONS: [f64; 5] = [0.02, 0.05, 0.1, 0.2, 0.5];
const MOST_EPSILONS: usize = 101;

/// Find how often noisy-optimal loses, both exactly and by playing
#[derive(Args)]
#[command(after_help = "Examples:
  umatobi noise leapfrog
  umatobi noise leapfrog --over length=5..30 --out charts
  umatobi noise leapfrog:opening=7 --against greedy --against random --mode worse,any --level 0.75")]
pub struct Noise {
    /// leapfrog, stones, count or the path of a game, with any settings
    game: String,

    /// Sweep a setting of the game: length=5..30, length=5..30:5 or length=5,10,20
    #[arg(long, value_name = "KEY=VALUES")]
    over: Option<String>,

    /// noisy-optimal's chances of straying from perfect play, separated by commas [default: ten from 0 to 0.5, or five with --over]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = between(0.0..=1.0))]
    #[arg(allow_hyphen_values = true)]
    epsilon: Vec<f64>,

    /// Where it strays to: a `worse` move, `any` move, or each in turn with worse,any
    #[arg(long, value_delimiter = ',', default_value = "worse")]
    mode: Vec<Mode>,

    /// Its opponent: a built-in agent, a file or a folder; may be repeated
    #[arg(long, value_name = "BOT", default_value = "dp-optimal")]
    against: Vec<String>,

    /// The score whose epsilon is the break-even. A draw is half a win
    #[arg(long, value_name = "SCORE", default_value_t = 0.5, value_parser = between(0.001..=0.999))]
    level: f64,

    /// Games for each epsilon and seat [default: 2000, or 200 with dealt rows or a bot of your own]
    #[arg(long, value_name = "N", value_parser = within(ROUNDS))]
    rounds: Option<u32>,

    /// Deals to average the odds over, where each has its own [default: 5000 rows of stones, or fewer long ones]
    #[arg(long, value_name = "N", value_parser = within(FEWEST_DEALS..=*ROUNDS.end()))]
    deals: Option<u32>,

    /// Go ahead even if it takes more than ten minutes
    #[arg(long)]
    long: bool,

    /// The folder for the tables and the chart [default: under results/]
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
    #[command(flatten)]
    course: CourseFlags,
}

impl Noise {
    pub fn execute(self, terminal: &'static Terminal) -> Result<()> {
        if self.epsilon.len() > MOST_EPSILONS {
            bail!("--epsilon is past the limit of {MOST_EPSILONS} values; give fewer");
        }
        let sweep = &Sweep::new(&self.game, self.over.as_deref())?;
        let usual = if sweep.setting().is_some() { &SWEPT_EPSILONS[..] } else { &EPSILONS };
        let question = NoiseRequest {
            sweep,
            seed: &self.seed.seed(true, terminal)?,
            limits: self.limits.limits()?,
            epsilons: &distinct(if self.epsilon.is_empty() { usual } else { &self.epsilon }),
            modes: &distinct(&self.mode),
            against: &distinct(&self.against),
            level: self.level,
            rounds: self.rounds,
            deals: self.deals,
            is_patient: self.long,
        };
        question.answer(self.out, self.csv, &self.course.apply(self.machine.open_for_others(terminal)?)?)
    }
}

/// Lists each item once, in the order given.
fn distinct<T: Clone + PartialEq>(items: &[T]) -> Vec<T> {
    let is_new = |&(index, item): &(usize, &T)| !items[..index].contains(item);
    items.iter().enumerate().filter(is_new).map(|(_, item)| item.clone()).collect()
}
