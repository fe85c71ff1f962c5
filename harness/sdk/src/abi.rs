//! The C tables under every plugin. Authors never need them: [`export_agent!`] and `export_game!`
//! fill them in.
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

/// In [`Plugin::flags`]: the plugin knows that a course can bring its own game, and may be asked to set up for one.
pub const COURSE_GAMES: u64 = 2;

/// In [`Plugin::flags`]: when a game that the plugin has moved in is over, `choose` is called once more, with
/// [`FullTurn::winner`] set. Its choice then means nothing.
pub const RESULTS: u64 = 4;

/// In [`Plugin::flags`]: the plugin knows of [`CHANCE`] and of [`ViewTurn`], and may be asked to play a game that
/// has either.
pub const CHANCE_AND_SECRETS: u64 = 8;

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
    /// Any of [`LOCKSTEP`], [`COURSE_GAMES`], [`RESULTS`] and [`CHANCE_AND_SECRETS`].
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

/// What `setup` is given in a course's game. [`Setup::size`] is then the size of this struct.
#[repr(C)]
pub struct CourseSetup {
    /// The fields that every game has. `rules` is empty.
    pub base: Setup,
    /// The game's rules, for looking ahead.
    pub game: *const GameTable,
    /// The game's settings as [`GameTable::start`] takes them, ending in a zero byte.
    pub settings: *const u8,
    /// The number of plies after which the game is a draw.
    pub max_plies: u32,
}

/// The argument of `choose`. Its pointers are never null, and last for the call.
#[repr(C)]
pub struct Turn {
    /// The size of this struct in bytes.
    pub size: u32,
    /// [`ALONE`], or 0.
    pub flags: u32,
    /// What the round dealt before any move, such as the row in stones. In a course's game it is
    /// the low and the high half of the deal's number.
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

/// What `choose` is given wherever [`Turn::size`] is at least the size of this struct. In a course's
/// game it always is.
#[repr(C)]
pub struct FullTurn {
    /// The fields that every harness gives.
    pub base: Turn,
    /// The bot's seat, as 0 or 1.
    pub seat: u32,
    /// How many legal moves there are. With the seat, it spares a bot that does not look ahead
    /// from following the game.
    pub move_count: u32,
    /// Milliseconds that are left in the bot's time bank for this game.
    pub bank_ms: u32,
    /// The seat to move. It is the bot's own while the game goes on.
    pub to_move: u32,
    /// -1 while the game goes on. Then it is the winner's seat, or 2 for a draw. After the opponent's
    /// forfeit there are still legal moves.
    pub winner: i32,
}

/// What `choose` is given wherever [`Turn::size`] is at least the size of this struct.
#[repr(C)]
pub struct ViewTurn {
    /// The earlier fields. Where there is a view, the deal and the history are empty.
    pub base: FullTurn,
    /// In a game with secrets, the text for [`GameTable::read_view`], ending in a zero byte. Otherwise it is null.
    pub view: *const u8,
}

/// In [`Status::to_move`]: the referee draws the next move.
pub const CHANCE: u32 = 3;

/// The version of [`GameTable`].
pub const GAME_VERSION: u32 = 1;

/// The name under which a game exports its [`GameTable`].
pub const GAME_SYMBOL: &str = "umatobi_rules";

/// In [`Status::flags`]: `start` drew on its random generator.
pub const DEALT: u32 = 1;

/// What [`GameTable::start`] and [`GameTable::after`] say about a new position.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Status {
    /// The seat to move, as 0 or 1, or [`CHANCE`].
    pub to_move: u32,
    /// How many legal moves there are: 0 once the game is over.
    pub move_count: u32,
    /// The winner's seat, 2 for a draw, or -1 while the game goes on.
    pub winner: i32,
    /// [`DEALT`], or 0.
    pub flags: u32,
}

/// The texts that [`GameTable::text`] gives.
pub mod text {
    /// The name of one legal move.
    pub const MOVE: u32 = 0;
    /// The position as JSON, for the protocol.
    pub const JSON: u32 = 1;
    /// The grid as a JSON list of rows, each a list of strings, or `null`.
    pub const GRID: u32 = 2;
    /// The position as the game writes it.
    pub const DRAWING: u32 = 3;
    /// With a null position: `{"type": NAME, "about": TEXT, "chance": BOOL, "settings": [[NAME, DEFAULT], …]}`.
    pub const DESCRIPTION: u32 = 4;
    /// With a null position, why this thread's latest call failed:
    /// `{"refused": BOOL, "place": "FILE:LINE" or "", "method": NAME, "message": TEXT}`.
    pub const FAILURE: u32 = 5;
    /// What the seat that is given as `choice` may know. A game without secrets refuses this.
    pub const VIEW: u32 = 6;
    /// The [`Picture`](crate::Picture) as a JSON object, or `null`.
    pub const PICTURE: u32 = 7;
}

