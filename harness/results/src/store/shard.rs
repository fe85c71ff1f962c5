//! The parts into which a tournament is split for a cluster.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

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
        let part = (u64::from(self.index - 1) + rotation as u64) % count;
        let edge = |part: u64| (part * u64::from(games) / count) as u32;
        edge(part)..edge(part + 1)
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
