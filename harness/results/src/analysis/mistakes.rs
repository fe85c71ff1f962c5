//! Picks the few mistakes of a bot's that teach the most.

use umatobi_game::{GameMarks, GameNumber, GameRef, Record, Records};
use umatobi_sdk::{Outcome, Seat};

const KEPT: usize = 3;

/// A bot's costliest move in one game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mistake {
    pub game: GameRef,
    /// The move's index in the record's moves, which follow the opening.
    pub ply: usize,
    /// How much it teaches. A game that was not won counts most, then a high cost, and then a move
    /// near the end, where it is easiest to see what went wrong. It is 0 if the move was no mistake.
    weight: u64,
}

impl Mistake {
    #[inline]
    pub fn of(game: GameRef, seat: Seat, record: Record, marks: &GameMarks) -> Mistake {
        let (cost, ply) = marks.costliest(seat);
        let not_won = u64::from(record.outcome != Outcome::Win(seat));
        let nearness = u64::from(u16::MAX) - (record.moves.len() - ply) as u64;
        Mistake { game, ply, weight: u64::from(cost > 0) * (not_won << 63 | cost << 16 | nearness) }
    }
}

/// The mistakes with the highest weights so far.
///
/// Two with the same weight are mostly one mistake made twice, and the earlier one stays. So parts
/// of a run of games can be picked from separately, and their picks offered in order afterwards.
#[derive(Clone, Debug, Default)]
pub struct WorstMistakes {
    /// The highest weight comes first.
    pub kept: Vec<Mistake>,
    /// The weight that a mistake must pass to be kept.
    bar: u64,
}

impl WorstMistakes {
    #[inline]
    pub fn offer(&mut self, mistake: Mistake) {
        if mistake.weight > self.bar
            && let Err(index) = self.kept.binary_search_by(|kept| mistake.weight.cmp(&kept.weight))
        {
            self.kept.truncate(KEPT - 1);
            self.kept.insert(index, mistake);
            self.bar = self.kept.get(KEPT - 1).map_or(0, |last| last.weight);
        }
    }
}

/// The games that a bot did not win against a panel, with the closest first. Something was most likely
/// thrown away near the end of a close game, or against a weak opponent.
pub fn closest_defeats(label: usize, games: &[Records]) -> Vec<GameRef> {
    let mut defeats = Vec::new();
    for (opponent, records) in (1..).zip(games) {
        for (number, record) in (0..).map(GameNumber).zip(records.iter()) {
            let margin = record.scores.map(|[first, second]| first.abs_diff(second));
            let game = GameRef { label, pair: [0, opponent], number };
            if record.outcome != Outcome::Win(number.seat(0)) {
                defeats.push((margin, game));
            }
        }
    }
    defeats.sort_by_key(|&(margin, _)| margin);
    defeats.into_iter().map(|(_, game)| game).collect()
}

#[test]
fn keeps_the_earliest_of_each_of_the_highest_weights() {
    let game = GameRef { label: 0, pair: [0, 1], number: GameNumber(0) };
    let mut worst = WorstMistakes::default();
    for (ply, weight) in [0, 5, 9, 5, 2, 9, 7, 5].into_iter().enumerate() {
        worst.offer(Mistake { game, ply, weight });
    }
    assert_eq!(worst.kept.iter().map(|mistake| mistake.ply).collect::<Vec<_>>(), [2, 6, 1]);
}
