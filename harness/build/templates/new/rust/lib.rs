//! A bot for umatobi. A move is a whole number from 1, and what you print shows in `umatobi match`.

use umatobi_sdk::{Agent, Count, Game, Leapfrog, Move, Stones, Turn, export_agent};

/// Each game gets a fresh one, so its fields can remember things from move to move.
#[derive(Clone, Default)]
struct MyBot {}

/// Move k sends your k-th piece from the front to the nearest empty cell ahead of it.
impl Agent<Leapfrog> for MyBot {
    fn choose(&mut self, turn: &mut Turn<Leapfrog>) -> Move {
        let position = turn.position();
        // Win now if we can. To do better: does our move let the opponent win?
        let winning = position.legal_moves().find(|&piece| position.after(piece).is_over());
        winning.unwrap_or_else(|| turn.random_move())
    }
}

/// Move k takes the next k balls, and scores their sum.
impl Agent<Stones> for MyBot {
    fn choose(&mut self, turn: &mut Turn<Stones>) -> Move {
        let position = turn.position();
        // Take the most points now. To do better: what does that leave for the opponent?
        position.legal_moves().max_by_key(|&take| position.sum(take)).unwrap_or(1)
    }
}

/// Move k says the next k numbers. Whoever says the target loses.
impl Agent<Count> for MyBot {
    fn choose(&mut self, turn: &mut Turn<Count>) -> Move {
        let position = turn.position();
        // Stop short of the target. To do better: which numbers are good to stop on?
        let safe: Vec<Move> = position.legal_moves().filter(|&say| say < position.left()).collect();
        if safe.is_empty() { 1 } else { *turn.random().pick(&safe) }
    }
}

// Tells umatobi which games the bot plays.
export_agent!(MyBot: Leapfrog, Stones, Count);

#[cfg(test)]
mod tests {
    use umatobi_sdk::testing::ask;

    use super::*;

    #[test]
    fn takes_the_good_balls_and_leaves_the_bad_one() {
        let position = Stones::new(&[1, 10, -10], 3);
        assert_eq!(ask(&mut MyBot::default(), &position), 2);
    }
}
