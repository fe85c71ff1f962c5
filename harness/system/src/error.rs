//! Everything that can go wrong, sorted by who must act: the user, a bot's author, or whoever
//! looks after the machine.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::text::{counted, excerpt, quoted};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Each message names the cause and, where there is one, the remedy.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// What the user gave is wrong.
    #[error("{0}")]
    Input(String),
    /// A bot failed. A tournament catches this with [`catch_bot_error`], and carries on.
    #[error("a bot cannot play: {0}")]
    Bot(BotError),
    /// The harness or the machine failed. This is never held against a bot.
    #[error("{0}")]
    Machine(String),
}

impl Error {
    pub fn input(message: impl Display) -> Error {
        Error::Input(message.to_string())
    }

    pub fn machine(message: impl Display) -> Error {
        Error::Machine(message.to_string())
    }

    /// A bot's files cannot be copied or built.
    pub fn bot(reason: impl AsRef<str>) -> Error {
        Error::Bot(BotError::build(reason))
    }

    /// Turns a bot's failure into bad input, for a command that cannot do without that bot.
    pub fn naming_bot(self, name: &str) -> Error {
        match self {
            Error::Bot(error) => Error::input(format!("{} cannot play: {error}", quoted(name))),
            other => other,
        }
    }
}

/// Returns an [`Error::Input`] with this message, which is formatted.
#[macro_export]
macro_rules! bail {
    ($($message:tt)+) => {
        return Err($crate::Error::Input(format!($($message)+)))
    };
}

/// A failure that a bot's author must mend.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BotError {
    #[serde(rename = "status")]
    pub fault: Fault,
    /// One line. It may end up in a result file, so it holds no measured time or temporary path.
    pub reason: String,
    /// What the compiler or the bot printed.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub output: String,
}

/// The kind of a [`BotError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fault {
    /// A student's submission holds no bot.
    NoBot,
    /// A student's submission holds more than one bot.
    Ambiguous,
    /// A student's submission is damaged, or past a limit.
    Refused,
    /// The bot's files cannot be copied or compiled.
    Build,
    /// The bot says that it does not play this game.
    Unsupported,
    /// The bot does not accept the options that it was given.
    Options,
    Illegal,
    Timeout,
    Crash,
    Memory,
    /// The bot crashed inside the code of a custom game, which may be the game's fault.
    InGame,
    /// The failure is at a line of the course's adapter, and in none of the student's. It is never scored.
    Adapter,
    /// The bot's process was ended by a signal that usually comes from outside. With `surely_by_others`, the
    /// bot could not have sent it itself.
    Killed {
        surely_by_others: bool,
    },
}

impl BotError {
    pub fn new(fault: Fault, reason: impl Into<String>) -> BotError {
        BotError { fault, reason: reason.into(), output: String::new() }
    }

    /// The reason may quote a compiler, so it is cut to one short line.
    pub fn build(reason: impl AsRef<str>) -> BotError {
        BotError::new(Fault::Build, excerpt(reason.as_ref(), 500))
    }
}

/// Shows the reason, and below it the start of the output.
impl Display for BotError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const SHOWN_LINES: usize = 30;
        f.write_str(&self.reason)?;
        let mut lines = self.output.trim_end().lines();
        for line in lines.by_ref().take(SHOWN_LINES) {
            write!(f, "\n    {line:.300}")?;
        }
        match lines.count() {
            0 => Ok(()),
            more => write!(f, "\n    … and {}", counted(more as u64, "more line")),
        }
    }
}

impl From<BotError> for Error {
    fn from(error: BotError) -> Error {
        Error::Bot(error)
    }
}

/// Makes a bot's failure a value to look at, and leaves every other error to `?`.
pub fn catch_bot_error<T>(result: Result<T>) -> Result<Result<T, BotError>> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(Error::Bot(error)) => Ok(Err(error)),
        Err(other) => Err(other),
    }
}

/// Says what the machine failed to do.
pub trait Context<T>: Sized {
    /// `action` completes "cannot …".
    fn or_cannot(self, action: impl Display) -> Result<T>;

    fn or_cannot_read(self, path: &Path) -> Result<T> {
        self.or_cannot(format_args!("read {}", path.display()))
    }

    fn or_cannot_write(self, path: &Path) -> Result<T> {
        self.or_cannot(format_args!("write {}", path.display()))
    }
}

impl<T, E: Into<io::Error>> Context<T> for Result<T, E> {
    fn or_cannot(self, action: impl Display) -> Result<T> {
        self.map_err(|error| {
            let error = error.into();
            let remedy = match error.raw_os_error() {
                Some(libc::ENOSPC | libc::EDQUOT | libc::EFBIG) => "make room and run the same command again",
                Some(libc::EMFILE | libc::ENFILE) => "raise `ulimit -n`, or lower --jobs",
                Some(libc::EAGAIN | libc::ENOMEM) => "close other programs, or lower --jobs",
                _ => return Error::Machine(format!("cannot {action}: {error}")),
            };
            Error::Machine(format!("cannot {action}: {error}; {remedy}"))
        })
    }
}
