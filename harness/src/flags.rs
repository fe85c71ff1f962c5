//! Flags and arguments that several commands take.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::RangedI64ValueParser;
use umatobi_build::find::kit::ASSIGNMENT;
use umatobi_classroom::Rubric;
use umatobi_commands::tournament::submission_file;
use umatobi_game::{
    GameFacts, GameSetup, GameSpec, Limits, MEGABYTES, MILLISECONDS, PLAYING_MILLISECONDS, ROUNDS, Seed,
    Terms,
};
use umatobi_system::files::locate;
use umatobi_system::parallel::cores;
use umatobi_system::{Confinement, Console, Course, Error, Result, Session, names};

use crate::terminal::Terminal;

/// Reads a whole number within a range.
pub fn within(range: RangeInclusive<u32>) -> RangedI64ValueParser<u32> {
    RangedI64ValueParser::new().range(i64::from(*range.start())..=i64::from(*range.end()))
}

#[derive(Args, Clone)]
pub struct SeedFlag {
    /// A whole number or any text [default: one is drawn]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    pub seed: Option<Seed>,
}

impl SeedFlag {
    /// A seed that had to be drawn is shown, if it `matters`.
    pub fn seed(&self, matters: bool, terminal: &Terminal) -> Result<Seed> {
        let seed = self.seed.clone().map_or_else(Seed::draw, Ok)?;
        if let Some(warning) = names::lookalike("the seed", seed.as_str()) {
            terminal.warn(&warning);
        }
        self.mention(&seed, matters, terminal);
        Ok(seed)
    }

    pub fn mention(&self, seed: &Seed, matters: bool, terminal: &Terminal) {
        if matters && self.seed.is_none() {
            terminal.note(&format!("Drew a seed. To repeat this, add --seed {seed}"));
        }
    }
}

#[derive(Args, Clone, Copy)]
pub struct RoundFlag {
    /// The round, which picks the deal
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = within(ROUNDS))]
    pub round: u32,
}

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Limits")]
pub struct LimitFlags {
    /// Processor time for each move. With 0, --bank-ms is the budget of a whole game
    #[arg(long, value_name = "MS", default_value_t = Limits::default().move_ms, value_parser = within(PLAYING_MILLISECONDS))]
    move_ms: u32,

    /// Processor time for each game, on which a move that passes --move-ms draws
    #[arg(long, value_name = "MS", default_value_t = 0, value_parser = within(PLAYING_MILLISECONDS))]
    bank_ms: u32,

    /// Processor time for starting and setting up
    #[arg(long, value_name = "MS", default_value_t = Limits::default().setup_ms, value_parser = within(MILLISECONDS))]
    setup_ms: u32,

    /// Memory for each bot
    #[arg(long, value_name = "MB", default_value_t = Limits::default().memory_mb, value_parser = within(MEGABYTES))]
    memory_mb: u32,
}

impl LimitFlags {
    pub fn limits(self) -> Result<Limits> {
        let limits = Limits {
            move_ms: self.move_ms,
            bank_ms: self.bank_ms,
            setup_ms: self.setup_ms,
            memory_mb: self.memory_mb,
            ..Limits::default()
        };
        limits.check().map_err(Error::input)
    }
}

#[derive(Args, Clone)]
#[command(next_help_heading = "A course's own interface")]
pub struct CourseFlags {
    /// The file or folder that makes a bot of a submission [default: in a kit, its own]
    #[arg(long, value_name = "PATH")]
    adapter: Option<String>,
    /// The file that the course asks students for. The adapter is only for bots that have it
    #[arg(long, value_name = "FILE", requires = "adapter", value_parser = submission_file)]
    submission: Option<String>,
}

impl CourseFlags {
    pub fn apply(&self, session: Session) -> Result<Session> {
        let course = match (&self.adapter, kit_rubric()) {
            (Some(adapter), _) => {
                let adapter = Some(locate(adapter, Path::new("")).map_err(Error::Input)?);
                Course { adapter, submission: self.submission.clone(), python: None }
            }
            (None, Some(rubric)) => {
                Course { python: None, ..Rubric::read(&rubric, Some(&Seed::fixed("1")))?.course }
            }
            (None, None) => Course::default(),
        };
        Ok(session.for_course(&course))
    }
}

/// The rubric of the kit that the working folder is, or is in.
pub fn kit_rubric() -> Option<PathBuf> {
    ["", ".."].map(|folder| Path::new(folder).join(ASSIGNMENT)).into_iter().find(|file| file.is_file())
}

#[derive(Args, Clone, Copy)]
pub struct JobsFlag {
    /// How many things to do side by side [default: the number of cores]
    #[arg(long, short, value_name = "N", value_parser = within(1..=1024))]
    jobs: Option<u32>,
}

impl JobsFlag {
    pub fn count(self) -> usize {
        self.jobs.map_or_else(cores, |jobs| jobs as usize)
    }
}

#[derive(Args, Clone, Copy)]
pub struct MachineFlags {
    #[command(flatten)]
    jobs: JobsFlag,

    /// Let bots and their builds do whatever you may do. Only for bots that you trust
    #[arg(long)]
    pub no_sandbox: bool,
}

impl MachineFlags {
    /// The flags of a command that runs no bot, and so does not take them.
    pub const DEFAULT: MachineFlags = MachineFlags { jobs: JobsFlag { jobs: None }, no_sandbox: false };

    /// Opens a session for the user's own code, which runs with as much of the sandbox as there is.
    pub fn open(self, terminal: &'static Terminal) -> Result<Session> {
        self.open_as(Confinement::Preferred, terminal)
    }

    /// Opens a session that runs other people's code only in the full sandbox.
    pub fn open_for_others(self, terminal: &'static Terminal) -> Result<Session> {
        self.open_as(Confinement::Required, terminal)
    }

    fn open_as(self, confinement: Confinement, terminal: &'static Terminal) -> Result<Session> {
        terminal.session(if self.no_sandbox { Confinement::Off } else { confinement }, self.jobs.count())
    }
}

/// Solves one round of a game for a command that runs no bot. `matters` says whether the seed does. The
/// game's processes last as long as the session.
pub fn solved_setup(
    spec: &GameSpec,
    flag: &SeedFlag,
    round: u32,
    matters: fn(&GameFacts) -> bool,
    terminal: &'static Terminal,
) -> Result<(Session, GameSetup)> {
    let (seed, session) = (flag.seed(false, terminal)?, MachineFlags::DEFAULT.open(terminal)?);
    let setup = GameSetup::load(spec, Terms::new(&seed, Limits::default(), round..=round), &session)?;
    flag.mention(&seed, matters(&setup.game), terminal);
    setup.game.require_solution()?;
    Ok((session, setup))
}

#[derive(Args, Clone, Copy)]
pub struct TableFlags {
    /// Start each CSV file with a byte-order mark, without which Excel garbles accents
    #[arg(long)]
    pub excel: bool,
}

/// Reads a number that may have decimals.
pub fn between(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.trim().parse::<f64>().ok().filter(|number| range.contains(number));
        // Adding 0 turns -0 into 0.
        number.map(|number| number + 0.0).ok_or_else(|| {
            format!("give a number from {} to {}, with a point for decimals", range.start(), range.end())
        })
    }
}
