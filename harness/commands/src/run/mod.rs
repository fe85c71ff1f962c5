//! Plays the games that the schedule wants and the journal lacks.

mod admission;
mod estimate;
mod knockout;
mod logging;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

pub use estimate::say_most;
pub use logging::log;
use umatobi_build::BuiltBot;
use umatobi_game::{Ending, GameId, GameNumber, GameSetup, Records, Seed};
use umatobi_results::report::Summary;
use umatobi_results::{
    Admission, BotRecord, Journal, LockedFolder, Logs, Manifest, Sandbox, Schedule, Shard, Usages, Writer,
};
use umatobi_system::parallel::lock;
use umatobi_system::text::{listed, quoted};
use umatobi_system::{Result, Session, bail};

use self::admission::Admitter;
use self::estimate::announce;
use crate::changes::{changes, irreconcilable};
use crate::entrants::Entrants;
use crate::prepare::{copy_all, hash_of, warn_of_retries};
use crate::publish::publish;
use crate::tournament::Tournament;

const SAVE_USAGE_EVERY: Duration = Duration::from_secs(10);
const UNFINISHED: &str = "This tournament is unfinished, and any tables here are partial or out of date.\n\
                          Run the same command again to finish it, or `umatobi report` to see how it stands.";

/// What `umatobi run` is asked to do.
pub struct RunRequest<'a> {
    pub tournament: &'a Tournament,
    pub out: &'a Path,
    /// Whether a folder that holds an earlier version of the tournament may be brought up to date.
    pub update: bool,
    pub shard: Option<Shard>,
    pub for_excel: bool,
}

/// Returns what the games come to, unless they are only a shard.
pub fn run(request: &RunRequest, session: &Session) -> Result<Option<Summary>> {
    let RunRequest { tournament, out, shard, .. } = *request;
    let session = &session.for_course(&tournament.course);
    if shard.is_some() && tournament.seed.is_none() {
        bail!("shards cannot agree on a drawn seed; put `seed = …` in the tournament file, or give --seed");
    }
    if shard.is_some() && !tournament.contest.is_round_robin() {
        bail!("each stage of a knockout waits for the one before it; drop --shard");
    }
    for warning in tournament.lookalikes() {
        session.console.warn(&warning);
    }
    if !tournament.unseeded.is_empty() {
        session.console.warn(&format!(
            "the earlier standings lack {}, who come last in the seeding",
            listed(&tournament.unseeded)
        ));
    }
    let folder = LockedFolder::new(out)?;
    for secret in tournament.file.as_deref().into_iter().chain([out]) {
        session.host.keep_secret(secret)?;
    }
    let earlier = folder.earlier.as_ref();
    let logs = Logs::new(&folder);
    let seed = tournament.seed.as_ref().or(earlier.map(|earlier| &earlier.seed));
    let seed = seed.cloned().map_or_else(Seed::draw, Ok)?;
    let load = |label: &String| tournament.load_game(label, &seed, 1..=tournament.rounds, session);
    let setups = tournament.games.keys().map(load).collect::<Result<Vec<_>>>()?;
    let Admitted { mut manifest, bots, measured } =
        admit(request, &setups, earlier, &folder, &logs, session)?;
    require_games(&manifest, tournament, session)?;
    for setup in &setups {
        setup.game.store(&folder.game_copies())?;
    }
    let as_json = |manifest: &Manifest| serde_json::to_string(manifest).ok();
    if earlier.and_then(as_json) != as_json(&manifest) {
        folder.mark_partial(earlier.map(|_| UNFINISHED))?;
        folder.write_manifest(&manifest)?;
    }
    if earlier.is_none() && tournament.seed.is_none() {
        session.console.note(&format!("Drew the seed {}.", manifest.seed));
    }
    let mut usages = Usages::load(&folder);
    usages.absorb(measured);
    usages.save(&folder)?;
    loop {
        let (schedules, usages): (Vec<_>, _) = (manifest.schedules().collect(), Usages::load(&folder));
        play_missing(&Entrants::new(&schedules, &setups, &bots, &usages), &usages, &folder, &logs, session)?;
        if !knockout::end_stage(&mut manifest, &setups, &folder)? {
            break;
        }
    }

    let Some(shard) = shard else { return publish(out, request.for_excel, Some(setups), session).map(Some) };
    folder
        .mark_partial(Some(&format!("This is shard {shard}. `umatobi merge` joins it with the others.")))?;
    let note = format!(
        "Shard {shard} is complete in {}. Join all {} with `umatobi merge`.",
        out.display(),
        shard.count
    );
    session.console.note(&note);
    Ok(None)
}

