//! The list of games.

mod count;
mod leapfrog;
mod stones;

pub use count::{Count, CountRules};
pub use leapfrog::{Leapfrog, LeapfrogRules};
pub use stones::{Stones, StonesRules};

/// Calls a macro with every game appended, as its module and its type. All other code learns of
/// the games from here.
#[doc(hidden)]
#[macro_export]
macro_rules! all_games {
    ($($callback:ident)::+ { $($arguments:tt)* }) => {
        $($callback)::+! { $($arguments)* [leapfrog: $crate::Leapfrog, stones: $crate::Stones, count: $crate::Count] }
    };
}

/// `with_game!(name, G => expression)` is the expression with `G` as the game of that name,
/// or `None` if there is no such game.
#[doc(hidden)]
#[macro_export]
macro_rules! with_game {
    ($name:expr, $G:ident => $body:expr) => {
        $crate::all_games!($crate::with_game { $name, $G => $body, all })
    };
    ($name:expr, $G:ident => $body:expr, all [$($module:ident: $game:ty),+]) => {
        $crate::with_game!($name, $G => $body, [$($game),+])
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

macro_rules! game_names {
    ([$($module:ident: $game:ty),+]) => { &[$(<$game as $crate::Game>::NAME),+] };
}

/// The name of every game.
pub const GAMES: &[&str] = all_games!(game_names {});
