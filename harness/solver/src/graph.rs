//! Solves any game that is given as a graph of its positions, backwards from their endings.
//!
//! A player may move several times in a row, and positions may repeat. One from which neither player
//! can force a win is a draw. A game with chance or payoffs is solved in `expectation`.

use std::collections::VecDeque;
use std::ops::Range;

use umatobi_sdk::{Move, Outcome, Seat};

use crate::expectation::Expectations;
use crate::solver::first_highest;
use crate::{Odds, Solved, TooLarge, worth_for};

const OUTCOMES: [Outcome; 3] = [Outcome::Win(Seat::First), Outcome::Win(Seat::Second), Outcome::Draw];

/// Every position of a game, numbered from 0, and where its moves lead.
#[derive(Debug, Default, PartialEq)]
pub struct Graph {
    nodes: Vec<Node>,
    /// The position that each move leads to, with the moves of position 0 first.
    children: Vec<u32>,
    /// Each deal's number with its starting position, in order. Without any, all start at position 0.
    starts: Vec<(u64, u32)>,
    pub(crate) expectations: Option<Expectations>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Node {
    estimate: f64,
    /// Where its moves end among the children. They start where those of the node before end.
    end: u32,
    /// For a win, how many plies it takes if the winner hurries and the loser delays.
    plies: u16,
    to_move: Seat,
    forecast: Outcome,
}

impl Graph {
    /// Adds the next position. One without `children` is over, and a draw unless it has an `outcome`.
    pub fn push(&mut self, to_move: Seat, outcome: Option<Outcome>, estimate: f64, children: &[u32]) {
        self.children.extend(children);
        let forecast = outcome.unwrap_or(Outcome::Draw);
        self.nodes.push(Node { estimate, end: self.children.len() as u32, plies: 0, to_move, forecast });
    }

    pub fn set_starts(&mut self, mut starts: Vec<(u64, u32)>) {
        starts.sort_unstable();
        self.starts = starts;
    }

    pub fn position_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn move_count(&self) -> usize {
        self.children.len()
    }

    #[inline]
    pub fn children(&self, number: u32) -> &[u32] {
        &self.children[self.moves(number)]
    }

    /// Where a position's moves are among all.
    #[inline]
    pub(crate) fn moves(&self, number: u32) -> Range<usize> {
        let start = number.checked_sub(1).map_or(0, |before| self.nodes[before as usize].end);
        start as usize..self.nodes[number as usize].end as usize
    }

    #[inline]
    pub(crate) fn to_move(&self, number: u32) -> Seat {
        self.nodes[number as usize].to_move
    }

    /// Works out every forecast. Each position that a move leads to must have been added.
    pub fn solve(&mut self) {
        if let Some(mut expectations) = self.expectations.take() {
            self.iterate(&mut expectations);
            self.expectations = Some(expectations);
            return;
        }
        let numbers = 0..self.nodes.len() as u32;
        let (starts, parents) = self.parents();
        // For each position, how many of its moves are not yet known to lose.
        let mut open: Vec<u16> = numbers.clone().map(|number| self.children(number).len() as u16).collect();
        // Wins leave the queue in order of their length, so the first to reach a position is the
        // fastest, and the last is the slowest.
        let mut wins: VecDeque<u32> =
            numbers.filter(|&number| self.nodes[number as usize].forecast != Outcome::Draw).collect();
        while let Some(number) = wins.pop_front() {
            let Node { forecast, plies, .. } = self.nodes[number as usize];
            for &parent in &parents[starts[number as usize] as usize..starts[number as usize + 1] as usize] {
                let node = &mut self.nodes[parent as usize];
                if node.forecast != Outcome::Draw {
                    continue;
                }
                open[parent as usize] -= 1;
                if forecast == Outcome::Win(node.to_move) || open[parent as usize] == 0 {
                    node.forecast = forecast;
                    node.plies = plies.saturating_add(1);
                    wins.push_back(parent);
                }
            }
        }
    }

