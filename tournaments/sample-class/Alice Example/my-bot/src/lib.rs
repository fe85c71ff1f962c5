//! Wins at once if it can, and otherwise avoids handing the opponent a win.

use umatobi_sdk::{Agent, Count, Game, Leapfrog, Move, Outcome, Stones, Turn, export_agent};

#[derive(Clone, Default)]
struct Careful;

fn wins<G: Game>(position: &G, choice: Move) -> bool {
    position.after(choice).outcome() == Some(Outcome::Win(position.to_move()))
}

impl<G: Game> Agent<G> for Careful {
    fn choose(&mut self, turn: &mut Turn<G>) -> Move {
        let position = turn.position();
        let is_safe = |&choice: &Move| {
            let next = position.after(choice);
            !next.is_over() && !next.legal_moves().any(|reply| wins(&next, reply))
        };
        let winning = position.legal_moves().find(|&choice| wins(position, choice));
        winning.or_else(|| position.legal_moves().find(is_safe)).unwrap_or(1)
    }
}

export_agent!(Careful: Leapfrog, Stones, Count);
