//! The two files of settings in a class folder. They are written once; after that they are the
//! teacher's, and only `tournament_file` touches the students' entries.

use std::ops::RangeInclusive;
use std::path::Path;

use umatobi_agents::Builtin;
use umatobi_game::{GameSetup, GameSpec, Limits, Seed, Terms};
use umatobi_system::{Console, Context, Result, Session, files};

use crate::folder::{Class, RUBRIC};
use crate::rubric::{DEFAULT_PANEL, Rubric};

/// A tournament of about this many games takes a class's bots a few minutes. A custom game is far slower.
const GAMES: usize = 150_000;
const SLOW_GAMES: usize = 2000;

/// Writes a rubric for these games, unless the class has one.
pub(crate) fn ensure_rubric(
    class: &Class,
    games: &[GameSpec],
    session: &dyn Fn() -> Result<Session>,
    console: &dyn Console,
) -> Result<()> {
    if !class.file(RUBRIC).exists() {
        return files::replace_durably(
            &class.file(RUBRIC),
            new_rubric(games, &class.path, session)?.as_bytes(),
        );
    }
    if !games.is_empty() {
        console.warn(&format!("--game is for a new class; to change the games, edit {RUBRIC}"));
    }
    Ok(())
}

/// Without `games`, the rubric has the three built-in ones. `folder` is where it will lie.
fn new_rubric(games: &[GameSpec], folder: &Path, session: &dyn Fn() -> Result<Session>) -> Result<String> {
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
        exam_for(games, &session()?)
    };
    Ok(include_str!("../templates/class/rubric.toml.in")
        .replace("{seed}", Seed::draw()?.as_str())
        .replace("{exam}", exam)
        .replace("{games}", &games.iter().enumerate().map(line).collect::<String>()))
}

/// The panel, weights and scale that suit a course's games. A game that does not load says why when it is graded.
fn exam_for(games: &[GameSpec], session: &Session) -> &'static str {
    let seed = Seed::fixed("1");
    let load = |rounds: RangeInclusive<u32>| {
        let load =
            |spec| GameSetup::load(spec, Terms::new(&seed, Limits::default(), rounds.clone()), session);
        games.iter().filter_map(|spec| Some(load(spec).ok()?.game)).collect::<Vec<_>>()
    };
    let loaded = load(Terms::NO_ROUNDS);
    if !loaded.iter().any(|game| game.has_luck()) {
        include_str!("../templates/class/course.toml.in")
    } else if loaded.iter().any(|game| game.admit(Builtin::Greedy).is_err()) {
        include_str!("../templates/class/unsearchable.toml.in")
    } else if load(1..=1).iter().all(|game| game.is_solved() && !game.has_start_per_round()) {
        include_str!("../templates/class/dice.toml.in")
    } else {
        include_str!("../templates/class/luck.toml.in")
    }
}

/// It gets a seed of its own, as that is published and the rubric's must stay secret.
pub(crate) fn new_tournament(rubric: &Rubric, students: usize) -> Result<String> {
    let (agents, games) = if rubric.games.iter().all(|game| game.value.is_known_to_be_small()) {
        (&DEFAULT_PANEL[..], GAMES)
    } else {
        let has_greedy = rubric.panel.iter().any(|opponent| opponent.value.agent() == Some(Builtin::Greedy));
        (&DEFAULT_PANEL[..1 + usize::from(has_greedy)], SLOW_GAMES)
    };
    let bots = students + agents.len();
    let rounds = (games / (bots * (bots - 1) * rubric.games.len())).clamp(2, 50);
    let agents: String = agents.iter().map(|agent| format!("{0} = \"{0}\"\n", agent.name())).collect();
    Ok(include_str!("../templates/class/class.toml.in")
        .replace("{seed}", Seed::draw()?.as_str())
        .replace("{rounds}", &rounds.to_string())
        .replace("{agents}\n", &agents))
}
