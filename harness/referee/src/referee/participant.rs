//! A referee's players, each with its worker and its part in the current batch.

use std::ops::{Deref, DerefMut};
use std::ptr;
use std::time::Duration;

use umatobi_game::Usage;
use umatobi_system::parallel::lock;
use umatobi_system::{BotError, Error, Fault, Process, Result};

use crate::entrant::Entrant;
use crate::pace::BatchTime;
use crate::pool::{Pool, Worker};
use crate::running_game::Slot;
use crate::thinking::Thinking;

pub(super) struct Participant<'a> {
    pub entrant: &'a Entrant<'a>,
    /// Its first opponent, which is its only one if it is not reproducible.
    opponent: &'a Entrant<'a>,
    pub worker: Option<Worker<'a>>,
    /// What it has used, and its entrant has not been told of yet.
    pub usage: Usage,
    /// Its games in the current batch, and those of them that were not over when they were last looked at.
    pub slots: Vec<Slot>,
    pub live: Vec<Slot>,
    /// Whether its worker has been given the batch's games.
    pub has_begun: bool,
    pub time: BatchTime,
    pub thinking: Thinking,
}

impl<'a> Participant<'a> {
    pub fn worker(&mut self) -> &mut Worker<'a> {
        self.worker.as_mut().expect("the participant has a worker")
    }

    /// Notes what its latest answer took, which was for so many games. `ply` is that of the first of them.
    pub fn account(&mut self, answer: &Result<()>, elapsed: Duration, games: usize, ply: usize) {
        let effort = self.worker().player.effort();
        self.time.slowest_reply = elapsed.max(self.time.slowest_reply);
        self.usage.peak_bytes = self.usage.peak_bytes.max(effort.peak_memory);
        if answer.is_ok() || games == 1 {
            let (moves, total_ns) = (games as u64, effort.spent.as_nanos() as u64);
            self.usage.add(Usage { moves, total_ns, worst_ns: total_ns / moves, ..Usage::default() });
        }
        // Waiting for a core never makes a bot pass a limit.
        if !matches!(answer, Err(Error::Bot(BotError { fault: Fault::Timeout | Fault::Memory, .. }))) {
            self.thinking.add(effort, games, ply);
        }
    }

    pub fn end_worker(&mut self) {
        self.has_begun = false;
        self.worker = None;
    }
}

#[derive(Default)]
pub(super) struct Participants<'a>(Vec<Participant<'a>>);

impl<'a> Participants<'a> {
    /// Adds those of a pair that are new, and returns the indices of both.
    pub fn add(&mut self, pair: [&'a Entrant<'a>; 2]) -> [usize; 2] {
        [0, 1].map(|side| {
            self.iter().position(|known| ptr::eq(known.entrant, pair[side])).unwrap_or_else(|| {
                self.0.push(Participant {
                    entrant: pair[side],
                    opponent: pair[1 - side],
                    worker: None,
                    usage: Usage::default(),
                    slots: Vec::new(),
                    live: Vec::new(),
                    has_begun: false,
                    time: BatchTime::default(),
                    thinking: Thinking::default(),
                });
                self.len() - 1
            })
        })
    }

    pub fn borrow_workers(&mut self, pool: &mut Pool<'a>) {
        for own in self.iter_mut() {
            own.worker = pool.take(own.entrant, own.opponent);
        }
        pool.make_way(&self[0].entrant.setup.game, self.len());
    }

    pub fn return_workers(&mut self, pool: &mut Pool<'a>) {
        for Participant { entrant, worker, opponent, usage, .. } in self.0.drain(..) {
            lock(&entrant.usage).add(usage);
            if let Some(worker) = worker {
                pool.put_back(worker, opponent);
            }
        }
    }

    /// Returns one participant's worker, which must have been started, and the processes of the others.
    pub fn split(&mut self, who: usize) -> (&mut Worker<'a>, Vec<&Process>) {
        let (before, rest) = self.0.split_at_mut(who);
        let (own, after) = rest.split_first_mut().expect("there is such a participant");
        let others = before.iter().chain(&*after).filter_map(|other| other.worker.as_ref());
        (own.worker(), others.filter_map(|other| other.player.process()).collect())
    }
}

impl<'a> Deref for Participants<'a> {
    type Target = [Participant<'a>];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Participants<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}
