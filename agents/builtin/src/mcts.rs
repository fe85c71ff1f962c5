//! Monte Carlo tree search: UCT with random playouts. It samples chance. With secrets, it shares its playouts
//! among several guesses, each with a tree of its own.

use umatobi_sdk::{Agent, Game, Move, Random, Seat, Setup, Turn};

use crate::search::{Searchable, plies_left, read_option, results};

/// Plays a fixed number of games out from the position, and picks the move that it tried most.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mcts {
    pub playouts: u32,
}

impl Mcts {
    pub const DEFAULT: Mcts = Mcts { playouts: 200 };

    pub fn parse(options: &str) -> Result<Mcts, String> {
        read_option(options, "playouts", Mcts::DEFAULT.playouts, 1_000_000).map(|playouts| Mcts { playouts })
    }
}

impl Default for Mcts {
    fn default() -> Self {
        Mcts::DEFAULT
    }
}

impl<G: Searchable> Agent<G> for Mcts {
    fn setup(setup: &Setup<G>) -> Result<Self, String> {
        Mcts::parse(setup.options())
    }

    fn choose(&mut self, turn: &mut Turn<G>) -> Move {
        let (position, plies_left) = (turn.position(), plies_left(turn));
        let count = self.playouts.isqrt();
        let guesses: Vec<G> = (0..count).map_while(|_| position.guess(turn.random())).collect();
        if guesses.is_empty() {
            let tree = Tree::grow(position.clone(), self.playouts, plies_left, turn.random());
            let most_tried =
                tree.first_moves().max_by(|a, b| a.visits.cmp(&b.visits).then(a.points.total_cmp(&b.points)));
            return most_tried.map_or(1, |node| node.choice);
        }
        // Such small trees try most moves about as often, so the mean says more than the count.
        let mut totals = vec![(0.0, 0); position.move_count() as usize];
        for guess in guesses {
            for node in Tree::grow(guess, self.playouts / count, plies_left, turn.random()).first_moves() {
                let (points, visits) = &mut totals[node.choice as usize - 1];
                *points += node.points;
                *visits += node.visits;
            }
        }
        let tried = (1..).zip(totals).filter(|(_, (_, visits))| *visits > 0);
        let means = tried.map(|(choice, (points, visits))| (choice, points / f64::from(visits)));
        means.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(1, |(choice, _)| choice)
    }
}

struct Node<G> {
    position: G,
    /// The move that leads here, and who plays it. The points are that player's.
    choice: Move,
    mover: Seat,
    visits: u32,
    points: f64,
    children: Vec<u32>,
}

impl<G> Node<G> {
    fn new(position: G, choice: Move, mover: Seat) -> Self {
        Node { position, choice, mover, visits: 0, points: 0.0, children: Vec::new() }
    }
}

/// The root comes first.
struct Tree<G>(Vec<Node<G>>);

impl<G: Game> Tree<G> {
    fn grow(root: G, playouts: u32, plies_left: u32, random: &mut Random) -> Self {
        let (range, seat) = (root.payoff_range(), root.to_move());
        let mut tree = Tree(vec![Node::new(root, 0, seat)]);
        let mut path = Vec::new();
        for _ in 0..playouts {
            tree.descend(&mut path, plies_left, random);
            let leaf = &tree.0[path[path.len() - 1]].position;
            let results = results(&play_out(leaf, plies_left - (path.len() as u32 - 1), random), range);
            for &index in &path {
                let node = &mut tree.0[index];
                node.visits += 1;
                node.points += (1.0 + results[node.mover.index()]) / 2.0;
            }
        }
        tree
    }

    fn first_moves(&self) -> impl Iterator<Item = &Node<G>> {
        self.0[0].children.iter().map(|&index| &self.0[index as usize])
    }

    /// Puts in `path` the nodes from the root to a new one, or to one where the game is over.
    fn descend(&mut self, path: &mut Vec<usize>, plies_left: u32, random: &mut Random) {
        path.clear();
        let mut index = 0;
        loop {
            path.push(index);
            let node = &self.0[index];
            if node.position.is_over() || path.len() as u32 > plies_left {
                return;
            }
            if node.position.is_chance() {
                let choice = node.position.random_move(random);
                match node.children.binary_search_by_key(&choice, |&child| self.0[child as usize].choice) {
                    Ok(rank) => index = node.children[rank] as usize,
                    Err(rank) => return path.push(self.add(index, choice, rank)),
                }
            } else if (node.children.len() as Move) < node.position.move_count() {
                return path.push(self.expand(index, random));
            } else {
                index = self.most_promising(node);
            }
        }
    }

    /// Adds one of a node's untried moves, each as likely, and returns its index.
    fn expand(&mut self, parent: usize, random: &mut Random) -> usize {
        let Node { position, children, .. } = &self.0[parent];
        let mut choice = 1 + random.below(position.move_count() - children.len() as Move);
        // The children are in the order of their moves, so this skips the moves that are taken.
        let mut rank = 0;
        while children.get(rank).is_some_and(|&child| self.0[child as usize].choice <= choice) {
            rank += 1;
            choice += 1;
        }
        self.add(parent, choice, rank)
    }

    /// `rank` is the new child's place among the others.
    fn add(&mut self, parent: usize, choice: Move, rank: usize) -> usize {
        let (index, position) = (self.0.len(), &self.0[parent].position);
        self.0.push(Node::new(position.after(choice), choice, position.to_move()));
        self.0[parent].children.insert(rank, index as u32);
        index
    }

    /// The child with the highest upper confidence bound (UCB1).
    fn most_promising(&self, node: &Node<G>) -> usize {
        let exploration = logarithm(node.visits);
        let bound = |index: u32| {
            let Node { visits, points, .. } = self.0[index as usize];
            let share = 1.0 / f64::from(visits);
            (points * share + (exploration * share).sqrt(), index)
        };
        let highest = node.children.iter().map(|&index| bound(index)).max_by(|a, b| a.0.total_cmp(&b.0));
        highest.map_or(0, |(_, index)| index as usize)
    }
}

/// The natural logarithm, drawn straight between powers of two. The system's own may differ in its
/// last digit from machine to machine, and so would the games.
fn logarithm(number: u32) -> f64 {
    let whole = number.ilog2();
    (f64::from(whole) + f64::from(number) / f64::from(1u32 << whole) - 1.0) * std::f64::consts::LN_2
}

fn play_out<G: Game>(from: &G, plies_left: u32, random: &mut Random) -> G {
    let mut position = from.clone();
    for _ in 0..plies_left {
        if position.is_over() {
            break;
        }
        position.play(position.random_move(random));
    }
    position
}
