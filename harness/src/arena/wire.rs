//! The binary messages between the referee and a plugin's worker. Both ends are this same
//! program, so the format is private. Numbers are little-endian.
//!
//! A message is a kind, a 32-bit length and a body. The worker trusts what it reads; the referee
//! does not, since a bot shares the worker's memory.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::fault::Fault;
use crate::games::Ending;
use crate::system::Exit;

pub const HEADER: usize = 5;

/// A [`Setup`] as JSON.
pub const SETUP: u8 = 1;
/// Ends all games and starts new ones. Two keys, one for each seat; then for each game its seat
/// (8 bits), its round (32), and its row (16 bits each) and opening (8 bits each), each after a
/// 16-bit count. It has no reply.
pub const BEGIN: u8 = 2;
/// For each game in which the bot is to move: the game's place (16 bits), and the last two moves
/// (8 bits each), with 0 for one that the worker already has.
pub const ASK: u8 = 3;

// None of these can occur in UTF-8, so no stray text passes for a reply.
/// The moves, 64 bits each. After set-up, one byte: 1 if games may be interleaved.
pub const ANSWER: u8 = 0xF8;
pub const UNSUPPORTED: u8 = 0xF9;
/// With a message.
pub const REFUSED: u8 = 0xFA;
/// With a message.
pub const FAILED: u8 = 0xFB;
/// With the number (8 bits) of the signal that is about to end the worker.
pub const SIGNALLED: u8 = 0xFC;

pub const LONGEST_MESSAGE: usize = 2000;

#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub agent: Agent,
    pub game: String,
    pub rules: Vec<i32>,
    pub options: String,
    pub move_ms: u32,
    pub traced: bool,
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

/// Appends a fixed number of bytes for each item.
#[inline]
pub fn append<T, const N: usize>(body: &mut Vec<u8>, items: &[T], mut encode: impl FnMut(&T) -> [u8; N]) {
    let start = body.len();
    body.resize(start + N * items.len(), 0);
    body[start..].as_chunks_mut().0.iter_mut().zip(items).for_each(|(bytes, item)| *bytes = encode(item));
}

pub fn split_header(bytes: &[u8]) -> Option<(u8, usize, &[u8])> {
    let (&[kind, length @ ..], body) = bytes.split_first_chunk::<HEADER>()?;
    Some((kind, u32::from_le_bytes(length) as usize, body))
}

#[derive(Debug, PartialEq)]
pub enum Reply<'a> {
    /// To set-up: whether the plugin can interleave games.
    Ready {
        lockstep: bool,
    },
    Moves(&'a [[u8; 8]]),
    Dying(Exit),
    Fault(Fault),
}

/// The reply to a question about `moves` games, or to set-up if that is 0. `None` until it is
/// complete, which a bounded number of bytes always makes it.
pub fn read_reply(bytes: &[u8], moves: usize) -> Option<Reply<'_>> {
    let rubbish =
        || Some(Reply::Fault(Fault::illegal("wrote something that is no move into its worker's channel")));
    if !(ANSWER..=SIGNALLED).contains(bytes.first()?) {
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
        (ANSWER, &[lockstep]) => Reply::Ready { lockstep: lockstep == 1 },
        (ANSWER, _) => Reply::Moves(body.as_chunks().0),
        (UNSUPPORTED, _) => Reply::Fault(Fault::Unsupported),
        (REFUSED, _) => Reply::Fault(Fault::Refused(text())),
        (FAILED, _) => Reply::Fault(Fault::confessed(Ending::Crash, &text())),
        // A claim of SIGKILL would pass the blame to the machine.
        (SIGNALLED, &[signal]) if i32::from(signal) != libc::SIGKILL => {
            Reply::Dying(Exit::Signal(signal.into()))
        }
        _ => return rubbish(),
    })
}
