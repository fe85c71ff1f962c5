//! Walks through a game without any bot: by random play, and through every line.

use std::collections::HashMap;

use umatobi_sdk::{Outcome, Random, Seat, testing};
use umatobi_system::Result;

use super::engine::Engine;
use super::process::{GameProcess, Line};
use super::wire::{self, Text};
use crate::luck::random_move;
use crate::rules::Status;

/// About this many operations go in one request.
pub(super) const BATCH: usize = 2048;

/// One game of random moves.
pub struct Playout {
    /// This is `None` if the game was stopped before it ended.
    pub outcome: Option<Outcome>,
    /// The game's estimate of its last position, the first seat's lead in points there, and who is to move.
    pub estimate: f64,
    pub lead: f64,
    pub to_move: Seat,
    pub payoffs: Option<[f64; 2]>,
    /// Whether chance made any of its moves.
    pub has_chance: bool,
    /// The number of legal moves, summed over its plies.
    pub choices: u64,
    /// For each ply, a number that stands for the position after it.
    pub positions: Vec<u32>,
}

/// Puts the end of a line in a slot, and returns its status.
pub(super) fn reach(process: &mut GameProcess, slot: usize, line: &Line) -> Result<Status> {
    let read = process.go_to(slot, line);
    process.run(read)
}

/// Plays a random game of at most `most_plies` from each line, in the slots from 0, and checks on the
/// way that equal positions agree in everything. `advance` is told of each finished game.
pub fn playouts(
    process: &mut GameProcess,
    lines: &[Line],
    most_plies: u32,
    seed: u64,
    advance: &dyn Fn(u64),
) -> Result<Vec<Playout>> {
    let mut bits = testing::bits(seed);
    let mut random = Random::new(&mut bits);
    let mut seen: HashMap<u32, (Status, u32)> = HashMap::new();
    let mut all = Vec::new();
    for lines in lines.chunks(BATCH / 16) {
        let mut statuses = Vec::new();
        for (slot, line) in lines.iter().enumerate() {
            statuses.push(reach(process, slot, line)?);
        }
        let mut positions = vec![Vec::new(); lines.len()];
        let mut choices = vec![0; lines.len()];
        // For each game, how many moves chance has made in all, and since the last one of a player.
        let mut draws = vec![[0; 2]; lines.len()];
        for _ in 0..most_plies {
            let slots: Vec<usize> =
                (0..lines.len()).filter(|&slot| statuses[slot].outcome.is_none()).collect();
            if slots.is_empty() {
                break;
            }
            let weights =
                process.weights(&Vec::from_iter(slots.iter().map(|&slot| (slot, statuses[slot]))))?;
            for (&slot, weights) in slots.iter().zip(weights) {
                let ([all, latest], status) = (draws[slot], statuses[slot]);
                draws[slot] = if status.is_chance { [all + 1, latest + 1] } else { [all, 0] };
                choices[slot] += u64::from(status.move_count);
                process.after(slot, slot, random_move(&mut random, status.move_count, &weights));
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
                if earlier_moves != moves || !earlier.agrees_with(status) {
                    return Err(process.fault(slot, "__eq__", UNEQUAL));
                }
                statuses[slot] = status;
                positions[slot].push(identity);
            }
        }
        for slot in (0..lines.len()).filter(|&slot| statuses[slot].is_chance) {
            process.require_hand_over(slot, draws[slot][1], most_plies)?;
        }
        let payoffs = process.payoffs(&statuses)?;
        for slot in 0..lines.len() {
            process.ask(wire::SCORES, slot);
            process.ask(wire::ESTIMATE, slot);
        }
        let ends = process.run(|reply| {
            lines.iter().map(|_| Ok((reply.scores()?, reply.estimate()?))).collect::<Result<Vec<_>, _>>()
        })?;
        for (slot, positions) in positions.into_iter().enumerate() {
            let (scores, estimate) = ends[slot];
            all.push(Playout {
                outcome: statuses[slot].outcome,
                estimate,
                lead: scores.map_or(0.0, |[first, second]| f64::from(first) - f64::from(second)),
                to_move: statuses[slot].to_move,
                payoffs: payoffs[slot],
                has_chance: draws[slot][0] > 0,
                choices: choices[slot],
                positions,
            });
        }
        advance(lines.len() as u64);
    }
    Ok(all)
}

pub(super) const UNEQUAL: &str = "takes two positions for equal that differ in who is to move, in their moves or in their winner; \
                       let every field that matters count in comparing them";

/// Counts the sequences of exactly 1, 2, … `depth` moves from the end of a line.
pub fn count_sequences(game: &Engine, line: &Line, depth: usize, advance: &dyn Fn(u64)) -> Result<Vec<u64>> {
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
