//! Gets a custom game ready to play. It is copied, built, loaded and checked before any bot sees it.

use std::path::Path;
use std::sync::Arc;

use serde_json::Value;
use umatobi_build::{
    BUILD_NOTE, Builder, BuiltGame, Profile, build_game, copy_name, is_shipped, restore_copy, stage_game,
};
use umatobi_system::parallel::lock;
use umatobi_system::text::{excerpt, keyword, printable_lines, quoted};
use umatobi_system::{Digest, Error, Result, Session, bail, catch_bot_error};

use super::check::{Thoroughness, check};
use super::facts::{CustomFacts, DEFAULT_MAX_PLIES, MAX_PLIES, Setting};
use crate::custom::check::CheckedGame;
use crate::custom::engine::Engine;
use crate::custom::process::{Code, GameProcess};
use crate::facts::Kind;
use crate::settings::{COMMON_KEYS, TypedSettings};
use crate::spec::CustomSpec;
use crate::{GameFacts, Limits, Playout};

/// Also returns the random games that the game was checked with. Its copy does not include the file `secret`.
pub fn load(
    spec: &CustomSpec,
    secret: Option<&Path>,
    limits: Limits,
    effort: Thoroughness,
    session: &Session,
) -> Result<(GameFacts, Engine, Vec<Playout>)> {
    let name = &spec.name;
    let location = if spec.location.is_empty() { String::new() } else { format!("\n --> {}", spec.location) };
    let wrong = |message: String| Error::input(message + &location);
    let built = catch_bot_error(build(spec, secret, limits, session))?
        .map_err(|error| wrong(format!("the game {} cannot be loaded: {error}", quoted(name))))?;
    let code = Code::new(name, &built.folder, &built.file, &session.host)?;
    if !code.is_python() {
        lock(&session.game_crates).extend(spec.path.canonicalize());
    }
    let (mut process, description) = GameProcess::load(&Arc::new(code.clone()), true)?;

    let keys: Vec<&str> = description.settings.iter().map(|(key, _)| key.as_str()).collect();
    let harness_keys = [&COMMON_KEYS[..], &["max_plies"]].concat();
    if let Some(key) = keys.iter().find(|key| harness_keys.contains(key) || !is_key(key)) {
        return Err(wrong(format!(
            "the game {} cannot have a setting named {}; rename it",
            quoted(name),
            quoted(key)
        )));
    }
    // A game may have a `solve` of its own.
    let solve_key = Some("solve").filter(|solve| !keys.contains(solve));
    let typed =
        TypedSettings::read(name, &spec.settings, &[keys, harness_keys, Vec::from_iter(solve_key)].concat())
            .map_err(wrong)?;
    let solve = solve_key.and_then(|key| typed.get(key)).map(yes_or_no).transpose().map_err(wrong)?;
    let settings = description.settings.iter().map(|(key, default)| setting(key, default, typed.get(key)));
    let settings = settings.collect::<Result<Vec<_>, _>>().map_err(wrong)?;
    let max_plies = typed.number("max_plies", MAX_PLIES).map_err(wrong)?;
    let (opening, fixed_deal) = typed.common(max_plies.unwrap_or(DEFAULT_MAX_PLIES)).map_err(wrong)?;
    let traits = process.configure(&settings)?;

    let facts = CustomFacts {
        name: name.clone(),
        hash: built.hash,
        copy: copy_name(&built.folder)?,
        file: built.file,
        about: printable_lines(description.about.trim()).chars().take(4000).collect(),
        settings,
        max_plies: max_plies.unwrap_or(DEFAULT_MAX_PLIES),
        solve,
        dealt: traits.dealt,
        has_scores: traits.scores,
        has_secrets: traits.secrets,
        // The check is to find out whether it has any.
        has_chance: true,
        payoff_range: process.payoff_range,
        typed_path: Some(spec.typed_path.clone()),
        ..CustomFacts::default()
    };
    let unchecked = Engine::new(facts, Ok(code.clone()));
    let findings = session.stage("Checking the game", effort.random_games as u64, || {
        check(&unchecked, effort, max_plies.is_some(), &|games| session.console.advance(games))
    })?;
    let code = Code { lower_wins: findings.lower_wins, imports: findings.imports.clone(), ..code };
    let has_chance = findings.has_chance || description.chance;
    let facts = complete(CustomFacts { has_chance, ..unchecked.facts }, &findings, &code);
    if opening > 0 && (facts.has_chance || facts.has_secrets) {
        return Err(wrong(format!(
            "{} has chance or secrets, and so takes no opening; leave `opening` out",
            quoted(name)
        )));
    }
    let engine = Engine::new(facts.clone(), Ok(code));
    // The first process has the default estimate as it was before the check.
    if !facts.lower_wins {
        engine.put_back(process);
    }
    Ok((GameFacts { kind: Kind::Custom(Arc::new(facts)), opening, fixed_deal }, engine, findings.playouts))
}

