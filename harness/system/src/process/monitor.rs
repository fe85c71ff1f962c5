//! Sends a process one request and waits for its reply, holding it to its limits meanwhile.
//!
//! Time is the process's processor time as the kernel counts it, so a busy machine times nobody
//! out. A bot that neither works nor answers is caught by sampling whether it sleeps.

use std::io::{ErrorKind, Write};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

use super::starvation::Starvation;
use super::{Exit, Process, Role};
use crate::files::folder_size;
use crate::text::grouped;
use crate::{BotError, Context, Fault, Result};

/// How often a bot that is thinking is looked at.
const TICK: Duration = Duration::from_millis(10);
/// Filling memory and starting threads take processor time, so they are measured after this much.
const MEASURE_EVERY: Duration = Duration::from_millis(2);
/// Added to one and a half allowances, this is how long a bot may sleep.
const SLEEP_GRACE: Duration = Duration::from_millis(100);
/// How long a dying bot may take to print its trace.
const TRACE_TIME: Duration = Duration::from_secs(3);
const MOST_THREADS: u64 = 256;
/// How much of one answer's output is kept: this much of its start, and of its end.
const KEPT_OUTPUT: usize = 128 << 10;

/// The limits on one answer.
#[derive(Clone, Copy, Default)]
pub struct ReplyLimits<'a> {
    /// The processor time for the answer. Under a debugger it is `None`, which lifts every limit.
    pub allowance: Option<Duration>,
    pub memory: u64,
    /// Whether a failure would be a forfeit. If so, the others are stopped and memory measured in any case.
    pub is_final: bool,
    /// The processes of the bots that it is playing with.
    pub others: &'a [&'a Process],
    pub hold_up: Option<HoldUp>,
}

/// Stops a process twice in mid-answer, to see whether it goes by the wall clock: early, for a search that
/// seldom looks at the clock, and later, for one that first has something to prepare.
#[derive(Clone, Copy)]
pub struct HoldUp {
    /// The processor time that the answer took before.
    pub usual: Duration,
    pub pause: Duration,
}

/// What the latest answer took.
#[derive(Clone, Copy, Default)]
pub struct Effort {
    /// The processor time, counted from the answer before it.
    pub spent: Duration,
    /// The same, or what its sleep counts for if that is more. A time bank pays for this.
    pub charged: Duration,
    /// How long other processes kept it from a core meanwhile, apart from the first tick.
    pub starved: Duration,
    /// The processor time that it had taken when it was last held up.
    pub held_at: Duration,
    pub peak_memory: u64,
}

/// A process, with what it has used and what it has printed.
pub struct Monitor {
    pub process: Process,
    /// The bytes that were read from the process and have not been used yet.
    pub received: Vec<u8>,
    printed: Vec<u8>,
    omitted: u64,
    pub effort: Effort,
    /// Whether it slept through most of the latest question.
    pub slept: bool,
    /// The process's clock at its latest answer, and when its memory was last measured.
    clock: Duration,
    measured_at: Duration,
    /// When its scratch folder is next measured. That is slow for a bot of many files.
    folder_due: Instant,
    output_open: bool,
    log_open: bool,
}

impl Monitor {
    pub fn new(process: Process) -> Self {
        Monitor {
            process,
            received: Vec::new(),
            printed: Vec::new(),
            omitted: 0,
            effort: Effort::default(),
            slept: false,
            clock: Duration::ZERO,
            measured_at: Duration::ZERO,
            folder_due: Instant::now(),
            output_open: true,
            log_open: true,
        }
    }

