//! A few seeded games before play, which show whether a bot can play, whether it is
//! reproducible, and how slow it is. They are the same in every tournament, and reveal no deal.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use umatobi_agents::Builtin;

use super::output::{BotOutput, Observer, OutputKind};
use super::player::Player;
use super::pool::Pool;
use super::referee::Referee;
use super::usage::Usage;
use crate::bots::{BuiltBot, Program, tidy_trace};
use crate::error::{BotError, Fault, Result, catch_bot_error};
use crate::games::{Ending, Records, Seed};
use crate::parallel::lock;
use crate::system::Host;
use crate::tournament::{GameNumber, GameSetup};

const GAMES: u32 = 4;

/// Games this quick show only the cost of a round trip, so more of them are timed.
const VERY_QUICK: Duration = Duration::from_micros(150);
const MORE_GAMES: u32 = 64;
/// One wait for a core can swamp games this brief, so the best of several timings counts.
const BRIEF: Duration = Duration::from_millis(3);
const RETIMINGS: u32 = 3;

/// What may make a bot's games differ from one try to the next.
pub const IRREPRODUCIBLE: &str = "a clock, its own generator or earlier games steer it, or it asks for LOCKSTEP and keeps a game in globals";

/// What the trial found out about a bot in one game.
#[derive(Clone, Debug)]
pub struct Trial {
    /// Whether the bot is reproducible, or else why it cannot play.
    pub reproducible: Result<bool, BotError>,
    pub usage: Usage,
    pub first_retry: Option<BotError>,
}

/// Plays the bot against `random`. The player's name only labels what it prints.
pub fn hold_trial(candidate: &Player, host: &Host, observer: Observer) -> Result<Trial> {
    let GameSetup { spec, limits, .. } = candidate.setup;
    let setup = GameSetup::new(&format!("trial of {}", spec.game()), spec, &Seed::fixed("trial"), *limits);
    let empty = host.folder()?;
    let program = Program::Builtin { agent: Builtin::Random.name().into() };
    let random = BuiltBot { program, options: String::new(), folder: empty.path().to_owned() };
    let opponent = Player::new("random", random, &setup);
    let entered = |traced| Player {
        alias: Some("bot"),
        traced,
        ..Player::new(&candidate.name, candidate.bot.clone(), &setup)
    };
    let player = entered(false);
    let mut reproducible = catch_bot_error(play(&mut Pool::new(host, observer, 1), [&player, &opponent]))?;
    // Stack traces are slow, so one is fetched only for a bot that cannot play, and only if it will be read.
    if let Err(error) = &mut reproducible
        && !player.is_exempt
        && (candidate.traced && matches!(error.fault, Fault::Crash | Fault::InGame)
            || error.fault == Fault::Timeout && error.output.is_empty())
    {
        error.output = trace([&entered(true), &opponent], host)?;
    }
    Ok(Trial { reproducible, usage: player.usage(), first_retry: player.first_retry.get().cloned() })
}

/// What the bot prints as it fails in set-up, or in its first game.
fn trace<'a>(pair: [&'a Player<'a>; 2], host: &Host) -> Result<String> {
    let printed = Mutex::new(String::new());
    let keep = |output: BotOutput| {
        if let OutputKind::Forfeit(_) = output.kind {
            *lock(&printed) = tidy_trace(output.text);
        }
    };
    Referee::new(&mut Pool::new(host, Some(&keep), 1), &[pair])?.collect(0..1)?;
    Ok(std::mem::take(&mut lock(&printed)))
}

/// Plays the same games each in a fresh worker, and then all in one. Returns whether they agree.
fn play<'a>(pool: &mut Pool<'a>, pair: [&'a Player<'a>; 2]) -> Result<bool> {
    Referee::new(pool, &[pair])?.set_up(0)?;
    if pair[0].is_exempt {
        // These agents are reproducible, and a solution need not hold the trial's deals.
        if !pair[0].plays_from_solution() {
            let per_game = time(pool, pair, 1, 1)?.1;
            lock(&pair[0].usage).trial_game_ns = per_game.as_nanos() as u64;
        }
        return Ok(true);
    }
    let mut alone = Records::default();
    for game in 0..GAMES {
        alone.extend(Referee::new(pool, &[pair])?.collect(game..game + 1)?.iter());
        pool.end_workers(|player| std::ptr::eq(player, pair[0]));
    }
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
    Ok(alone.iter().zip(together.iter()).all(|(a, b)| (a.moves, a.ending) == (b.moves, b.ending)))
}

/// Plays the first few games in batches of this width, and says how long each game took.
fn time<'a>(
    pool: &mut Pool<'a>,
    pair: [&'a Player<'a>; 2],
    games: u32,
    width: u32,
) -> Result<(Records, Duration)> {
    pair.iter().for_each(|player| lock(&player.pace).set_width(width as usize));
    let mut referee = Referee::new(pool, &[pair])?;
    // If the bot fails to set up this time, that shows in the games.
    let _ = catch_bot_error(referee.set_up(0))?;
    let started = Instant::now();
    Ok((referee.collect(0..games)?, started.elapsed() / games))
}
