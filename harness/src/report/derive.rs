//! Derives a results folder's files from its journal, by streaming.

use std::path::Path;

use super::privacy::published_record;
use super::rows::{Csv, DEAL_COLUMNS, DealRows, GAME_COLUMNS, GameRows};
use super::tables;
use crate::analysis::marks::Examiner;
use crate::analysis::standings::{Standing, standings};
use crate::analysis::stretch::{Stretch, portions};
use crate::analysis::tally::Tally;
use crate::error::Result;
use crate::files::{self, AtomicFile};
use crate::games::{Dealer, Hosted};
use crate::results::{Field, Results, Usages};
use crate::tournament::{GameNumber, names::OVERALL};
use crate::{for_game, parallel};

/// The files that depend on the games alone.
pub const TABLES: [&str; 4] = ["games.csv", "deals.csv", "standings.csv", "pairings.csv"];

/// The standings under one label, or overall.
pub struct Block {
    pub label: String,
    pub standings: Vec<Standing>,
}

/// What the journal comes to.
pub struct Summary {
    /// By label.
    pub tallies: Vec<Tally>,
    /// By label, and then overall.
    pub blocks: Vec<Block>,
    pub played: u64,
    pub scheduled: u64,
}

impl Summary {
    pub fn overall(&self) -> &Block {
        self.blocks.last().expect("the overall block is always there")
    }

    /// Says so, if games are missing.
    pub fn partial(&self) -> Option<String> {
        let (played, scheduled) =
            (crate::text::grouped(self.played), crate::text::counted(self.scheduled, "game"));
        (self.played < self.scheduled).then(|| format!("These results are partial: {played} of {scheduled}."))
    }
}

/// Writes the CSV files into `into`. `advance` is told of every so many games.
pub fn derive(
    results: &Results,
    into: &Path,
    jobs: usize,
    advance: &(dyn Fn(u64) + Sync),
) -> Result<Summary> {
    let Results { manifest, folder, .. } = results;
    let (mut games, mut deals) =
        (AtomicFile::create(&into.join(TABLES[0]))?, AtomicFile::create(&into.join(TABLES[1]))?);
    games.write(&Csv::new(GAME_COLUMNS).into_bytes())?;
    deals.write(&Csv::new(DEAL_COLUMNS).into_bytes())?;
    let (mut tallies, mut scheduled) = (Vec::new(), 0);
    for field in manifest.fields() {
        let (tally, rounds) =
            for_game!(field.event.spec, G => write_games::<G>(&field, results, &mut games, jobs, advance))?;
        for_game!(field.event.spec, G => write_deals::<G>(&field, rounds, &mut deals, jobs))?;
        scheduled += field.pairing_count() * field.games().len() as u64;
        tallies.push(tally);
    }

    let mut groups: Vec<Vec<&Tally>> = tallies.iter().map(|tally| vec![tally]).collect();
    groups.extend((tallies.len() != 1).then(|| tallies.iter().collect()));
    let mut ranked = parallel::map(groups, jobs, |group| Ok(standings(&group)))?;
    // With one label, the overall standings are that label's.
    ranked.resize(tallies.len() + 1, ranked[0].clone());
    let labels = manifest.games.keys().map(String::as_str).chain([OVERALL]);
    let blocks =
        labels.zip(ranked).map(|(label, standings)| Block { label: label.to_owned(), standings }).collect();
    let played = tallies.iter().flat_map(|tally| &tally.duels).map(|duel| duel.score.played()).sum();
    let summary = Summary { tallies, blocks, played, scheduled };

    games.publish()?;
    deals.publish()?;
    files::replace(&into.join(TABLES[2]), &tables::standings(manifest, &summary))?;
    tables::write_pairings(&into.join(TABLES[3]), manifest, &summary)?;
    files::replace(&into.join("bots.csv"), &tables::bots(manifest, &Usages::load(folder)))?;
    Ok(summary)
}

/// Returns the tally, and the last round that has a game.
fn write_games<G: Hosted>(
    field: &Field,
    results: &Results,
    file: &mut AtomicFile,
    jobs: usize,
    advance: &(dyn Fn(u64) + Sync),
) -> Result<(Tally, u32)> {
    let (journal, anonymous) = (&results.journal, results.manifest.anonymous);
    let examiner = Examiner::<G>::new(&field.event);
    let (mut tally, mut last_game) = (Tally::new(field), 0);
    let examine = |portion: Vec<Stretch>| {
        let games: usize = portion.iter().map(|stretch| stretch.games.len()).sum();
        let mut rows = Vec::with_capacity(128 * games);
        let count = |stretch: &Stretch| {
            let seatings = [0, 1].map(|game| {
                GameRows::new(&field.event.label, GameNumber(game).seated(field.names(stretch.pairing)))
            });
            let counted = stretch.count(field, journal, &examiner, |game| {
                let (number, scores) = (game.number, game.judged.last_position.scores());
                seatings[usize::from(number.swapped())].write(
                    &mut rows,
                    number.round(),
                    published_record(game.record, anonymous),
                    scores,
                );
            });
            Ok((counted?, stretch.games.end))
        };
        let counts = portion.iter().map(count).collect::<Result<Vec<_>>>()?;
        advance(games as u64);
        Ok((rows, counts))
    };
    parallel::stream(portions(field, journal), jobs, examine, |(rows, counts)| {
        for (counted, end) in counts {
            tally.add(counted);
            last_game = last_game.max(end);
        }
        file.write(&rows)
    })?;
    Ok((tally, last_game.div_ceil(2)))
}

fn write_deals<G: Hosted>(field: &Field, rounds: u32, file: &mut AtomicFile, jobs: usize) -> Result<()> {
    let event = &field.event;
    let (dealer, writer) = (Dealer::<G>::new(&event.spec, &event.seed, &event.label), DealRows::new(event));
    let size = ((1 << 18) / (32 + event.spec.row_length() + event.spec.opening())).max(1);
    let write = |first: u32| {
        let (mut rows, mut deal) = (Vec::new(), dealer.deal(first));
        for round in first..=rounds.min(first + size - 1) {
            if round > first && event.spec.varies() {
                deal = dealer.deal(round);
            }
            writer.write(&mut rows, round, &deal);
        }
        Ok(rows)
    };
    parallel::stream((1..=rounds).step_by(size as usize), jobs, write, |rows| file.write(&rows))
}
