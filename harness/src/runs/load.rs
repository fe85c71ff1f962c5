//! Gets a game ready to play. A course's game is copied, built, loaded and checked before any bot sees it.

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::prepare::BUILD_NOTE;
use super::session::Session;
use super::solution::solve_if_small;
use crate::bots::{Builder, Profile, build_game, copy_name, game_code, is_shipped};
use crate::error::{Error, Result};
use crate::games::course::check::{Effort, check};
use crate::games::course::explore::Playout;
use crate::games::course::{Code, CourseGame, GameProcess, MAX_PLIES, Setting};
use crate::games::{Spec, split_settings};
use crate::parallel::lock;
use crate::results::Results;
use crate::text::{excerpt, printable_lines, quoted, whole_number};
use crate::tournament::{CourseSource, GameSetup, GameSource, Limits};

/// The settings that the harness gives to every course's game.
const COMMON_KEYS: [&str; 3] = ["opening", "deal", "max_plies"];

/// `secret` is a file that the game's copy must not include.
pub fn load_game(
    source: &GameSource,
    secret: Option<&Path>,
    limits: Limits,
    session: &Session,
) -> Result<Spec> {
    match source {
        GameSource::Builtin(spec) => Ok(spec.clone()),
        GameSource::Course(source) => Ok(load_course_game(source, secret, limits, Effort::QUICK, session)?.0),
    }
}

/// Also returns the random games that the game was checked with.
pub(super) fn load_course_game(
    source: &CourseSource,
    secret: Option<&Path>,
    limits: Limits,
    effort: Effort,
    session: &Session,
) -> Result<(Spec, Vec<Playout>)> {
    let name = &source.name;
    let announce = || session.console.note(&format!("Building the game {}. {BUILD_NOTE}", quoted(name)));
    let builder = Builder {
        host: &session.host,
        allowance: limits.for_build(),
        profile: Profile::Release,
        announce: &announce,
    };
    let place = if source.place.is_empty() { String::new() } else { format!("\n --> {}", source.place) };
    let built = build_game(&source.path, secret, &builder).map_err(|error| match error {
        Error::Bot(error) => {
            Error::input(format!("the game {} cannot be loaded: {error}{place}", quoted(name)))
        }
        other => other,
    })?;
    let code = Arc::new(game_code(name, &built.folder, &built.file, &session.host)?);
    if !code.is_python() {
        lock(&session.game_crates).extend(source.path.canonicalize());
    }
    let (mut process, description) = GameProcess::load(&code, true)?;

    let wrong = |message: String| Error::input(message + &place);
    let keys: Vec<&str> = description.settings.iter().map(|(key, _)| key.as_str()).collect();
    if let Some(key) = keys.iter().find(|key| COMMON_KEYS.contains(key) || !is_key(key)) {
        return Err(wrong(format!(
            "the game {} cannot have a setting named {}; rename it",
            quoted(name),
            quoted(key)
        )));
    }
    let given = split_settings(name, &source.settings, &[&keys[..], &COMMON_KEYS].concat()).map_err(wrong)?;
    let typed = |key: &str| given.iter().find(|(given, _)| *given == key).map(|(_, value)| *value);
    let settings = description.settings.iter().map(|(key, default)| setting(key, default, typed(key)));
    let settings = settings.collect::<Result<Vec<_>, _>>().map_err(wrong)?;
    let max_plies = typed("max_plies")
        .map(|text| whole_number("max_plies", text, MAX_PLIES))
        .transpose()
        .map_err(wrong)?;
    let last_ply = max_plies.unwrap_or(CourseGame::DEFAULT_MAX_PLIES);
    let opening = typed("opening")
        .map_or(Ok(0), |text| whole_number("opening", text, 0..=last_ply - 1))
        .map_err(wrong)?;
    let deal =
        typed("deal").map(|text| whole_number("deal", text, 0..=u64::MAX)).transpose().map_err(wrong)?;
    let traits = process.configure(settings.iter().map(|setting| (&setting.name, &setting.value)))?;

    let mut game = CourseGame {
        name: name.clone(),
        hash: built.hash,
        copy: copy_name(&built.folder)?,
        file: built.file,
        about: printable_lines(description.about.trim()).chars().take(4000).collect(),
        settings,
        max_plies: last_ply,
        dealt: traits.dealt,
        has_scores: traits.scores,
        path: Some(source.typed_path.clone()),
        idle: vec![process].into(),
        ..CourseGame::default()
    };
    let advance = |games| session.console.advance(games);
    let findings = session.stage("Checking the game", effort.random_games as u64, || {
        check(&game, &code, effort, max_plies.is_some(), &advance)
    })?;
    game.adopt(Code { lower_wins: findings.lower_wins, imports: findings.imports, ..Code::clone(&code) });
    game.has_named_moves = findings.has_named_moves;
    game.longest = findings.playouts.iter().map(|playout| playout.positions.len() as u32).fold(1, u32::max);
    let plies: usize = findings.playouts.iter().map(|playout| playout.positions.len()).sum();
    game.branching =
        findings.playouts.iter().map(|playout| playout.choices).sum::<u64>() as f64 / plies as f64;
    Ok((Spec::of_course_game(game, opening, deal), findings.playouts))
}

