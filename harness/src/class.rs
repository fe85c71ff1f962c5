//! `umatobi class`

use std::path::PathBuf;

use clap::{Args, Subcommand};
use encoding_rs::Encoding;
use umatobi_classroom::grade_file::SingleGrade;
use umatobi_classroom::{Rubric, grade_class, import, kit};
use umatobi_game::GameSpec;
use umatobi_results::Shard;
use umatobi_system::text::shell_word;
use umatobi_system::{Console, Result, Session, files};

use crate::flags::MachineFlags;
use crate::new::Lang;
use crate::terminal::Terminal;

/// From a course's bulk download to grades
#[derive(Args)]
#[command(after_help = "Example:
  umatobi class import submissions.zip --out class
  umatobi class grade class")]
pub struct Class {
    #[command(subcommand)]
    step: Step,
}

#[derive(Subcommand)]
enum Step {
    Kit(Kit),
    Import(Import),
    Grade(Grade),
    Gradescope(Gradescope),
}

/// Pack what students need: the game, a starter, the module, and the rubric without its secrets
#[derive(Args)]
#[command(after_help = "Examples:
  umatobi class kit class --out kit.zip
  umatobi class kit class --out kit.zip --share easy --starter staff/starter")]
struct Kit {
    /// A folder with the assignment's rubric.toml
    dir: PathBuf,

    /// The zip to write
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,

    /// Hand out one of your own bots, by its name in the panel or by its path, or dp-optimal for the solver; may be repeated
    #[arg(long, value_name = "BOT")]
    share: Vec<String>,

    /// The language of the starter
    #[arg(long, value_enum, default_value = "python", ignore_case = true)]
    lang: Lang,

    /// A starter of your own, as a file or a folder
    #[arg(long, value_name = "PATH", conflicts_with = "lang")]
    starter: Option<PathBuf>,

    #[command(flatten)]
    machine: MachineFlags,
}

/// Find each student's bot in a download, and write a tournament file and a rubric
#[derive(Args)]
#[command(after_help = "Examples:
  umatobi class import tournaments/sample-class --out class
  umatobi class import submissions.zip --out class --aliases --game games/othello.py:opening=4")]
struct Import {
    /// A zip from Canvas, Moodle, Blackboard, Brightspace or Gradescope, or a folder with one entry per student
    download: PathBuf,

    /// The class folder. Importing into it again keeps your edits
    #[arg(long, short, value_name = "DIR")]
    out: PathBuf,

    /// Play under aliases, so that the results name nobody. Later imports keep them
    #[arg(long)]
    aliases: bool,

    /// A game of the assignment, built in or by its path; repeat it for more [default: the three built-in ones]
    #[arg(long, value_name = "GAME")]
    game: Vec<GameSpec>,

    /// The encoding of any names that are not UTF-8, such as shift_jis
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    encoding: Option<&'static Encoding>,

    /// Importing runs no bot, so this changes nothing. It lets a script pass it to every step
    #[arg(long, hide = true)]
    no_sandbox: bool,
}

/// Grade every student by the rubric, and write their feedback
#[derive(Args)]
#[command(after_help = "Examples:
  umatobi class grade class
  umatobi class grade class --gradebook export.csv --column 'Homework 3'
  umatobi class grade class --only 'Ada Example'")]
struct Grade {
    /// A folder that `class import` wrote
    dir: PathBuf,

    /// Also fill in a copy of this export of your gradebook, or Moodle grading worksheet
    #[arg(long, value_name = "CSV")]
    gradebook: Option<PathBuf>,

    /// The heading of the gradebook's column for the grades [default: the rubric's title, or Grade]
    #[arg(long, value_name = "HEADING", requires = "gradebook")]
    column: Option<String>,

    /// The gradebook's encoding if it is not Unicode, such as windows-1252
    #[arg(long, value_name = "NAME", value_parser = encoding, requires = "gradebook")]
    encoding: Option<&'static Encoding>,

    /// Play every bot again, even those that have not changed
    #[arg(long)]
    fresh: bool,

