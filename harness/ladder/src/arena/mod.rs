//! Keeps the ladder's results folder: enters each new version, plays rated games a few seconds at a time, and counts
//! them. Only games between the versions that play now count, as in any tournament that is brought up to date.

mod entries;
mod estimates;
mod games;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use umatobi_classroom::Class;
use umatobi_classroom::collect::collect;
use umatobi_classroom::practice::Estimate;
use umatobi_commands::publish::publish;
use umatobi_results::report::Summary;
use umatobi_results::{Folder, Journal, Key, LockedFolder, Manifest, Results, Usages, Writer};
use umatobi_system::parallel::lock;
use umatobi_system::{Result, Session};

use crate::history::Point;
use crate::ladder::{Entry, Ladder, Snapshot};
use crate::transcript::Transcript;

const RETRY_AFTER: Duration = Duration::from_secs(2);
const OPEN: &str =
    "This ladder is open, and any tables here are out of date. Close it on the teacher's page.";

pub struct Arena<'a> {
    ladder: &'a Ladder,
    folder: LockedFolder,
    /// It leaves a core free, so that no check waits for a long game.
    session: Session,
    transcript: &'static Transcript,
    /// There is none until the first bots have been entered.
    manifest: Option<Manifest>,
    bots: HashMap<String, Entry>,
    usages: Usages,
    /// One that has failed is dropped, so that the next games go to a new file.
    writer: Option<Writer>,
    /// How often a pair was to play, and the course's own code failed.
    failures: HashMap<Key, u32>,
    /// The last point of each team's history.
    points: HashMap<usize, Point>,
    /// The grades to expect that have been begun, each with its upload's number, by team.
    estimates: HashMap<usize, (u32, Estimate)>,
    /// How much longer the grades to expect have taken than rated games, so that the two share the time.
    grading_lead: Duration,
    /// Whether the snapshot has the versions that play now, and all their games.
    is_counted: bool,
    has_played_all: bool,
}

impl<'a> Arena<'a> {
    pub fn new(ladder: &'a Ladder, folder: LockedFolder) -> Self {
        let transcript = Transcript::new();
        Arena {
            session: Session {
                jobs: ladder.session.jobs.max(2) - 1,
                console: transcript,
                ..ladder.session.clone()
            },
            usages: Usages::load(&folder),
            ladder,
            folder,
            transcript,
            manifest: None,
            bots: HashMap::new(),
            writer: None,
            failures: HashMap::new(),
            points: HashMap::new(),
            estimates: HashMap::new(),
            grading_lead: Duration::ZERO,
            is_counted: false,
            has_played_all: false,
        }
    }

    pub fn run(mut self) {
        loop {
            let may_work = self.manifest.is_none() || self.ladder.queue.is_idle();
            let outcome = if may_work { self.step() } else { Ok(false) };
            self.transcript.take();
            match may_work.then(|| self.ladder.report("The ladder has to wait", outcome)) {
                Some(Some(true)) => {}
                Some(None) => std::thread::sleep(RETRY_AFTER),
                _ => self.ladder.queue.wait_for_news(),
            }
        }
    }

    /// Does the next piece of work, and returns whether there was any.
    fn step(&mut self) -> Result<bool> {
        self.ladder.calendar();
        let is_closed = self.ladder.is_closed();
        let is_published = || self.ladder.is_published.load(Ordering::Relaxed);
        if self.enter_new_versions()? || is_published() && !is_closed {
            // A new version's first rating goes before its grade.
            self.grading_lead = self.grading_lead.max(Duration::from_nanos(1));
            (self.is_counted, self.has_played_all) = (false, false);
            self.ladder.is_published.store(false, Ordering::Relaxed);
        }
        if !self.is_counted {
            self.count()?;
            self.folder.mark_partial(Some(OPEN))?;
        }
        let started = Instant::now();
        let may_grade = (self.has_played_all || self.grading_lead.is_zero()) && is_closed == is_published();
        if let Some((team, upload)) = may_grade.then(|| self.next_to_grade()).flatten() {
            let graded = self.grade(team, upload);
            self.grading_lead = if self.has_played_all { Duration::ZERO } else { started.elapsed() };
            graded?;
        } else if !self.has_played_all {
            self.is_counted = false;
            let played = self.play(is_closed);
            self.count()?;
            self.has_played_all = !played?;
            self.grading_lead = self.grading_lead.saturating_sub(started.elapsed());
        } else if is_closed && !is_published() {
            publish(self.folder.path(), false, Some(self.ladder.setups.clone()), &self.session)?;
            collect(&mut Class::open(&self.ladder.class)?, self.session.console)?;
            self.ladder.is_published.store(true, Ordering::Relaxed);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Counts the journal's games, and shows the pages what they come to.
    fn count(&mut self) -> Result<()> {
        let earlier = lock(&self.ladder.snapshot).clone();
        let journal = match earlier {
            Some(earlier) => {
                let mut wanted = HashSet::new();
                for (schedule, counts) in earlier.results.manifest.schedules().zip(&earlier.summary.counts) {
                    wanted.extend(counts.pairs.iter().map(|pair| schedule.key(pair.bots)));
                }
                earlier.results.journal.continued(|key| wanted.contains(key))?
            }
            None => Journal::load(&self.folder.journal())?.mend()?,
        };
        let manifest = self.manifest.clone().expect("the bots have been entered");
        let results = Results { folder: Folder::clone(&self.folder), manifest, journal };
        let summary = Summary::of(&results, &self.ladder.setups)?;
        let snapshot = Arc::new(Snapshot { results, summary, bots: self.bots.clone() });
        *lock(&self.ladder.snapshot) = Some(Arc::clone(&snapshot));
        self.is_counted = true;
        for (index, team) in self.ladder.teams.iter().enumerate() {
            let is_news =
                |point: &Point| self.points.get(&index).is_none_or(|last| point.is_news_after(last));
            if let Some(point) = snapshot.point(&team.alias).filter(is_news) {
                self.ladder.history(index).add(&point)?;
                self.points.insert(index, point);
            }
        }
        Ok(())
    }
}
