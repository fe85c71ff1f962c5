//! One job's workers. They are kept between pairings, so that a bot sets up only once.

use std::collections::VecDeque;
use std::ptr;

use rustix::process::{Resource, getrlimit};

use super::output::{BotOutput, Observer, OutputKind, When};
use super::player::Player;
use super::process::BotProcess;
use crate::bots::Program;
use crate::error::Result;
use crate::system::{Host, total_memory};

const DESCRIPTORS_PER_WORKER: u64 = 3;
/// A job needs these for its two playing workers, and one that is being started.
const DESCRIPTORS_PER_JOB: u64 = 12;
/// These are left for the journal, the logs and the program itself.
const SPARE_DESCRIPTORS: u64 = 16;
/// The most idle workers that all jobs keep between them, unless that leaves each fewer than `FEW_WORKERS`.
const MOST_WORKERS: u64 = 512;
const FEW_WORKERS: u64 = 66;

/// Workers die with the thread that started them, so a pool stays on its thread.
pub struct Pool<'a> {
    pub(super) host: &'a Host,
    pub(super) observer: Observer<'a>,
    /// The most games to play in lockstep.
    pub batch: usize,
    /// The most idle workers to keep.
    pub room: usize,
    /// The most memory that idle workers may hold.
    memory: u64,
    /// The worker that has been idle for longest comes first.
    idle: VecDeque<IdleWorker<'a>>,
}

struct IdleWorker<'a> {
    process: BotProcess<'a>,
    /// If its bot is not reproducible, it may only play this opponent again.
    opponent: &'a Player<'a>,
    /// A worker is stopped only when the next pairing starts, as that often wants the same one.
    stopped: bool,
}

fn descriptors() -> u64 {
    getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX).saturating_sub(SPARE_DESCRIPTORS)
}

impl<'a> Pool<'a> {
    /// `jobs` is the number of pools that share the machine.
    pub fn new(host: &'a Host, observer: Observer<'a>, jobs: usize) -> Self {
        // Idle workers may hold a quarter of the machine's memory between them.
        let memory = total_memory().unwrap_or(4 << 30) / 4 / jobs as u64;
        Pool { host, observer, batch: usize::MAX, room: Pool::room(jobs), memory, idle: VecDeque::new() }
    }

    /// As many of the wanted jobs as the limit on open files allows.
    pub fn affordable(jobs: usize) -> usize {
        (descriptors() / DESCRIPTORS_PER_JOB).clamp(1, jobs as u64) as usize
    }

    /// How many idle workers each of so many jobs can keep.
    pub fn room(jobs: usize) -> usize {
        let spare = (descriptors() / jobs as u64).saturating_sub(DESCRIPTORS_PER_JOB);
        (spare / DESCRIPTORS_PER_WORKER).clamp(2, (MOST_WORKERS / jobs as u64).max(FEW_WORKERS)) as usize
    }

    pub(super) fn start(&mut self, player: &'a Player<'a>) -> Result<BotProcess<'a>> {
        BotProcess::start(self.host, player).or_else(|_| {
            // The machine may be short of processes or descriptors.
            self.room = (self.idle.len() / 2).max(2);
            self.end_workers(|_| true);
            BotProcess::start(self.host, player)
        })
    }

    /// Takes out a player's idle worker, if it has one that may meet this opponent.
    pub(super) fn take(&mut self, player: &Player, opponent: &Player) -> Option<BotProcess<'a>> {
        let place = self.idle.iter().position(|idle| ptr::eq(idle.process.player, player))?;
        let idle = self.idle.remove(place)?;
        if idle.stopped {
            idle.process.monitor.process.resume();
        }
        if player.reproducible || ptr::eq(idle.opponent, opponent) {
            return Some(idle.process);
        }
        self.end(idle.process);
        None
    }

    /// Stops the idle workers, and leaves room for so many others in this player's game.
    pub(super) fn make_way(&mut self, player: &Player, playing: usize) {
        self.trim(player, playing);
        for idle in self.idle.iter_mut().rev().take_while(|idle| !idle.stopped) {
            idle.process.monitor.process.pause();
            idle.stopped = true;
        }
    }

    /// Keeps a worker that has played this opponent, until the next referee makes way for its own.
    pub(super) fn put_back(&mut self, process: BotProcess<'a>, opponent: &'a Player<'a>) {
        self.idle.push_back(IdleWorker { process, opponent, stopped: false });
    }

    /// Ends the workers that have been idle for longest, while there is no room for them.
    fn trim(&mut self, player: &Player, playing: usize) {
        // A course's game needs descriptors for its own processes, and for the playing workers' copies.
        let for_game = if player.setup.spec.course_game().is_some() { 2 + playing } else { 0 };
        let room = (self.room + 2).saturating_sub(playing + for_game);
        let memory = |idle: &IdleWorker| idle.process.monitor.peak_memory;
        let count = |idle: &IdleWorker| idle.process.monitor.process.count();
        let mut held: u64 = self.idle.iter().map(memory).sum();
        let mut processes: usize = self.idle.iter().map(count).sum();
        while processes > room || held > self.memory {
            let oldest = self.idle.pop_front().expect("some worker takes the room");
            held -= memory(&oldest);
            processes -= count(&oldest);
            self.end(oldest.process);
        }
    }

    /// Ends the idle workers of the chosen players, so that their next games start in fresh ones.
    pub fn end_workers(&mut self, chosen: impl Fn(&Player) -> bool) {
        let (ended, kept) =
            std::mem::take(&mut self.idle).into_iter().partition(|idle| chosen(idle.process.player));
        self.idle = kept;
        ended.into_iter().for_each(|idle| self.end(idle.process));
    }

    /// Ends a healthy worker. If anyone reads its output, it gets a moment to print its last.
    fn end(&self, process: BotProcess) {
        let Player { name, setup, bot, debugged, .. } = process.player;
        if let Some(observer) =
            self.observer.filter(|_| !debugged && !matches!(bot.program, Program::Builtin { .. }))
            && let text = process.quit()
            && !text.is_empty()
        {
            observer(BotOutput {
                label: &setup.label,
                bot: name,
                when: When::Exit,
                kind: OutputKind::Printed,
                text: &text,
            });
        }
    }
}

impl Drop for Pool<'_> {
    fn drop(&mut self) {
        self.end_workers(|_| true);
    }
}
