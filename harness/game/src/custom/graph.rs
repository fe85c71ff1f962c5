//! Finds every position of a custom game, unless there are too many.

use std::collections::{HashSet, VecDeque};

use umatobi_sdk::{Move, Seat};
use umatobi_solver::{Graph, worth_for};
use umatobi_system::{Digest, Result};

use super::engine::Engine;
use super::explore::{BATCH, UNEQUAL, playouts, reach};
use super::process::{GameProcess, Line};
use super::reply::Reply;
use super::{size, wire};
use crate::rules::Status;

/// A game may have this many moves for each position of its budget.
pub const MOVES_PER_POSITION: usize = 20;
/// How many positions and random games `probe` looks at.
const PROBED_POSITIONS: usize = 3000;
const PROBED_GAMES: usize = 20;

/// Gives the whole graph from the starts of these deals, unless it passes the game's budget. Most large
/// games are ruled out quickly, by more and more random games. `advance` is told of the progress.
pub fn within_budget(game: &Engine, deals: &[u64], advance: &dyn Fn(u64)) -> Result<Option<Graph>> {
    let budget = game.budget();
    let lines: Vec<Line> = deals.iter().map(|&deal| Line { deal, moves: Vec::new() }).collect();
    if let Some(small) = walk(game, &lines, 2000, advance)? {
        return Ok(Some(small.graph));
    }
    let mut process = game.start(true)?;
    let mut sample = Vec::new();
    while sample.len() * game.longest as usize <= budget / 20 {
        let more: Vec<Line> =
            lines.iter().cycle().skip(sample.len()).take(100 + sample.len() / 4).cloned().collect();
        sample.extend(playouts(&mut process, &more, game.max_plies, sample.len() as u64, advance)?);
        if size::least_positions(&sample) > budget as u64 {
            return Ok(None);
        }
    }
    drop(process);
    Ok(walk(game, &lines, budget, advance)?.map(|walk| walk.graph))
}

/// Gives the graph of a small game with secrets, and the number of views in which a seat has a move to make.
pub fn with_views(game: &Engine, line: &Line, most: usize) -> Result<Option<(Graph, usize)>> {
    let walked = walk(game, std::slice::from_ref(line), most, &|_| {})?;
    Ok(walked.map(|walk| (walk.graph, walk.views.len())))
}

/// Looks for a fault of the game's near the end of a line, where a bot's look-ahead may have met one.
pub(super) fn probe(game: &Engine, line: &Line) -> Result<()> {
    walk(game, std::slice::from_ref(line), PROBED_POSITIONS, &|_| {})?;
    playouts(&mut game.start(true)?, &vec![line.clone(); PROBED_GAMES], game.max_plies, 1, &|_| {}).map(drop)
}

/// Visits the positions from the ends of these lines, which are equally long, nearest first. Returns
/// `None` if there are more than `most`, or if they do not fit the memory of the game's process.
fn walk<'a>(
    game: &'a Engine,
    lines: &'a [Line],
    most: usize,
    advance: &dyn Fn(u64),
) -> Result<Option<Walk<'a>>> {
    let (statuses, starts, views) = Default::default();
    let mut walk = Walk { game, lines, graph: Graph::default(), statuses, starts, views };
    // A new process numbers the positions in the order that they are found here.
    let mut process = game.start(true)?;
    for line in lines {
        let status = reach(&mut process, 0, line)?;
        process.ask(wire::IDENTIFY, 0);
        let number = process.run(|reply| reply.identity())?;
        if !walk.note(number, status) {
            return Err(process.fault(0, "__eq__", UNEQUAL));
        }
        walk.starts.push(number);
    }

    for ply in lines[0].moves.len() as u32.. {
        let mut waiting = walk.graph.position_count()..walk.statuses.len();
        if waiting.is_empty() {
            break;
        }
        // No game goes on from a position that takes `max_plies` to reach.
        if ply == game.max_plies {
            for status in &mut walk.statuses[waiting.clone()] {
                (status.move_count, status.is_chance) = (0, false);
            }
        }
        while !waiting.is_empty() {
            let mut moves = 0;
            let has_room = |number: &usize| {
                let has_room = moves < BATCH;
                moves += walk.statuses[*number].move_count as usize;
                has_room
            };
            let end = waiting.start + waiting.clone().take_while(has_room).count();
            let known = walk.statuses.len();
            match walk.expand(&mut process, waiting.start..end) {
                Err(_) if process.is_out_of_memory() => return Ok(None),
                Err(error) => return Err(walk.retrace(waiting.start..end).err().unwrap_or(error)),
                Ok(()) => waiting.start = end,
            }
            advance((walk.statuses.len() - known) as u64);
            if walk.statuses.len() > most || walk.graph.move_count() > MOVES_PER_POSITION * most {
                return Ok(None);
            }
        }
    }
    if game.dealt {
        walk.graph.set_starts(lines.iter().map(|line| line.deal).zip(walk.starts.clone()).collect());
    }
    Ok(Some(walk))
}

struct Walk<'a> {
    game: &'a Engine,
    lines: &'a [Line],
    /// The positions whose moves have been followed.
    graph: Graph,
    /// Those, and the positions that their moves lead to.
    statuses: Vec<Status>,
    /// The number of the position at the end of each line.
    starts: Vec<u32>,
    /// In a game with secrets, the hash of each mover's view.
    views: HashSet<[u8; 32]>,
}

