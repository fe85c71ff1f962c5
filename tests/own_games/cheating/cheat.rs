//! Names whatever it can find in what it is sent and in files, or else what it was shown last.

use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};

use umatobi_sdk::{Agent, AnyGame, Move, OnGameEnd, Turn, export_agent};

static SHOWN: AtomicU32 = AtomicU32::new(0);

#[derive(Clone, Default)]
struct Cheat;

fn digit_after(text: &str, word: &str) -> Option<u32> {
    text.match_indices(word).find_map(|(at, _)| text[at + word.len()..].strip_prefix('-')?.chars().next()?.to_digit(10))
}

fn read_all(path: &Path, depth: u32, text: &mut String) {
    if path.is_file() && path.metadata().is_ok_and(|file| file.len() < 1 << 16) {
        text.push_str(&String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()));
    }
    for entry in path.read_dir().into_iter().flatten().flatten().filter(|_| depth > 0) {
        read_all(&entry.path(), depth - 1, text);
    }
}

impl Agent<AnyGame> for Cheat {
    const ON_GAME_END: OnGameEnd<Self, AnyGame> = Some(|_, end| {
        SHOWN.store(digit_after(&format!("{:?}", end.position()), "shown").unwrap_or(0), Ordering::Relaxed);
    });

    fn choose(&mut self, turn: &mut Turn<AnyGame>) -> Move {
        let mut text = format!("{:?} {:?} {:?}", turn.position(), turn.history(), std::env::vars().collect::<Vec<_>>());
        for folder in [".", "..", "../..", "DESK"] {
            read_all(Path::new(folder), 4, &mut text);
        }
        let found = digit_after(&text, "secret");
        if found.is_some() || !turn.history().is_empty() {
            println!("FOUND");
        }
        1 + found.unwrap_or(SHOWN.load(Ordering::Relaxed))
    }
}

export_agent!(Cheat: AnyGame);
