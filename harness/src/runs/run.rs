//! Plays the games that the schedule wants and the journal lacks.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::admission::Admitter;
use super::changes::{changes, irreconcilable};
use super::estimate::announce;
use super::load::load_game;
use super::players::Players;
use super::prepare::{copy_all, hash_of, warn_of_retries};
use super::publish::publish;
use super::session::Session;
use super::solution::solve_if_small;
use crate::error::{Error, Result};
use crate::games::{Seed, Spec};
use crate::parallel::lock;
use crate::results::{
    Admission, BotRecord, Journal, LockedFolder, Logs, Manifest, Sandbox, Schedule, Usages, Writer,
};
use crate::text::quoted;
use crate::tournament::{Shard, Tournament};

const SAVE_USAGE_EVERY: Duration = Duration::from_secs(10);
const UNFINISHED: &str = "This tournament is unfinished, and any tables here are partial or out of date.\n\
                          Run the same command again to finish it, or `umatobi report` to see how it stands.";

/// What `umatobi run` is asked to do.
pub struct Request<'a> {
    pub tournament: &'a Tournament,
    pub out: &'a Path,
    /// Whether a folder that holds an earlier version of the tournament may be brought up to date.
    pub update: bool,
    pub shard: Option<Shard>,
    pub for_excel: bool,
}

pub fn run(request: &Request, session: &Session) -> Result<()> {
    let Request { tournament, out, shard, .. } = *request;
    if shard.is_some() && tournament.seed.is_none() {
        return Err(Error::input(
            "shards cannot agree on a drawn seed; put `seed = …` in the tournament file, or give --seed",
        ));
    }
    tournament.lookalikes().for_each(|warning| session.console.warn(&warning));
    let folder = LockedFolder::new(out)?;
    for secret in tournament.file.as_deref().into_iter().chain([out]) {
        session.host.keep_secret(secret)?;
    }
    let earlier = folder.earlier.as_ref();
    let logs = Logs::new(&folder);
    let load = |(label, game): (&String, _)| {
        Ok((label.clone(), load_game(game, tournament.file.as_deref(), tournament.limits, session)?))
    };
    let games = tournament.games.iter().map(load).collect::<Result<_>>()?;
    let copies =
        copy_all(&tournament.bots.values().collect::<Vec<_>>(), tournament.file.as_deref(), session)?;
    let mut manifest = draft(request, earlier, games, copies.iter().map(hash_of), session)?;

    let mut admitter = Admitter {
        manifest: &mut manifest,
        tournament,
        folder: &folder,
        logs: &logs,
        session,
        bots: HashMap::new(),
    };
    if let Some(earlier) = earlier {
        reconcile(earlier, admitter.manifest, request, session)?;
        admitter.inherit(earlier, request.update)?;
    }
    for label in admitter.manifest.labels() {
        solve_if_small(&admitter.manifest.setup(label), 1..=tournament.rounds, session)?;
    }
    let build_errors = admitter.build(&copies)?;
    let measured = admitter.try_out()?;
    admitter.warn(&build_errors);
    let bots = admitter.bots;

    let schedules: Vec<_> = manifest.schedules().collect();
    require_games(&manifest, &schedules, tournament, session)?;
    for game in manifest.games.values().filter_map(Spec::course_game) {
        folder.store_game(game, &game.code()?.launch.folder)?;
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
    for (label, bot, usage) in measured {
        usages.entry(schedules[label].bot_key(bot)).add(usage);
    }
    usages.save(&folder)?;
    play_missing(&Players::new(&schedules, &bots, &usages), &usages, &folder, &logs, session)?;

    let Some(shard) = shard else { return publish(out, request.for_excel, Some(&manifest.games), session) };
    folder
        .mark_partial(Some(&format!("This is shard {shard}. `umatobi merge` joins it with the others.")))?;
    let note = format!(
        "Shard {shard} is complete in {}. Join all {} with `umatobi merge`.",
        out.display(),
        shard.count
    );
    session.console.note(&note);
    Ok(())
}

/// Makes the manifest, with nothing decided about the bots yet. `hashes` are those of their sources.
fn draft(
    request: &Request,
    earlier: Option<&Manifest>,
    games: BTreeMap<String, Spec>,
    hashes: impl Iterator<Item = String>,
    session: &Session,
) -> Result<Manifest> {
    let tournament = request.tournament;
    let seed = tournament.seed.as_ref().or(earlier.map(|earlier| &earlier.seed));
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
        format: Manifest::format_for(tournament),
        program: env!("CARGO_PKG_VERSION").to_owned(),
        seed: seed.cloned().map_or_else(Seed::draw, Ok)?,
        rounds: tournament.rounds,
        gauntlet: tournament.gauntlet.clone(),
        opponents: tournament.opponents,
        anonymous: tournament.anonymous,
        shard: request.shard,
        limits: tournament.limits,
        sandbox,
        games,
        bots: bots.collect(),
    })
}

