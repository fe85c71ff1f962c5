//! Finished games, in memory and as they are stored.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use umatobi_sdk::{Move, Outcome, Seat};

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
    /// An ending is stored as its place in this list.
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

/// The word for an outcome in the `winner` column.
pub fn winner_name(outcome: Outcome) -> &'static str {
    ["first", "second", "draw"][outcome_code(outcome)]
}

/// One finished game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record<'a> {
    /// The accepted moves after the opening.
    pub moves: &'a [Move],
    pub outcome: Outcome,
    pub ending: Ending,
    /// What the bot did to forfeit. It is empty for any other ending.
    pub detail: &'a str,
}

impl Record<'_> {
    pub fn is_forfeited_by(&self, seat: Seat) -> bool {
        self.ending.is_forfeit() && self.outcome == Outcome::Win(seat.other())
    }
}

/// Consecutive games. They share their buffers, so that a game costs no allocation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "(Vec<u8>, u32)", try_from = "(Vec<u8>, u32)")]
pub struct Records {
    games: Vec<Entry>,
    moves: Vec<Move>,
    details: String,
}

/// One game's result, and the ranges of the shared buffers that belong to it.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Entry {
    outcome: Outcome,
    ending: Ending,
    moves: Range<usize>,
    detail: Range<usize>,
}

impl Records {
    pub fn count(&self) -> u32 {
        self.games.len() as u32
    }

    #[inline]
    pub fn get(&self, place: usize) -> Option<Record<'_>> {
        let Entry { outcome, ending, moves, detail } = self.games.get(place)?.clone();
        Some(Record { moves: &self.moves[moves], outcome, ending, detail: &self.details[detail] })
    }

    pub fn iter(&self) -> impl Iterator<Item = Record<'_>> {
        (0..).map_while(|place| self.get(place))
    }

    #[inline]
    pub fn push(&mut self, record: Record) {
        let moves = self.moves.len()..self.moves.len() + record.moves.len();
        let detail = self.details.len()..self.details.len() + record.detail.len();
        self.moves.extend_from_slice(record.moves);
        self.details.push_str(record.detail);
        self.games.push(Entry { outcome: record.outcome, ending: record.ending, moves, detail });
    }

    /// A game is stored as one byte for its ending and outcome, its moves and, for a forfeit, its
    /// detail. The moves and the detail each follow their length in 16 bits.
    pub fn encode(&self) -> Vec<u8> {
        let length = |length: usize| u16::try_from(length).expect("a game is limited").to_le_bytes();
        let mut bytes = Vec::with_capacity(3 * self.games.len() + self.moves.len());
        for record in self.iter() {
            bytes.push((record.ending as u8) << 2 | outcome_code(record.outcome) as u8);
            bytes.extend(length(record.moves.len()));
            bytes.extend(record.moves.iter().map(|&choice| choice as u8));
            if record.ending.is_forfeit() {
                bytes.extend(length(record.detail.len()));
                bytes.extend(record.detail.bytes());
            }
        }
        bytes
    }

    /// Reads `count` games, or returns `None` if the bytes make no sense.
    pub fn decode(mut bytes: &[u8], count: u32) -> Option<Records> {
        fn field<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
            let length = u16::from_le_bytes(bytes.split_off(..2)?.try_into().ok()?);
            bytes.split_off(..usize::from(length))
        }
        let mut records = Records { moves: Vec::with_capacity(bytes.len()), ..Records::default() };
        let mut moves = Vec::new();
        for _ in 0..count {
            let code = usize::from(*bytes.split_off_first()?);
            let ending = *Ending::ALL.get(code >> 2)?;
            moves.clear();
            moves.extend(field(&mut bytes)?.iter().map(|&choice| Move::from(choice)));
            let detail = if ending.is_forfeit() { str::from_utf8(field(&mut bytes)?).ok()? } else { "" };
            records.push(Record { moves: &moves, outcome: *OUTCOMES.get(code & 3)?, ending, detail });
        }
        Some(records)
    }
}

impl<'a> Extend<Record<'a>> for Records {
    fn extend<I: IntoIterator<Item = Record<'a>>>(&mut self, records: I) {
        records.into_iter().for_each(|record| self.push(record));
    }
}

impl From<Records> for (Vec<u8>, u32) {
    fn from(records: Records) -> Self {
        (records.encode(), records.count())
    }
}

impl TryFrom<(Vec<u8>, u32)> for Records {
    type Error = &'static str;

    fn try_from((bytes, count): (Vec<u8>, u32)) -> Result<Records, Self::Error> {
        Records::decode(&bytes, count).ok_or("the games are damaged")
    }
}
