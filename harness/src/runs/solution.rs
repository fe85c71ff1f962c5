//! Solves a course's game once, for all workers and for later runs.

use std::ops::RangeInclusive;

use umatobi_solver::Graph;

use super::session::Session;
use crate::bots::cache;
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::games::course::graph::within_budget;
use crate::games::course::{CourseGame, Solved, read_solution, write_solution};
use crate::text::{grouped, quoted};
use crate::tournament::GameSetup;

/// A game whose start is dealt is solved for at most this many rounds.
const MOST_DEALS: u32 = 10_000;

/// Gives a course's game its solution for these rounds, if it is small enough. Only the first call
/// for a game does anything.
pub fn solve_if_small(setup: &GameSetup, rounds: RangeInclusive<u32>, session: &Session) -> Result<()> {
    let Some(game) = setup.spec.course_game().filter(|game| game.solution.get().is_none()) else {
        return Ok(());
    };
    let deal = setup.spec.deals(&setup.seed, &setup.label);
    let deals: Vec<u64> = match (game.dealt, setup.spec.fixed_deal) {
        (false, _) => vec![0],
        (true, Some(deal)) => vec![deal],
        (true, None) if rounds.end() - rounds.start() >= MOST_DEALS => Vec::new(),
        (true, None) => rounds.map(|round| deal(round).number()).collect(),
    };
    let solved = if deals.is_empty() { None } else { find(game, &deals, session)? };
    game.solution.get_or_init(|| solved);
    Ok(())
}

/// The same, for a command that cannot do without the solution.
pub fn solve_or_refuse(setup: &GameSetup, rounds: RangeInclusive<u32>, session: &Session) -> Result<()> {
    solve_if_small(setup, rounds, session)?;
    match setup.spec.course_game().filter(|game| game.solved().is_none()) {
        None => Ok(()),
        Some(game) => Err(Error::input(format!(
            "this needs a solved game, and {}. Measure the agents lookahead:depth=N and mcts:playouts=N with `umatobi compare` instead; `umatobi match` marks the endgame",
            game.why_unsolved()
        ))),
    }
}

fn find(game: &CourseGame, deals: &[u64], session: &Session) -> Result<Option<Solved>> {
    let conditions = format!("{} {} {} {deals:?}", game.settings_text(), game.max_plies, game.budget());
    let key = Digest::new("umatobi solution 2").field(&game.copy).field(&game.file).field(conditions);
    let key = game.code()?.add_to(key).hex() + ".solution";
    // It has a folder to itself, which only the agents that play from it may read.
    let file = session.host.folder()?.keep().join("solution");
    let graph = match cache::fetch(&key, &file).then(|| read_solution(&file)).flatten() {
        Some(graph) => graph,
        None => {
            let graph = solve(game, deals, session)?;
            write_solution(&file, &graph)?;
            cache::store(&key, &file);
            graph
        }
    };
    Ok((graph.position_count() > 0).then_some(Solved { graph, file }))
}

/// The graph is empty if the game is too large.
fn solve(game: &CourseGame, deals: &[u64], session: &Session) -> Result<Graph> {
    let name = quoted(&game.name);
    let most = grouped(game.budget() as u64);
    session.console.note(&format!(
        "Solving {name}, if it has at most {most} positions. The answer is cached, so this happens once."
    ));
    session.stage("Solving", game.budget() as u64, || {
        let mut graph =
            within_budget(game, deals, &|found| session.console.advance(found))?.unwrap_or_default();
        graph.solve();
        Ok(graph)
    })
}
