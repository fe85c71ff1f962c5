//! `umatobi check`

use std::path::{Path, PathBuf};

use clap::Args;
use umatobi_build::find::kit;
use umatobi_build::{BotSource, module, python};
use umatobi_classroom::grade_file::SingleGrade;
use umatobi_classroom::{Rubric, archive_stem};
use umatobi_commands::check;
use umatobi_game::{GameSpec, Limits, ROUNDS, Seed};
use umatobi_system::{Console, Result, Session, bail};

use crate::flags::{CourseFlags, LimitFlags, MachineFlags, kit_rubric, within};
use crate::terminal::Terminal;

/// Build a bot, try it as a tournament would, and show its most instructive mistakes
#[derive(Args)]
#[command(after_help = "Examples:
  umatobi check mybot
  umatobi check mybot.py --game stones:balls=112 --move-ms 100
  umatobi check mybot.py:depth=4 --against mybot.py:depth=2
  umatobi check mybot --rubric rubric.toml

It exits with 1 if the bot does not build or load, or forfeits a game.")]
pub struct Check {
    /// A folder, a source file or notebook, a shared library or a built-in agent [default: in a kit, its my-bot]
    bot: Option<String>,

    /// A game to try it in, with any settings; may be repeated [default: the three built-in games]
    #[arg(long)]
    game: Vec<GameSpec>,

    /// An opponent in place of the built-in agents: an agent, a file or a folder; may be repeated
    #[arg(long, value_name = "BOT")]
    against: Vec<String>,

    /// Use this assignment's games and limits, and show the grade to expect. It needs no seed [default: in a kit, its assignment.toml]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["game", "move_ms", "bank_ms", "setup_ms", "memory_mb", "adapter"])]
    rubric: Option<PathBuf>,

    /// Rounds against each opponent [default: 20, or fewer for a slow bot]
    #[arg(long, value_name = "N", value_parser = within(ROUNDS))]
    rounds: Option<u32>,

    /// The same seed gives the same deals, so that you can see what a change did
    #[arg(long, value_name = "S", default_value = "1", allow_negative_numbers = true)]
    seed: Seed,

    #[command(flatten)]
    machine: MachineFlags,

    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    course: CourseFlags,
}

impl Check {
    /// Returns whether the bot passed.
    pub fn execute(self, terminal: &'static Terminal) -> Result<bool> {
        let in_kit = kit_rubric();
        let bot = &match (&self.bot, &in_kit) {
            (Some(bot), _) => bot.clone(),
            (None, Some(rubric)) => rubric.with_file_name(kit::STARTER).to_string_lossy().into_owned(),
            (None, None) => bail!("name the bot to check, as in `umatobi check mybot`"),
        };
        // Flags that say what to play go before the kit.
        let is_plain = self.game.is_empty() && self.limits.limits()? == Limits::default();
        let Some(path) = self.rubric.as_ref().or(in_kit.as_ref().filter(|_| is_plain)) else {
            return self.try_bot(
                bot,
                &self.game,
                self.limits.limits()?,
                &self.course.apply(self.machine.open(terminal)?)?,
            );
        };
        if self.rubric.is_none() {
            terminal.note(&format!("Using the games and limits of {}.", path.display()));
        }
        if let Some(age) = module::mismatch_in(&path.with_file_name(module::MAIN_FILE)) {
            terminal.warn(&format!(
                "this kit's `umatobi` module is {age}; install the release that your course uses"
            ));
        }
        let mut rubric = Rubric::read(path, Some(&self.seed))?;
        rubric.shorten();
        let mut session = self.machine.open(terminal)?.for_course(&rubric.course);
        // A student who lacks the course's Python can still learn much with another.
        if let Some(Err(lack)) = rubric.course.python.as_ref().map(|_| python(&session.host)) {
            terminal.warn(&format!("{lack}. This check uses another Python, so grading may differ"));
            rubric.course.python = None;
            session = session.for_course(&rubric.course);
        }
        let games: Vec<GameSpec> =
            rubric.games.iter().map(|game| game.value.clone().named_in(path)).collect();
        // Only the grading unpacks an archive.
        let is_ready = archive_stem(bot).is_some() || self.try_bot(bot, &games, rubric.limits, &session)?;
        // The grade is for a bot as it is handed in, without options.
        let source = BotSource::from_argument(bot)?;
        if source.agent().is_some() || !source.options.is_empty() {
            return Ok(is_ready);
        }
        let grade = SingleGrade::new(Path::new(bot), &rubric, &session)?;
        terminal.print(&format!("\n{}", grade.to_text()))?;
        Ok(is_ready && grade.is_sound)
    }

    fn try_bot(&self, bot: &str, games: &[GameSpec], limits: Limits, session: &Session) -> Result<bool> {
        check::CheckRequest {
            bot,
            games,
            against: &self.against,
            rounds: self.rounds,
            patience: check::TIME_PER_GAME,
            seed: &self.seed,
            limits,
        }
        .run(session)
    }
}