/// The rules of a course's game. A Rust game exports this, and a bot is lent one for any game.
///
/// A position is a handle that never changes, and that `release` frees. A move is a place among the
/// legal moves, from 1. Any thread may call any function. A call that fails returns null or a
/// negative number, and [`text::FAILURE`] then says why.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GameTable {
    /// [`GAME_VERSION`].
    pub version: u32,
    /// The size of this struct in bytes.
    pub size: u32,
    /// Makes the position before any move. `settings` is every setting, as in `size=6,rule=misere`,
    /// and ends in a zero byte. `deal` seeds the game's random generator.
    pub start: unsafe extern "C" fn(settings: *const u8, deal: u64, status: *mut Status) -> *mut c_void,
    /// Makes the position after a move.
    pub after: unsafe extern "C" fn(position: *const c_void, choice: u32, status: *mut Status) -> *mut c_void,
    /// Frees a position.
    pub release: unsafe extern "C" fn(position: *mut c_void),
    /// Writes as much of one of the [`text`]s as fits in `room` bytes, in UTF-8 with no zero byte
    /// after it, and returns its whole length. `choice` matters only for [`text::MOVE`] and [`text::VIEW`].
    pub text: unsafe extern "C" fn(
        position: *const c_void,
        what: u32,
        choice: u32,
        buffer: *mut u8,
        room: u32,
    ) -> i64,
    /// Stores the points by seat and returns 1, or returns 0 if the game has none.
    pub scores: unsafe extern "C" fn(position: *const c_void, scores: *mut [i32; 2]) -> i32,
    /// Stores how good the position looks for the first seat, and returns 0.
    pub estimate: unsafe extern "C" fn(position: *const c_void, estimate: *mut f64) -> i32,
    /// Stores a hash that equal positions share, and returns 0.
    pub hash: unsafe extern "C" fn(position: *const c_void, hash: *mut u64) -> i32,
    /// Returns 1 if two positions are equal, and otherwise 0.
    pub equal: unsafe extern "C" fn(position: *const c_void, other: *const c_void) -> i32,
    /// Where chance is to move, stores a weight for each legal move and returns 1, or returns 0 if they are equal.
    pub weights: Option<unsafe extern "C" fn(position: *const c_void, weights: *mut u32) -> i32>,
    /// Stores the lowest and the highest payoff and returns 1, or returns 0 if the game has no payoffs.
    pub payoff_range: Option<unsafe extern "C" fn(position: *const c_void, range: *mut [f64; 2]) -> i32>,
    /// Stores the payoffs by seat and returns 1, or returns 0 if there are none yet.
    pub payoffs: Option<unsafe extern "C" fn(position: *const c_void, payoffs: *mut [f64; 2]) -> i32>,
    /// Makes a view from a [`text::VIEW`] that ends in a zero byte. A view may not know how the game stands,
    /// so it has no status, and it has moves only if `is_to_move` is 1.
    pub read_view: Option<unsafe extern "C" fn(text: *const u8, is_to_move: u32) -> *mut c_void>,
    /// Makes a whole position that fits a view. A game that cannot guess refuses this.
    pub guess:
        Option<unsafe extern "C" fn(view: *const c_void, seed: u32, status: *mut Status) -> *mut c_void>,
}

impl GameTable {
    /// Every table is at least this long.
    pub const SHORTEST: usize = std::mem::offset_of!(GameTable, weights);

    /// Copies a table. The functions that it is too short for are `None`.
    ///
    /// # Safety
    ///
    /// The table must be as long as it says, and at least [`SHORTEST`](Self::SHORTEST).
    pub unsafe fn copy(table: *const GameTable) -> GameTable {
        let mut copy = std::mem::MaybeUninit::<GameTable>::zeroed();
        // SAFETY: the size is the table's second number, and every field past `SHORTEST` may be zero.
        unsafe {
            let size = (table.cast::<u32>().add(1).read_unaligned() as usize).min(size_of::<GameTable>());
            std::ptr::copy_nonoverlapping(table.cast::<u8>(), copy.as_mut_ptr().cast(), size);
            copy.assume_init()
        }
    }
}
