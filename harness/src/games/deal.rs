//! What each round starts from.

use rand_chacha::rand_core::Rng;
use umatobi_sdk::Random;

use super::seed::{fixed_deal_key, stream};
use super::{Hosted, Seed, Spec};

/// A round's row, if the game has one, and its opening.
#[derive(Clone)]
pub struct Deal<G> {
    pub row: Vec<i32>,
    pub opening: Vec<u8>,
    /// Before the opening.
    pub start: G,
    /// After the opening, where the bots take over.
    pub position: G,
}

/// Deals the rounds of one label.
pub struct Dealer<'a, G: Hosted> {
    spec: &'a Spec,
    rules: G::Rules,
    key: [u8; 32],
}

impl<'a, G: Hosted> Dealer<'a, G> {
    pub fn new(spec: &'a Spec, seed: &Seed, label: &str) -> Self {
        let key = spec.fixed_deal().map_or_else(|| seed.deal_key(label), fixed_deal_key);
        Dealer { spec, rules: spec.rules::<G>(), key }
    }

    pub fn deal(&self, round: u32) -> Deal<G> {
        let spec = self.spec;
        let mut stream = stream(self.key, if spec.fixed_deal().is_some() { 0 } else { round });
        let mut bits = || stream.next_u32();
        let mut random = Random::new(&mut bits);
        let row = match spec.row() {
            Some(row) => row.to_vec(),
            None => (0..spec.row_length()).map(|_| G::draw_ball(&mut random)).collect(),
        };
        let start = G::start(self.rules, &row);
        let mut position = start.clone();
        let ply = |_| {
            let choice = 1 + random.below(position.move_count());
            position.play(choice);
            choice as u8
        };
        let opening = (0..spec.opening()).map(ply).collect();
        Deal { row, opening, start, position }
    }
}