    /// Sends a request and waits until `received` is `complete`. If the process ends instead, this
    /// returns how. Passing a limit is an `Error::Bot`.
    pub fn exchange(
        &mut self,
        request: &[u8],
        limits: ReplyLimits,
        complete: impl Fn(&[u8]) -> bool,
    ) -> Result<Option<Exit>> {
        let started = Instant::now();
        let mut others = Others { processes: limits.others, paused: false };
        if limits.is_final {
            others.pause();
        }
        let mut unsent = request;
        let mut last_tick = started;
        let mut asleep = Duration::ZERO;
        let mut starvation: Option<Starvation> = None;
        self.effort.starved = Duration::ZERO;
        if let Some(hold_up) = limits.hold_up {
            self.send(&mut unsent);
            self.hold_up(hold_up, started);
        }
        loop {
            self.send(&mut unsent);
            let answered = complete(&self.received);
            if answered && unsent.is_empty() {
                if let Some(starvation) = &mut starvation {
                    self.effort.starved = starvation.measure(&self.process);
                }
                return self.account(started, asleep, limits).map(|()| None);
            }
            self.wait(!unsent.is_empty(), !answered)?;

            let now = Instant::now();
            let due = now - last_tick >= TICK;
            if !due && self.output_open || unsent.is_empty() && complete(&self.received) {
                continue;
            }
            if let Some(exit) = self.process.exit() {
                // It may have answered just before it ended.
                self.wait(false, !complete(&self.received))?;
                unsent = &[];
                if !complete(&self.received) {
                    self.effort.spent = self.spent_since(started);
                    return Ok(Some(exit));
                }
            } else if let Some(allowance) = limits.allowance.filter(|_| due) {
                others.pause();
                // A long gap means that the harness itself was held up.
                asleep += (now - last_tick).min(2 * TICK).mul_f64(self.process.idleness());
                last_tick = now;
                let starvation = starvation.get_or_insert_with(|| Starvation::from_now(&self.process));
                self.effort.starved = starvation.measure(&self.process);
                self.effort.spent = self.spent_since(started);
                self.slept = asleep > self.effort.spent;
                self.measure(limits, self.clock + self.effort.spent, false)?;
                self.effort.charged = charge(self.effort.spent, asleep);
                if self.effort.charged > allowance {
                    return Err(timeout(allowance).into());
                }
            }
        }
    }

    fn hold_up(&mut self, HoldUp { usual, pause }: HoldUp, started: Instant) {
        for moment in [usual / 32, usual / 4] {
            while self.spent_since(started) < moment && self.process.idleness() == 0.0 {
                std::thread::sleep(TICK / 50);
            }
            self.process.pause();
            std::thread::sleep(pause);
            self.effort.held_at = self.spent_since(started);
            self.process.resume();
        }
    }

    /// Asks a process that has timed out to print where it is and to end, and holds it to its limits for
    /// `grace` more. That time does not count as its answer's.
    pub fn interrupt(&mut self, grace: Duration, limits: ReplyLimits) {
        let (spent, clock) = (self.effort.spent, self.clock);
        self.clock = self.process.processor_time().unwrap_or(clock);
        self.process.interrupt();
        let limits = ReplyLimits { allowance: Some(grace), hold_up: None, ..limits };
        let _ = self.exchange(&[], limits, |bytes| bytes.len() > 1 << 20);
        self.effort.spent = spent;
    }

    /// Stops the clock of an answer that was not waited for. What the process does from now on counts for the next.
    pub fn stop_waiting(&mut self) {
        self.clock = self.process.processor_time().unwrap_or(self.clock);
    }

    fn spent_since(&self, started: Instant) -> Duration {
        self.process.processor_time().map_or_else(|| started.elapsed(), |now| now.saturating_sub(self.clock))
    }

    fn account(&mut self, started: Instant, asleep: Duration, limits: ReplyLimits) -> Result<()> {
        self.effort.spent = self.spent_since(started);
        self.effort.charged = charge(self.effort.spent, asleep);
        self.clock += self.effort.spent;
        self.slept = false;
        let Some(allowance) = limits.allowance else { return Ok(()) };
        self.measure(limits, self.clock, limits.is_final)?;
        if self.effort.spent > allowance { Err(timeout(allowance).into()) } else { Ok(()) }
    }

    fn measure(&mut self, limits: ReplyLimits, clock: Duration, in_any_case: bool) -> Result<()> {
        if !in_any_case && clock.saturating_sub(self.measured_at) < MEASURE_EVERY {
            return Ok(());
        }
        self.measured_at = clock;
        let footprint = self.process.footprint();
        self.effort.peak_memory = self.effort.peak_memory.max(footprint.memory);
        let excess = if footprint.threads > MOST_THREADS {
            BotError::new(Fault::Crash, format!("started more than {MOST_THREADS} threads"))
        } else if footprint.memory > limits.memory {
            BotError::new(
                Fault::Memory,
                format!("used more than {} MB of memory", grouped(limits.memory >> 20)),
            )
        } else if self.is_scratch_full(in_any_case) {
            scratch_full()
        } else {
            return Ok(());
        };
        Err(excess.into())
    }

    fn is_scratch_full(&mut self, in_any_case: bool) -> bool {
        let (started, room) = (Instant::now(), Role::Bot.scratch_bytes());
        if started < self.folder_due && !in_any_case {
            return false;
        }
        let size = folder_size(self.process.scratch(), room);
        self.folder_due = started + 20 * started.elapsed().min(TICK * 5);
        size >= room
    }

    fn send(&mut self, unsent: &mut &[u8]) {
        if !unsent.is_empty() {
            match self.process.input.write(unsent) {
                Ok(written) => *unsent = &unsent[written..],
                Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
                // It has closed its input. What it does next decides the verdict.
                Err(_) => *unsent = &[],
            }
        }
    }

