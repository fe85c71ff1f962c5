//! The one scheduler. It shares games out among the jobs, each of which has a pool of workers.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::ptr;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use umatobi_game::{GameNumber, Record, Records};
use umatobi_system::parallel::lock;
use umatobi_system::{Result, Session, parallel};

use crate::{Entrant, Observer, Pool, Referee};

/// A task should take about this long, so that the jobs finish together.
const TASK_TIME: Duration = Duration::from_millis(200);
const MOST_GAMES_PER_TASK: u32 = 8192;
/// The most players whose pairings share a task, and the most memory that each of them may be using.
const MOST_ENTRANTS: usize = 28;
const MOST_MEMORY: u64 = 64 << 20;
/// When pairs are played one after the other, a job needs idle workers only for a bot and its panel.
const ROOM_IN_ORDER: usize = 6;

/// Games that two players are to play. `tag` tells the caller whose records it is given.
#[derive(Clone)]
pub struct Pairing<'a, T> {
    pub tag: T,
    pub entrants: [&'a Entrant<'a>; 2],
    pub games: Range<u32>,
    /// Whether one job must play them all, in fresh workers for bots that are not reproducible.
    pub undivided: bool,
}

impl<T: Clone> Pairing<'_, T> {
    /// How long a game takes, going by the players' speed so far.
    fn time_per_game(&self) -> Option<Duration> {
        self.entrants.iter().map(|entrant| entrant.time_per_game()).sum()
    }

    /// Splits off as many games as make a task.
    fn next_part(&mut self) -> Option<Self> {
        let in_time = self.time_per_game().map_or(2, |per_game| TASK_TIME.div_duration_f64(per_game) as u32);
        let in_memory = (1 << 20) / self.entrants[0].setup.game.longest();
        let size =
            if self.undivided { u32::MAX } else { in_time.min(in_memory).clamp(1, MOST_GAMES_PER_TASK) };
        let games = self.games.start..self.games.end.min(self.games.start.saturating_add(size));
        self.games.start = games.end;
        (!games.is_empty()).then(|| Pairing { games, ..self.clone() })
    }

    /// Whether both players could play these games in lockstep with more.
    fn can_share(&self) -> bool {
        let has_room = |entrant: &&Entrant| {
            entrant.width() > self.games.len() && entrant.usage().peak_bytes < MOST_MEMORY
        };
        self.entrants.iter().all(has_room)
    }
}

/// The pairings that one referee plays. With several, one message to a bot covers several opponents.
struct Task<'a, T> {
    pairings: Vec<Pairing<'a, T>>,
    entrants: Vec<&'a Entrant<'a>>,
    games: u32,
    time: Duration,
}

impl<'a, T: Clone> Task<'a, T> {
    fn new(pairing: Pairing<'a, T>) -> Self {
        let mut task = Task { pairings: Vec::new(), entrants: Vec::new(), games: 0, time: Duration::ZERO };
        task.add(pairing);
        task
    }

    fn add(&mut self, pairing: Pairing<'a, T>) {
        self.entrants.extend(self.newcomers(&pairing));
        self.games += pairing.games.len() as u32;
        self.time += pairing.time_per_game().unwrap_or(TASK_TIME) * pairing.games.len() as u32;
        self.pairings.push(pairing);
    }

    fn newcomers(&self, pairing: &Pairing<'a, T>) -> Vec<&'a Entrant<'a>> {
        let is_new = |entrant: &&Entrant| !self.entrants.iter().any(|known| ptr::eq(*known, *entrant));
        pairing.entrants.into_iter().filter(is_new).collect()
    }

    fn has_room_for(&self, pairing: &Pairing<'a, T>, most_entrants: usize) -> bool {
        let setup = pairing.entrants[0].setup;
        ptr::eq(setup, self.entrants[0].setup)
            && self.time < TASK_TIME
            && self.games + pairing.games.len() as u32 <= Referee::capacity(setup)
            && self.entrants.len() + self.newcomers(pairing).len() <= most_entrants
    }
}

/// The most players in one task, for a job that may keep `room` idle workers.
pub fn most_entrants(room: usize) -> usize {
    (room / 4).clamp(2, MOST_ENTRANTS)
}

/// Cuts large pairings into tasks, and gathers small ones of quick players.
fn tasks<'a, T: Clone>(
    pairings: impl Iterator<Item = Pairing<'a, T>>,
    most_entrants: usize,
) -> impl Iterator<Item = Task<'a, T>> {
    let mut parts = pairings.flat_map(|mut pairing| std::iter::from_fn(move || pairing.next_part()));
    let mut shared: Option<Task<T>> = None;
    std::iter::from_fn(move || {
        for part in parts.by_ref() {
            match &mut shared {
                _ if most_entrants == 2 || !part.can_share() => return Some(Task::new(part)),
                Some(task) if task.has_room_for(&part, most_entrants) => task.add(part),
                Some(_) => return shared.replace(Task::new(part)),
                None => shared = Some(Task::new(part)),
            }
        }
        shared.take()
    })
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
    let tasks = tasks(pairings, most_entrants(room));
    let jobs = Pool::affordable(session.jobs);
    parallel::share(tasks.take_while(|_| !stopped.load(Ordering::Relaxed)), jobs, |queue| {
        let mut pool = Pool::new(&session.host, observer, jobs);
        pool.batch = session.batch;
        pool.room = pool.room.min(room);
        while let Some(Task { pairings, .. }) = queue.take() {
            let (pairs, games): (Vec<_>, Vec<_>) =
                pairings.iter().map(|pairing| (pairing.entrants, pairing.games.clone())).unzip();
            Referee::new(&mut pool, &pairs)?.play(&games, |pair, first, records| {
                session.console.advance(records.count().into());
                stopped.fetch_or(deliver(pairings[pair].tag, first, records)?.is_break(), Ordering::Relaxed);
                Ok(if stopped.load(Ordering::Relaxed) {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                })
            })?;
            if pairings[0].undivided {
                pool.end_workers(|entrant| !entrant.reproducible);
            }
        }
        Ok(())
    })
}

/// Plays `rounds` rounds of each pair, and shows the games to `visit` in order until it breaks off.
/// So what it makes of them does not depend on the number of jobs. It is given the pair's index.
///
/// A bot that is not reproducible gets a fresh worker every `rounds_per_worker` rounds, so that
/// what it remembers of earlier games does not depend on the number of jobs either.
pub fn play_in_order<'a>(
    pairs: &[[&'a Entrant<'a>; 2]],
    [rounds, rounds_per_worker]: [u32; 2],
    observer: Observer<'a>,
    session: &'a Session,
    visit: impl FnMut(usize, GameNumber, Record) -> Result<ControlFlow<()>> + Send,
) -> Result<()> {
    let games = 2 * rounds;
    let pairings = pairs.iter().enumerate().flat_map(|(tag, &entrants)| {
        let undivided = entrants.iter().any(|entrant| !entrant.reproducible);
        let size = if undivided { 2 * rounds_per_worker } else { games };
        let pairing =
            move |first: u32| Pairing { tag, entrants, games: first..games.min(first + size), undivided };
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
