//! Plays noisy-optimal at several epsilons, and computes what should have happened.

use std::fs::File;
use std::io::Read;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use umatobi_agents::{Builtin, Mode, Noise};
use umatobi_sdk::Seat;

use super::compare::ROUNDS_PER_WORKER;
use super::prepare::{enter, warn_of_retries};
use super::scheduler::play_in_order;
use super::session::Session;
use super::solution::solve_or_refuse;
use crate::analysis::noise::{Exact, Point, Sweep};
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::report::noise::{COLUMNS, SVG_START, chart, csv, summary};
use crate::text::{counted, quoted};
use crate::tournament::{BotSource, GameRef, GameSetup, names};
use crate::{files, parallel};

/// The exact curve has this many segments, where one row serves all rounds.
const CURVE_STEPS: u32 = 20;

/// What `umatobi noise` is asked.
pub struct Question<'a> {
    pub setup: &'a GameSetup,
    /// There is at least one epsilon, and all are different.
    pub epsilons: &'a [f64],
    pub mode: Mode,
    pub against: &'a BotSource,
    pub rounds: u32,
}

impl Question<'_> {
    /// Prints the answer, and writes its table and chart into the folder `out`.
    pub fn answer(&self, out: Option<PathBuf>, as_csv: bool, session: &Session) -> Result<()> {
        let out = out.unwrap_or_else(|| self.default_out());
        let table_file = out.join("noise.csv");
        let chart_file = out.join("noise.svg");
        check_destination(&table_file, COLUMNS)?;
        check_destination(&chart_file, SVG_START)?;

        // The exact figures come first, so that a game too large for them is refused at once.
        solve_or_refuse(self.setup, 1..=self.rounds, session)?;
        let agent = self.against.agent().filter(|agent| !agent.searches());
        let curve = agent.map_or(Ok(Vec::new()), |agent| self.curve(agent, session))?;
        let against =
            self.against.agent().map_or_else(|| self.against.default_name(), |agent| agent.to_string());
        let sweep = Sweep { mode: self.mode, against, agent, curve, points: self.play(session)? };

        let table = csv(&sweep);
        session.console.print(&if as_csv { table.clone() } else { summary(&self.setup.spec, &sweep) })?;
        files::make_folder(&out)?;
        files::replace(&table_file, table.as_bytes())?;
        files::replace(&chart_file, chart(&self.setup.spec, &sweep).as_bytes())?;
        session.console.note(&format!("\nWrote noise.csv and the chart noise.svg in {}", out.display()));
        Ok(())
    }

    /// The folder's name holds a hash of the question, so that no answer replaces another.
    fn default_out(&self) -> PathBuf {
        let Question { setup, epsilons, mode, against, rounds } = self;
        let question = format!("{} {epsilons:?} {mode} {:?} {rounds}", setup.spec, against.origin);
        let hash = Digest::new("umatobi noise").field(setup.seed.as_str()).field(question).hex();
        Path::new("results").join(format!("noise-{}-{}", setup.spec.game(), &hash[..10]))
    }

    fn noisy(&self, epsilon: f64) -> Builtin {
        Builtin::NoisyOptimal(Noise { epsilon, mode: self.mode })
    }

    fn play(&self, session: &Session) -> Result<Vec<Point>> {
        let [name, opponents_name] = names::distinct([self.noisy(0.0).name(), &self.against.default_name()]);
        let opponent = enter(&opponents_name, self.against, self.setup, session)?;
        let enter_noisy =
            |&epsilon: &f64| enter(&name, &BotSource::builtin(self.noisy(epsilon)), self.setup, session);
        let players = self.epsilons.iter().map(enter_noisy).collect::<Result<Vec<_>>>()?;
        let pairs: Vec<_> = players.iter().map(|player| [player, &opponent]).collect();

        let mut points: Vec<_> =
            self.epsilons.iter().map(|&epsilon| Point { epsilon, tally: Default::default() }).collect();
        let mut marker = self.setup.rules.marker();
        let mut forfeits = 0;
        play_in_order(&pairs, [self.rounds, ROUNDS_PER_WORKER], None, session, |place, number, record| {
            let marks = marker(number.round(), record).expect("the referee has checked every move");
            points[place].tally.add_game(GameRef { label: 0, pair: [0, 1], number }, 0, record, &marks);
            forfeits += u64::from(record.ending.is_forfeit());
            Ok(ControlFlow::Continue(()))
        })?;
        warn_of_retries(&opponent, "`umatobi check` shows more", session);
        if forfeits > 0 {
            let games = counted(forfeits, "game");
            session
                .console
                .warn(&format!("{games} ended in a forfeit; `umatobi check` shows why a bot forfeits"));
        }
        Ok(points)
    }

    /// Where each round has its own row, every figure is the mean over the rows that are played.
    fn curve(&self, against: Builtin, session: &Session) -> Result<Vec<Exact>> {
        let GameSetup { spec, rules, .. } = self.setup;
        let rows = if spec.has_start_per_round() { self.rounds } else { 1 };
        let mut epsilons = self.epsilons.to_vec();
        if rows == 1 {
            // The curve bends most near 0, so the steps are finest there.
            let highest = epsilons.iter().copied().fold(0.0, f64::max);
            epsilons.extend(
                (0..CURVE_STEPS).map(|step| highest * (f64::from(step) / f64::from(CURVE_STEPS)).powi(2)),
            );
        }
        epsilons.sort_by(f64::total_cmp);
        epsilons.dedup();

        let exact = |epsilon| {
            let noisy = self.noisy(epsilon);
            let mut sum = Exact { epsilon, ..Exact::default() };
            for number in 1..=rows {
                let round = rules.round(number)?;
                for (seat, agents) in Seat::BOTH.into_iter().zip([[noisy, against], [against, noisy]]) {
                    let odds = spec.odds(&round, agents)?;
                    sum.loss[seat.index()] += odds.loss(seat);
                    sum.draw[seat.index()] += odds.draw();
                }
                session.console.advance(1);
            }
            let [loss, draw] = [sum.loss, sum.draw].map(|sums| sums.map(|sum| sum / f64::from(rows)));
            Ok(Exact { epsilon, loss, draw })
        };
        let steps = u64::from(rows) * epsilons.len() as u64;
        session.stage("Computing the odds", steps, || parallel::map(epsilons, session.jobs, exact))
    }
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
