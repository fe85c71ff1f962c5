//! `umatobi replay`

use std::path::{Path, PathBuf};

use clap::Args;
use umatobi_build::Origin;
use umatobi_commands::replay::{ReplayRequest, Replayed, Row, verify};
use umatobi_commands::tournament::Tournament;
use umatobi_game::{GameId, Seed};
use umatobi_results::Results;
use umatobi_results::report::commands::{replay_command, seed_flag, word};
use umatobi_results::report::page::Reproduction;
use umatobi_system::files::extension;
use umatobi_system::{Console, Result, bail};

use crate::flags::{CourseFlags, MachineFlags};
use crate::show::ShowFlags;
use crate::terminal::Terminal;

/// Play a tournament's game again from its seed, or check a whole results folder
#[derive(Args)]
#[command(after_help = "Examples:
  umatobi replay results/classic leapfrog/7/greedy/random
  umatobi replay tournaments/classic.toml leapfrog/7/greedy/random
  umatobi replay t.toml 'c/1/ada/bob,c,1,ada,bob,first,played,,,1 3 1 3 1 1,'
  umatobi replay tournament.json leapfrog/7/greedy/random
  umatobi replay results/class stones/3/ada/greedy --with ada=new/ada.py
  umatobi replay results/classic stones/9/greedy/random --html game.html
  umatobi replay results/classic --all")]
pub struct Replay {
    /// A results folder, its tournament.json, or a tournament file
    #[arg(value_name = "DIR|FILE")]
    from: PathBuf,

    /// LABEL/ROUND/FIRST/SECOND, as in games.csv, or the game's whole row to compare with
    #[arg(value_name = "ID|ROW", required_unless_present = "all")]
    id: Vec<String>,

    /// Play every logged game again, and compare the CSV files with the journal
    #[arg(long, conflicts_with_all = ["id", "with", "game", "debug", "csv", "html"])]
    all: bool,

    /// Show what was logged, and run no bot
    #[arg(long, conflicts_with_all = ["with", "game", "debug"])]
    from_log: bool,

    /// Let another bot, such as a new version, play under this name
    #[arg(long, value_name = "NAME=SOURCE")]
    with: Vec<String>,

    /// The seed, in place of a tournament file's own
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: Option<Seed>,

    /// The path of a course's game, where the results have no copy of it
    #[arg(long, value_name = "PATH")]
    game: Option<String>,

    #[command(flatten)]
    show: ShowFlags,

    #[command(flatten)]
    machine: MachineFlags,
    #[command(flatten)]
    course: CourseFlags,
}

impl Replay {
    /// Returns whether the replay agrees with the log and the row, where there are such.
    pub fn execute(self, terminal: &'static Terminal) -> Result<bool> {
        self.show.prepare()?;
        let is_listed = self.from.is_file() && extension(&self.from.to_string_lossy()) != "json";
        if is_listed && (self.all || self.from_log || self.game.is_some()) {
            bail!(
                "--all, --from-log and --game are for stored results; give the results folder in place of the file"
            );
        }
        if self.all {
            return verify(
                &self.open_results(terminal)?,
                self.from_log,
                &self.course.apply(self.machine.open_for_others(terminal)?)?,
            );
        }
        // A row that was pasted without quotes arrives as several words.
        let (id, row) = Row::read(&self.id.join(" "))?;
        let request = ReplayRequest {
            id: &id,
            row: row.as_ref(),
            with: &self.with,
            game: self.game.as_deref(),
            debug: self.show.debug.as_deref(),
            is_for_page: self.show.html.is_some(),
        };
        let session = self.course.apply(self.machine.open_for_others(terminal)?)?;
        let (replayed, anonymous): (Replayed, bool) = if is_listed {
            let tournament = Tournament::read(&self.from)?;
            (request.play_listed(&tournament, self.seed.as_ref(), &session)?, tournament.anonymous)
        } else {
            let results = self.open_results(terminal)?;
            let replayed = if self.from_log {
                request.logged(&results, &session)?
            } else {
                request.play_stored(&results, &session)?
            };
            (replayed, results.manifest.anonymous)
        };
        self.show.show(
            &replayed.game,
            self.reproduction(&request, &replayed.game.id)?,
            anonymous,
            terminal,
        )?;
        Ok(request.judge(&replayed, terminal))
    }

    fn open_results(&self, terminal: &Terminal) -> Result<Results> {
        let results =
            if self.from.is_file() { Results::of_manifest(&self.from)? } else { Results::open(&self.from)? };
        if self.seed.as_ref().is_some_and(|seed| *seed != results.manifest.seed) {
            bail!("a results folder has its own seed; drop --seed, or give the tournament file");
        }
        for damage in results.journal.damage() {
            terminal.warn(&damage);
        }
        Ok(results)
    }

    /// This same command, as it is given in the results folder or beside the file. A page may be
    /// published, so it does not say where that is.
    fn reproduction(&self, request: &ReplayRequest, id: &GameId) -> Result<Reproduction> {
        let real = |path: &Path| path.canonicalize().unwrap_or(path.to_owned());
        let from = real(&self.from);
        let (folder, name, directions) = match (from.parent(), from.file_name()) {
            (Some(folder), Some(name)) if from.is_file() => {
                (folder, Path::new(name), "beside the tournament's file")
            }
            _ => (&*from, Path::new("."), "in the results folder"),
        };
        let relative =
            |path: &Path| Path::new(".").join(pathdiff::diff_paths(path, folder).unwrap_or_default());
        let mut command = replay_command(name, id, !self.machine.no_sandbox);
        command.extend(self.seed.iter().map(|seed| format!(" {}", seed_flag(seed))));
        for (seat, bot) in request.replacements(id)? {
            let source = match &bot.origin {
                Origin::Path(path) => format!("{}:{}", relative(path).display(), bot.options),
                _ => bot.agent().map(|agent| agent.to_string()).unwrap_or_default(),
            };
            command +=
                &format!(" --with {}", word(&format!("{}={}", id.names[seat], source.trim_end_matches(':'))));
        }
        let game = self.game.iter().map(|game| relative(&real(Path::new(game))));
        command.extend(game.map(|game| format!(" --game {}", word(&game.to_string_lossy()))));
        if self.from_log {
            command += " --from-log";
        }
        Ok(Reproduction { directions, command })
    }
}
