//! One job's arena, which keeps workers between pairings so that a bot sets up only once.

use std::collections::VecDeque;

use rustix::process::{Resource, getrlimit};

use super::player::Player;
use super::{Contender, GameSetup, Observer};
use crate::error::Result;
use crate::system::{Host, total_memory};

const DESCRIPTORS_PER_WORKER: u64 = 3;
/// For a job's two playing workers, and one that is being started.
const DESCRIPTORS_PER_JOB: u64 = 12;
/// For the journal, the logs and the program itself.
const SPARE_DESCRIPTORS: u64 = 16;

/// Workers die with the thread that started them, so an arena stays on its thread.
pub struct Arena<'a> {
    pub(super) host: &'a Host,
    pub(super) observer: &'a dyn Observer,
    /// The most games in lockstep.
    pub(super) batch: usize,
    /// The longest unused first.
    idle: VecDeque<Idle>,
    room: usize,
    memory: u64,
}

struct Idle {
    player: Player,
    /// The only opponent that it may play, if it is not reproducible.
    reserved_for: Option<u64>,
    /// That waits for the next pairing, which often wants the same worker.
    stopped: bool,
}

fn descriptors() -> u64 {
    getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX).saturating_sub(SPARE_DESCRIPTORS)
}

impl<'a> Arena<'a> {
    /// The most idle workers that all jobs keep between them, unless that leaves each too few.
    const ROOM: u64 = 512;
    const FEW: u64 = 66;

    /// `jobs` is the number of arenas that share the machine.
    pub fn new(host: &'a Host, observer: &'a dyn Observer, jobs: usize, batch: Option<usize>) -> Self {
        // Idle workers may hold a quarter of the machine's memory between them.
        let memory = total_memory().unwrap_or(4 << 30) / 4 / jobs as u64;
        let batch = batch.unwrap_or(usize::MAX);
        Arena { host, observer, batch, idle: VecDeque::new(), room: Arena::room(jobs), memory }
    }

    /// As many of the wanted jobs as the limit on open files allows.
    pub fn affordable(jobs: usize) -> usize {
        (descriptors() / DESCRIPTORS_PER_JOB).clamp(1, jobs as u64) as usize
    }

    /// How many idle workers each of so many jobs can keep.
    pub fn room(jobs: usize) -> usize {
        let spare = (descriptors() / jobs as u64).saturating_sub(DESCRIPTORS_PER_JOB);
        (spare / DESCRIPTORS_PER_WORKER).clamp(2, (Arena::ROOM / jobs as u64).max(Arena::FEW)) as usize
    }

    pub(super) fn start(&mut self, event: &GameSetup, contender: &Contender) -> Result<Player> {
        Player::start(self.host, event, contender).or_else(|_| {
            // The machine may be short of processes or descriptors.
            self.room = (self.idle.len() / 2).max(2);
            self.dismiss_all();
            Player::start(self.host, event, contender)
        })
    }

    /// For each of the pair, an idle worker that may play the other. All others are stopped.
    pub(super) fn recall(&mut self, pair: [&Contender; 2]) -> [Option<Player>; 2] {
        let recalled = [0, 1].map(|side| {
            let place = self.idle.iter().position(|idle| idle.player.owner == pair[side].id)?;
            let Idle { player, reserved_for, stopped } = self.idle.remove(place)?;
            if stopped {
                player.process().resume();
            }
            reserved_for.is_none_or(|id| id == pair[1 - side].id).then_some(player)
        });
        for idle in self.idle.iter_mut().rev().take_while(|idle| !idle.stopped) {
            idle.player.process().pause();
            idle.stopped = true;
        }
        recalled
    }

    pub(super) fn park(&mut self, player: Player, contender: &Contender, opponent: &Contender) {
        let reserved_for = (!contender.reproducible).then_some(opponent.id);
        self.idle.push_back(Idle { player, reserved_for, stopped: false });
        let mut held: u64 = self.idle.iter().map(|idle| idle.player.peak_memory()).sum();
        while self.idle.len() > self.room || self.idle.len() > 2 && held > self.memory {
            held -= self.idle.pop_front().map_or(0, |idle| idle.player.peak_memory());
        }
    }

    pub(super) fn dismiss(&mut self, contender: &Contender) {
        self.idle.retain(|idle| idle.player.owner != contender.id);
    }

    /// Ends every idle worker, so that the next games are played in fresh ones.
    pub fn dismiss_all(&mut self) {
        self.idle.clear();
    }
}
