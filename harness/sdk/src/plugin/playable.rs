//! How a bot's position follows the referee's.

use std::ffi::CStr;

use crate::{CustomRules, Game, Move, abi};

/// A type that [`export_agent!`](crate::export_agent) can list. The defaults suit a built-in game.
pub trait Playable: Game {
    /// The rules, if this type can stand for this game of a course.
    fn custom_rules(_rules: CustomRules) -> Option<Self::Rules> {
        None
    }

    /// The position before any move. It is not looked at before `catch_up`.
    #[inline]
    fn begin(rules: Self::Rules, deal: &[i32]) -> Self {
        Self::start(rules, deal)
    }

    /// Plays the moves since the bot's last turn. Only a course's game may ask for the referee's status.
    #[inline]
    fn catch_up(&mut self, moves: &[Move], _referee: impl FnOnce() -> abi::Status) {
        for &played in moves {
            self.play(played);
        }
    }

    /// Becomes a view. Only a course's game has secrets.
    fn see(&mut self, _view: &CStr, _status: abi::Status, _is_to_move: bool) {}
}

macro_rules! playable {
    ([$($module:ident: $game:ty),+]) => { $(impl Playable for $game {})+ };
}

crate::all_games!(playable {});
