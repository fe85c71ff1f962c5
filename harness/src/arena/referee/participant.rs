//! A referee's players, each with its worker and its part in the current batch.

use std::ops::{Deref, DerefMut};
use std::ptr;

use crate::arena::game::Slot;
use crate::arena::pace::BatchTime;
use crate::arena::player::Player;
use crate::arena::pool::Pool;
use crate::arena::process::BotProcess;
use crate::arena::thinking::Thinking;
use crate::system::Process;

pub(super) struct Participant<'a> {
    pub player: &'a Player<'a>,
    /// Its first opponent, which is its only one if it is not reproducible.
    opponent: &'a Player<'a>,
    pub process: Option<BotProcess<'a>>,
    /// Its games in the current batch, and those of them that were not over when they were last looked at.
    pub slots: Vec<Slot>,
    pub live: Vec<Slot>,
    /// Whether its worker has been given the batch's games.
    pub has_begun: bool,
    pub time: BatchTime,
    pub thinking: Thinking,
}

impl<'a> Participant<'a> {
    pub fn worker(&mut self) -> &mut BotProcess<'a> {
        self.process.as_mut().expect("the participant has a worker")
    }

    pub fn end_worker(&mut self) {
        self.has_begun = false;
        self.process.take().iter_mut().for_each(BotProcess::report_usage);
    }
}

#[derive(Default)]
pub(super) struct Participants<'a>(Vec<Participant<'a>>);

impl<'a> Participants<'a> {
    /// Adds those of a pair that are new, and returns the places of both.
    pub fn add(&mut self, pair: [&'a Player<'a>; 2]) -> [usize; 2] {
        [0, 1].map(|side| {
            self.iter().position(|known| ptr::eq(known.player, pair[side])).unwrap_or_else(|| {
                self.0.push(Participant {
                    player: pair[side],
                    opponent: pair[1 - side],
                    process: None,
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
        self.iter_mut().for_each(|own| own.process = pool.take(own.player, own.opponent));
        pool.make_way(self[0].player, self.len());
    }

    pub fn return_workers(&mut self, pool: &mut Pool<'a>) {
        for Participant { process, opponent, .. } in self.0.drain(..) {
            let Some(mut process) = process else { continue };
            process.report_usage();
            pool.put_back(process, opponent);
        }
    }

    /// Returns one participant's worker, which must have been started, and the processes of the others.
    pub fn split(&mut self, who: usize) -> (&mut BotProcess<'a>, Vec<&Process>) {
        let (before, rest) = self.0.split_at_mut(who);
        let (own, after) = rest.split_first_mut().expect("there is such a participant");
        let others = before.iter().chain(&*after).filter_map(|other| other.process.as_ref());
        (own.worker(), others.map(|other| &other.monitor.process).collect())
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
