//! Many rounds between bots outside a tournament. Nothing is written down: the games go to the
//! caller in order, so that what it makes of them does not depend on the number of jobs.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::entries::cannot_play;
use super::{Candidate, Session, prepare_one, try_out};
use crate::arena::{Arena, Contender, GameSetup, Silence, Trial, Verdict};
use crate::bots::BuiltBot;
use crate::error::BotError;
use crate::error::Result;
use crate::games::Record;
use crate::parallel::{self, lock};
use crate::text::folded;
use crate::tournament::{BotSource, Origin};

/// Short, since the caller may have seen enough after any round.
const TASK_TIME: Duration = Duration::from_millis(50);

/// Two bots' own names, with `-2` on the second if they clash.
pub fn names(entries: [&BotSource; 2]) -> [String; 2] {
    let [first, second] = entries.map(BotSource::default_name);
    let second = if folded(&first) == folded(&second) { second + "-2" } else { second };
    [first, second]
}

/// Builds a bot and holds its trial, as a tournament would. One that cannot play is bad input.
pub fn enter(name: &str, entry: &BotSource, event: &GameSetup, session: Session) -> Result<Contender> {
    let bot = prepare_one(name, entry, None, event.limits, false, session)?;
    if matches!(entry.origin, Origin::Builtin(_)) {
        return Ok(Contender::new(name, bot));
    }
    let trial = try_out(&[Candidate { name, hash: "", bot: &bot, event }], &Silence, session)?.remove(0);
    admit(name, &bot, &trial).map_err(|unfit| cannot_play(name, &unfit))
}

pub(super) fn admit(name: &str, bot: &BuiltBot, trial: &Trial) -> Result<Contender, BotError> {
    let mut contender = Contender::new(name, bot.clone());
    match &trial.verdict {
        Verdict::Ok { reproducible } => contender.reproducible = *reproducible,
        Verdict::LeftOut { reason } => return Err(BotError::build(reason)),
    }
    contender.expect(Duration::from_nanos(trial.usage.trial_game_ns));
    Ok(contender)
}

/// Plays each pair's rounds until `visit` breaks off. It is given the pair's place, the round,
/// and the two games by the seat of the pair's first bot.
pub fn play(
    event: &GameSetup,
    pairs: &[[&Contender; 2]],
    rounds: u32,
    session: Session,
    visit: impl FnMut(usize, u32, [Record; 2]) -> ControlFlow<()> + Send,
) -> Result<()> {
    let stopped = AtomicBool::new(false);
    let tasks = pairs.iter().enumerate().flat_map(|(place, &pair)| {
        let mut handed_out = 0;
        std::iter::from_fn(move || {
            let task = handed_out..rounds.min(handed_out + task_size(event, pair));
            handed_out = task.end;
            (!task.is_empty()).then_some((place, task))
        })
    });
    let tasks = tasks.take_while(|_| !stopped.load(Ordering::Relaxed)).enumerate();

    // Finished tasks wait here for those before them.
    let state = Mutex::new((0, BTreeMap::new(), visit));
    let jobs = Arena::affordable(session.jobs);
    session.progress.begin("Playing", 2 * u64::from(rounds) * pairs.len() as u64);
    let played = parallel::share(tasks, jobs, |queue| {
        let mut arena = Arena::new(session.host, &Silence, jobs, session.batch);
        while let Some((number, (place, task))) = queue.take() {
            let records = arena.collect(event, pairs[place], 2 * task.start..2 * task.end)?;
            session.progress.advance(records.count().into());
            let (next, waiting, visit) = &mut *lock(&state);
            waiting.insert(number, (place, task.start + 1, records));
            while !stopped.load(Ordering::Relaxed)
                && let Some((place, first_round, records)) = waiting.remove(next)
            {
                let games: Vec<Record> = records.iter().collect();
                let mut rounds = (first_round..).zip(games.as_chunks().0);
                let flow = rounds.try_for_each(|(round, &games)| visit(place, round, games));
                stopped.store(flow.is_break(), Ordering::Relaxed);
                *next += 1;
            }
        }
        Ok(())
    });
    session.progress.end();
    played
}

/// How many rounds to hand out at once, judging by the bots' speed so far.
fn task_size(event: &GameSetup, pair: [&Contender; 2]) -> u32 {
    let per_game: Option<Duration> = pair.iter().map(|contender| contender.time_per_game()).sum();
    let in_time = per_game.map_or(1, |per_game| TASK_TIME.div_duration_f64(2 * per_game) as u32);
    in_time.min((1 << 18) / event.spec.longest()).max(1)
}
