//! Reads a tournament file into a [`Tournament`], and checks every setting.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use umatobi_build::{BotSource, Origin};
use umatobi_game::{
    GameSpec, Limits, MEGABYTES, MILLISECONDS, MOST_BOTS, PLAYING_MILLISECONDS, ROUNDS, Seed,
};
use umatobi_results::{Bracket, Contest};
use umatobi_system::files::locate;
use umatobi_system::text::{folded, keyword, quoted, unknown};
use umatobi_system::{Course, Error, Result, bail};

use super::sections::{TOP_LEVEL_KEYS, read_bots, read_games, read_weighted_games};
use super::seeding::read_seeding;
use super::{Document, Tournament, Value};
use crate::tournament::{COURSE_KEYS, read_course};

const DEFAULT_ROUNDS: u32 = 100;
const KEYS: [&str; 15] = [
    "format",
    "seeding",
    "finalists",
    "seed",
    "rounds",
    "gauntlet",
    "opponents",
    "anonymous",
    "rubric",
    "games",
    "bots",
    "limits",
    "adapter",
    "submission",
    "python",
];
const LIMIT_KEYS: [&str; 5] = ["move_ms", "bank_ms", "setup_ms", "memory_mb", "build_ms"];

impl Tournament {
    /// Reads and checks a tournament file.
    pub fn read(path: &Path) -> Result<Tournament> {
        Document::read(path)?.parse(|root| {
            refuse_misplaced(&root, &LIMIT_KEYS, "move it under [limits]")?;
            let [
                format,
                seeding,
                finalists,
                seed,
                rounds,
                gauntlet,
                opponents,
                anonymous,
                rubric,
                games,
                bots,
                limits,
                course @ ..,
            ] = root.fields(KEYS)?;
            let seed = seed.map(|seed| read_seed(&seed)).transpose()?;
            let rounds = rounds.map_or(Ok(DEFAULT_ROUNDS), |rounds| rounds.whole(ROUNDS))?;
            if let Some(limits) = &limits {
                refuse_misplaced(limits, &TOP_LEVEL_KEYS, "move it above the first section")?;
            }
            let (rubric_games, rubric_limits, rubric_course) =
                rubric.as_ref().map(|name| read_rubric(name, path)).transpose()?.unwrap_or_default();
            let limits = limits.map_or(Ok(rubric_limits), |limits| read_limits(&limits))?;
            let own = read_course(course)?;
            let python = own.python.clone().or(rubric_course.python.clone());
            let course = Course { python, ..if own.adapter.is_some() { own } else { rubric_course } };
            let specs = games.as_ref().map_or(Ok(rubric_games), read_games)?;
            if specs.is_empty() {
                let message = "there are no games; add a line such as `race = \"leapfrog\"` under [games]";
                return Err(games.unwrap_or(root).key_error(message));
            }
            let mut sources = bots.as_ref().map_or(Ok(BTreeMap::new()), read_bots)?;
            if sources.len() < 2 {
                let message = "a tournament needs at least two bots; \
                               add a line such as `greedy = \"greedy\"` under [bots]";
                return Err(bots.unwrap_or(root).key_error(message));
            }
            keep_bots_out_of_games(&specs, &sources)?;
            let mut unseeded = Vec::new();
            let contest = match format.map(if_knockout).transpose()?.flatten() {
                Some(format) => {
                    if let Some(other) = gauntlet.as_ref().or(opponents.as_ref()) {
                        return Err(other.key_error("a knockout says who meets whom; remove this line"));
                    }
                    let listed =
                        bots.unwrap_or(format).entries()?.iter().map(|bot| bot.key.to_owned()).collect();
                    let (seeding, absent) = read_seeding(listed, seeding, finalists)?;
                    unseeded = absent;
                    sources.retain(|name, _| seeding.contains(name));
                    Contest::Knockout(Bracket { seeding, scores: Vec::new() })
                }
                None => match seeding.or(finalists) {
                    Some(other) => {
                        return Err(other.key_error("this is for a knockout; add `format = \"knockout\"`"));
                    }
                    None => Contest::RoundRobin,
                },
            };
            let gauntlet = gauntlet.map_or(Ok(BTreeSet::new()), |names| read_gauntlet(&names, &sources))?;
            let opponents =
                opponents.map(|count| read_opponents(&count, sources.len(), &gauntlet)).transpose()?;
            let anonymous = anonymous.map_or(Ok(false), |anonymous| anonymous.boolean())?;
            let file = path.canonicalize().ok();
            Ok(Tournament {
                file,
                seed,
                rounds,
                contest,
                unseeded,
                gauntlet,
                opponents,
                anonymous,
                is_of_class: rubric.is_some(),
                games: specs,
                bots: sources,
                limits,
                course,
            })
        })
    }
}

fn if_knockout(format: Value) -> Result<Option<Value>> {
    const FORMATS: [&str; 2] = ["round-robin", "knockout"];
    let known = keyword(format.text()?, FORMATS)
        .ok_or_else(|| format.error(unknown("format", format.text().unwrap_or_default(), FORMATS)))?;
    Ok((known == FORMATS[1]).then_some(format))
}

