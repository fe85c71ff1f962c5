//! A few seeded games before play, which show whether a bot can play, whether it is
//! reproducible, and how slow it is. They are the same in every tournament, and reveal no deal.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use umatobi_agents::Builtin;
use umatobi_build::{BuiltBot, tidy_trace};
use umatobi_game::{Ending, GameNumber, GameSetup, Records, Seed, Usage};
use umatobi_system::parallel::lock;
use umatobi_system::{BotError, Fault, Host, Result, catch_bot_error};

use crate::entrant::Entrant;
use crate::output::{BotOutput, Observer, OutputKind};
use crate::pool::Pool;
use crate::referee::{Attempt, Referee};

const GAMES: u32 = 4;
/// A bot that fails at its first move of so many games is not worth a fresh worker for every other.
const HOPELESS_GAMES: u32 = 16;

/// A game of the trial is broken off once the bot has thought for this long, as it counts for nothing.
const LONGEST_THOUGHT: Duration = Duration::from_millis(200);
/// A slow bot gets a fresh worker for each game, if starting one takes at most this share of a game.
const CHEAP_START: f64 = 0.03;

/// Games this quick show only the cost of a round trip, so more of them are timed.
const VERY_QUICK: Duration = Duration::from_micros(150);
const MORE_GAMES: u32 = 64;
/// One wait for a core can swamp games this brief, so the best of several timings counts.
const BRIEF: Duration = Duration::from_millis(3);
const RETIMINGS: u32 = 3;

/// What the trial found out about a bot in one game.
#[derive(Clone, Debug)]
pub struct Trial {
    /// Whether the bot is reproducible, or else why it cannot play.
    pub reproducible: Result<bool, BotError>,
    /// How it fails, if it sets up but never makes a move.
    pub never_moves: Option<BotError>,
    pub usage: Usage,
    pub first_retry: Option<BotError>,
}

impl Trial {
    /// Whether the bot is reproducible, or else why it is left out of a tournament.
    pub fn admission(&self) -> Result<bool, BotError> {
        self.never_moves.clone().map_or_else(|| self.reproducible.clone(), Err)
    }
}

/// Plays the bot against `random`. The player's name only labels what it prints.
pub fn hold_trial(candidate: &Entrant, host: &Host, observer: Observer) -> Result<Trial> {
    let game = &candidate.setup.game;
    let setup = candidate.setup.dealt_anew(&format!("trial of {}", game.name()), &Seed::fixed("trial"));
    let empty = host.folder()?;
    let opponent =
        Entrant::new("random", BuiltBot::builtin(Builtin::Random, empty.path().to_owned()), &setup);
    let entered = |traced| Entrant {
        alias: Some("bot".into()),
        traced,
        ..Entrant::new(&candidate.name, candidate.bot.clone(), &setup)
    };
    let entrant = entered(false);
    let played = catch_bot_error(play(&mut Pool::new(host, observer, 1), [&entrant, &opponent]))?;
    let never_moves = played.as_ref().ok().and_then(|(_, failure)| failure.clone());
    let mut reproducible = played.map(|(reproducible, _)| reproducible);
    // Stack traces are slow, so one is fetched only for a bot that cannot play, and only if it will be read.
    if let Err(error) = &mut reproducible
        && !entrant.is_exempt
        && (candidate.traced && matches!(error.fault, Fault::Crash | Fault::InGame)
            || error.fault == Fault::Timeout && error.output.is_empty())
    {
        error.output = trace([&entered(true), &opponent], host)?;
    }
    Ok(Trial {
        reproducible,
        never_moves,
        usage: entrant.usage(),
        first_retry: entrant.first_retry.get().cloned(),
    })
}

/// What the bot prints as it fails in set-up, or in its first game.
fn trace<'a>(pair: [&'a Entrant<'a>; 2], host: &Host) -> Result<String> {
    let printed = Mutex::new(String::new());
    let keep = |output: BotOutput| {
        if let OutputKind::Forfeit(_) = output.kind {
            *lock(&printed) = tidy_trace(output.text);
        }
    };
    Referee::new(&mut Pool::new(host, Some(&keep), 1), &[pair])?.collect(0..1)?;
    Ok(std::mem::take(&mut lock(&printed)))
}

