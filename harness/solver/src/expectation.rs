//! Solves a graph with chance or payoffs, where a position is worth what each seat can expect from it.
//!
//! A result counts from -1 to 1: a loss, a draw and a win, or a payoff scaled to its range. Each player
//! picks the move that is best for themselves. Positions may repeat, so values are found by iteration.

use umatobi_sdk::{Move, Outcome, Seat};

use crate::graph::{Graph, GraphPosition};
use crate::odds::STEP_LIMIT;
use crate::{Odds, Solved, TooLarge};

/// Worth is a whole number, so an expectation is counted in billionths.
pub const WORTH_OF_A_WIN: f64 = 1e9;
/// A move is a mistake if it is worse than the best by more than this.
const TOLERANCE: f64 = 1e-9;
const SETTLED: f64 = 1e-14;
const MOST_SWEEPS: u32 = 10_000;
/// A chance this small is dropped. All of them together stay far below any digit that is printed.
const NEGLIGIBLE: f64 = 1e-22;

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Expectations {
    /// For each position, what each seat expects.
    pub values: Vec<[f64; 2]>,
    /// For each move, its probability if chance plays it, and otherwise 0.
    pub chances: Vec<f64>,
}

/// How many of a game's positions, or of the nodes of its tree, are of each kind.
#[derive(Clone, Copy, Default)]
pub struct Census {
    pub chance: u64,
    pub decisions: u64,
    pub finals: u64,
}

impl Graph {
    /// Adds to the position that was pushed last, and must do so for every position or for none. `weights`
    /// are those of its moves if chance plays them, and `result` counts if it has no moves.
    pub fn expect(&mut self, weights: Option<&[u32]>, result: [f64; 2]) {
        let move_count = self.move_count();
        let Expectations { values, chances } = self.expectations.get_or_insert_default();
        values.push(result);
        let sum: f64 = weights.iter().copied().flatten().map(|&weight| f64::from(weight)).sum();
        chances.extend(weights.iter().copied().flatten().map(|&weight| f64::from(weight) / sum));
        chances.resize(move_count, 0.0);
    }

    fn is_chance(&self, number: u32) -> bool {
        let moves = self.moves(number);
        !moves.is_empty() && self.expectations.as_ref().is_some_and(|all| all.chances[moves.start] > 0.0)
    }

    /// Value iteration, from the positions that were found last. It ignores `max_plies`.
    pub(crate) fn iterate(&self, Expectations { values, chances }: &mut Expectations) {
        let sweeps = (4 * STEP_LIMIT / (1 + self.move_count() as u64)).min(MOST_SWEEPS.into());
        for _ in 0..sweeps {
            let mut change: f64 = 0.0;
            for number in (0..self.position_count() as u32).rev() {
                let (children, chances) = (self.children(number), &chances[self.moves(number)]);
                let after = children.iter().map(|&child| values[child as usize]);
                let value = match chances.first() {
                    None => continue,
                    Some(0.0) => {
                        let own = self.to_move(number).index();
                        let highest = after.clone().map(|value| value[own]).fold(-1.0, f64::max);
                        let mut best =
                            after.clone().find(|value| highest - value[own] <= TOLERANCE).unwrap_or_default();
                        // The slack of a move that only counts as equal must not add up along a game.
                        best[1 - own] -= highest - best[own];
                        best[own] = highest;
                        best
                    }
                    Some(_) => after.zip(chances).fold([0.0; 2], |[first, second], (value, chance)| {
                        [first + chance * value[0], second + chance * value[1]]
                    }),
                };
                let earlier = std::mem::replace(&mut values[number as usize], value);
                change = change.max((value[0] - earlier[0]).abs()).max((value[1] - earlier[1]).abs());
            }
            if change < SETTLED {
                return;
            }
        }
    }

    /// Whether perfect play from each start, cut off at `max_plies`, gives what the values promise.
    pub fn keeps_its_promise(&self, max_plies: u32) -> bool {
        self.starts(max_plies).all(|start| {
            let Some(promised) = start.expectations() else { return true };
            let odds = start.odds(0, |position, chances| chances[position.best() as usize - 1] = 1.0);
            let reached = odds.ok().and_then(|odds| odds.expectations);
            reached
                .is_some_and(|reached| (0..2).all(|seat| (reached[seat] - promised[seat]).abs() <= TOLERANCE))
        })
    }

    /// Counts the distinct positions.
    pub fn census(&self) -> Census {
        let mut census = Census::default();
        for number in 0..self.position_count() as u32 {
            *self.kind(&mut census, number) += 1;
        }
        census
    }

