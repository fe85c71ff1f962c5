//! `umatobi play`

use clap::{Args, ValueEnum};
use umatobi_build::BotSource;
use umatobi_commands::play::play;
use umatobi_commands::prepare::{BuildOptions, build};
use umatobi_game::{GameSetup, GameSpec, Terms};
use umatobi_sdk::Seat;
use umatobi_system::text::printable;
use umatobi_system::{Error, Result, bail};
use umatobi_web::{Opponent, Table};

use crate::flags::{CourseFlags, LimitFlags, MachineFlags, RoundFlag, SeedFlag};
use crate::terminal::Terminal;

const PERSON: &str = "person";

/// Play against a bot yourself, with hints, undo and a review
#[derive(Args)]
#[command(after_help = "Examples:
  umatobi play leapfrog --against greedy
  umatobi play games/othello.py --browser
  umatobi play saiou-3 --seat second

The classic set-ups are stones with 112 balls: saiou-2 is one fixed row against noisy-optimal,
and saiou-3 a new row each time against dp-optimal.")]
pub struct Play {
    /// leapfrog, stones, count or the path of a game, with any settings; or saiou-2 or saiou-3
    game: String,

    /// A built-in agent, a file or a folder, or in a browser `person` [default: dp-optimal, a search in a game
    /// that is not solved, or the classic set-up's]
    #[arg(long, value_name = "BOT")]
    against: Option<String>,

    /// Your seat
    #[arg(long, value_enum, default_value = "first", ignore_case = true)]
    seat: SeatName,

    /// Play on a board to click, in your browser
    #[arg(long)]
    browser: bool,

    /// The port for that board [default: any free one]
    #[arg(long, value_name = "N", requires = "browser")]
    port: Option<u16>,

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
        let is_person = against == Some(PERSON);
        if is_person && !self.browser {
            bail!("two people play only on a board to click; add --browser");
        }
        let against = against.filter(|_| !is_person).map(BotSource::from_argument).transpose()?;
        let (limits, round, seat) = (self.limits.limits()?, self.round.round, Seat::BOTH[self.seat as usize]);
        let load = {
            let session = session.clone();
            move |round| GameSetup::load(&spec, Terms::new(&seed, limits, round..=round), &session)
        };
        let setup = load(round)?;
        let against = against.unwrap_or_else(|| BotSource::builtin(setup.game.sparring_partner()));
        if !self.browser {
            let story = classic
                .map(|classic| format!("{}\nThe seat matters, and --seat picks it.\n\n", classic.story));
            return play(&setup, round, seat, &against, &story.unwrap_or_default(), &session);
        }
        let opponent = || {
            let name = against.default_name();
            let bot = build(&against, BuildOptions::new(limits), &session)
                .map_err(|error| error.naming_bot(&name))?;
            Result::<_>::Ok(Opponent { name, bot, is_own: true })
        };
        let (opponent, title) = ((!is_person).then(opponent).transpose()?, printable(setup.game.name()));
        // A game whose start is dealt is solved for one round at a time.
        let load = Box::new(move |wanted| {
            if wanted != round && setup.game.has_start_per_round() { load(wanted) } else { Ok(setup.clone()) }
        });
        umatobi_web::play(Table { load, round, seat, opponent, session }, &title, self.port.unwrap_or(0))
    }
}
