//! `logs/`: what each bot printed, and the measurements behind its forfeits.

use std::collections::HashMap;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Mutex;

use umatobi_system::digest::file_name;
use umatobi_system::files::open_to_append;
use umatobi_system::parallel::lock;
use umatobi_system::text::printable_lines;

use super::folder::{Folder, LOGS};

/// The size in bytes at which a log stops taking one kind of entry, and the note that says so.
struct Cap {
    end: usize,
    note: &'static str,
}

const PRINTS: Cap =
    Cap { end: 768 << 10, note: "\n[The log is cut here: from now on it takes only forfeits.]\n" };
const FORFEITS: Cap = Cap { end: 1 << 20, note: "\n[The log is cut here, at its limit of 1 MiB.]\n" };

/// A log that is full of other entries still has room for forfeits.
#[derive(PartialEq)]
pub enum LogKind {
    Forfeit,
    Other,
}

/// The logs of a results folder. A log that cannot be written is no reason to stop: a full disk shows in the journal.
pub struct Logs {
    folder: PathBuf,
    /// The size of each bot's log, once it is known. The files are not kept open, as there may be thousands.
    sizes: Mutex<HashMap<String, usize>>,
}

impl Logs {
    pub fn new(folder: &Folder) -> Logs {
        Logs { folder: folder.path().to_owned(), sizes: Mutex::default() }
    }

    /// The path of a bot's log, from the results folder.
    pub fn file(bot: &str) -> String {
        format!("{LOGS}/{}.log", file_name(bot))
    }

    pub fn path(&self, bot: &str) -> PathBuf {
        self.folder.join(Logs::file(bot))
    }

    pub fn add(&self, bot: &str, kind: LogKind, heading: &str, text: &str) {
        let cap = if kind == LogKind::Forfeit { &FORFEITS } else { &PRINTS };
        self.append(bot, cap, || {
            printable_lines(&format!("--- {heading}\n{}\n", text.trim_end_matches('\n')))
        });
    }

    /// Adds a log from another folder.
    pub fn absorb(&self, other: &Logs, bot: &str) {
        let path = other.path(bot);
        if path.symlink_metadata().is_ok_and(|file| file.is_file() && file.len() <= FORFEITS.end as u64) {
            let text = std::fs::read(path).unwrap_or_default();
            self.append(bot, &FORFEITS, || printable_lines(&String::from_utf8_lossy(&text)));
        }
    }

    fn append(&self, bot: &str, cap: &Cap, text: impl FnOnce() -> String) {
        let mut sizes = lock(&self.sizes);
        let known_size = || self.path(bot).metadata().map_or(0, |file| file.len() as usize);
        let size = sizes.entry(bot.to_owned()).or_insert_with(known_size);
        let Some(room) = cap.end.checked_sub(*size + cap.note.len()) else { return };
        let mut text = text();
        if text.len() > room {
            let end = (0..=room).rev().find(|&end| text.is_char_boundary(end)).unwrap_or(0);
            text.replace_range(end.., cap.note);
        }
        *size += text.len();
        let _ = std::fs::create_dir_all(self.folder.join(LOGS));
        let file = open_to_append(&self.path(bot));
        let _ = file.and_then(|mut file| file.write_all(text.as_bytes()));
    }
}
