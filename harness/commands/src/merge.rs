//! Joins the shards of a tournament into one folder.

use std::path::{Path, PathBuf};

use umatobi_game::GameFacts;
use umatobi_results::{
    Admission, Folder, Journal, LockedFolder, Logs, Manifest, Results, Shard, Usages, Writer,
};
use umatobi_system::text::{counted, joined, quoted};
use umatobi_system::{Error, Result, Session, bail};

use crate::changes::{changes, irreconcilable};
use crate::publish::publish;

/// The most games in one chunk of the merged journal.
const CHUNK: u32 = 4096;

/// A merge can be repeated after an interruption, or after the shards were updated.
pub fn merge(paths: &[PathBuf], out: &Path, for_excel: bool, session: &Session) -> Result<()> {
    let open = |path: &PathBuf| Folder::open(path).and_then(|folder| Ok((folder.manifest()?, folder)));
    let shards = paths.iter().map(open).collect::<Result<Vec<_>>>()?;
    check_complete(&shards)?;
    let mut manifest = combine(&shards);
    for (_, folder) in &shards {
        check_finished(&Results::open(folder.path())?)?;
    }

    let target = LockedFolder::new(out)?;
    if let Some(difference) = target.earlier.as_ref().and_then(|earlier| first_difference(earlier, &manifest))
    {
        bail!("{} holds another tournament: {difference}; choose another folder with --out", out.display());
    }
    for (name, record) in &mut manifest.bots {
        let copies =
            shards.iter().filter_map(|(shard, folder)| Some((shard.bots[name].copy.as_ref()?, folder)));
        let mut restored = copies
            .map(|(copy, folder)| folder.restore(copy, "", &session.host))
            .filter_map(Result::transpose);
        record.copy = restored.next().map(|bot| target.store(&bot?)).transpose()?;
        if record.copy.is_none() && record.plays() {
            bail!("no shard has an intact copy of {}; run one of them again", quoted(name));
        }
    }
    for (label, game) in &mut manifest.games {
        *game = copy_game(label, &shards, &target, session)?;
    }
    target.write_manifest(&manifest)?;
    target.mark_partial(Some("This merge is unfinished. Run the same command again to finish it."))?;

    let merged = Journal::load(&target.journal())?.mend()?;
    let writer = Writer::new(&target.journal())?;
    let logs = Logs::new(&target);
    let mut usages = Usages::default();
    for name in manifest.bots.keys() {
        drop(std::fs::remove_file(logs.path(name)));
    }
    for (shard, folder) in &shards {
        copy_games(shard, &Journal::load(&folder.journal())?, &merged, &writer)?;
        usages.absorb(Usages::load(folder));
        for name in manifest.bots.keys() {
            logs.absorb(&Logs::new(folder), name);
        }
    }
    usages.save(&target)?;
    publish(out, for_excel, None, session).map(drop)
}

/// Stores the first intact copy of a game's files, and returns the facts that name that copy. Shards
/// on different machines may have built different libraries from one source.
fn copy_game(
    label: &str,
    shards: &[(Manifest, Folder)],
    target: &LockedFolder,
    session: &Session,
) -> Result<GameFacts> {
    for (shard, folder) in shards {
        let game = &shard.games[label];
        if game.copy_files(&folder.game_copies(), &target.game_copies(), &session.host)? {
            return Ok(game.clone());
        }
    }
    Err(Error::input(format!(
        "no shard has an intact copy of the game of {}; run one of them again",
        quoted(label)
    )))
}

fn first_difference(a: &Manifest, b: &Manifest) -> Option<String> {
    irreconcilable(a, b).or_else(|| changes(a, b).into_iter().next())
}

fn check_complete(shards: &[(Manifest, Folder)]) -> Result<()> {
    let mut folders: Vec<Option<&Folder>> = Vec::new();
    for (manifest, folder) in shards {
        let (first, first_folder) = &shards[0];
        let (path, first_path) = (folder.path().display(), first_folder.path().display());
        let Some(shard) = manifest.shard else {
            bail!("{path} is no shard; give only folders that `run --shard` wrote");
        };
        let like_first = Manifest {
            shard: first.shard.map(|first| Shard { index: shard.index, ..first }),
            ..first.clone()
        };
        if let Some(difference) = first_difference(manifest, &like_first) {
            bail!(
                "{path} is from another tournament than {first_path}: {difference}; leave it out, or run it again"
            );
        }
        folders.resize(shard.count as usize, None);
        if let Some(twin) = folders[shard.index as usize - 1].replace(folder) {
            bail!("shard {shard} is given twice, as {} and as {path}; give it once", twin.path().display());
        }
    }
    let missing = (1..)
        .zip(&folders)
        .filter(|(_, folder)| folder.is_none())
        .map(|(index, _)| format!("{index}/{}", folders.len()));
    match missing.take(20).collect::<Vec<_>>().as_slice() {
        [] => Ok(()),
        [shard] => Err(Error::input(format!("shard {shard} is missing; run it, and give its folder too"))),
        shards => Err(Error::input(format!(
            "shards {} are missing; run them, and give their folders too",
            joined(shards, ", ")
        ))),
    }
}

fn check_finished(Results { folder, manifest, journal }: &Results) -> Result<()> {
    let lacking: u64 =
        manifest.schedules().map(|schedule| schedule.count(|pair| schedule.missing(journal, pair))).sum();
    match (lacking, manifest.shard) {
        (1.., Some(shard)) => Err(Error::input(format!(
            "shard {shard} in {} is unfinished: it lacks {}; run it again with the same command",
            folder.path().display(),
            counted(lacking, "game")
        ))),
        _ => Ok(()),
    }
}

/// Each shard holds its own trials, so the worst that any of them found about a bot counts.
fn combine(shards: &[(Manifest, Folder)]) -> Manifest {
    let mut in_order: Vec<&Manifest> = shards.iter().map(|(manifest, _)| manifest).collect();
    in_order.sort_by_key(|manifest| manifest.shard);
    let mut combined = Manifest { shard: None, ..in_order[0].clone() };
    for shard in in_order {
        combined.anonymous |= shard.anonymous;
        combined.sandbox.in_force = combined.sandbox.in_force.weakest(shard.sandbox.in_force);
        let admissions = combined.bots.values_mut().flat_map(|record| record.games.values_mut());
        for (admission, theirs) in
            admissions.zip(shard.bots.values().flat_map(|record| record.games.values()))
        {
            if admission.plays() && *theirs != (Admission::Ok { reproducible: true }) {
                *admission = theirs.clone();
            }
        }
    }
    combined
}

fn copy_games(shard: &Manifest, journal: &Journal, merged: &Journal, writer: &Writer) -> Result<()> {
    for schedule in shard.schedules() {
        for pair in schedule.pairs() {
            for gap in schedule.missing(merged, pair) {
                for first in gap.clone().step_by(CHUNK as usize) {
                    let key = schedule.key(pair);
                    writer.append(key, first, &journal.records(key, first..gap.end.min(first + CHUNK))?)?;
                }
            }
        }
    }
    Ok(())
}
