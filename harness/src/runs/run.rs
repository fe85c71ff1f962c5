//! Plays the games that the schedule wants and the journal lacks.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::HumanDuration;

use super::Session;
use super::admission::admit;
use super::changes::{changes, irreconcilable};
use super::entries::{self, Taken};
use super::work::{self, Lineup};
use crate::arena::Arena;
use crate::error::{Error, Result};
use crate::games::Seed;
use crate::parallel::lock;
use crate::results::{
    BotRecord, Field, Journal, LockedFolder, Logs, Manifest, Pairing, Sandbox, Usages, Writer,
};
use crate::text::{counted, grouped, quoted};
use crate::tournament::{Shard, Tournament};

const SAVE_USAGE_EVERY: Duration = Duration::from_secs(10);

pub struct Request<'a> {
    pub tournament: &'a Tournament,
    pub out: &'a Path,
    /// Whether a folder that holds an earlier version of the tournament may be brought up to date.
    pub update: bool,
    pub shard: Option<Shard>,
}

/// Returns the folder, still claimed, with every one of its games in the journal.
pub fn run(request: &Request, session: Session) -> Result<LockedFolder> {
    let Request { tournament, out, shard, .. } = *request;
    if shard.is_some() && tournament.seed.is_none() {
        return Err(Error::input(
            "shards cannot agree on a drawn seed; put `seed = …` in the tournament file, or give --seed",
        ));
    }
    let claim = LockedFolder::new(out)?;
    let earlier = claim.has_manifest().then(|| claim.manifest()).transpose()?;
    let taken =
        entries::take(&tournament.bots.values().collect::<Vec<_>>(), tournament.file.as_deref(), session)?;
    let mut manifest = draft(request, earlier.as_ref(), &taken, session)?;
    if let Some(earlier) = &earlier {
        reconcile(earlier, &manifest, request, session)?;
    }

    let logs = Logs::new(&claim);
    let admitted = admit(&mut manifest, earlier.as_ref(), tournament, &taken, &claim, &logs, session)?;
    require_games(&manifest, tournament, session)?;
    if earlier.as_ref() != Some(&manifest) {
        if earlier.is_some() {
            claim.mark_partial(Some(UNFINISHED))?;
        }
        claim.write_manifest(&manifest)?;
    }
    if earlier.is_none() && tournament.seed.is_none() {
        session.progress.note(&format!("Drew the seed {}.", manifest.seed));
    }

    let mut usages = Usages::load(&claim);
    for field in manifest.fields() {
        let measured = admitted.measured.iter().filter(|(label, ..)| *label == field.event.label);
        measured.for_each(|&(_, bot, usage)| usages.add(field.bot_key(bot), usage));
    }
    usages.save(&claim)?;
    play_missing(&Lineup::all(&manifest, &admitted.bots, &usages), &usages, &claim, &logs, session)?;
    Ok(claim)
}

const UNFINISHED: &str = "This tournament is unfinished, and any tables here are partial or out of date.\n\
                          Run the same command again to finish it, or `umatobi report` to see how it stands.";

/// The manifest, with nothing yet decided about the bots.
fn draft(
    request: &Request,
    earlier: Option<&Manifest>,
    taken: &[Taken],
    session: Session,
) -> Result<Manifest> {
    let tournament = request.tournament;
    let seed = tournament.seed.as_ref().or(earlier.map(|earlier| &earlier.seed));
    let mut sandbox = Sandbox { wanted: session.host.sandbox(), in_force: session.host.probe()? };
    if let Some(earlier) = earlier.filter(|earlier| earlier.sandbox.wanted == sandbox.wanted) {
        sandbox.in_force = sandbox.in_force.weakest(earlier.sandbox.in_force);
    }
    let bots = tournament.bots.iter().zip(taken).map(|((name, entry), taken)| {
        (
            name.clone(),
            BotRecord {
                hash: entries::hash_of(taken),
                options: entry.options.clone(),
                copy: None,
                games: BTreeMap::new(),
            },
        )
    });
    Ok(Manifest {
        format: Manifest::FORMAT,
        program: env!("CARGO_PKG_VERSION").to_owned(),
        seed: seed.cloned().map_or_else(Seed::draw, Ok)?,
        rounds: tournament.rounds,
        gauntlet: tournament.gauntlet.clone(),
        anonymous: tournament.anonymous,
        shard: request.shard,
        limits: tournament.limits,
        sandbox,
        games: tournament.games.clone(),
        bots: bots.collect(),
    })
}

