//! Reads a tournament file into a [`Tournament`], and checks every setting.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use super::game_source::GameSource;
use super::source::locate;
use super::{
    BANK_MILLISECONDS, BotSource, Document, Limits, MEGABYTES, MILLISECONDS, MOST_BOTS, MOST_GAMES, Origin,
    ROUNDS, Tournament, Value, names,
};
use crate::error::{Error, Result};
use crate::games::Seed;
use crate::text::{folded, grouped, keyword, quoted, unknown};

const DEFAULT_ROUNDS: u32 = 100;
const KEYS: [&str; 8] = ["seed", "rounds", "gauntlet", "opponents", "anonymous", "games", "bots", "limits"];
const LIMIT_KEYS: [&str; 5] = ["move_ms", "bank_ms", "setup_ms", "memory_mb", "build_ms"];

impl Tournament {
    /// Reads and checks a tournament file.
    pub fn read(path: &Path) -> Result<Tournament> {
        Document::read(path)?.parse(|root| {
            refuse_misplaced(&root, &LIMIT_KEYS, "move it under [limits]")?;
            let [seed, rounds, gauntlet, opponents, anonymous, games, bots, limits] = root.fields(KEYS)?;
            let seed = seed.map(|seed| Seed::read(&seed)).transpose()?;
            let rounds = rounds.map_or(Ok(DEFAULT_ROUNDS), |rounds| rounds.whole(ROUNDS))?;
            limits.iter().try_for_each(|limits| {
                refuse_misplaced(limits, &KEYS[..5], "move it above the first section")
            })?;
            let limits = limits.map_or(Ok(Limits::default()), |limits| Limits::read(&limits))?;
            let specs = games.as_ref().map_or(Ok(BTreeMap::new()), read_games)?;
            if specs.is_empty() {
                let message = "there are no games; add a line such as `race = \"leapfrog\"` under [games]";
                return Err(games.unwrap_or(root).key_error(message));
            }
            let sources = bots.as_ref().map_or(Ok(BTreeMap::new()), read_bots)?;
            if sources.len() < 2 {
                let message = "a tournament needs at least two bots; \
                               add a line such as `greedy = \"greedy\"` under [bots]";
                return Err(bots.unwrap_or(root).key_error(message));
            }
            keep_bots_out_of_games(&specs, &sources)?;
            let gauntlet = gauntlet.map_or(Ok(BTreeSet::new()), |names| read_gauntlet(&names, &sources))?;
            let opponents =
                opponents.map(|count| read_opponents(&count, sources.len(), &gauntlet)).transpose()?;
            let anonymous = anonymous.map_or(Ok(false), |anonymous| anonymous.boolean())?;
            let file = path.canonicalize().ok();
            Ok(Tournament {
                file,
                seed,
                rounds,
                gauntlet,
                opponents,
                anonymous,
                games: specs,
                bots: sources,
                limits,
            })
        })
    }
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

impl Seed {
    pub fn read(value: &Value) -> Result<Seed> {
        value.text_or_digits()?.parse().map_err(|error| value.error(error))
    }
}

impl Limits {
    pub fn read(section: &Value) -> Result<Limits> {
        let [move_ms, bank_ms, setup_ms, memory_mb, build_ms] = section.fields(LIMIT_KEYS)?;
        let default = Limits::default();
        Ok(Limits {
            move_ms: move_ms.map_or(Ok(default.move_ms), |value| value.whole(MILLISECONDS))?,
            bank_ms: bank_ms.map_or(Ok(default.bank_ms), |value| value.whole(BANK_MILLISECONDS))?,
            setup_ms: setup_ms.map_or(Ok(default.setup_ms), |value| value.whole(MILLISECONDS))?,
            memory_mb: memory_mb.map_or(Ok(default.memory_mb), |value| value.whole(MEGABYTES))?,
            build_ms: build_ms.map_or(Ok(default.build_ms), |value| value.whole(MILLISECONDS))?,
        })
    }
}

pub fn read_games(section: &Value) -> Result<BTreeMap<String, GameSource>> {
    read_section(section, names::check_label, MOST_GAMES, |spec| {
        GameSource::parse(spec.text()?, spec.base(), spec.place()).map_err(|error| spec.error(error))
    })
}

/// Every bot may read the game's folder, so no bot's source may lie in there.
fn keep_bots_out_of_games(
    games: &BTreeMap<String, GameSource>,
    bots: &BTreeMap<String, BotSource>,
) -> Result<()> {
    for game in games.values() {
        let GameSource::Course(game) = game else { continue };
        let is_inside = |bot: &&BotSource| match &bot.origin {
            Origin::Path(path) | Origin::Command { dir: Some(path), .. } => path.starts_with(&game.path),
            _ => false,
        };
        if let Some(bot) = bots.values().find(is_inside) {
            let (name, place) = (quoted(&game.name), &bot.place);
            return Err(Error::input(format!(
                "this bot is among the files of the game {name}, which every bot may read; keep bots and games apart\n --> {place}"
            )));
        }
    }
    Ok(())
}

fn read_bots(section: &Value) -> Result<BTreeMap<String, BotSource>> {
    read_section(section, |name| names::check("name", name), MOST_BOTS, read_bot)
}

/// Reads a section whose keys are bots' names or games' labels. `what` says which, for messages.
fn read_section<T>(
    section: &Value,
    check: fn(&str) -> Result<(), String>,
    most: usize,
    read: impl Fn(&Value) -> Result<T>,
) -> Result<BTreeMap<String, T>> {
    let entries = section.entries()?;
    if let Some(extra) = entries.get(most) {
        let limit = format!("{} {}", grouped(most as u64), section.key.to_lowercase());
        return Err(extra.key_error(format!("this is past the limit of {limit}; split the tournament")));
    }
    let mut seen = HashMap::new();
    let entry = |entry: &Value| {
        check(entry.key).map_err(|error| entry.key_error(error))?;
        if let Some(twin) = seen.insert(folded(entry.key), entry.key.to_owned()) {
            let both = format!("{} and {}", quoted(entry.key), quoted(&twin));
            return Err(entry.key_error(format!("{both} must differ by more than letter case; rename one")));
        }
        // A top-level setting that was typed below a heading ends up in that section.
        let value = read(entry).map_err(|error| match keyword(entry.key, KEYS[..5].iter().copied()) {
            Some(key) if key == "seed" || !entry.is_text() => entry
                .key_error(format!("`{key}` is inside [{}]; move it above the first section", section.key)),
            _ => error,
        });
        Ok((entry.key.to_owned(), value?))
    };
    entries.iter().map(entry).collect()
}

fn read_bot(bot: &Value) -> Result<BotSource> {
    let parse = |source: &Value, options| {
        let parsed = BotSource::parse(source.text()?, options, bot.base());
        Ok(BotSource { place: bot.place(), ..parsed.map_err(|error| source.error(error))? })
    };
    if !bot.is_table() {
        return parse(bot, "");
    }
    let [source, command, dir, options] = bot.fields(["source", "command", "dir", "options"])?;
    let options = options.map_or(Ok(""), |options| options.text())?;
    if options.len() > 4096 || options.contains('\0') {
        return Err(bot
            .error("options have at most 4,096 bytes, and no zero byte; put data in a file beside the bot"));
    }
    match (source, command, dir) {
        (Some(source), None, None) => parse(&source, options),
        (None, Some(command), dir) => Ok(BotSource {
            origin: read_command(&command, dir)?,
            options: options.trim().into(),
            place: bot.place(),
        }),
        (Some(_), None, Some(dir)) => {
            Err(dir.key_error("`dir` goes with `command`; put the folder in `source` instead"))
        }
        _ => Err(bot.error("give either `source` or `command`, as in { source = \"bots/ada\" }")),
    }
}

fn read_command(command: &Value, dir: Option<Value>) -> Result<Origin> {
    let words =
        command.items()?.iter().map(|word| word.text().map(str::to_owned)).collect::<Result<Vec<_>>>()?;
    let folder = |dir: Value| match locate(dir.text()?.trim(), dir.base()) {
        Ok(path) if path.is_dir() => Ok(path),
        Ok(_) => Err(dir.error("`dir` must be a folder; name the one that holds this file")),
        Err(error) => Err(dir.error(error)),
    };
    let dir = dir.map(folder).transpose()?;
    let base = command.base().to_owned();
    if words.iter().any(|word| word.contains('\0')) {
        return Err(command.error("a command cannot hold a zero byte; remove it"));
    }
    let Some(program) = words.first() else {
        return Err(command.error("the command is empty; write it as [\"java\", \"-jar\", \"bot.jar\"]"));
    };
    if program.contains('/') {
        locate(program, dir.as_ref().unwrap_or(&base)).map_err(|error| command.error(error))?;
    } else if which::which(program).is_err() {
        let remedy = "install it, or start with `./` for one of the bot's files";
        return Err(command.error(format!("there is no program {} on PATH; {remedy}", quoted(program))));
    }
    Ok(Origin::Command { words, dir, base })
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
