//! A position in a course's game whose crate the bot depends on.

use std::any::type_name;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;

use super::game::CustomGame;
use super::rules::{CustomRules, deal_number, disagree};
use crate::abi::Status;
use crate::game::{Game, Move, Outcome, Sealed, Seat, assert_legal};
use crate::plugin::Playable;
use crate::{Random, testing};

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
        Typed { rules, game, moves, outcome }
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
        (rules.type_name()?.rsplit("::").next() == type_name::<T>().rsplit("::").next()).then_some(rules)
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
