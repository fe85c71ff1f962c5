//! Finds every position of a custom game, unless there are too many.

use std::collections::VecDeque;

use umatobi_sdk::Move;
use umatobi_solver::Graph;
use umatobi_system::Result;

use super::engine::Engine;
use super::explore::{BATCH, UNEQUAL, playouts, reach};
use super::process::{GameProcess, Line};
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
    if let Some(small) = graph(game, &lines, 2000, advance)? {
        return Ok(Some(small));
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
    graph(game, &lines, budget, advance)
}

/// Looks for a fault of the game's near the end of a line, where a bot's look-ahead may have met one.
pub(super) fn probe(game: &Engine, line: &Line) -> Result<()> {
    graph(game, std::slice::from_ref(line), PROBED_POSITIONS, &|_| {})?;
    playouts(&mut game.start(true)?, &vec![line.clone(); PROBED_GAMES], game.max_plies, 1, &|_| {}).map(drop)
}

/// Visits the positions from the ends of these lines, which are equally long, nearest first. Returns
/// `None` if there are more than `most`, or if they do not fit the memory of the game's process.
fn graph(game: &Engine, lines: &[Line], most: usize, advance: &dyn Fn(u64)) -> Result<Option<Graph>> {
    let mut walk = Walk { game, lines, graph: Graph::default(), statuses: Vec::new(), starts: Vec::new() };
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
                status.move_count = 0;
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
        walk.graph.set_starts(lines.iter().map(|line| line.deal).zip(walk.starts).collect());
    }
    Ok(Some(walk.graph))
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
        for (number, status) in numbers.zip(&statuses).filter(|(_, status)| status.move_count > 0) {
            process.recall(0, number as u32);
            process.ask(wire::ESTIMATE, 0);
            for choice in 1..=status.move_count {
                process.after(1, 0, choice);
                process.ask(wire::IDENTIFY, 1);
            }
        }
        let mut children = Vec::new();
        process.run(|reply| {
            for status in statuses {
                let estimate = if status.move_count > 0 { reply.estimate()? } else { 0.0 };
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
            }
            Ok(())
        })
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
        for number in numbers.filter(|&number| self.statuses[number].move_count > 0) {
            let status = reach(&mut process, 0, &self.line_to(number as u32, &ways))?;
            process.ask(wire::ESTIMATE, 0);
            process.run(|reply| reply.estimate())?;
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