fn is_key(text: &str) -> bool {
    !text.is_empty() && text.len() <= 100 && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// Reads a typed value as the kind of thing that the setting's default is.
fn setting(name: &str, default: &Value, typed: Option<&str>) -> Result<Setting, String> {
    let value = match typed.map(str::trim) {
        None => default.clone(),
        Some(text) if default.is_string() => text.into(),
        Some(text) => text
            .parse::<i64>()
            .map_err(|_| format!("{name} must be a whole number, not {}", quoted(text)))?
            .into(),
    };
    let is_plain = |text: &str| text.len() <= 1000 && !text.contains(',') && excerpt(text, 1000) == text;
    if !value.is_i64() && !value.as_str().is_some_and(is_plain) {
        return Err(format!(
            "{name} must be a whole number of 64 bits, or at most 1,000 bytes of text without a comma or line break"
        ));
    }
    Ok(Setting { name: name.to_owned(), value, default: default.clone() })
}

/// Makes a course's game from a results folder ready to run, with its solution for these rounds.
pub fn restore_game(
    results: &Results,
    setup: &GameSetup,
    rounds: RangeInclusive<u32>,
    session: &Session,
) -> Result<()> {
    if let Some(game) = setup.spec.course_game().filter(|game| game.code.get().is_none()) {
        let name = quoted(&game.name);
        let folder = results.folder.restore_game(game, &session.host)?.ok_or_else(|| {
            Error::input(format!("the copy of the game {name} under games/ is missing or changed; run the tournament again to restore it, or give `replay` its path with --game"))
        })?;
        if !is_shipped(&folder) {
            session.host.allow_code(&format!("the folder's game {name}"))?;
        }
        let mut code = game_code(&game.name, &folder, &game.file, &session.host)?;
        if code.is_python() {
            code.imports = check(game, &Arc::new(code.clone()), Effort::QUICK, true, &|_| ())?.imports;
        }
        // A folder that records no imports may be from a release that recorded none.
        if !game.imports.is_empty() && game.imports != code.imports {
            return Err(Error::input(format!(
                "a package that the game {name} imports has changed since these games were played; install the version that they were played with, or play them again with `run --update`"
            )));
        }
        let _ = game.code.set(Arc::new(Code { lower_wins: game.lower_wins, ..code }));
    }
    solve_if_small(setup, rounds, session)
}

/// The same, for a command that needs the game only for drawings and marks.
pub fn restore_for_drawing(
    results: &Results,
    setup: &GameSetup,
    rounds: RangeInclusive<u32>,
    session: &Session,
) {
    if let Err(error) = restore_game(results, setup, rounds, session) {
        session.console.warn(&format!("marks are left out: {error}"));
    }
}

/// Restores every game of a folder for all its rounds, so that its tables can be derived.
pub fn restore_for_tables(results: &Results, session: &Session) -> Result<()> {
    let manifest = &results.manifest;
    for label in manifest.labels() {
        match restore_game(results, &manifest.setup(label), 1..=manifest.rounds, session) {
            // Tables without marks must not replace whole ones for want of a sandbox.
            Err(error) if session.host.refuses_code()? => return Err(error),
            Err(error) => session.console.warn(&format!("marks are left out: {error}")),
            Ok(()) => {}
        }
    }
    Ok(())
}
