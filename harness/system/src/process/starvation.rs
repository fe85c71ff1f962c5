//! Measures how long other processes keep a bot from a core.
//!
//! The kernel counts how long each thread has run or waited to run. Whatever one thread has of that
//! beyond the processor time of the whole process, it spent waiting while none of the bot's threads
//! ran. So neither sleeping nor starting many threads makes a bot look starved.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use super::Process;

pub(super) struct Starvation {
    since: Instant,
    clock: Duration,
    /// For each thread, its first and its latest reading. A thread may end at any time.
    threads: HashMap<u32, [Duration; 2]>,
}

impl Starvation {
    pub fn from_now(process: &Process) -> Starvation {
        let clock = process.processor_time().unwrap_or_default();
        Starvation { since: Instant::now(), clock, threads: HashMap::new() }
    }

    /// How long the process has been kept from a core since the first call.
    pub fn measure(&mut self, process: &Process) -> Duration {
        for (thread, time) in process.runnable_times() {
            self.threads.entry(thread).or_insert([time; 2])[1] = time;
        }
        let runnable = self.threads.values().map(|[first, latest]| latest.saturating_sub(*first)).max();
        let spent = process.processor_time().unwrap_or_default().saturating_sub(self.clock);
        // The kernel books a wait when it ends, so the first may have begun before we looked.
        runnable.unwrap_or_default().min(self.since.elapsed()).saturating_sub(spent)
    }
}
