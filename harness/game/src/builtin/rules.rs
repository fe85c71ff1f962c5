//! Implements the game interface once for all built-in games.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::iter::repeat_n;
use std::rc::Rc;
use std::sync::{Arc, OnceLock};

use rand_chacha::rand_core::Rng;
use serde::Serialize;
use serde_json::value::to_raw_value;
use serde_json::{Value, json};
use umatobi_agents::Builtin;
use umatobi_sdk::{Game, Move, Outcome, Random};
use umatobi_solver::{Odds, Solvable, Solved, Solver};
use umatobi_system::Result;

use super::settings::Settings;
use crate::seed::Dealing;
use crate::{
    Boards, Deal, Drawing, Luck, Marker, Moves, Position, Record, Round, Rules, Sight, Solution, Status,
    View, solution,
};

/// What a built-in game adds to its rules and its solution. The methods are those of [`Position`].
pub trait BuiltinGame: Solvable {
    /// Draws one ball of a row, in a game that has one.
    fn draw_ball(_random: &mut Random) -> i32 {
        0
    }

    fn remaining(&self) -> Option<u32> {
        None
    }

    fn piece(&self, _choice: Move) -> Option<String> {
        None
    }

    /// The protocol's `position`.
    fn to_json(&self) -> impl Serialize;

    /// This suits a drawing of the game's own in `drawings.js`. A game without one gives `None`, and its text is shown.
    fn scene(&self) -> Option<Value> {
        Some(json!(self.to_json()))
    }

    fn draw(&self) -> String;

    fn describe(&self, choice: Move) -> String;
}

pub fn rules<G: BuiltinGame>(settings: &Settings, dealing: Dealing) -> Arc<dyn Rules> {
    Arc::new(BuiltinRules::<G> {
        rules: G::rules_from(&settings.numbers()).expect("a spec's settings are in range"),
        row: settings.row.clone(),
        drawn_balls: settings.drawn_balls(),
        dealing,
        shared_solver: OnceLock::new(),
    })
}

struct BuiltinRules<G: BuiltinGame> {
    rules: G::Rules,
    row: Option<Vec<i32>>,
    drawn_balls: u32,
    dealing: Dealing,
    /// One solver serves every round, unless each round has its own row.
    shared_solver: OnceLock<Solver<G>>,
}

impl<G: BuiltinGame> BuiltinRules<G> {
    /// Returns the deal, and the positions before and after its opening.
    fn deal(&self, round: u32) -> (Deal, G, G) {
        let mut stream = self.dealing.stream(round);
        let mut bits = || stream.next_u32();
        let mut random = Random::new(&mut bits);
        let draw_row = || (0..self.drawn_balls).map(|_| G::draw_ball(&mut random)).collect();
        let row = self.row.clone().unwrap_or_else(draw_row);
        let start = G::start(self.rules, &row);
        let mut position = start.clone();
        let random_move = |_| {
            let choice = 1 + random.below(position.move_count());
            position.play(choice);
            choice
        };
        let opening = (0..self.dealing.opening).map(random_move).collect();
        (Deal { row, number: None, opening }, start, position)
    }

    /// Gives each run of rounds that are dealt alike: its length, its deal, and the position after the opening.
    fn deal_all(&self, rounds: &[u32]) -> impl Iterator<Item = (usize, Rc<Deal>, G)> {
        let runs =
            rounds.chunk_by(|&one, &other| self.dealing.first_like(one) == self.dealing.first_like(other));
        runs.map(|alike| {
            let (deal, _, position) = self.deal(alike[0]);
            (alike.len(), Rc::new(deal), position)
        })
    }

    fn solver(&self, start: &G) -> Solver<G> {
        if self.drawn_balls > 0 && self.dealing.varies {
            Solver::new(start)
        } else {
            self.shared_solver.get_or_init(|| Solver::new(start)).clone()
        }
    }
}

impl<G: BuiltinGame> Rules for BuiltinRules<G> {
    fn game(&self, number: u32, _deal: Option<u64>) -> Result<Round> {
        let (deal, start, position) = self.deal(number);
        let solver = self.solver(&start);
        let solved = |game| Rc::new(BuiltinPosition { game, solver: solver.clone() });
        Ok(Round { number, deal, start: solved(start), position: solved(position) })
    }

    fn known_deals(&self, rounds: &[u32]) -> Vec<Rc<Deal>> {
        self.deal_all(rounds).flat_map(|(count, deal, _)| repeat_n(deal, count)).collect()
    }

