//! `umatobi compare`

use clap::Args;
use umatobi_commands::compare::{compare, rounds_to_solve};
use umatobi_game::{GameSetup, GameSpec, ROUNDS, Terms};
use umatobi_results::analysis::sequential::SequentialTest;
use umatobi_system::Result;

use crate::flags::{CourseFlags, LimitFlags, MachineFlags, SeedFlag, between, within};
use crate::terminal::Terminal;

/// Play two bots from both seats until it is clear which is stronger
#[derive(Args)]
#[command(after_help = "Examples:
  umatobi compare greedy random --game stones
  umatobi compare new/bot.py old/bot.py --game leapfrog:opening=7 --margin 50
  umatobi compare bot.py:depth=4 bot.py:depth=3 --game stones --csv")]
pub struct Compare {
    /// The bot in question: a built-in agent, a file or a folder, with any options after a colon
    new: String,

    /// The bot to measure it against
    old: String,

    /// leapfrog, stones, count or the path of a game, with any settings. Add opening=N for varied deals
    #[arg(long)]
    game: GameSpec,

    /// The most that a wrong answer may happen
    #[arg(long, value_name = "P", default_value_t = SequentialTest::default().error_rate, value_parser = between(0.002..=0.5))]
    error_rate: f64,

    /// Bots that are closer than this may be called even. With payoffs, 20 stands for 1% of their range
    #[arg(long, value_name = "ELO", default_value_t = SequentialTest::default().margin_elo, value_parser = between(1.0..=400.0))]
    margin: f64,

    /// Give up after this many rounds, of two games each
    #[arg(long, value_name = "N", default_value_t = SequentialTest::default().max_rounds, value_parser = within(ROUNDS))]
    max_rounds: u32,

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

impl Compare {
    pub fn execute(self, terminal: &'static Terminal) -> Result<()> {
        let session = self.course.apply(self.machine.open_for_others(terminal)?)?;
        let test = SequentialTest {
            error_rate: self.error_rate,
            margin_elo: self.margin,
            max_rounds: self.max_rounds,
        };
        let (bots, seed) = ([&*self.new, &self.old], self.seed.seed(true, terminal)?);
        let terms = Terms::new(&seed, self.limits.limits()?, rounds_to_solve(bots, test));
        compare(bots, &GameSetup::load(&self.game, terms, &session)?, test, self.csv, &session)
    }
}
