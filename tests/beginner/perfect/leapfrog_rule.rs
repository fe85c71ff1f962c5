use umatobi_sdk::{Agent, Game, Leapfrog, Move, Turn, export_agent};

#[derive(Clone, Default)]
struct Rule;

impl Agent<Leapfrog> for Rule {
    /// The frontmost piece that leaves the leader an even number of cells from the goal.
    fn choose(&mut self, turn: &mut Turn<Leapfrog>) -> Move {
        let now = turn.position();
        now.legal_moves().find(|&piece| (now.goal() - now.after(piece).leader()) % 2 == 0).unwrap_or(1)
    }
}

export_agent!(Rule: Leapfrog);
