//! Walks through a game without any bot: by random play, and through every line or position.

use std::collections::{HashMap, VecDeque};

use umatobi_sdk::{Move, Outcome, Random, testing};

use super::game::CourseGame;
use super::process::{GameProcess, Line};
use super::wire::{self, Text};
use crate::error::Result;
use crate::games::rules::Status;

/// About this many operations go in one request.
const BATCH: usize = 2048;
/// How many positions and random games `probe` looks at.
const PROBED_POSITIONS: usize = 3000;
const PROBED_GAMES: usize = 20;

/// One game of random moves.
pub struct Playout {
    /// This is `None` if the game was stopped before it ended.
    pub outcome: Option<Outcome>,
    /// The game's estimate of its last position.
    pub estimate: f64,
    /// For each ply, a number that stands for the position after it.
    pub positions: Vec<u32>,
}

/// Puts the end of a line in a slot, and returns its status.
fn reach(process: &mut GameProcess, slot: usize, line: &Line) -> Result<Status> {
    process.start(slot, line.deal);
    line.moves.iter().for_each(|&choice| process.after(slot, slot, choice));
    process.run(|reply| line.moves.iter().try_fold(reply.status()?, |_, _| Ok(reply.played()?.0)))
}

/// Plays a random game of at most `most_plies` from each line, in the slots from 0, and checks on the
/// way that equal positions agree in everything. `advance` is told of each finished game.
pub fn playouts(
    process: &mut GameProcess,
    lines: &[Line],
    most_plies: u32,
    advance: &dyn Fn(u64),
) -> Result<Vec<Playout>> {
    let mut bits = testing::bits(1);
    let mut random = Random::new(&mut bits);
    let mut seen: HashMap<u32, (Status, u32)> = HashMap::new();
    let mut all = Vec::new();
    for lines in lines.chunks(BATCH / 16) {
        let mut statuses = Vec::new();
        for (slot, line) in lines.iter().enumerate() {
            statuses.push(reach(process, slot, line)?);
        }
        let mut positions = vec![Vec::new(); lines.len()];
        for _ in 0..most_plies {
            let slots: Vec<usize> =
                (0..lines.len()).filter(|&slot| statuses[slot].outcome.is_none()).collect();
            for &slot in &slots {
                process.after(slot, slot, 1 + random.below(statuses[slot].move_count));
                process.ask(wire::IDENTIFY, slot);
                process.ask_text(slot, Text::Moves);
            }
            let results = process.run(|reply| {
                let result = |_| {
                    Ok((
                        reply.played()?.0,
                        reply.identity()?,
                        crc32fast::hash(reply.moves()?.0.join(" ").as_bytes()),
                    ))
                };
                slots.iter().map(result).collect::<Result<Vec<_>, _>>()
            })?;
            for (&slot, (status, identity, moves)) in slots.iter().zip(results) {
                let (earlier, earlier_moves) = *seen.entry(identity).or_insert((status, moves));
                if (earlier.outcome, earlier_moves) != (status.outcome, moves)
                    || status.outcome.is_none() && earlier != status
                {
                    return Err(process.fault(slot, "__eq__", UNEQUAL));
                }
                statuses[slot] = status;
                positions[slot].push(identity);
            }
        }
        (0..lines.len()).for_each(|slot| process.ask(wire::ESTIMATE, slot));
        let estimates =
            process.run(|reply| lines.iter().map(|_| reply.estimate()).collect::<Result<Vec<_>, _>>())?;
        let playout = |((status, estimate), positions): ((Status, _), _)| Playout {
            outcome: status.outcome,
            estimate,
            positions,
        };
        all.extend(statuses.into_iter().zip(estimates).zip(positions).map(playout));
        advance(lines.len() as u64);
    }
    Ok(all)
}

const UNEQUAL: &str = "takes two positions for equal that differ in who is to move, in their moves or in their winner; \
                       let every field that matters count in comparing them";

/// Counts the sequences of exactly 1, 2, … `depth` moves from the end of a line.
pub fn count_sequences(
    game: &CourseGame,
    line: &Line,
    depth: usize,
    advance: &dyn Fn(u64),
) -> Result<Vec<u64>> {
    /// Adds the sequences from these positions, which are in the slots from `first` on.
    fn count(
        process: &mut GameProcess,
        first: usize,
        statuses: &[Status],
        counts: &mut [u64],
        advance: &dyn Fn(u64),
    ) -> Result<()> {
        let Some((own, deeper)) = counts.split_first_mut() else { return Ok(()) };
        *own += statuses.iter().map(|status| u64::from(status.move_count)).sum::<u64>();
        advance(statuses.len() as u64);
        if deeper.is_empty() {
            return Ok(());
        }
        let next = first + statuses.len();
        let mut moves = (first..)
            .zip(statuses)
            .flat_map(|(slot, status)| (1..=status.move_count).map(move |choice| (slot, choice)));
        loop {
            let batch = (next..)
                .zip(moves.by_ref().take(BATCH))
                .map(|(slot, (from, choice))| process.after(slot, from, choice))
                .count();
            if batch == 0 {
                return Ok(());
            }
            let children = process
                .run(|reply| (0..batch).map(|_| Ok(reply.played()?.0)).collect::<Result<Vec<_>, _>>())?;
            count(process, next, &children, deeper, advance)?;
        }
    }
    let mut process = game.borrow()?;
    let status = reach(&mut process, 0, line)?;
    let mut counts = vec![0; depth];
    let within = depth.min((game.max_plies as usize).saturating_sub(line.moves.len()));
    count(&mut process, 0, &[status], &mut counts[..within], advance)?;
    Ok(counts)
}

