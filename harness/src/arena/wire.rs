//! The binary messages between the referee and a plugin's worker. Both ends are this same
//! program, so the format is private. Numbers are little-endian.
//!
//! A message is a kind, a 32-bit length and a body. The worker trusts what it reads; the referee
//! does not, since a bot shares the worker's memory.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::reasons;
use crate::error::{BotError, Fault};
use crate::system::Exit;

pub const HEADER: usize = 5;

/// Holds a [`Setup`] as JSON.
pub const SETUP: u8 = 1;
/// Ends all games and starts new ones. For each opponent it holds a key for each seat and a count of
/// games (16 bits), and then for each game its seat (8), its round (32) and its deal's numbers (32 each,
/// after a 16-bit count). It has no reply.
pub const BEGIN: u8 = 2;
/// Asks for moves. For each game it holds the game's place, its number of legal moves, a count,
/// and that many moves which the worker has not been told yet, all in 16 bits.
pub const ASK: u8 = 3;
/// Comes before `ASK` where there is a time bank. For each game it holds the game's place and the
/// milliseconds in the bank, both in 32 bits. It has no reply.
pub const BANKS: u8 = 4;
/// Comes before an `ASK` about games that are over, whose answers mean nothing. For each game it holds
/// the game's place, the seat to move and the winner's seat or 2, all in 16 bits. It has no reply.
pub const RESULTS: u8 = 5;

// None of these can occur in UTF-8, so no stray text passes for a reply.
/// Holds the moves, 64 bits each. After set-up it holds the [`Abilities`] in one byte.
pub const ANSWER: u8 = 0xF8;
pub const UNSUPPORTED: u8 = 0xF9;
/// Holds a message.
pub const REFUSED: u8 = 0xFA;
/// Holds a message.
pub const FAILED: u8 = 0xFB;
/// Holds the number (8 bits) of the signal that is about to end the worker.
pub const SIGNALLED: u8 = 0xFC;

/// Holds a message. The game's own code failed while the bot was looking ahead.
pub const GAME_FAILED: u8 = 0xFD;

pub const LONGEST_MESSAGE: usize = 2000;

#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub agent: Agent,
    pub game: String,
    pub rules: Vec<i32>,
    pub options: String,
    pub move_ms: u32,
    pub traced: bool,
    pub course_game: Option<CourseGame>,
}

/// What a worker needs to let its bot look ahead in a course's game.
#[derive(Serialize, Deserialize)]
pub struct CourseGame {
    /// Every setting, as in `size=6,rule=misere`.
    pub settings: String,
    pub max_plies: u32,
    pub rules: CourseRules,
}

#[derive(Serialize, Deserialize)]
pub enum CourseRules {
    /// The library of a Rust game, for the worker to load, and whether to turn its estimate round.
    Library { file: PathBuf, lower_wins: bool },
    /// The descriptors of the pipes to and from a copy of a Python game, which is loaded and
    /// configured already. They do not block until the worker makes them.
    Pipes { to_game: i32, from_game: i32 },
    /// The file of the game's solution, for a built-in agent that plays from it.
    Solution(PathBuf),
    /// The agent is `random`, which never looks ahead.
    NotNeeded,
}

#[derive(Serialize, Deserialize)]
pub enum Agent {
    Builtin(String),
    Library(PathBuf),
}

/// Appends a message whose body `fill` appends.
#[inline]
pub fn write(buffer: &mut Vec<u8>, kind: u8, fill: impl FnOnce(&mut Vec<u8>)) {
    buffer.extend([kind, 0, 0, 0, 0]);
    let start = buffer.len();
    fill(buffer);
    let length = (buffer.len() - start) as u32;
    buffer[start - 4..start].copy_from_slice(&length.to_le_bytes());
}

pub fn split_header(bytes: &[u8]) -> Option<(u8, usize, &[u8])> {
    let (&[kind, length @ ..], body) = bytes.split_first_chunk::<HEADER>()?;
    Some((kind, u32::from_le_bytes(length) as usize, body))
}

/// What a bot says of itself once it is set up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Abilities {
    /// Whether its games may be interleaved.
    pub lockstep: bool,
    /// Whether it is to be told how each game ended.
    pub wants_results: bool,
}

impl Abilities {
    pub fn to_byte(self) -> u8 {
        u8::from(self.lockstep) | u8::from(self.wants_results) << 1
    }

    fn from_byte(byte: u8) -> Abilities {
        Abilities { lockstep: byte & 1 != 0, wants_results: byte & 2 != 0 }
    }
}

#[derive(Debug, PartialEq)]
pub enum Reply<'a> {
    Ready(Abilities),
    Moves(&'a [[u8; 8]]),
    Dying(Exit),
    Failed(BotError),
}

/// Reads the reply to a question about `moves` games, or to set-up if that is 0. Returns `None` while
/// the reply is incomplete, which it can only be for a bounded number of bytes.
pub fn read_reply(bytes: &[u8], moves: usize) -> Option<Reply<'_>> {
    let rubbish = || {
        let reason = "wrote something that is no move into its worker's channel";
        Some(Reply::Failed(BotError::new(Fault::Illegal, reason)))
    };
    if !(ANSWER..=GAME_FAILED).contains(bytes.first()?) {
        return rubbish();
    }
    let (kind, length, body) = split_header(bytes)?;
    let plausible = if kind == ANSWER { length == (8 * moves).max(1) } else { length <= LONGEST_MESSAGE };
    if !plausible || kind == ANSWER && body.len() > length {
        return rubbish();
    }
    let body = body.get(..length)?;
    let text = || String::from_utf8_lossy(body).into_owned();
    Some(match (kind, body) {
        (ANSWER, &[byte]) => Reply::Ready(Abilities::from_byte(byte)),
        (ANSWER, _) => Reply::Moves(body.as_chunks().0),
        (UNSUPPORTED, _) => Reply::Failed(reasons::unsupported()),
        (REFUSED, _) => Reply::Failed(reasons::refused(&text())),
        (FAILED, _) => Reply::Failed(reasons::reported(Fault::Crash, &text())),
        (GAME_FAILED, _) => Reply::Failed(reasons::reported(Fault::InGame, &text())),
        // A claim of SIGKILL would pass the blame to the machine.
        (SIGNALLED, &[signal]) if i32::from(signal) != libc::SIGKILL => {
            Reply::Dying(Exit::Signal(signal.into()))
        }
        _ => return rubbish(),
    })
}
