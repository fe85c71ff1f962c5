//! The exact chances of each outcome, found by pushing probability forward through a game.
//!
//! Positions that differ only in their points are handled together, which is what keeps a long
//! row of stones cheap.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;

use umatobi_sdk::{Game, Outcome, Seat};

use crate::{Solvable, Solver};

/// In steps of one multiplication and addition: a few seconds at most.
pub(crate) const STEP_LIMIT: u64 = 2_000_000_000;

/// What it costs to play a move and look up where it leads.
const STEPS_PER_MOVE: u64 = 100;

/// A player whose chances depend on the position, but not on the points so far.
pub trait Policy<G: Solvable> {
    /// Puts the probability of move `k` in `chances[k - 1]`. They start at zero.
    fn chances(&self, solver: &Solver<G>, position: &G, chances: &mut [f64]);
}

struct Perfect;

impl<G: Solvable> Policy<G> for Perfect {
    fn chances(&self, solver: &Solver<G>, position: &G, chances: &mut [f64]) {
        chances[solver.best(position) as usize - 1] = 1.0;
    }
}

/// The probability of each outcome.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Odds {
    wins: [f64; 2],
    draw: f64,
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
pub struct TooLarge {
    pub steps: u64,
}

impl fmt::Display for TooLarge {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [steps, limit] = [self.steps, STEP_LIMIT].map(|steps| steps.div_ceil(1_000_000));
        write!(f, "exact odds could take {steps} million steps, and the limit is {limit} million")
    }
}

impl std::error::Error for TooLarge {}

impl<G: Solvable> Solver<G> {
    /// The odds when `opening` evenly random plies follow `start`, and then the players, given by
    /// seat, take over. For one fixed opening, start after it and pass 0.
    pub fn odds(&self, start: &G, opening: u32, players: [&dyn Policy<G>; 2]) -> Result<Odds, TooLarge> {
        let steps = most_steps(start, opening);
        if steps > STEP_LIMIT {
            return Err(TooLarge { steps });
        }
        // Every move leads to a later key, so the first entry has all the probability it will get.
        let key = |opened: u32, position: &G| (opened, position.stage(), position.to_move());
        let certain = Spread { lowest: first_score(start), chances: vec![1.0] };
        let mut waiting = BTreeMap::from([(key(0, start), (start.clone(), certain))]);
        let (mut odds, mut chances) = (Odds::default(), Vec::new());

        while let Some(((opened, ..), (position, spread))) = waiting.pop_first() {
            if let Some(outcome) = position.outcome() {
                spread.settle(outcome, position.scores(), &mut odds);
                continue;
            }
            chances.clear();
            chances.resize(position.move_count() as usize, 0.0);
            if opened < opening {
                chances.fill(1.0 / f64::from(position.move_count()));
            } else {
                players[position.to_move().index()].chances(self, &position, &mut chances);
            }
            for (choice, &chance) in position.legal_moves().zip(&chances).filter(|(_, chance)| **chance > 0.0)
            {
                let next = position.after(choice);
                let gained = first_score(&next) - first_score(&position);
                let entry = waiting.entry(key(opening.min(opened + 1), &next));
                entry.or_insert((next, Spread::default())).1.add(&spread, gained, chance);
            }
        }
        Ok(odds)
    }

    /// The odds of perfect play after a random opening. Its `loss` is the chance that a seat
    /// starts lost.
    pub fn perfect_odds(&self, start: &G, opening: u32) -> Result<Odds, TooLarge> {
        self.odds(start, opening, [&Perfect, &Perfect])
    }
}

fn most_steps<G: Solvable>(start: &G, opening: u32) -> u64 {
    let moves = u64::from(start.move_count());
    let in_opening = (0..opening).map(|plies| start.stages_within(plies).min(moves.saturating_pow(plies)));
    let visits = in_opening.sum::<u64>() + 2 * start.stages_within(u32::MAX);
    visits.saturating_mul(moves * (STEPS_PER_MOVE + start.points_at_stake()))
}

fn first_score(position: &impl Game) -> i32 {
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
