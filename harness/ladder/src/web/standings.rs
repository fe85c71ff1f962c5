//! The standings, as a page and in JSON.

use std::collections::HashMap;

use askama::Template;
use axum::Json;
use axum::response::IntoResponse;
use serde_json::json;
use umatobi_results::analysis::standings::Standing;
use umatobi_results::report::Block;
use umatobi_results::report::page::standings::{Table, figures, tables};
use umatobi_results::report::style::decimals;

use super::blocking;
use super::page::Answer;
use super::visitor::Visitor;
use crate::ladder::Snapshot;

/// Where one bot stands overall, as text.
pub struct Place {
    pub rank: usize,
    pub of: usize,
    pub games: u64,
    pub forfeits: u64,
    /// What the figures are, and then the figure and the ends of its interval.
    pub measure: &'static str,
    pub figures: [String; 3],
}

impl Place {
    pub fn of(snapshot: &Snapshot, name: &str) -> Option<Place> {
        let standing = snapshot.standing(name)?;
        let (measure, digits) = if standing.payoff.is_some() { ("mean payoff", 2) } else { ("Elo", 0) };
        Some(Place {
            rank: standing.rank,
            of: snapshot.summary.overall().standings.len(),
            games: standing.tally.score().played(),
            forfeits: standing.tally.forfeit_count(),
            figures: figures(standing)?.map(|figure| decimals(figure, digits)),
            measure,
        })
    }
}

#[derive(Template)]
#[template(path = "standings.html")]
struct StandingsPage<'a> {
    tables: Vec<Table>,
    own: Option<&'a str>,
    authors: HashMap<&'a str, String>,
    /// By the bots' numbers, whether each is the staff's.
    are_staffs: Vec<bool>,
    games: u64,
    is_closed: bool,
}

pub async fn page(visitor: Visitor) -> Answer {
    blocking(move || {
        let snapshot = visitor.snapshot()?;
        let manifest = &snapshot.results.manifest;
        visitor.page("Standings").show(&StandingsPage {
            tables: tables(manifest, &snapshot.summary),
            own: visitor.own_alias(),
            authors: visitor.authors(),
            are_staffs: manifest.bots.keys().map(|name| snapshot.bots[name].upload.is_none()).collect(),
            games: snapshot.summary.played,
            is_closed: visitor.is_closed(),
        })
    })
    .await
}

pub async fn json(visitor: Visitor) -> Answer {
    blocking(move || {
        let (snapshot, authors) = (visitor.snapshot()?, visitor.authors());
        let names = snapshot.results.manifest.names();
        let row = |Standing { bot, rank, tally, rating, payoff, .. }: &Standing| {
            let (name, score) = (names[*bot], tally.score());
            json!({
                "rank": rank,
                "bot": name,
                "name": authors.get(name),
                "you": visitor.own_alias() == Some(name),
                "staff": snapshot.bots[name].upload.is_none(),
                "played": score.played(),
                "wins": score.wins,
                "draws": score.draws,
                "losses": score.losses,
                "forfeits": tally.forfeit_count(),
                "elo": rating.map(|rating| rating.elo),
                "elo_low": rating.map(|rating| rating.low),
                "elo_high": rating.map(|rating| rating.high),
                "payoff": payoff.map(|payoff| payoff.value),
                "payoff_low": payoff.map(|payoff| payoff.ends()[0]),
                "payoff_high": payoff.map(|payoff| payoff.ends()[1]),
            })
        };
        let rows = |block: &Block| block.standings.iter().map(row).collect::<Vec<_>>();
        let labelled = &snapshot.summary.blocks[..snapshot.summary.counts.len()];
        let by_game: HashMap<_, _> = labelled.iter().filter(|_| labelled.len() > 1).map(|block| (&block.label, rows(block))).collect();
        let standings = rows(snapshot.summary.overall());
        let all = json!({ "games": snapshot.summary.played, "closed": visitor.is_closed(), "standings": standings, "by_game": by_game });
        Ok(Json(all).into_response())
    })
    .await
}