    fn boards(&self) -> Result<Box<dyn Boards + '_>> {
        Ok(Box::new(BuiltinBoards {
            rules: self,
            deals: Vec::new(),
            games: Vec::new(),
            statuses: Vec::new(),
        }))
    }

    fn marker(&self) -> Marker<'_> {
        let mut latest: Option<(u32, G, Solver<G>, Outcome)> = None;
        Box::new(move |round, record| {
            let round = self.dealing.first_like(round);
            latest.take_if(|(number, ..)| *number != round);
            let (_, position, solver, forecast) = latest.get_or_insert_with(|| {
                let (_, start, position) = self.deal(round);
                let solver = self.solver(&start);
                let forecast = solver.at(&position).forecast();
                (round, position, solver, forecast)
            });
            solution::mark(solver.at(position), *forecast, record)
        })
    }

    fn losing_move(&self, round: u32, record: Record) -> Option<usize> {
        let (_, start, position) = self.deal(round);
        solution::losing_move(self.solver(&start).at(&position), record)
    }
}

#[inline]
fn status(game: &impl Game) -> Status {
    Status {
        to_move: game.to_move(),
        move_count: game.move_count(),
        outcome: game.outcome(),
        is_cut_off: false,
        is_chance: false,
    }
}

struct BuiltinBoards<'a, G: BuiltinGame> {
    rules: &'a BuiltinRules<G>,
    deals: Vec<Rc<Deal>>,
    games: Vec<G>,
    statuses: Vec<Status>,
}

impl<G: BuiltinGame> Boards for BuiltinBoards<'_, G> {
    fn deal(&mut self, rounds: &[u32], _luck: &[Luck]) -> Result<()> {
        self.deals.clear();
        self.games.clear();
        for (count, deal, position) in self.rules.deal_all(rounds) {
            self.deals.extend(repeat_n(deal, count));
            self.games.extend(repeat_n(position, count));
        }
        self.statuses = self.games.iter().map(status).collect();
        Ok(())
    }

    fn deals(&self) -> &[Rc<Deal>] {
        &self.deals
    }

    fn play(&mut self, moves: &[(usize, Move)]) -> Result<()> {
        for &(board, choice) in moves {
            self.games[board].play(choice);
            self.statuses[board] = status(&self.games[board]);
        }
        Ok(())
    }

    fn statuses(&self) -> &[Status] {
        &self.statuses
    }

    fn views(&mut self, sights: &[Sight]) -> Result<Vec<View>> {
        let view = |&Sight { board, moves, .. }: &Sight| {
            let deal = &self.deals[board];
            let history = [&deal.opening, moves].concat();
            let mut game = G::start(self.rules.rules, &deal.row);
            for &choice in &history {
                game.play(choice);
            }
            let position = to_raw_value(&game.to_json()).expect("a position is plain data");
            let (to_move, legal) = (game.to_move(), Moves::up_to(game.move_count()));
            View { position, to_move, legal, history: Some(Moves::Indexed(history)), deal: None, text: None }
        };
        Ok(sights.iter().map(view).collect())
    }
}

struct BuiltinPosition<G: BuiltinGame> {
    game: G,
    solver: Solver<G>,
}

impl<G: BuiltinGame> Position for BuiltinPosition<G> {
    fn status(&self) -> Status {
        status(&self.game)
    }

    fn scores(&self) -> Option<[i32; 2]> {
        self.game.scores()
    }

    fn after(&self, moves: &[Move]) -> Result<Rc<dyn Position>> {
        let mut game = self.game.clone();
        for &choice in moves {
            game.play(choice);
        }
        Ok(Rc::new(BuiltinPosition { game, solver: self.solver.clone() }))
    }

    fn piece(&self, choice: Move) -> Option<String> {
        self.game.piece(choice)
    }

    fn describe(&self, choice: Move) -> String {
        self.game.describe(choice)
    }

    fn drawing(&self) -> Rc<Drawing> {
        Rc::new(Drawing::Text(self.game.draw()))
    }

    fn scene(&self) -> Option<Value> {
        self.game.scene()
    }

    fn remaining(&self) -> Option<u32> {
        self.game.remaining()
    }

    fn hash(&self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::new().hash_one(&self.game)
    }

    fn solution(&self) -> Option<Solution> {
        Some(Solution::of(&self.solver.at(&self.game), None))
    }

    fn odds(&self, opening: u32, agents: [Builtin; 2]) -> Result<Odds> {
        solution::odds(Some(self.solver.at(&self.game)), opening, agents)
    }
}
