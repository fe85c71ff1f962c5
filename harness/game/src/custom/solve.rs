//! Solves a custom game once, for all workers and for later runs.

use std::ops::RangeInclusive;
use std::path::Path;

use umatobi_build::cache;
use umatobi_solver::Graph;
use umatobi_system::text::{grouped, joined, quoted};
use umatobi_system::{Digest, Result, Session, files};

use super::graph::within_budget;
use crate::custom::engine::{Engine, SolvedGraph};
use crate::seed::Dealing;

/// A game whose start is dealt is solved for at most this many rounds.
const MOST_DEALS: u32 = 10_000;

/// What the cache holds in place of a solution that `max_plies` would falsify.
const CUT_SHORT: &[u8] = b"cut short";

/// Gives the game its solution for these rounds, unless it is too large.
pub fn solve(
    game: &mut Engine,
    dealing: Dealing,
    rounds: RangeInclusive<u32>,
    session: &Session,
) -> Result<()> {
    let deals: Vec<u64> = match dealing.fixed {
        _ if rounds.is_empty() || game.solve == Some(false) || game.is_plainly_large || game.has_secrets => {
            return Ok(());
        }
        _ if !game.dealt => vec![0],
        Some(deal) => vec![deal],
        None if rounds.end() - rounds.start() >= MOST_DEALS => return Ok(()),
        None => rounds.map(|round| dealing.number(round)).collect(),
    };
    let key =
        Digest::new("umatobi solution 3").field(&game.copy).field(&game.file).field(game.settings_text());
    let key = if game.has_chance { key.field("chance") } else { key };
    let numbers = [game.max_plies.into(), game.budget() as u64].into_iter().chain(deals.iter().copied());
    let key = game.code()?.add_to(key).field(joined(numbers, " ")).hex() + ".solution";
    // It has a folder to itself, which only the agents that play from it may read.
    let file = session.host.folder()?.keep().join("solution");
    let cached = cache::fetch(&key, &file).then(|| std::fs::read(&file).ok()).flatten();
    let graph = match cached.as_deref().map(|bytes| (bytes == CUT_SHORT, Graph::from_bytes(bytes))) {
        Some((true, _)) => None,
        Some((_, Some(graph))) => Some(graph),
        _ => {
            let graph = search(game, &deals, session)?;
            files::write(&file, graph.as_ref().map_or(CUT_SHORT.into(), Graph::to_bytes))?;
            cache::store(&key, &file);
            graph
        }
    };
    game.is_cut_short = graph.is_none();
    game.solution = graph.filter(|graph| graph.position_count() > 0).map(|graph| SolvedGraph { graph, file });
    Ok(())
}

pub fn read_solution(file: &Path) -> Option<Graph> {
    Graph::from_bytes(&std::fs::read(file).ok()?)
}

/// The graph is empty if the game is too large. There is none if perfect play, cut off at `max_plies`, would
/// not give what it promises.
fn search(game: &Engine, deals: &[u64], session: &Session) -> Result<Option<Graph>> {
    let name = quoted(&game.name);
    let most = grouped(game.budget() as u64);
    session.console.note(&format!(
        "Solving {name}, if it has at most {most} positions. The answer is cached, so this happens once, and solve=no skips it."
    ));
    session.stage("Solving", game.budget() as u64, || {
        let mut graph =
            within_budget(game, deals, &|found| session.console.advance(found))?.unwrap_or_default();
        graph.solve();
        Ok((graph.position_count() == 0 || graph.keeps_its_promise(game.max_plies)).then_some(graph))
    })
}
