//! The tournament file.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use super::source::locate;
use super::{
    BotSource, Document, Limits, MEGABYTES, MILLISECONDS, MOST_BOTS, MOST_GAMES, Origin, ROUNDS, Tournament,
    Value, names,
};
use crate::error::Result;
use crate::games::{Seed, Spec};
use crate::text::{folded, grouped, keyword, quoted};

const DEFAULT_ROUNDS: u32 = 100;
const KEYS: [&str; 7] = ["seed", "rounds", "gauntlet", "anonymous", "games", "bots", "limits"];

impl Tournament {
    /// Reads and checks a tournament file.
    pub fn read(path: &Path) -> Result<Tournament> {
        Document::read(path)?.parse(|root| {
            let [seed, rounds, gauntlet, anonymous, games, bots, limits] = root.fields(KEYS)?;
            let seed = seed.map(|seed| Seed::read(&seed)).transpose()?;
            let rounds = rounds.map_or(Ok(DEFAULT_ROUNDS), |rounds| rounds.whole(ROUNDS))?;
            let limits = limits.map_or(Ok(Limits::default()), |limits| Limits::read(&limits))?;
            let (games, bots) = (games.ok_or(&root), bots.ok_or(&root));
            let specs = games.as_ref().map_or(Ok(BTreeMap::new()), read_games)?;
            if specs.is_empty() {
                return Err(section_error(&games, "there are no games; add a line such as `race = \"leapfrog\"` under [games]"));
            }
            let entries = bots.as_ref().map_or(Ok(BTreeMap::new()), |bots| named(bots, "name", MOST_BOTS, read_bot))?;
            if entries.len() < 2 {
                return Err(section_error(&bots, "a tournament needs at least two bots; add a line such as `greedy = \"greedy\"` under [bots]"));
            }
            let gauntlet = gauntlet.map_or(Ok(BTreeSet::new()), |gauntlet| read_gauntlet(&gauntlet, &entries))?;
            Ok(Tournament { file: path.canonicalize().ok(), seed, rounds, gauntlet, anonymous: anonymous.map_or(Ok(false), |anonymous| anonymous.boolean())?, games: specs, bots: entries, limits })
        })
    }
}

/// Points at a section's heading, or at the top of the file if there is none.
fn section_error(section: &Result<Value, &Value>, message: &str) -> crate::error::Error {
    section.as_ref().unwrap_or_else(|root| root).key_error(message)
}

impl Seed {
    pub fn read(value: &Value) -> Result<Seed> {
        value.text_or_digits()?.parse().map_err(|error| value.error(error))
    }
}

impl Limits {
    pub fn read(section: &Value) -> Result<Limits> {
        let [move_ms, setup_ms, memory_mb, build_ms] =
            section.fields(["move_ms", "setup_ms", "memory_mb", "build_ms"])?;
        let default = Limits::default();
        Ok(Limits {
            move_ms: move_ms.map_or(Ok(default.move_ms), |value| value.whole(MILLISECONDS))?,
            setup_ms: setup_ms.map_or(Ok(default.setup_ms), |value| value.whole(MILLISECONDS))?,
            memory_mb: memory_mb.map_or(Ok(default.memory_mb), |value| value.whole(MEGABYTES))?,
            build_ms: build_ms.map_or(Ok(default.build_ms), |value| value.whole(MILLISECONDS))?,
        })
    }
}

pub fn read_games(section: &Value) -> Result<BTreeMap<String, Spec>> {
    named(section, "label", MOST_GAMES, |spec| spec.text()?.parse().map_err(|error| spec.error(error)))
}

/// A section whose keys are names or labels.
fn named<T>(
    section: &Value,
    what: &str,
    most: usize,
    read: impl Fn(&Value) -> Result<T>,
) -> Result<BTreeMap<String, T>> {
    let entries = section.entries()?;
    if let Some(extra) = entries.get(most) {
        let (most, things) = (grouped(most as u64), section.key.to_lowercase());
        return Err(
            extra.key_error(format!("this is past the limit of {most} {things}; split the tournament"))
        );
    }
    let mut seen = HashMap::new();
    let entry = |entry: &Value| {
        names::check(what, entry.key).map_err(|error| entry.key_error(error))?;
        if let Some(twin) = seen.insert(folded(entry.key), entry.key.to_owned()) {
            let (name, twin) = (quoted(entry.key), quoted(&twin));
            return Err(entry
                .key_error(format!("{name} and {twin} must differ by more than letter case; rename one")));
        }
        let value = read(entry).map_err(|error| match keyword(entry.key, KEYS[..4].iter().copied()) {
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
        BotSource::parse(source.text()?, options, bot.base()).map_err(|error| source.error(error))
    };
    if !bot.is_table() {
        return Ok(BotSource { place: bot.place(), ..parse(bot, "")? });
    }
    let [source, command, dir, options] = bot.fields(["source", "command", "dir", "options"])?;
    let options = options.map_or(Ok(""), |options| options.text())?;
    if options.len() > 4096 || options.contains('\0') {
        return Err(bot
            .error("options have at most 4,096 bytes, and no zero byte; put data in a file beside the bot"));
    }
    match (source, command, dir) {
        (Some(source), None, None) => Ok(BotSource { place: bot.place(), ..parse(&source, options)? }),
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
    let (dir, base) = (dir.map(folder).transpose()?, command.base().to_owned());
    match words.first() {
        _ if words.iter().any(|word| word.contains('\0')) => {
            Err("a command cannot hold a zero byte; remove it".to_owned())
        }
        None => Err("the command is empty; write it as [\"java\", \"-jar\", \"bot.jar\"]".to_owned()),
        Some(program) if program.contains('/') => locate(program, dir.as_ref().unwrap_or(&base)).map(drop),
        Some(program) => which::which(program).map(drop).map_err(|_| {
            format!(
                "there is no program {} on PATH; install it, or start with `./` for one of the bot's files",
                quoted(program)
            )
        }),
    }
    .map_err(|error| command.error(error))?;
    Ok(Origin::Command { words, dir, base })
}

fn read_gauntlet(gauntlet: &Value, bots: &BTreeMap<String, BotSource>) -> Result<BTreeSet<String>> {
    let by_fold: HashMap<String, &String> = bots.keys().map(|name| (folded(name), name)).collect();
    let name = |item: &Value| {
        let typed = item.text()?.trim();
        let unknown = || item.error(crate::text::unknown("bot", typed, bots.keys().map(String::as_str)));
        by_fold.get(&folded(typed)).map(|name| name.to_string()).ok_or_else(unknown)
    };
    if gauntlet.is_text() {
        Ok([name(gauntlet)?].into())
    } else {
        gauntlet.items()?.iter().map(name).collect()
    }
}
