//! A position in a course's game whose crate the bot depends on.

use std::any::type_name;
use std::ffi::CStr;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::atomic::Ordering;

use super::game::{CustomGame, LOWER_WINS};
use super::rules::{CustomRules, Handle, deal_number, disagree};
use super::table::{mover_code, outcome_of, winner_code};
use crate::abi::{self, Status};
use crate::game::{Game, Move, Outcome, Sealed, Seat, assert_legal};
use crate::plugin::Playable;
use crate::{Random, testing};

/// How many random games a bot's rules are compared in with those that are played.
const COMPARED_GAMES: i32 = 16;

/// A position of the game `T`, with its moves numbered from 1. It dereferences to `T`, so a bot can
/// read the game's own fields, and search on them at native speed.
///
/// A bot that lists `Typed<ConnectFour>` in [`export_agent!`](crate::export_agent) plays any Rust game
/// whose type is called `ConnectFour`.
#[derive(Clone)]
pub struct Typed<T: CustomGame> {
    rules: CustomRules,
    game: T,
    moves: Vec<T::Move>,
    outcome: Option<Outcome>,
    is_view: bool,
}

impl<T: CustomGame> Typed<T> {
    /// The game's own move that has this number.
    ///
    /// # Panics
    ///
    /// If the move is not legal.
    #[track_caller]
    pub fn move_at(&self, choice: Move) -> T::Move {
        assert_legal(self, choice);
        self.moves[choice as usize - 1].clone()
    }

    /// The number of one of the game's own moves, which is what a bot answers with.
    ///
    /// # Panics
    ///
    /// If the move is not legal.
    #[track_caller]
    pub fn number_of(&self, choice: T::Move) -> Move {
        match self.moves.iter().position(|legal| *legal == choice) {
            Some(index) => index as Move + 1,
            None => panic!("the move `{choice}` is not legal here"),
        }
    }

    pub(crate) fn new(rules: CustomRules, game: T) -> Self {
        let outcome = game.winner();
        let moves = if outcome.is_none() { game.legal_moves() } else { Vec::new() };
        Typed { rules, game, moves, outcome, is_view: false }
    }

    /// Plays random games by the bot's rules and by those that are played, and returns whether they agree.
    /// On the way, the default estimate takes the sign that it has in the played game.
    fn agrees_with(rules: CustomRules) -> bool {
        let mut bits = testing::bits(0);
        let mut random = Random::new(&mut bits);
        for deal in 0..COMPARED_GAMES {
            let mut own = Self::start(rules, &[deal]);
            let mut played = rules.start(deal as u64);
            for _ in 0..rules.max_plies() {
                if !own.is_like(&played) {
                    return false;
                }
                if own.outcome.is_some() {
                    if own.game.estimate() * played.estimate() < 0.0 {
                        LOWER_WINS.store(true, Ordering::Relaxed);
                    }
                    break;
                }
                let choice = 1 + random.below(own.move_count());
                if own.move_at(choice).to_string() != played.text(abi::text::MOVE, choice) {
                    return false;
                }
                own.play(choice);
                played = played.after(choice);
            }
        }
        true
    }

    fn is_like(&self, played: &Handle) -> bool {
        let Status { to_move, move_count, winner, .. } = played.status;
        (mover_code(&self.game, self.outcome), self.move_count(), winner_code(self.outcome))
            == (to_move, move_count, winner)
            && self.game.scores() == played.scores()
    }
}

impl<T: CustomGame> Sealed for Typed<T> {}

impl<T: CustomGame> Game for Typed<T> {
    const NAME: &'static str = "typed";
    type Rules = CustomRules;

    fn rules(&self) -> CustomRules {
        self.rules
    }

    fn to_move(&self) -> Seat {
        self.game.to_move()
    }

    fn move_count(&self) -> Move {
        self.moves.len() as Move
    }

    fn play(&mut self, choice: Move) {
        *self = Game::after(self, choice);
    }

    fn after(&self, choice: Move) -> Self {
        Typed::new(self.rules, self.game.after(self.move_at(choice)))
    }

    fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    fn scores(&self) -> Option<[i32; 2]> {
        self.game.scores()
    }

    fn is_chance(&self) -> bool {
        self.outcome.is_none() && self.game.is_chance()
    }

    fn weights(&self) -> Vec<u32> {
        self.is_chance().then(|| self.game.weights()).flatten().unwrap_or_else(|| vec![1; self.moves.len()])
    }

    fn payoff_range(&self) -> Option<[f64; 2]> {
        self.game.payoff_range()
    }

    fn payoffs(&self) -> Option<[f64; 2]> {
        self.game.payoffs()
    }

    fn guess(&self, random: &mut Random) -> Option<Self> {
        let mut bits = self.is_view.then(|| testing::bits(random.next_u32().into()))?;
        Some(Typed::new(self.rules, self.game.guess(&mut Random::new(&mut bits))?))
    }

    fn rules_from(_numbers: &[i32]) -> Option<CustomRules> {
        None
    }

    fn start(rules: CustomRules, deal: &[i32]) -> Self {
        match T::start(&mut Random::new(&mut testing::bits(deal_number(deal))), &rules.settings()) {
            Ok(game) => Typed::new(rules, game),
            Err(reason) => panic!("the bot's copy of the game refuses the settings: {reason}"),
        }
    }
}

impl<T: CustomGame> Playable for Typed<T> {
    /// Only the last segments are compared, as a crate gets another name when it is built as a game.
    fn custom_rules(rules: CustomRules) -> Option<CustomRules> {
        if rules.type_name()?.rsplit("::").next() != type_name::<T>().rsplit("::").next() {
            return None;
        }
        assert!(
            Self::agrees_with(rules),
            "the bot's copy of the game has other rules than the game that is played; depend on the game's crate, \
             under its own name"
        );
        Some(rules)
    }

    fn catch_up(&mut self, moves: &[Move], referee: impl FnOnce() -> Status) {
        let referee = referee();
        for &choice in moves {
            if !self.is_legal(choice) {
                disagree(self.move_count(), referee.move_count);
            }
            self.play(choice);
        }
        // At `max_plies` the referee ends a game that the bot's copy would go on with.
        let is_over = referee.move_count == 0;
        if !is_over
            && (self.move_count() != referee.move_count
                || self.game.to_move().index() as u32 != referee.to_move)
        {
            disagree(self.move_count(), referee.move_count);
        }
    }

    fn see(&mut self, view: &CStr, status: Status, is_to_move: bool) {
        let game = T::read_view(&view.to_string_lossy()).expect(
            "the bot's copy of the game cannot read its view; depend on the tournament's version of the game",
        );
        let moves = if is_to_move { game.legal_moves() } else { Vec::new() };
        *self = Typed { rules: self.rules, game, moves, outcome: outcome_of(status), is_view: true };
    }
}

impl<T: CustomGame> Deref for Typed<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.game
    }
}

impl<T: CustomGame> PartialEq for Typed<T> {
    fn eq(&self, other: &Self) -> bool {
        self.game == other.game
    }
}

impl<T: CustomGame> Eq for Typed<T> {}

impl<T: CustomGame> Hash for Typed<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.game.hash(state);
    }
}

impl<T: CustomGame> fmt::Debug for Typed<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.game.fmt(f)
    }
}
