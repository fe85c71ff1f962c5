//! A bot for umatobi. Move k is the k-th of the game's legal moves, and `move_name(k)` is what the
//! game calls it. What you print shows in `umatobi match`.

use umatobi_sdk::{Agent, AnyGame, Move, Turn, export_agent};

/// Each game gets a fresh one, so its fields can remember things from move to move.
#[derive(Clone, Default)]
struct MyBot {}

impl Agent<AnyGame> for MyBot {
    fn choose(&mut self, turn: &mut Turn<AnyGame>) -> Move {
        // `turn.position()` is your view, with all that you may not know blanked. Print it with `{:?}`.
        // To look ahead, fill the blanks in first: with `use umatobi_sdk::Game`, each call of
        // `turn.position().guess(turn.random())` gives a whole position, if the game can guess.
        turn.random_move()
    }
}

// Tells umatobi that the bot plays a course's own game.
export_agent!(MyBot: AnyGame);
