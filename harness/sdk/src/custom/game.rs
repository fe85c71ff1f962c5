//! The trait that a course's game implements.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::sync::atomic::{AtomicBool, Ordering};

use super::json;
use super::picture::Picture;
use super::settings::{Setting, Settings};
use crate::{Outcome, Random, Seat};

/// Set in a `Typed` bot whose game is won by the lower score. It is global because `estimate` has no other
/// way to reach it.
pub(super) static LOWER_WINS: AtomicBool = AtomicBool::new(false);

/// A position in a game of your own, for two players. Equal positions must
/// have the same mover and the same moves. [`export_game!`](crate::export_game) makes the crate a game.
///
/// ```
/// use umatobi_sdk::{CustomGame, Outcome, Random, Seat, Setting, Settings, export_game, testing};
///
/// #[derive(Clone, Debug, PartialEq, Eq, Hash)]
/// struct Pile {
///     coins: u32,
///     to_move: Seat,
/// }
///
/// impl CustomGame for Pile {
///     type Move = u32;
///     const ABOUT: &str = "Take one or two coins. Whoever takes the last one wins.";
///     const SETTINGS: &[Setting] = &[Setting::number("coins", 10)];
///
///     fn start(_: &mut Random, settings: &Settings) -> Result<Self, String> {
///         Ok(Pile { coins: settings.number_in("coins", 1..=100)?, to_move: Seat::First })
///     }
///
///     fn to_move(&self) -> Seat {
///         self.to_move
///     }
///
///     fn legal_moves(&self) -> Vec<u32> {
///         (1..=self.coins.min(2)).collect()
///     }
///
///     fn after(&self, take: u32) -> Self {
///         Pile { coins: self.coins - take, to_move: self.to_move.other() }
///     }
///
///     fn winner(&self) -> Option<Outcome> {
///         (self.coins == 0).then_some(Outcome::Win(self.to_move.other()))
///     }
/// }
///
/// export_game!(Pile);
///
/// let pile: Pile = testing::start("coins=2", 0).unwrap();
/// assert_eq!(pile.after(2).winner(), Some(Outcome::Win(Seat::First)));
/// ```
pub trait CustomGame: Clone + Eq + Hash + Debug + Send + Sync + 'static {
    /// A move. It displays either as a whole number, or as a short name that starts with a letter or
    /// a digit and holds no blank.
    type Move: Display + Clone + PartialEq + Send + Sync;

    /// How to play.
    const ABOUT: &'static str;

    /// What a spec may set, as in `connect-four:columns=5`.
    const SETTINGS: &'static [Setting] = &[];

    /// Set this if chance moves so rarely that a few random games may not show it.
    const HAS_CHANCE: bool = false;

    /// The position before any move. Both bots can work out what it draws from `random`, unless the game has
    /// [`seen_by`](Self::seen_by). For dice, see [`is_chance`](Self::is_chance).
    ///
    /// # Errors
    ///
    /// Why the settings are refused, for whoever gave them.
    fn start(random: &mut Random, settings: &Settings) -> Result<Self, String>;

    /// Whose turn it is. A player may move several times in a row.
    fn to_move(&self) -> Seat;

    /// The moves to choose from, always in the same order. There must be one while the game goes on.
    /// This is not asked once the game is over.
    fn legal_moves(&self) -> Vec<Self::Move>;

    /// The position after one of the legal moves.
    #[must_use]
    fn after(&self, choice: Self::Move) -> Self;

    /// How the game ended, or `None` while it goes on. Only a game with payoffs may leave this out, and
    /// is then won by whoever has more.
    fn winner(&self) -> Option<Outcome> {
        assert!(
            self.payoff_range().is_some(),
            "the game has no `winner`; write that, or `payoff_range` and `payoffs`"
        );
        self.payoffs().map(|[first, second]| match first.partial_cmp(&second) {
            Some(std::cmp::Ordering::Greater) => Outcome::Win(Seat::First),
            Some(std::cmp::Ordering::Less) => Outcome::Win(Seat::Second),
            _ => Outcome::Draw,
        })
    }

    /// Whether the referee draws one of the legal moves here, as a die is rolled.
    fn is_chance(&self) -> bool {
        false
    }

    /// Where chance is to move, a positive weight for each legal move. By default they are equal.
    fn weights(&self) -> Option<Vec<u32>> {
        None
    }

    /// The position with all that a seat may not know blanked. Bots then get this and nothing else. Its
    /// `legal_moves` must work when that seat is to move. It needs `write_view` and `read_view`.
    fn seen_by(&self, _seat: Seat) -> Option<Self> {
        None
    }

    /// Writes a view as the text that travels to a bot.
    fn write_view(&self) -> Option<String> {
        None
    }

    /// Reads what `write_view` wrote.
    fn read_view(_text: &str) -> Option<Self> {
        None
    }

    /// Draws a whole position that fits this view. Only bots that search need it.
    fn guess(&self, _random: &mut Random) -> Option<Self> {
        None
    }

    /// The lowest and the highest payoff, in a game that is played for payoffs.
    fn payoff_range(&self) -> Option<[f64; 2]> {
        None
    }

    /// The payoffs by seat, or `None` while the game goes on.
    fn payoffs(&self) -> Option<[f64; 2]> {
        None
    }

    /// The points so far by seat, in a game that has points.
    fn scores(&self) -> Option<[i32; 2]> {
        None
    }

    /// A number that is higher where the position looks better for the first seat. By default it is
    /// the difference of the scores, or else 0. umatobi turns that round where the lower score wins.
    fn estimate(&self) -> f64 {
        let [first, second] = self.scores().unwrap_or_default().map(f64::from);
        if LOWER_WINS.load(Ordering::Relaxed) { second - first } else { first - second }
    }

    /// The board as rows of cells, top row first. The terminal and the page draw it.
    fn grid(&self) -> Option<Vec<Vec<String>>> {
        None
    }

    /// The board as people know it, which is drawn in place of the grid.
    fn picture(&self) -> Option<Picture> {
        None
    }

    /// The position as text, which is shown if there is no grid or picture.
    fn draw(&self) -> String {
        format!("{self:?}")
    }

    /// The protocol's `position`, as one line of JSON. By default it is a string, which holds the
    /// grid's rows on a line each, or else the drawing.
    fn json(&self) -> String {
        json::string(&self.grid().map_or_else(|| self.draw(), |grid| lines(&grid)))
    }
}

/// Cells are set apart by blanks, unless each is one character.
fn lines(grid: &[Vec<String>]) -> String {
    let gap = if grid.iter().flatten().all(|cell| cell.chars().count() == 1) { "" } else { " " };
    grid.iter().map(|row| row.join(gap)).collect::<Vec<_>>().join("\n")
}
