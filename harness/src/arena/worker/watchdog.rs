//! Fails an operation of a Rust game that does not end, and finds the line that it is stuck at.

use std::backtrace::Backtrace;
use std::ffi::c_int;
use std::fs::File;
use std::io::{self, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use crate::arena::wire::write;
use crate::games::course::wire::{self, Failure};

const TICKS_PER_SECOND: u64 = 4;
const TICK: Duration = Duration::from_millis(1000 / TICKS_PER_SECOND);

/// The high half counts operations. The low half is the current one's place in its request, or one of these two.
static PROGRESS: AtomicU64 = AtomicU64::new(RESTING as u64);
const RESTING: u32 = u32::MAX;
const WHOLE_REQUEST: u32 = u32::MAX - 1;

static TRACE: OnceLock<Backtrace> = OnceLock::new();

/// Starts the clock for an operation at this place in its request, or for a request without operations.
#[inline]
pub fn begin(operation: Option<usize>) {
    advance(operation.map_or(WHOLE_REQUEST, |index| index as u32));
}

pub fn rest() {
    advance(RESTING);
}

/// Only one thread writes, so this needs no costly atomic addition.
#[inline]
fn advance(place: u32) {
    PROGRESS.store(((PROGRESS.load(Relaxed) >> 32) + 1) << 32 | u64::from(place), Relaxed);
}

/// Watches the calling thread.
pub fn start(mut output: &'static File) -> io::Result<()> {
    // SAFETY: this call has no preconditions.
    let watched = unsafe { libc::pthread_self() } as usize;
    let watch = move || {
        let place = wait_for_a_hang();
        let failure = Failure {
            operation: (place != WHOLE_REQUEST).then_some(place as usize),
            place: current_line(watched as libc::pthread_t).unwrap_or_default(),
            method: String::new(),
            message: format!(
                "took more than {} seconds over one step; look for a loop that never ends",
                wire::SECONDS_PER_OPERATION
            ),
        };
        let mut reply = Vec::new();
        write(&mut reply, wire::FAILED, |body| body.extend(serde_json::to_vec(&failure).unwrap_or_default()));
        let _ = output.write_all(&reply);
        signal_hook::low_level::exit(1)
    };
    thread::Builder::new().spawn(watch).map(drop)
}

/// Counts ticks and not time, so that a process which was suspended has not hung.
fn wait_for_a_hang() -> u32 {
    let mut seen = PROGRESS.load(Relaxed);
    let mut ticks = 0;
    while ticks < wire::SECONDS_PER_OPERATION * TICKS_PER_SECOND {
        thread::sleep(TICK);
        let progress = PROGRESS.load(Relaxed);
        ticks = if progress == seen && progress as u32 != RESTING { ticks + 1 } else { 0 };
        seen = progress;
    }
    seen as u32
}

/// Stops the thread for good, and gives the innermost line of the game's own in its stack.
fn current_line(thread: libc::pthread_t) -> Option<String> {
    extern "C" fn on_signal(_: c_int) {
        // This is not safe in a signal handler, but if it blocks, the failure goes out without a line.
        let _ = TRACE.set(Backtrace::force_capture());
        loop {
            thread::sleep(TICK);
        }
    }
    // SAFETY: the thread is the main one, which lasts as long as the process.
    unsafe {
        libc::signal(libc::SIGUSR1, on_signal as *const () as libc::sighandler_t);
        libc::pthread_kill(thread, libc::SIGUSR1);
    }
    thread::sleep(TICK);
    let trace = TRACE.get()?.to_string();
    // A build gives the game's files paths that start with `./`, and keeps its dependencies in `.deps`.
    let mut places = trace.lines().filter_map(|line| line.trim_start().strip_prefix("at ./"));
    let place = places.find(|place| !place.starts_with('.'))?;
    Some(place.split(':').take(2).collect::<Vec<_>>().join(":"))
}
