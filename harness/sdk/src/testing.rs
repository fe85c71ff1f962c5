//! Calls a bot or a game without the harness, for unit tests.

use std::any::{TypeId, type_name};
use std::ffi::CString;
use std::sync::{Mutex, PoisonError};

use crate::custom::table::game_table;
use crate::{Agent, AnyGame, CustomGame, CustomRules, Game, Move, Random, Settings, Setup, Turn, Typed};

const MOVE_MS: u32 = 1000;
const MAX_PLIES: u32 = 1000;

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
    agent.choose(&mut Turn { position, history, random: Random::new(bits), move_ms: MOVE_MS, bank_ms: 0 })
}

/// Starts a course's game as the harness would for this deal. `settings` is as in a spec, such as
/// `columns=5,rows=4`, and whatever it leaves out has its default.
///
/// # Errors
///
/// Whatever [`CustomGame::start`] returns, or that the game has no such setting.
pub fn start<T: CustomGame>(settings: &str, deal: u64) -> Result<T, String> {
    let is_declared = |pair| T::SETTINGS.iter().any(|setting| Settings(pair).find(setting.name).is_some());
    if let Some(unknown) = settings.split_terminator(',').find(|&pair| !is_declared(pair)) {
        return Err(format!("`{unknown}` sets nothing that `SETTINGS` declares"));
    }
    // Of two values for one setting, the first counts.
    T::start(&mut Random::new(&mut bits(deal)), &Settings(&format!("{settings},{}", defaults::<T>())))
}

/// A position of a course's game as a bot for [`AnyGame`] gets it. Its rules hold the default settings.
pub fn any_game<T: CustomGame>(position: T) -> AnyGame {
    // SAFETY: these rules hold the table of `T`.
    unsafe { AnyGame::of(rules::<T>(), position) }
}

/// A position of a course's game as a bot for [`Typed`] gets it. Its rules hold the default settings.
pub fn typed<T: CustomGame>(position: T) -> Typed<T> {
    Typed::new(rules::<T>(), position)
}

/// Each type has one value of its rules, as only positions with the same rules can be equal.
fn rules<T: CustomGame>() -> CustomRules {
    static KNOWN: Mutex<Vec<(TypeId, CustomRules)>> = Mutex::new(Vec::new());
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(&(_, rules)) = known.iter().find(|&&(id, _)| id == TypeId::of::<T>()) {
        return rules;
    }
    let settings = Box::leak(CString::new(defaults::<T>()).unwrap_or_default().into_boxed_c_str());
    // SAFETY: this crate made the table.
    let rules = unsafe { CustomRules::new(type_name::<T>(), settings, MAX_PLIES, game_table::<T>()) };
    known.push((TypeId::of::<T>(), rules));
    rules
}

fn defaults<T: CustomGame>() -> String {
    T::SETTINGS.iter().map(|setting| setting.with_default()).collect::<Vec<_>>().join(",")
}

/// Repeatable random bits (SplitMix64), for a test and for the deal of a course's game. Bots in a
/// tournament get another generator.
pub fn bits(mut seed: u64) -> impl FnMut() -> u32 {
    move || {
        seed = seed.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (seed ^ seed >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        ((mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB) >> 32) as u32
    }
}
