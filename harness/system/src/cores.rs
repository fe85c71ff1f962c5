//! Shares out the cores that other programs leave free, one to each game that is being played.

use std::sync::{Condvar, LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::parallel::{cores, lock};

/// After this long without a starved bot, more cores are taken to be free again.
const RECOVERY: Duration = Duration::from_secs(30);

static CORES: LazyLock<Cores> = LazyLock::new(|| {
    let all = cores();
    let count = Count { free: all, taken: 0, changed_at: Instant::now() };
    Cores { all, count: Mutex::new(count), released: Condvar::new() }
});

struct Cores {
    all: usize,
    count: Mutex<Count>,
    released: Condvar,
}

struct Count {
    free: usize,
    taken: usize,
    changed_at: Instant,
}

/// The right to play, until this is dropped.
pub struct Core {
    taken_at: Instant,
    /// Whether no other game of ours could be played beside this one.
    pub is_only: bool,
}

impl Core {
    /// Waits until a core is free.
    pub fn take() -> Core {
        let mut count = lock(&CORES.count);
        if count.free < CORES.all && count.changed_at.elapsed() > RECOVERY {
            count.free = CORES.all.min(2 * count.free);
            count.changed_at = Instant::now();
            CORES.released.notify_all();
        }
        let waited = CORES.released.wait_while(count, |count| count.taken >= count.free);
        let mut count = waited.unwrap_or_else(PoisonError::into_inner);
        count.taken += 1;
        Core { taken_at: Instant::now(), is_only: count.free == 1 }
    }

    /// Lets fewer games be played at once, as a bot got only this share of its core.
    pub fn report_shortage(&self, share: f64) {
        let mut count = lock(&CORES.count);
        // A game that began before the last change says nothing of how things stand now.
        if self.taken_at >= count.changed_at {
            count.free = ((count.taken as f64 * share) as usize).max(1);
            count.changed_at = Instant::now();
        }
    }
}

impl Drop for Core {
    fn drop(&mut self) {
        lock(&CORES.count).taken -= 1;
        CORES.released.notify_one();
    }
}
