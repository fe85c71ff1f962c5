//! Loads the table of a Rust game, and reads its texts.

use std::ffi::c_void;
use std::path::Path;
use std::ptr;

use serde::Deserialize;
use umatobi_sdk::abi::{self, GameTable};
use umatobi_system::frame;
use umatobi_system::worker::{find_table, give_up};

use crate::custom::wire::LONGEST_TEXT;

/// An error is worded to follow "it".
pub fn open(path: &Path) -> Result<GameTable, String> {
    let absent = "exports no game; add `export_game!(MyGame);`";
    let (table, size) = find_table(path, abi::GAME_SYMBOL, abi::GAME_VERSION, absent)?;
    if size < GameTable::SHORTEST {
        return Err(format!("has a table of {size} bytes, which is too short; use `export_game!(MyGame);`"));
    }
    // SAFETY: the table is long enough. One that breaks its contract can harm only this process.
    Ok(unsafe { GameTable::copy(table.cast()) })
}

/// Ends a bot's worker because the game's own code failed. `location` may be empty, and `message` follows "it".
pub fn blame_game(location: &str, message: &str) -> ! {
    let at = if location.is_empty() { "" } else { " at " };
    give_up(frame::GAME_FAILED, &format!("looked ahead, and the game failed{at}{location}: it {message}"))
}

/// Why a call of the table failed.
#[derive(Deserialize, Default)]
pub struct TableFailure {
    /// Whether the caller is at fault, for its settings or its move.
    pub refused: bool,
    #[serde(rename = "place")]
    pub location: String,
    pub method: String,
    pub message: String,
}

impl TableFailure {
    /// Why this thread's latest call failed.
    pub fn latest(table: &GameTable) -> TableFailure {
        let mut json = Vec::new();
        // SAFETY: this text needs no position.
        unsafe { append_text(table, ptr::null(), [abi::text::FAILURE, 0], &mut json) };
        let unknown = |_| TableFailure { message: "failed, and gave no reason".into(), ..Default::default() };
        serde_json::from_slice(&json).unwrap_or_else(unknown)
    }
}

/// Appends at most `LONGEST_TEXT` bytes of a text, and returns its whole length, or `None` if the call
/// failed. The position must be null or alive.
pub unsafe fn append_text(
    table: &GameTable,
    position: *const c_void,
    [what, choice]: [u32; 2],
    bytes: &mut Vec<u8>,
) -> Option<usize> {
    bytes.reserve(LONGEST_TEXT);
    let end = bytes.spare_capacity_mut().as_mut_ptr().cast();
    // SAFETY: there is this much room at the end, and the table has filled as much as it says.
    unsafe {
        let length = usize::try_from((table.text)(position, what, choice, end, LONGEST_TEXT as u32)).ok()?;
        bytes.set_len(bytes.len() + length.min(LONGEST_TEXT));
        Some(length)
    }
}
