//! Finished games, in memory and as they are stored.

use std::fmt;

use serde::{Deserialize, Serialize};
use umatobi_sdk::{Move, Outcome, Seat};
use umatobi_system::frame::take;

/// Why a game ended. All but `Played` and `MaxPlies` are forfeits by the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Ending {
    Played,
    Illegal,
    Timeout,
    Crash,
    Memory,
    /// A custom game reached `max_plies`, and is a draw.
    MaxPlies,
    /// The course's adapter failed. The game is over as if by a forfeit, but must count for nobody.
    Adapter,
}

impl Ending {
    /// An ending is stored as its index in this list.
    pub const ALL: [Ending; 7] = [
        Ending::Played,
        Ending::Illegal,
        Ending::Timeout,
        Ending::Crash,
        Ending::Memory,
        Ending::MaxPlies,
        Ending::Adapter,
    ];

    pub fn name(self) -> &'static str {
        ["played", "illegal", "timeout", "crash", "memory", "max-plies", "adapter"][self as usize]
    }

    pub fn is_forfeit(self) -> bool {
        self != Ending::Played && self != Ending::MaxPlies
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The flags of a stored game. Only a custom game has any.
const NAMED: u8 = 0x80;
const SCORED: u8 = 0x40;
const ANNEXED: u8 = 0x20;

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

/// What the record of a game with secrets or payoffs holds beyond that of any other.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Annex {
    /// The number that a game with secrets started from.
    pub deal: Option<u64>,
    /// By seat. A bot whose opponent forfeited has none.
    pub payoffs: [Option<f64>; 2],
}

impl Annex {
    fn to_words(self) -> [Option<u64>; 3] {
        [self.deal, self.payoffs[0].map(f64::to_bits), self.payoffs[1].map(f64::to_bits)]
    }

    fn encode(self, bytes: &mut Vec<u8>) {
        let words = self.to_words();
        bytes.push((0..).zip(words).map(|(bit, word)| u8::from(word.is_some()) << bit).sum());
        bytes.extend(words.into_iter().flatten().flat_map(u64::to_le_bytes));
    }

    fn decode(bytes: &mut &[u8]) -> Option<Annex> {
        let [present] = take(bytes)?;
        let mut words = [None; 3];
        for (bit, word) in words.iter_mut().enumerate() {
            if present >> bit & 1 == 1 {
                *word = Some(u64::from_le_bytes(take(bytes)?));
            }
        }
        let [deal, payoffs @ ..] = words;
        let payoffs = payoffs.map(|bits| bits.map(f64::from_bits));
        payoffs.iter().flatten().all(|payoff| payoff.is_finite()).then_some(Annex { deal, payoffs })
    }
}

/// One finished game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Record<'a> {
    /// The accepted moves after the opening.
    pub moves: &'a [Move],
    pub outcome: Outcome,
    pub ending: Ending,
    /// What the bot did to forfeit. It is empty for any other ending.
    pub detail: &'a str,
    /// In a custom game: the names of all moves, the opening included, separated by spaces, and the
    /// points at the end. The tables are written from these, without running the game.
    pub names: &'a str,
    pub scores: Option<[i32; 2]>,
    pub annex: Option<&'a Annex>,
}

impl<'a> Record<'a> {
    /// A game that is over in this way, with nothing more to say about it.
    pub fn new(moves: &'a [Move], outcome: Outcome, ending: Ending) -> Self {
        Record { moves, outcome, ending, detail: "", names: "", scores: None, annex: None }
    }

    pub fn secret_deal(&self) -> Option<u64> {
        self.annex?.deal
    }

    #[inline]
    pub fn payoffs(&self) -> [Option<f64>; 2] {
        self.annex.map_or([None; 2], |annex| annex.payoffs)
    }

    /// Splits the names into those of an opening of this length, and those of the bots' moves.
    pub fn split_names(&self, opening: u32) -> (&'a str, &'a str) {
        let Some(last) = opening.checked_sub(1) else { return ("", self.names) };
        let divider = self.names.match_indices(' ').nth(last as usize);
        divider.map_or((self.names, ""), |(at, _)| (&self.names[..at], &self.names[at + 1..]))
    }

