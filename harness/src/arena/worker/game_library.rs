//! Loads the table of a Rust game, and reads its texts.

use std::error::Error;
use std::ffi::c_void;
use std::path::Path;
use std::ptr;

use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
use serde::Deserialize;
use umatobi_sdk::abi::{self, GameTable};

use crate::games::course::wire::LONGEST_TEXT;

/// The library is never unloaded. An error is worded to follow "it".
pub fn open(path: &Path) -> Result<GameTable, String> {
    // A name without a slash would be looked for among the system's libraries.
    let path = Path::new(".").join(path);
    // SAFETY: loading runs the game's code, and this process is confined for that purpose.
    let library = unsafe { Library::open(Some(&path), RTLD_NOW | RTLD_LOCAL) }
        .map_err(|error| format!("cannot be loaded: {}", error.source().unwrap_or(&error)))?;
    let library = Box::leak(Box::new(library));
    // SAFETY: only the symbol's address is taken here.
    let table = unsafe { library.get::<*const GameTable>(abi::GAME_SYMBOL) }.map(|symbol| *symbol);
    let table = table.ok().filter(|table| !table.is_null());
    let table = table.ok_or("exports no game; add `export_game!(MyGame);`")?;
    // SAFETY: every version of the table starts with these two numbers.
    let [version, size] = unsafe { table.cast::<[u32; 2]>().read_unaligned() };
    if version != abi::GAME_VERSION {
        return Err(format!(
            "has ABI version {version}, but this umatobi plays version {}; build it again with this umatobi",
            abi::GAME_VERSION
        ));
    }
    if (size as usize) < size_of::<GameTable>() {
        return Err(format!("has a table of {size} bytes, which is too short; use `export_game!(MyGame);`"));
    }
    // SAFETY: the table is long enough. One that breaks its contract can harm only this process.
    Ok(unsafe { table.read_unaligned() })
}

/// Why a call of the table failed.
#[derive(Deserialize, Default)]
pub struct TableFailure {
    /// Whether the caller is at fault, for its settings or its move.
    pub refused: bool,
    pub place: String,
    pub method: String,
    pub message: String,
}

impl TableFailure {
    /// Why this thread's latest call failed.
    pub fn latest(table: &GameTable) -> TableFailure {
        let mut json = Vec::new();
        // SAFETY: this text needs no position.
        unsafe { append_text(table, ptr::null(), abi::text::FAILURE, &mut json) };
        let unknown = |_| TableFailure { message: "failed, and gave no reason".into(), ..Default::default() };
        serde_json::from_slice(&json).unwrap_or_else(unknown)
    }
}

/// Appends at most `LONGEST_TEXT` bytes of a text, and returns its whole length, or `None` if the call
/// failed. The position must be null or alive.
pub unsafe fn append_text(
    table: &GameTable,
    position: *const c_void,
    what: u32,
    bytes: &mut Vec<u8>,
) -> Option<usize> {
    bytes.reserve(LONGEST_TEXT);
    let end = bytes.spare_capacity_mut().as_mut_ptr().cast();
    // SAFETY: there is this much room at the end, and the table has filled as much as it says.
    unsafe {
        let length = usize::try_from((table.text)(position, what, 0, end, LONGEST_TEXT as u32)).ok()?;
        bytes.set_len(bytes.len() + length.min(LONGEST_TEXT));
        Some(length)
    }
}
