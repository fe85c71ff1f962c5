//! The part of a rubric that students may see. It is written anew from the rubric's values, so that no
//! comment of the teacher's goes with it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use toml::{Table, Value};
use umatobi_agents::Builtin;
use umatobi_build::{BotSource, Origin};
use umatobi_game::GameSpec;

use crate::rubric::{Anchor, PanelForfeits, Rubric, TOURNAMENT_PART};

const PARTIAL: &str = "Your teacher also grades with private bots, so your real grade may differ.";

/// For each game and each shared bot, its path in the kit by its real path.
pub(crate) type Copies = BTreeMap<PathBuf, String>;

/// How a game is named from inside the kit.
pub(crate) fn spec(game: &GameSpec, copies: &Copies) -> String {
    game.to_text(|path| copies[path].clone())
}

/// The same for a bot, unless it is private.
fn source(bot: &BotSource, copies: &Copies) -> Option<String> {
    match &bot.origin {
        Origin::Builtin(agent) => Some(agent.to_string()),
        Origin::Path(path) => copies.get(path).cloned(),
        Origin::Command { .. } => None,
    }
}

pub(crate) fn to_text(public: &Table) -> String {
    format!("# How this assignment is graded. `umatobi check` reads it.\n{public}")
}

/// A panel of built-in agents, each under its own name.
pub(crate) fn panel_of(agents: &[Builtin]) -> Table {
    let entry = |agent: &Builtin| table([("source", agent.to_string().into()), ("weight", 1.0.into())]);
    table(agents.iter().map(|agent| (agent.name(), entry(agent).into())))
}

/// Also returns whether any bot is left out.
pub(crate) fn to_table(rubric: &Rubric, copies: &Copies) -> (Table, bool) {
    let mut is_partial = false;
    let mut public = |bot: &BotSource| {
        let source = source(bot, copies);
        is_partial |= source.is_none();
        source
    };

    let mut panel = Table::new();
    for opponent in &rubric.panel {
        let Some(source) = public(&opponent.value) else { continue };
        let mut entry = table([("source", source.into()), ("weight", opponent.weight.into())]);
        let options = Some(&opponent.value.options)
            .filter(|options| !options.is_empty() && opponent.value.agent().is_none());
        entry.extend(options.map(|options| ("options".to_owned(), options.as_str().into())));
        panel.insert(opponent.name.clone(), entry.into());
    }
    if panel.is_empty() {
        panel = panel_of(&[Builtin::Random, Builtin::Greedy]);
    }
    let mut anchor = |anchor: &Anchor| match anchor {
        Anchor::Score(score) => Some(Value::from(*score)),
        Anchor::Bot { source, .. } => public(source).map(Value::from),
        Anchor::Starter => Some("starter".into()),
        Anchor::FirstMove => Some("first-move".into()),
    };
    let [bottom, top] =
        rubric.scale.each_ref().map(|end| Value::Array(end.iter().filter_map(&mut anchor).collect()));

    let games = rubric.games.iter().map(|game| {
        (
            game.name.as_str(),
            table([("game", spec(&game.value, copies).into()), ("weight", game.weight.into())]).into(),
        )
    });
    // The reader adds the crate of a game in Rust by itself.
    let crates: Table =
        rubric.crates.clone().into_iter().filter(|(_, entry)| entry.get("path").is_none()).collect();
    let weights = rubric
        .parts
        .iter()
        .map(|&(measure, worth)| (measure.key(), worth))
        .chain([(TOURNAMENT_PART, rubric.tournament)]);
    let mut file = table([
        ("title", rubric.title.as_str().into()),
        ("points", rubric.points.into()),
        ("rounds", rubric.rounds.into()),
        ("late_penalty", rubric.late_penalty.into()),
        ("packages", rubric.packages.clone().into()),
        ("games", table(games).into()),
        (
            "weights",
            table(weights.filter(|&(_, worth)| worth > 0.0).map(|(key, worth)| (key, worth.into()))).into(),
        ),
        ("scale", table([("bottom", bottom), ("top", top)]).into()),
        ("manual", table(rubric.manual.iter().map(|(name, worth)| (name.as_str(), (*worth).into()))).into()),
        ("limits", Value::try_from(rubric.limits).expect("limits are numbers")),
        ("crates", crates.into()),
    ]);
    if rubric.has_own_panel {
        file.insert("panel".to_owned(), panel.into());
    }
    let optional = [
        ("precision", rubric.precision.map(Value::from)),
        ("panel_forfeits", rubric.panel_forfeits.map(|choice| PanelForfeits::KEYS[choice as usize].into())),
        ("adapter", rubric.course.adapter.as_ref().map(|path| copies[path].as_str().into())),
        ("submission", rubric.course.submission.as_deref().map(Value::from)),
        ("python", rubric.course.python.as_deref().map(Value::from)),
    ];
    file.extend(optional.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))));
    let remark = [rubric.remark.as_str(), if is_partial { PARTIAL } else { "" }].join(" ");
    file.extend(
        Some(remark.trim())
            .filter(|remark| !remark.is_empty())
            .map(|remark| ("remark".to_owned(), remark.into())),
    );
    file.retain(|_, value| value.as_table().is_none_or(|section| !section.is_empty()));
    (file, is_partial)
}

fn table<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> Table {
    entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}
