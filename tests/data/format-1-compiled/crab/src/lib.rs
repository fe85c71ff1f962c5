use umatobi_sdk::*;

#[derive(Clone, Default)]
struct Crab;

impl<G: Game> Agent<G> for Crab {
    fn choose(&mut self, turn: &mut Turn<G>) -> Move {
        if turn.history().len() < plan::PATIENCE { 1 } else { turn.random_move() }
    }
}

export_agent!(Crab: Count, Stones);
