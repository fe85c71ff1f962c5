//! A bot for umatobi. Move k is the k-th of the game's legal moves, and `move_name(k)` is what the
//! game calls it. What you print shows in `umatobi match`.

use umatobi_sdk::{Agent, AnyGame, Game, Move, Outcome, Turn, export_agent};

/// Each game gets a fresh one, so its fields can remember things from move to move.
#[derive(Clone, Default)]
struct MyBot {}

impl Agent<AnyGame> for MyBot {
    fn choose(&mut self, turn: &mut Turn<AnyGame>) -> Move {
        let position = turn.position();
        let win = Some(Outcome::Win(turn.seat()));
        // Win now if we can. To do better: does our move let the opponent win? A player may move
        // twice in a row, so ask each position whose turn it is, with `to_move()`.
        let winning = position.legal_moves().find(|&choice| position.after(choice).outcome() == win);
        winning.unwrap_or_else(|| turn.random_move())
    }
}

// Tells umatobi that the bot plays a course's own game.
export_agent!(MyBot: AnyGame);
