//! Reads messages from a pipe that blocks.

use std::io::{self, Read};

use crate::arena::wire;

/// Reads a message's body and returns its kind, or `None` at the end of input.
pub fn read(input: &mut impl Read, body: &mut Vec<u8>) -> io::Result<Option<u8>> {
    let mut header = [0; wire::HEADER];
    let Some((kind, length, _)) = input.read_exact(&mut header).ok().and(wire::split_header(&header)) else {
        return Ok(None);
    };
    body.resize(length, 0);
    input.read_exact(body)?;
    Ok(Some(kind))
}
