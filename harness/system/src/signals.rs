//! Signals, and ending the program.

use std::ffi::c_int;

pub use libc::{SIGABRT, SIGFPE, SIGHUP, SIGINT, SIGKILL, SIGSEGV, SIGSYS, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;
/// Ends the program without running any destructor or handler.
pub use signal_hook::low_level::exit as exit_at_once;

/// Calls `react` on a thread of its own at Ctrl-C, or when the program is told to end.
pub fn on_interruption(react: impl FnOnce() + Send + 'static) {
    // With SIGXFSZ caught, a file that grows too large is an error like a full disk.
    let mut wanted = vec![SIGINT, SIGTERM, SIGXFSZ];
    if !is_ignored(SIGHUP) {
        wanted.push(SIGHUP);
    }
    if let Ok(mut signals) = Signals::new(wanted) {
        let _ = std::thread::Builder::new().spawn(move || {
            signals.forever().find(|&signal| signal != SIGXFSZ);
            react();
        });
    }
}

pub fn leave_interruptions_to_a_debugger() {
    extern "C" fn carry_on(_signal: c_int) {}
    // SAFETY: the handler does nothing. Unlike an ignored signal, it is not inherited.
    unsafe { libc::signal(SIGINT, carry_on as extern "C" fn(c_int) as libc::sighandler_t) };
}

/// Whether whoever started this program asked it to ignore a signal, as `nohup` does.
fn is_ignored(signal: i32) -> bool {
    // SAFETY: a zeroed `sigaction` is a valid one, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

pub fn signal_name(signal: i32) -> String {
    signal_hook::low_level::signal_name(signal).map_or_else(|| format!("signal {signal}"), str::to_owned)
}