    /// Play and grade only this student again, by id or name, and keep the other grades; may be repeated
    #[arg(long, value_name = "STUDENT", conflicts_with = "fresh")]
    only: Vec<String>,
    /// Only play the games of the I-th of N parts of the class. Grading afterwards finds them
    #[arg(long, value_name = "I/N", conflicts_with_all = ["fresh", "only", "gradebook"])]
    shard: Option<Shard>,

    #[command(flatten)]
    machine: MachineFlags,
}

/// Grade one submission into Gradescope's results.json
#[derive(Args)]
#[command(
    after_help = "Example:\n  umatobi class gradescope bot.py --rubric class/rubric.toml --out results.json"
)]
struct Gradescope {
    /// One student's file, folder or zip
    submission: PathBuf,

    /// A rubric, such as `class import` writes
    #[arg(long, value_name = "FILE")]
    rubric: PathBuf,

    /// Where to write the results [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,

    #[command(flatten)]
    machine: MachineFlags,
}

fn encoding(name: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(name.as_bytes())
        .ok_or("give a name such as windows-1252, windows-1251, shift_jis, gbk or euc-kr")
}

impl Class {
    pub fn execute(self, terminal: &'static Terminal) -> Result<()> {
        match self.step {
            Step::Kit(step) => step.execute(terminal),
            Step::Import(step) => step.execute(terminal),
            Step::Grade(step) => step.execute(terminal),
            Step::Gradescope(step) => step.execute(terminal),
        }
    }
}

impl Kit {
    fn execute(self, terminal: &'static Terminal) -> Result<()> {
        let Kit { dir, out, share, lang, starter, machine } = &self;
        let request =
            kit::KitRequest { class: dir, out, share, starter: starter.as_deref(), language: (*lang).into() };
        terminal.print(&kit::pack(&request, &machine.open(terminal)?)?)
    }
}

impl Import {
    fn execute(self, terminal: &'static Terminal) -> Result<()> {
        terminal.on_interruption("Run the same command again to finish the import.");
        let Import { download, out, aliases, game, encoding, .. } = &self;
        let session = &|| MachineFlags::DEFAULT.open(terminal);
        let request = import::ImportRequest {
            download,
            out,
            session,
            aliases: *aliases,
            games: game,
            encoding: *encoding,
        };
        let (class, account) = import::import(&request, terminal)?;
        terminal.print(&account)?;
        let word = |path: &PathBuf| shell_word(&path.to_string_lossy()).into_owned();
        terminal.note(&format!(
            "\n{} has a row for each. Look over {}, and then:\n  umatobi class grade {}\n  umatobi run {}",
            class.file("submissions.csv").display(),
            class.file("rubric.toml").display(),
            word(out),
            word(&class.file("class.toml")),
        ));
        Ok(())
    }
}

impl Grade {
    fn execute(self, terminal: &'static Terminal) -> Result<()> {
        terminal.on_interruption("Finished games are kept: run the same command again to continue.");
        if let Some(shard) = self.shard {
            return grade_class::play_shard(&self.dir, shard, &confined(self.machine, terminal)?);
        }
        let request = grade_class::GradeRequest {
            class: &self.dir,
            gradebook: self.gradebook.as_deref(),
            column: self.column.as_deref(),
            encoding: self.encoding,
            fresh: self.fresh,
            only: &self.only,
        };
        grade_class::grade(&request, &confined(self.machine, terminal)?)
    }
}

impl Gradescope {
    fn execute(self, terminal: &'static Terminal) -> Result<()> {
        let rubric = Rubric::read(&self.rubric, None)?;
        let results =
            SingleGrade::new(&self.submission, &rubric, &confined(self.machine, terminal)?)?.to_gradescope();
        self.out.map_or_else(|| terminal.print(&results), |path| files::replace(&path, results.as_bytes()))
    }
}

/// Students' code runs only in the full sandbox, unless the teacher says otherwise.
fn confined(machine: MachineFlags, terminal: &'static Terminal) -> Result<Session> {
    let session = machine.open_for_others(terminal)?;
    session.allow_code("a student's bot")?;
    Ok(session)
}
