//! What the agents that search need of a game.

use umatobi_sdk::{AnyGame, Count, Game, Leapfrog, Seat, Stones, Turn};
use umatobi_solver::worth_for;

pub trait Searchable: Game {
    /// A number that is higher where the position looks better for the first seat.
    fn estimate(&self) -> f64 {
        self.scores().map_or(0.0, |[first, second]| f64::from(first) - f64::from(second))
    }

    /// The number of plies after which the game is a draw.
    fn max_plies(&self) -> u32 {
        u32::MAX
    }
}

impl Searchable for Leapfrog {}
impl Searchable for Stones {}
impl Searchable for Count {}

impl Searchable for AnyGame {
    fn estimate(&self) -> f64 {
        AnyGame::estimate(self)
    }

    fn max_plies(&self) -> u32 {
        self.rules().max_plies()
    }
}

pub(crate) fn plies_left<G: Searchable>(turn: &Turn<G>) -> u32 {
    turn.position().max_plies().saturating_sub(turn.history().len() as u32)
}

/// What a search has come to, for each seat, from -1 to 1: the payoffs scaled to their `range`, or else who has
/// won. A game that is not over is a draw.
#[inline]
pub(crate) fn results(position: &impl Game, range: Option<[f64; 2]>) -> [f64; 2] {
    let Some(outcome) = position.outcome() else { return [0.0; 2] };
    match range.and_then(|range| Some((range, position.payoffs()?))) {
        Some(([low, high], payoffs)) => payoffs.map(|payoff| 2.0 * (payoff - low) / (high - low) - 1.0),
        None => Seat::BOTH.map(|seat| f64::from(worth_for(seat, outcome))),
    }
}

/// Reads the only option of an agent, which is a whole number from 1 to `most`.
pub(crate) fn read_option(options: &str, key: &str, default: u32, most: u32) -> Result<u32, String> {
    let given: Vec<&str> = options.split(',').map(str::trim).filter(|option| !option.is_empty()).collect();
    let value = match given[..] {
        [] => return Ok(default),
        [option] => option.split_once('=').filter(|(typed, _)| typed.trim().eq_ignore_ascii_case(key)),
        _ => None,
    };
    let (_, value) = value
        .ok_or(format!("its one option is `{key}`, as in {key}={default}, not `{}`", given.join(",")))?;
    let number = value.trim().parse().ok().filter(|number| (1..=most).contains(number));
    number.ok_or(format!("{key} must be a whole number from 1 to {most}, not `{}`", value.trim()))
}