    /// Reverses the moves. Returns where each position's parents start, and the parents.
    fn parents(&self) -> (Vec<u32>, Vec<u32>) {
        let mut starts = vec![0; self.nodes.len() + 1];
        for &child in &self.children {
            starts[child as usize] += 1;
        }
        for number in 1..starts.len() {
            starts[number] += starts[number - 1];
        }
        let mut parents = vec![0; self.children.len()];
        for parent in 0..self.nodes.len() as u32 {
            for &child in self.children(parent) {
                starts[child as usize] -= 1;
                parents[starts[child as usize] as usize] = parent;
            }
        }
        (starts, parents)
    }

    /// The start of a deal, if the graph has it, in a game that is a draw after `max_plies`.
    pub fn start(&self, deal: u64, max_plies: u32) -> Option<GraphPosition<'_>> {
        let number = match self.starts.binary_search_by_key(&deal, |&(deal, _)| deal) {
            Ok(index) => self.starts[index].1,
            Err(_) if self.starts.is_empty() && !self.nodes.is_empty() => 0,
            Err(_) => return None,
        };
        Some(GraphPosition { graph: self, number, plies_left: max_plies })
    }

    /// Every distinct start.
    pub(crate) fn starts(&self, max_plies: u32) -> impl Iterator<Item = GraphPosition<'_>> {
        let last = self.starts.iter().map(|&(_, number)| number).max().unwrap_or(0);
        (0..=last).map(move |number| GraphPosition { graph: self, number, plies_left: max_plies })
    }

    /// The numbers of starts and of nodes; the starts, the nodes and the children; and any expectations.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes =
            Vec::with_capacity(16 * (1 + self.starts.len() + self.nodes.len()) + 4 * self.children.len());
        let counts = (self.starts.len() as u64, self.nodes.len() as u32);
        for (deal, number) in [counts].iter().chain(&self.starts) {
            bytes.extend([*deal, u64::from(*number)].map(u64::to_le_bytes).as_flattened());
        }
        for Node { estimate, end, plies, to_move, forecast } in &self.nodes {
            let forecast = OUTCOMES.iter().position(|outcome| outcome == forecast).unwrap_or_default();
            let rest = u64::from(*end)
                | u64::from(*plies) << 32
                | (to_move.index() as u64) << 48
                | (forecast as u64) << 56;
            bytes.extend([estimate.to_bits(), rest].map(u64::to_le_bytes).as_flattened());
        }
        bytes.extend(self.children.iter().flat_map(|child| child.to_le_bytes()));
        if let Some(Expectations { values, chances }) = &self.expectations {
            bytes.extend(values.as_flattened().iter().chain(chances).flat_map(|number| number.to_le_bytes()));
        }
        bytes
    }

    /// Reads what `to_bytes` wrote. Whoever stores the bytes must guard them with a checksum.
    pub fn from_bytes(mut bytes: &[u8]) -> Option<Graph> {
        let mut pairs = |count: u64| {
            let taken = bytes.split_off(..usize::try_from(count).ok()?.checked_mul(16)?)?;
            Some(taken.as_chunks().0.as_chunks::<2>().0.iter().map(|pair| pair.map(u64::from_le_bytes)))
        };
        let [starts, nodes] = pairs(1)?.next()?;
        let starts = pairs(starts)?.map(|[deal, number]| (deal, number as u32)).collect();
        let node = |[estimate, rest]: [u64; 2]| Node {
            estimate: f64::from_bits(estimate),
            end: rest as u32,
            plies: (rest >> 32) as u16,
            to_move: Seat::BOTH[(rest >> 48) as usize % 2],
            forecast: OUTCOMES[(rest >> 56) as usize % 3],
        };
        let nodes: Vec<Node> = pairs(nodes)?.map(node).collect();
        let children = bytes.split_off(..4 * nodes.last().map_or(0, |node| node.end as usize))?;
        let children = children.as_chunks().0.iter().map(|&child| u32::from_le_bytes(child)).collect();
        let expectations =
            bytes.as_chunks().0.split_at_checked(2 * nodes.len()).filter(|_| !bytes.is_empty());
        let expectations = expectations.map(|(values, chances)| Expectations {
            values: values.as_chunks().0.iter().map(|pair| pair.map(f64::from_le_bytes)).collect(),
            chances: chances.iter().map(|&chance| f64::from_le_bytes(chance)).collect(),
        });
        Some(Graph { nodes, children, starts, expectations })
    }
}

