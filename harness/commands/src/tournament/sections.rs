//! The sections that list games and bots, in a tournament file and in a rubric.

use std::collections::{BTreeMap, HashMap};

use umatobi_build::{BotSource, Origin};
use umatobi_game::{GameSpec, MOST_BOTS, MOST_GAMES};
use umatobi_system::files::locate;
use umatobi_system::text::{folded, grouped, keyword, quoted};
use umatobi_system::{Result, names};

use super::document::Value;

/// The settings that belong above a tournament file's first section.
pub(super) const TOP_LEVEL_KEYS: [&str; 12] = [
    "format",
    "seeding",
    "finalists",
    "seed",
    "rounds",
    "gauntlet",
    "opponents",
    "anonymous",
    "rubric",
    "adapter",
    "submission",
    "python",
];

/// A game or an opponent of a rubric.
pub struct Weighted<T> {
    pub name: String,
    pub value: T,
    pub weight: f64,
}

pub(super) fn read_games(section: &Value) -> Result<BTreeMap<String, GameSpec>> {
    read_section(section, names::check_label, MOST_GAMES, read_game).map(BTreeMap::from_iter)
}

pub(super) fn read_bots(section: &Value) -> Result<BTreeMap<String, BotSource>> {
    let read = |bot: &Value| match read_bot(bot)? {
        (source, None) => Ok(source),
        (_, Some(weight)) => Err(weight.key_error("only a rubric weighs its opponents; remove `weight`")),
    };
    read_section(section, check_name, MOST_BOTS, read).map(BTreeMap::from_iter)
}

/// The games come in the order of their labels, as in a tournament.
pub fn read_weighted_games(section: &Value) -> Result<Vec<Weighted<GameSpec>>> {
    let read = |entry: &Value| {
        let [game, weight] =
            if entry.is_table() { entry.fields(["game", "weight"])? } else { [Some(entry.clone()), None] };
        let game =
            game.ok_or_else(|| entry.error("name the game too, as in { game = \"count\", weight = 2 }"))?;
        weighted(entry, read_game(&game)?, weight)
    };
    let games = BTreeMap::from_iter(read_section(section, names::check_label, MOST_GAMES, read)?);
    Ok(games.into_values().collect())
}

pub fn read_weighted_bots(section: &Value) -> Result<Vec<Weighted<BotSource>>> {
    let read = |entry: &Value| read_bot(entry).and_then(|(bot, weight)| weighted(entry, bot, weight));
    Ok(read_section(section, check_name, MOST_BOTS, read)?.into_iter().map(|(_, bot)| bot).collect())
}

fn weighted<T>(entry: &Value, value: T, weight: Option<Value>) -> Result<Weighted<T>> {
    Ok(Weighted {
        name: entry.key.to_owned(),
        value,
        weight: weight.map_or(Ok(1.0), |weight| weight.number(0.001..=1e6))?,
    })
}

fn check_name(name: &str) -> Result<(), String> {
    names::check("name", name)
}

fn read_game(spec: &Value) -> Result<GameSpec> {
    GameSpec::parse(spec.text()?, spec.base(), spec.location()).map_err(|error| spec.error(error))
}

/// Reads a section whose keys are bots' names or games' labels. They keep the file's order.
fn read_section<T>(
    section: &Value,
    check: fn(&str) -> Result<(), String>,
    most: usize,
    read: impl Fn(&Value) -> Result<T>,
) -> Result<Vec<(String, T)>> {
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
        let value = read(entry).map_err(|error| match keyword(entry.key, TOP_LEVEL_KEYS) {
            Some(key) if ["seed", "submission", "format"].contains(&key) || !entry.is_text() => entry
                .key_error(format!("`{key}` is inside [{}]; move it above the first section", section.key)),
            _ => error,
        });
        Ok((entry.key.to_owned(), value?))
    };
    entries.iter().map(entry).collect()
}

/// Also gives the bot's `weight`, which only a rubric may have.
fn read_bot<'a>(bot: &Value<'a>) -> Result<(BotSource, Option<Value<'a>>)> {
    let parse = |source: &Value, options| {
        let parsed = BotSource::parse(source.text()?, options, bot.base());
        Ok(BotSource { location: bot.location(), ..parsed.map_err(|error| source.error(error))? })
    };
    if !bot.is_table() {
        return Ok((parse(bot, "")?, None));
    }
    let [source, command, dir, options, weight] =
        bot.fields(["source", "command", "dir", "options", "weight"])?;
    let options = options.map_or(Ok(""), |options| options.text())?;
    if options.len() > 4096 || options.contains('\0') {
        return Err(bot
            .error("options have at most 4,096 bytes, and no zero byte; put data in a file beside the bot"));
    }
    let read = match (source, command, dir) {
        (Some(source), None, None) => parse(&source, options),
        (None, Some(command), dir) => Ok(BotSource {
            origin: read_command(&command, dir)?,
            options: options.trim().into(),
            location: bot.location(),
        }),
        (Some(_), None, Some(dir)) => {
            Err(dir.key_error("`dir` goes with `command`; put the folder in `source` instead"))
        }
        _ => Err(bot.error("give either `source` or `command`, as in { source = \"bots/ada\" }")),
    };
    Ok((read?, weight))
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
    } else if umatobi_system::find_program(program).is_none() {
        let remedy = "install it, or start with `./` for one of the bot's files";
        return Err(command.error(format!("there is no program {} on PATH; {remedy}", quoted(program))));
    }
    Ok(Origin::Command { words, dir, base })
}