    /// Waits at most a tick for the pipes, and takes what they hold.
    fn wait(&mut self, to_write: bool, to_read: bool) -> Result<()> {
        let Process { input, output, log, .. } = &self.process;
        // The log comes after the reply, so that what was printed before a reply is never missed.
        let mut pipes = [
            PollFd::new(output, PollFlags::IN),
            PollFd::new(log, PollFlags::IN),
            PollFd::new(input, PollFlags::OUT),
        ];
        let wanted = [to_read && self.output_open, self.log_open, to_write];
        // Only the wanted pipes are polled, since a closed one would end every wait at once.
        let mut indices = [None; 3];
        let mut count = 0;
        for pipe in (0..3).filter(|&pipe| wanted[pipe]) {
            pipes.swap(count, pipe);
            indices[pipe] = Some(count);
            count += 1;
        }
        // A process that closed its output is usually just about to end.
        let patience = if self.output_open { TICK } else { TICK / 50 };
        match poll(&mut pipes[..count], Timespec::try_from(patience).ok().as_ref()) {
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(error).or_cannot("wait for a bot"),
        }
        let [answered, printed, _] =
            indices.map(|index| index.is_some_and(|index: usize| !pipes[index].revents().is_empty()));
        if answered {
            self.output_open = read_some(&self.process.output, &mut self.received);
        }
        if printed {
            self.read_log();
        }
        Ok(())
    }

    fn read_log(&mut self) {
        self.log_open = read_some(&self.process.log, &mut self.printed);
        self.omit_beyond(4 * KEPT_OUTPUT);
    }

    /// Drops the middle of what was printed, if that is longer than `most`.
    fn omit_beyond(&mut self, most: usize) {
        if self.printed.len() > most {
            self.omitted += self.printed.drain(KEPT_OUTPUT..self.printed.len() - KEPT_OUTPUT).len() as u64;
        }
    }

    /// Takes what a failed process still prints, waiting for it to end if `patient`.
    pub fn read_remaining_log(&mut self, patient: bool) {
        let started = Instant::now();
        self.read_log();
        while patient && self.log_open && started.elapsed() < TRACE_TIME {
            let _ = self.wait(false, false);
        }
    }

    /// Returns what the process has printed since this was last called.
    pub fn take_printed(&mut self) -> String {
        if self.printed.is_empty() {
            return String::new();
        }
        self.omit_beyond(2 * KEPT_OUTPUT);
        if self.omitted > 0 {
            let note =
                format!("\n[{} bytes are left out here]\n", grouped(std::mem::take(&mut self.omitted)));
            self.printed.splice(KEPT_OUTPUT..KEPT_OUTPUT, note.bytes());
        }
        String::from_utf8_lossy(&std::mem::take(&mut self.printed)).into_owned()
    }
}

#[inline]
fn charge(spent: Duration, asleep: Duration) -> Duration {
    spent.max((spent + asleep).saturating_sub(SLEEP_GRACE) * 2 / 3)
}

pub fn scratch_full() -> BotError {
    BotError::new(Fault::Memory, "wrote more than 64 MiB of scratch files")
}

fn timeout(allowance: Duration) -> BotError {
    BotError::new(
        Fault::Timeout,
        format!("did not answer within {} ms", grouped(allowance.as_millis() as u64)),
    )
}

/// Appends at most one pipeful, and says whether the pipe is still open.
fn read_some(pipe: &std::io::PipeReader, bytes: &mut Vec<u8>) -> bool {
    bytes.reserve(64 << 10);
    !matches!(rustix::io::read(pipe, rustix::buffer::spare_capacity(bytes)), Ok(0))
}

/// The other bots, which are stopped while one thinks for long, so that they cannot compete for
/// the machine or grow unwatched.
struct Others<'a> {
    processes: &'a [&'a Process],
    paused: bool,
}

impl Others<'_> {
    fn pause(&mut self) {
        if !std::mem::replace(&mut self.paused, true) {
            for process in self.processes {
                process.pause();
            }
        }
    }
}

impl Drop for Others<'_> {
    fn drop(&mut self) {
        if self.paused {
            for process in self.processes {
                process.resume();
            }
        }
    }
}

impl ReplyLimits<'_> {
    /// Stops the other processes for as long as a person takes, so that no bot thinks in their time.
    pub fn while_others_rest<T>(&self, wait: impl FnOnce() -> T) -> T {
        for other in self.others {
            other.pause();
        }
        let result = wait();
        for other in self.others {
            other.resume();
        }
        result
    }
}