fn refuse_misplaced(section: &Value, keys: &[&str], remedy: &str) -> Result<()> {
    let misplaced = |entry: &Value| {
        Some(entry.key_error(format!(
            "`{}` does not belong here; {remedy}",
            keyword(entry.key, keys.iter().copied())?
        )))
    };
    section.entries()?.iter().find_map(misplaced).map_or(Ok(()), Err)
}

pub fn read_seed(value: &Value) -> Result<Seed> {
    value.text_or_digits()?.parse().map_err(|error| value.error(error))
}

pub fn read_limits(section: &Value) -> Result<Limits> {
    let [move_ms, bank_ms, setup_ms, memory_mb, build_ms] = section.fields(LIMIT_KEYS)?;
    let default = Limits::default();
    let limits = Limits {
        move_ms: move_ms.map_or(Ok(default.move_ms), |value| value.whole(PLAYING_MILLISECONDS))?,
        bank_ms: bank_ms.map_or(Ok(default.bank_ms), |value| value.whole(PLAYING_MILLISECONDS))?,
        setup_ms: setup_ms.map_or(Ok(default.setup_ms), |value| value.whole(MILLISECONDS))?,
        memory_mb: memory_mb.map_or(Ok(default.memory_mb), |value| value.whole(MEGABYTES))?,
        build_ms: build_ms.map_or(Ok(default.build_ms), |value| value.whole(MILLISECONDS))?,
    };
    limits.check().map_err(|error| section.key_error(error))
}

/// Reads the games, the limits and the course of a class's rubric, and nothing else of it.
fn read_rubric(name: &Value, tournament: &Path) -> Result<(BTreeMap<String, GameSpec>, Limits, Course)> {
    let path = locate(name.text()?.trim(), name.base()).map_err(|error| name.error(error))?;
    require_two_seeds(tournament, &path)?;
    Document::read(&path)?.parse(|root| {
        let entries = root.entries()?;
        let section = |key: &str| entries.iter().find(|entry| keyword(entry.key, [key]).is_some());
        let games = section("games").map_or(Ok(Vec::new()), read_weighted_games)?;
        let limits = section("limits").map_or(Ok(Limits::default()), read_limits)?;
        Ok((
            games.into_iter().map(|game| (game.name, game.value)).collect(),
            limits,
            read_course(COURSE_KEYS.map(|key| section(key).cloned()))?,
        ))
    })
}

/// Fails if a tournament, whose seed is published, has that of a rubric. Other faults of the files are
/// left to their readers.
pub fn require_two_seeds(tournament: &Path, rubric: &Path) -> Result<()> {
    let seed = |path: &Path| {
        Document::read(path)?.parse(|root| {
            let entries = root.entries()?;
            entries.iter().find(|entry| keyword(entry.key, ["seed"]).is_some()).map(read_seed).transpose()
        })
    };
    match (seed(tournament), seed(rubric)) {
        (Ok(Some(public)), Ok(Some(secret))) if public == secret => Err(Error::input(format!(
            "{} has the seed of {}, which the results page shows to everyone; give the rubric a new, secret one",
            rubric.display(),
            tournament.display()
        ))),
        _ => Ok(()),
    }
}

/// Every bot may read the game's folder, so no bot's source may lie in there.
fn keep_bots_out_of_games(
    games: &BTreeMap<String, GameSpec>,
    bots: &BTreeMap<String, BotSource>,
) -> Result<()> {
    for game in games.values() {
        let Some(folder) = game.path() else { continue };
        let is_inside = |bot: &&BotSource| match &bot.origin {
            Origin::Path(path) | Origin::Command { dir: Some(path), .. } => path.starts_with(folder),
            _ => false,
        };
        if let Some(bot) = bots.values().find(is_inside) {
            let (name, location) = (quoted(game.name()), &bot.location);
            bail!(
                "this bot is among the files of the game {name}, which every bot may read; keep bots and games apart\n --> {location}"
            );
        }
    }
    Ok(())
}

fn read_opponents(value: &Value, bots: usize, gauntlet: &BTreeSet<String>) -> Result<u32> {
    // With one opponent each, the bots could not all be compared.
    let count = value.whole(2..=MOST_BOTS as u32)?;
    if !gauntlet.is_empty() {
        Err(value.key_error("`opponents` and `gauntlet` both say who meets whom; keep one"))
    } else if count as usize >= bots {
        Err(value.error(format!("with {bots} bots, each has at most {} to meet; lower `opponents`, or remove it for a round robin", bots - 1)))
    } else {
        Ok(count)
    }
}

fn read_gauntlet(gauntlet: &Value, bots: &BTreeMap<String, BotSource>) -> Result<BTreeSet<String>> {
    let by_folded_name: HashMap<String, &String> = bots.keys().map(|name| (folded(name), name)).collect();
    let name = |item: &Value| {
        let typed = item.text()?.trim();
        let no_such_bot = || item.error(unknown("bot", typed, bots.keys().map(String::as_str)));
        by_folded_name.get(&folded(typed)).map(|name| name.to_string()).ok_or_else(no_such_bot)
    };
    if gauntlet.is_text() {
        Ok([name(gauntlet)?].into())
    } else {
        gauntlet.items()?.iter().map(name).collect()
    }
}
