//! Plays a tournament's games again from their seeds, and compares them with the log.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Mutex;

use super::load::{load_game, restore_for_tables, restore_game};
use super::one_game;
use super::players::Players;
use super::prepare::{BuildOptions, build};
use super::session::Session;
use crate::bots::BuiltBot;
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::games::{Record, Seed};
use crate::parallel::lock;
use crate::report::game::Match;
use crate::report::{BYTE_ORDER_MARK, TABLES, derive};
use crate::results::{Admission, Results, Usages};
use crate::text::{counted, grouped, printable, quoted};
use crate::tournament::{BotSource, GameId, GameNumber, GameRef, GameSetup, Tournament};

/// How many differing games are described.
const DESCRIBED: usize = 10;

/// How a replay of one game is to differ from the original.
pub struct Changes<'a> {
    /// Each is `NAME=SOURCE`, for a bot that is to play under that name.
    pub with: &'a [String],
    /// The name of a bot to run under a debugger.
    pub debug: Option<&'a str>,
}

impl Changes<'_> {
    /// The bot that stands in for each seat's, if any. It takes over the `options` of that seat.
    fn stand_ins(&self, id: &GameId, options: [&str; 2]) -> Result<[Option<BotSource>; 2]> {
        let mut stand_ins = [None, None];
        for text in self.with {
            // Names and sources may both hold `=`, so each one is tried as the divider.
            let mut splits = text
                .match_indices('=')
                .map(|(at, _)| id.seat_of(&text[..at]).map(|seat| (seat, &text[at + 1..])));
            let found = splits.clone().find(Result::is_ok).or(splits.next());
            let (seat, source) = found
                .ok_or_else(|| Error::input(format!("write --with NAME=SOURCE, not {}", quoted(text))))??;
            let mut source = BotSource::from_argument(source)?;
            if source.agent().is_none() {
                source.options = options[seat].to_owned();
            }
            stand_ins[seat] = Some(source);
        }
        Ok(stand_ins)
    }
}

/// Finds a game in the journal.
pub fn logged(results: &Results, id: &GameId) -> Result<Match> {
    let manifest = &results.manifest;
    let game = id.find(&manifest.labels(), &manifest.names()).map_err(Error::Input)?;
    let schedule = manifest.schedule(game.label);
    schedule.check(game).map_err(Error::Input)?;
    let records = results.journal.records(schedule.key(game.pair), game.number.0..game.number.0 + 1)?;
    if records.count() == 0 {
        return Err(Error::input(format!("the journal lacks {id}; finish the tournament first")));
    }
    Ok(Match { setup: schedule.setup, id: manifest.id(game), records, printed: Default::default() })
}

/// Plays a logged game again, with the copies of the bots that played it.
pub fn from_folder(results: &Results, logged: &Match, changes: &Changes, session: &Session) -> Result<Match> {
    restore_game(results, &logged.setup, logged.id.round..=logged.id.round, session)?;
    let names = &logged.id.names;
    // A built-in agent's options suit no other bot.
    let records = names.each_ref().map(|name| &results.manifest.bots[name]);
    let stand_ins =
        changes.stand_ins(&logged.id, records.map(|bot| if bot.is_builtin() { "" } else { &bot.options }))?;
    one_game::play(&logged.setup, logged.id.clone(), changes.debug, session, |seat, options| match &stand_ins
        [seat]
    {
        Some(source) => build(source, options, session),
        None if options.for_debugger && session.host.sandbox() && !records[seat].is_builtin() => {
            Err(Error::input(format!(
                "--debug runs the folder's copy of {} outside the sandbox, where it can do whatever you can; add --no-sandbox if you trust it, or debug your own version by adding --with",
                quoted(&names[seat])
            )))
        }
        None => restore(results, &names[seat], session),
    })
}

/// Tells the user how a replay compares with the log, and returns whether that is as it should be.
pub fn compare(
    results: &Results,
    logged: &Match,
    again: &Match,
    changes: &Changes,
    session: &Session,
) -> bool {
    let Some(difference) = difference(logged.record(), again.record(), logged.setup.spec.opening) else {
        session.console.note("The replay matches the log.");
        return true;
    };
    if !changes.with.is_empty() {
        session.console.note(&format!("With the changed bot, {difference}."));
        return true;
    }
    let admission = |name: &String| &results.manifest.bots[name].games[&logged.id.label];
    let culprit =
        logged.id.names.iter().find(|name| *admission(name) == Admission::Ok { reproducible: false });
    let cause = culprit.map(|name| format!(" {} is not reproducible.", quoted(name))).unwrap_or_default();
    session.console.warn(&format!("{difference}.{cause} --from-log shows the logged game"));
    false
}