/// A tournament's bots, built and tried.
pub struct Admitted {
    pub manifest: Manifest,
    pub bots: HashMap<String, BuiltBot>,
    /// What the new trials measured.
    pub measured: Usages,
}

/// Decides who plays, and stores their copies. What an `earlier` manifest decided stands where nothing has changed.
pub fn admit(
    request: &RunRequest,
    setups: &[GameSetup],
    earlier: Option<&Manifest>,
    folder: &LockedFolder,
    logs: &Logs,
    session: &Session,
) -> Result<Admitted> {
    let tournament = request.tournament;
    let copies =
        copy_all(&tournament.bots.values().collect::<Vec<_>>(), tournament.file.as_deref(), session)?;
    let mut manifest = draft(request, earlier, setups, copies.iter().map(hash_of), session)?;
    let mut admitter =
        Admitter { manifest: &mut manifest, setups, tournament, folder, logs, session, bots: HashMap::new() };
    if let Some(earlier) = earlier {
        reconcile(earlier, admitter.manifest, request, session)?;
        admitter.inherit(earlier, request.update)?;
        admitter.require_still_admitted()?;
    }
    let build_errors = admitter.build(&copies)?;
    let trials = admitter.try_out()?;
    admitter.warn(&build_errors);
    let bots = admitter.bots;

    let schedules: Vec<_> = manifest.schedules().collect();
    let mut measured = Usages::default();
    for (label, bot, usage) in trials {
        measured.entry(schedules[label].bot_key(bot)).add(usage);
    }
    Ok(Admitted { manifest, bots, measured })
}

/// Makes the manifest, with nothing decided about the bots yet. `hashes` are those of their sources.
fn draft(
    request: &RunRequest,
    earlier: Option<&Manifest>,
    setups: &[GameSetup],
    hashes: impl Iterator<Item = String>,
    session: &Session,
) -> Result<Manifest> {
    let tournament = request.tournament;
    let mut sandbox = Sandbox { wanted: session.host.sandbox(), in_force: session.host.probe()? };
    if let Some(earlier) = earlier.filter(|earlier| earlier.sandbox.wanted == sandbox.wanted) {
        sandbox.in_force = sandbox.in_force.weakest(earlier.sandbox.in_force);
    }
    let bots = tournament.bots.iter().zip(hashes).map(|((name, source), hash)| {
        (
            name.clone(),
            BotRecord { hash, options: source.options.clone(), copy: None, games: BTreeMap::new() },
        )
    });
    Ok(Manifest {
        format: Manifest::format_for(&tournament.contest, setups.iter().map(|setup| &setup.game.facts)),
        program: env!("CARGO_PKG_VERSION").to_owned(),
        seed: setups[0].seed.clone(),
        rounds: tournament.rounds,
        contest: tournament.contest.clone(),
        gauntlet: tournament.gauntlet.clone(),
        opponents: tournament.opponents,
        anonymous: tournament.anonymous,
        luck_by_version: tournament.is_of_class && setups.iter().any(|setup| setup.game.has_luck()),
        shard: request.shard,
        limits: tournament.limits,
        python: tournament.course.python.clone(),
        sandbox,
        games: setups.iter().map(|setup| (setup.label.clone(), setup.game.facts.clone())).collect(),
        bots: bots.collect(),
    })
}