/// Every position that can follow from a start, which is position 0.
#[derive(Default)]
pub struct Graph {
    pub statuses: Vec<Status>,
    /// The position that each move leads to, with the moves of position 0 first.
    pub children: Vec<u32>,
}

/// Visits the positions from the end of a line, nearest first. Returns `None` if there are more than
/// `most`. `advance` is told how many new ones were found.
fn graph(game: &CourseGame, line: &Line, most: usize, advance: &dyn Fn(u64)) -> Result<Option<Graph>> {
    // A new process numbers the positions in the order that they are found here.
    let mut process = game.start(true)?;
    let mut graph = Graph { statuses: vec![reach(&mut process, 0, line)?], children: Vec::new() };
    process.ask(wire::IDENTIFY, 0);
    process.run(|reply| reply.identity())?;
    // The slots of the positions whose moves are yet to be followed, in the order of their numbers.
    let mut waiting = VecDeque::from([0]);
    let mut free_slots = Vec::new();
    let mut unused_slots = 1..;
    while !waiting.is_empty() {
        let known = graph.statuses.len();
        let mut parents = Vec::new();
        let mut slots = Vec::new();
        while slots.len() < BATCH
            && let Some(parent) = waiting.pop_front()
        {
            for choice in 1..=graph.statuses[known - waiting.len() - 1].move_count as Move {
                let slot = free_slots.pop().or_else(|| unused_slots.next()).expect("the slots never end");
                process.after(slot, parent, choice);
                process.ask(wire::IDENTIFY, slot);
                slots.push(slot);
            }
            parents.push(parent);
        }
        let children = process.run(|reply| {
            slots.iter().map(|_| Ok((reply.played()?.0, reply.identity()?))).collect::<Result<Vec<_>, _>>()
        })?;
        for (slot, (status, child)) in slots.into_iter().zip(children) {
            match graph.statuses.get(child as usize) {
                Some(&earlier)
                    if earlier == status
                        || earlier.outcome.is_some() && earlier.outcome == status.outcome =>
                {
                    free_slots.push(slot)
                }
                None if child as usize == graph.statuses.len() => {
                    graph.statuses.push(status);
                    waiting.push_back(slot);
                }
                _ => return Err(process.fault(slot, "__eq__", UNEQUAL)),
            }
            graph.children.push(child);
        }
        free_slots.extend(parents);
        advance((graph.statuses.len() - known) as u64);
        if graph.statuses.len() > most {
            return Ok(None);
        }
    }
    Ok(Some(graph))
}

/// Gives the whole graph from the end of a line, unless it has more positions than the game's budget.
/// Most large games are ruled out quickly, by more and more random games.
pub fn within_budget(game: &CourseGame, line: &Line, advance: &dyn Fn(u64)) -> Result<Option<Graph>> {
    let budget = game.budget();
    if let Some(small) = graph(game, line, budget / 200, advance)? {
        return Ok(Some(small));
    }
    let mut process = game.start(true)?;
    let mut games = 300;
    while games * game.longest as usize <= budget / 10 {
        if least_positions(&playouts(&mut process, &vec![line.clone(); games], game.max_plies, advance)?)
            > budget as u64
        {
            return Ok(None);
        }
        games *= 3;
    }
    drop(process);
    graph(game, line, budget, advance)
}

/// A number of positions that the game almost surely has at least, from playouts of one start.
///
/// If a random game visits `L` positions and two games share `S` of them on average, then by the
/// Cauchy-Schwarz inequality there are at least `L² / S`. All games share their first plies, so the
/// bound is tried with more and more of those left out.
fn least_positions(playouts: &[Playout]) -> u64 {
    let games = playouts.len() as f64;
    let bound = |skipped: usize| {
        let mut visitors: HashMap<u32, (usize, f64)> = HashMap::new();
        for (game, playout) in (1..).zip(playouts) {
            for &position in playout.positions.iter().skip(skipped) {
                let (latest, count) = visitors.entry(position).or_default();
                *count += f64::from(std::mem::replace(latest, game) != game);
            }
        }
        let length = visitors.values().map(|(_, count)| count).sum::<f64>() / games;
        let shared: f64 = visitors.values().map(|(_, count)| count * (count - 1.0) / 2.0).sum();
        // Two games that meet may stay together, so luck is allowed for by whole games.
        let shared_at_most = 2.0 * shared + 3.0 * length.max(1.0);
        (length * length * games * (games - 1.0) / 2.0 / shared_at_most) as u64
    };
    [4, 8, 12, 16, 24, 32].map(bound).into_iter().max().unwrap_or(0)
}

/// Looks for a fault of the game's near the end of a line, where a bot's look-ahead may have met one.
pub(super) fn probe(game: &CourseGame, line: &Line) -> Result<()> {
    graph(game, line, PROBED_POSITIONS, &|_| {})?;
    playouts(&mut game.start(true)?, &vec![line.clone(); PROBED_GAMES], game.max_plies, &|_| {}).map(drop)
}
