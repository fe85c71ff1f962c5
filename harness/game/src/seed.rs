//! From a tournament's seed to the keys of its deals and its bots' random streams.
//!
//! Stored seeds give the same games only while this derivation stays as it is.

use std::fmt;
use std::str::FromStr;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};
use umatobi_sdk::Seat;
use umatobi_system::digest::random_hex;
use umatobi_system::{Context, Digest, Result};

const LONGEST: usize = 1000;

/// A seed is any text. A number stands for its decimal digits.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seed(String);

impl Seed {
    /// Draws 128 bits from the system, which is too many for a bot to find by trying.
    pub fn draw() -> Result<Seed> {
        random_hex().map(Seed).or_cannot("draw a seed")
    }

    /// A seed of our own, for games that must be the same everywhere.
    pub fn fixed(text: &'static str) -> Seed {
        Seed(text.to_owned())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn deal_key(&self, label: &str) -> [u8; 32] {
        Digest::new("umatobi deal").field(&self.0).field(label).finish()
    }

    /// The key of one seat's random stream. `names` holds the two bots' names by seat.
    pub fn bot_key(&self, label: &str, names: [&str; 2], seat: Seat) -> [u8; 32] {
        let game = Digest::new("umatobi bot").field(&self.0).field(label).field(names[0]).field(names[1]);
        game.field(["first", "second"][seat.index()]).finish()
    }

    /// The key of the dice and the secret cards in the games of two bots, which are given by seat.
    pub fn luck_key(&self, label: &str, names: [&str; 2]) -> [u8; 32] {
        Digest::new("umatobi luck").field(&self.0).field(label).field(names[0]).field(names[1]).finish()
    }
}

/// Where the deals of one label come from.
#[derive(Clone, Copy)]
pub struct Dealing {
    /// The number of random moves before the bots take over.
    pub opening: u32,
    /// Whether rounds differ from each other.
    pub varies: bool,
    key: [u8; 32],
    pub fixed: Option<u64>,
}

impl Dealing {
    /// With `deal=N`, every round has the same deal, whatever the seed and the label.
    pub(crate) fn new(seed: &Seed, label: &str, deal: Option<u64>, opening: u32, varies: bool) -> Dealing {
        let key = match deal {
            Some(deal) => fixed_deal_key(deal),
            None => seed.deal_key(label),
        };
        Dealing { opening, varies, key, fixed: deal }
    }

    /// The random bits that a round is dealt from.
    pub fn stream(&self, round: u32) -> ChaCha8Rng {
        stream(self.key, if self.fixed.is_some() { 0 } else { round })
    }

    /// The number that a round of a custom game is dealt from. Bots are told it, and cannot work the
    /// seed out from it. It has 53 bits, which a JavaScript number holds exactly.
    pub fn number(&self, round: u32) -> u64 {
        self.fixed.unwrap_or_else(|| self.stream(round).next_u64() >> 11)
    }

    /// The first round that has the same deal as this one.
    pub fn first_like(&self, round: u32) -> u32 {
        if self.varies { round } else { 1 }
    }
}

fn fixed_deal_key(deal: u64) -> [u8; 32] {
    Digest::new("umatobi fixed deal").field(deal.to_string()).finish()
}

/// The opening of a custom game follows from its deal's number, so that `deal=N` gives both again.
pub(crate) fn opening_stream(deal: u64) -> ChaCha8Rng {
    stream(fixed_deal_key(deal), 0)
}

/// A key's stream for one round. Using the round as the stream number saves a hash for each game.
#[inline]
pub fn stream(key: [u8; 32], round: u32) -> ChaCha8Rng {
    let mut stream = ChaCha8Rng::from_seed(key);
    stream.set_stream(round.into());
    stream
}

impl FromStr for Seed {
    type Err = String;

    fn from_str(text: &str) -> Result<Seed, String> {
        match text.trim() {
            "" => Err("the seed is empty; give a number or a word, or leave it out to have one drawn".into()),
            text if text.len() > LONGEST => Err("a seed has at most 1,000 bytes; shorten it".into()),
            text if text.contains(char::is_control) => {
                Err("a seed cannot hold control characters; remove them".into())
            }
            text => Ok(Seed(text.to_owned())),
        }
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&umatobi_system::text::printable(&self.0))
    }
}
