//! How games are numbered and named.

use std::fmt;
use std::str::FromStr;

use umatobi_sdk::Seat;
use umatobi_system::text::{quoted, whole_number};
use umatobi_system::{Error, names};

use crate::limits::ROUNDS;

/// A game's index within its pairing, from 0. Each round has two: in the even one the pair's
/// first bot moves first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GameNumber(pub u32);

impl GameNumber {
    pub fn new(round: u32, swapped: bool) -> GameNumber {
        GameNumber(2 * (round - 1) + u32::from(swapped))
    }

    /// The game of a round in which the pair's first bot has this seat.
    pub fn with_seat(round: u32, seat: Seat) -> GameNumber {
        GameNumber::new(round, seat == Seat::Second)
    }

    #[inline]
    pub fn round(self) -> u32 {
        self.0 / 2 + 1
    }

    #[inline]
    pub fn swapped(self) -> bool {
        self.0 % 2 == 1
    }

    /// The seat of the pair's first bot (side 0) or of its second (side 1).
    #[inline]
    pub fn seat(self, side: usize) -> Seat {
        self.seated(Seat::BOTH)[side]
    }

    /// Turns two things from the pair's order into the order of the seats, or back.
    #[inline]
    pub fn seated<T>(self, [a, b]: [T; 2]) -> [T; 2] {
        if self.swapped() { [b, a] } else { [a, b] }
    }
}

/// A game as people name it: `LABEL/ROUND/FIRST/SECOND`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameId {
    pub label: String,
    pub round: u32,
    /// The bots' names by seat.
    pub names: [String; 2],
}

impl GameId {
    pub fn new(label: &str, round: u32, names: [&str; 2]) -> GameId {
        GameId { label: label.to_owned(), round, names: names.map(str::to_owned) }
    }

    /// The index of the seat of the bot that the user named.
    pub fn seat_of(&self, typed: &str) -> umatobi_system::Result<usize> {
        names::find("bot in this game named", typed, &[&self.names[0], &self.names[1]]).map_err(Error::Input)
    }

    /// Looks the label and the bots up in a tournament's lists, whatever their letter case.
    pub fn find(&self, labels: &[&str], bots: &[&str]) -> Result<GameRef, String> {
        let label = names::find("game label", &self.label, labels)?;
        let first = names::find("bot", &self.names[0], bots)?;
        let second = names::find("bot", &self.names[1], bots)?;
        let number = GameNumber::new(self.round, first > second);
        Ok(GameRef { label, pair: number.seated([first, second]), number })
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
        let round = whole_number("the round", round, ROUNDS)?;
        Ok(GameId { label: label.into(), round, names: [first.into(), second.into()] })
    }
}

impl fmt::Display for GameId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}/{}/{}", self.label, self.round, self.names[0], self.names[1])
    }
}

/// A game by numbers: its label's index among the labels, and its bots' indices among the bots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GameRef {
    pub label: usize,
    /// The bot with the lower number comes first.
    pub pair: [usize; 2],
    pub number: GameNumber,
}

impl GameRef {
    pub fn id(self, labels: &[&str], bots: &[&str]) -> GameId {
        GameId::new(
            labels[self.label],
            self.number.round(),
            self.number.seated(self.pair).map(|bot| bots[bot]),
        )
    }
}
