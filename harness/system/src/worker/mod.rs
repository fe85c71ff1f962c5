//! What a worker asks of the system once it is confined, and has a bot's or a game's library in it.

mod crash_report;
mod stdio;
mod stuck;

use std::error::Error;
use std::fs::File;
use std::io;
use std::os::fd::FromRawFd;
use std::path::Path;

pub use crash_report::{catch_signals, give_up, report, share};
use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
use rustix::fs::{OFlags, fcntl_getfl, fcntl_setfl};
pub use stdio::{buffer_by_line, flush};
pub use stuck::MainThread;

/// Loads a library, and returns its table with the size that the table states. Every table starts with its
/// version and its size. An error is worded to follow "it", and is `absent` if there is no table.
///
/// The library is never unloaded, as it may have threads running in it.
pub fn find_table(
    path: &Path,
    symbol: &str,
    version: u32,
    absent: &str,
) -> Result<(*const u8, usize), String> {
    // A name without a slash would be looked for among the system's libraries.
    let path = Path::new(".").join(path);
    // SAFETY: loading runs code from outside, and this process is confined for that purpose.
    let library = unsafe { Library::open(Some(&path), RTLD_NOW | RTLD_LOCAL) }
        .map_err(|error| format!("cannot be loaded: {}", error.source().unwrap_or(&error)))?;
    // SAFETY: only the symbol's address is taken here.
    let table = unsafe { Box::leak(Box::new(library)).get::<*const u8>(symbol) }.map(|symbol| *symbol);
    let table = table.ok().filter(|table| !table.is_null()).ok_or(absent)?;
    // SAFETY: every version of a table starts with these two numbers.
    let [found, size] = unsafe { table.cast::<[u32; 2]>().read_unaligned() };
    if found != version {
        return Err(format!(
            "has ABI version {found}, but this umatobi plays version {version}; build it again with this umatobi"
        ));
    }
    Ok((table, size as usize))
}

/// Takes over a pipe of this process's companion, and makes it block.
///
/// # Safety
/// The number must be one of `Process::pipe_numbers`, and may be taken over only once.
pub unsafe fn adopt_pipe(number: i32) -> io::Result<File> {
    // SAFETY: the harness left it open for this purpose, and nothing else owns it.
    let pipe = unsafe { File::from_raw_fd(number) };
    fcntl_setfl(&pipe, fcntl_getfl(&pipe)? - OFlags::NONBLOCK)?;
    Ok(pipe)
}
