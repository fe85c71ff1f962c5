//! What can go wrong when a bot is asked something, in the harness's own words.
//!
//! These words end up in `games.csv`, so they hold no measured time, path or process id.

use umatobi_sdk::Move;

use crate::games::Ending;
use crate::system::{Exit, signal_name};
use crate::text::excerpt;

pub const UNSUPPORTED: &str = "does not play this game";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The bot's doing, once it is confirmed.
    Forfeit(Ending, String),
    /// By a signal that usually comes from outside: the kernel's, or a batch system's.
    Killed(i32),
    /// In set-up: it does not play this game.
    Unsupported,
    /// In set-up: it does not accept its options.
    Refused(String),
}

/// Why a bot could not be set up.
#[derive(Clone, Debug)]
pub struct Unready {
    /// One line, starting with "it".
    pub reason: String,
    /// Whether its options are to blame, and so whoever gave them.
    pub refused_options: bool,
}

impl Fault {
    pub fn crash(detail: impl Into<String>) -> Fault {
        Fault::Forfeit(Ending::Crash, detail.into())
    }

    pub fn illegal(detail: impl Into<String>) -> Fault {
        Fault::Forfeit(Ending::Illegal, detail.into())
    }

    pub fn memory(detail: impl Into<String>) -> Fault {
        Fault::Forfeit(Ending::Memory, detail.into())
    }

    /// A failure as our own code inside the bot's process described it. The bot could have sent
    /// anything in its place, and a detail must start with our words.
    pub fn confessed(ending: Ending, message: &str) -> Fault {
        let ours = [
            "panicked",
            "raised ",
            "called exit",
            "returned ",
            "has ",
            "is not a plugin",
            "cannot be loaded",
        ];
        let prefix = if ours.iter().any(|words| message.starts_with(words)) { "" } else { "failed: " };
        Fault::Forfeit(ending, format!("{prefix}{message}"))
    }

    /// `printed` is the end of what the process printed since it was asked.
    pub fn exited(exit: Exit, printed: &str, is_program: bool) -> Fault {
        let how = match exit {
            Exit::Signal(signal @ (libc::SIGKILL | libc::SIGTERM | libc::SIGINT | libc::SIGHUP)) => {
                return Fault::Killed(signal);
            }
            Exit::Signal(libc::SIGXFSZ) => return Fault::scratch_full(),
            _ if ["memory allocation of ", "OutOfMemoryError", "heap out of memory", "MemoryError"]
                .iter()
                .any(|sign| printed.contains(sign)) =>
            {
                return Fault::memory("asked for more memory than there is");
            }
            Exit::Signal(libc::SIGSEGV) => {
                "crashed with SIGSEGV: a bad pointer, or a stack overflow".to_owned()
            }
            Exit::Signal(libc::SIGFPE) => "crashed with SIGFPE: a division by zero".to_owned(),
            Exit::Signal(libc::SIGABRT) => "aborted with SIGABRT".to_owned(),
            Exit::Signal(libc::SIGSYS) => {
                "killed itself with SIGKILL, or made a foreign system call".to_owned()
            }
            Exit::Signal(signal) => format!("crashed with {}", signal_name(signal)),
            Exit::Status(status) => format!("exited with status {status} instead of answering"),
        };
        // Other lines may quote a process id or a time.
        let telling = |line: &&str| match is_program {
            true => ["Error", "Exception", "cannot start", "not permitted", "annot fork"]
                .iter()
                .any(|sign| line.contains(sign)),
            false => line.contains("Assertion"),
        };
        let mut lines = printed.lines().rev().filter(|line| !line.starts_with([' ', '\t']));
        Fault::crash(
            lines
                .find(telling)
                .map_or(how.clone(), |line| format!("{how}: {}", line.trim_start_matches("umatobi: "))),
        )
    }

    pub fn scratch_full() -> Fault {
        Fault::memory("wrote more than 64 MiB of scratch files")
    }

    pub fn into_unready(self, sandboxed: bool) -> Unready {
        let refused_options = matches!(self, Fault::Refused(_));
        let (ending, detail) = self.verdict(None, sandboxed);
        let when = if ending == Ending::Timeout { " (setup_ms)" } else { "" };
        Unready { reason: format!("it {detail}{when}"), refused_options }
    }

    /// The ending and its line of detail, once the fault is final.
    pub fn verdict(self, legal_moves: Option<Move>, sandboxed: bool) -> (Ending, String) {
        let (ending, detail) = match self {
            Fault::Forfeit(ending, detail) => (ending, detail),
            Fault::Killed(signal) => {
                (Ending::Crash, format!("was ended by {} each time that it was asked", signal_name(signal)))
            }
            Fault::Unsupported => (Ending::Crash, UNSUPPORTED.to_owned()),
            Fault::Refused(reason) => (Ending::Crash, format!("refused its options: {reason}")),
        };
        let denied = [
            "Operation not permitted",
            "Permission denied",
            "PermissionDenied",
            "EPERM",
            "EACCES",
            "annot fork",
        ];
        let hint = match (ending, legal_moves) {
            (Ending::Illegal, Some(1)) => "; the only legal move is 1".to_owned(),
            (Ending::Illegal, Some(count)) => format!("; the legal moves are 1 to {count}"),
            (Ending::Crash, _) if sandboxed && denied.iter().any(|sign| detail.contains(sign)) => {
                "; the sandbox allows threads, but no new process or socket, no outside file, and writing only in $TMPDIR".to_owned()
            }
            _ => String::new(),
        };
        (ending, excerpt(&detail, 300) + &hint)
    }
}
