//! Plays noisy-optimal at several epsilons, and computes what should have happened.

mod case;
mod duration;
mod files;
mod sweep;

use std::path::{Path, PathBuf};
use std::time::Instant;

use umatobi_agents::Mode;

use self::case::{Experiment, Opponent};
use self::files::Destination;
pub use self::sweep::Sweep;
use super::load::load_game;
use super::session::Session;
use super::solution::solve_or_refuse;
use crate::analysis::noise::Study;
use crate::digest::Digest;
use crate::error::Result;
use crate::games::{Seed, Spec};
use crate::report::noise::{csv, summary};
use crate::tournament::{BotSource, GameSetup, Limits};

/// The fewest deals whose mean is given an interval.
pub const FEWEST_DEALS: u32 = 30;

/// What `umatobi noise` is asked.
pub struct Question<'a> {
    pub sweep: &'a Sweep,
    pub seed: &'a Seed,
    pub limits: Limits,
    /// Each of these three lists has at least one item, and none twice.
    pub epsilons: &'a [f64],
    pub modes: &'a [Mode],
    /// The opponents as the user typed them.
    pub against: &'a [String],
    pub level: f64,
    pub rounds: Option<u32>,
    pub deals: Option<u32>,
    /// Whether to go ahead however long it takes.
    pub is_patient: bool,
}

impl Question<'_> {
    /// Prints the answer, and writes its tables and chart into the folder `out`.
    pub fn answer(&self, out: Option<PathBuf>, as_csv: bool, session: &Session) -> Result<()> {
        let opponents = self.against.iter().map(|typed| Opponent::new(typed)).collect::<Result<Vec<_>>>()?;
        let destination = Destination::check(out.unwrap_or_else(|| self.default_out(&opponents)))?;
        if self.sweep.count() * opponents.len() * self.modes.len() > 1 || self.deals.is_some() {
            self.announce(&opponents, session)?;
        }

        let mut cases = Vec::new();
        for place in 0..self.sweep.count() {
            let setup = self.load(place, &opponents, session)?;
            for (column, opponent) in opponents.iter().enumerate() {
                for (row, &mode) in self.modes.iter().enumerate() {
                    let case =
                        self.experiment(&setup, opponent, mode).run(self.sweep.value(place), session)?;
                    cases.push(((column, row), case));
                }
            }
        }
        cases.sort_by_key(|&(order, _)| order);
        let study = Study {
            game: self.sweep.game.clone(),
            seed: self.seed.clone(),
            level: self.level,
            setting: self.sweep.setting().map(str::to_owned),
            cases: cases.into_iter().map(|(_, case)| case).collect(),
        };
        session.console.print(&if as_csv { csv(&study) } else { summary(&study) })?;
        destination.write(&study, session)
    }

    /// Says how long the study will take, going by its first, middle and last game. A long one is refused.
    fn announce(&self, opponents: &[Opponent], session: &Session) -> Result<()> {
        let count = self.sweep.count();
        let mut places = vec![0, count / 2, count - 1];
        places.dedup();
        let mut seconds = 0.0;
        for &place in &places {
            let started = Instant::now();
            let setup = self.load(place, opponents, session)?;
            seconds += started.elapsed().as_secs_f64();
            for opponent in opponents {
                let experiment = self.experiment(&setup, opponent, self.modes[0]);
                seconds += duration::seconds(&experiment, session)? * self.modes.len() as f64;
            }
        }
        let cases = count * opponents.len() * self.modes.len();
        duration::announce(seconds * count as f64 / places.len() as f64, cases, self.is_patient, session)
    }

    /// Gets one game of the sweep ready. A game that is too large to solve is refused.
    fn load(&self, place: usize, opponents: &[Opponent], session: &Session) -> Result<GameSetup> {
        let spec = load_game(&self.sweep.game(place)?, None, self.limits, session)?;
        let setup = GameSetup::unlabelled(&spec, self.seed, self.limits);
        let rounds = opponents.iter().map(|opponent| self.rounds(&spec, &opponent.source));
        solve_or_refuse(&setup, 1..=rounds.fold(self.deals(&spec), u32::max), session)?;
        Ok(setup)
    }

    fn experiment<'a>(&'a self, setup: &'a GameSetup, opponent: &'a Opponent, mode: Mode) -> Experiment<'a> {
        Experiment {
            setup,
            opponent,
            mode,
            epsilons: self.epsilons,
            level: self.level,
            rounds: self.rounds(&setup.spec, &opponent.source),
            deals: self.deals(&setup.spec),
            needs_curve: self.sweep.setting().is_none(),
        }
    }

    fn rounds(&self, spec: &Spec, opponent: &BotSource) -> u32 {
        let is_quick = opponent.agent().is_some() && !spec.has_start_per_round();
        self.rounds.unwrap_or(if is_quick { 2000 } else { 200 })
    }

    /// The number of deals to compute the odds of.
    fn deals(&self, spec: &Spec) -> u32 {
        // 5,000 rows fix a chance to within a point or so. The work grows with the square of a row's length.
        let usual = match spec.draws_rows() {
            true => (5000 * 30 * 30 / spec.longest().pow(2)).clamp(200, 5000),
            false => self.rounds.unwrap_or(200).max(FEWEST_DEALS),
        };
        if spec.has_start_per_round() { self.deals.unwrap_or(usual) } else { 1 }
    }

    /// The folder's name holds a hash of the question, so that no answer replaces another.
    fn default_out(&self, opponents: &[Opponent]) -> PathBuf {
        let Question { sweep, epsilons, modes, level, rounds, deals, .. } = self;
        let bots: Vec<_> = opponents.iter().map(|bot| (&bot.source.origin, &bot.source.options)).collect();
        let question = format!("{sweep:?} {epsilons:?} {modes:?} {bots:?} {level} {rounds:?} {deals:?}");
        let hash = Digest::new("umatobi noise").field(self.seed.as_str()).field(question).hex();
        Path::new("results").join(format!("noise-{}-{}", sweep.name, &hash[..10]))
    }
}
