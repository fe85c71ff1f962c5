//! `umatobi replay`

use std::path::{Path, PathBuf};

use clap::Args;

use super::context::{Context, Machine};
use super::flags;
use super::show::ShowFlags;
use super::{Console, Status};
use crate::arena::{Contender, GameSetup, Verdict};
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::files;
use crate::games::Seed;
use crate::report::privacy::published_record;
use crate::report::{TABLES, derive, page, summary};
use crate::results::Results;
use crate::runs::exhibition::{self, Exhibit};
use crate::runs::{Progress, prepare_one, replay};
use crate::text::{counted, grouped, printable, quoted};
use crate::tournament::{BotSource, GameId, Tournament, names};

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
    machine: Machine,
}

impl Replay {
    pub fn execute(self, console: &'static Console) -> Result<Status> {
        self.html.as_deref().map_or(Ok(()), check_page_path)?;
        match &self.id {
            Some(id) if self.from.is_file() && !self.from_log => self.by_file(id, console),
            _ if self.from.is_file() => Err(Error::input(
                "--all and --from-log read logged games; give the results folder in place of the file",
            )),
            id => {
                let results = Results::open(&self.from)?;
                if self.seed.as_ref().is_some_and(|seed| *seed != results.manifest.seed) {
                    return Err(Error::input(
                        "a results folder has its own seed; drop --seed, or give the tournament file",
                    ));
                }
                results.journal.damage().for_each(|damage| console.warn(&damage));
                id.as_ref().map_or_else(
                    || self.check_all(&results, console),
                    |id| self.by_folder(&results, id, console),
                )
            }
        }
    }

    fn by_folder(&self, results: &Results, id: &GameId, console: &'static Console) -> Result<Status> {
        let logged = replay::logged(results, id)?;
        if self.from_log {
            self.present(&logged, results.manifest.anonymous, console)?;
            return Ok(Status::Done);
        }
        let context = self.machine.open(console)?;
        let options = logged.id.names.each_ref().map(|name| results.manifest.bots[name].given_options());
        let restore = |name: &str, _| replay::restore(results, name, &context.host);
        let again = self.play(&logged.event, &logged.id, options, &context, restore)?;
        self.present(&again, results.manifest.anonymous, console)?;

        let Some(difference) =
            replay::difference(logged.record(), again.record(), logged.event.spec.opening())
        else {
            console.note("The replay matches the log.");
            return Ok(Status::Done);
        };
        if !self.with.is_empty() {
            // That is what a changed bot is for.
            console.note(&format!("With the changed bot, {difference}."));
            return Ok(Status::Done);
        }
        let is_unsteady = |name: &&String| {
            results.manifest.bots[*name].games[&logged.id.label] == Verdict::Ok { reproducible: false }
        };
        let cause = logged
            .id
            .names
            .iter()
            .find(is_unsteady)
            .map(|name| format!(" {} is not reproducible.", quoted(name)));
        console.warn(&format!("{difference}.{} --from-log shows the logged game", cause.unwrap_or_default()));
        Ok(Status::Failed)
    }

    fn by_file(&self, id: &GameId, console: &'static Console) -> Result<Status> {
        let tournament = Tournament::read(&self.from)?;
        let seed = self.seed.clone().or(tournament.seed.clone()).ok_or_else(|| {
            Error::input("this file has no seed, so its run drew one; use `umatobi replay DIR ID` on the results folder, or give --seed")
        })?;
        let (label, spec) = names::pick("game label", &id.label, &tournament.games).map_err(Error::input)?;
        let [first, second] =
            id.names.each_ref().map(|name| names::pick("bot", name, &tournament.bots).map_err(Error::input));
        let names = [first?.0.clone(), second?.0.clone()];
        if names[0] == names[1] {
            return Err(Error::input("a bot never meets itself; copy an id from games.csv"));
        }
        let event = GameSetup { label: label.clone(), spec: spec.clone(), seed, limits: tournament.limits };
        let context = self.machine.open(console)?;
        let options = names.each_ref().map(|name| tournament.bots[name].given_options());
        let build = |name: &str, debugged| {
            prepare_one(
                name,
                &tournament.bots[name],
                tournament.file.as_deref(),
                event.limits,
                debugged,
                context.session(),
            )
        };
        let id = GameId { label: label.clone(), round: id.round, names: names.clone() };
        self.present(&self.play(&event, &id, options, &context, build)?, tournament.anonymous, console)?;
        Ok(Status::Done)
    }

