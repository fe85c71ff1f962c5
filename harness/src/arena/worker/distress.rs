//! How a worker tells the referee that its bot broke down. The word goes out first, which stops
//! the bot's clock, and a trace may follow at leisure.

use std::backtrace::Backtrace;
use std::ffi::c_int;
use std::fs::File;
use std::io::Write;
use std::ptr;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use umatobi_sdk::abi;

use crate::arena::wire;

/// Global, because a plugin's callback and a signal handler have no other way to reach it.
static OUTPUT: OnceLock<File> = OnceLock::new();
static TOLD: AtomicBool = AtomicBool::new(false);

const FATAL: [c_int; 5] = [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE, libc::SIGABRT];

pub fn share(output: File) -> &'static File {
    OUTPUT.get_or_init(|| output)
}

/// Only the first word counts.
fn tell(message: &[u8]) {
    if let Some(mut output) = OUTPUT.get().filter(|_| !TOLD.swap(true, Ordering::SeqCst)) {
        let _ = output.write_all(message);
    }
}

fn tell_status(status: i32, text: &[u8]) {
    let kind = match status {
        abi::UNSUPPORTED => wire::UNSUPPORTED,
        abi::REFUSED => wire::REFUSED,
        _ => wire::FAILED,
    };
    let mut message = Vec::new();
    wire::write(&mut message, kind, |body| body.extend(text.iter().take(wire::LONGEST_MESSAGE)));
    super::plugin::flush();
    tell(&message);
}

/// The table's `report`.
pub unsafe extern "C" fn report(status: i32, message: *const u8, length: u32) {
    if message.is_null() {
        return tell_status(status, &[]);
    }
    // SAFETY: the plugin lends `length` bytes for this call.
    tell_status(status, unsafe { std::slice::from_raw_parts(message, length as usize) });
}

pub fn give_up(status: i32, reason: &str) -> ! {
    tell_status(status, reason.as_bytes());
    signal_hook::low_level::exit(1)
}

/// Replaces Rust's own handlers, so that a crash ends the same way with and without a trace.
pub fn catch_signals(traced: bool) {
    let handler =
        if traced { on_signal as extern "C" fn(c_int) as libc::sighandler_t } else { libc::SIG_DFL };
    // SAFETY: the stack is leaked and so lasts, and a zeroed `sigaction` is a valid one.
    unsafe {
        if traced {
            // The handler needs a stack of its own, as the bot's may be the one that overflowed.
            let stack = vec![0u8; 1 << 20].leak();
            libc::sigaltstack(
                &libc::stack_t { ss_sp: stack.as_mut_ptr().cast(), ss_flags: 0, ss_size: stack.len() },
                ptr::null_mut(),
            );
        }
        let mut action: libc::sigaction = std::mem::zeroed();
        (action.sa_sigaction, action.sa_flags) = (handler, libc::SA_ONSTACK | libc::SA_RESETHAND);
        for signal in FATAL {
            libc::sigaction(signal, &action, ptr::null_mut());
        }
    }
}

extern "C" fn on_signal(signal: c_int) {
    tell(&[wire::SIGNALLED, 1, 0, 0, 0, signal as u8]);
    // None of this is safe in a signal handler, but the verdict is in, and the referee does not
    // wait long for the rest.
    super::plugin::flush();
    eprintln!("stack backtrace:\n{}", Backtrace::force_capture());
    signal_hook::low_level::exit(1);
}
