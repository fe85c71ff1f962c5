//! Gets many bots ready side by side: staged, built and tried. Bots that are the same share
//! each step.

use std::collections::HashMap;
use std::hash::Hash;
use std::path::Path;
use std::sync::Once;

use super::Session;
use crate::arena::{Arena, GameSetup, Observer, Trial};
use crate::bots::{self, Builder, BuiltBot, SourceCopy};
use crate::digest::Digest;
use crate::error::{BotError, Error, Result, catch_bot_error};
use crate::parallel::{self, cores};
use crate::text::quoted;
use crate::tournament::{BotSource, Limits};

/// A bot with the hash of its source, or why there is none.
#[derive(Clone, Debug)]
pub struct Prepared {
    pub hash: String,
    pub bot: Result<BuiltBot, BotError>,
}

/// A bot's files, taken but not yet built.
pub(super) type Taken = Result<SourceCopy, BotError>;

pub(super) fn hash_of(taken: &Taken) -> String {
    match taken {
        Ok(staged) => staged.hash.clone(),
        Err(unfit) => Digest::new("umatobi unfit").field(&unfit.reason).hex(),
    }
}

/// Does the work once for each distinct key, and returns a result for every item.
fn once_each<T: Sync, K: Hash + Eq, R: Clone + Send>(
    (stage, session, jobs): (&str, Session, usize),
    items: &[T],
    key: impl Fn(&T) -> K,
    work: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let (mut places, mut distinct) = (HashMap::new(), Vec::new());
    let place_of = |item| {
        *places.entry(key(item)).or_insert_with(|| {
            distinct.push(item);
            distinct.len() - 1
        })
    };
    let places: Vec<usize> = items.iter().map(place_of).collect();
    session.progress.begin(stage, distinct.len() as u64);
    let results = parallel::map(distinct, Arena::affordable(jobs), |item| {
        work(item).inspect(|_| session.progress.advance(1))
    });
    session.progress.end();
    let results = results?;
    Ok(places.into_iter().map(|place| results[place].clone()).collect())
}

/// `secret` is the tournament file.
pub(super) fn take(entries: &[&BotSource], secret: Option<&Path>, session: Session) -> Result<Vec<Taken>> {
    let stage = |entry: &&BotSource| catch_bot_error(bots::stage(&entry.origin, secret, session.host));
    once_each(("Reading bots", session, session.jobs), entries, |entry| format!("{:?}", entry.origin), stage)
}

/// The bots come without options.
pub(super) fn build(
    taken: &[&Taken],
    limits: Limits,
    for_debugger: bool,
    session: Session,
) -> Result<Vec<Result<BuiltBot, BotError>>> {
    let first = Once::new();
    let announce = || {
        first.call_once(|| {
            session.progress.note("Building bots. Builds are cached, so this happens once for each version.")
        })
    };
    let builder =
        Builder { host: session.host, allowance: limits.for_build(), for_debugger, announce: &announce };
    let build = |taken: &&Taken| match taken {
        Ok(staged) => catch_bot_error(builder.build(staged)),
        Err(unfit) => Ok(Err(unfit.clone())),
    };
    // A build's limit is by the wall clock, so there are never more builds than cores.
    once_each(("Building", session, session.jobs.min(cores())), taken, |taken| hash_of(taken), build)
}

/// Builds bots for games outside a results folder. `secret` is a file that none may include.
pub fn prepare(
    entries: &[&BotSource],
    secret: Option<&Path>,
    limits: Limits,
    for_debugger: bool,
    session: Session,
) -> Result<Vec<Prepared>> {
    let taken = take(entries, secret, session)?;
    let built = build(&taken.iter().collect::<Vec<_>>(), limits, for_debugger, session)?;
    let prepared = entries.iter().zip(&taken).zip(built).map(|((entry, taken), bot)| Prepared {
        hash: hash_of(taken),
        bot: bot.map(|bot| BuiltBot { options: entry.options.clone(), ..bot }),
    });
    Ok(prepared.collect())
}

/// Builds a bot that the command cannot do without.
pub fn prepare_one(
    name: &str,
    entry: &BotSource,
    secret: Option<&Path>,
    limits: Limits,
    for_debugger: bool,
    session: Session,
) -> Result<BuiltBot> {
    let bot = prepare(&[entry], secret, limits, for_debugger, session)?.remove(0).bot;
    bot.map_err(|unfit| cannot_play(name, &unfit))
}

pub(super) fn cannot_play(name: &str, unfit: &BotError) -> Error {
    Error::input(format!("{} cannot play: {}", quoted(name), unfit))
}

/// One bot to be tried in one event.
pub struct Candidate<'a> {
    pub name: &'a str,
    pub hash: &'a str,
    pub bot: &'a BuiltBot,
    pub event: &'a GameSetup,
}

pub fn try_out(candidates: &[Candidate], observer: &dyn Observer, session: Session) -> Result<Vec<Trial>> {
    let key = |candidate: &Candidate| {
        (candidate.hash.to_owned(), candidate.bot.options.clone(), candidate.event.spec.to_string())
    };
    let trial = |candidate: &Candidate| {
        Arena::new(session.host, observer, session.jobs, None).trial(
            candidate.event,
            candidate.name,
            candidate.bot,
        )
    };
    once_each(("Trying bots", session, session.jobs), candidates, key, trial)
}