    /// The name of the bots' move at this index, if they got that far.
    pub fn name(&self, index: usize, opening: u32) -> Option<String> {
        let name = self.split_names(opening).1.split(' ').nth(index).filter(|name| !name.is_empty());
        self.moves.get(index).map(|choice| name.map_or_else(|| choice.to_string(), str::to_owned))
    }

    pub fn is_forfeited_by(&self, seat: Seat) -> bool {
        self.ending.is_forfeit() && self.outcome == Outcome::Win(seat.other())
    }
}

/// Consecutive games. They share their buffers, so that a game costs no allocation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "(Vec<u8>, u32)", try_from = "(Vec<u8>, u32)")]
pub struct Records {
    games: Vec<RecordEnds>,
    moves: Vec<Move>,
    texts: String,
    annexes: Vec<Annex>,
}

/// One game's result, and where its parts of the shared buffers end. They start where the game before it ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct RecordEnds {
    outcome: Outcome,
    ending: Ending,
    moves_end: u32,
    /// The detail comes first, and then the names.
    detail_length: u16,
    texts_end: u32,
    /// The index of its annex, which is past the end if it has none.
    annex: u32,
    scores: Option<[i32; 2]>,
}

impl Records {
    pub fn count(&self) -> u32 {
        self.games.len() as u32
    }

    pub fn get(&self, index: usize) -> Option<Record<'_>> {
        let entry = self.games.get(index)?;
        let before = index.checked_sub(1).map(|before| &self.games[before]);
        Some(self.record(entry, before.map_or([0, 0], |before| [before.moves_end, before.texts_end])))
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Record<'_>> {
        let mut starts = [0, 0];
        self.games.iter().map(move |entry| {
            self.record(entry, std::mem::replace(&mut starts, [entry.moves_end, entry.texts_end]))
        })
    }

    #[inline]
    fn record(&self, entry: &RecordEnds, [moves_start, texts_start]: [u32; 2]) -> Record<'_> {
        let RecordEnds { outcome, ending, moves_end, detail_length, texts_end, annex, scores } = *entry;
        let (detail, names) = if texts_start == texts_end {
            ("", "")
        } else {
            self.texts[texts_start as usize..texts_end as usize].split_at(detail_length.into())
        };
        Record {
            moves: &self.moves[moves_start as usize..moves_end as usize],
            outcome,
            ending,
            detail,
            names,
            scores,
            annex: self.annexes.get(annex as usize),
        }
    }

    #[inline]
    pub fn push(&mut self, record: Record) {
        let Record { moves, outcome, ending, detail, names, scores, annex } = record;
        self.annexes.extend(annex);
        let annex = if annex.is_some() { self.annexes.len() as u32 - 1 } else { u32::MAX };
        self.moves.extend_from_slice(moves);
        if !detail.is_empty() || !names.is_empty() {
            self.texts.extend([detail, names]);
        }
        let end = |length: usize| u32::try_from(length).expect("a run of games is limited");
        let detail_length = u16::try_from(detail.len()).expect("a detail is one short line");
        let (moves_end, texts_end) = (end(self.moves.len()), end(self.texts.len()));
        self.games.push(RecordEnds { outcome, ending, moves_end, detail_length, texts_end, annex, scores });
    }

    /// A game is stored as one byte for its ending, its outcome and three flags; then its moves after
    /// their count in 16 bits; and for a forfeit its detail, after its length in 16 bits.
    ///
    /// A move has 8 bits, or 16 with the flag `NAMED`. The names then follow, after their length in
    /// 32 bits. With the flag `SCORED`, two numbers of 32 bits come next. With `ANNEXED` comes last a byte
    /// with a bit each for the deal and the two payoffs, and then those that are there, in 64 bits.
    pub fn encode(&self) -> Vec<u8> {
        let length = |length: usize| u16::try_from(length).expect("a game is limited").to_le_bytes();
        let mut bytes = Vec::with_capacity(3 * self.games.len() + self.moves.len() + self.texts.len());
        for record in self.iter() {
            let is_named = !record.names.is_empty();
            let flags = NAMED * u8::from(is_named)
                + SCORED * u8::from(record.scores.is_some())
                + ANNEXED * u8::from(record.annex.is_some());
            let [low, high] = length(record.moves.len());
            bytes.extend_from_slice(&[
                flags | (record.ending as u8) << 2 | outcome_code(record.outcome) as u8,
                low,
                high,
            ]);
            if is_named {
                bytes.extend(record.moves.iter().flat_map(|&choice| (choice as u16).to_le_bytes()))
            } else {
                bytes.extend(record.moves.iter().map(|&choice| choice as u8))
            }
            if record.ending.is_forfeit() {
                bytes.extend(length(record.detail.len()));
                bytes.extend(record.detail.as_bytes());
            }
            if is_named {
                bytes.extend((record.names.len() as u32).to_le_bytes());
                bytes.extend(record.names.as_bytes());
            }
            for score in record.scores.iter().flatten() {
                bytes.extend(score.to_le_bytes());
            }
            if let Some(annex) = record.annex {
                annex.encode(&mut bytes);
            }
        }
        bytes
    }

    /// Reads `count` games, or returns `None` if the bytes make no sense.
    pub fn decode(bytes: &[u8], count: u32) -> Option<Records> {
        let mut decoder = Decoder::new(bytes);
        let mut records = Records::default();
        for _ in 0..count {
            decoder.read().map(|record| records.push(record))?;
        }
        Some(records)
    }
}

