//! The messages between the harness and a process that runs a custom game. That process is
//! `umatobi_rules.py` for a Python game, and a worker for a Rust one. Each message is a frame, and every
//! request gets one reply. One that says `FAILED` holds a [`Failure`] as JSON.
//!
//! The process keeps positions in numbered *slots*, which the sender chooses. Writing to a slot
//! drops the position that was there.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

/// The first request. It holds a [`Load`] as JSON, and is answered with a [`Description`] as JSON.
pub const LOAD: u8 = 0x10;
/// The second request. It holds every setting as JSON, as in `[["size",6],["rule","misere"]]`. The
/// process tries to start deal 0, and answers with [`Traits`] as JSON, or refuses the settings.
pub const CONFIGURE: u8 = 0x11;
/// Holds any number of operations, each four numbers of 32 bits: its code and its three arguments.
/// The answer is their results, one after the other.
pub const RUN: u8 = 0x12;
/// Holds a slot, and 1 if the seat is to move, each in 32 bits, and then what `VIEW` gave. It puts that view in
/// the slot, and is answered with its number of legal moves in 32 bits. Only a bot's copy of a Python game gets it.
pub const READ_VIEW: u8 = 0x13;

// A *status* is four bytes: the seat to move, or 3 for chance; the winner's seat, 2 for a draw, or 3 while the game
// goes on; and the number of legal moves in 16 bits, which is 0 once the game is over.

/// `START slot low high` starts the deal with these low and high bits. The result is a status.
pub const START: u32 = 1;
/// `AFTER slot from move` plays the move at this index among the legal moves of `from`, counting
/// from 1. The two slots may be the same. The result is a status, and then the move's name in UTF-8
/// after its length in 8 bits.
pub const AFTER: u32 = 2;
/// `TEXT slot what` gives one of the [`Text`]s in UTF-8, after its length in 32 bits.
pub const TEXT: u32 = 3;
/// `SCORES slot` gives one byte, which is 1 if the game has scores, and then two signed numbers of 32 bits.
pub const SCORES: u32 = 4;
/// `ESTIMATE slot` gives a float of 64 bits: the estimate, or else the first seat's lead in points, or else 0.
pub const ESTIMATE: u32 = 5;
/// `IDENTIFY slot` gives a number of 32 bits that only equal positions share. Positions are numbered
/// from 0 in the order in which this first sees them, and are remembered for as long as the process lives.
pub const IDENTIFY: u32 = 6;
/// `HASH slot` gives 64 bits.
pub const HASH: u32 = 7;
/// `EQUAL slot other` gives one byte, which is 1 if the two positions are equal.
pub const EQUAL: u32 = 8;
/// `RECALL slot number` puts the position that `IDENTIFY` gave this number in a slot. It has no result.
pub const RECALL: u32 = 9;
/// `IMPORTS` gives, as a text, the hash of the packages that the game has imported so far, apart from its own
/// files, the standard library and `umatobi`. The text is empty if there are none.
pub const IMPORTS: u32 = 10;
/// `WEIGHTS slot` gives a count and so many weights, each in 32 bits. There are none unless chance is to move, and
/// may be none if they are equal.
pub const WEIGHTS: u32 = 11;
/// `PAYOFFS slot` gives one byte, which is 1 if there are any, and then two floats of 64 bits.
pub const PAYOFFS: u32 = 12;
/// `PAYOFF_RANGE slot` gives the lowest and the highest payoff in the same way.
pub const PAYOFF_RANGE: u32 = 13;
/// `VIEW slot from seat` gives, as a text, what the seat may know of `from`. The view that is read back from
/// that text goes in the slot, where it has moves only if the seat is to move.
pub const VIEW: u32 = 14;
/// `GUESS slot from seed` fills in a view. The result is a status, whose first byte is `NO_GUESS` if the game cannot.
pub const GUESS: u32 = 15;
pub const NO_GUESS: u8 = 4;

#[derive(Clone, Copy)]
pub enum Text {
    /// The legal moves as a JSON list of numbers or of strings. It is empty once the game is over.
    Moves = 0,
    /// The protocol's `position`, as one line of JSON.
    Json = 1,
    /// The grid as a JSON list of rows, each a list of strings, or `null` if the game has none.
    Grid = 2,
    /// The position as the game itself writes it.
    Drawing = 3,
    /// The picture as a JSON object, or `null` if the game has none.
    Picture = 4,
}

/// The most legal moves in one position.
pub const MOST_MOVES: u32 = 50_000;
/// The most characters in a move's name, or digits in its number.
pub const LONGEST_NAME: usize = 32;
/// The most bytes in a `Text` other than the moves.
pub const LONGEST_TEXT: usize = 64 << 10;
/// A process with a watchdog fails an operation that has taken this many seconds.
pub const SECONDS_PER_OPERATION: u64 = 5;

#[derive(Serialize, Deserialize)]
pub struct Load {
    /// The game's Python file or library, from the process's working folder.
    pub file: String,
    /// Whether the process is to time its own operations. A bot's copy is on the bot's clock instead.
    pub watchdog: bool,
    /// Whether the default estimate is to favour the lower score.
    pub lower_wins: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Description {
    /// How to play.
    pub about: String,
    /// Each setting with its default, which is a whole number or a string.
    pub settings: Vec<(String, serde_json::Value)>,
    /// The file and line of each member, by its name. A Rust game's table cannot say.
    #[serde(default)]
    pub members: HashMap<String, String>,
    /// Whether the game says that it has chance. Most leave that to be seen.
    #[serde(default)]
    pub chance: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Traits {
    /// Whether starting a game drew on the random generator.
    pub dealt: bool,
    pub scores: bool,
    /// Whether the game says that it has an estimate of its own. A Rust game's table cannot say.
    pub estimate: bool,
    pub secrets: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Failure {
    /// The place of the operation that failed among those of the request.
    pub operation: Option<usize>,
    /// The game's file and line, as in `othello.py:12`. It is empty if the process cannot tell.
    pub location: String,
    /// The method at fault, such as `legal_moves`, by which the harness finds a line if `location` is empty.
    pub method: String,
    /// What happened and the remedy, to follow "it": "lists the move `a1` twice; list each once".
    pub message: String,
}
