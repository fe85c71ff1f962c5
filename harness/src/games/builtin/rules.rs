//! Implements the game interface once for all built-in games.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::rc::Rc;
use std::sync::{Arc, OnceLock};

use rand_chacha::rand_core::Rng;
use umatobi_agents::Builtin;
use umatobi_sdk::{Game, Move, Outcome, Random, Seat};
use umatobi_solver::{Mark, Odds, Solvable, Solver, worth_for};

use super::settings::Settings;
use crate::error::Result;
use crate::games::rules::too_many_steps;
use crate::games::seed::Dealing;
use crate::games::{Boards, Deal, GameMarks, Marker, Position, Record, Round, Rules, Solution, Status};

/// What a built-in game adds to its rules and its solution. The methods are those of [`Position`]
/// and [`Solution`].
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

    fn write_json(&self, json: &mut Vec<u8>);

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
        let numbers = self.row.clone().unwrap_or_else(draw_row);
        let start = G::start(self.rules, &numbers);
        let mut position = start.clone();
        let random_move = |_| {
            let choice = 1 + random.below(position.move_count());
            position.play(choice);
            choice
        };
        let opening = (0..self.dealing.opening).map(random_move).collect();
        (Deal { numbers, opening }, start, position)
    }

    fn solver(&self, start: &G) -> Solver<G> {
        match self.drawn_balls > 0 && self.dealing.varies {
            true => Solver::new(start),
            false => self.shared_solver.get_or_init(|| Solver::new(start)).clone(),
        }
    }
}

impl<G: BuiltinGame> Rules for BuiltinRules<G> {
    fn round(&self, number: u32) -> Result<Round> {
        let (deal, start, position) = self.deal(number);
        let solver = self.solver(&start);
        let solved = |game| Rc::new(BuiltinPosition { game, solver: Some(solver.clone()) });
        Ok(Round { number, deal, start: solved(start), position: solved(position) })
    }

    fn boards(&self) -> Result<Box<dyn Boards + '_>> {
        Ok(Box::new(BuiltinBoards { rules: self, games: Vec::new(), statuses: Vec::new() }))
    }

    fn marker(&self) -> Marker<'_> {
        let mut latest: Option<(u32, G, Solver<G>, Outcome)> = None;
        Box::new(move |round, record| {
            let round = self.dealing.first_like(round);
            latest.take_if(|(number, ..)| *number != round);
            let (_, position, solver, forecast) = latest.get_or_insert_with(|| {
                let (_, start, position) = self.deal(round);
                let solver = self.solver(&start);
                let forecast = solver.forecast(&position);
                (round, position, solver, forecast)
            });
            mark(position.clone(), solver, *forecast, record)
        })
    }

    fn losing_move(&self, round: u32, record: Record) -> Option<usize> {
        let (_, start, mut position) = self.deal(round);
        let solver = self.solver(&start);
        let mut losing = None;
        for (place, &choice) in record.moves.iter().enumerate() {
            if solver.forecast(&position) != record.outcome {
                losing = Some(place);
            }
            position.play(choice);
        }
        losing
    }
}

#[inline]
fn mark<G: BuiltinGame>(
    mut game: G,
    solver: &Solver<G>,
    forecast: Outcome,
    record: Record,
) -> Option<GameMarks> {
    let mut marks = GameMarks::default();
    for (place, &choice) in record.moves.iter().enumerate() {
        if !game.is_legal(choice) {
            return None;
        }
        marks.add(game.to_move(), place, solver.mark(&game, choice));
        game.play(choice);
    }
    marks.forecast = Some(forecast);
    marks.scores = game.scores();
    marks.end(record, game.outcome())
}

#[inline]
fn status(game: &impl Game) -> Status {
    Status {
        to_move: game.to_move(),
        move_count: game.move_count(),
        outcome: game.outcome(),
        is_cut_off: false,
    }
}

struct BuiltinBoards<'a, G: BuiltinGame> {
    rules: &'a BuiltinRules<G>,
    games: Vec<G>,
    statuses: Vec<Status>,
}

impl<G: BuiltinGame> Boards for BuiltinBoards<'_, G> {
    fn deal(&mut self, rounds: &[u32]) -> Result<Vec<Rc<Deal>>> {
        let mut deals = Vec::with_capacity(rounds.len());
        self.games.clear();
        let first_like = |round: &u32| self.rules.dealing.first_like(*round);
        for alike in rounds.chunk_by(|one, other| first_like(one) == first_like(other)) {
            let (deal, _, position) = self.rules.deal(alike[0]);
            deals.extend(std::iter::repeat_n(Rc::new(deal), alike.len()));
            self.games.extend(std::iter::repeat_n(position, alike.len()));
        }
        self.statuses = self.games.iter().map(status).collect();
        Ok(deals)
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

    fn positions(&mut self, boards: &[usize]) -> Result<Vec<Rc<dyn Position>>> {
        let position =
            |&board: &usize| Rc::new(BuiltinPosition { game: self.games[board].clone(), solver: None }) as _;
        Ok(boards.iter().map(position).collect())
    }
}

/// The referee's positions have no solver, as solving a deal takes longer than playing it.
struct BuiltinPosition<G: BuiltinGame> {
    game: G,
    solver: Option<Solver<G>>,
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
        moves.iter().for_each(|&choice| game.play(choice));
        Ok(Rc::new(BuiltinPosition { game, solver: self.solver.clone() }))
    }

    fn piece(&self, choice: Move) -> Option<String> {
        self.game.piece(choice)
    }

    fn describe(&self, choice: Move) -> String {
        self.game.describe(choice)
    }

    fn draw(&self) -> String {
        self.game.draw()
    }

    fn write_json(&self, json: &mut Vec<u8>) {
        self.game.write_json(json);
    }

    fn hash(&self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::new().hash_one(&self.game)
    }

    fn solution(&self) -> Option<Box<dyn Solution + '_>> {
        Some(Box::new(BuiltinSolution { game: &self.game, solver: self.solver.as_ref()? }))
    }
}

struct BuiltinSolution<'a, G: BuiltinGame> {
    game: &'a G,
    solver: &'a Solver<G>,
}

impl<G: BuiltinGame> Solution for BuiltinSolution<'_, G> {
    fn forecast(&self) -> Outcome {
        self.solver.forecast(self.game)
    }

    fn forecast_after(&self, choice: Move) -> Outcome {
        self.solver.forecast(&self.game.after(choice))
    }

    fn best(&self) -> Move {
        self.solver.best(self.game)
    }

    fn worth(&self, choice: Move) -> i32 {
        self.solver.worth(self.game, choice)
    }

    fn counts_points(&self) -> bool {
        self.game.scores().is_some()
    }

    fn mark(&self, choice: Move) -> Mark {
        self.solver.mark(self.game, choice)
    }

    fn lead(&self) -> i32 {
        let Some(mut scores) = self.game.scores() else {
            return worth_for(Seat::First, self.forecast());
        };
        // The worth of each player's next move is all that they still collect.
        let mut game = self.game.clone();
        for _ in Seat::BOTH {
            if !game.is_over() {
                let best = self.solver.best(&game);
                scores[game.to_move().index()] += self.solver.worth(&game, best);
                game.play(best);
            }
        }
        scores[0] - scores[1]
    }

    fn remaining(&self) -> Option<u32> {
        self.game.remaining()
    }

    fn odds(&self, random_moves: u32, [first, second]: [Builtin; 2]) -> Result<Odds> {
        self.solver.odds(self.game, random_moves, [&first, &second]).map_err(too_many_steps)
    }
}
