//! Who meets whom in a knockout, which follows from the seeding and the scores so far.

use serde::{Deserialize, Serialize};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Bracket {
    /// The bots' names, from the highest seed down.
    pub seeding: Vec<String>,
    /// For each stage that is over, the scores in each of its matches.
    pub scores: Vec<Vec<[f64; 2]>>,
}

#[derive(Clone, Copy)]
pub struct Meeting {
    /// Indices into the seeding. A bot without an opponent has a bye.
    pub sides: [Option<usize>; 2],
    pub scores: Option<[f64; 2]>,
}

impl Meeting {
    /// Of two that are level, the higher seed goes through.
    pub fn winner(&self) -> Option<usize> {
        match (self.sides, self.scores?) {
            ([one, Some(_)], [own, other]) if one.is_some() && own > other + 1e-9 => one,
            ([Some(_), two], [other, own]) if two.is_some() && own > other + 1e-9 => two,
            (sides, _) => sides.into_iter().flatten().min(),
        }
    }
}

impl Bracket {
    /// The stages that are over, and the one that is being played.
    pub fn stages(&self) -> Vec<Vec<Meeting>> {
        // The highest seeds are kept apart for longest, and get the byes.
        let mut order = vec![0];
        while order.len() < self.seeding.len() {
            order = order.iter().flat_map(|&seed| [seed, 2 * order.len() - 1 - seed]).collect();
        }
        let mut left: Vec<_> =
            order.into_iter().map(|seed| (seed < self.seeding.len()).then_some(seed)).collect();
        let mut stages = Vec::new();
        while left.len() > 1 && stages.len() <= self.scores.len() {
            let scores = self.scores.get(stages.len());
            let meeting = |(index, &sides)| Meeting {
                sides,
                scores: scores.and_then(|all| all.get::<usize>(index).copied()),
            };
            let stage: Vec<Meeting> = left.as_chunks().0.iter().enumerate().map(meeting).collect();
            left = stage.iter().map(Meeting::winner).collect();
            stages.push(stage);
        }
        stages
    }

    pub fn is_over(&self) -> bool {
        self.stages().len() <= self.scores.len()
    }

    /// The names in a meeting, unless it is a bye.
    pub fn names(&self, meeting: &Meeting) -> Option<[&str; 2]> {
        Some([&self.seeding[meeting.sides[0]?], &self.seeding[meeting.sides[1]?]])
    }

    /// Each seed's rank. Those who went out in one stage share theirs.
    pub fn ranks(&self) -> Vec<usize> {
        let mut ranks = vec![1; self.seeding.len()];
        for stage in self.stages() {
            for meeting in stage.iter().filter(|meeting| meeting.scores.is_some()) {
                for loser in
                    meeting.sides.into_iter().flatten().filter(|&seed| Some(seed) != meeting.winner())
                {
                    ranks[loser] = stage.len() + 1;
                }
            }
        }
        ranks
    }
}

#[test]
fn the_best_seeds_get_the_byes_and_win_the_ties() {
    let mut bracket =
        Bracket { seeding: ["a", "b", "c", "d", "e", "f"].map(String::from).into(), scores: Vec::new() };
    let sides = |bracket: &Bracket| -> Vec<_> {
        bracket
            .stages()
            .pop()
            .unwrap()
            .iter()
            .map(|meeting| meeting.sides.map(|side| side.map_or(0, |seed| seed + 1)))
            .collect()
    };
    assert_eq!(sides(&bracket), [[1, 0], [4, 5], [2, 0], [3, 6]]);
    bracket.scores.push(vec![[0.0, 0.0], [2.0, 2.0], [0.0, 0.0], [1.5, 2.5]]);
    assert_eq!(sides(&bracket), [[1, 4], [2, 6]]);
    bracket.scores.push(vec![[0.0, 4.0], [3.0, 1.0]]);
    assert_eq!((sides(&bracket), bracket.is_over()), (vec![[4, 2]], false));
    bracket.scores.push(vec![[2.0, 2.0]]);
    assert_eq!((bracket.ranks(), bracket.is_over()), (vec![3, 1, 5, 2, 5, 3], true));
}
