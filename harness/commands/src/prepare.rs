//! Gets bots ready to play: copies their files, builds them and holds their trials. Many bots go
//! side by side, and bots that are the same share each step.

use std::collections::HashMap;
use std::hash::Hash;
use std::path::Path;
use std::sync::Once;

use umatobi_build::adapter::Adapter;
use umatobi_build::{BUILD_NOTE, BotSource, Builder, BuiltBot, Origin, Profile, SourceCopy, stage};
use umatobi_game::{GameSetup, Limits};
use umatobi_referee::{Entrant, Observer, Pool, Trial, hold_trial};
use umatobi_results::report::check::IRREPRODUCIBLE;
use umatobi_system::parallel::cores;
use umatobi_system::text::{counted, quoted};
use umatobi_system::{BotError, Digest, Error, Result, Session, catch_bot_error, parallel};

/// How bots are to be built.
#[derive(Clone, Copy)]
pub struct BuildOptions<'a> {
    pub limits: Limits,
    /// A file that no bot's copy may include: the tournament file, which holds the seed.
    pub secret: Option<&'a Path>,
    pub profile: Profile,
}

impl BuildOptions<'_> {
    pub fn new(limits: Limits) -> Self {
        BuildOptions { limits, secret: None, profile: Profile::Release }
    }
}

/// The hash that stands for a bot's source. If its files cannot be copied, the reason stands in.
pub fn hash_of(copy: &Result<SourceCopy, BotError>) -> String {
    match copy {
        Ok(copy) => copy.hash.clone(),
        Err(error) => Digest::new("umatobi unfit").field(&error.reason).hex(),
    }
}

/// Does the work once for each distinct key, and returns a result for every item.
fn once_each<T: Sync, K: Hash + Eq, R: Clone + Send>(
    stage: &str,
    session: &Session,
    items: &[T],
    key: impl Fn(&T) -> K,
    work: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let mut indices = HashMap::new();
    let mut distinct = Vec::new();
    let index_of = |item| {
        *indices.entry(key(item)).or_insert_with(|| {
            distinct.push(item);
            distinct.len() - 1
        })
    };
    let indices: Vec<usize> = items.iter().map(index_of).collect();
    let work = |item| work(item).inspect(|_| session.console.advance(1));
    let results = session.stage(stage, distinct.len() as u64, || {
        parallel::map(distinct, Pool::affordable(session.jobs), work)
    })?;
    Ok(indices.into_iter().map(|index| results[index].clone()).collect())
}

pub fn copy_all(
    sources: &[&BotSource],
    secret: Option<&Path>,
    session: &Session,
) -> Result<Vec<Result<SourceCopy, BotError>>> {
    let games = Vec::from_iter(parallel::lock(&session.game_crates).iter().cloned());
    let adapter = Adapter::of(&session.course)?;
    let copy = |source: &BotSource| {
        if let (Some(adapter), Origin::Path(path)) = (&adapter, &source.origin) {
            return match adapter.stage(path, secret, &games, &session.host)? {
                Some(copy) => Ok(copy),
                None => catch_bot_error(stage(&source.origin, secret, &games, &session.host))?
                    .map_err(|error| adapter.explain(error).into()),
            };
        }
        stage(&source.origin, secret, &games, &session.host)
    };
    once_each(
        "Reading bots",
        session,
        sources,
        |source| source.origin.to_text(),
        |source| catch_bot_error(copy(source)),
    )
}

