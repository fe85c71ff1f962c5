//! Plays noisy-optimal at several epsilons, and computes what should have happened.

mod case;
mod duration;
mod files;
mod sweep;

use std::path::{Path, PathBuf};
use std::time::Instant;

use umatobi_agents::Mode;
use umatobi_build::BotSource;
use umatobi_game::{Game, GameSetup, Limits, Seed, Terms};
use umatobi_results::analysis::noise::Study;
use umatobi_results::report::noise::{csv, summary};
use umatobi_system::text::joined;
use umatobi_system::{Digest, Result, Session};

use self::case::{Experiment, Opponent};
use self::files::Destination;
pub use self::sweep::Sweep;

/// The fewest deals whose mean is given an interval.
pub const FEWEST_DEALS: u32 = 30;
const FEW_ROUNDS: u32 = 200;

/// What `umatobi noise` is asked.
pub struct NoiseRequest<'a> {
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

impl NoiseRequest<'_> {
    /// Prints the answer, and writes its tables and chart into the folder `out`.
    pub fn answer(&self, out: Option<PathBuf>, as_csv: bool, session: &Session) -> Result<()> {
        let opponents = self.against.iter().map(|typed| Opponent::new(typed)).collect::<Result<Vec<_>>>()?;
        let destination = Destination::check(out.unwrap_or_else(|| self.default_out(&opponents)))?;
        if self.sweep.count() * opponents.len() * self.modes.len() > 1 || self.deals.is_some() {
            self.announce(&opponents, session)?;
        }

        let mut cases = Vec::new();
        for index in 0..self.sweep.count() {
            let setup = self.load(index, session)?;
            for (column, opponent) in opponents.iter().enumerate() {
                for (row, &mode) in self.modes.iter().enumerate() {
                    let case =
                        self.experiment(&setup, opponent, mode).run(self.sweep.value(index), session)?;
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
        let mut indices = vec![0, count / 2, count - 1];
        indices.dedup();
        let mut seconds = 0.0;
        for &index in &indices {
            let started = Instant::now();
            let setup = self.load(index, session)?;
            seconds += started.elapsed().as_secs_f64();
            for opponent in opponents {
                let experiment = self.experiment(&setup, opponent, self.modes[0]);
                seconds += duration::seconds(&experiment, session)? * self.modes.len() as f64;
            }
        }
        let cases = count * opponents.len() * self.modes.len();
        duration::announce(seconds * count as f64 / indices.len() as f64, cases, self.is_patient, session)
    }

    /// Gets one game of the sweep ready. A game that is too large to solve is refused.
    fn load(&self, index: usize, session: &Session) -> Result<GameSetup> {
        // The rounds matter only where each has a start of its own, and then the default is `FEW_ROUNDS`.
        let rounds = self.rounds.unwrap_or(FEW_ROUNDS).max(self.deals.unwrap_or(FEWEST_DEALS));
        let setup = GameSetup::load(
            &self.sweep.game(index)?,
            Terms::new(self.seed, self.limits, 1..=rounds),
            session,
        )?;
        setup.game.require_solution().map(|()| setup)
    }

    fn experiment<'a>(&'a self, setup: &'a GameSetup, opponent: &'a Opponent, mode: Mode) -> Experiment<'a> {
        Experiment {
            setup,
            opponent,
            mode,
            epsilons: self.epsilons,
            level: self.level,
            rounds: self.rounds(&setup.game, &opponent.source),
            deals: self.deals(&setup.game),
            needs_curve: self.sweep.setting().is_none(),
        }
    }

    fn rounds(&self, game: &Game, opponent: &BotSource) -> u32 {
        let is_quick = opponent.agent().is_some() && !game.has_start_per_round();
        self.rounds.unwrap_or(if is_quick { 2000 } else { FEW_ROUNDS })
    }

    /// The number of deals to compute the odds of.
    fn deals(&self, game: &Game) -> u32 {
        // 5,000 rows fix a chance to within a point or so. The work grows with the square of a row's length.
        let usual = if game.draws_rows() {
            (5000 * 30 * 30 / game.longest().pow(2)).clamp(200, 5000)
        } else {
            self.rounds.unwrap_or(FEW_ROUNDS).max(FEWEST_DEALS)
        };
        if game.has_start_per_round() { self.deals.unwrap_or(usual) } else { 1 }
    }

    /// The folder's name holds a hash of the question, so that no answer replaces another.
    fn default_out(&self, opponents: &[Opponent]) -> PathBuf {
        let NoiseRequest { sweep, epsilons, modes, level, rounds, deals, .. } = self;
        let bots =
            opponents.iter().map(|bot| format!("{}:{}", bot.source.origin.to_text(), bot.source.options));
        let lists = [
            joined(*epsilons, ","),
            joined(*modes, ","),
            joined(bots, "\n"),
            joined(rounds, ""),
            joined(deals, ""),
        ];
        let question = Digest::new("umatobi noise").field(self.seed.as_str()).field(level.to_string());
        let hash =
            lists.iter().fold(question.field(&sweep.game).field(&sweep.typed_over), Digest::field).hex();
        Path::new("results").join(format!("noise-{}-{}", sweep.name, &hash[..10]))
    }
}
