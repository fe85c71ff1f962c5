//! What perfect play makes of a position or of a whole game, written once for every solved position.

use umatobi_agents::Builtin;
use umatobi_sdk::{Move, Outcome, Seat};
use umatobi_solver::{Mark, Odds, Solved, WORTH_OF_A_WIN, worth_for};
use umatobi_system::{Error, Result};

use crate::marks::GameMarks;
use crate::record::Record;

/// How a game ends if both play perfectly.
#[derive(Clone, Copy, PartialEq)]
pub enum Forecast {
    Outcome(Outcome),
    /// Each seat's chance to win, in which a draw counts as a half.
    Chances([f64; 2]),
    /// The payoff that each seat can expect.
    Payoffs([f64; 2]),
}

impl Forecast {
    pub(crate) fn of(position: &impl Solved, payoff_range: Option<[f64; 2]>) -> Forecast {
        match (position.expectations(), payoff_range) {
            (None, _) => Forecast::Outcome(position.forecast()),
            (Some(expected), None) => Forecast::Chances(expected.map(|own| within([0.0, 1.0], own))),
            (Some(expected), Some(range)) => Forecast::Payoffs(expected.map(|own| within(range, own))),
        }
    }
}

/// Scales a result from between -1 and 1 to a range.
pub(crate) fn within([low, high]: [f64; 2], result: f64) -> f64 {
    low + (high - low) * (1.0 + result) / 2.0
}

/// What perfect play makes of one position.
pub struct Solution {
    pub forecast: Forecast,
    /// How far ahead the first seat ends then: in points, in thousandths of a chance or a payoff, or else 1, 0 or -1.
    pub lead: i32,
    pub counts_points: bool,
    /// The move of perfect play, or 0 once the game is over.
    pub best: Move,
    /// Each move's value for the mover, as the solver counts it.
    worths: Vec<i32>,
    payoff_range: Option<[f64; 2]>,
}

impl Solution {
    pub(crate) fn of(position: &impl Solved, payoff_range: Option<[f64; 2]>) -> Solution {
        let forecast = Forecast::of(position, payoff_range);
        Solution {
            forecast,
            lead: match forecast {
                Forecast::Outcome(_) => lead(position.clone()),
                Forecast::Chances([first, second]) | Forecast::Payoffs([first, second]) => {
                    (1000.0 * (first - second)).round() as i32
                }
            },
            counts_points: position.scores().is_some(),
            best: if position.outcome().is_none() { position.best() } else { 0 },
            worths: position.legal_moves().map(|choice| position.worth(choice)).collect(),
            payoff_range,
        }
    }

    /// A move's value for the mover. `GameFacts::worth_meaning` says in what unit.
    pub fn value(&self, choice: Move) -> f64 {
        let worth = f64::from(self.worth(choice));
        match self.forecast {
            Forecast::Outcome(_) => worth,
            _ => within(self.payoff_range.unwrap_or([0.0, 1.0]), worth / WORTH_OF_A_WIN),
        }
    }

    fn worth(&self, choice: Move) -> i32 {
        self.worths[choice as usize - 1]
    }

    pub fn mark(&self, choice: Move) -> Mark {
        let highest = self.worth(self.best);
        Mark {
            decision: self.worths.iter().any(|&worth| worth < highest),
            cost: highest - self.worth(choice),
        }
    }
}

fn lead(mut position: impl Solved) -> i32 {
    let Some(mut scores) = position.scores() else { return worth_for(Seat::First, position.forecast()) };
    // The worth of each player's next move is all that they still collect.
    for _ in Seat::BOTH {
        if position.outcome().is_none() {
            let best = position.best();
            scores[position.to_move().index()] += position.worth(best);
            position.play(best);
        }
    }
    scores[0] - scores[1]
}

/// See `Position::odds`.
pub(crate) fn odds(position: Option<impl Solved>, opening: u32, agents: [Builtin; 2]) -> Result<Odds> {
    let remedy = "choose a smaller game or a shorter opening, or estimate the odds with `umatobi run`";
    Builtin::odds(agents, &position.ok_or_else(unsolved)?, opening)
        .map_err(|too_large| Error::input(format!("{too_large}; {remedy}")))
}

pub(crate) fn unsolved() -> Error {
    Error::input("this game is not solved; measure its bots with `umatobi compare` or `umatobi run`")
}

/// Marks a game from the end of its opening. Returns `None` if its record breaks the rules.
#[inline]
pub(crate) fn mark(mut position: impl Solved, forecast: Outcome, record: Record) -> Option<GameMarks> {
    let mut marks = GameMarks::default();
    for (ply, &choice) in record.moves.iter().enumerate() {
        if !position.legal_moves().contains(&choice) {
            return None;
        }
        marks.add(position.to_move(), ply, position.mark(choice));
        position.play(choice);
    }
    marks.forecast = position.expectations().is_none().then_some(forecast);
    marks.is_marked = true;
    marks.scores = position.scores().or(record.scores);
    marks.end(record, position.outcome())
}

/// See `Rules::losing_move`.
pub(crate) fn losing_move(mut position: impl Solved, record: Record) -> Option<usize> {
    // With chance, no move loses for good.
    position.expectations().is_none().then_some(())?;
    let mut losing = None;
    for (ply, &choice) in record.moves.iter().enumerate() {
        if position.forecast() != record.outcome {
            losing = Some(ply);
        }
        position = position.follow(&[choice])?;
    }
    losing
}
