//! The terminal: results on standard output, and all else on standard error.

use std::io::{ErrorKind, Write};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;

use crate::error::{Context, Error, Result};
use crate::parallel::lock;
use crate::report::style::{BAD, WARNING, paint};
use crate::runs::Progress;
use crate::system::{Host, is_ignored};
use crate::text::printable_lines;

const INTERRUPTED: i32 = 130;

#[derive(Default)]
pub struct Console {
    bar: Mutex<Option<ProgressBar>>,
    /// For an interruption: whose processes to end, and what to tell the user.
    host: Mutex<Weak<Host>>,
    farewell: Mutex<&'static str>,
}

impl Console {
    /// Also takes over Ctrl-C. Nothing needs unwinding then, as every file is safe from a kill
    /// at any moment.
    pub fn open() -> &'static Console {
        let console: &Console = Box::leak(Box::default());
        // With SIGXFSZ caught, a file that grows too large is an error like a full disk.
        let wanted = [SIGINT, SIGTERM, SIGHUP, SIGXFSZ]
            .into_iter()
            .filter(|&signal| signal != SIGHUP || !is_ignored(SIGHUP));
        if let Ok(mut signals) = Signals::new(wanted) {
            let _ = std::thread::Builder::new().spawn(move || {
                signals.forever().find(|&signal| signal != SIGXFSZ);
                console.end();
                console.note(format!("\nInterrupted. {}", lock(&console.farewell)).trim_end());
                match lock(&console.host).upgrade() {
                    Some(host) => host.abandon(INTERRUPTED),
                    None => signal_hook::low_level::exit(INTERRUPTED),
                }
            });
        }
        console
    }

    pub fn on_interruption(&self, farewell: &'static str) {
        *lock(&self.farewell) = farewell;
    }

    pub fn host(&self, sandbox: bool) -> Result<Arc<Host>> {
        let host = Arc::new(Host::new(sandbox)?);
        *lock(&self.host) = Arc::downgrade(&host);
        Ok(host)
    }

    /// Prints results, in which users' text must be printable already. A reader that has left,
    /// as `head` does, is no error.
    pub fn out(&self, text: &str) -> Result<()> {
        let mut out = anstream::stdout().lock();
        match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            written => written.or_cannot("write to standard output"),
        }
    }

    pub fn error(&self, error: &Error) {
        self.end();
        self.say(&(paint(BAD, "error:") + " "), &error.to_string());
    }

    fn say(&self, prefix: &str, message: &str) {
        let say = || drop(writeln!(anstream::stderr(), "{prefix}{}", printable_lines(message)));
        lock(&self.bar).as_ref().map_or_else(say, |bar| bar.suspend(say));
    }
}

impl Progress for Console {
    fn note(&self, message: &str) {
        self.say("", message);
    }

    fn warn(&self, message: &str) {
        self.say(&(paint(WARNING, "warning:") + " "), message);
    }

    fn begin(&self, stage: &str, total: u64) {
        self.end();
        let style = ProgressStyle::with_template("{msg} [{wide_bar}] {human_pos}/{human_len}, {eta} left");
        let bar =
            ProgressBar::new(total).with_style(style.expect("the template is valid").progress_chars("=> "));
        if !bar.is_hidden() {
            bar.set_message(stage.to_owned());
            bar.enable_steady_tick(Duration::from_millis(200));
            *lock(&self.bar) = Some(bar);
        }
    }

    fn advance(&self, steps: u64) {
        lock(&self.bar).as_ref().inspect(|bar| bar.inc(steps));
    }

    fn end(&self) {
        lock(&self.bar).take().inspect(ProgressBar::finish_and_clear);
    }
}
