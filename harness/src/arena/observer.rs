//! How the arena passes on what bots print.

use std::fmt;

use crate::tournament::{GameId, GameNumber};

/// When a bot printed something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    Setup,
    /// `ply` counts from 0, the opening included.
    Move {
        game: GameNumber,
        ply: usize,
    },
    /// In one of several games that ran in lockstep.
    Batch {
        first: GameNumber,
        last: GameNumber,
    },
}

/// A bot within a pairing.
#[derive(Clone, Copy)]
pub struct Speaker<'a> {
    pub label: &'a str,
    pub pair: [&'a str; 2],
    /// Which of the pair.
    pub side: usize,
    pub moment: Moment,
}

impl Speaker<'_> {
    pub fn name(&self) -> &str {
        self.pair[self.side]
    }
}

impl fmt::Display for Speaker<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.moment {
            Moment::Setup => write!(f, "{}, setting up", self.label),
            Moment::Move { game, ply } => {
                write!(f, "{}, move {}", GameId::new(self.label, self.pair, game), ply + 1)
            }
            Moment::Batch { first, last } => {
                let opponent = self.pair[1 - self.side];
                write!(
                    f,
                    "{}, against {opponent}, rounds {} to {} at once",
                    self.label,
                    first.round(),
                    last.round()
                )
            }
        }
    }
}

/// The text is a bot's, and may hold anything.
pub trait Observer: Sync {
    fn printed(&self, speaker: Speaker, text: &str);

    /// `note` has the measurements behind the verdict, and the bot's last words.
    fn forfeited(&self, _speaker: Speaker, _note: &str) {}

    /// A bot that is being debugged is about to be asked about the position in this drawing.
    fn debugging(&self, _speaker: Speaker, _drawing: &str) {}
}

/// For when nobody will read it.
pub struct Silence;

impl Observer for Silence {
    fn printed(&self, _speaker: Speaker, _text: &str) {}
}
