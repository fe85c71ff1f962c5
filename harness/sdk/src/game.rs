//! What all games have in common.

use std::fmt::{self, Debug};
use std::hash::Hash;
use std::ops::RangeInclusive;

use crate::Random;

/// A move: a whole number from 1.
pub type Move = u32;

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Seat {
    /// The player who starts the game.
    First,
    /// The player who answers.
    Second,
}

impl Seat {
    /// Both seats, in the order of play.
    pub const BOTH: [Seat; 2] = [Seat::First, Seat::Second];

    /// The opponent's seat.
    #[inline]
    pub fn other(self) -> Seat {
        match self {
            Seat::First => Seat::Second,
            Seat::Second => Seat::First,
        }
    }

    /// 0 for the first seat and 1 for the second.
    #[inline]
    pub fn index(self) -> usize {
        self as usize
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(["first", "second"][self.index()])
    }
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// This seat won.
    Win(Seat),
    /// Neither did.
    Draw,
}

/// A position in one of the games. It is cheap to clone and can be played forward, so a
/// search is a few lines:
///
/// ```
/// use umatobi_sdk::{Count, Game, Move, Outcome};
///
/// fn loses_at_once<G: Game>(position: &G, choice: Move) -> bool {
///     position.after(choice).outcome() == Some(Outcome::Win(position.to_move().other()))
/// }
///
/// let position = Count::new(5, 3).after(3);
/// assert!(!loses_at_once(&position, 1));
/// assert!(loses_at_once(&position, 2));
/// ```
///
/// Only this crate implements the trait, so that it can gain methods.
pub trait Game: Clone + Debug + Eq + Hash + Send + Sync + 'static + Sealed {
    /// The game's name in specs.
    const NAME: &'static str;

    /// The settings that are the same in every round.
    type Rules: Copy + Debug + Eq + Send + Sync + 'static;

    /// This game's settings.
    fn rules(&self) -> Self::Rules;

    /// Whose turn it is. The players of a built-in game strictly alternate, but in a course's game
    /// one may move several times in a row.
    fn to_move(&self) -> Seat;

    /// How many moves there are to choose from: 0 once the game is over.
    fn move_count(&self) -> Move;

    /// Plays a move.
    ///
    /// # Panics
    ///
    /// If the move is not legal.
    #[track_caller]
    fn play(&mut self, choice: Move);

    /// How the game ended, or `None` while it goes on.
    fn outcome(&self) -> Option<Outcome>;

    /// The points so far by seat, in a game that has points.
    fn scores(&self) -> Option<[i32; 2]> {
        None
    }

    /// Whether the next move is drawn by the referee, as a die is rolled. `to_move` then means nothing.
    #[inline]
    fn is_chance(&self) -> bool {
        false
    }

    /// Where chance is to move, how likely each legal move is beside the others.
    fn weights(&self) -> Vec<u32> {
        vec![1; self.move_count() as usize]
    }

    /// A random legal move: by the weights where chance is to move, and otherwise each as likely.
    #[inline]
    fn random_move(&self, random: &mut Random) -> Move {
        1 + if self.is_chance() {
            random.weighted(&self.weights()) as Move
        } else {
            random.below(self.move_count())
        }
    }

    /// The lowest and the highest payoff, in a game that has payoffs.
    fn payoff_range(&self) -> Option<[f64; 2]> {
        None
    }

    /// The payoffs by seat, once such a game is over.
    fn payoffs(&self) -> Option<[f64; 2]> {
        None
    }

    /// In a game with secrets, a turn's position is only the bot's view, which cannot be played forward.
    /// This draws a whole position that fits the view. It is `None` for any other position, and in a
    /// game that cannot guess.
    fn guess(&self, _random: &mut Random) -> Option<Self> {
        None
    }

    /// The moves to choose from, lowest first.
    #[inline]
    fn legal_moves(&self) -> RangeInclusive<Move> {
        1..=self.move_count()
    }

    /// Whether a move may be played here.
    #[inline]
    fn is_legal(&self, choice: Move) -> bool {
        choice.wrapping_sub(1) < self.move_count()
    }

    /// Whether the game has ended.
    #[inline]
    fn is_over(&self) -> bool {
        self.move_count() == 0
    }

    /// The position after a move, leaving this one as it is.
    ///
    /// # Panics
    ///
    /// If the move is not legal.
    #[inline]
    #[must_use]
    #[track_caller]
    fn after(&self, choice: Move) -> Self {
        let mut next = self.clone();
        next.play(choice);
        next
    }

    /// Reads the rules as the plugin table carries them.
    #[doc(hidden)]
    fn rules_from(numbers: &[i32]) -> Option<Self::Rules>;

    /// The position before any move, given what the round dealt.
    #[doc(hidden)]
    fn start(rules: Self::Rules, deal: &[i32]) -> Self;
}

pub trait Sealed {}

/// Blames an illegal move on the line of the search that tried it.
#[inline]
#[track_caller]
pub(crate) fn assert_legal<G: Game>(position: &G, choice: Move) {
    #[cold]
    #[track_caller]
    fn refuse(choice: Move, count: Move) -> ! {
        match count {
            0 => panic!("move {choice} was played after the game had ended"),
            _ => panic!("move {choice} was played where the legal moves are 1 to {count}"),
        }
    }
    if !position.is_legal(choice) {
        refuse(choice, position.move_count());
    }
}
