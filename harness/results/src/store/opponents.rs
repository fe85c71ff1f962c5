//! Draws who meets whom where each bot has only so many opponents.
//!
//! The bots stand in one ring after another, each time in an order that follows from the seed and
//! their names. In each ring, a bot meets the next one that it has not met yet. So the first ring
//! connects everyone, each ring gives a bot two more opponents on average, and a late entry disturbs
//! only its neighbours. Stored seeds give the same pairs only while this stays as it is.

use std::collections::HashSet;

use umatobi_game::Seed;
use umatobi_system::Digest;

/// `bots` are numbers with names. Each pair has the lower number first.
pub(super) fn draw(seed: &Seed, bots: &[(usize, &str)], opponents: u32) -> HashSet<[usize; 2]> {
    let mut pairs = HashSet::new();
    for ring in 0..opponents.div_ceil(2) {
        let hash = |name| {
            Digest::new("umatobi opponents")
                .field(seed.as_str())
                .field(ring.to_le_bytes())
                .field(name)
                .finish()
        };
        let mut order: Vec<_> = bots.iter().map(|&(bot, name)| (hash(name), bot)).collect();
        order.sort_unstable();
        // For an odd number, every second bot of the last ring rests. The count starts again at about
        // one bot in eight, so that a late entry does not shift it for the rest of the ring.
        let mut rests = true;
        for (start, &(hash, bot)) in order.iter().enumerate() {
            rests = 2 * ring + 1 == opponents && !rests && hash[31] % 8 != 0;
            if rests {
                continue;
            }
            let mut others = order[start + 1..].iter().chain(&order[..start]);
            others.find(|&&(_, other)| pairs.insert([bot.min(other), bot.max(other)]));
        }
    }
    pairs
}

#[cfg(test)]
mod tests {
    use petgraph::algo::connected_components;
    use petgraph::graph::UnGraph;

    use super::*;

    fn pairs(seed: usize, count: usize, opponents: u32) -> HashSet<[usize; 2]> {
        let names: Vec<String> = (0..count).map(|bot| format!("bot-{bot}")).collect();
        let bots: Vec<_> = names.iter().map(String::as_str).enumerate().collect();
        draw(&seed.to_string().parse().unwrap(), &bots, opponents)
    }

    #[test]
    fn everyone_is_connected_and_has_about_as_many_opponents_as_asked() {
        for (seed, (count, opponents)) in
            [(3, 2), (10, 7), (30, 2), (30, 26), (120, 5), (120, 20)].into_iter().enumerate()
        {
            let pairs = pairs(seed, count, opponents);
            let graph = UnGraph::<(), ()>::from_edges(pairs.iter().map(|&[a, b]| (a as u32, b as u32)));
            assert_eq!((graph.node_count(), connected_components(&graph)), (count, 1));
            assert!((2.0 * pairs.len() as f64 / count as f64 - f64::from(opponents)).abs() < 0.6);
            for bot in graph.node_indices() {
                assert!(
                    graph.neighbors(bot).count().abs_diff(opponents as usize) <= 4,
                    "{count} {opponents}"
                );
            }
        }
    }

    #[test]
    fn a_late_entry_changes_few_pairs() {
        for seed in 0..10 {
            let before = pairs(seed, 120, 20);
            assert_eq!(before.len(), 1200);
            assert!(before.difference(&pairs(seed, 121, 20)).count() <= 30);
        }
    }
}
