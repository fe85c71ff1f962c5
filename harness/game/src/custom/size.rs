//! Tells from random games that a game is too large to solve, which is far quicker than counting its positions.

use std::collections::HashSet;

use umatobi_system::Result;

use super::engine::Engine;
use super::explore::{Playout, playouts};
use super::process::{GameProcess, Line};

/// A game is plainly large if it has more than ten to this power of possible games, and no position recurs among so
/// many of random play. A small game with such a tree has to lead its lines together all the time.
const TREE_DIGITS: f64 = 18.0;
const DISTINCT_POSITIONS: usize = 600;
/// All games share their first positions, so these are left out.
const EARLY_PLIES: usize = 8;

/// `first` are the random games that this process has played so far, one of each deal from 0.
pub(super) fn is_plainly_large(game: &Engine, process: &mut GameProcess, first: &[Playout]) -> Result<bool> {
    let digits = |playout: &Playout| {
        let plies = playout.positions.len() as f64;
        plies * (playout.choices as f64 / plies).log10()
    };
    if first.iter().map(digits).sum::<f64>() < TREE_DIGITS * first.len() as f64 {
        return Ok(false);
    }
    let mut seen = HashSet::new();
    let mut are_new = |playouts: &[Playout]| {
        let late =
            |playout: &Playout| playout.positions[EARLY_PLIES.min(playout.positions.len() / 4)..].to_vec();
        playouts.iter().flat_map(late).all(|position| seen.insert(position)).then_some(seen.len())
    };
    // Games of different deals would differ even in a small game.
    let mut count = are_new(if game.dealt { &first[..1] } else { first });
    while let Some(seed @ ..DISTINCT_POSITIONS) = count {
        count = are_new(&playouts(process, &[Line::default()], game.max_plies, 2 + seed as u64, &|_| {})?);
    }
    Ok(count.is_some())
}

/// A number of positions that the game almost surely has at least, from random games.
///
/// If a random game visits `L` positions and two games share `S` of them on average, then by the
/// Cauchy-Schwarz inequality there are at least `L² / S`. All games share their first plies, and where
/// a board fills up they share their last, so the bound is tried with more and more of those left out.
pub(super) fn least_positions(playouts: &[Playout]) -> u64 {
    const LEFT_OUT: [usize; 6] = [0, 4, 8, 12, 18, 30];
    let games = playouts.len() as f64;
    let numbers =
        playouts.iter().flat_map(|playout| &playout.positions).max().map_or(0, |&last| last as usize + 1);
    let bound = |first: usize, last: usize| {
        // For each position, the latest game that visited it, and how many have.
        let mut visitors = vec![(0u32, 0u32); numbers];
        let mut visits = 0.0;
        let mut shared = 0.0;
        for (game, Playout { positions, .. }) in (1..).zip(playouts) {
            for &position in positions.iter().take(positions.len().saturating_sub(last)).skip(first) {
                let (latest, count) = &mut visitors[position as usize];
                if std::mem::replace(latest, game) != game {
                    visits += 1.0;
                    shared += f64::from(*count);
                    *count += 1;
                }
            }
        }
        let length = visits / games;
        // Two games that meet may stay together, so luck is allowed for by whole games.
        let shared_at_most = 2.0 * shared + 3.0 * length.max(1.0);
        (length * length * games * (games - 1.0) / 2.0 / shared_at_most) as u64
    };
    LEFT_OUT.into_iter().flat_map(|first| LEFT_OUT.map(|last| bound(first, last))).max().unwrap_or(0)
}
