//! The trait that a bot implements, and what it is lent.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::{Game, Move, Outcome, Random, Seat};

/// A strategy for the game `G`.
///
/// Every game is played by a fresh clone of the value that [`setup`](Agent::setup) returned, so
/// the fields can remember things from move to move. Many games run side by side in one
/// process: keep a game's state in the fields, not in statics.
pub trait Agent<G: Game>: Clone + Default + 'static {
    /// A function to call when a game that the bot has moved in is over, unless the bot forfeited it.
    /// It has the time of one move, and nothing that it does changes the result.
    ///
    /// ```
    /// use umatobi_sdk::{Agent, Count, GameEnd, Move, OnGameEnd, Turn};
    ///
    /// #[derive(Clone, Default)]
    /// struct Chatty;
    ///
    /// impl Agent<Count> for Chatty {
    ///     const ON_GAME_END: OnGameEnd<Self, Count> = Some(|_bot, end: &GameEnd<Count>| {
    ///         println!("{:?} after {} moves", end.outcome(), end.history().len());
    ///     });
    ///
    ///     fn choose(&mut self, turn: &mut Turn<Count>) -> Move {
    ///         turn.random_move()
    ///     }
    /// }
    /// ```
    const ON_GAME_END: OnGameEnd<Self, G> = None;

    /// Picks one of the legal moves. Any other number, or a panic, forfeits the game.
    fn choose(&mut self, turn: &mut Turn<G>) -> Move;

    /// Runs once per process, before any game and on a clock of its own: the place to read
    /// options or compute a table. Put a large table in an `Rc`, so that clones share it.
    ///
    /// ```
    /// use umatobi_sdk::{Agent, Count, Game, Move, Setup, Turn, testing};
    ///
    /// #[derive(Clone, Default)]
    /// struct Steady(Move);
    ///
    /// impl Agent<Count> for Steady {
    ///     fn setup(setup: &Setup<Count>) -> Result<Self, String> {
    ///         match setup.options() {
    ///             "" => Ok(Steady(setup.rules().max_say)),
    ///             text => text.parse().map(Steady).map_err(|_| "give a number".into()),
    ///         }
    ///     }
    ///
    ///     fn choose(&mut self, turn: &mut Turn<Count>) -> Move {
    ///         self.0.min(turn.position().move_count())
    ///     }
    /// }
    ///
    /// let position = Count::new(10, 3);
    /// let mut bot: Steady = testing::set_up(&position, "2").unwrap();
    /// assert_eq!(testing::ask(&mut bot, &position), 2);
    /// ```
    ///
    /// # Errors
    ///
    /// A message for whoever gave the options. Without a `setup` of its own, a bot takes none.
    fn setup(setup: &Setup<G>) -> Result<Self, String> {
        match setup.options() {
            "" => Ok(Self::default()),
            _ => Err("this bot takes no options".into()),
        }
    }
}

/// What a bot knows before any game.
pub struct Setup<'a, G: Game> {
    pub(crate) rules: G::Rules,
    pub(crate) options: &'a str,
    pub(crate) move_ms: u32,
}

impl<'a, G: Game> Setup<'a, G> {
    /// The settings of every game that this process will play.
    pub fn rules(&self) -> G::Rules {
        self.rules
    }

    /// The bot's `options` in the tournament file, or `""`.
    pub fn options(&self) -> &'a str {
        self.options
    }

    /// The processor time that each move may take.
    pub fn time_allowed(&self) -> Duration {
        Duration::from_millis(self.move_ms.into())
    }
}

/// What a bot knows when it is to move.
pub struct Turn<'a, G: Game> {
    pub(crate) position: &'a G,
    pub(crate) history: &'a [Move],
    pub(crate) random: Random<'a>,
    pub(crate) move_ms: u32,
    pub(crate) bank_ms: u32,
}

impl<'a, G: Game> Turn<'a, G> {
    /// The position to move in. The game is never over.
    pub fn position(&self) -> &'a G {
        self.position
    }

    /// The moves to choose from.
    pub fn legal_moves(&self) -> RangeInclusive<Move> {
        self.position.legal_moves()
    }

    /// The bot's own seat.
    pub fn seat(&self) -> Seat {
        self.position.to_move()
    }

    /// All moves so far, those of the opening and of chance included. In a game with secrets it is empty.
    pub fn history(&self) -> &'a [Move] {
        self.history
    }

    /// The bot's random stream for this game.
    pub fn random(&mut self) -> &mut Random<'a> {
        &mut self.random
    }

    /// Any legal move, each as likely.
    pub fn random_move(&mut self) -> Move {
        1 + self.random.below(self.position.move_count())
    }

    /// The processor time that this move may take, summed over all threads. A bot that watches
    /// the clock cannot be replayed exactly; one that counts positions can.
    pub fn time_allowed(&self) -> Duration {
        Duration::from_millis(self.move_ms.into())
    }

    /// What is left of the bot's time bank for this game. A move that takes longer than
    /// [`time_allowed`](Turn::time_allowed) draws on it. It is zero where there is no bank.
    pub fn time_in_bank(&self) -> Duration {
        Duration::from_millis(self.bank_ms.into())
    }
}

/// The type of [`Agent::ON_GAME_END`]. The function is given the clone of the agent that played the game.
pub type OnGameEnd<A, G> = Option<fn(&mut A, &GameEnd<G>)>;

/// What a bot is told when a game is over.
pub struct GameEnd<'a, G: Game> {
    pub(crate) position: &'a G,
    pub(crate) history: &'a [Move],
    pub(crate) seat: Seat,
    pub(crate) outcome: Outcome,
    pub(crate) is_forfeit: bool,
}

impl<'a, G: Game> GameEnd<'a, G> {
    /// The last position.
    pub fn position(&self) -> &'a G {
        self.position
    }

    /// Both players' moves, the opening included.
    pub fn history(&self) -> &'a [Move] {
        self.history
    }

    /// The bot's own seat.
    pub fn seat(&self) -> Seat {
        self.seat
    }

    /// Who won.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// Whether the opponent forfeited.
    pub fn is_forfeit(&self) -> bool {
        self.is_forfeit
    }
}
