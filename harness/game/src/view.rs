//! What a player is shown. The game decides that, and the referee only passes it on.

use serde::{Serialize, Serializer};
use serde_json::value::RawValue;
use umatobi_sdk::{Move, Seat};

/// Asks what a seat sees on a board after these moves, which are all or the first of those since its opening.
#[derive(Clone, Copy)]
pub struct Sight<'a> {
    pub board: usize,
    pub seat: Seat,
    pub moves: &'a [Move],
}

pub struct View {
    pub position: Box<RawValue>,
    pub to_move: Seat,
    pub legal: Moves,
    /// The moves so far, the opening included, and the number from which a bot's own copy of the game starts.
    /// With secrets there are neither.
    pub history: Option<Moves>,
    pub deal: Option<u64>,
    /// With secrets, the text from which the bot's own copy of the game makes its view.
    pub text: Option<String>,
}

/// Some moves as their game calls them. In JSON they are a list.
pub enum Moves {
    /// Each is called by its index among the legal moves, from 1.
    Indexed(Vec<Move>),
    /// The names, separated by spaces. With `are_numbers`, each is a number.
    Named { names: String, are_numbers: bool },
}

impl Moves {
    pub fn up_to(count: Move) -> Moves {
        Moves::Indexed((1..=count).collect())
    }
}

impl Serialize for Moves {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Moves::Indexed(moves) => serializer.collect_seq(moves),
            Moves::Named { names, are_numbers: false } => {
                serializer.collect_seq(names.split_ascii_whitespace())
            }
            Moves::Named { names, are_numbers: true } => {
                serializer.collect_seq(names.split_ascii_whitespace().map(|name| name.parse::<u64>().ok()))
            }
        }
    }
}
