//! `rubric.toml`: what is played for a grade, and what each part of it is worth.

use std::collections::BTreeMap;
use std::path::Path;

use umatobi_agents::Builtin;

use crate::error::{Error, Result};
use crate::games::Seed;
use crate::text::quoted;
use crate::tournament::{Document, GameSetup, GameSource, Limits, Value, names, read_games};

/// The opponents, from the weakest.
pub(super) const PANEL: [Builtin; 4] = {
    let [random, greedy, perfect, noisy] = Builtin::EXACT;
    [random, greedy, noisy, perfect]
};

/// A grade's parts are the score against each of the panel, accuracy, and playing without forfeits.
pub(super) const PARTS: usize = PANEL.len() + 2;

pub(super) fn part_keys() -> [&'static str; PARTS] {
    let [a, b, c, d] = PANEL.map(Builtin::name);
    [a, b, c, d, "accuracy", "no_forfeits"]
}

pub struct Rubric {
    pub title: String,
    pub points: f64,
    pub(super) rounds: u32,
    /// The points of each part.
    pub(super) worths: [f64; PARTS],
    pub(super) games: Vec<GameSetup>,
    pub(super) limits: Limits,
    /// The dependencies that a Rust bot may have, as a manifest gives them.
    pub(super) crates: toml::Table,
}

impl Rubric {
    pub fn read(path: &Path) -> Result<Rubric> {
        Document::read(path)?.parse(|root| {
            let [title, points, seed, rounds, games, weights, limits, crates] =
                root.fields(["title", "points", "seed", "rounds", "games", "weights", "limits", "crates"])?;
            let lacks = |what: &str| root.key_error(format!("the rubric lacks {what}"));
            let points = points
                .ok_or_else(|| lacks("its points; add `points = 100` at the top"))?
                .number(0.01..=1e6)?;
            let seed = Seed::read(
                &seed.ok_or_else(|| lacks("a seed; add `seed = \"a long secret phrase\"` at the top"))?,
            )?;
            let rounds =
                rounds.ok_or_else(|| lacks("its rounds; add `rounds = 20` at the top"))?.whole(1..=10_000)?;
            let games: BTreeMap<String, GameSource> =
                games.map(|games| read_games(&games)).transpose()?.unwrap_or_default();
            if games.is_empty() {
                return Err(lacks("games; add a line `label = \"spec\"` under [games]"));
            }
            let weights = weights
                .ok_or_else(|| lacks("[weights]; add that line, and under it one such as `accuracy = 1`"))?;
            let limits = limits.map_or(Ok(Limits::default()), |limits| Limits::read(&limits))?;
            let setup = |(label, game): (&String, &GameSource)| match game {
                GameSource::Builtin(spec) => Ok(GameSetup::new(label, spec, &seed, limits)),
                GameSource::Course(game) => Err(Error::input(format!(
                    "only the built-in games can be graded; rank the class in your own game with `umatobi run`\n --> {}",
                    game.place
                ))),
            };
            Ok(Rubric {
                title: title.map_or(Ok("Bot tournament".to_owned()), |title| read_title(&title))?,
                points,
                rounds,
                worths: read_shares(&weights)?.map(|share| share * points),
                games: games.iter().map(setup).collect::<Result<_>>()?,
                limits,
                crates: crates.map_or(Ok(toml::Table::new()), |crates| {
                    crates.entries()?.iter().map(read_crate).collect()
                })?,
            })
        })
    }
}

fn read_title(value: &Value) -> Result<String> {
    let title = value.text()?.trim();
    names::check("title", &title.replace('/', " ")).map_err(|error| value.error(error))?;
    Ok(title.to_owned())
}

/// Reads each part's share of the grade. A part that is not listed counts for nothing.
fn read_shares(section: &Value) -> Result<[f64; PARTS]> {
    let mut weights = [0.0; PARTS];
    for (weight, value) in weights.iter_mut().zip(section.fields(part_keys())?) {
        *weight = value.map_or(Ok(0.0), |value| value.number(0.0..=1e6))?;
    }
    match weights.iter().sum::<f64>() {
        0.0 => Err(section.key_error("nothing counts; give at least one part a weight above 0")),
        total => Ok(weights.map(|weight| weight / total)),
    }
}

fn read_crate(entry: &Value) -> Result<(String, toml::Value)> {
    if entry.key.is_empty()
        || !entry.key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
    {
        return Err(entry.key_error(format!(
            "{} is not a crate's name; write a line such as `rand = \"0.9\"`",
            quoted(entry.key)
        )));
    }
    let [version, features] =
        if entry.is_table() { entry.fields(["version", "features"])? } else { [Some(entry.clone()), None] };
    let version = version.ok_or_else(|| entry.error("give the crate's `version` too"))?.text()?;
    let features =
        features.map_or(Ok(Vec::new()), |features| features.items()?.iter().map(Value::text).collect())?;
    Ok((entry.key.to_owned(), toml::toml! { version = version features = features }.into()))
}