    fn present(&self, exhibit: &Exhibit, anonymous: bool, console: &Console) -> Result<()> {
        let Some(path) = &self.html else { return self.show.show(exhibit, console) };
        // The page may be published, so it does not say where the results are kept.
        let from = if self.from.is_dir() { "." } else { "FILE" };
        let command = summary::replay_command(Path::new(from), &exhibit.id);
        let record = published_record(exhibit.record(), anonymous);
        files::replace(path, page::game(&exhibit.event, &exhibit.id, record, command)?.as_bytes())?;
        console.note(&format!("The game's page is {}", path.display()));
        if self.show.csv { self.show.show(exhibit, console) } else { Ok(()) }
    }

    /// `original` gives a bot that `--with` does not replace.
    fn play(
        &self,
        event: &GameSetup,
        id: &GameId,
        options: [&str; 2],
        context: &Context,
        original: impl Fn(&str, bool) -> Result<crate::bots::BuiltBot>,
    ) -> Result<Exhibit> {
        let (stand_ins, debugged) = (self.stand_ins(&id.names, options)?, self.show.debugged(&id.names)?);
        let contender = |seat: usize| {
            let (name, debugged) = (&id.names[seat], debugged[seat]);
            let bot = match &stand_ins[seat] {
                Some(entry) => prepare_one(name, entry, None, event.limits, debugged, context.session())?,
                None => original(name, debugged)?,
            };
            crate::error::Result::<_>::Ok(Contender::new(name, bot).debugged(debugged))
        };
        exhibition::play(event, id.round, [contender(0)?, contender(1)?], context.session())
    }

    fn stand_ins(&self, names: &[String; 2], options: [&str; 2]) -> Result<[Option<BotSource>; 2]> {
        let mut stand_ins = [None, None];
        for text in &self.with {
            // Names and sources may both hold `=`, so each one is tried as the divider.
            let mut splits = text.match_indices('=').map(|(at, _)| {
                names::find("bot in this game named", &text[..at], names.iter().map(String::as_str))
                    .map(|seat| (seat, &text[at + 1..]))
            });
            let found = splits.clone().find(Result::is_ok).or(splits.next());
            let (seat, source) = found
                .unwrap_or_else(|| Err(format!("write --with NAME=SOURCE, not {}", quoted(text))))
                .map_err(Error::input)?;
            stand_ins[seat] = Some(flags::entry(source)?.inheriting(options[seat]));
        }
        Ok(stand_ins)
    }

    fn check_all(&self, results: &Results, console: &'static Console) -> Result<Status> {
        let context = self.machine.open(console)?;
        let mut findings: Vec<String> = results
            .journal
            .damage()
            .map(|damage| format!("{damage}; `umatobi run` plays its games again"))
            .collect();
        let mut report = String::new();
        if !self.from_log {
            let comparison = replay::all(results, context.session())?;
            let games = counted(comparison.games, "game");
            match comparison.differing {
                0 => report += &format!("Replayed {games}, and all match the log.\n"),
                differing => {
                    findings.push(format!("{} of {games} came out differently, such as:", grouped(differing)))
                }
            }
            findings.extend(comparison.examples.into_iter().map(|(_, example)| format!("  {example}")));
        }

        let fresh = context.host.folder()?;
        let summary = derive(results, fresh.path(), self.machine.jobs.count(), &|_| {})?;
        let content =
            |path: PathBuf| path.is_file().then(|| Digest::new("table").file(&path).ok().map(Digest::finish));
        let stale =
            TABLES.iter().filter(|name| content(self.from.join(name)) != content(fresh.path().join(name)));
        let stale: Vec<String> = stale
            .map(|name| format!("{name} no longer matches the journal; `umatobi report` restores it"))
            .collect();
        if stale.is_empty() {
            report += "The CSV files match the journal.\n";
        }
        findings.extend(stale);
        report.extend(findings.iter().chain(&summary.partial()).map(|line| printable(line) + "\n"));
        console.out(&report)?;
        Ok(if findings.is_empty() { Status::Done } else { Status::Failed })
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
