//! Fails an operation of a Rust game that does not end, and finds the line that it is stuck at.

use std::fs::File;
use std::io::{self, Write};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

use umatobi_system::frame;
use umatobi_system::signals::exit_at_once;
use umatobi_system::worker::MainThread;

use crate::custom::wire;
use crate::custom::wire::Failure;

const TICKS_PER_SECOND: u64 = 4;
const TICK: Duration = Duration::from_millis(1000 / TICKS_PER_SECOND);

/// The high half counts operations. The low half is the current one's index in its request, or one of these two.
static PROGRESS: AtomicU64 = AtomicU64::new(RESTING as u64);
const RESTING: u32 = u32::MAX;
const WHOLE_REQUEST: u32 = u32::MAX - 1;

/// Starts the clock for an operation at this index in its request, or for a request without operations.
#[inline]
pub fn begin(operation: Option<usize>) {
    advance(operation.map_or(WHOLE_REQUEST, |index| index as u32));
}

pub fn rest() {
    advance(RESTING);
}

/// Only one thread writes, so this needs no costly atomic addition.
#[inline]
fn advance(index: u32) {
    PROGRESS.store(((PROGRESS.load(Relaxed) >> 32) + 1) << 32 | u64::from(index), Relaxed);
}

/// Watches the calling thread.
pub fn start(mut output: &'static File) -> io::Result<()> {
    let watched = MainThread::current();
    let watch = move || {
        let index = wait_for_a_hang();
        let failure = Failure {
            operation: (index != WHOLE_REQUEST).then_some(index as usize),
            location: current_line(watched).unwrap_or_default(),
            method: String::new(),
            message: format!(
                "took more than {} seconds over one step; look for a loop that never ends",
                wire::SECONDS_PER_OPERATION
            ),
        };
        let mut reply = Vec::new();
        frame::write_json(&mut reply, frame::FAILED, &failure);
        let _ = output.write_all(&reply);
        exit_at_once(1)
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
fn current_line(thread: MainThread) -> Option<String> {
    let trace = thread.halt()?;
    // A build gives the game's files paths that start with `./`, and keeps its dependencies in `.deps`.
    let mut locations = trace.lines().filter_map(|line| line.trim_start().strip_prefix("at ./"));
    let location = locations.find(|location| !location.starts_with('.'))?;
    Some(location.split(':').take(2).collect::<Vec<_>>().join(":"))
}