/// A position of a solved graph, at some ply of a game.
#[derive(Clone, Copy)]
pub struct GraphPosition<'a> {
    pub(crate) graph: &'a Graph,
    pub(crate) number: u32,
    pub(crate) plies_left: u32,
}

impl GraphPosition<'_> {
    #[inline]
    fn node(&self) -> Node {
        self.graph.nodes[self.number as usize]
    }

    /// How good this looks to a seat at a glance. A result counts before any estimate.
    fn appeal(&self, seat: Seat) -> f64 {
        match self.outcome() {
            // This is how `lookahead` weighs a result against an estimate.
            Some(_) if self.graph.expectations.is_some() => {
                self.expectations().unwrap_or_default()[seat.index()] * 1e300
            }
            Some(Outcome::Draw) => 0.0,
            Some(outcome) => f64::from(worth_for(seat, outcome)) * f64::INFINITY,
            None if seat == Seat::First => self.node().estimate,
            None => -self.node().estimate,
        }
    }
}

impl Solved for GraphPosition<'_> {
    #[inline]
    fn to_move(&self) -> Seat {
        self.node().to_move
    }

    #[inline]
    fn move_count(&self) -> Move {
        if self.plies_left == 0 { 0 } else { self.graph.children(self.number).len() as Move }
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        (self.move_count() == 0).then(|| self.forecast())
    }

    #[inline]
    fn scores(&self) -> Option<[i32; 2]> {
        None
    }

    #[inline]
    fn play(&mut self, choice: Move) {
        self.number = self.graph.children(self.number)[choice as usize - 1];
        self.plies_left -= 1;
    }

    #[inline]
    fn worth(&self, choice: Move) -> i32 {
        match self.expected_worths() {
            Some(mut worths) => worths.nth(choice as usize - 1).expect("the move is legal"),
            None => worth_for(self.to_move(), self.after(choice).forecast()),
        }
    }

    fn worth_range(&self) -> (i32, i32) {
        if let Some(worths) = self.expected_worths() {
            return worths.fold((i32::MAX, i32::MIN), |(low, high), worth| (low.min(worth), high.max(worth)));
        }
        let highest = worth_for(self.to_move(), self.forecast());
        (self.legal_moves().map(|choice| self.worth(choice)).fold(highest, i32::min), highest)
    }

    fn best(&self) -> Move {
        if let Some(mut worths) = self.expected_worths() {
            return first_highest(self.move_count(), |_| worths.next().unwrap_or_default());
        }
        first_highest(self.move_count(), |choice| {
            self.worth(choice) * (i32::from(u16::MAX) + 1 - i32::from(self.after(choice).node().plies))
        })
    }

    /// A win that takes more plies than are left is a draw.
    #[inline]
    fn forecast(&self) -> Outcome {
        let node = self.node();
        if u32::from(node.plies) <= self.plies_left { node.forecast } else { Outcome::Draw }
    }

    fn expectations(&self) -> Option<[f64; 2]> {
        let values = &self.graph.expectations.as_ref()?.values;
        let is_cut_off = self.plies_left == 0 && !self.graph.children(self.number).is_empty();
        Some(if is_cut_off { [0.0; 2] } else { values[self.number as usize] })
    }

    fn odds(&self, opening: u32, policy: impl Fn(&Self, &mut [f64])) -> Result<Odds, TooLarge> {
        match &self.graph.expectations {
            Some(expectations) => self.push_forward(expectations, opening, policy),
            None => Odds::after(self, opening, policy),
        }
    }

    fn greediest(&self) -> Vec<Move> {
        let appeal = |choice| self.after(choice).appeal(self.to_move());
        let highest = self.legal_moves().map(appeal).fold(f64::NEG_INFINITY, f64::max);
        self.legal_moves().filter(|&choice| appeal(choice) == highest).collect()
    }

    #[inline]
    fn stage(&self) -> (u64, usize) {
        ((u32::MAX - self.plies_left).into(), self.number as usize)
    }

    fn most_steps(&self, _opening: u32) -> u64 {
        0
    }
}