/// Builds copies, each of which comes with its bot's options.
pub(crate) fn build_copies(
    copies: &[(&Result<SourceCopy, BotError>, &str)],
    options: BuildOptions,
    session: &Session,
) -> Result<Vec<Result<BuiltBot, BotError>>> {
    for copy in copies.iter().flat_map(|(copy, _)| *copy) {
        copy.require_sandbox("a bot", session)?;
    }
    let first_build = Once::new();
    let announce = || first_build.call_once(|| session.console.note(&format!("Building bots. {BUILD_NOTE}")));
    let allowance = options.limits.for_build();
    let builder = Builder { host: &session.host, allowance, profile: options.profile, announce: &announce };
    // A build's limit is by the wall clock, so there are never more builds than cores.
    let session = &Session { jobs: session.jobs.min(cores()), ..session.clone() };
    let built = once_each(
        "Building",
        session,
        copies,
        |(copy, _)| hash_of(copy),
        |(copy, _)| match copy {
            Ok(copy) => catch_bot_error(builder.build(copy)),
            Err(error) => Ok(Err(error.clone())),
        },
    )?;
    let with_options = |(bot, &(_, options)): (Result<_, _>, &(_, &str))| {
        bot.map(|bot| BuiltBot { options: options.into(), ..bot })
    };
    Ok(built.into_iter().zip(copies).map(with_options).collect())
}

pub fn build_all(
    sources: &[&BotSource],
    options: BuildOptions,
    session: &Session,
) -> Result<Vec<Result<BuiltBot, BotError>>> {
    let copies = copy_all(sources, options.secret, session)?;
    let copies: Vec<_> = copies.iter().zip(sources).map(|(copy, source)| (copy, &*source.options)).collect();
    build_copies(&copies, options, session)
}

/// Builds one bot. If that is its own fault, this fails with `Error::Bot`.
pub fn build(source: &BotSource, options: BuildOptions, session: &Session) -> Result<BuiltBot> {
    Ok(build_all(&[source], options, session)?.remove(0)?)
}

pub fn hold_trials(entrants: &[Entrant], observer: Observer, session: &Session) -> Result<Vec<Trial>> {
    // Bots with the same source share one built folder.
    let key = |Entrant { bot, setup, .. }: &Entrant| {
        (bot.folder.clone(), bot.options.clone(), setup.game.identity())
    };
    once_each("Trying bots", session, entrants, key, |entrant| hold_trial(entrant, &session.host, observer))
}

/// Builds a bot and holds its trial, as a tournament would. A bot that cannot play is bad input.
pub fn enter<'a>(
    name: &str,
    source: &BotSource,
    setup: &'a GameSetup,
    session: &Session,
) -> Result<Entrant<'a>> {
    let bot =
        build(source, BuildOptions::new(setup.limits), session).map_err(|error| error.naming_bot(name))?;
    let entrant = Entrant::new(name, bot, setup);
    if let Some(agent) = source.agent() {
        setup.game.admit(agent).map_err(|error| Error::Bot(error).naming_bot(name))?;
        return Ok(entrant);
    }
    let trial = hold_trials(std::slice::from_ref(&entrant), None, session)?.remove(0);
    let reproducible = trial.reproducible.map_err(|error| Error::Bot(error).naming_bot(name))?;
    if !reproducible {
        session.console.warn(&not_reproducible(name, &setup.label));
    }
    Ok(entrant.after_trial(reproducible, trial.usage))
}

pub(crate) fn not_reproducible(name: &str, labels: &str) -> String {
    format!(
        "{} is not reproducible in {labels}: {IRREPRODUCIBLE}. It plays on, but its games may not replay",
        quoted(name)
    )
}

/// Tells the user if a bot's failures were retried. `remedy` says where to learn more.
pub(crate) fn warn_of_retries(entrant: &Entrant, remedy: &str, session: &Session) {
    if let retries @ 1.. = entrant.usage().retries {
        let example = entrant.first_retry.get().map(|error| format!(" (it {})", error.reason));
        session.console.warn(&format!(
            "{} failed {} in {} after playing earlier games{}. It did not fail when asked again in a fresh process, so it lost no game by that; {remedy}",
            quoted(&entrant.name),
            counted(retries, "time"),
            entrant.setup.label,
            example.unwrap_or_default()
        ));
    }
}
