//! `umatobi play`

use clap::{Args, ValueEnum};
use umatobi_build::BotSource;
use umatobi_commands::play::play;
use umatobi_game::{GameSetup, GameSpec, Terms};
use umatobi_sdk::Seat;
use umatobi_system::{Error, Result};

use crate::flags::{CourseFlags, LimitFlags, MachineFlags, RoundFlag, SeedFlag};
use crate::terminal::Terminal;

/// Play against a bot yourself, with hints, undo and a review
#[derive(Args)]
#[command(after_help = "Examples:
  umatobi play leapfrog --against greedy
  umatobi play saiou-3 --seat second

The classic set-ups are stones with 112 balls: saiou-2 is one fixed row against noisy-optimal,
and saiou-3 a new row each time against dp-optimal.")]
pub struct Play {
    /// leapfrog, stones, count or the path of a game, with any settings; or saiou-2 or saiou-3
    game: String,

    /// A built-in agent, a file or a folder [default: dp-optimal, lookahead in a game that is too large
    /// to solve, or the classic set-up's]
    #[arg(long, value_name = "BOT")]
    against: Option<String>,

    /// Your seat
    #[arg(long, value_enum, default_value = "first", ignore_case = true)]
    seat: SeatName,

    #[command(flatten)]
    seed: SeedFlag,

    #[command(flatten)]
    round: RoundFlag,

    #[command(flatten)]
    machine: MachineFlags,

    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    course: CourseFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum SeatName {
    First,
    Second,
}

impl Play {
    pub fn execute(self, terminal: &'static Terminal) -> Result<()> {
        let (spec, classic) = GameSpec::parse_classic(&self.game).map_err(Error::Input)?;
        let (seed, session) =
            (self.seed.seed(false, terminal)?, self.course.apply(self.machine.open(terminal)?)?);
        let against = self.against.as_deref().or(classic.map(|classic| classic.against));
        let against = against.map(BotSource::from_argument).transpose()?;
        let story =
            classic.map(|classic| format!("{}\nThe seat matters, and --seat picks it.\n\n", classic.story));
        let setup = GameSetup::load(
            &spec,
            Terms::new(&seed, self.limits.limits()?, self.round.round..=self.round.round),
            &session,
        )?;
        let seat = Seat::BOTH[self.seat as usize];
        play(&setup, self.round.round, seat, against, &story.unwrap_or_default(), &session)
    }
}