/// Plays a game of a tournament file, with its bots as they are now.
pub fn from_file(
    tournament: &Tournament,
    seed: Option<&Seed>,
    id: &GameId,
    changes: &Changes,
    session: &Session,
) -> Result<Match> {
    tournament.lookalikes().for_each(|warning| session.console.warn(&warning));
    let seed = seed.or(tournament.seed.as_ref()).ok_or_else(|| {
        Error::input("this file has no seed, so its run drew one; use `umatobi replay DIR ID` on the results folder, or give --seed")
    })?;
    let labels: Vec<&str> = tournament.games.keys().map(String::as_str).collect();
    let names: Vec<&str> = tournament.bots.keys().map(String::as_str).collect();
    let id = id.find(&labels, &names).map_err(Error::Input)?.id(&labels, &names);
    if id.names[0] == id.names[1] {
        return Err(Error::input("a bot never meets itself; copy an id from games.csv"));
    }
    let spec =
        load_game(&tournament.games[&id.label], tournament.file.as_deref(), tournament.limits, session)?;
    let setup = GameSetup::new(&id.label, &spec, seed, tournament.limits);
    let sources = id.names.each_ref().map(|name| &tournament.bots[name]);
    let stand_ins =
        changes.stand_ins(&id, sources.map(|bot| if bot.agent().is_some() { "" } else { &bot.options }))?;
    one_game::play(&setup, id, changes.debug, session, |seat, options| {
        let source = stand_ins[seat].as_ref().unwrap_or(sources[seat]);
        build(source, BuildOptions { secret: tournament.file.as_deref(), ..options }, session)
    })
}

/// Copies out the bot that played under this name.
fn restore(results: &Results, name: &str, session: &Session) -> Result<BuiltBot> {
    let record = &results.manifest.bots[name];
    let bot = record.copy.as_ref().map(|copy| results.folder.restore(copy, &record.options, &session.host));
    let bot = bot.transpose()?.flatten().ok_or_else(|| {
        Error::input(format!(
            "the copy of {} under bots/ is missing or changed; run the tournament again to restore it, or use --from-log",
            quoted(name)
        ))
    })?;
    if session.host.sandbox() && !record.is_builtin() && !session.host.probe()?.is_complete() {
        return Err(Error::input(
            "replaying runs the folder's bots, and this system has no full sandbox; use --from-log, or --no-sandbox if you trust them",
        ));
    }
    Ok(bot)
}

/// Names the first move that differs, if any does. `opening` is the opening's length in plies.
fn difference(logged: Record, again: Record, opening: u32) -> Option<String> {
    let same = logged.moves.iter().zip(again.moves).take_while(|(a, b)| a == b).count();
    let at = |record: Record| record.name(same, opening).unwrap_or(format!("a forfeit ({})", record.ending));
    let number = opening as usize + same + 1;
    let differs = (logged.moves, logged.ending, logged.names) != (again.moves, again.ending, again.names);
    differs
        .then(|| format!("move {number} differs: the log has {}, and the replay {}", at(logged), at(again)))
}

/// Checks a whole folder: its games against a replay, unless `from_log`, and its tables against its
/// journal. Prints what it finds, and returns whether all is well.
pub fn verify(results: &Results, from_log: bool, session: &Session) -> Result<bool> {
    let mut report = String::new();
    let damage = results.journal.damage();
    let mut problems: Vec<_> =
        damage.map(|damage| format!("{damage}; `umatobi run` plays its games again")).collect();
    if !from_log {
        let games = counted(results.played(), "game");
        match replay_all(results, session)? {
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
    restore_for_tables(results, session);
    let fresh = session.host.folder()?;
    let summary = derive(results, fresh.path(), for_excel, session.jobs, &|_| {})?;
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

/// Plays every logged game again. Returns how many differ, and how the first few do.
fn replay_all(results: &Results, session: &Session) -> Result<(u64, Vec<(GameRef, String)>)> {
    for label in results.manifest.labels() {
        restore_game(results, &results.manifest.setup(label), 1..=results.manifest.rounds, session)?;
    }
    let mut by_copy = HashMap::new();
    let mut bots = HashMap::new();
    for (name, record) in results.manifest.bots.iter().filter(|(_, record)| record.plays()) {
        let copy = format!("{:?}", record.copy);
        if !by_copy.contains_key(&copy) {
            by_copy.insert(copy.clone(), restore(results, name, session)?);
        }
        bots.insert(name.clone(), BuiltBot { options: record.options.clone(), ..by_copy[&copy].clone() });
    }
    let schedules: Vec<_> = results.manifest.schedules().collect();
    let players = Players::new(&schedules, &bots, &Usages::load(&results.folder));
    let found = Mutex::new((0, Vec::new()));
    session.stage("Replaying", results.played(), || {
        players.play(
            &|schedule, pair| schedule.played(&results.journal, pair),
            None,
            session,
            |schedule, pair, first, records| {
                let logged = results.journal.records(schedule.key(pair), first..first + records.count())?;
                for (number, (logged, again)) in
                    (first..).map(GameNumber).zip(logged.iter().zip(records.iter()))
                {
                    if let Some(difference) = difference(logged, again, schedule.setup.spec.opening) {
                        let (differing, examples) = &mut *lock(&found);
                        *differing += 1;
                        examples.push((GameRef { label: schedule.label, pair, number }, difference));
                        examples.sort();
                        examples.truncate(DESCRIBED);
                    }
                }
                Ok(())
            },
        )
    })?;
    Ok(std::mem::take(&mut lock(&found)))
}
