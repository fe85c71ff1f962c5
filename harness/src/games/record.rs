//! A finished game, and the compact form in which runs of them travel and are stored.

use std::fmt;

use umatobi_sdk::{Outcome, Seat};

/// Why a game ended. All but `Played` are forfeits by the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Ending {
    Played,
    Illegal,
    Timeout,
    Crash,
    Memory,
}

impl Ending {
    /// The order is that of the stored codes.
    pub const ALL: [Ending; 5] =
        [Ending::Played, Ending::Illegal, Ending::Timeout, Ending::Crash, Ending::Memory];

    pub fn name(self) -> &'static str {
        ["played", "illegal", "timeout", "crash", "memory"][self as usize]
    }

    pub fn is_forfeit(self) -> bool {
        self != Ending::Played
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

const OUTCOMES: [Outcome; 3] = [Outcome::Win(Seat::First), Outcome::Win(Seat::Second), Outcome::Draw];

fn outcome_code(outcome: Outcome) -> usize {
    match outcome {
        Outcome::Win(seat) => seat.index(),
        Outcome::Draw => 2,
    }
}

/// The `winner` column.
pub fn winner_name(outcome: Outcome) -> &'static str {
    ["first", "second", "draw"][outcome_code(outcome)]
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record<'a> {
    /// The accepted moves after the opening.
    pub moves: &'a [u8],
    pub outcome: Outcome,
    pub ending: Ending,
    /// What happened, for a forfeit.
    pub detail: &'a str,
}

/// Consecutive games. Each is a byte for its ending and outcome, its moves with a 16-bit count
/// and, for a forfeit, its detail with a 16-bit length.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Records {
    bytes: Vec<u8>,
    count: u32,
}

impl Records {
    /// Takes stored bytes on trust: [`iter`](Self::iter) ends early if they make no sense.
    pub fn from_bytes(bytes: Vec<u8>, count: u32) -> Records {
        Records { bytes, count }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn count(&self) -> u32 {
        self.count
    }

    pub fn push(&mut self, record: Record) {
        self.bytes.push((record.ending as u8) << 2 | outcome_code(record.outcome) as u8);
        self.push_field(record.moves);
        if record.ending.is_forfeit() {
            self.push_field(record.detail.as_bytes());
        }
        self.count += 1;
    }

    pub fn append(&mut self, more: &Records) {
        self.bytes.extend(&more.bytes);
        self.count += more.count;
    }

    fn push_field(&mut self, field: &[u8]) {
        let length = u16::try_from(field.len()).expect("games and details are far shorter than 64 KiB");
        self.bytes.extend_from_slice(&length.to_le_bytes());
        self.bytes.extend_from_slice(field);
    }

    pub fn iter(&self) -> impl Iterator<Item = Record<'_>> {
        fn field<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
            let length = u16::from_le_bytes(rest.split_off(..2)?.try_into().ok()?);
            rest.split_off(..usize::from(length))
        }
        let mut rest = self.bytes.as_slice();
        (0..self.count).map_while(move |_| {
            let code = usize::from(*rest.split_off_first()?);
            let (ending, outcome) = (*Ending::ALL.get(code >> 2)?, *OUTCOMES.get(code & 3)?);
            let moves = field(&mut rest)?;
            let detail = if ending.is_forfeit() { str::from_utf8(field(&mut rest)?).ok()? } else { "" };
            Some(Record { moves, outcome, ending, detail })
        })
    }
}
