//! What perfect play makes of a position or of a whole game, written once for every solved position.

use umatobi_agents::Builtin;
use umatobi_sdk::{Move, Outcome, Seat};
use umatobi_solver::{Mark, Odds, Solved, worth_for};
use umatobi_system::{Error, Result};

use crate::marks::GameMarks;
use crate::record::Record;

/// What perfect play makes of one position.
pub struct Solution {
    /// How the game ends if both play perfectly from here.
    pub forecast: Outcome,
    /// How far ahead the first seat ends then: in points, or else 1, 0 or -1.
    pub lead: i32,
    pub counts_points: bool,
    /// The move of perfect play, or 0 once the game is over.
    pub best: Move,
    /// Each move's value for the mover. `GameFacts::worth_meaning` says in what unit.
    worths: Vec<i32>,
}

impl Solution {
    pub(crate) fn of(position: &impl Solved) -> Solution {
        Solution {
            forecast: position.forecast(),
            lead: lead(position.clone()),
            counts_points: position.scores().is_some(),
            best: if position.outcome().is_none() { position.best() } else { 0 },
            worths: position.legal_moves().map(|choice| position.worth(choice)).collect(),
        }
    }

    pub fn worth(&self, choice: Move) -> i32 {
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
    marks.forecast = Some(forecast);
    marks.scores = position.scores().or(record.scores);
    marks.end(record, position.outcome())
}

/// See `Rules::losing_move`.
pub(crate) fn losing_move(mut position: impl Solved, record: Record) -> Option<usize> {
    let mut losing = None;
    for (ply, &choice) in record.moves.iter().enumerate() {
        if position.forecast() != record.outcome {
            losing = Some(ply);
        }
        position = position.follow(&[choice])?;
    }
    losing
}