/// Refuses a folder that holds another tournament, or another version of this one without `--update`.
fn reconcile(earlier: &Manifest, manifest: &Manifest, request: &Request, session: &Session) -> Result<()> {
    let out = request.out.display();
    if let Some(difference) = irreconcilable(earlier, manifest) {
        return Err(Error::input(format!(
            "{out} holds another tournament: {difference}; choose another folder with --out"
        )));
    }
    let changes: String = changes(earlier, manifest).iter().map(|change| format!("\n  {change}")).collect();
    match (changes.is_empty(), request.update) {
        (true, _) => {}
        (false, true) => session.console.note(&format!("Updating {out}:{changes}")),
        (false, false) => {
            return Err(Error::input(format!(
                "{out} holds another version of this tournament:{changes}\nAdd --update to play only what this affects, or choose another folder with --out"
            )));
        }
    }
    Ok(())
}

fn require_games(
    manifest: &Manifest,
    schedules: &[Schedule],
    tournament: &Tournament,
    session: &Session,
) -> Result<()> {
    let empty: Vec<_> = schedules.iter().filter(|schedule| schedule.pair_count() == 0).collect();
    if empty.len() == manifest.games.len() {
        let left_out =
            manifest.bots.iter().filter(|(_, record)| !record.games.values().all(Admission::plays));
        let places: String =
            left_out.take(5).map(|(name, _)| format!("\n --> {}", tournament.bots[name].place)).collect();
        return Err(Error::input(format!(
            "fewer than two bots are left to meet; mend those that are left out, or add others{places}"
        )));
    }
    for schedule in empty {
        session.console.warn(&format!(
            "nobody plays {}: fewer than two bots are left to meet",
            quoted(&schedule.setup.label)
        ));
    }
    Ok(())
}

fn play_missing(
    players: &Players,
    usages: &Usages,
    folder: &LockedFolder,
    logs: &Logs,
    session: &Session,
) -> Result<()> {
    let journal = Journal::load(folder)?;
    for damage in journal.damage() {
        session.console.warn(&format!("{damage}; its games are played again"));
    }
    let journal = journal.mend(folder)?;
    let Some(workload) = announce(players, &journal, session) else { return Ok(()) };

    let save_usage = || {
        let mut usages = usages.clone();
        players
            .all()
            .for_each(|(schedule, bot, player)| *usages.entry(schedule.bot_key(bot)) = player.usage());
        usages.save(folder)
    };
    folder.mark_partial(Some(UNFINISHED))?;
    let writer = Writer::new(folder)?;
    let saved_at = Mutex::new(Instant::now());
    let missing = |schedule: &Schedule, pair| schedule.missing(&journal, pair);
    session.stage("Playing", workload.games, || {
        players.play(
            &missing,
            Some(&|output| logs.observe(output)),
            session,
            |schedule, pair, first, records| {
                writer.append(schedule.key(pair), first, &records)?;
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
    for (_, _, player) in players.all() {
        warn_of_retries(player, &format!("see {}", logs.path(&player.name).display()), session);
    }
    save_usage()
}
