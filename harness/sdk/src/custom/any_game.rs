//! A position in whichever game a course brings.

use std::ffi::{CStr, CString};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use super::game::CustomGame;
use super::rules::{CustomRules, Handle, deal_number, disagree};
use super::{json, table};
use crate::Random;
use crate::abi::{self, Status, text};
use crate::game::{Game, Move, Outcome, Sealed, Seat, assert_legal};
use crate::plugin::Playable;

/// A position in any game of a course, in Python or in Rust. Its moves are 1 to
/// [`move_count`](Game::move_count) in the game's order, and a player may move twice in a row.
///
/// A turn's seat and number of moves cost nothing. The game's rules run only once the bot asks for more.
///
/// ```
/// use umatobi_sdk::{Agent, AnyGame, Game, Move, Outcome, Turn, export_agent};
///
/// #[derive(Clone, Default)]
/// struct Mine;
///
/// impl Agent<AnyGame> for Mine {
///     fn choose(&mut self, turn: &mut Turn<AnyGame>) -> Move {
///         let win = Some(Outcome::Win(turn.seat()));
///         let winning = turn.legal_moves().find(|&choice| turn.position().after(choice).outcome() == win);
///         winning.unwrap_or_else(|| turn.random_move())
///     }
/// }
///
/// export_agent!(Mine: AnyGame);
/// ```
pub struct AnyGame {
    rules: CustomRules,
    status: Status,
    handle: OnceLock<Arc<Handle>>,
    /// How to reach the position, in case `handle` is empty.
    route: Option<Box<Route>>,
    is_view: bool,
}

enum Route {
    Moves {
        deal: u64,
        /// The latest position that the bot looked at, or `None` for the start.
        from: Option<Arc<Handle>>,
        moves: Vec<Move>,
    },
    /// The text of a view, and whether its seat is to move.
    View(CString, bool),
}

impl AnyGame {
    /// What the game calls a move, such as `e2e4` or `4`.
    ///
    /// # Panics
    ///
    /// If the move is not legal.
    #[track_caller]
    pub fn move_name(&self, choice: Move) -> String {
        assert_legal(self, choice);
        self.handle().text(text::MOVE, choice)
    }

    /// A number that is higher where the position looks better for the first seat.
    pub fn estimate(&self) -> f64 {
        self.handle().estimate()
    }

    /// The board as rows of cells, top row first, in a game that has one.
    pub fn grid(&self) -> Option<Vec<Vec<String>>> {
        let grid = self.handle().text(text::GRID, 0);
        (grid != "null").then(|| json::rows(&grid))
    }

    /// The table of `rules` must be that of `T`.
    pub(crate) unsafe fn of<T: CustomGame>(rules: CustomRules, game: T) -> AnyGame {
        let (pointer, status) = table::lend(game).unwrap_or_default();
        AnyGame::at(rules, Arc::new(rules.own(pointer, status)))
    }

    fn at(rules: CustomRules, handle: Arc<Handle>) -> AnyGame {
        AnyGame { rules, status: handle.status, handle: handle.into(), route: None, is_view: false }
    }

    fn handle(&self) -> &Arc<Handle> {
        self.handle.get_or_init(|| {
            let (deal, from, moves) = match self.route.as_deref().expect("a position has a handle or a route")
            {
                Route::Moves { deal, from, moves } => (*deal, from, moves),
                Route::View(text, is_to_move) => {
                    return Arc::new(self.rules.read_view(text, self.status, *is_to_move));
                }
            };
            let mut handle = from.clone().unwrap_or_else(|| Arc::new(self.rules.start(deal)));
            for &choice in moves {
                handle = Arc::new(handle.after(choice));
            }
            let own = handle.status;
            if own.to_move != self.status.to_move || own.move_count != self.status.move_count {
                disagree(own.move_count, self.status.move_count);
            }
            handle
        })
    }
}

impl Sealed for AnyGame {}

