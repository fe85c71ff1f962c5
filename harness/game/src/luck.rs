//! Where one game's dice and secret cards come from.
//!
//! Each game has a ChaCha8 stream of its own, of which no bot is told anything. Its first block gives a secret
//! deal, and each ply has one after that. So a draw depends on nothing but its ply and its weights.

use rand_chacha::rand_core::Rng;
use umatobi_sdk::{Move, Random};

use crate::seed::stream;

const WORDS_PER_BLOCK: u128 = 16;

#[derive(Clone, Copy)]
pub struct Luck {
    /// What `Seed::luck_key` gives.
    pub key: [u8; 32],
    pub round: u32,
}

impl Luck {
    pub(crate) fn deal(self) -> u64 {
        stream(self.key, self.round).next_u64()
    }

    pub(crate) fn draw(self, ply: usize, move_count: Move, weights: &[u32]) -> Move {
        let mut stream = stream(self.key, self.round);
        stream.set_word_pos(WORDS_PER_BLOCK * (1 + ply as u128));
        random_move(&mut Random::new(&mut || stream.next_u32()), move_count, weights)
    }
}

/// Without weights, each move is as likely.
pub(crate) fn random_move(random: &mut Random, move_count: Move, weights: &[u32]) -> Move {
    1 + if weights.is_empty() { random.below(move_count) } else { random.weighted(weights) as Move }
}
