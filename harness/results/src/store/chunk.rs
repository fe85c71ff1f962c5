//! The journal's unit: consecutive games of one pairing, with checksums.
//!
//! | Bytes | Field |
//! | --- | --- |
//! | 4 | `FF 55 4D 31`, which no text can hold |
//! | 16 | The pairing's key |
//! | 4, 4 | The first game's number, and the count of games |
//! | 4, 4 | The body's length, and its CRC-32 |
//! | 4 | The CRC-32 of all the above |
//! | … | The body: the games' records |

use std::io::{self, BufRead, BufReader, Read, Seek};
use std::ops::Range;

use umatobi_game::Records;

/// A hash of all that a pairing's games depend on. Games under any other key are never asked for,
/// which is how resuming, updating and merging all work.
pub type Key = [u8; 16];

const MAGIC: [u8; 4] = *b"\xFFUM1";
pub const HEADER: usize = 40;
const LONGEST_BODY: u32 = 64 << 20;

/// Says which games a chunk holds, and how to check its body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    pub key: Key,
    pub first: u32,
    pub count: u32,
    pub length: u32,
    pub checksum: u32,
}

impl Header {
    pub fn games(&self) -> Range<u32> {
        self.first..self.first + self.count
    }

    fn parse(bytes: &[u8; HEADER]) -> Option<Header> {
        let number = |at: usize| u32::from_le_bytes(std::array::from_fn(|byte| bytes[at + byte]));
        let key = std::array::from_fn(|byte| bytes[4 + byte]);
        let header =
            Header { key, first: number(20), count: number(24), length: number(28), checksum: number(32) };
        let sound = bytes.starts_with(&MAGIC) && number(36) == crc32fast::hash(&bytes[..36]);
        (sound && header.length <= LONGEST_BODY && header.first.checked_add(header.count).is_some())
            .then_some(header)
    }
}

pub fn encode(key: Key, first: u32, records: &Records) -> Vec<u8> {
    let body = records.encode();
    let mut chunk = Vec::with_capacity(HEADER + body.len());
    chunk.extend(MAGIC.into_iter().chain(key));
    chunk.extend(
        [first, records.count(), body.len() as u32, crc32fast::hash(&body)]
            .map(u32::to_le_bytes)
            .as_flattened(),
    );
    chunk.extend(crc32fast::hash(&chunk).to_le_bytes());
    chunk.extend(body);
    chunk
}

/// Reports each sound chunk with its offset, and returns the ranges of bytes that are damaged.
/// A chunk cut off by the end of the file is no damage: that is what an interruption leaves.
pub fn scan(file: impl Read + Seek, mut found: impl FnMut(u64, Header)) -> io::Result<Vec<Range<u64>>> {
    let mut file = BufReader::with_capacity(1 << 16, file);
    let mut offset = 0;
    let mut damaged = Vec::<Range<u64>>::new();
    let mut bytes = [0; HEADER];
    loop {
        match file.read_exact(&mut bytes) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(damaged),
            other => other?,
        }
        let mut read = HEADER as u64;
        if let Some(header) = Header::parse(&bytes) {
            let Some(checksum) = checksum_of(&mut file, header.length as usize)? else {
                return Ok(damaged);
            };
            read += u64::from(header.length);
            if checksum == header.checksum {
                found(offset, header);
                offset += read;
                continue;
            }
        }
        // Look for the next chunk from just after the start of this one.
        file.seek_relative(1 - read as i64)?;
        let next = offset + file.skip_until(MAGIC[0])? as u64;
        file.seek_relative(-1)?;
        match damaged.last_mut() {
            Some(last) if last.end == offset => last.end = next,
            _ => damaged.push(offset..next),
        }
        offset = next;
    }
}

/// Returns `None` if the file ends first.
fn checksum_of(file: &mut impl BufRead, mut length: usize) -> io::Result<Option<u32>> {
    let mut hasher = crc32fast::Hasher::new();
    while length > 0 {
        let block = file.fill_buf()?;
        let taken = block.len().min(length);
        if taken == 0 {
            return Ok(None);
        }
        hasher.update(&block[..taken]);
        file.consume(taken);
        length -= taken;
    }
    Ok(Some(hasher.finalize()))
}