/// Refuses a folder that holds another tournament, or another version of this one without `--update`.
fn reconcile(earlier: &Manifest, manifest: &Manifest, request: &RunRequest, session: &Session) -> Result<()> {
    let out = request.out.display();
    if let Some(difference) = irreconcilable(earlier, manifest) {
        bail!("{out} holds another tournament: {difference}; choose another folder with --out");
    }
    let changes: String = changes(earlier, manifest).iter().map(|change| format!("\n  {change}")).collect();
    match (changes.is_empty(), request.update) {
        (true, _) => {}
        (false, true) => session.console.note(&format!("Updating {out}:{changes}")),
        (false, false) => {
            bail!(
                "{out} holds another version of this tournament:{changes}\nAdd --update to play only what this affects, or choose another folder with --out"
            );
        }
    }
    Ok(())
}

fn require_games(manifest: &Manifest, tournament: &Tournament, session: &Session) -> Result<()> {
    // In a knockout, the first stage may have only byes and walkovers.
    let is_empty = |schedule: &Schedule| {
        schedule.playing.len() < 2 || manifest.contest.is_round_robin() && schedule.pair_count() == 0
    };
    let empty: Vec<_> = manifest.schedules().filter(is_empty).collect();
    if empty.len() == manifest.games.len() {
        let left_out =
            manifest.bots.iter().filter(|(_, record)| !record.games.values().all(Admission::plays));
        let locations: String =
            left_out.take(5).map(|(name, _)| format!("\n --> {}", tournament.bots[name].location)).collect();
        bail!("fewer than two bots are left to meet; mend those that are left out, or add others{locations}");
    }
    for schedule in empty {
        session
            .console
            .warn(&format!("nobody plays {}: fewer than two bots are left to meet", quoted(schedule.name)));
    }
    Ok(())
}

fn play_missing(
    entrants: &Entrants,
    usages: &Usages,
    folder: &LockedFolder,
    logs: &Logs,
    session: &Session,
) -> Result<()> {
    let journal = Journal::load(&folder.journal())?;
    for damage in journal.damage() {
        session.console.warn(&format!("{damage}; its games are played again"));
    }
    let journal = journal.mend()?;
    let Some(workload) = announce(entrants, &journal, session) else { return Ok(()) };

    let save_usage = || {
        let mut usages = usages.clone();
        for (schedule, bot, entrant) in entrants.all() {
            *usages.entry(schedule.bot_key(bot)) = entrant.usage();
        }
        usages.save(folder)
    };
    folder.mark_partial(Some(UNFINISHED))?;
    let writer = Writer::new(&folder.journal())?;
    // A game in which the adapter fails counts for nobody, and so stays missing.
    let adapters_fault = OnceLock::new();
    let saved_at = Mutex::new(Instant::now());
    let missing = |schedule: &Schedule, pair| schedule.missing(&journal, pair);
    session.stage("Playing", workload.games, || {
        entrants.play(
            &missing,
            Some(&|output| log(logs, output)),
            session,
            |schedule, pair, first, records| {
                if records.iter().all(|record| record.ending != Ending::Adapter) {
                    writer.append(schedule.key(pair), first, &records)?;
                } else {
                    for (number, record) in (first..).map(GameNumber).zip(records.iter()) {
                        if record.ending == Ending::Adapter {
                            let id = GameId::new(
                                schedule.name,
                                number.round(),
                                number.seated(pair).map(|bot| schedule.bots[bot].0),
                            );
                            adapters_fault.get_or_init(|| format!("{id}, where the bot {}", record.detail));
                        } else {
                            writer.append(schedule.key(pair), number.0, &Records::from_iter([record]))?;
                        }
                    }
                }
                session.console.advance_work(workload.share(schedule.label, pair, records.count()));
                let mut saved_at = lock(&saved_at);
                if saved_at.elapsed() < SAVE_USAGE_EVERY {
                    return Ok(());
                }
                *saved_at = Instant::now();
                save_usage()
            },
        )
    })?;
    for (_, _, entrant) in entrants.all() {
        warn_of_retries(entrant, &format!("see {}", logs.path(&entrant.name).display()), session);
    }
    save_usage()?;
    match adapters_fault.get() {
        Some(game) => bail!(
            "the course's adapter failed in some games, such as {game}. All other games are kept, and `umatobi report` shows them; mend the adapter or the bot, and add --update"
        ),
        None => Ok(()),
    }
}
