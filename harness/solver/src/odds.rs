//! The exact chances of each outcome, found by pushing probability forward through a game.
//!
//! Positions that differ only in their points are handled together, which is what keeps a long
//! row of stones cheap.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;

use umatobi_sdk::{Outcome, Seat};

use crate::Solved;

/// In steps of one multiplication and addition: a few seconds at most.
pub(crate) const STEP_LIMIT: u64 = 2_000_000_000;

/// The least that it costs to weigh one move and follow it.
const STEPS_PER_MOVE: u64 = 5;

/// The probability of each outcome.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Odds {
    wins: [f64; 2],
    draw: f64,
    /// In a game with chance or payoffs, what each seat expects, from -1 to 1.
    pub expectations: Option<[f64; 2]>,
}

impl Odds {
    pub fn win(self, seat: Seat) -> f64 {
        self.wins[seat.index()]
    }

    pub fn draw(self) -> f64 {
        self.draw
    }

    pub fn loss(self, seat: Seat) -> f64 {
        self.win(seat.other())
    }

    pub fn of(self, outcome: Outcome) -> f64 {
        match outcome {
            Outcome::Win(seat) => self.win(seat),
            Outcome::Draw => self.draw,
        }
    }

    pub(crate) fn add(&mut self, outcome: Outcome, chance: f64) {
        match outcome {
            Outcome::Win(seat) => self.wins[seat.index()] += chance,
            Outcome::Draw => self.draw += chance,
        }
    }
}

/// The odds could take more steps than the limit allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooLarge;

impl fmt::Display for TooLarge {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "exact odds could take too many steps, as the limit is {} million", STEP_LIMIT / 1_000_000)
    }
}

impl std::error::Error for TooLarge {}

impl Odds {
    /// The odds when `opening` evenly random plies follow `start`, which are drawn again if they end the
    /// game. From then on `policy` puts the probability of move `k` in `chances[k - 1]`, which start at zero.
    /// It must not depend on the points so far.
    pub fn after<P: Solved>(
        start: &P,
        opening: u32,
        policy: impl Fn(&P, &mut [f64]),
    ) -> Result<Odds, TooLarge> {
        if start.most_steps(opening) > STEP_LIMIT {
            return Err(TooLarge);
        }
        let mut frontier = Frontier { stages: BTreeMap::new(), spare: Vec::new() };
        *frontier.spread(0, start.clone()) = Spread { lowest: first_score(start), chances: vec![1.0] };
        let (mut odds, mut chances, mut steps, mut is_redrawn) = (Odds::default(), Vec::new(), 0, false);

        // Every move leads to a later stage, so the first has all the probability that it will get.
        while let Some(((opened, _), mut stage)) = frontier.stages.pop_first() {
            for (position, spread) in stage.positions.drain(..) {
                stage.indices[position.stage().1] = None;
                if let Some(outcome) = position.outcome() {
                    spread.settle(outcome, position.scores(), &mut odds);
                    continue;
                }
                chances.clear();
                chances.resize(position.move_count() as usize, 0.0);
                if opened < opening {
                    chances.fill(1.0 / f64::from(position.move_count()));
                } else {
                    policy(&position, &mut chances);
                }
                for (choice, &chance) in (1..).zip(&chances).filter(|(_, chance)| **chance > 0.0) {
                    let next = position.after(choice);
                    let gained = first_score(&next) - first_score(&position);
                    if opened < opening && next.outcome().is_some() {
                        is_redrawn = true;
                    } else {
                        frontier.spread(opening.min(opened + 1), next).add(&spread, gained, chance);
                    }
                }
                steps += STEPS_PER_MOVE * chances.len() as u64;
            }
            if steps > STEP_LIMIT {
                return Err(TooLarge);
            }
            frontier.spare.push(stage);
        }
        let total = if is_redrawn { odds.wins[0] + odds.wins[1] + odds.draw } else { 1.0 };
        let share = |chance: f64| if chance == 0.0 { 0.0 } else { chance / total };
        Ok(Odds { wins: odds.wins.map(share), draw: share(odds.draw), expectations: None })
    }
}

/// The positions that have been reached and not yet left, by the plies of the opening and by stage.
struct Frontier<P> {
    stages: BTreeMap<(u32, u64), Stage<P>>,
    /// Emptied stages, whose indices would take long to make anew.
    spare: Vec<Stage<P>>,
}

struct Stage<P> {
    positions: Vec<(P, Spread)>,
    /// For each number within the stage, where it is among the positions.
    indices: Vec<Option<u32>>,
}

impl<P: Solved> Frontier<P> {
    fn spread(&mut self, opened: u32, position: P) -> &mut Spread {
        let (stage, number) = position.stage();
        let empty = || self.spare.pop().unwrap_or(Stage { positions: Vec::new(), indices: Vec::new() });
        let Stage { positions, indices } = self.stages.entry((opened, stage)).or_insert_with(empty);
        indices.resize(indices.len().max(number + 1), None);
        let index = *indices[number].get_or_insert_with(|| {
            positions.push((position, Spread::default()));
            positions.len() as u32 - 1
        });
        &mut positions[index as usize].1
    }
}

fn first_score(position: &impl Solved) -> i32 {
    position.scores().map_or(0, |[first, _]| first)
}

/// The chance of reaching a stage with each score of the first player, from `lowest` up.
#[derive(Default)]
struct Spread {
    lowest: i32,
    chances: Vec<f64>,
}

impl Spread {
    /// Adds those who come from `earlier` by a move with this chance and gain.
    #[inline]
    fn add(&mut self, earlier: &Spread, gained: i32, chance: f64) {
        let lowest = earlier.lowest + gained;
        if self.chances.is_empty() {
            self.lowest = lowest;
        } else if lowest < self.lowest {
            self.chances.splice(..0, (lowest..self.lowest).map(|_| 0.0));
            self.lowest = lowest;
        }
        let offset = (lowest - self.lowest) as usize;
        self.chances.resize(self.chances.len().max(offset + earlier.chances.len()), 0.0);
        for (sum, reached) in self.chances[offset..].iter_mut().zip(&earlier.chances) {
            *sum += reached * chance;
        }
    }

    /// Counts a final stage, given how one of its positions ended. Points decide, if there are any.
    fn settle(&self, outcome: Outcome, scores: Option<[i32; 2]>, odds: &mut Odds) {
        for (score, &chance) in (self.lowest..).zip(&self.chances) {
            let outcome = match scores.map(|[first, second]| score.cmp(&(first + second - score))) {
                Some(Ordering::Greater) => Outcome::Win(Seat::First),
                Some(Ordering::Less) => Outcome::Win(Seat::Second),
                Some(Ordering::Equal) => Outcome::Draw,
                None => outcome,
            };
            odds.add(outcome, chance);
        }
    }
}
