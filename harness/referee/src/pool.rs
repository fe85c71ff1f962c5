//! One job's workers. They are kept between pairings, so that a bot sets up only once.

use std::collections::VecDeque;
use std::ptr;
use std::time::Duration;

use umatobi_build::Program;
use umatobi_game::Game;
use umatobi_system::{Host, Process, ReplyLimits, Result, descriptor_limit, total_memory};

use crate::entrant::Entrant;
use crate::output::{BotOutput, Observer, OutputKind, When};
use crate::process::BotProcess;
use crate::{Abilities, Player};

const DESCRIPTORS_PER_WORKER: u64 = 3;
/// A job needs these for its two playing workers, and one that is being started.
const DESCRIPTORS_PER_JOB: u64 = 12;
/// These are left for the journal, the logs and the program itself.
const SPARE_DESCRIPTORS: u64 = 16;
/// The most idle workers that all jobs keep between them, unless that leaves each fewer than `FEW_WORKERS`.
const MOST_WORKERS: u64 = 512;
const FEW_WORKERS: u64 = 66;

/// One life of an entrant's player.
pub(crate) struct Worker<'a> {
    pub entrant: &'a Entrant<'a>,
    pub player: Box<dyn Player + 'a>,
    pub abilities: Abilities,
    /// How many games it has been given since it started.
    pub games: usize,
}

impl Worker<'_> {
    /// The limits on an answer that may take `allowance`. `others` are the processes that it plays with.
    pub fn limits<'o>(&self, allowance: Duration, others: &'o [&'o Process]) -> ReplyLimits<'o> {
        ReplyLimits {
            allowance: (!self.entrant.debugged).then_some(allowance),
            memory: self.entrant.limits.memory_bytes(),
            is_final: self.games <= 1,
            others,
            hold_up: None,
        }
    }
}

type Start<'a> = Box<dyn Fn(&'a Entrant<'a>) -> Result<Box<dyn Player + 'a>> + 'a>;

/// Workers die with the thread that started them, so a pool stays on its thread.
pub struct Pool<'a> {
    start: Start<'a>,
    pub(crate) is_sandboxed: bool,
    pub(crate) observer: Observer<'a>,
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
    worker: Worker<'a>,
    /// If its bot is not reproducible, it may only play this opponent again.
    opponent: &'a Entrant<'a>,
    /// A worker is stopped only when the next pairing starts, as that often wants the same one.
    stopped: bool,
}

fn descriptors() -> u64 {
    descriptor_limit().saturating_sub(SPARE_DESCRIPTORS)
}

impl<'a> Pool<'a> {
    /// `jobs` is the number of pools that share the machine.
    pub fn new(host: &'a Host, observer: Observer<'a>, jobs: usize) -> Self {
        let start: Start = Box::new(|entrant| Ok(Box::new(BotProcess::start(host, entrant)?)));
        // Idle workers may hold a quarter of the machine's memory between them.
        let memory = total_memory().unwrap_or(4 << 30) / 4 / jobs as u64;
        Pool {
            start,
            is_sandboxed: host.sandbox(),
            observer,
            batch: usize::MAX,
            room: Pool::room(jobs),
            memory,
            idle: VecDeque::new(),
        }
    }

    /// A pool whose players are not processes.
    #[cfg(test)]
    pub(crate) fn with(start: Start<'a>, observer: Observer<'a>) -> Self {
        Pool {
            start,
            is_sandboxed: false,
            observer,
            batch: usize::MAX,
            room: 8,
            memory: 0,
            idle: VecDeque::new(),
        }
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

    pub(crate) fn start(&mut self, entrant: &'a Entrant<'a>) -> Result<Worker<'a>> {
        let player = (self.start)(entrant).or_else(|_| {
            // The machine may be short of processes or descriptors.
            self.room = (self.idle.len() / 2).max(2);
            self.end_workers(|_| true);
            (self.start)(entrant)
        })?;
        Ok(Worker { entrant, player, abilities: Abilities::default(), games: 0 })
    }

    /// Takes out an entrant's idle worker, if it has one that may meet this opponent.
    pub(crate) fn take(&mut self, entrant: &Entrant, opponent: &Entrant) -> Option<Worker<'a>> {
        let index = self.idle.iter().position(|idle| ptr::eq(idle.worker.entrant, entrant))?;
        let idle = self.idle.remove(index)?;
        if let Some(process) = idle.worker.player.process().filter(|_| idle.stopped) {
            process.resume();
        }
        if entrant.reproducible || ptr::eq(idle.opponent, opponent) {
            return Some(idle.worker);
        }
        self.end(idle.worker);
        None
    }

    /// Stops the idle workers, and leaves room for so many others in this game.
    pub(crate) fn make_way(&mut self, game: &Game, playing: usize) {
        self.trim(playing + game.own_processes(playing));
        for idle in self.idle.iter_mut().rev().take_while(|idle| !idle.stopped) {
            if let Some(process) = idle.worker.player.process() {
                process.pause();
            }
            idle.stopped = true;
        }
    }

    /// Keeps a worker that has played this opponent, until the next referee makes way for its own.
    pub(crate) fn put_back(&mut self, worker: Worker<'a>, opponent: &'a Entrant<'a>) {
        self.idle.push_back(IdleWorker { worker, opponent, stopped: false });
    }

    /// Ends the workers that have been idle for longest, until there is room for so many busy processes.
    fn trim(&mut self, busy: usize) {
        let room = (self.room + 2).saturating_sub(busy);
        let memory = |idle: &IdleWorker| idle.worker.player.effort().peak_memory;
        let count = |idle: &IdleWorker| idle.worker.player.process().map_or(0, Process::count);
        let mut held: u64 = self.idle.iter().map(memory).sum();
        let mut processes: usize = self.idle.iter().map(count).sum();
        while processes > room || held > self.memory {
            let oldest = self.idle.pop_front().expect("some worker takes the room");
            held -= memory(&oldest);
            processes -= count(&oldest);
            self.end(oldest.worker);
        }
    }

    /// Ends the idle workers of the chosen players, so that their next games start in fresh ones.
    pub fn end_workers(&mut self, chosen: impl Fn(&Entrant) -> bool) {
        let (ended, kept) =
            std::mem::take(&mut self.idle).into_iter().partition(|idle| chosen(idle.worker.entrant));
        self.idle = kept;
        for idle in ended {
            self.end(idle.worker);
        }
    }

    /// Ends a healthy worker. If anyone reads its output, it gets a moment to print its last.
    pub(crate) fn end(&self, worker: Worker) {
        let Entrant { name, setup, bot, debugged, .. } = worker.entrant;
        if let Some(observer) =
            self.observer.filter(|_| !debugged && !matches!(bot.program, Program::Builtin { .. }))
            && let text = worker.player.quit()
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
