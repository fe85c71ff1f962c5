//! Gets what a C bot prints out of the C library's buffers in time.

use std::ptr;

/// Sends what a C bot has printed, so that it arrives before the move that it belongs to.
pub fn flush() {
    // SAFETY: a null stream stands for all of them.
    unsafe { libc::fflush(ptr::null_mut()) };
}

/// Makes C's `printf` send each line at once, so that those before a crash or a hang survive.
pub fn buffer_by_line() {
    unsafe extern "C" {
        #[cfg_attr(any(target_vendor = "apple", target_os = "freebsd"), link_name = "__stdoutp")]
        static stdout: *mut libc::FILE;
    }
    // SAFETY: this is the C library's own stream, and nothing has been written to it yet.
    unsafe { libc::setvbuf(stdout, ptr::null_mut(), libc::_IOLBF, 0) };
}
