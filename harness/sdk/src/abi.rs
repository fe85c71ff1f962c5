//! The C table under every plugin. Bot authors never need it: [`export_agent!`] fills it in.
//!
//! A plugin exports one [`Plugin`] named `umatobi_plugin`. The harness calls it from one
//! thread: `setup` once, then `choose` and `finish` for any number of games. Each side frees
//! only what it allocated.
//!
//! Within a [`VERSION`], fields are only ever appended, and each struct states its size so that
//! either side can tell which ones the other knows.
//!
//! [`export_agent!`]: crate::export_agent

use std::ffi::c_void;

/// The version of this table.
pub const VERSION: u32 = 1;

/// The name under which the table is exported.
pub const SYMBOL: &str = "umatobi_plugin";

/// In [`Plugin::flags`]: games may be interleaved. Without it, each is finished before the next.
pub const LOCKSTEP: u64 = 1;

/// In [`Turn::flags`]: no other game is running, so output should be flushed to appear with
/// its move.
pub const ALONE: u32 = 1;

/// The call succeeded.
pub const OK: i32 = 0;
/// From `setup`: the bot does not play this game.
pub const UNSUPPORTED: i32 = 1;
/// From `setup`: the bot does not accept these options, and has reported why.
pub const REFUSED: i32 = 2;
/// The bot broke down. It will not be called again.
pub const FAILED: i32 = 3;

/// Tells the harness why the current call is about to return `status`. The message is UTF-8,
/// and need only last for this call. It ends the bot's time, so a slow trace can follow.
pub type Report = unsafe extern "C" fn(status: i32, message: *const u8, length: u32);

/// What a plugin exports.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Plugin {
    /// [`VERSION`]. The harness reads nothing else from a table whose version it does not know.
    pub version: u32,
    /// The size of this struct in bytes.
    pub size: u32,
    /// [`LOCKSTEP`], or 0.
    pub flags: u64,
    /// Prepares for one game's rules. Whatever it stores in `*bot` is passed to the other calls,
    /// and lives as long as the process.
    pub setup: Option<unsafe extern "C" fn(setup: *const Setup, bot: *mut *mut c_void) -> i32>,
    /// Stores a move in `*choice`. `*game` is null on a game's first turn, and from then on
    /// whatever the plugin left there.
    pub choose: Option<
        unsafe extern "C" fn(
            bot: *mut c_void,
            game: *mut *mut c_void,
            turn: *const Turn,
            choice: *mut i64,
        ) -> i32,
    >,
    /// Frees a game's state, if that is not null. May be null itself. A process can end
    /// without it.
    pub finish: Option<unsafe extern "C" fn(bot: *mut c_void, game: *mut c_void)>,
}

/// The argument of `setup`. Its pointers are never null, and last as long as the process.
#[repr(C)]
pub struct Setup {
    /// The size of this struct in bytes.
    pub size: u32,
    /// Milliseconds of processor time per move.
    pub move_ms: u32,
    /// The game's name, ending in a zero byte.
    pub game: *const u8,
    /// The bot's options in UTF-8, ending in a zero byte.
    pub options: *const u8,
    /// The game's settings, in the order of the fields of its rules.
    pub rules: *const i32,
    /// How many numbers `rules` holds.
    pub rules_length: u32,
    /// For use during this and any later call.
    pub report: Report,
}

/// The argument of `choose`. Its pointers are never null, and last for the call.
#[repr(C)]
pub struct Turn {
    /// The size of this struct in bytes.
    pub size: u32,
    /// [`ALONE`], or 0.
    pub flags: u32,
    /// What the round dealt before any move, such as the row in stones.
    pub deal: *const i32,
    /// Every move so far. From turn to turn it only grows, but it need not hold the bot's own
    /// earlier answers: after a restart, the moves that the referee had accepted stand.
    pub history: *const u32,
    /// How many numbers `deal` holds.
    pub deal_length: u32,
    /// How many moves `history` holds.
    pub history_length: u32,
    /// The next 32 bits of the bot's random stream, given `stream`.
    pub random: unsafe extern "C" fn(stream: *mut c_void) -> u32,
    /// The argument of `random`.
    pub stream: *mut c_void,
}
