//! Goes through finished games with the solver, and marks every move.

use std::borrow::Cow;

use umatobi_sdk::{Move, Outcome, Seat};
use umatobi_solver::{Mark, Solver};

use crate::arena::GameSetup;
use crate::games::{Deal, Dealer, Hosted, Record};

/// Deals and solves the rounds of one event.
pub struct Examiner<'a, G: Hosted> {
    dealer: Dealer<'a, G>,
    /// The solver of every round, if one serves them all.
    shared: Option<Solver<G>>,
    varies: bool,
}

/// A round's deal with its solution.
pub struct Round<'a, G: Hosted> {
    pub number: u32,
    pub deal: Deal<G>,
    pub solver: Cow<'a, Solver<G>>,
}

/// A move of a bot's, with the position that it was played in.
#[derive(Clone, Debug)]
pub struct Ply<G> {
    /// From 0, the opening included.
    pub index: usize,
    pub position: G,
    pub choice: Move,
    pub mark: Mark,
}

/// Decisions, and the mistakes among them. A forfeit is one of each.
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

    /// `None` without decisions.
    pub fn share(self) -> Option<f64> {
        (self.decisions > 0).then(|| (self.decisions - self.mistakes) as f64 / self.decisions as f64)
    }
}

/// What the solver makes of a whole game.
pub struct Judged<G> {
    pub last_position: G,
    /// By seat.
    pub accuracy: [Accuracy; 2],
    /// By seat, the last of its costliest moves: the cost, above 16 bits for its place in the record.
    /// One number is compared without a branch, which counts at millions of games a second.
    pub(super) costliest: [u64; 2],
}

impl<'a, G: Hosted> Examiner<'a, G> {
    pub fn new(event: &'a GameSetup) -> Self {
        let (spec, dealer) = (&event.spec, Dealer::new(&event.spec, &event.seed, &event.label));
        let one_start = !G::DEALT || !spec.draws_rows() || !spec.varies();
        Examiner {
            shared: one_start.then(|| Solver::new(&dealer.deal(1).start)),
            dealer,
            varies: spec.varies(),
        }
    }

    pub fn round(&self, number: u32) -> Round<'_, G> {
        let deal = self.dealer.deal(number);
        let solver = self.shared.as_ref().map_or_else(|| Cow::Owned(Solver::new(&deal.start)), Cow::Borrowed);
        Round { number, deal, solver }
    }

    /// Like [`round`](Self::round), but reuses the one in `latest` where that will do.
    #[inline]
    pub fn advance<'s, 'l>(&'s self, latest: &'l mut Option<Round<'s, G>>, number: u32) -> &'l Round<'s, G> {
        latest.take_if(|round| self.varies && round.number != number);
        let round = latest.get_or_insert_with(|| self.round(number));
        round.number = number;
        round
    }
}

impl<G: Hosted> Round<'_, G> {
    /// How the round ends if both play perfectly from where the bots take over.
    pub fn forecast(&self) -> Outcome {
        self.solver.forecast(&self.deal.position)
    }

    /// `None` if the record is not a game that this round allows.
    #[inline]
    pub fn judge(&self, record: Record) -> Option<Judged<G>> {
        let mut position = self.deal.position.clone();
        let (mut decisions, mut mistakes, mut costliest) = ([0; 2], [0; 2], [0; 2]);
        for (place, choice) in (0..).zip(record.moves.iter().map(|&choice| Move::from(choice))) {
            if !position.is_legal(choice) {
                return None;
            }
            let (mark, seat) = (self.solver.mark(&position, choice), position.to_move().index());
            decisions[seat] += u64::from(mark.decision);
            mistakes[seat] += u64::from(mark.is_mistake());
            costliest[seat] = u64::max(costliest[seat], (mark.cost as u64) << 16 | place);
            position.play(choice);
        }
        match (record.ending.is_forfeit(), record.outcome) {
            (false, outcome) if position.outcome() == Some(outcome) => {}
            (true, Outcome::Win(winner)) if !position.is_over() => {
                decisions[winner.other().index()] += 1;
                mistakes[winner.other().index()] += 1;
            }
            _ => return None,
        }
        let accuracy = Seat::BOTH
            .map(|seat| Accuracy { decisions: decisions[seat.index()], mistakes: mistakes[seat.index()] });
        Some(Judged { last_position: position, accuracy, costliest })
    }

    /// The bots' moves one by one, up to the first that is not legal.
    pub fn plies(&self, moves: &[u8]) -> impl Iterator<Item = Ply<G>> {
        let mut position = self.deal.position.clone();
        (self.deal.opening.len()..).zip(moves).map_while(move |(index, &choice)| {
            let choice = Some(choice.into()).filter(|&choice| position.is_legal(choice))?;
            let ply =
                Ply { index, mark: self.solver.mark(&position, choice), position: position.clone(), choice };
            position.play(choice);
            Some(ply)
        })
    }
}
