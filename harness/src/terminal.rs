//! The terminal: results on standard output, and all else on standard error.

use std::collections::HashSet;
use std::io::{BufRead, ErrorKind, IsTerminal, Read, Write};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressState, ProgressStyle};
use umatobi_results::report::style::{BAD, WARNING, paint};
use umatobi_system::parallel::lock;
use umatobi_system::text::{excerpt, printable_lines};
use umatobi_system::{Confinement, Console, Context, Course, Error, Host, Result, Session, signals};

const INTERRUPTED: i32 = 130;
const LONGEST_LINE: u64 = 1000;

#[derive(Default)]
pub struct Terminal {
    bar: Mutex<Option<ProgressBar>>,
    /// The share of the bar's work that is done, if the stage counts that.
    work: Arc<Mutex<f64>>,
    /// After an interruption, this host's processes are ended, and the user is given this advice.
    host: Mutex<Weak<Host>>,
    advice: Mutex<&'static str>,
    /// The warnings that have been given. A sweep would repeat each for every value.
    warnings: Mutex<HashSet<String>>,
}

impl Terminal {
    /// This also takes over Ctrl-C. Nothing needs unwinding then, as every file is safe from a kill
    /// at any moment.
    pub fn open() -> &'static Terminal {
        let terminal: &Terminal = Box::leak(Box::default());
        signals::on_interruption(|| {
            terminal.end();
            terminal.note(format!("\nInterrupted. {}", lock(&terminal.advice)).trim_end());
            match lock(&terminal.host).upgrade() {
                Some(host) => host.abandon(INTERRUPTED),
                None => signals::exit_at_once(INTERRUPTED),
            }
        });
        terminal
    }

    pub fn on_interruption(&self, advice: &'static str) {
        *lock(&self.advice) = advice;
    }

    pub fn session(&'static self, confinement: Confinement, jobs: usize) -> Result<Session> {
        let host = Arc::new(Host::new(confinement)?);
        *lock(&self.host) = Arc::downgrade(&host);
        Ok(Session {
            host,
            jobs,
            batch: usize::MAX,
            console: self,
            game_crates: Arc::default(),
            course: Course::default(),
        })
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

impl Console for Terminal {
    /// A reader that has left, as `head` does, is no error.
    fn print(&self, text: &str) -> Result<()> {
        let mut out = anstream::stdout().lock();
        match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            written => written.or_cannot("write to standard output"),
        }
    }

    fn note(&self, message: &str) {
        self.say("", message);
    }

    fn warn(&self, message: &str) {
        if lock(&self.warnings).insert(message.to_owned()) {
            self.say(&(paint(WARNING, "warning:") + " "), message);
        }
    }

    fn begin(&self, stage: &str, total: u64) {
        self.end();
        let style = ProgressStyle::with_template(match total {
            0 => "{msg}: {human_pos}, {elapsed} so far",
            _ => "{msg} [{wide_bar}] {human_pos}/{human_len}, {elapsed} so far{left}",
        });
        *lock(&self.work) = 0.0;
        let work = Arc::clone(&self.work);
        let left = move |state: &ProgressState, text: &mut dyn std::fmt::Write| {
            let _ = text.write_str(&time_left(state, *lock(&work)));
        };
        let style = style.expect("the template is valid").progress_chars("=> ").with_key("left", left);
        let bar = ProgressBar::new(total).with_style(style);
        if !bar.is_hidden() {
            bar.set_message(stage.to_owned());
            bar.enable_steady_tick(Duration::from_millis(200));
            *lock(&self.bar) = Some(bar);
        }
    }

    fn advance(&self, steps: u64) {
        lock(&self.bar).as_ref().inspect(|bar| bar.inc(steps));
    }

    fn advance_work(&self, share: f64) {
        *lock(&self.work) += share;
    }

    fn end(&self) {
        lock(&self.bar).take().inspect(ProgressBar::finish_and_clear);
    }

    fn read_line(&self) -> Result<Option<String>> {
        let mut input = std::io::stdin().lock();
        let mut line = Vec::new();
        let length =
            input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).or_cannot("read a move")?;
        if length as u64 == LONGEST_LINE && !line.ends_with(b"\n") {
            input.skip_until(b'\n').or_cannot("read a move")?;
        }
        let typed = String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim().to_owned();
        // A terminal has echoed the line already, but never the end of the input.
        if length == 0 || !input.is_terminal() {
            self.print(&(excerpt(&typed, 80) + "\n"))?;
        }
        Ok((length > 0).then_some(typed))
    }
}

/// Goes by the mean speed so far, as games come in bursts. Nothing is said until there is a speed to go by.
fn time_left(state: &ProgressState, work: f64) -> String {
    let done = if work > 0.0 { work.min(1.0) } else { state.fraction().into() };
    let spent = state.elapsed().as_secs_f64();
    match Duration::try_from_secs_f64(spent * (1.0 - done) / done) {
        Ok(left) if spent >= 1.0 => format!(", {:#} left", HumanDuration(left.max(Duration::from_secs(1)))),
        _ => String::new(),
    }
}