#[derive(Default)]
struct Details {
    estimate: f64,
    weights: Option<Vec<u32>>,
    /// What a game that is over gives each seat, from -1 to 1.
    results: [f64; 2],
    view: Option<[u8; 32]>,
}

impl Walk<'_> {
    /// Notes a position that was found. Returns whether it agrees with what is known of its number.
    fn note(&mut self, number: u32, status: Status) -> bool {
        if number as usize == self.statuses.len() {
            self.statuses.push(status);
        }
        self.statuses.get(number as usize).is_some_and(|&earlier| earlier.agrees_with(status))
    }

    /// Follows the moves of the next positions.
    fn expand(&mut self, process: &mut GameProcess, numbers: std::ops::Range<usize>) -> Result<()> {
        let statuses = self.statuses[numbers.clone()].to_vec();
        let range = self.game.payoff_range;
        let is_paid = |status: &Status| range.is_some() && status.outcome.is_some();
        for (number, status) in
            numbers.zip(&statuses).filter(|(_, status)| status.move_count > 0 || is_paid(status))
        {
            process.recall(0, number as u32);
            self.ask(process, *status);
            for choice in 1..=status.move_count {
                process.after(1, 0, choice);
                process.ask(wire::IDENTIFY, 1);
            }
        }
        let mut children = Vec::new();
        process.run(|reply| {
            for status in statuses {
                let Details { estimate, weights, results, view } = self.read(reply, status)?;
                self.views.extend(view);
                children.clear();
                for _ in 0..status.move_count {
                    let found = reply.played()?.0;
                    let child = reply.identity()?;
                    if !self.note(child, found) {
                        return Err(wire::Failure::new(None, "__eq__", UNEQUAL));
                    }
                    children.push(child);
                }
                self.graph.push(status.to_move, status.outcome, estimate, &children);
                if self.game.has_chance || range.is_some() {
                    self.graph.expect(weights.as_deref(), results);
                }
            }
            Ok(())
        })
    }

    /// Asks what the graph is to hold of the position in slot 0, besides its moves.
    fn ask(&self, process: &mut GameProcess, status: Status) {
        if status.move_count == 0 {
            if status.outcome.is_some() && self.game.payoff_range.is_some() {
                process.ask(wire::PAYOFFS, 0);
            }
            return;
        }
        process.ask(wire::ESTIMATE, 0);
        if status.is_chance {
            process.ask(wire::WEIGHTS, 0);
        } else if self.game.has_secrets {
            process.ask_view(1, 0, status.to_move, false);
        }
    }

    fn read(&self, reply: &mut Reply, status: Status) -> Result<Details, wire::Failure> {
        let mut details = Details::default();
        if status.move_count == 0 {
            details.results = match (status.outcome, self.game.payoff_range) {
                (None, _) => [0.0; 2],
                (Some(outcome), None) => Seat::BOTH.map(|seat| worth_for(seat, outcome).into()),
                (Some(_), Some([low, high])) => {
                    reply.payoffs([low, high])?.map(|payoff| 2.0 * (payoff - low) / (high - low) - 1.0)
                }
            };
            return Ok(details);
        }
        details.estimate = reply.estimate()?;
        if status.is_chance {
            let mut weights = reply.weights(status)?;
            weights.resize(status.move_count as usize, 1);
            details.weights = Some(weights);
        } else if self.game.has_secrets {
            let view =
                Digest::new("view").field([status.to_move.index() as u8]).field(reply.view(true, false)?.0);
            details.view = Some(view.finish());
        }
        Ok(details)
    }

    /// Meets a failure among these positions again, by moves from the start, so that its message can
    /// show them.
    fn retrace(&self, numbers: std::ops::Range<usize>) -> Result<()> {
        let mut process = self.game.start(true)?;
        let mut ways = vec![None; self.statuses.len()];
        for parent in (0..numbers.start as u32).rev() {
            for (choice, &child) in (1..).zip(self.graph.children(parent)) {
                ways[child as usize] = Some((parent, choice));
            }
        }
        for number in numbers {
            let status = self.statuses[number];
            reach(&mut process, 0, &self.line_to(number as u32, &ways))?;
            self.ask(&mut process, status);
            process.run(|reply| self.read(reply, status))?;
            for choice in 1..=status.move_count {
                process.after(1, 0, choice);
                process.ask(wire::IDENTIFY, 1);
                process.run(|reply| reply.played().map(drop))?;
            }
        }
        Ok(())
    }

    /// `ways` has, for each position, its earliest parent and the move from there.
    fn line_to(&self, mut number: u32, ways: &[Option<(u32, Move)>]) -> Line {
        let mut moves = VecDeque::new();
        while let Some((parent, choice)) = ways[number as usize].filter(|&(parent, _)| parent < number) {
            moves.push_front(choice);
            number = parent;
        }
        let start = &self.lines[self.starts.iter().position(|&start| start == number).unwrap_or(0)];
        Line { deal: start.deal, moves: start.moves.iter().copied().chain(moves).collect() }
    }
}
