//! Plays the first move that wins at once, or else the last legal move.

use umatobi_sdk::{Agent, AnyGame, Game, Move, Outcome, Turn, export_agent};

#[derive(Clone, Default)]
struct WinOrLast;

impl Agent<AnyGame> for WinOrLast {
    fn choose(&mut self, turn: &mut Turn<AnyGame>) -> Move {
        let position = turn.position();
        let win = Some(Outcome::Win(turn.seat()));
        let winning = position.legal_moves().find(|&choice| position.after(choice).outcome() == win);
        winning.unwrap_or(position.move_count())
    }
}

export_agent!(WinOrLast: AnyGame);
