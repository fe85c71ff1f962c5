//! Calls a bot without the harness, for unit tests.

use crate::{Agent, Game, Move, Random, Setup, Turn};

const MOVE_MS: u32 = 1000;

/// Makes an agent as the harness would, for the rules of this position.
///
/// # Errors
///
/// Whatever [`Agent::setup`] returns.
pub fn set_up<G: Game, A: Agent<G>>(position: &G, options: &str) -> Result<A, String> {
    A::setup(&Setup { rules: position.rules(), options, move_ms: MOVE_MS })
}

/// The agent's move in a position, with an empty history and a fixed random stream.
pub fn ask<G: Game>(agent: &mut impl Agent<G>, position: &G) -> Move {
    ask_with(agent, position, &[], &mut bits(0))
}

/// The agent's move in a position, with this history and these random bits.
pub fn ask_with<G: Game>(
    agent: &mut impl Agent<G>,
    position: &G,
    history: &[Move],
    bits: &mut dyn FnMut() -> u32,
) -> Move {
    agent.choose(&mut Turn { position, history, random: Random::new(bits), move_ms: MOVE_MS })
}

/// Repeatable random bits for a test (SplitMix64). Tournaments use another generator.
pub fn bits(mut seed: u64) -> impl FnMut() -> u32 {
    move || {
        seed = seed.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (seed ^ seed >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        ((mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB) >> 32) as u32
    }
}
