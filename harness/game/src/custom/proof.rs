//! Proves what it can about the moves of one game that is too large to solve. The search counts
//! positions and never time, so the same game always gets the same marks.

use umatobi_sdk::{Move, Outcome, Seat};
use umatobi_solver::worth_for;
use umatobi_system::Result;

use super::engine::Engine;
use super::explore::reach;
use super::process::{GameProcess, Line};
use crate::marks::{Proof, ProvedMistake};
use crate::rules::Status;

/// One game's search may look at this many times the positions of one move's.
const MOVES_PER_GAME: usize = 8;
/// A move about whose result nothing is known yet gets this much less effort. That is enough to find
/// the short wins from which longer proofs start.
const GLANCE: usize = 100;

/// The least and the most that a position is proved to be worth to one seat, each as 1, 0 or -1.
#[derive(Clone, Copy, PartialEq)]
struct Bounds {
    low: i32,
    high: i32,
}

const UNKNOWN: Bounds = Bounds { low: -1, high: 1 };

impl Bounds {
    fn exactly(worth: i32) -> Bounds {
        Bounds { low: worth, high: worth }
    }

    fn is_exact(self) -> bool {
        self.low == self.high
    }

    /// Turns bounds for the first seat into those for this one, and back.
    fn for_seat(self, seat: Seat) -> Bounds {
        if seat == Seat::First { self } else { Bounds { low: -self.high, high: -self.low } }
    }

    /// Combines two moves, of which `pick` takes the worth that their player prefers.
    fn either(self, other: Bounds, pick: fn(i32, i32) -> i32) -> Bounds {
        Bounds { low: pick(self.low, other.low), high: pick(self.high, other.high) }
    }

    /// Combines two proofs about one position.
    fn both(self, other: Bounds) -> Bounds {
        Bounds { low: self.low.max(other.low), high: self.high.min(other.high) }
    }
}

/// Gives a proof for each move of a line. It works back from the end, so that what is proved about a
/// position also counts for the move before it. `effort` is the most positions for one move.
pub(super) fn prove(game: &Engine, line: &Line, effort: usize) -> Result<Vec<Proof>> {
    let process = &mut *game.borrow()?;
    // The position after each number of plies goes in the slot of that number.
    let mut statuses = vec![reach(process, 0, &Line { deal: line.deal, moves: Vec::new() })?];
    for (ply, &choice) in line.moves.iter().enumerate() {
        process.after(ply + 1, ply, choice);
    }
    process.run(|reply| {
        line.moves.iter().try_for_each(|_| reply.played().map(|(status, _)| statuses.push(status)))
    })?;

    let mut proofs = vec![Proof::default(); line.moves.len()];
    let mut total = MOVES_PER_GAME * effort;
    let last = statuses[line.moves.len()].within(line.moves.len(), game.max_plies);
    let mut later = last.outcome.map_or(UNKNOWN, |outcome| Bounds::exactly(worth_for(Seat::First, outcome)));
    for (ply, &choice) in line.moves.iter().enumerate().rev() {
        let status = statuses[ply];
        let wanted = if later == UNKNOWN { effort / GLANCE } else { effort };
        let budget = wanted.max(status.move_count as usize).min(total);
        let mut search = Search { process, max_plies: game.max_plies, seat: status.to_move, budget };
        let node = Node { slot: ply, ply, status };
        let moves = search.moves(node, choice, later.for_seat(status.to_move))?;
        total -= budget - search.budget;
        proofs[ply] = judge(&moves, choice, status.to_move);
        let bounds = moves.iter().map(|found| found.bounds).reduce(|a, b| a.either(b, i32::max));
        later = bounds.unwrap_or(UNKNOWN).for_seat(status.to_move);
    }
    Ok(proofs)
}

/// What is proved about one move, for its player.
#[derive(Clone, Copy)]
struct MoveProof {
    bounds: Bounds,
    /// How many plies deep the search was that last narrowed the bounds.
    plies: u32,
}