fn reconcile(earlier: &Manifest, manifest: &Manifest, request: &Request, session: Session) -> Result<()> {
    let out = request.out.display();
    if let Some(difference) = irreconcilable(earlier, manifest) {
        return Err(Error::input(format!(
            "{out} holds another tournament: {difference}; choose another folder with --out"
        )));
    }
    let changes: String = changes(earlier, manifest).iter().map(|change| format!("\n  {change}")).collect();
    match (changes.is_empty(), request.update) {
        (true, _) => {}
        (false, true) => session.progress.note(&format!("Updating {out}:{changes}")),
        (false, false) => {
            return Err(Error::input(format!(
                "{out} holds another version of this tournament:{changes}\nAdd --update to play only what this affects, or choose another folder with --out"
            )));
        }
    }
    Ok(())
}

fn require_games(manifest: &Manifest, tournament: &Tournament, session: Session) -> Result<()> {
    let empty: Vec<Field> = manifest.fields().filter(|field| field.pairing_count() == 0).collect();
    if empty.len() == manifest.games.len() {
        let left_out = manifest
            .bots
            .iter()
            .filter(|(_, entrant)| !entrant.games.values().all(|verdict| verdict.plays()));
        let places: String =
            left_out.take(5).map(|(name, _)| format!("\n --> {}", tournament.bots[name].place)).collect();
        return Err(Error::input(format!(
            "fewer than two bots are left to meet; mend those that are left out, or add others{places}"
        )));
    }
    for field in empty {
        session.progress.warn(&format!(
            "nobody plays {}: fewer than two bots are left to meet",
            quoted(&field.event.label)
        ));
    }
    Ok(())
}

fn play_missing(
    lineups: &[Lineup],
    usages: &Usages,
    claim: &LockedFolder,
    logs: &Logs,
    session: Session,
) -> Result<()> {
    let journal = Journal::load(claim)?;
    journal
        .damage()
        .for_each(|damage| session.progress.warn(&format!("{damage}; its games are played again")));
    let journal = journal.mend(claim)?;
    let missing = |field: &Field, pairing: Pairing| journal.missing(pairing.key, field.own_games(pairing));
    let Some(games) = announce(lineups, &missing, session) else { return Ok(()) };

    let save_usage = || {
        let mut usages = usages.clone();
        lineups.iter().for_each(|lineup| lineup.report_usage(&mut usages));
        usages.save(claim)
    };
    claim.mark_partial(Some(UNFINISHED))?;
    let (writer, saved) = (Writer::new(claim)?, Mutex::new(Instant::now()));
    session.progress.begin("Playing", games);
    let played = work::play(lineups, &missing, logs, session, |_, pairing, first, records| {
        writer.append(pairing.key, first, &records)?;
        let mut saved = lock(&saved);
        if saved.elapsed() < SAVE_USAGE_EVERY {
            return Ok(());
        }
        *saved = Instant::now();
        save_usage()
    });
    session.progress.end();
    played.and_then(|()| save_usage())
}

/// Says what is about to be played, and returns how many games that is, if any.
fn announce(lineups: &[Lineup], missing: work::Wanted, session: Session) -> Option<u64> {
    let jobs = Arena::affordable(session.jobs);
    let estimate = work::estimate(lineups, missing, jobs);
    let own =
        |field: &Field| field.pairings().map(|pairing| field.own_games(pairing).len() as u64).sum::<u64>();
    let all: u64 = lineups.iter().map(|lineup| own(&lineup.field)).sum();
    if estimate.games == 0 {
        session.progress.note(&format!("Nothing to play: the journal has all {}.", counted(all, "game")));
        return None;
    }
    if jobs < session.jobs {
        session.progress.warn(&format!(
            "the limit on open files allows only {}; raise `ulimit -n` for more",
            counted(jobs as u64, "job")
        ));
    }
    let part = if estimate.games < all {
        format!("the missing {} of ", grouped(estimate.games))
    } else {
        String::new()
    };
    let outlook = match (estimate.time.as_secs(), estimate.slowest) {
        (0, _) => String::new(),
        (1..10, _) | (_, None) => format!(", which should take about {}", HumanDuration(estimate.time)),
        (_, Some(slowest)) => {
            format!(", which should take about {}. Most of that is {slowest}", HumanDuration(estimate.time))
        }
    };
    session.progress.note(&format!("Playing {part}{}{outlook}.", counted(all, "game")));
    Some(estimate.games)
}