    fn kind<'a>(&self, census: &'a mut Census, number: u32) -> &'a mut u64 {
        if self.is_chance(number) {
            &mut census.chance
        } else if self.children(number).is_empty() {
            &mut census.finals
        } else {
            &mut census.decisions
        }
    }
}

impl GraphPosition<'_> {
    /// Counts the nodes of the tree from here, unless there are more than 64 bits hold, or `max_plies` cuts it off.
    pub fn tree(&self) -> Option<Census> {
        let mut census = Census::default();
        let mut level = std::collections::BTreeMap::from([(self.number, 1u64)]);
        for _ in 0..=self.plies_left {
            for (number, ways) in std::mem::take(&mut level) {
                let count = self.graph.kind(&mut census, number);
                *count = count.checked_add(ways)?;
                for &child in self.graph.children(number) {
                    let count = level.entry(child).or_default();
                    *count = count.checked_add(ways)?;
                }
            }
        }
        level.is_empty().then_some(census)
    }

    /// Each move's worth, if the graph has expectations. Moves within the tolerance of the best are worth as much.
    pub(crate) fn expected_worths(&self) -> Option<impl Iterator<Item = i32> + Clone> {
        let all = self.graph.expectations.as_ref()?;
        let (own, is_chance) = (self.to_move().index(), self.graph.is_chance(self.number));
        let value = move |&child: &u32| if is_chance { 0.0 } else { all.values[child as usize][own] };
        let values = self.graph.children(self.number).iter().map(value);
        let highest = values.clone().fold(-1.0, f64::max);
        let whole = |value: f64| (value * WORTH_OF_A_WIN).round() as i32;
        Some(values.map(move |value| {
            if highest - value > TOLERANCE { whole(value).min(whole(highest) - 1) } else { whole(highest) }
        }))
    }

    /// Pushes probability forward one ply at a time, so that `max_plies` counts exactly.
    pub(crate) fn push_forward(
        &self,
        all: &Expectations,
        opening: u32,
        policy: impl Fn(&Self, &mut [f64]),
    ) -> Result<Odds, TooLarge> {
        let graph = self.graph;
        let mut chances = all.chances.clone();
        let mut is_asked = vec![false; graph.position_count()];
        let (mut reached, mut next) = (vec![0.0; graph.position_count()], vec![0.0; graph.position_count()]);
        reached[self.number as usize] = 1.0;
        let mut front = vec![self.number];
        let mut ends = Vec::new();
        let mut steps = 0;
        for ply in 0..=self.plies_left {
            front.sort_unstable();
            for number in std::mem::take(&mut front) {
                let mass = std::mem::take(&mut reached[number as usize]);
                let position = GraphPosition { graph, number, plies_left: self.plies_left - ply };
                let (moves, children) = (graph.moves(number), graph.children(number));
                if position.move_count() == 0 {
                    // An opening that ends the game is drawn again.
                    if ply > opening || opening == 0 {
                        let result = if children.is_empty() { all.values[number as usize] } else { [0.0; 2] };
                        settle(&mut ends, position.forecast(), result, mass);
                    }
                    continue;
                }
                if !std::mem::replace(&mut is_asked[number as usize], true) && !graph.is_chance(number) {
                    policy(&position, &mut chances[moves.clone()]);
                }
                for (&child, &chance) in children.iter().zip(&chances[moves]) {
                    let share =
                        mass * if ply < opening { 1.0 / f64::from(children.len() as Move) } else { chance };
                    if share > NEGLIGIBLE {
                        if next[child as usize] == 0.0 {
                            front.push(child);
                        }
                        next[child as usize] += share;
                    }
                }
                steps += children.len() as u64;
            }
            if steps > STEP_LIMIT {
                return Err(TooLarge);
            }
            std::mem::swap(&mut reached, &mut next);
        }
        let total: f64 = ends.iter().map(|end| end.chance).sum();
        let mut odds = Odds::default();
        for end in &ends {
            odds.add(end.outcome, end.chance / total);
        }
        let expected = |seat: Seat| ends.iter().map(|end| end.results[seat.index()]).sum::<f64>() / total;
        odds.expectations = Some(Seat::BOTH.map(expected));
        Ok(odds)
    }
}

/// The games with one outcome: their chance, and the sum of their results times their chances.
struct End {
    outcome: Outcome,
    chance: f64,
    results: [f64; 2],
}

fn settle(ends: &mut Vec<End>, outcome: Outcome, result: [f64; 2], chance: f64) {
    let index = ends.iter().position(|end| end.outcome == outcome).unwrap_or_else(|| {
        ends.push(End { outcome, chance: 0.0, results: [0.0; 2] });
        ends.len() - 1
    });
    ends[index].chance += chance;
    for (sum, result) in ends[index].results.iter_mut().zip(result) {
        *sum += chance * result;
    }
}
