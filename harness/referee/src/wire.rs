//! The frames between the referee and a plugin's worker.
//!
//! The worker trusts what it reads; the referee
//! does not, since a bot shares the worker's memory.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use umatobi_game::Loan;
use umatobi_system::frame::{
    self, ANSWER, FAILED, GAME_FAILED, LONGEST_MESSAGE, REFUSED, SIGNALLED, UNSUPPORTED,
};
use umatobi_system::signals::SIGKILL;
use umatobi_system::{BotError, Exit, Fault};

use crate::{Abilities, reasons};

/// Holds a [`Setup`] as JSON, and is answered with the [`Abilities`] in one byte.
pub const SETUP: u8 = 1;
/// Ends all games and starts new ones. For each opponent it holds a key for each seat and a count of
/// games (16 bits), and then for each game its seat (8), its round (32) and its deal's numbers (32 each,
/// after a 16-bit count). It has no reply.
pub const BEGIN: u8 = 2;
/// Asks for moves. For each game it holds the game's index, its number of legal moves, a count,
/// and that many moves which the worker has not been told yet, all in 16 bits. The answer has
/// 64 bits for each game.
pub const ASK: u8 = 3;
/// Comes before `ASK` where there is a time bank. For each game it holds the game's index and the
/// milliseconds in the bank, both in 32 bits. It has no reply.
pub const BANKS: u8 = 4;
/// Comes before an `ASK` about games that are over, whose answers mean nothing. For each game it holds
/// the game's index, the seat to move and the winner's seat or 2, all in 16 bits. It has no reply.
pub const RESULTS: u8 = 5;
/// Comes before `ASK` in a game with secrets, where no deal and no move is sent. For each game it holds the game's
/// index and a length, both in 32 bits, and the text of its view. It has no reply.
pub const VIEWS: u8 = 6;

#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub agent: Agent,
    pub game: Loan,
    pub options: String,
    pub move_ms: u32,
    pub traced: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Agent {
    Builtin(String),
    Library(PathBuf),
}

impl Abilities {
    pub fn to_byte(self) -> u8 {
        u8::from(self.lockstep) | u8::from(self.wants_results) << 1
    }

    fn from_byte(byte: u8) -> Abilities {
        Abilities { lockstep: byte & 1 != 0, wants_results: byte & 2 != 0, wants_views: false }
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
    let (kind, length, body) = frame::split(bytes)?;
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
        (FAILED, _) => Reply::Failed(BotError::new(Fault::Crash, text())),
        (GAME_FAILED, _) => Reply::Failed(BotError::new(Fault::InGame, text())),
        // A claim of SIGKILL would pass the blame to the machine.
        (SIGNALLED, &[signal]) if i32::from(signal) != SIGKILL => Reply::Dying(Exit::Signal(signal.into())),
        _ => return rubbish(),
    })
}
