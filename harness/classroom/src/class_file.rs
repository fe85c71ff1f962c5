//! The two files of settings in a class folder. They are written once; after that they are the
//! teacher's, and only `tournament_file` touches the students' entries.

use std::path::Path;

use umatobi_game::{GameSpec, Seed};
use umatobi_system::{Context, Result};

use crate::rubric::{DEFAULT_PANEL, Rubric};

/// A tournament of about this many games takes a class's bots a few minutes. A custom game is far slower.
const GAMES: usize = 150_000;
const SLOW_GAMES: usize = 2000;

/// Without `games`, the rubric has the three built-in ones. `folder` is where it will lie.
pub(crate) fn new_rubric(games: &[GameSpec], folder: &Path) -> Result<String> {
    let defaults = GameSpec::defaults();
    let games = if games.is_empty() { &defaults } else { games };
    let folder = folder.canonicalize().or_cannot_read(folder)?;
    let line = |(index, game): (usize, &GameSpec)| {
        let earlier = games[..index].iter().filter(|other| other.name() == game.name()).count();
        let suffix = if earlier == 0 { String::new() } else { format!("-{}", earlier + 1) };
        let spec = game.to_text(|path| {
            pathdiff::diff_paths(path, &folder).unwrap_or(path.to_owned()).display().to_string()
        });
        toml::Table::from_iter([(format!("{}{suffix}", game.name()), spec.into())]).to_string()
    };
    let exam = if games.iter().all(GameSpec::is_known_to_be_small) {
        include_str!("../templates/class/solved.toml.in")
    } else {
        include_str!("../templates/class/course.toml.in")
    };
    Ok(include_str!("../templates/class/rubric.toml.in")
        .replace("{seed}", Seed::draw()?.as_str())
        .replace("{exam}", exam)
        .replace("{games}", &games.iter().enumerate().map(line).collect::<String>()))
}

/// It gets a seed of its own, as that is published and the rubric's must stay secret.
pub(crate) fn new_tournament(rubric: &Rubric, students: usize) -> Result<String> {
    let (agents, games) = if rubric.games.iter().all(|game| game.value.is_known_to_be_small()) {
        (&DEFAULT_PANEL[..], GAMES)
    } else {
        (&DEFAULT_PANEL[..2], SLOW_GAMES)
    };
    let bots = students + agents.len();
    let rounds = (games / (bots * (bots - 1) * rubric.games.len())).clamp(2, 50);
    let agents: String = agents.iter().map(|agent| format!("{0} = \"{0}\"\n", agent.name())).collect();
    Ok(include_str!("../templates/class/class.toml.in")
        .replace("{seed}", Seed::draw()?.as_str())
        .replace("{rounds}", &rounds.to_string())
        .replace("{agents}\n", &agents))
}
