//! Monte Carlo tree search: UCT with random playouts.

use umatobi_sdk::{Agent, Game, Move, Outcome, Random, Seat, Setup, Turn};
use umatobi_solver::worth_for;

use crate::search::{Searchable, plies_left, read_option};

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
        let plies_left = plies_left(turn);
        let mut tree = Tree(vec![Node::new(turn.position().clone(), 0, turn.seat())]);
        let mut path = Vec::new();
        for _ in 0..self.playouts {
            tree.descend(&mut path, plies_left, turn.random());
            let leaf = &tree.0[path[path.len() - 1]].position;
            let outcome = play_out(leaf, plies_left - (path.len() as u32 - 1), turn.random());
            for &index in &path {
                let node = &mut tree.0[index];
                node.visits += 1;
                node.half_points += (1 + worth_for(node.mover, outcome)) as u32;
            }
        }
        let moves = tree.0[0].children.iter().map(|&index| &tree.0[index as usize]);
        moves.max_by_key(|node| (node.visits, node.half_points)).map_or(1, |node| node.choice)
    }
}

struct Node<G> {
    position: G,
    /// The move that leads here, and who plays it. The points are that player's.
    choice: Move,
    mover: Seat,
    visits: u32,
    half_points: u32,
    children: Vec<u32>,
}

impl<G> Node<G> {
    fn new(position: G, choice: Move, mover: Seat) -> Self {
        Node { position, choice, mover, visits: 0, half_points: 0, children: Vec::new() }
    }
}

/// The root comes first.
struct Tree<G>(Vec<Node<G>>);

impl<G: Game> Tree<G> {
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
            if (node.children.len() as Move) < node.position.move_count() {
                return path.push(self.expand(index, random));
            }
            index = self.most_promising(node);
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
        let index = self.0.len();
        self.0.push(Node::new(position.after(choice), choice, position.to_move()));
        self.0[parent].children.insert(rank, index as u32);
        index
    }

    /// The child with the highest upper confidence bound (UCB1).
    fn most_promising(&self, node: &Node<G>) -> usize {
        let exploration = logarithm(node.visits);
        let bound = |index: u32| {
            let Node { visits, half_points, .. } = self.0[index as usize];
            let share = 1.0 / f64::from(visits);
            (0.5 * f64::from(half_points) * share + (exploration * share).sqrt(), index)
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

fn play_out<G: Game>(from: &G, plies_left: u32, random: &mut Random) -> Outcome {
    let mut position = from.clone();
    for _ in 0..plies_left {
        if position.is_over() {
            break;
        }
        position.play(1 + random.below(position.move_count()));
    }
    position.outcome().unwrap_or(Outcome::Draw)
}
