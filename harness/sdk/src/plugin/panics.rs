//! A panic that reached `extern "C"` would abort without a word, so it is caught and reported.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, PoisonError};

use crate::abi;

/// The latest panic. Its place is known only to the hook, not to whoever catches it.
static LATEST: Mutex<Option<(String, Backtrace)>> = Mutex::new(None);

pub(super) fn record() {
    panic::set_hook(Box::new(|info| {
        crate::custom::table::note_place(info);
        let payload = info.payload();
        let text = payload.downcast_ref::<&str>().copied();
        let text = text.or(payload.downcast_ref::<String>().map(String::as_str)).unwrap_or("no message");
        let place = info.location().map(|at| format!(" at {}:{}", at.file(), at.line()));
        let message = format!("panicked{}: {text}", place.unwrap_or_default());
        super::flush();
        eprintln!("{message}");
        *LATEST.lock().unwrap_or_else(PoisonError::into_inner) = Some((message, Backtrace::capture()));
    }));
}

#[inline]
pub(super) fn catch<T>(report: abi::Report, call: impl FnOnce() -> T) -> Option<T> {
    panic::catch_unwind(AssertUnwindSafe(call)).map_err(|_| report_latest(report)).ok()
}

#[cold]
fn report_latest(report: abi::Report) {
    let latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner).take();
    let (message, trace) = latest.unwrap_or_else(|| ("panicked".into(), Backtrace::disabled()));
    send(report, abi::FAILED, &message);
    if trace.status() == BacktraceStatus::Captured {
        eprintln!("stack backtrace:\n{trace}");
    }
}

pub(super) fn send(report: abi::Report, status: i32, message: &str) {
    let length = u32::try_from(message.len()).unwrap_or(u32::MAX);
    // SAFETY: the message outlives the call, and the harness reads at most `length` bytes.
    unsafe { report(status, message.as_ptr(), length) }
}
