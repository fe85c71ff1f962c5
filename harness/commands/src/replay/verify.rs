//! Checks a whole results folder.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Mutex;

use umatobi_build::BuiltBot;
use umatobi_game::{GameNumber, GameRef, Record};
use umatobi_results::report::{BYTE_ORDER_MARK, TABLES, derive};
use umatobi_results::{Admission, Contest, Pair, Results, Schedule, Usages};
use umatobi_system::parallel::lock;
use umatobi_system::text::{counted, grouped, printable};
use umatobi_system::{Context, Digest, Result, Session};

use super::row::Row;
use super::stored::restore_bot;
use crate::entrants::{Entrants, Wanted};

/// How many differing games are described.
const DESCRIBED: usize = 10;

/// Checks a whole folder: its games against a replay, unless `from_log`, and its tables against its
/// journal. Prints what it finds, and returns whether all is well.
pub fn verify(results: &Results, from_log: bool, session: &Session) -> Result<bool> {
    let mut report = String::new();
    let damage = results.journal.damage();
    let mut problems: Vec<_> =
        damage.map(|damage| format!("{damage}; `umatobi run` plays its games again")).collect();
    if !from_log {
        let usages = Usages::load(&results.folder);
        let wanted = |schedule: &Schedule, pair: Pair| {
            let is_replayed = results.manifest.contest != Contest::Ladder
                || !pair.iter().any(|&bot| may_go_by_clock(schedule, bot, &usages));
            if is_replayed { schedule.played(&results.journal, pair) } else { Vec::new() }
        };
        let replayed =
            results.manifest.schedules().map(|schedule| schedule.count(|pair| wanted(&schedule, pair))).sum();
        if let rest @ 1.. = results.played() - replayed {
            let rest = counted(rest, "game");
            report += &format!("Took {rest} from the log alone, as a bot in each may go by the clock.\n");
        }
        let games = counted(replayed, "game");
        match session.stage("Replaying", replayed, || replay_all(results, &wanted, &usages, session))? {
            (0, _) => report += &format!("Replayed {games}, and all match the log.\n"),
            (differing, examples) => {
                problems.push(format!("{} of {games} came out differently, such as:", grouped(differing)));
                problems.extend(
                    examples
                        .iter()
                        .map(|(game, example)| format!("  {}: {example}", results.manifest.id(*game))),
                );
            }
        }
    }

    let mut start = [0; BYTE_ORDER_MARK.len()];
    let games = Some(results.folder.path().join(TABLES[0])).filter(|path| path.is_file());
    let is_read =
        games.is_some_and(|path| File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok());
    let for_excel = is_read && start == BYTE_ORDER_MARK.as_bytes();
    let setups = results.restore_for_tables(session)?;
    let fresh = session.host.folder()?;
    let summary = derive(results, &setups, fresh.path(), for_excel, session.jobs, &|_| {})?;
    let content =
        |path: &Path| path.is_file().then(|| Digest::new("table").file(path).ok().map(Digest::finish));
    let is_stale =
        |name: &&str| content(&results.folder.path().join(name)) != content(&fresh.path().join(name));
    let stale: Vec<_> = TABLES.into_iter().filter(is_stale).collect();
    if stale.is_empty() {
        report += "The CSV files match the journal.\n";
    }
    problems.extend(
        stale
            .iter()
            .map(|name| format!("{name} no longer matches the journal; `umatobi report` restores it")),
    );
    report.extend(problems.iter().chain(&summary.partial()).map(|line| printable(line) + "\n"));
    session.console.print(&report)?;
    Ok(problems.is_empty())
}

/// A slow bot's trial is too brief to show that it does not.
fn may_go_by_clock(schedule: &Schedule, bot: usize, usages: &Usages) -> bool {
    schedule.bots[bot].1.games[schedule.name] != (Admission::Ok { reproducible: true })
        || usages.get(schedule.bot_key(bot)).was_tried_briefly
}

/// Plays logged games again. Returns how many differ, and how the first few do.
fn replay_all(
    results: &Results,
    wanted: Wanted,
    usages: &Usages,
    session: &Session,
) -> Result<(u64, Vec<(GameRef, String)>)> {
    let restore = |label| results.restore(label, 1..=results.manifest.rounds, session);
    let setups = results.manifest.labels().into_iter().map(restore).collect::<Result<Vec<_>>>()?;
    let mut by_copy = HashMap::new();
    let mut bots = HashMap::new();
    for (name, record) in results.manifest.bots.iter().filter(|(_, record)| record.plays()) {
        let copy = serde_json::to_string(&record.copy).or_cannot("describe a bot")?;
        if !by_copy.contains_key(&copy) {
            by_copy.insert(copy.clone(), restore_bot(results, name, session)?);
        }
        bots.insert(name.clone(), BuiltBot { options: record.options.clone(), ..by_copy[&copy].clone() });
    }
    let schedules: Vec<_> = results.manifest.schedules().collect();
    let entrants = Entrants::new(&schedules, &setups, &bots, usages);
    let found = Mutex::new((0, Vec::new()));
    entrants.play(wanted, None, session, |schedule, pair, first, records| {
        let logged = results.journal.records(schedule.key(pair), first..first + records.count())?;
        for (number, (logged, again)) in (first..).map(GameNumber).zip(logged.iter().zip(records.iter())) {
            if let Some(difference) = difference(logged, again, schedule.game.opening) {
                let (differing, examples) = &mut *lock(&found);
                *differing += 1;
                examples.push((GameRef { label: schedule.label, pair, number }, difference));
                examples.sort();
                examples.truncate(DESCRIBED);
            }
        }
        Ok(())
    })?;
    Ok(std::mem::take(&mut lock(&found)))
}

fn difference(logged: Record, again: Record, opening: u32) -> Option<String> {
    // Nearly all games agree, and making their rows would take longer than playing them.
    if logged == again {
        return None;
    }
    let [logged, again] = [logged, again].map(|record| Row::of(record, record.scores, opening));
    Row::difference([("the log", &logged), ("the replay", &again)], opening)
}
