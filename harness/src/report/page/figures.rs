//! What the results page's scripts are told, beyond the standings that it shows without them.

use std::collections::BTreeMap;

use serde::Serialize;

use super::sample::{self, Sample};
use super::standings::shown;
use crate::analysis::tally::{Duel, Score};
use crate::error::Result;
use crate::report::Summary;
use crate::report::privacy::published;
use crate::results::{Results, Usages};
use crate::text::printable;

/// Past this many, only the pairs among the best bots are on the page.
const MOST_DUELS: usize = 120_000;

#[derive(Serialize)]
pub(super) struct Figures {
    #[serde(flatten)]
    pub sample: Sample,
    /// Eight numbers for each pair under each label: the two bots, and then the first one's wins,
    /// draws and losses in all, and when it moved first.
    duels: Vec<Vec<u64>>,
    /// How many of the best bots have their pairs on the page, unless all do.
    pub paired: Option<usize>,
    /// By label and bot.
    records: Vec<BTreeMap<usize, Record>>,
    forfeits: BTreeMap<usize, Vec<Forfeits>>,
}

#[derive(Serialize)]
struct Record {
    seats: [[u64; 3]; 2],
    /// The mean and the worst milliseconds for a move, and the peak in megabytes.
    used: [Option<f32>; 3],
}

#[derive(Serialize)]
struct Forfeits {
    ending: &'static str,
    count: u64,
    id: String,
    detail: String,
}

fn counts(score: Score) -> [u64; 3] {
    [score.wins, score.draws, score.losses]
}

impl Figures {
    pub fn gather(results: &Results, summary: &Summary) -> Result<Figures> {
        let (paired, listed) = best_duels(summary, results.manifest.bots.len());
        let mut duels = vec![Vec::new(); summary.tallies.len()];
        for &(label, duel) in &listed {
            duels[label].extend(
                duel.bots
                    .map(|bot| bot as u64)
                    .into_iter()
                    .chain(counts(duel.score))
                    .chain(counts(duel.as_first)),
            );
        }

        let usages = Usages::load(&results.folder);
        let records = results.manifest.fields().zip(&summary.blocks).map(|(field, block)| {
            let records = shown(block, summary).iter().map(|row| {
                let usage = usages.get(field.bot_key(row.bot));
                let used =
                    [usage.mean_ms(), usage.worst_ms(), usage.peak_mb()].map(|used| Some(used? as f32));
                (row.bot, Record { seats: row.totals.by_seat.map(counts), used })
            });
            records.collect()
        });

        let forfeits = summary.overall().standings.iter().map(|row| {
            let kinds = row.totals.forfeits.iter().map(|forfeits| Forfeits {
                ending: forfeits.ending.name(),
                count: forfeits.count,
                id: printable(&forfeits.example.0.to_string()),
                detail: printable(published(&forfeits.example.1, results.manifest.anonymous)),
            });
            (row.bot, kinds.collect())
        });
        let sample = sample::choose(results, summary, &listed)?;
        Ok(Figures { sample, duels, paired, records: records.collect(), forfeits: forfeits.collect() })
    }
}

/// The duels that fit, with their labels' places, those between the best bots first.
fn best_duels(summary: &Summary, bots: usize) -> (Option<usize>, Vec<(usize, &Duel)>) {
    let mut places = vec![0; bots];
    summary.overall().standings.iter().enumerate().for_each(|(place, row)| places[row.bot] = place);
    let weaker = |duel: &Duel| places[duel.bots[0]].max(places[duel.bots[1]]);
    let all = || {
        summary
            .tallies
            .iter()
            .enumerate()
            .flat_map(|(label, tally)| tally.duels.iter().map(move |duel| (label, duel)))
    };

    let mut added_by = vec![0; bots];
    all().for_each(|(_, duel)| added_by[weaker(duel)] += 1);
    let mut total = 0;
    let paired = added_by.iter().position(|added| {
        total += added;
        total > MOST_DUELS
    });
    let mut duels: Vec<_> = all().filter(|(_, duel)| weaker(duel) < paired.unwrap_or(bots)).collect();
    duels.sort_by_key(|(_, duel)| weaker(duel));
    (paired, duels)
}