/// Plays the same games each in a fresh worker, and then all in one. Returns whether they agree, and how the
/// bot fails if it never moves.
fn play<'a>(pool: &mut Pool<'a>, pair: [&'a Entrant<'a>; 2]) -> Result<(bool, Option<BotError>)> {
    Referee::new(pool, &[pair])?.set_up(0)?;
    if pair[0].is_exempt {
        // These agents are reproducible, and a solution need not hold the trial's deals.
        if !pair[0].bot.agent().is_some_and(Builtin::needs_solution) {
            let per_game = time(pool, pair, 1, 1)?.1;
            lock(&pair[0].usage).trial_game_ns = per_game.as_nanos() as u64;
        }
        return Ok((true, None));
    }
    let mut alone = Records::default();
    let mut is_hopeless = true;
    let mut may_be_slow = true;
    while alone.count() < if is_hopeless { HOPELESS_GAMES } else { GAMES } {
        let number = GameNumber(alone.count());
        let moves = pair[0].usage().moves;
        let attempt = Referee::new(pool, &[pair])?
            .play_until(number, |_, time| may_be_slow && time > LONGEST_THOUGHT)?;
        if attempt.finished.is_none()
            && let Some(reproducible) = try_briefly(pool, pair, number, &attempt)?
        {
            return Ok((reproducible, None));
        }
        pool.end_workers(|entrant| std::ptr::eq(entrant, pair[0]));
        let Some(game) = attempt.finished.as_ref().and_then(|records| records.get(0)) else {
            may_be_slow = false;
            continue;
        };
        // The answer that fails counts as a move.
        is_hopeless &= game.is_forfeited_by(number.seat(0))
            && matches!(game.ending, Ending::Crash | Ending::Illegal | Ending::Adapter)
            && pair[0].usage().moves == moves + 1;
        alone.push(game);
    }
    let never_moves = alone.get(0).filter(|_| is_hopeless).map(|game| {
        let fault = match game.ending {
            Ending::Illegal => Fault::Illegal,
            Ending::Adapter => Fault::Adapter,
            _ => Fault::Crash,
        };
        BotError::new(
            fault,
            format!("it failed at its first move in every game of the trial: it {}", game.detail),
        )
    });
    let mut games = (0..).map(GameNumber).zip(alone.iter());
    if games.all(|(number, game)| game.ending == Ending::Timeout && game.is_forfeited_by(number.seat(0))) {
        let detail = alone.get(0).map_or("", |game| game.detail);
        return Err(BotError::new(
            Fault::Timeout,
            format!("it timed out in every game of the trial: it {detail}"),
        )
        .into());
    }

    // The games run side by side if the bot allows it, and is quick enough to answer them all in time.
    let batch_time = Duration::from_nanos(pair[0].usage().worst_ns) * 2 * GAMES;
    let width = if batch_time < pair[0].setup.limits.per_move() { GAMES } else { 1 };
    if width == 1 {
        lock(&pair[0].pace).one_at_a_time();
    }
    let (together, mut per_game) = time(pool, pair, GAMES, width)?;
    let was_interleaved = lock(&pair[0].pace).widest() == GAMES as usize;
    lock(&pair[0].usage).was_interleaved = was_interleaved;
    for _ in 0..RETIMINGS {
        if per_game > BRIEF {
            break;
        }
        let (games, width) = if per_game < VERY_QUICK { (MORE_GAMES, MORE_GAMES) } else { (GAMES, width) };
        per_game = per_game.min(time(pool, pair, games, width)?.1);
    }
    lock(&pair[0].usage).trial_game_ns = per_game.as_nanos() as u64;

    // The detail of a forfeit may differ where the play does not.
    Ok((
        alone.iter().zip(together.iter()).all(|(a, b)| (a.moves, a.ending) == (b.moves, b.ending)),
        never_moves,
    ))
}

/// Goes on in the worker whose `first` game was broken off: with a few moves of the next game, and then with the
/// first moves again. Returns whether those agree, or `None` if the bot was slow only while it warmed up.
fn try_briefly<'a>(
    pool: &mut Pool<'a>,
    pair: [&'a Entrant<'a>; 2],
    number: GameNumber,
    first: &Attempt,
) -> Result<Option<bool>> {
    let mut referee = Referee::new(pool, &[pair])?;
    let next = referee.play_until(GameNumber(number.0 + 1), |_, time| time > LONGEST_THOUGHT)?;
    if next.finished.is_some() && next.time <= LONGEST_THOUGHT {
        return Ok(None);
    }
    let again = referee.play_until(number, |plies, _| plies >= first.moves.len())?;
    let wants_results = referee.wants_results();
    drop(referee);
    let GameSetup { game, limits, .. } = pair[0].setup;
    let per_game =
        (next.time * game.longest() / next.moves.len().max(1) as u32).min(limits.per_game(game.longest()));
    let mut usage = lock(&pair[0].usage);
    let start = Duration::from_nanos(usage.setup_ns) + first.time.saturating_sub(again.time.max(next.time));
    usage.trial_game_ns = per_game.as_nanos() as u64;
    usage.was_tried_briefly = true;
    // A bot that asks for results may mean to learn from them.
    usage.is_isolated = start < per_game.mul_f64(CHEAP_START) && !wants_results;
    Ok(Some(again.moves == first.moves))
}

/// Plays the first few games in batches of this width, and says how long each game took.
fn time<'a>(
    pool: &mut Pool<'a>,
    pair: [&'a Entrant<'a>; 2],
    games: u32,
    width: u32,
) -> Result<(Records, Duration)> {
    for entrant in &pair {
        lock(&entrant.pace).set_width(width as usize);
    }
    let mut referee = Referee::new(pool, &[pair])?;
    // If the bot fails to set up this time, that shows in the games.
    let _ = catch_bot_error(referee.set_up(0))?;
    let started = Instant::now();
    Ok((referee.collect(0..games)?, started.elapsed() / games))
}
