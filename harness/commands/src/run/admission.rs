//! Decides which bot plays under which label. A resumed run keeps the copies and the decisions in
//! `tournament.json`, so that it plays the same games.

use std::collections::HashMap;

use umatobi_build::{BuiltBot, SourceCopy};
use umatobi_game::{GameFacts, GameSetup, Usage};
use umatobi_referee::Entrant;
use umatobi_results::{Admission, BotCopy, LockedFolder, LogKind, Logs, Manifest};
use umatobi_system::text::{joined, quoted};
use umatobi_system::{BotError, Error, Fault, Result, Session, bail};

use super::logging::log;
use crate::prepare::{BuildOptions, build_copies, hold_trials, not_reproducible};
use crate::tournament::Tournament;

/// Fills in a new manifest's copies and admissions, step by step.
pub(super) struct Admitter<'a> {
    pub manifest: &'a mut Manifest,
    pub setups: &'a [GameSetup],
    pub tournament: &'a Tournament,
    pub folder: &'a LockedFolder,
    pub logs: &'a Logs,
    pub session: &'a Session,
    /// Every bot that has been restored or built so far, by name.
    pub bots: HashMap<String, BuiltBot>,
}

impl Admitter<'_> {
    /// Takes over the copies of unchanged bots, and their admissions under unchanged conditions.
    /// With `retry`, bots that were left out are tried again, as a missing package may be there by now.
    pub fn inherit(&mut self, earlier: &Manifest, retry: bool) -> Result<()> {
        let Manifest { bots, games, limits, sandbox, python, .. } = &mut *self.manifest;
        if earlier.sandbox.wanted != sandbox.wanted || earlier.python != *python {
            return Ok(());
        }
        let may_restore = !self.session.host.refuses_code()?;
        let mut restored = HashMap::new();
        for (name, record) in bots {
            let Some(old) = earlier.bots.get(name).filter(|old| old.hash == record.hash) else { continue };
            if earlier.limits == *limits && old.options == record.options {
                let unchanged = |label: &String| {
                    games.get(label).map(GameFacts::identity)
                        == earlier.games.get(label).map(GameFacts::identity)
                };
                let kept = old
                    .games
                    .iter()
                    .filter(|(label, admission)| unchanged(label) && (admission.plays() || !retry));
                record.games.extend(kept.map(|(label, admission)| (label.clone(), admission.clone())));
            }
            // A stored copy may have been swapped, so without the sandbox the bot is built from its source.
            let Some(copy) = old.copy.as_ref().filter(|_| may_restore) else { continue };
            if !restored.contains_key(&old.hash) {
                restored.insert(&old.hash, self.folder.restore(copy, "", &self.session.host)?);
            }
            if let Some(bot) = &restored[&old.hash] {
                record.copy = Some(copy.clone());
                self.bots.insert(name.clone(), BuiltBot { options: record.options.clone(), ..bot.clone() });
            }
        }
        Ok(())
    }

    /// Fails if a built-in agent has played a game that it can no longer play, as its games would be lost.
    pub fn require_still_admitted(&self) -> Result<()> {
        for (name, record) in &self.manifest.bots {
            let Some(agent) = self.tournament.bots[name].agent() else { continue };
            for setup in self
                .setups
                .iter()
                .filter(|setup| record.games.get(&setup.label).is_some_and(Admission::plays))
            {
                setup.game.admit(agent).map_err(|error| {
                    Error::input(format!(
                        "{} has played {} here, but now {}. Nothing was changed",
                        quoted(name),
                        quoted(&setup.label),
                        error.reason
                    ))
                })?;
            }
        }
        Ok(())
    }

    /// Builds and stores the bots that may play and have no copy yet. `copies` is in the order of the
    /// bots. Returns, by name, the errors of those that do not build.
    pub fn build(&mut self, copies: &[Result<SourceCopy, BotError>]) -> Result<HashMap<String, BotError>> {
        let Manifest { bots, games, limits, .. } = &mut *self.manifest;
        let unbuilt = bots.iter_mut().zip(copies).filter(|((name, record), _)| {
            !self.bots.contains_key(*name) && (record.plays() || record.games.len() < games.len())
        });
        let (unbuilt, copies): (Vec<_>, Vec<_>) = unbuilt
            .map(|((name, record), copy)| ((name, record), (copy, &*self.tournament.bots[name].options)))
            .unzip();
        let mut stored: HashMap<String, BotCopy> = HashMap::new();
        let mut errors = HashMap::new();
        for ((name, record), built) in
            unbuilt.into_iter().zip(build_copies(&copies, BuildOptions::new(*limits), self.session)?)
        {
            match built {
                Ok(bot) => {
                    if !stored.contains_key(&record.hash) {
                        stored.insert(record.hash.clone(), self.folder.store(&bot)?);
                    }
                    record.copy = stored.get(&record.hash).cloned();
                    self.bots.insert(name.clone(), bot);
                }
                Err(error) => {
                    self.logs.add(
                        name,
                        LogKind::Other,
                        "left out",
                        &format!("{}\n{}", error.reason, error.output),
                    );
                    let left_out = Admission::LeftOut { reason: error.reason.clone() };
                    record.games = games.keys().map(|label| (label.clone(), left_out.clone())).collect();
                    errors.insert(name.clone(), error);
                }
            }
        }
        Ok(errors)
    }

    /// Holds a trial wherever nothing is decided yet. Returns what each trial measured, with the
    /// label's index and the bot's number.
    pub fn try_out(&mut self) -> Result<Vec<(usize, usize, Usage)>> {
        let mut indices = Vec::new();
        let mut entrants = Vec::new();
        for (bot, (name, record)) in self.manifest.bots.iter().enumerate() {
            for (label, setup) in
                self.setups.iter().enumerate().filter(|(_, setup)| !record.games.contains_key(&setup.label))
            {
                indices.push((label, bot));
                entrants.push(Entrant::new(name, self.bots[name].clone(), setup));
            }
        }
        let trials = hold_trials(&entrants, Some(&|output| log(self.logs, output)), self.session)?;
        for (entrant, trial) in entrants.iter().zip(&trials) {
            let admission = match &trial.admission() {
                Ok(reproducible) => Admission::Ok { reproducible: *reproducible },
                Err(BotError { fault: Fault::Options, reason, .. }) if !entrant.bot.options.is_empty() => {
                    let location = &self.tournament.bots[&entrant.name].location;
                    let name = quoted(&entrant.name);
                    bail!("the options of {name} are wrong: {reason}\n --> {location}");
                }
                Err(error) => Admission::LeftOut { reason: error.reason.clone() },
            };
            let record = self.manifest.bots.get_mut(&entrant.name).expect("the player came from here");
            record.games.insert(entrant.setup.label.clone(), admission);
        }
        Ok(indices.into_iter().zip(trials).map(|((label, bot), trial)| (label, bot, trial.usage)).collect())
    }

    /// Warns of every bot that is left out or not reproducible.
    pub fn warn(&self, build_errors: &HashMap<String, BotError>) {
        for (name, record) in &self.manifest.bots {
            for (reason, labels) in record.remarks() {
                let labels = joined(labels, ", ");
                let explained = build_errors.get(name).map(BotError::to_string);
                self.session.console.warn(&match explained.as_deref().or(reason) {
                    Some(reason) => format!("{} is left out of {labels}: {reason}", quoted(name)),
                    None => not_reproducible(name, &labels),
                });
            }
        }
    }
}