impl Game for AnyGame {
    const NAME: &'static str = "any";
    type Rules = CustomRules;

    fn rules(&self) -> CustomRules {
        self.rules
    }

    #[inline]
    fn to_move(&self) -> Seat {
        if self.status.to_move == 1 { Seat::Second } else { Seat::First }
    }

    #[inline]
    fn move_count(&self) -> Move {
        self.status.move_count
    }

    #[inline]
    fn play(&mut self, choice: Move) {
        assert_legal(self, choice);
        let next = self.handle().after(choice);
        self.status = next.status;
        self.is_view = false;
        // A playout owns its handle alone, and so saves an allocation on each move.
        match self.handle.get_mut().and_then(Arc::get_mut) {
            Some(handle) => *handle = next,
            None => *self = AnyGame::at(self.rules, Arc::new(next)),
        }
    }

    fn after(&self, choice: Move) -> Self {
        assert_legal(self, choice);
        AnyGame::at(self.rules, Arc::new(self.handle().after(choice)))
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        table::outcome_of(self.status)
    }

    fn scores(&self) -> Option<[i32; 2]> {
        self.handle().scores()
    }

    #[inline]
    fn is_chance(&self) -> bool {
        self.status.to_move == abi::CHANCE
    }

    fn weights(&self) -> Vec<u32> {
        self.handle().weights()
    }

    fn payoff_range(&self) -> Option<[f64; 2]> {
        self.handle().payoff_range()
    }

    fn payoffs(&self) -> Option<[f64; 2]> {
        self.is_over().then(|| self.handle().payoffs())?
    }

    fn guess(&self, random: &mut Random) -> Option<Self> {
        let handle = self.is_view.then(|| self.handle().guess(random.next_u32()))??;
        Some(AnyGame::at(self.rules, Arc::new(handle)))
    }

    fn rules_from(_numbers: &[i32]) -> Option<CustomRules> {
        None
    }

    fn start(rules: CustomRules, deal: &[i32]) -> Self {
        AnyGame::at(rules, Arc::new(rules.start(deal_number(deal))))
    }
}

impl Playable for AnyGame {
    fn custom_rules(rules: CustomRules) -> Option<CustomRules> {
        Some(rules)
    }

    fn begin(rules: CustomRules, deal: &[i32]) -> Self {
        let route = Route::Moves { deal: deal_number(deal), from: None, moves: Vec::with_capacity(64) };
        let route = Some(Box::new(route));
        AnyGame { rules, status: Status::default(), handle: OnceLock::new(), route, is_view: false }
    }

    #[inline]
    fn catch_up(&mut self, played: &[Move], referee: impl FnOnce() -> Status) {
        let Some(Route::Moves { from, moves, .. }) = self.route.as_deref_mut() else {
            unreachable!("`begin` makes a route of moves");
        };
        if let Some(handle) = self.handle.take() {
            *from = Some(handle);
            moves.clear();
        }
        moves.extend_from_slice(played);
        self.status = referee();
    }

    fn see(&mut self, view: &CStr, status: Status, is_to_move: bool) {
        let route = Some(Box::new(Route::View(view.to_owned(), is_to_move)));
        *self = AnyGame { rules: self.rules, status, handle: OnceLock::new(), route, is_view: true };
    }
}

/// A clone shares the handle, so that a search which clones its root replays the game only once.
impl Clone for AnyGame {
    fn clone(&self) -> Self {
        AnyGame { is_view: self.is_view, ..AnyGame::at(self.rules, self.handle().clone()) }
    }
}

impl PartialEq for AnyGame {
    fn eq(&self, other: &Self) -> bool {
        self.handle().equals(other.handle())
    }
}

impl Eq for AnyGame {}

impl Hash for AnyGame {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.handle().hash());
    }
}

/// The position as the game itself writes it.
impl fmt::Debug for AnyGame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.handle().text(text::DRAWING, 0))
    }
}
