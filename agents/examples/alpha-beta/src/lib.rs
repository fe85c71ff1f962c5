//! A shallow alpha-beta search that plays all three games. Beyond its depth it can only guess.

use umatobi_sdk::{Agent, Count, Game, Leapfrog, Move, Outcome, Stones, Turn, export_agent};

/// How many moves it looks ahead, both players' counted.
const DEPTH: u32 = 4;
/// More than any lead in points.
const WIN: i32 = 100_000_000;

#[derive(Clone, Default)]
struct AlphaBeta;

impl<G: Game> Agent<G> for AlphaBeta {
    fn choose(&mut self, turn: &mut Turn<G>) -> Move {
        let position = turn.position();
        let value = |choice| -search(&position.after(choice), DEPTH - 1, -WIN, WIN);
        let rated: Vec<(i32, Move)> = position.legal_moves().map(|choice| (value(choice), choice)).collect();
        // Picking among equals by chance makes it harder to exploit.
        let highest = rated.iter().map(|&(value, _)| value).max();
        let best: Vec<_> = rated.iter().filter(|&&(value, _)| Some(value) == highest).collect();
        turn.random().pick(&best).1
    }
}

/// How good the position is for the player to move, who can already make sure of `alpha` by
/// another line. The opponent can keep them to `beta`.
fn search<G: Game>(position: &G, depth: u32, mut alpha: i32, beta: i32) -> i32 {
    if depth == 0 || position.is_over() {
        return estimate(position);
    }
    for choice in position.legal_moves() {
        // What is good for the opponent is as bad for us, so the values and the bounds flip.
        alpha = alpha.max(-search(&position.after(choice), depth - 1, -beta, -alpha));
        if alpha >= beta {
            // The opponent will not let it come to this, so the other moves do not matter.
            break;
        }
    }
    alpha
}

/// Without points it has no opinion on an unfinished game, which is its main weakness.
fn estimate<G: Game>(position: &G) -> i32 {
    let mover = position.to_move();
    match position.outcome() {
        Some(Outcome::Win(winner)) if winner == mover => WIN,
        Some(Outcome::Win(_)) => -WIN,
        _ => position.scores().map_or(0, |scores| scores[mover.index()] - scores[mover.other().index()]),
    }
}

export_agent!(AlphaBeta: Leapfrog, Stones, Count);

#[cfg(test)]
mod tests {
    use umatobi_sdk::testing::ask;

    use super::*;

    #[test]
    fn gives_up_a_point_to_leave_the_opponent_a_bad_ball() {
        // Taking only the 1 would let the opponent take the -1, and leave us the -10.
        assert_eq!(ask(&mut AlphaBeta, &Stones::new(&[1, -1, -10], 2)), 2);
    }
}
