//! Runs work on several threads, and stops at the first error.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use crate::{Context, Result};

/// The number of jobs that keeps every core busy.
pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// Locks a mutex. A panic elsewhere ends the program anyway, so poisoning is ignored.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Hands out items to jobs, until they run out or a job fails.
pub struct Queue<I> {
    items: Mutex<I>,
    failed: AtomicBool,
}

impl<I: Iterator> Queue<I> {
    pub fn take(&self) -> Option<I::Item> {
        if self.failed.load(Ordering::Relaxed) { None } else { lock(&self.items).next() }
    }
}

/// Runs `job` on each of `jobs` threads, this one included, all taking from one queue.
pub fn share<I: Iterator + Send>(
    items: I,
    jobs: usize,
    job: impl Fn(&Queue<I>) -> Result<()> + Sync,
) -> Result<()> {
    let queue = Queue { items: Mutex::new(items), failed: AtomicBool::new(false) };
    let work = || job(&queue).inspect_err(|_| queue.failed.store(true, Ordering::Relaxed));
    thread::scope(|scope| {
        let others: Vec<_> = (1..jobs).map(|_| thread::Builder::new().spawn_scoped(scope, work)).collect();
        others.into_iter().fold(work(), |result, other| {
            let joined = other.or_cannot("start a thread")?.join();
            result.and(joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    })
}

/// Transforms items side by side, and gives the results to `consume` in the items' order.
/// At most one result per job is waiting at any time.
pub fn stream<T, R>(
    items: impl Iterator<Item = T> + Send,
    jobs: usize,
    transform: impl Fn(T) -> Result<R> + Sync,
    consume: impl FnMut(R) -> Result<()> + Send,
) -> Result<()> {
    let state = Mutex::new((0, consume));
    let advanced = Condvar::new();
    share(items.enumerate(), jobs, |queue| {
        while let Some((index, item)) = queue.take() {
            let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| transform(item)));
            let waited = advanced.wait_while(lock(&state), |(turn, _)| *turn != index);
            let (turn, consume) = &mut *waited.unwrap_or_else(PoisonError::into_inner);
            // The turn passes on whatever happened, or the jobs behind this one would wait for ever.
            *turn += 1;
            advanced.notify_all();
            consume(result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?)?;
        }
        Ok(())
    })
}

/// Transforms items side by side, keeping their order. A slow item holds nothing up.
pub fn map<T: Send, R: Send>(
    items: Vec<T>,
    jobs: usize,
    transform: impl Fn(T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let results = Mutex::new(Vec::with_capacity(items.len()));
    let jobs = jobs.min(items.len());
    share(items.into_iter().enumerate(), jobs, |queue| {
        while let Some((index, item)) = queue.take() {
            let result = transform(item)?;
            lock(&results).push((index, result));
        }
        Ok(())
    })?;
    let mut results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
    results.sort_by_key(|(index, _)| *index);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}
