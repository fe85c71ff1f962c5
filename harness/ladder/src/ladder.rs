//! What the server's threads share. All of it can be read again from the class folder.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use jiff::Timestamp;
use umatobi_build::BuiltBot;
use umatobi_classroom::enrolment::{Enrolment, Team};
use umatobi_classroom::practice::Practice;
use umatobi_classroom::term::{Deadline, Term};
use umatobi_classroom::uploads::{Handin, Upload, Uploads};
use umatobi_classroom::{Class, RUBRIC, Rubric};
use umatobi_commands::tournament::Tournament;
use umatobi_game::{GameSetup, Seed};
use umatobi_results::analysis::standings::Standing;
use umatobi_results::report::Summary;
use umatobi_results::report::page::standings::figures;
use umatobi_results::{Contest, Manifest, Results};
use umatobi_system::parallel::lock;
use umatobi_system::text::printable_lines;
use umatobi_system::{Context, Digest, Result, Session, files};

use crate::accounts::Accounts;
use crate::challenges::Challenges;
use crate::history::{History, Point};
use crate::queue::{Job, Queue, Task};
use crate::site::Site;

pub const CHECK: &str = "check.txt";

pub struct Ladder {
    pub class: PathBuf,
    pub site: Site,
    pub session: Session,
    pub teams: Vec<Team>,
    pub accounts: Mutex<Accounts>,
    pub practice: Practice,
    /// The ladder's settings, with the staff's public bots alone, and its games.
    pub tournament: Tournament,
    pub setups: Vec<GameSetup>,
    pub queue: Queue,
    /// There is none until the stored games have been counted.
    pub snapshot: Mutex<Option<Arc<Snapshot>>>,
    /// What the staff must mend, by the work that it holds up.
    pub troubles: Mutex<BTreeMap<String, String>>,
    /// Whether the closed ladder's tables have been written, and its uploads collected.
    pub is_published: AtomicBool,
    enrolment: Enrolment,
    calendar: Mutex<Arc<Calendar>>,
    /// A team's files are changed only under its lock here.
    handins: Vec<Mutex<Handin>>,
    closed_mark: PathBuf,
}

/// The part of the rubric that is read again whenever the teacher saves it.
pub struct Calendar {
    pub term: Term,
    /// Each team's.
    pub deadlines: Vec<Option<Deadline>>,
    pub late_penalty: f64,
    /// Whether every extension is somebody's.
    extensions: Result<()>,
    text: Vec<u8>,
}

impl Calendar {
    fn new(rubric: &Rubric, text: Vec<u8>, enrolment: &Enrolment) -> Arc<Calendar> {
        let (deadlines, extensions) = enrolment.deadlines(&rubric.term);
        Arc::new(Calendar {
            term: rubric.term.clone(),
            deadlines,
            late_penalty: rubric.late_penalty,
            extensions,
            text,
        })
    }
}

/// The ladder at one moment.
pub struct Snapshot {
    pub results: Results,
    pub summary: Summary,
    pub bots: HashMap<String, Entry>,
}

impl Snapshot {
    /// A bot's overall standing, unless it is left out.
    pub fn standing(&self, name: &str) -> Option<&Standing> {
        let bot = self.results.manifest.bots.keys().position(|other| other == name)?;
        self.summary.overall().standings.iter().find(|standing| standing.bot == bot)
    }

    /// There is none before a student's bot has played a whole round.
    pub fn point(&self, name: &str) -> Option<Point> {
        let (standing, upload) = (self.standing(name)?, self.bots.get(name)?.upload?);
        Some(Point {
            at: Timestamp::now(),
            upload,
            games: standing.tally.score().played(),
            figures: figures(standing)?,
        })
    }
}

/// A bot on the ladder.
#[derive(Clone)]
pub struct Entry {
    /// The staff's bots have none.
    pub upload: Option<u32>,
    /// There is none if it no longer builds.
    pub built: Option<BuiltBot>,
    /// The bot's files last as long as this.
    pub session: Session,
}

