//! Finds out where a thread is stuck.

use std::backtrace::Backtrace;
use std::ffi::c_int;
use std::sync::OnceLock;
use std::time::Duration;

const PATIENCE: Duration = Duration::from_millis(250);

static TRACE: OnceLock<Backtrace> = OnceLock::new();

pub struct MainThread(usize);

impl MainThread {
    /// This must be called on the main thread, which lasts as long as the process.
    pub fn current() -> MainThread {
        // SAFETY: this call has no preconditions.
        MainThread(unsafe { libc::pthread_self() } as usize)
    }

    /// Stops the thread for good, and gives its stack trace.
    pub fn halt(self) -> Option<String> {
        extern "C" fn on_signal(_: c_int) {
            // This is not safe in a signal handler, but if it blocks, there only is no trace.
            let _ = TRACE.set(Backtrace::force_capture());
            loop {
                std::thread::sleep(PATIENCE);
            }
        }
        // SAFETY: the thread is still there.
        unsafe {
            libc::signal(libc::SIGUSR1, on_signal as *const () as libc::sighandler_t);
            libc::pthread_kill(self.0 as libc::pthread_t, libc::SIGUSR1);
        }
        std::thread::sleep(PATIENCE);
        TRACE.get().map(Backtrace::to_string)
    }
}
