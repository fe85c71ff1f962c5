//! `umatobi noise`

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use clap::Args;
use umatobi_agents::Mode;

use super::context::Machine;
use super::flags::{self, LimitFlags, SeedFlag, between, within};
use super::{Console, Status};
use crate::analysis::exact::differs_by_round;
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::games::Spec;
use crate::report::noise::{COLUMNS, SVG_START, chart, csv, summary};
use crate::runs::Progress;
use crate::runs::noise::{Request, sweep};
use crate::text::{counted, quoted};
use crate::tournament::{Origin, ROUNDS};
use crate::{files, for_game};

const MOST_EPSILONS: usize = 101;

/// Find how often noisy-optimal loses, both exactly and by playing
#[derive(Args)]
#[command(after_help = "Examples:
  umatobi noise leapfrog
  umatobi noise leapfrog:opening=7 --epsilon 0,0.1,0.2 --against greedy --out charts")]
pub struct Noise {
    /// leapfrog, stones or count, with any settings
    game: Spec,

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
    machine: Machine,

    #[command(flatten)]
    limits: LimitFlags,
}

impl Noise {
    pub fn execute(self, console: &'static Console) -> Result<Status> {
        let (against, epsilons) = (flags::entry(&self.against)?, self.epsilons()?);
        let is_quick = matches!(against.origin, Origin::Builtin(_)) && !differs_by_round(&self.game);
        let rounds = self.rounds.unwrap_or(if is_quick { 2000 } else { 200 });
        let event = flags::event(&self.game, self.seed.resolve(true, console)?, self.limits.limits());
        let request =
            Request { event: &event, epsilons: &epsilons, mode: self.mode, against: &against, rounds };
        let out = self.out.clone().unwrap_or_else(|| default_out(&request));
        let (table_file, chart_file) = (out.join("noise.csv"), out.join("noise.svg"));
        check_destination(&table_file, COLUMNS)?;
        check_destination(&chart_file, SVG_START)?;

        let context = self.machine.open(console)?;
        let sweep = for_game!(self.game, G => sweep::<G>(&request, context.session()))?;
        let forfeits: u64 =
            sweep.points.iter().flat_map(|point| point.by_seat).map(|played| played.forfeits).sum();
        if forfeits > 0 {
            console.warn(&format!(
                "{} ended in a forfeit; `umatobi check` shows why a bot forfeits",
                counted(forfeits, "game")
            ));
        }
        let table = csv(&sweep);
        console.out(&if self.csv { table.clone() } else { summary(&self.game, &sweep) })?;
        files::make_folder(&out)?;
        files::replace(&table_file, table.as_bytes())?;
        files::replace(&chart_file, chart(&self.game, &sweep).as_bytes())?;
        console.note(&format!("\nWrote noise.csv and the chart noise.svg in {}", out.display()));
        Ok(Status::Done)
    }

    /// Each once, in the order given.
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

/// Another question gets another folder.
fn default_out(Request { event, epsilons, mode, against, rounds }: &Request) -> PathBuf {
    let question = format!("{} {epsilons:?} {mode} {:?} {rounds}", event.spec, against.origin);
    let hash = Digest::new("umatobi noise").field(event.seed.as_str()).field(question).hex();
    Path::new("results").join(format!("noise-{}-{}", event.spec.game(), &hash[..10]))
}

/// Only a file that starts as ours do may be replaced.
fn check_destination(file: &Path, start: &str) -> Result<()> {
    let is_ours = || {
        let mut found = vec![0; start.len()];
        File::open(file).and_then(|mut file| file.read_exact(&mut found)).is_ok() && found == start.as_bytes()
    };
    let (obstacle, cause) = match file.ancestors().find(|path| path.exists()) {
        Some(path) if path == file && !(file.is_file() && is_ours()) => {
            (path, "was not written by `umatobi noise`")
        }
        Some(path) if path != file && !path.is_dir() => (path, "is not a folder"),
        _ => return Ok(()),
    };
    Err(Error::input(format!(
        "{} {cause}; move it, or choose another --out",
        quoted(&obstacle.to_string_lossy())
    )))
}
