//! How a worker tells the referee that its bot broke down. The report goes out first, which stops
//! the bot's clock, and a slow stack trace may follow.

use std::backtrace::Backtrace;
use std::ffi::{c_int, c_void};
use std::fs::File;
use std::io::Write;
use std::ptr;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::frame;
use crate::signals::exit_at_once;

/// This is global because a plugin's callback and a signal handler have no other way to reach it.
static OUTPUT: OnceLock<File> = OnceLock::new();
static TOLD: AtomicBool = AtomicBool::new(false);

/// The last is the referee's, which asks where a bot is that has timed out.
const FATAL: [c_int; 6] =
    [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE, libc::SIGABRT, libc::SIGUSR1];

/// Keeps the channel for crash reports, and lends it back for ordinary replies.
pub fn share(output: File) -> &'static File {
    OUTPUT.get_or_init(|| output)
}

/// Sends the frame, unless a failure has been reported already.
fn tell(frame: &[u8]) {
    if let Some(mut output) = OUTPUT.get().filter(|_| !TOLD.swap(true, Ordering::SeqCst)) {
        let _ = output.write_all(frame);
    }
}

/// Sends a frame of this kind with a message.
pub fn report(kind: u8, message: &[u8]) {
    let mut bytes = Vec::new();
    frame::write(&mut bytes, kind, |body| body.extend(message.iter().take(frame::LONGEST_MESSAGE)));
    super::stdio::flush();
    tell(&bytes);
}

pub fn give_up(kind: u8, message: &str) -> ! {
    report(kind, message.as_bytes());
    exit_at_once(1)
}

/// Replaces Rust's own handlers, so that a crash ends the same way with and without a trace.
pub fn catch_signals(traced: bool) {
    let handler = if traced { on_signal as *const () as libc::sighandler_t } else { libc::SIG_DFL };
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
        action.sa_sigaction = handler;
        action.sa_flags = libc::SA_ONSTACK | libc::SA_RESETHAND | libc::SA_SIGINFO;
        for signal in FATAL {
            libc::sigaction(signal, &action, ptr::null_mut());
        }
    }
}

extern "C" fn on_signal(signal: c_int, info: &libc::siginfo_t, context: *mut c_void) {
    tell(&[frame::SIGNALLED, 1, 0, 0, 0, signal as u8]);
    // None of this is safe in a signal handler, but the verdict is in, and the referee does not
    // wait long for the rest.
    super::stdio::flush();
    point_at_the_fault(info, context);
    eprintln!("stack backtrace:\n{}", Backtrace::force_capture());
    exit_at_once(1);
}

/// A trace looks up the byte before each address, taking it for the end of a call. For the
/// instruction that failed, that byte often belongs to another line.
#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
fn point_at_the_fault(info: &libc::siginfo_t, context: *mut c_void) {
    // SAFETY: the kernel lends both to the handler, which never returns to the changed context.
    let (address, machine) =
        unsafe { (info.si_addr() as u64, &mut (*context.cast::<libc::ucontext_t>()).uc_mcontext) };
    #[cfg(target_arch = "x86_64")]
    let (stack, next) =
        (machine.gregs[libc::REG_RSP as usize] as u64, &mut machine.gregs[libc::REG_RIP as usize]);
    #[cfg(target_arch = "aarch64")]
    let (stack, next) = (machine.sp, &mut machine.pc);
    // A stack overflows in a one-byte `push`, and stepping over that would derail the unwinding.
    if address.abs_diff(stack) > 8 {
        *next += 1;
    }
}

#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
fn point_at_the_fault(_info: &libc::siginfo_t, _context: *mut c_void) {}
