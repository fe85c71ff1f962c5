//! The two ways in which a command fails. A bot's failure is neither: it is a result.

use std::fmt::Display;
use std::io;
use std::path::Path;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Each message names the cause and, where there is one, the remedy.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// What the user gave is wrong.
    #[error("{0}")]
    Input(String),
    /// The harness or the machine failed.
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
