//! The list of games.

mod count;
mod leapfrog;
mod stones;

pub use count::{Count, CountRules};
pub use leapfrog::{Leapfrog, LeapfrogRules};
pub use stones::{Stones, StonesRules};

/// Calls a macro of this crate with every game appended. All other code learns of the games
/// from here.
#[doc(hidden)]
#[macro_export]
macro_rules! all_games {
    ($callback:ident { $($arguments:tt)* }) => {
        $crate::$callback!($($arguments)* [$crate::Leapfrog, $crate::Stones, $crate::Count])
    };
}

/// `with_game!(name, G => expression)` is the expression with `G` as the game of that name,
/// or `None` if there is no such game.
#[doc(hidden)]
#[macro_export]
macro_rules! with_game {
    ($name:expr, $G:ident => $body:expr) => {
        $crate::all_games!(with_game { $name, $G => $body, })
    };
    ($name:expr, $G:ident => $body:expr, [$($game:ty),+]) => {
        match $name {
            $(name if name == <$game as $crate::Game>::NAME => {
                #[allow(dead_code)]
                type $G = $game;
                Some($body)
            })+
            _ => None,
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! game_names {
    ([$($game:ty),+]) => { &[$(<$game as $crate::Game>::NAME),+] };
}

/// The name of every game.
pub const GAMES: &[&str] = all_games!(game_names {});
