//! Every bot plays the same deals against the same panel, under the same name.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use umatobi_sdk::{Outcome, Seat};

use super::transcript::{Sitting, Transcript};
use crate::arena::{Arena, Contender, Silence, Trial, Verdict};
use crate::bots::BuiltBot;
use crate::classroom::Rubric;
use crate::classroom::intake::{Files, probe};
use crate::classroom::rubric::PANEL;
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::games::Records;
use crate::runs::{Candidate, Session, prepare, prepare_one, try_out};
use crate::text::quoted;
use crate::tournament::{BotSource, GameNumber, Origin};
use crate::{files, parallel};

/// Random streams are derived from names, so every bot has this one.
const NAME: &str = "student";

pub struct Exam<'a> {
    rubric: &'a Rubric,
    session: Session<'a>,
    /// The folder of transcripts.
    archive: &'a Path,
    /// All that a transcript depends on but the bot. Weights are not among it.
    conditions: Digest,
    /// The bots that have yet to play, by the file for their transcript.
    waiting: BTreeMap<PathBuf, BotSource>,
}

/// Stands for a bot that was entered. Bots that are the same share one transcript.
pub struct Ticket(PathBuf);

impl Ticket {
    pub fn transcript(&self) -> Result<Transcript> {
        Transcript::load(&self.0)
            .ok_or_else(|| Error::machine(format!("cannot read {}; grade again", self.0.display())))
    }
}

impl<'a> Exam<'a> {
    pub fn new(rubric: &'a Rubric, archive: &'a Path, session: Session<'a>) -> Result<Exam<'a>> {
        files::make_folder(archive)?;
        let terms = format!("{} {:?} {}", rubric.rounds, rubric.limits, session.host.sandbox());
        let conditions = rubric.events.iter().fold(
            Digest::new("umatobi exam").field(env!("CARGO_PKG_VERSION")).field(terms),
            |digest, event| {
                digest.field(&event.label).field(event.spec.to_string()).field(event.seed.as_str())
            },
        );
        Ok(Exam { rubric, session, archive, conditions, waiting: BTreeMap::new() })
    }

    pub fn enter(&mut self, bot: &Files) -> Result<Ticket> {
        let file = self.archive.join(self.conditions.clone().field(bot.hash()).hex());
        if !self.waiting.contains_key(&file) && Transcript::load(&file).is_none() {
            self.waiting.insert(file.clone(), self.entry(bot)?);
        }
        Ok(Ticket(file))
    }

    fn entry(&self, bot: &Files) -> Result<BotSource> {
        let folder = self.session.host.folder()?.keep();
        bot.write(&folder)?;
        Ok(BotSource { origin: Origin::Path(folder), options: String::new(), place: String::new() })
    }

    /// Plays the bots that have no transcript yet, and returns how many they were.
    pub fn hold(self) -> Result<usize> {
        let Exam { rubric, session, .. } = self;
        if self.waiting.is_empty() {
            return Ok(0);
        }
        self.check_crates()?;
        let prepared =
            prepare(&self.waiting.values().collect::<Vec<_>>(), None, rubric.limits, false, session)?;
        let (mut built, mut candidates) = (Vec::new(), Vec::new());
        for (file, prepared) in self.waiting.keys().zip(&prepared) {
            match &prepared.bot {
                Ok(bot) => {
                    built.push((file, bot));
                    candidates.extend(rubric.events.iter().map(|event| Candidate {
                        name: NAME,
                        hash: &prepared.hash,
                        bot,
                        event,
                    }));
                }
                Err(unfit) => Transcript::failed(unfit.reason.clone(), unfit.output.clone()).save(file)?,
            }
        }
        let trials = try_out(&candidates, &Silence, session)?;

        let (panel, jobs) = (self.panel()?, Arena::affordable(session.jobs));
        session.progress.begin("Grading", built.len() as u64);
        let played = parallel::share(built.iter().zip(trials.chunks(rubric.events.len())), jobs, |queue| {
            while let Some((&(file, bot), trials)) = queue.take() {
                // An arena for each bot: no classmate's worker is left to take its memory.
                self.sit(&mut Arena::new(session.host, &Silence, jobs, None), bot, trials, &panel)?
                    .save(file)?;
                session.progress.advance(1);
            }
            Ok(())
        });
        session.progress.end();
        played.map(|()| self.waiting.len())
    }

    /// A mistake in the teacher's list must not be held against the students who rely on it.
    fn check_crates(&self) -> Result<()> {
        let Exam { rubric, session, .. } = *self;
        if rubric.crates.is_empty() {
            return Ok(());
        }
        let built = prepare(&[&self.entry(&probe(&rubric.crates))?], None, rubric.limits, false, session)?
            .remove(0)
            .bot;
        built
            .map(drop)
            .map_err(|unfit| Error::input(format!("the rubric's [crates] are wrong: with them, {unfit}")))
    }

    fn panel(&self) -> Result<Vec<BuiltBot>> {
        let prepare = |agent| {
            prepare_one(NAME, &BotSource::builtin(agent), None, self.rubric.limits, false, self.session)
        };
        PANEL.into_iter().map(prepare).collect()
    }

    fn sit(
        &self,
        arena: &mut Arena,
        bot: &BuiltBot,
        trials: &[Trial],
        panel: &[BuiltBot],
    ) -> Result<Transcript> {
        let mut transcript = Transcript::default();
        for (event, trial) in self.rubric.events.iter().zip(trials) {
            let mut student = Contender::new(NAME, bot.clone());
            match &trial.verdict {
                Verdict::Ok { reproducible } => student.reproducible = *reproducible,
                Verdict::LeftOut { reason } => {
                    transcript.labels.push(Err(reason.clone()));
                    continue;
                }
            }
            let mut games = Vec::new();
            for (agent, opponent) in PANEL.iter().zip(panel) {
                let opponent = Contender::new(agent.name(), opponent.clone());
                let records = arena.collect(event, [&student, &opponent], 0..2 * self.rubric.rounds)?;
                require_fair(&records, agent.name(), &event.label)?;
                games.push(records);
            }
            transcript.labels.push(Ok(Sitting::new(student.reproducible, &games)));
            arena.dismiss_all();
        }
        Ok(transcript)
    }
}

/// A win that one of our own agents gave away would be a grade by luck.
fn require_fair(records: &Records, agent: &str, label: &str) -> Result<()> {
    let given_away = (0..).map(GameNumber).zip(records.iter()).find(|(number, record)| {
        record.ending.is_forfeit() && record.outcome == Outcome::Win(number.seated(Seat::BOTH)[0])
    });
    given_away.map_or(Ok(()), |(_, record)| {
        Err(Error::input(format!(
            "the panel's {agent} forfeits {}, as it {}; raise the rubric's [limits]",
            quoted(label),
            record.detail
        )))
    })
}
