//! The table that a bot is lent for a Rust game. It passes each call on, and ends the worker if the
//! game's own code fails, so that the bot is not blamed.

use std::ffi::c_void;
use std::path::Path;
use std::sync::OnceLock;

use umatobi_sdk::abi::{self, GameTable, Status};

use super::library::{self, TableFailure};
use crate::worker::library::blame_game;

/// This is global because the table's functions have no other way to reach it.
static GAME: OnceLock<GameTable> = OnceLock::new();

pub fn table(library: &Path, lower_wins: bool) -> GameTable {
    GAME.get_or_init(|| library::open(library).unwrap_or_else(|reason| blame_game("", &reason)));
    GameTable {
        version: abi::GAME_VERSION,
        size: size_of::<GameTable>() as u32,
        start,
        after,
        release: game().release,
        text,
        scores,
        estimate: if lower_wins { turned_estimate } else { estimate },
        hash,
        equal,
        weights: game().weights.and(Some(weights)),
        payoff_range: game().payoff_range.and(Some(payoff_range)),
        payoffs: game().payoffs.and(Some(payoffs)),
        read_view: game().read_view.and(Some(read_view)),
        guess: game().guess.and(Some(guess)),
    }
}

#[inline]
fn game() -> &'static GameTable {
    GAME.get().expect("the game is loaded before its table is lent")
}

/// Returns only if the game refused the call, which is the bot's own mistake.
#[cold]
fn examine_failure() {
    let failure = TableFailure::latest(game());
    if !failure.refused {
        blame_game(&failure.location, &failure.message);
    }
}

unsafe extern "C" fn turned_estimate(position: *const c_void, value: *mut f64) -> i32 {
    // SAFETY: the bot makes the same promises as for `estimate`, which fills in the value unless it fails.
    unsafe {
        let result = estimate(position, value);
        if result >= 0 {
            *value = 0.0 - *value;
        }
        result
    }
}

macro_rules! pass_on {
    ($($name:ident $(.$unwrap:ident())? ($($argument:ident: $type:ty),+) -> $result:ty, fails if $failed:expr;)+) => {$(
        unsafe extern "C" fn $name($($argument: $type),+) -> $result {
            // SAFETY: the bot makes the same promises to this table as the game's own asks for.
            let result = unsafe { (game().$name$(.$unwrap())?)($($argument),+) };
            if $failed(result) {
                examine_failure();
            }
            result
        }
    )+};
}

// The functions that a table may lack are lent only where it has them.
pass_on! {
    weights.unwrap()(position: *const c_void, weights: *mut u32) -> i32, fails if i32::is_negative;
    payoff_range.unwrap()(position: *const c_void, range: *mut [f64; 2]) -> i32, fails if i32::is_negative;
    payoffs.unwrap()(position: *const c_void, payoffs: *mut [f64; 2]) -> i32, fails if i32::is_negative;
    read_view.unwrap()(text: *const u8, is_to_move: u32) -> *mut c_void, fails if <*mut c_void>::is_null;
    guess.unwrap()(view: *const c_void, seed: u32, status: *mut Status) -> *mut c_void, fails if <*mut c_void>::is_null;
    start(settings: *const u8, deal: u64, status: *mut Status) -> *mut c_void, fails if <*mut c_void>::is_null;
    after(position: *const c_void, choice: u32, status: *mut Status) -> *mut c_void, fails if <*mut c_void>::is_null;
    text(position: *const c_void, what: u32, choice: u32, buffer: *mut u8, room: u32) -> i64, fails if i64::is_negative;
    scores(position: *const c_void, scores: *mut [i32; 2]) -> i32, fails if i32::is_negative;
    estimate(position: *const c_void, estimate: *mut f64) -> i32, fails if i32::is_negative;
    hash(position: *const c_void, hash: *mut u64) -> i32, fails if i32::is_negative;
    equal(position: *const c_void, other: *const c_void) -> i32, fails if i32::is_negative;
}
