//! The standings as the page's tables, which show without any script.

use umatobi_system::names::OVERALL;
use umatobi_system::text::{excerpt, grouped, printable};

use crate::Manifest;
use crate::analysis::count::Counts;
use crate::analysis::standings::Standing;
use crate::report::standings::flag_meanings;
use crate::report::style::{decimals, percent};
use crate::report::summary::{Block, Summary};

/// The labels' tables share this many rows. The overall table is always whole.
const MOST_ROWS: usize = 5000;

/// The standings under one label, as text that the template only has to place.
pub struct Table {
    pub label: String,
    pub spec: String,
    pub rows: Vec<Row>,
    pub notes: Vec<String>,
    pub has_accuracy: bool,
    /// The heading of the figure that has an interval.
    pub figure: &'static str,
}

pub struct Row {
    pub bot: usize,
    pub rank: usize,
    pub name: String,
    /// The games that it played, won, drew, lost and forfeited.
    pub counts: [String; 5],
    pub points: String,
    pub score: String,
    pub accuracy: String,
    pub interval: Option<Interval>,
    /// The signs that the table's notes explain.
    pub signs: String,
}

pub struct Interval {
    /// The rating, and its interval's low and high ends.
    pub figures: [String; 3],
    /// The same, in percent of the width of the table's scale.
    pub percents: [String; 3],
}

/// The rows of a block that are on the page.
pub(super) fn shown<'a>(block: &'a Block, summary: &Summary) -> &'a [Standing] {
    let most = if block.label == OVERALL { usize::MAX } else { MOST_ROWS / summary.counts.len() };
    &block.standings[..block.standings.len().min(most)]
}

/// The overall table comes first. With one label it would only repeat that label's.
pub fn tables(manifest: &Manifest, summary: &Summary) -> Vec<Table> {
    let names = manifest.names();
    let overall = (summary.counts.len() != 1).then(|| (summary.overall(), None));
    let labelled = summary.blocks.iter().zip(summary.counts.iter().map(Some));
    let table = |(block, counts): (&Block, Option<&Counts>)| {
        let rows = shown(block, summary);
        let mut notes = notes(rows, block.standings.len());
        notes.extend(block.merit.note().map(str::to_owned));
        if counts.is_some_and(|counts| counts.pairs.iter().any(|pair| pair.repeats())) {
            notes.push("Some pairs played the same two games in every round. Such rounds count once in the intervals.".into());
        }
        let ends = || {
            rows.iter()
                .filter_map(figures)
                .flatten()
                .chain([-1.0, 1.0].into_iter().filter(|_| !block.has_payoffs()))
        };
        let scale = (ends().fold(f64::INFINITY, f64::min), ends().fold(f64::NEG_INFINITY, f64::max) + 1e-9);
        Table {
            label: printable(&block.label),
            spec: manifest
                .games
                .get(&block.label)
                .map_or("all games together".into(), |spec| excerpt(&spec.to_string(), 80)),
            rows: rows.iter().map(|standing| row(standing, names[standing.bot], scale)).collect(),
            notes,
            has_accuracy: block.has_accuracy(),
            figure: if block.has_payoffs() { "Payoff" } else { "Elo" },
        }
    };
    overall.into_iter().chain(labelled).map(table).collect()
}

/// The mean payoff or else the rating, with the ends of its interval.
pub fn figures(Standing { rating, payoff, .. }: &Standing) -> Option<[f64; 3]> {
    let payoff = payoff.map(|payoff| [payoff.value, payoff.ends()[0], payoff.ends()[1]]);
    payoff.or(rating.map(|rating| [rating.elo, rating.low, rating.high]))
}

fn row(standing: &Standing, name: &str, (lowest, highest): (f64, f64)) -> Row {
    let Standing { bot, rank, tally, rating, payoff, close_to_next } = standing;
    let score = tally.score();
    let interval = figures(standing).map(|figures| {
        let percents = figures.map(|figure| decimals(100.0 * (figure - lowest) / (highest - lowest), 1));
        let digits = if payoff.is_some() && highest.max(-lowest) < 100.0 { 2 } else { 0 };
        Interval { figures: figures.map(|figure| decimals(figure, digits)), percents }
    });
    let signs = [
        (payoff.is_none() && rating.is_some_and(|rating| rating.flag.is_some()), '*'),
        (*close_to_next, '≈'),
    ];
    Row {
        bot: *bot,
        rank: *rank,
        name: printable(name),
        counts: [score.played(), score.wins, score.draws, score.losses, tally.forfeit_count()].map(grouped),
        points: grouped(score.half_points() / 2) + if score.half_points() % 2 == 1 { ".5" } else { "" },
        score: score.share().map(percent).unwrap_or_default(),
        accuracy: tally.accuracy.share().map(percent).unwrap_or_default(),
        interval,
        signs: signs.iter().filter_map(|&(applies, sign)| applies.then_some(sign)).collect(),
    }
}

fn notes(rows: &[Standing], all: usize) -> Vec<String> {
    let mut notes = Vec::new();
    if rows.len() < all {
        notes.push(format!("These are the best {} of {all} bots. standings.csv has them all.", rows.len()));
    }
    if rows.iter().any(|row| row.close_to_next) {
        notes.push("≈ These games cannot tell the bot from the next in rank.".into());
    }
    let meanings = flag_meanings(rows);
    notes.extend(
        meanings
            .iter()
            .map(|meaning| format!("* The games alone do not fix the rating of a bot that {meaning}.")),
    );
    notes
}
