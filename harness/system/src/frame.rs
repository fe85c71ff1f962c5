//! The frames on the harness's own pipes. Both ends ship together, so the format is private.
//!
//! | Bytes | Field |
//! | --- | --- |
//! | 1 | The kind. Each conversation has its own requests, and all share the replies below |
//! | 4 | The body's length. Like every number in a body, it is little-endian |
//! | … | The body |

use std::io::{self, Read};

use serde::Serialize;

pub const HEADER: usize = 5;
/// The most bytes in a reply that holds a message.
pub const LONGEST_MESSAGE: usize = 2000;

// None of these can occur in UTF-8, so no stray text passes for a reply.
pub const ANSWER: u8 = 0xF8;
pub const UNSUPPORTED: u8 = 0xF9;
/// The options or settings are not accepted. It holds a message.
pub const REFUSED: u8 = 0xFA;
/// The process broke down, and is asked nothing more. It holds a message.
pub const FAILED: u8 = 0xFB;
/// Holds the number (8 bits) of the signal that is about to end the process.
pub const SIGNALLED: u8 = 0xFC;
/// The game's own code failed while a bot was looking ahead. It holds a message.
pub const GAME_FAILED: u8 = 0xFD;

/// Appends a frame whose body `fill` appends.
#[inline]
pub fn write(buffer: &mut Vec<u8>, kind: u8, fill: impl FnOnce(&mut Vec<u8>)) {
    buffer.extend([kind, 0, 0, 0, 0]);
    let start = buffer.len();
    fill(buffer);
    let length = (buffer.len() - start) as u32;
    buffer[start - 4..start].copy_from_slice(&length.to_le_bytes());
}

pub fn write_json(buffer: &mut Vec<u8>, kind: u8, value: &impl Serialize) {
    write(buffer, kind, |body| serde_json::to_writer(body, value).expect("our own messages are always JSON"));
}

/// Gives a frame's kind, the length of its body, and all the bytes after its header.
#[inline]
pub fn split(bytes: &[u8]) -> Option<(u8, usize, &[u8])> {
    let (&[kind, length @ ..], rest) = bytes.split_first_chunk::<HEADER>()?;
    Some((kind, u32::from_le_bytes(length) as usize, rest))
}

/// Reads a frame's body from a pipe that blocks. Returns its kind, or `None` at the end of input.
pub fn read(input: &mut impl Read, body: &mut Vec<u8>) -> io::Result<Option<u8>> {
    let mut header = [0; HEADER];
    let Some((kind, length, _)) = input.read_exact(&mut header).ok().and(split(&header)) else {
        return Ok(None);
    };
    body.resize(length, 0);
    input.read_exact(body)?;
    Ok(Some(kind))
}

/// Takes the bytes of one field off the front of a body.
#[inline]
pub fn take<const N: usize>(body: &mut &[u8]) -> Option<[u8; N]> {
    body.split_off(..N)?.try_into().ok()
}