impl Ladder {
    pub fn open(
        class: &Class,
        rubric: &Rubric,
        enrolment: Enrolment,
        earlier: Option<&Manifest>,
        site: Site,
        session: &Session,
    ) -> Result<Ladder> {
        let (teams, practice) = (enrolment.teams(), Practice::new(rubric, session)?);
        let seed = earlier.map_or_else(Seed::draw, |earlier| Ok(earlier.seed.clone()))?;
        let tournament = Tournament {
            file: rubric.file.clone(),
            rounds: earlier.map_or(rubric.rounds.clamp(20, 1000), |earlier| earlier.rounds),
            contest: Contest::Ladder,
            anonymous: true,
            is_of_class: true,
            games: rubric.games.iter().map(|game| (game.name.clone(), game.value.clone())).collect(),
            bots: practice.rubric.panel.iter().map(|bot| (bot.name.clone(), bot.value.clone())).collect(),
            limits: rubric.limits,
            course: rubric.course.clone(),
            ..Tournament::default()
        };
        let load = |label: &String| tournament.load_game(label, &seed, 1..=tournament.rounds, session);
        let ladder = Ladder {
            class: class.file(""),
            setups: tournament.games.keys().map(load).collect::<Result<_>>()?,
            accounts: Mutex::new(Accounts::open(class, &teams, &rubric.term.assistants, &site)?),
            queue: Queue::new(teams.len(), session.jobs.max(2) - 1),
            calendar: Mutex::new(Calendar::new(rubric, Vec::new(), &enrolment)),
            handins: teams.iter().map(|_| Mutex::default()).collect(),
            closed_mark: class.private("closed"),
            snapshot: Mutex::default(),
            is_published: AtomicBool::default(),
            troubles: Mutex::default(),
            session: session.clone(),
            site,
            teams,
            practice,
            tournament,
            enrolment,
        };
        for team in 0..ladder.teams.len() {
            for upload in ladder.change(team, Uploads::list)?.iter().filter(|upload| upload.passed.is_none())
            {
                ladder.queue.add(Job { team, task: Task::Check, number: upload.number });
            }
            for challenge in ladder
                .challenges(team)
                .latest(usize::MAX)?
                .iter()
                .rev()
                .filter(|challenge| challenge.game.is_none())
            {
                ladder.queue.add(Job { team, task: Task::Challenge, number: challenge.number });
            }
        }
        Ok(ladder)
    }

    pub fn title(&self) -> &str {
        &self.practice.rubric.title
    }

    /// The name of the file with an upload's grade to expect, which another rubric does not share.
    pub fn grade_file(&self) -> String {
        format!("grade-{:.12}.txt", self.practice.terms)
    }

    pub fn team_of(&self, alias: &str) -> Option<usize> {
        self.teams.iter().position(|team| team.alias == alias)
    }

    pub fn uploads(&self, team: usize) -> Uploads {
        Uploads::of(&self.class, &self.teams[team])
    }

    pub fn challenges(&self, team: usize) -> Challenges {
        Challenges(self.uploads(team).0.join("challenges"))
    }

    pub fn history(&self, team: usize) -> History {
        // Ratings in other games cannot share a chart with these.
        let games = self
            .setups
            .iter()
            .map(|setup| setup.game.identity().spec)
            .fold(Digest::new("umatobi history"), Digest::field);
        History(self.uploads(team).0.join(format!("ratings-{:.12}.jsonl", games.hex())))
    }

    pub fn handin(&self, team: usize) -> Handin {
        lock(&self.handins[team]).clone()
    }

    /// Works on a team's files with nobody else at them, and notes what they come to afterwards.
    pub fn change<T>(&self, team: usize, work: impl FnOnce(&Uploads) -> Result<T>) -> Result<T> {
        let (mut handin, uploads) = (lock(&self.handins[team]), self.uploads(team));
        let outcome = work(&uploads);
        let deadline = lock(&self.calendar).deadlines[team];
        *handin = Handin::of(&uploads.list()?, deadline);
        outcome
    }

    pub fn change_upload(&self, team: usize, number: u32, edit: impl FnOnce(&mut Upload)) -> Result<()> {
        self.change(team, |uploads| {
            let mut upload = uploads.get(number)?;
            edit(&mut upload);
            uploads.save(&upload)
        })
    }

    /// While the rubric has a mistake, the calendar from before it stands.
    pub fn calendar(&self) -> Arc<Calendar> {
        let (path, known) = (self.class.join(RUBRIC), Arc::clone(&lock(&self.calendar)));
        let update = || {
            let text = std::fs::read(&path).or_cannot_read(&path)?;
            if text != known.text {
                *lock(&self.calendar) = Calendar::new(&Rubric::read(&path, None)?, text, &self.enrolment);
                (0..self.teams.len()).try_for_each(|team| self.change(team, |_| Ok(())))?;
            }
            Ok(())
        };
        self.report("The rubric's changes are not in force", update());
        let calendar = Arc::clone(&lock(&self.calendar));
        self.report("An extension is not in force", calendar.extensions.clone());
        calendar
    }

    pub fn is_closed(&self) -> bool {
        self.closed_mark.exists()
    }

    pub fn set_closed(&self, is_closed: bool) -> Result<()> {
        if is_closed {
            files::replace_durably(&self.closed_mark, b"")
        } else if self.is_closed() {
            std::fs::remove_file(&self.closed_mark).or_cannot_write(&self.closed_mark)
        } else {
            Ok(())
        }
    }

    /// Tells the staff of a failure until the same work has gone well.
    pub fn report<T>(&self, work: &str, outcome: Result<T>) -> Option<T> {
        let mut troubles = lock(&self.troubles);
        match &outcome {
            Ok(_) => drop(troubles.remove(work)),
            Err(error) => {
                if troubles.insert(work.to_owned(), printable_lines(&error.to_string())).is_none() {
                    self.session.console.note(&format!("{work}: {error}"));
                }
            }
        }
        outcome.ok()
    }

    /// Takes the server's folders out of a text for a student, so that its commands work in a kit.
    pub fn without_folders(&self, text: &str, bot_folder: &Path) -> String {
        let folders = [bot_folder].into_iter().chain(self.practice.private_folders());
        folders.fold(text.to_owned(), |text, folder| text.replace(&format!("{}/", folder.display()), ""))
    }
}
