//! Picks the few mistakes of a bot's that teach the most.

use umatobi_sdk::{Outcome, Seat};

use super::marks::Judged;
use crate::games::Record;

/// How many are kept.
const KEPT: usize = 3;

/// A bot's costliest move in one game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lesson {
    /// Its place in the record's moves, which follow the opening.
    pub place: usize,
    /// Highest for a game that was not won; then for a high cost; then for a move near the end,
    /// where it is easiest to see what went wrong. 0 if the move was no mistake.
    weight: u64,
}

impl Lesson {
    #[inline]
    pub fn of<G>(judged: &Judged<G>, record: Record, seat: Seat) -> Lesson {
        let costliest = judged.costliest[seat.index()];
        let (cost, place) = (costliest >> 16, usize::from(costliest as u16));
        let not_won = u64::from(record.outcome != Outcome::Win(seat));
        let nearness = u64::from(u16::MAX) - (record.moves.len() - place) as u64;
        Lesson { place, weight: u64::from(cost > 0) * (not_won << 63 | cost << 16 | nearness) }
    }
}

/// The weightiest lessons so far, each with a `T` that says which game it is from.
///
/// Of two with the same weight, which are mostly one mistake made twice, the earlier stays. So
/// parts of a run of games can be picked from separately, and then offered in order.
#[derive(Clone, Debug)]
pub struct Lessons<T> {
    kept: Vec<(Lesson, T)>,
    /// The weight that a newcomer must pass.
    bar: u64,
}

impl<T> Default for Lessons<T> {
    fn default() -> Self {
        Lessons { kept: Vec::new(), bar: 0 }
    }
}

impl<T> Lessons<T> {
    /// `game` is called only if the lesson is kept.
    #[inline]
    pub fn offer(&mut self, lesson: Lesson, game: impl FnOnce() -> T) {
        if lesson.weight > self.bar
            && let Err(place) = self.kept.binary_search_by(|(kept, _)| lesson.weight.cmp(&kept.weight))
        {
            self.kept.truncate(KEPT - 1);
            self.kept.insert(place, (lesson, game()));
            self.bar = self.kept.get(KEPT - 1).map_or(0, |(last, _)| last.weight);
        }
    }

    /// The weightiest first.
    pub fn iter(&self) -> impl Iterator<Item = &(Lesson, T)> {
        self.kept.iter()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_the_earliest_of_each_of_the_highest_weights() {
        let mut lessons = Lessons::default();
        for (game, weight) in [0, 5, 9, 5, 2, 9, 7, 5].into_iter().enumerate() {
            lessons.offer(Lesson { place: 0, weight }, || game);
        }
        assert_eq!(lessons.iter().map(|&(_, game)| game).collect::<Vec<_>>(), [2, 6, 1]);
    }
}
