//! Works out which bots the games can compare, and which rating gaps they leave infinite.

use petgraph::adj::UnweightedList;
use petgraph::algo::tarjan_scc;

use super::pairs::PooledPair;
use super::{Flag, Prior};

/// The drawn games that each bot shares among its opponents. In a round robin it gets as many back.
const PRIOR_DRAWS: f64 = 0.25;

/// Who played whom, and who took points from whom.
pub struct OpponentGraph {
    /// The number of opponents of each bot.
    pub opponents: Vec<usize>,
    has_scored: Vec<bool>,
    has_conceded: Vec<bool>,
    /// Two bots are in one group if a chain of opponents links them.
    groups: Components,
    /// Two bots are in one tier if a chain of points taken leads from each to the other. The
    /// maximum-likelihood gap is finite within a tier, and infinite between two.
    tiers: Components,
}

impl OpponentGraph {
    pub fn new(bots: usize, pairs: &[PooledPair]) -> OpponentGraph {
        let met = || pairs.iter().flat_map(PooledPair::sides);
        let scored = || met().filter(|&(_, points)| points > 0.0);
        let mut graph = OpponentGraph {
            opponents: vec![0; bots],
            has_scored: vec![false; bots],
            has_conceded: vec![false; bots],
            groups: Components::new(bots, met().map(|(edge, _)| edge)),
            tiers: Components::new(bots, scored().map(|(edge, _)| edge)),
        };
        for ([bot, opponent], points) in met() {
            graph.opponents[bot] += 1;
            graph.has_scored[bot] |= points > 0.0;
            graph.has_conceded[opponent] |= points > 0.0;
        }
        graph
    }

    pub fn bots(&self) -> usize {
        self.opponents.len()
    }

    pub fn are_linked(&self, one: usize, other: usize) -> bool {
        self.groups.of_bot[one] == self.groups.of_bot[other]
    }

    /// The share that falls to this pair when each bot divides one unit evenly among its opponents.
    pub fn share_of(&self, pair: &PooledPair) -> f64 {
        pair.bots.iter().map(|&bot| 1.0 / self.opponents[bot] as f64).sum()
    }

    /// Adds the prior's drawn games. A pair whose gap would be infinite gets them under any prior.
    pub fn add_prior(&self, pairs: &mut [PooledPair], prior: Prior) {
        for pair in pairs {
            let tiers = pair.bots.map(|bot| self.tiers.of_bot[bot]);
            if prior == Prior::Weak || tiers[0] != tiers[1] {
                pair.prior_draws = PRIOR_DRAWS * self.share_of(pair);
            }
        }
    }

    /// Shifts each group's values to a mean of 0.
    pub fn centre(&self, values: &mut [f64]) {
        for group in &self.groups.members {
            let mean = group.iter().map(|&bot| values[bot]).sum::<f64>() / group.len() as f64;
            for &bot in group {
                values[bot] -= mean;
            }
        }
    }

    pub fn flag(&self, bot: usize) -> Option<Flag> {
        if !self.has_conceded[bot] {
            Some(Flag::WonAll)
        } else if !self.has_scored[bot] {
            Some(Flag::LostAll)
        } else if !self.groups.is_in_largest(bot, |_| true) {
            Some(Flag::Apart)
        } else if !self.tiers.is_in_largest(bot, |other| self.are_linked(bot, other)) {
            Some(Flag::OneSided)
        } else {
            None
        }
    }
}

/// The strongly connected components of a directed graph of bots.
struct Components {
    members: Vec<Vec<usize>>,
    /// For each bot, the index of its component in `members`.
    of_bot: Vec<usize>,
}

impl Components {
    fn new(bots: usize, edges: impl Iterator<Item = [usize; 2]>) -> Components {
        let mut graph = UnweightedList::<usize>::new();
        for _ in 0..bots {
            graph.add_node();
        }
        for [from, to] in edges {
            graph.add_edge(from, to, ());
        }
        let members = tarjan_scc(&graph);
        let mut of_bot = vec![0; bots];
        for (index, component) in members.iter().enumerate() {
            for &bot in component {
                of_bot[bot] = index;
            }
        }
        Components { members, of_bot }
    }

    /// Whether the bot's component is larger than every other one whose bots pass `is_rival`.
    fn is_in_largest(&self, bot: usize, is_rival: impl Fn(usize) -> bool) -> bool {
        let size = self.members[self.of_bot[bot]].len();
        self.members.iter().filter(|other| other.len() >= size && is_rival(other[0])).count() == 1
    }
}