/// Reads encoded games one at a time, which is quicker than holding them all.
pub struct Decoder<'a> {
    bytes: &'a [u8],
    moves: Vec<Move>,
    annex: Annex,
}

impl<'a> Decoder<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Decoder { bytes, moves: Vec::new(), annex: Annex::default() }
    }

    /// Gives the next game, or `None` if the bytes end or make no sense.
    #[inline]
    pub fn read(&mut self) -> Option<Record<'_>> {
        let Decoder { bytes, moves, annex } = self;
        let [code, low, high] = take(bytes)?;
        let length = usize::from(u16::from_le_bytes([low, high]));
        moves.clear();
        if code & NAMED == 0 {
            moves.extend(bytes.split_off(..length)?.iter().map(|&choice| Move::from(choice)));
        } else {
            let words = bytes.split_off(..2 * length)?.as_chunks().0;
            moves.extend(words.iter().map(|&word| Move::from(u16::from_le_bytes(word))));
        }
        let ending = *Ending::ALL.get(usize::from(code & !(NAMED | SCORED | ANNEXED)) >> 2)?;
        let mut record = Record::new(moves, *OUTCOMES.get(usize::from(code & 3))?, ending);
        if ending.is_forfeit() {
            let length = u16::from_le_bytes(take(bytes)?);
            record.detail = str::from_utf8(bytes.split_off(..length.into())?).ok()?;
        }
        if code & NAMED != 0 {
            let length = u32::from_le_bytes(take(bytes)?);
            record.names = str::from_utf8(bytes.split_off(..length as usize)?).ok()?;
        }
        if code & SCORED != 0 {
            record.scores = Some([take(bytes)?, take(bytes)?].map(i32::from_le_bytes));
        }
        if code & ANNEXED != 0 {
            *annex = Annex::decode(bytes)?;
            record.annex = Some(annex);
        }
        Some(record)
    }
}

impl<'a> Extend<Record<'a>> for Records {
    fn extend<I: IntoIterator<Item = Record<'a>>>(&mut self, records: I) {
        for record in records {
            self.push(record);
        }
    }
}

impl<'a> FromIterator<Record<'a>> for Records {
    fn from_iter<I: IntoIterator<Item = Record<'a>>>(records: I) -> Records {
        let mut all = Records::default();
        all.extend(records);
        all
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
