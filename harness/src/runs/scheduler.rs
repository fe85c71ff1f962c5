//! The one scheduler. It shares games out among the jobs, each of which has a pool of workers.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::session::Session;
use crate::arena::{Observer, Player, Pool, Referee};
use crate::error::Result;
use crate::games::{Record, Records};
use crate::parallel::{self, lock};
use crate::tournament::GameNumber;

/// A task should take about this long, so that the jobs finish together.
const TASK_TIME: Duration = Duration::from_millis(200);
const MOST_GAMES_PER_TASK: u32 = 8192;
/// When pairs are played one after the other, a job needs idle workers only for a bot and its panel.
const ROOM_IN_ORDER: usize = 6;

/// Games that two players are to play. `tag` tells the caller whose records it is given.
#[derive(Clone)]
pub struct Pairing<'a, T> {
    pub tag: T,
    pub players: [&'a Player<'a>; 2],
    pub games: Range<u32>,
    /// Whether one job must play them all, in fresh workers for bots that are not reproducible.
    pub undivided: bool,
}

impl<T: Clone> Pairing<'_, T> {
    /// Splits off the next task, whose size follows from the players' speed so far.
    fn next_task(&mut self) -> Option<Self> {
        let per_game: Option<Duration> = self.players.iter().map(|player| player.time_per_game()).sum();
        let in_time = per_game.map_or(2, |per_game| TASK_TIME.div_duration_f64(per_game) as u32);
        let in_memory = (1 << 20) / self.players[0].setup.spec.longest();
        let size =
            if self.undivided { u32::MAX } else { in_time.min(in_memory).clamp(1, MOST_GAMES_PER_TASK) };
        let games = self.games.start..self.games.end.min(self.games.start.saturating_add(size));
        self.games.start = games.end;
        (!games.is_empty()).then(|| Pairing { games, ..self.clone() })
    }
}

/// Plays the pairings until `deliver` breaks off. It is given each finished run of games with the
/// number of the first, from any thread and in any order. Each job keeps `room` idle workers at most.
pub fn play<'a, T: Copy + Send>(
    pairings: impl Iterator<Item = Pairing<'a, T>> + Send,
    room: usize,
    observer: Observer<'a>,
    session: &'a Session,
    deliver: impl Fn(T, u32, Records) -> Result<ControlFlow<()>> + Sync,
) -> Result<()> {
    let stopped = AtomicBool::new(false);
    let tasks = pairings.flat_map(|mut pairing| std::iter::from_fn(move || pairing.next_task()));
    let jobs = Pool::affordable(session.jobs);
    parallel::share(tasks.take_while(|_| !stopped.load(Ordering::Relaxed)), jobs, |queue| {
        let mut pool = Pool::new(&session.host, observer, jobs);
        pool.batch = session.batch;
        pool.room = pool.room.min(room);
        while let Some(task) = queue.take() {
            Referee::new(&mut pool, task.players)?.play(task.games, |first, records| {
                session.console.advance(records.count().into());
                stopped.fetch_or(deliver(task.tag, first, records)?.is_break(), Ordering::Relaxed);
                Ok(if stopped.load(Ordering::Relaxed) {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                })
            })?;
            if task.undivided {
                pool.end_workers(|player| !player.reproducible);
            }
        }
        Ok(())
    })
}

/// Plays `rounds` rounds of each pair, and shows the games to `visit` in order until it breaks off.
/// So what it makes of them does not depend on the number of jobs. It is given the pair's place.
///
/// A bot that is not reproducible gets a fresh worker every `rounds_per_worker` rounds, so that
/// what it remembers of earlier games does not depend on the number of jobs either.
pub fn play_in_order<'a>(
    pairs: &[[&'a Player<'a>; 2]],
    [rounds, rounds_per_worker]: [u32; 2],
    observer: Observer<'a>,
    session: &'a Session,
    visit: impl FnMut(usize, GameNumber, Record) -> Result<ControlFlow<()>> + Send,
) -> Result<()> {
    let games = 2 * rounds;
    let pairings = pairs.iter().enumerate().flat_map(|(tag, &players)| {
        let undivided = players.iter().any(|player| !player.reproducible);
        let size = if undivided { 2 * rounds_per_worker } else { games };
        let pairing =
            move |first: u32| Pairing { tag, players, games: first..games.min(first + size), undivided };
        (0..games).step_by(size as usize).map(pairing)
    });
    // Finished games wait here, under their pair and number, until all before them have been shown.
    let state = Mutex::new((BTreeMap::new(), Some((0, 0)), visit));
    let deliver = |pair, first, records: Records| {
        let (waiting, next, visit) = &mut *lock(&state);
        waiting.insert((pair, first), records);
        while let Some(((pair, first), records)) = next.and_then(|next| waiting.remove_entry(&next)) {
            *next = None;
            for (number, record) in (first..).zip(records.iter()) {
                if visit(pair, GameNumber(number), record)?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            let end = first + records.count();
            *next = Some(if end == games { (pair + 1, 0) } else { (pair, end) });
        }
        Ok(ControlFlow::Continue(()))
    };
    let total = u64::from(games) * pairs.len() as u64;
    session.stage("Playing", total, || play(pairings, ROOM_IN_ORDER, observer, session, deliver))
}