fn judge(moves: &[MoveProof], choice: Move, seat: Seat) -> Proof {
    let played = moves[choice as usize - 1].bounds;
    let best = (1..).zip(moves).min_by_key(|(_, found)| (-found.bounds.low, found.plies));
    let mistake = best.filter(|(_, best)| best.bounds.low > played.high).map(|(better, best)| {
        ProvedMistake { better, wins_within: (best.bounds.low == 1).then_some(best.plies) }
    });
    let outcomes = [Outcome::Win(seat.other()), Outcome::Draw, Outcome::Win(seat)];
    Proof {
        forecast: played.is_exact().then(|| outcomes[(played.low + 1) as usize]),
        is_best: moves.iter().all(|other| other.bounds.high <= played.low)
            && moves.iter().any(|other| other.bounds != played),
        mistake,
    }
}

/// A position in a slot. The slots above it are free.
#[derive(Clone, Copy)]
struct Node {
    slot: usize,
    ply: usize,
    status: Status,
}

/// Bounds are for `seat` throughout, as the players need not alternate.
struct Search<'a> {
    process: &'a mut GameProcess,
    max_plies: u32,
    seat: Seat,
    /// How many more positions it may look at.
    budget: usize,
}

impl Search<'_> {
    /// Searches every move deeper and deeper, until the played one is proved to be best or a mistake.
    fn moves(&mut self, node: Node, choice: Move, known: Bounds) -> Result<Vec<MoveProof>> {
        let played = choice as usize - 1;
        let mut moves = vec![MoveProof { bounds: UNKNOWN, plies: 0 }; node.status.move_count as usize];
        moves[played].bounds = known;
        let children = self.children(node, node.slot + 1)?;
        let free = node.slot + 1 + children.len();
        for depth in 0.. {
            let budget = self.budget;
            for (found, &child) in
                moves.iter_mut().zip(&children).filter(|(found, _)| !found.bounds.is_exact())
            {
                let bounds = found.bounds.both(self.bounds(child, free, depth)?);
                if bounds != found.bounds {
                    *found = MoveProof { bounds, plies: depth + 1 };
                }
            }
            let Bounds { low, high } = moves[played].bounds;
            let is_settled = moves.iter().any(|other| other.bounds.low > high)
                || moves.iter().all(|other| other.bounds.high <= low);
            // A depth that looked at nothing has run out of positions or of budget.
            if is_settled || depth > 0 && self.budget == budget {
                break;
            }
        }
        Ok(moves)
    }

    fn bounds(&mut self, node: Node, free: usize, depth: u32) -> Result<Bounds> {
        if let Some(outcome) = node.status.outcome {
            return Ok(Bounds::exactly(worth_for(self.seat, outcome)));
        }
        let mut children = if depth == 0 { Vec::new() } else { self.children(node, free)? };
        if children.is_empty() {
            return Ok(UNKNOWN);
        }
        let free = free + children.len();
        // A move that ends the game costs nothing to look at, and may settle the matter.
        children.sort_by_key(|child| child.status.outcome.is_none());
        let (goal, pick): (i32, fn(i32, i32) -> i32) =
            if node.status.to_move == self.seat { (1, i32::max) } else { (-1, i32::min) };
        let mut bounds = Bounds::exactly(-goal);
        for child in children {
            bounds = bounds.either(self.bounds(child, free, depth - 1)?, pick);
            if bounds == Bounds::exactly(goal) {
                break;
            }
        }
        Ok(bounds)
    }

    /// Plays every move into the slots from `free` on. It gives none if they would pass the budget.
    fn children(&mut self, node: Node, free: usize) -> Result<Vec<Node>> {
        let Some(budget) = self.budget.checked_sub(node.status.move_count as usize) else {
            return Ok(Vec::new());
        };
        self.budget = budget;
        let slots = free..free + node.status.move_count as usize;
        for (slot, choice) in slots.clone().zip(1..) {
            self.process.after(slot, node.slot, choice);
        }
        let ply = node.ply + 1;
        let child = |slot, status: Status| Node { slot, ply, status: status.within(ply, self.max_plies) };
        self.process.run(|reply| slots.map(|slot| Ok(child(slot, reply.played()?.0))).collect())
    }
}
