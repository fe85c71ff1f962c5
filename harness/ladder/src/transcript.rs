//! A console that keeps what is printed, for a page to show.

use std::sync::Mutex;

use umatobi_results::report::style::unpainted;
use umatobi_system::parallel::lock;
use umatobi_system::{Console, Result};

/// Notes and warnings are for whoever looks after the machine, and so are dropped.
#[derive(Default)]
pub struct Transcript(Mutex<String>);

impl Transcript {
    /// Each thread makes one, which lasts as long as the server.
    pub fn new() -> &'static Transcript {
        Box::leak(Box::default())
    }

    pub fn take(&self) -> String {
        std::mem::take(&mut lock(&self.0))
    }
}

impl Console for Transcript {
    fn print(&self, text: &str) -> Result<()> {
        lock(&self.0).push_str(&unpainted(text));
        Ok(())
    }

    fn note(&self, _message: &str) {}

    fn warn(&self, _message: &str) {}

    fn begin(&self, _stage: &str, _total: u64) {}

    fn advance(&self, _steps: u64) {}

    fn advance_work(&self, _share: f64) {}

    fn end(&self) {}

    fn read_line(&self) -> Result<Option<String>> {
        Ok(None)
    }
}