fn build(spec: &CustomSpec, secret: Option<&Path>, limits: Limits, session: &Session) -> Result<BuiltGame> {
    let source = stage_game(&spec.path, secret, &session.host)?;
    source.require_sandbox("the game", session)?;
    let announce =
        &|| session.console.note(&format!("Building the game {}. {BUILD_NOTE}", quoted(&spec.name)));
    let allowance = limits.for_build();
    build_game(source, &Builder { host: &session.host, allowance, profile: Profile::Release, announce })
}

/// Adds what the check has shown.
fn complete(mut facts: CustomFacts, findings: &CheckedGame, code: &Code) -> CustomFacts {
    if code.lower_wins || !code.imports.is_empty() {
        facts.hash = code.add_to(Digest::new("umatobi game").field(&facts.hash)).hex();
    }
    let lengths = || findings.playouts.iter().map(|playout| playout.positions.len());
    let choices: u64 = findings.playouts.iter().map(|playout| playout.choices).sum();
    CustomFacts {
        imports: code.imports.clone(),
        lower_wins: code.lower_wins,
        has_named_moves: findings.has_named_moves,
        has_guess: findings.has_guess,
        is_slow: findings.is_slow,
        is_plainly_large: findings.is_plainly_large,
        longest: lengths().fold(1, usize::max) as u32,
        branching: choices as f64 / lengths().sum::<usize>() as f64,
        ..facts
    }
}

fn yes_or_no(typed: &str) -> Result<bool, String> {
    let answer = keyword(typed, ["yes", "no", "true", "false"]).map(|word| word == "yes" || word == "true");
    answer.ok_or_else(|| format!("solve must be yes or no, not {}", quoted(typed)))
}

fn is_key(text: &str) -> bool {
    !text.is_empty() && text.len() <= 100 && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// Reads a typed value as the kind of thing that the setting's default is.
fn setting(name: &str, default: &Value, typed: Option<&str>) -> Result<Setting, String> {
    let value = match typed {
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

/// Makes a stored game ready to run from its copy among a results folder's `copies`.
pub fn restore(facts: &CustomFacts, copies: &Path, session: &Session) -> Result<Engine> {
    let name = quoted(&facts.name);
    let folder = restore_copy(copies, &facts.copy, &facts.program(), &session.host)?.ok_or_else(|| {
        Error::input(format!("the copy of the game {name} under games/ is missing or changed; run the tournament again to restore it, or give `replay` its path with --game"))
    })?;
    if !is_shipped(&folder) {
        session.allow_code(&format!("the folder's game {name}"))?;
    }
    let mut code = Code::new(&facts.name, &folder, &facts.file, &session.host)?;
    let mut facts = facts.clone();
    if code.is_python() {
        let unchecked = Engine::new(facts.clone(), Ok(code.clone()));
        let checked = check(&unchecked, Thoroughness::QUICK, true, &|_| ())?;
        code.imports = checked.imports;
        facts.is_slow = checked.is_slow;
    }
    // A folder that records no imports may be from a release that recorded none.
    if !facts.imports.is_empty() && facts.imports != code.imports {
        bail!(
            "a package that the game {name} imports has changed since these games were played; install the version that they were played with, or play them again with `run --update`"
        );
    }
    code.lower_wins = facts.lower_wins;
    Ok(Engine::new(facts, Ok(code)))
}
