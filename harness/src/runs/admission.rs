//! Decides who plays what. Whatever a results folder has already decided, stands.

use std::collections::{BTreeMap, HashMap};

use super::Session;
use super::entries::{self, Candidate, Taken};
use crate::arena::{GameSetup, Usage, Verdict};
use crate::bots::BuiltBot;
use crate::error::{Error, Result};
use crate::results::{BotCopy, BotRecord, LockedFolder, Logs, Manifest};
use crate::text::{joined, quoted};
use crate::tournament::Tournament;

pub(super) struct Admitted {
    /// Every bot that could be built.
    pub bots: HashMap<String, BuiltBot>,
    /// What each trial measured, by label and bot number.
    pub measured: Vec<(String, usize, Usage)>,
}

/// Fills in each entrant's copy and verdicts. `taken` is in the order of the bots.
pub(super) fn admit(
    manifest: &mut Manifest,
    earlier: Option<&Manifest>,
    tournament: &Tournament,
    taken: &[Taken],
    claim: &LockedFolder,
    logs: &Logs,
    session: Session,
) -> Result<Admitted> {
    let mut bots =
        earlier.map_or(Ok(HashMap::new()), |earlier| inherit(manifest, earlier, claim, session))?;
    let labels: Vec<String> = manifest.games.keys().cloned().collect();
    let is_settled = |entrant: &BotRecord| {
        entrant.games.len() == labels.len() && !entrant.games.values().any(Verdict::plays)
    };

    let unbuilt = manifest
        .bots
        .iter_mut()
        .zip(taken)
        .filter(|((name, entrant), _)| !bots.contains_key(*name) && !is_settled(entrant));
    let (unbuilt, taken): (Vec<_>, Vec<&Taken>) = unbuilt.unzip();
    let mut copies: HashMap<String, BotCopy> = HashMap::new();
    let mut explanations = HashMap::new();
    for ((name, entrant), built) in
        unbuilt.into_iter().zip(entries::build(&taken, tournament.limits, false, session)?)
    {
        match built {
            Ok(bot) => {
                if !copies.contains_key(&entrant.hash) {
                    copies.insert(entrant.hash.clone(), claim.store(&bot)?);
                }
                entrant.copy = copies.get(&entrant.hash).cloned();
                bots.insert(name.clone(), BuiltBot { options: entrant.options.clone(), ..bot });
            }
            Err(unfit) => {
                logs.note(name, "left out", &format!("{}\n{}", unfit.reason, unfit.output));
                entrant.games = labels.iter().map(|label| (label.clone(), Verdict::from(&unfit))).collect();
                explanations.insert(name.clone(), unfit.to_string());
            }
        }
    }
    let measured = hold_trials(manifest, &bots, tournament, logs, session)?;
    warn(manifest, &explanations, session);
    Ok(Admitted { bots, measured })
}

/// Takes over the copies of unchanged bots, and their verdicts under unchanged conditions.
fn inherit(
    manifest: &mut Manifest,
    earlier: &Manifest,
    claim: &LockedFolder,
    session: Session,
) -> Result<HashMap<String, BuiltBot>> {
    let same_terms = (earlier.limits, earlier.sandbox.wanted) == (manifest.limits, manifest.sandbox.wanted);
    let (mut bots, mut restored) = (HashMap::new(), HashMap::new());
    for (name, entrant) in &mut manifest.bots {
        let Some(old) = earlier.bots.get(name).filter(|old| old.hash == entrant.hash) else { continue };
        if same_terms && old.options == entrant.options {
            let unchanged = |label: &String| manifest.games.get(label) == earlier.games.get(label);
            entrant.games.extend(old.games.clone().into_iter().filter(|(label, _)| unchanged(label)));
        }
        let Some(copy) = old.copy.as_ref().filter(|_| earlier.sandbox.wanted == manifest.sandbox.wanted)
        else {
            continue;
        };
        if !restored.contains_key(&old.hash) {
            restored.insert(&old.hash, claim.restore(copy, "", session.host)?);
        }
        if let Some(bot) = &restored[&old.hash] {
            entrant.copy = Some(copy.clone());
            bots.insert(name.clone(), BuiltBot { options: entrant.options.clone(), ..bot.clone() });
        }
    }
    Ok(bots)
}

fn hold_trials(
    manifest: &mut Manifest,
    bots: &HashMap<String, BuiltBot>,
    tournament: &Tournament,
    logs: &Logs,
    session: Session,
) -> Result<Vec<(String, usize, Usage)>> {
    let events: Vec<GameSetup> = manifest.games.keys().map(|label| manifest.event(label)).collect();
    let (mut numbers, mut candidates) = (Vec::new(), Vec::new());
    let entrants = manifest.bots.clone();
    for (number, (name, entrant)) in entrants.iter().enumerate() {
        for event in events.iter().filter(|event| !entrant.games.contains_key(&event.label)) {
            numbers.push(number);
            candidates.push(Candidate { name, hash: &entrant.hash, bot: &bots[name], event });
        }
    }
    let mut measured = Vec::new();
    for ((number, candidate), trial) in
        numbers.into_iter().zip(&candidates).zip(entries::try_out(&candidates, logs, session)?)
    {
        let (entry, label) = (&tournament.bots[candidate.name], &candidate.event.label);
        if let Verdict::LeftOut { reason } = &trial.verdict
            && trial.refused_options
            && !entry.options.is_empty()
        {
            return Err(Error::input(format!(
                "the options of {} are wrong: {reason}\n --> {}",
                quoted(candidate.name),
                entry.place
            )));
        }
        manifest
            .bots
            .entry(candidate.name.to_owned())
            .and_modify(|entrant| drop(entrant.games.insert(label.clone(), trial.verdict)));
        measured.push((label.clone(), number, trial.usage));
    }
    Ok(measured)
}

fn warn(manifest: &Manifest, explanations: &HashMap<String, String>, session: Session) {
    for (name, entrant) in &manifest.bots {
        let mut labels_by_remark: BTreeMap<Option<&String>, Vec<&str>> = BTreeMap::new();
        for (label, verdict) in &entrant.games {
            match verdict {
                Verdict::Ok { reproducible: true } => {}
                Verdict::Ok { reproducible: false } => labels_by_remark.entry(None).or_default().push(label),
                Verdict::LeftOut { reason } => labels_by_remark.entry(Some(reason)).or_default().push(label),
            }
        }
        for (reason, labels) in labels_by_remark {
            let (bot, labels) = (quoted(name), joined(labels, ", "));
            session.progress.warn(&match reason {
                Some(reason) => format!("{bot} is left out of {labels}: {}", explanations.get(name).unwrap_or(reason)),
                None => format!(
                    "{bot} is not reproducible in {labels}: a clock, its own generator or earlier games steer it. It plays on, but its games may not replay"
                ),
            });
        }
    }
}
