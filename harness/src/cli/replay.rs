//! `umatobi replay`

use std::path::{Path, PathBuf};

use clap::Args;

use super::flags::{MachineFlags, ShowFlags};
use super::terminal::Terminal;
use crate::error::{Error, Result};
use crate::files;
use crate::games::Seed;
use crate::report::game::Match;
use crate::report::page;
use crate::report::privacy::published_record;
use crate::report::standings::replay_command;
use crate::results::Results;
use crate::runs::Console;
use crate::runs::load::restore_for_drawing;
use crate::runs::replay::{self, Changes};
use crate::tournament::{GameId, Tournament};

/// Play a tournament's game again from its seed, or check a whole results folder
#[derive(Args)]
#[command(after_help = "Examples:
  umatobi replay results/classic leapfrog/7/greedy/random
  umatobi replay tournaments/classic.toml leapfrog/7/greedy/random
  umatobi replay results/class stones/3/ada/greedy --with ada=new/ada.py
  umatobi replay results/classic stones/9/greedy/random --html game.html
  umatobi replay results/classic --all")]
pub struct Replay {
    /// A results folder, or a tournament file
    #[arg(value_name = "DIR|FILE")]
    from: PathBuf,

    /// LABEL/ROUND/FIRST/SECOND, as in games.csv
    #[arg(required_unless_present = "all")]
    id: Option<GameId>,

    /// Play every logged game again, and compare the CSV files with the journal
    #[arg(long, conflicts_with_all = ["id", "with", "debug", "csv", "html"])]
    all: bool,

    /// Show what was logged, and run no bot
    #[arg(long, conflicts_with_all = ["with", "debug"])]
    from_log: bool,

    /// Let another bot, such as a new version, play under this name
    #[arg(long, value_name = "NAME=SOURCE")]
    with: Vec<String>,

    /// The seed, in place of a tournament file's own
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: Option<Seed>,

    /// Write the game as a page to step through, in place of printing it
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    #[command(flatten)]
    show: ShowFlags,

    #[command(flatten)]
    machine: MachineFlags,
}

impl Replay {
    /// Returns whether the replay agrees with the log, where there is one.
    pub fn execute(self, terminal: &'static Terminal) -> Result<bool> {
        self.html.as_deref().map_or(Ok(()), check_page_path)?;
        let changes = Changes { with: &self.with, debug: self.show.debugged()? };
        if self.from.is_file() {
            let id = self.id.as_ref().filter(|_| !self.from_log).ok_or_else(|| {
                Error::input(
                    "--all and --from-log read logged games; give the results folder in place of the file",
                )
            })?;
            let tournament = Tournament::read(&self.from)?;
            let game = replay::from_file(
                &tournament,
                self.seed.as_ref(),
                id,
                &changes,
                &self.machine.open(terminal)?,
            )?;
            return self.present(&game, tournament.anonymous, terminal).map(|()| true);
        }

        let results = Results::open(&self.from)?;
        if self.seed.as_ref().is_some_and(|seed| *seed != results.manifest.seed) {
            return Err(Error::input(
                "a results folder has its own seed; drop --seed, or give the tournament file",
            ));
        }
        results.journal.damage().for_each(|damage| terminal.warn(&damage));
        let Some(id) = &self.id else {
            return replay::verify(&results, self.from_log, &self.machine.open(terminal)?);
        };
        let logged = replay::logged(&results, id)?;
        if self.from_log {
            if logged.setup.spec.course_game().is_some() {
                let round = logged.id.round;
                restore_for_drawing(&results, &logged.setup, round..=round, &self.machine.open(terminal)?);
            }
            return self.present(&logged, results.manifest.anonymous, terminal).map(|()| true);
        }
        let session = self.machine.open(terminal)?;
        let again = replay::from_folder(&results, &logged, &changes, &session)?;
        self.present(&again, results.manifest.anonymous, terminal)?;
        Ok(replay::compare(&results, &logged, &again, &changes, &session))
    }

    /// Prints the game, or writes its page.
    fn present(&self, game: &Match, anonymous: bool, terminal: &Terminal) -> Result<()> {
        let Some(path) = &self.html else { return self.show.show(game, terminal) };
        // The page may be published, so it does not say where the results are kept.
        let command = replay_command(Path::new(if self.from.is_dir() { "." } else { "FILE" }), &game.id);
        let record = published_record(game.record(), anonymous);
        files::replace(
            path,
            page::game(&game.setup, &game.id, record, command, &|cause| terminal.warn_undrawn(cause))?
                .as_bytes(),
        )?;
        terminal.note(&format!("The game's page is {}", path.display()));
        if self.show.csv { self.show.show(game, terminal) } else { Ok(()) }
    }
}

/// A slip of the hand must not replace a tournament file or a table with a page.
fn check_page_path(path: &Path) -> Result<()> {
    let is_page =
        path.extension().is_some_and(|end| ["html", "htm"].iter().any(|page| end.eq_ignore_ascii_case(page)));
    let fault = if path.is_dir() || path.exists() && !is_page {
        "exists, and is not a page"
    } else if path.parent().is_some_and(|folder| !Path::new(".").join(folder).is_dir()) {
        "is in a folder that does not exist"
    } else {
        return Ok(());
    };
    Err(Error::input(format!("{} {fault}; give --html a file such as game.html", path.display())))
}
