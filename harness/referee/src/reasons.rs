//! The harness's words for what a bot did wrong. Each reason completes a sentence that starts with
//! "it". They end up in `games.csv`, so they hold no measured time, path or process id.
//!
//! Runtimes such as the JVM tell why they died only in what they print, so this is the one place
//! that looks for their phrases.

use umatobi_build::tidy_trace;
use umatobi_game::{Ending, Limits, Moves};
use umatobi_system::signals::{
    SIGABRT, SIGFPE, SIGHUP, SIGINT, SIGKILL, SIGSEGV, SIGSYS, SIGTERM, SIGXFSZ, signal_name,
};
use umatobi_system::text::{excerpt, grouped};
use umatobi_system::{BotError, Exit, Fault, scratch_full};

const OUT_OF_MEMORY: &[&str] =
    &["memory allocation of ", "OutOfMemoryError", "heap out of memory", "MemoryError"];
const PROGRAM_ERROR: &[&str] = &["Error", "Exception", "cannot start", "not permitted", "annot fork"];
const MISSING: &[&str] =
    &["No such file", "not found", "No module named", "NoSuchFile", "Cannot find module"];
const DENIED: &[&str] =
    &["Operation not permitted", "Permission denied", "PermissionDenied", "EPERM", "EACCES", "annot fork"];

fn mentions(text: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| text.contains(phrase))
}

pub fn is_about_a_missing_file(error: &BotError) -> bool {
    error.fault == Fault::Crash && mentions(&error.reason, MISSING)
}

pub fn unsupported() -> BotError {
    BotError::new(Fault::Unsupported, "does not play this game")
}

pub fn refused(message: &str) -> BotError {
    BotError::new(Fault::Options, format!("refused its options: {message}"))
}

pub fn past_the_bank(limits: Limits) -> String {
    let [move_ms, bank_ms] = [limits.move_ms, limits.bank_ms].map(|limit| grouped(limit.into()));
    if limits.move_ms == 0 {
        return format!("used up its budget of {bank_ms} ms for the game");
    }
    format!("did not answer within {move_ms} ms and what was left of its bank of {bank_ms} ms")
}

/// The process ended instead of answering. `printed` is what it printed since it was asked. With
/// `has_seccomp`, it cannot have sent SIGKILL to itself.
pub fn exited(exit: Exit, printed: &str, is_program: bool, has_seccomp: bool) -> BotError {
    let how = match exit {
        Exit::Signal(signal @ (SIGKILL | SIGTERM | SIGINT | SIGHUP)) => {
            let reason = format!("was ended by {} each time that it was asked", signal_name(signal));
            return BotError::new(
                Fault::Killed { surely_by_others: has_seccomp && signal == SIGKILL },
                reason,
            );
        }
        Exit::Signal(SIGXFSZ) => return scratch_full(),
        _ if mentions(printed, OUT_OF_MEMORY) => {
            return BotError::new(Fault::Memory, "asked for more memory than there is");
        }
        Exit::Signal(SIGSEGV) => "crashed with SIGSEGV: a bad pointer, or a stack overflow".to_owned(),
        Exit::Signal(SIGFPE) => "crashed with SIGFPE: a division by zero".to_owned(),
        Exit::Signal(SIGABRT) => "aborted with SIGABRT".to_owned(),
        Exit::Signal(SIGSYS) => "killed itself with SIGKILL, or made a foreign system call".to_owned(),
        Exit::Signal(signal) => format!("crashed with {}", signal_name(signal)),
        Exit::Status(status) => format!("exited with status {status} instead of answering"),
    };
    // Only a line that names an error is quoted. Other lines may hold a process id or a time.
    let phrases = if is_program { PROGRAM_ERROR } else { &["Assertion"] };
    let quote = printed.lines().rfind(|line| !line.starts_with([' ', '\t']) && mentions(line, phrases));
    let quote = quote.map(|line| format!(": {}", line.trim_start_matches("umatobi: ")));
    BotError::new(Fault::Crash, how + &quote.unwrap_or_default())
}

/// Hides addresses such as the one in Python's `<Node object at 0x7f3a…>`, which differ from run to run.
pub fn without_addresses(reason: &str) -> String {
    let mut parts = reason.split(" at 0x");
    let start = parts.next().unwrap_or_default().to_owned();
    parts
        .fold(start, |text, part| text + " at 0x…" + part.trim_start_matches(|c: char| c.is_ascii_hexdigit()))
}

/// The ending and the line of detail for a game that is forfeited through this error. `legal`
/// says which moves were legal.
pub fn forfeit(error: &BotError, legal: Option<&str>, sandboxed: bool) -> (Ending, String) {
    let ending = match error.fault {
        Fault::Illegal => Ending::Illegal,
        Fault::Timeout => Ending::Timeout,
        Fault::Memory => Ending::Memory,
        Fault::Adapter => Ending::Adapter,
        _ => Ending::Crash,
    };
    let hint = match (ending, legal) {
        (Ending::Illegal, Some(legal)) => format!("; {legal}"),
        (Ending::Crash, _) if sandboxed && mentions(&error.reason, DENIED) => {
            "; the sandbox allows threads, but no new process or socket, no outside file, and writing only in its own folder and $TMPDIR".to_owned()
        }
        _ => String::new(),
    };
    (ending, excerpt(&error.reason, 300) + &hint)
}

/// Says which moves are legal.
pub fn legal_moves(legal: &Moves) -> String {
    match legal {
        Moves::Indexed(moves) if moves.len() == 1 => "the only legal move is 1".to_owned(),
        Moves::Indexed(moves) => format!("the legal moves are 1 to {}", moves.len()),
        Moves::Named { names, .. } if names.contains(' ') => {
            format!("the legal moves are {}", excerpt(names, 120))
        }
        Moves::Named { names, .. } => format!("the only legal move is {names}"),
    }
}

/// Rewords a failure in set-up as the reason that the bot cannot play.
pub fn cannot_set_up(error: BotError, sandboxed: bool) -> BotError {
    let (_, detail) = forfeit(&error, None, sandboxed);
    let limit = if error.fault == Fault::Timeout { " (setup_ms)" } else { "" };
    BotError { fault: error.fault, reason: format!("it {detail}{limit}"), output: tidy_trace(&error.output) }
}
