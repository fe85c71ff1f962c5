//! What the results page's scripts are told, beyond the standings that it shows without them.

use std::collections::BTreeMap;

use serde::Serialize;
use umatobi_game::GameSetup;
use umatobi_system::Result;
use umatobi_system::text::printable;

use super::sample::{self, Sample};
use super::standings::shown;
use crate::analysis::score::{PairScore, Score};
use crate::report::Summary;
use crate::report::commands::sandbox_flag;
use crate::report::privacy::published;
use crate::{Admission, Results, Usages};

/// Past this many, only the pairs among the best bots are on the page.
const MOST_PAIRS: usize = 120_000;

/// The results page's data, which its scripts read as JSON.
#[derive(Serialize)]
pub(super) struct Figures {
    #[serde(flatten)]
    pub sample: Sample,
    /// Eight numbers for each pair under each label: the two bots, and then the first one's wins,
    /// draws and losses in all, and when it moved first.
    pairs: Vec<Vec<u64>>,
    /// How many of the best bots have their pairs on the page, unless all do.
    pub paired: Option<usize>,
    /// Each bot's figures, by label and then by bot.
    records: Vec<BTreeMap<usize, BotFigures>>,
    forfeits: BTreeMap<usize, Vec<Forfeits>>,
    /// The bots that are not reproducible under each label.
    irreproducible: Vec<Vec<usize>>,
    /// What a command needs to play as the tournament did.
    sandbox_flag: &'static str,
    rounds: u32,
}

#[derive(Serialize)]
struct BotFigures {
    /// Its wins, draws and losses in each seat.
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

impl Figures {
    pub fn gather(results: &Results, setups: &[GameSetup], summary: &Summary) -> Result<Figures> {
        let (paired, listed) = best_pairs(summary, results.manifest.bots.len());
        let mut pairs = vec![Vec::new(); summary.counts.len()];
        for &(label, pair) in &listed {
            let bots = pair.bots.map(|bot| bot as u64);
            pairs[label].extend([&bots[..], &pair.score().counts(), &pair.by_seat[0].counts()].concat());
        }

        let usages = Usages::load(&results.folder);
        let records = results.manifest.schedules().zip(&summary.blocks).map(|(schedule, block)| {
            let records = shown(block, summary).iter().map(|row| {
                let usage = usages.get(schedule.bot_key(row.bot));
                let used =
                    [usage.mean_ms(), usage.worst_ms(), usage.peak_mb()].map(|used| Some(used? as f32));
                (row.bot, BotFigures { seats: row.tally.by_seat.map(Score::counts), used })
            });
            records.collect()
        });

        let forfeits = summary.overall().standings.iter().map(|row| {
            let kinds = row.tally.forfeits.iter().map(|forfeits| Forfeits {
                ending: forfeits.ending.name(),
                count: forfeits.count,
                id: printable(&results.manifest.id(forfeits.first).to_string()),
                detail: printable(published(&forfeits.detail, results.manifest.anonymous)),
            });
            (row.bot, kinds.collect())
        });
        let sample = sample::choose(results, setups, summary, &listed)?;
        let manifest = &results.manifest;
        let irreproducible = |label: &String| {
            let bots = manifest.bots.values().enumerate();
            bots.filter(|(_, bot)| bot.games[label] == Admission::Ok { reproducible: false })
                .map(|(bot, _)| bot)
                .collect()
        };
        Ok(Figures {
            sample,
            pairs,
            paired,
            records: records.collect(),
            forfeits: forfeits.collect(),
            irreproducible: manifest.games.keys().map(irreproducible).collect(),
            sandbox_flag: sandbox_flag(manifest.sandbox.wanted),
            rounds: manifest.rounds,
        })
    }
}

/// Lists the pairs that fit on the page, each with its label's index, and those between the best
/// bots first. If some do not fit, it also says among how many bots all do.
fn best_pairs(summary: &Summary, bots: usize) -> (Option<usize>, Vec<(usize, &PairScore)>) {
    let mut ranks = vec![0; bots];
    for (rank, row) in summary.overall().standings.iter().enumerate() {
        ranks[row.bot] = rank;
    }
    let weaker = |pair: &PairScore| ranks[pair.bots[0]].max(ranks[pair.bots[1]]);
    let all = || {
        summary
            .counts
            .iter()
            .enumerate()
            .flat_map(|(label, counts)| counts.pairs.iter().map(move |pair| (label, pair)))
    };

    let mut added_by = vec![0; bots];
    for (_, pair) in all() {
        added_by[weaker(pair)] += 1;
    }
    let mut total = 0;
    let paired = added_by.iter().position(|added| {
        total += added;
        total > MOST_PAIRS
    });
    let mut pairs: Vec<_> = all().filter(|(_, pair)| weaker(pair) < paired.unwrap_or(bots)).collect();
    pairs.sort_by_key(|(_, pair)| weaker(pair));
    (paired, pairs)
}
