//! One game of a tournament, with its seed and limits.

use std::sync::Arc;

use super::limits::Limits;
use crate::games::{Rules, Seed, Spec};

/// Everything that a game depends on, but for its round and its two bots.
#[derive(Clone)]
pub struct GameSetup {
    pub label: String,
    pub spec: Spec,
    pub seed: Seed,
    pub limits: Limits,
    pub rules: Arc<dyn Rules>,
}

impl GameSetup {
    pub fn new(label: &str, spec: &Spec, seed: &Seed, limits: Limits) -> GameSetup {
        let rules = spec.rules(seed, label);
        GameSetup { label: label.to_owned(), spec: spec.clone(), seed: seed.clone(), limits, rules }
    }

    /// Outside a tournament file, a game's label is its name.
    pub fn unlabelled(spec: &Spec, seed: &Seed, limits: Limits) -> GameSetup {
        GameSetup::new(spec.game(), spec, seed, limits)
    }
}
