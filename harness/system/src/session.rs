//! What every command is given to work with.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use crate::parallel::lock;
use crate::{Error, Host, Result};

/// The machine and the terminal, as one command may use them.
#[derive(Clone)]
pub struct Session {
    pub host: Arc<Host>,
    pub jobs: usize,
    /// The most games to play in lockstep.
    pub batch: usize,
    pub console: &'static dyn Console,
    /// The crates of the Rust games that the command has loaded. Its bots are built against these.
    pub game_crates: Arc<Mutex<BTreeSet<PathBuf>>>,
    pub course: Course,
}

/// What a course says of its bots, in a rubric or a tournament file.
#[derive(Clone, Default, PartialEq)]
pub struct Course {
    /// The real path of the file or folder that makes a bot of what students hand in.
    pub adapter: Option<PathBuf>,
    /// The file that the course asks students for.
    pub submission: Option<String>,
    /// The version of Python that bots and games run with, such as `3.12`.
    pub python: Option<String>,
}

/// How a command talks to its user.
pub trait Console: Sync {
    /// Prints results, in which users' text must be printable already.
    fn print(&self, text: &str) -> Result<()>;

    /// Notes and warnings may quote bots. The console makes them safe to print.
    fn note(&self, message: &str);

    fn warn(&self, message: &str);

    /// Says why a game is shown without its drawings.
    fn warn_undrawn(&self, cause: &Error) {
        self.warn(&format!("drawings are left out: {cause}"));
    }

    /// Starts a progress bar of `total` steps, in place of any earlier one. A total of 0 is unknown.
    fn begin(&self, stage: &str, total: u64);

    fn advance(&self, steps: u64);

    /// Counts a share of the stage's work as done, where steps differ too much to go by their number.
    fn advance_work(&self, share: f64);

    fn end(&self);

    /// Reads a line that the user types, or `None` at the end of the input.
    fn read_line(&self) -> Result<Option<String>>;
}

impl Session {
    /// The same session for this course's bots.
    #[must_use]
    pub fn for_course(&self, course: &Course) -> Session {
        lock(&self.host.python).clone_from(&course.python);
        Session { course: course.clone(), ..self.clone() }
    }

    /// The same session for one task, whose scratch files go when the last copy of it is dropped.
    pub fn for_task(&self) -> Result<Session> {
        Ok(Session { host: Arc::new(self.host.for_task()?), ..self.clone() })
    }

    /// Is called before code from outside runs, which `what` names. Where the sandbox is missing, this warns
    /// of the user's own code, and refuses anyone else's.
    pub fn allow_code(&self, what: &str) -> Result<()> {
        let Some(lack) = self.host.missing_sandbox()? else { return Ok(()) };
        let danger =
            format!("this system has no full sandbox: {lack}. So {what} could read and change your files");
        if self.host.refuses_code()? {
            return Err(Error::input(
                danger + "; use another machine, or add --no-sandbox if you trust all the code",
            ));
        }
        self.console.warn(&danger);
        Ok(())
    }

    /// Shows a progress bar for as long as `work` runs.
    pub fn stage<T>(&self, name: &str, total: u64, work: impl FnOnce() -> T) -> T {
        self.console.begin(name, total);
        let result = work();
        self.console.end();
        result
    }
}
