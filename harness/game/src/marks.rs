//! How the moves of a finished game compare with perfect play.

use umatobi_sdk::{Move, Outcome, Seat};
use umatobi_solver::Mark;

use crate::record::Record;

/// The moves where the choice mattered, and the mistakes among them. A forfeit is one of each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Accuracy {
    pub decisions: u64,
    pub mistakes: u64,
}

impl Accuracy {
    pub fn add(&mut self, other: Accuracy) {
        self.decisions += other.decisions;
        self.mistakes += other.mistakes;
    }

    /// The share of the decisions without a mistake, if there were any decisions.
    pub fn share(self) -> Option<f64> {
        (self.decisions > 0).then(|| (self.decisions - self.mistakes) as f64 / self.decisions as f64)
    }
}

/// The marks of one game. In a game that is not solved, they are all empty.
#[derive(Clone, Copy, Debug, Default)]
pub struct GameMarks {
    pub is_marked: bool,
    /// How the deal ends if both play perfectly, unless chance or payoffs make that a matter of degree.
    pub forecast: Option<Outcome>,
    /// The points at the end by seat, in a game that has points.
    pub scores: Option<[i32; 2]>,
    /// The accuracy of each seat.
    pub accuracy: [Accuracy; 2],
    /// Each seat's costliest move, as its cost above 16 bits for its ply. One number can be
    /// compared without a branch, which counts at millions of games a second.
    costliest: [u64; 2],
}

impl GameMarks {
    pub fn unsolved(scores: Option<[i32; 2]>) -> GameMarks {
        GameMarks { scores, ..GameMarks::default() }
    }

    /// Adds the mark of the move at this ply of the game's record.
    #[inline]
    pub fn add(&mut self, seat: Seat, ply: usize, mark: Mark) {
        let (decisions, mistakes) = (mark.decision.into(), mark.is_mistake().into());
        self.accuracy[seat.index()].add(Accuracy { decisions, mistakes });
        let costliest = &mut self.costliest[seat.index()];
        *costliest = u64::max(*costliest, (mark.cost as u64) << 16 | ply as u64);
    }

    /// Counts a forfeit. Returns `None` if the record does not end as its last position, whose
    /// `outcome` is given, says that it must.
    #[inline]
    pub fn end(mut self, record: Record, outcome: Option<Outcome>) -> Option<GameMarks> {
        match (record.ending.is_forfeit(), record.outcome) {
            (false, recorded) if outcome == Some(recorded) => {}
            (true, Outcome::Win(winner)) if outcome.is_none() => {
                self.accuracy[winner.other().index()].add(Accuracy { decisions: 1, mistakes: 1 });
            }
            _ => return None,
        }
        Some(self)
    }

    /// The cost and the place of the last of a seat's costliest moves.
    #[inline]
    pub fn costliest(&self, seat: Seat) -> (u64, usize) {
        let packed = self.costliest[seat.index()];
        (packed >> 16, usize::from(packed as u16))
    }
}

/// What a search has proved about one move of a game that is not solved.
#[derive(Clone, Copy, Debug, Default)]
pub struct Proof {
    /// How the game ends with perfect play after the move.
    pub forecast: Option<Outcome>,
    /// Whether no move is better, where the moves are not all known to be alike.
    pub is_best: bool,
    pub mistake: Option<ProvedMistake>,
}

#[derive(Clone, Copy, Debug)]
pub struct ProvedMistake {
    pub better: Move,
    /// The plies in which that move wins by force. If it is not proved to win, it holds a draw, and the
    /// played move loses.
    pub wins_within: Option<u32>,
}

impl Proof {
    /// The most positions to search for one move: in a game that is shown alone, and in one of many.
    pub const THOROUGH: usize = 5000;
    pub const QUICK: usize = 400;
}
