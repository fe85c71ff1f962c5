//! How games are numbered, named and shared out.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::text::quoted;

/// A game's place within its pairing, from 0. Each round has two: in the even one the pair's
/// first bot moves first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GameNumber(pub u32);

impl GameNumber {
    pub fn new(round: u32, swapped: bool) -> GameNumber {
        GameNumber(2 * (round - 1) + u32::from(swapped))
    }

    #[inline]
    pub fn round(self) -> u32 {
        self.0 / 2 + 1
    }

    #[inline]
    pub fn swapped(self) -> bool {
        self.0 % 2 == 1
    }

    /// Turns two things from the pair's order into the order of the seats, or back.
    #[inline]
    pub fn seated<T>(self, [a, b]: [T; 2]) -> [T; 2] {
        if self.swapped() { [b, a] } else { [a, b] }
    }
}

/// `LABEL/ROUND/FIRST/SECOND`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameId {
    pub label: String,
    pub round: u32,
    /// By seat.
    pub names: [String; 2],
}

impl GameId {
    pub fn new(label: &str, pair: [&str; 2], number: GameNumber) -> GameId {
        GameId {
            label: label.to_owned(),
            round: number.round(),
            names: number.seated(pair).map(str::to_owned),
        }
    }
}

impl FromStr for GameId {
    type Err = String;

    fn from_str(text: &str) -> Result<GameId, String> {
        let parts: Vec<&str> = text.split('/').map(str::trim).collect();
        let [label, round, first, second] = parts[..] else {
            return Err(format!(
                "{} is not LABEL/ROUND/FIRST/SECOND; copy an id from games.csv",
                quoted(text)
            ));
        };
        match round.parse() {
            Ok(round) if super::ROUNDS.contains(&round) => {
                Ok(GameId { label: label.into(), round, names: [first.into(), second.into()] })
            }
            _ => Err(format!(
                "the round must be a whole number from 1 to 1,000,000,000, not {}",
                quoted(round)
            )),
        }
    }
}

impl fmt::Display for GameId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}/{}/{}", self.label, self.round, self.names[0], self.names[1])
    }
}

/// One of `count` parts of a tournament, numbered from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    pub index: u32,
    pub count: u32,
}

impl Shard {
    const MOST: u32 = 10_000;

    /// This shard's part of a pairing's games. Every shard gets a slice of every pairing, so a
    /// slow bot weighs on all alike. `rotation` varies who gets the longer slices.
    pub fn slice(self, games: u32, rotation: usize) -> Range<u32> {
        let count = u64::from(self.count);
        let place = (u64::from(self.index - 1) + rotation as u64) % count;
        let edge = |place: u64| (place * u64::from(games) / count) as u32;
        edge(place)..edge(place + 1)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Shard, String> {
        let number = |text: &str| text.trim().parse::<u32>().ok();
        match text.split_once('/').map(|(index, count)| (number(index), number(count))) {
            Some((Some(index @ 1..), Some(count @ ..=Shard::MOST))) if index <= count => {
                Ok(Shard { index, count })
            }
            _ => Err("write I/N, as in 2/8, with I from 1 to N and N at most 10,000".into()),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Shard, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> String {
        shard.to_string()
    }
}
