//! Which bots the games can compare, and which gaps they leave infinite.

use super::Flag;
use super::pairs::Pair;

/// For each bot, the bots that it points to.
type Arrows = Vec<Vec<usize>>;

pub struct Links {
    met: Arrows,
    scored_against: Arrows,
    conceded_to: Arrows,
    /// Bots that a chain of opponents links.
    groups: Partition,
    /// Bots with a chain of points taken from each to the other. Maximum likelihood is finite
    /// within a tier, and infinite between two.
    tiers: Partition,
}

impl Links {
    pub fn new(bots: usize, pairs: &[Pair]) -> Links {
        let [mut met, mut scored_against, mut conceded_to] = [(); 3].map(|()| vec![Vec::new(); bots]);
        for pair in pairs {
            for (side, points) in pair.points().into_iter().enumerate() {
                let (bot, opponent) = (pair.bots[side], pair.bots[1 - side]);
                met[bot].push(opponent);
                if points > 0.0 {
                    scored_against[bot].push(opponent);
                    conceded_to[opponent].push(bot);
                }
            }
        }
        let (groups, tiers) = (Partition::new(&met, &met), Partition::new(&scored_against, &conceded_to));
        Links { met, scored_against, conceded_to, groups, tiers }
    }

    pub fn bots(&self) -> usize {
        self.met.len()
    }

    pub fn opponents(&self, bot: usize) -> usize {
        self.met[bot].len()
    }

    pub fn are_linked(&self, one: usize, other: usize) -> bool {
        self.groups.part_of[one] == self.groups.part_of[other]
    }

    pub fn have_finite_gap(&self, one: usize, other: usize) -> bool {
        self.tiers.part_of[one] == self.tiers.part_of[other]
    }

    /// Shifts each group's values to a mean of 0.
    pub fn centre(&self, values: &mut [f64]) {
        for group in &self.groups.parts {
            let mean = group.iter().map(|&bot| values[bot]).sum::<f64>() / group.len() as f64;
            group.iter().for_each(|&bot| values[bot] -= mean);
        }
    }

    pub fn flag(&self, bot: usize) -> Option<Flag> {
        if self.conceded_to[bot].is_empty() {
            Some(Flag::WonAll)
        } else if self.scored_against[bot].is_empty() {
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

/// The strongly connected components of a graph.
struct Partition {
    parts: Vec<Vec<usize>>,
    part_of: Vec<usize>,
}

impl Partition {
    /// Kosaraju's algorithm. `backward` holds the arrows of `forward`, reversed.
    fn new(forward: &Arrows, backward: &Arrows) -> Partition {
        let bots = forward.len();
        let mut seen = vec![false; bots];
        let finished: Vec<_> = (0..bots).flat_map(|bot| explore(forward, bot, &mut seen)).collect();
        seen.fill(false);
        let mut parts: Vec<_> = finished.iter().rev().map(|&bot| explore(backward, bot, &mut seen)).collect();
        parts.retain(|part| !part.is_empty());

        let mut part_of = vec![0; bots];
        for (number, part) in parts.iter().enumerate() {
            part.iter().for_each(|&bot| part_of[bot] = number);
        }
        Partition { parts, part_of }
    }

    /// Whether the bot's part is larger than every other part made of `rivals`.
    fn is_in_largest(&self, bot: usize, rivals: impl Fn(usize) -> bool) -> bool {
        let size = self.parts[self.part_of[bot]].len();
        self.parts.iter().filter(|part| part.len() >= size && rivals(part[0])).count() == 1
    }
}

/// The unseen bots that `start` leads to, in the order that a depth-first search leaves them.
fn explore(arrows: &Arrows, start: usize, seen: &mut [bool]) -> Vec<usize> {
    let mut enter =
        |bot: usize| (!std::mem::replace(&mut seen[bot], true)).then(|| (bot, arrows[bot].iter()));
    let (mut path, mut left) = (Vec::from_iter(enter(start)), Vec::new());
    while let Some((bot, onward)) = path.last_mut() {
        match onward.next() {
            Some(&next) => path.extend(enter(next)),
            None => {
                left.push(*bot);
                path.pop();
            }
        }
    }
    left
}
