//! `logs/`: what each bot printed, and the measurements behind its forfeits.

use std::collections::HashMap;
use std::fs::OpenOptions;
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::PathBuf;
use std::sync::Mutex;

use super::Folder;
use super::folder::LOGS;
use crate::arena::{Observer, Speaker};
use crate::digest::file_name;
use crate::parallel::lock;
use crate::text::printable_lines;

/// A part of each log that is full at `end` bytes.
struct Allowance {
    end: usize,
    note: &'static str,
}

const PRINTS: Allowance =
    Allowance { end: 768 << 10, note: "\n[The log is cut here: from now on it takes only forfeits.]\n" };
const FORFEITS: Allowance =
    Allowance { end: 1 << 20, note: "\n[The log is cut here, at its limit of 1 MiB.]\n" };

/// A log that cannot be written is no reason to stop: a full disk shows in the journal.
pub struct Logs {
    folder: PathBuf,
    /// By bot, once known. The files are not kept open, as there may be thousands.
    sizes: Mutex<HashMap<String, usize>>,
}

impl Logs {
    pub fn new(folder: &Folder) -> Logs {
        Logs { folder: folder.path().to_owned(), sizes: Mutex::default() }
    }

    /// A bot's log, from the results folder.
    pub fn file(bot: &str) -> String {
        format!("{LOGS}/{}.log", file_name(bot))
    }

    pub fn path(&self, bot: &str) -> PathBuf {
        self.folder.join(Logs::file(bot))
    }

    /// Adds something from outside any game, such as a compiler's message.
    pub fn note(&self, bot: &str, heading: &str, text: &str) {
        self.append(bot, &PRINTS, || entry(heading, text));
    }

    /// Adds a log from another folder.
    pub fn absorb(&self, other: &Logs, bot: &str) {
        let path = other.path(bot);
        if path.symlink_metadata().is_ok_and(|file| file.is_file() && file.len() <= FORFEITS.end as u64) {
            let text = std::fs::read(path).unwrap_or_default();
            self.append(bot, &FORFEITS, || printable_lines(&String::from_utf8_lossy(&text)));
        }
    }

    fn append(&self, bot: &str, allowance: &Allowance, text: impl FnOnce() -> String) {
        let mut sizes = lock(&self.sizes);
        let known_size = || self.path(bot).metadata().map_or(0, |file| file.len() as usize);
        let size = sizes.entry(bot.to_owned()).or_insert_with(known_size);
        let Some(room) = allowance.end.checked_sub(*size + allowance.note.len()) else { return };
        let mut text = text();
        if text.len() > room {
            let end = (0..=room).rev().find(|&end| text.is_char_boundary(end)).unwrap_or(0);
            text.replace_range(end.., allowance.note);
        }
        *size += text.len();
        let _ = std::fs::create_dir_all(self.folder.join(LOGS));
        let file =
            OpenOptions::new().create(true).append(true).custom_flags(libc::O_NOFOLLOW).open(self.path(bot));
        let _ = file.and_then(|mut file| file.write_all(text.as_bytes()));
    }
}

fn entry(heading: impl std::fmt::Display, text: &str) -> String {
    printable_lines(&format!("--- {heading}\n{}\n", text.trim_end_matches('\n')))
}

impl Observer for Logs {
    fn printed(&self, speaker: Speaker, text: &str) {
        self.append(speaker.name(), &PRINTS, || entry(speaker, text));
    }

    fn forfeited(&self, speaker: Speaker, note: &str) {
        self.append(speaker.name(), &FORFEITS, || entry(format_args!("FORFEIT in {speaker}"), note));
    }
}
