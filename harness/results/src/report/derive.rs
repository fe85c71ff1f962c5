//! Derives a results folder's tables from its journal, by streaming.

use std::path::Path;

use umatobi_game::{GameNumber, GameSetup};
use umatobi_system::files::AtomicFile;
use umatobi_system::{Result, parallel};

use super::csv::BYTE_ORDER_MARK;
use super::privacy::published_record;
use super::rows::{DEAL_COLUMNS, GameRows, deal_rows, game_columns};
use super::summary::Summary;
use super::tables;
use crate::analysis::count::{Counts, Slice, count, slices};
use crate::{Results, Schedule, Usages};

/// The files that depend on the games alone.
pub const TABLES: [&str; 4] = ["games.csv", "deals.csv", "standings.csv", "pairings.csv"];

/// Writes the CSV files into the folder `into`. `setups` has each label's game. `advance` is told how many more games are done.
pub fn derive(
    results: &Results,
    setups: &[GameSetup],
    into: &Path,
    for_excel: bool,
    jobs: usize,
    advance: &(dyn Fn(u64) + Sync),
) -> Result<Summary> {
    let Results { manifest, folder, .. } = results;
    let create = |name: &str| {
        let mut file = AtomicFile::create(&into.join(name))?;
        file.write(if for_excel { BYTE_ORDER_MARK.as_bytes() } else { b"" }).map(|()| file)
    };
    let [games, deals, standings, pairings] = TABLES.map(create);
    let [mut games, mut deals, mut standings, mut pairings, mut bots] =
        [games?, deals?, standings?, pairings?, create("bots.csv")?];
    games.write(game_columns(manifest.has_payoffs()).as_bytes())?;
    deals.write(DEAL_COLUMNS.as_bytes())?;
    let mut all_counts = Vec::new();
    for (schedule, setup) in manifest.schedules().zip(setups) {
        let (counts, rounds) = write_games(&schedule, setup, results, &mut games, jobs, advance)?;
        write_deals(&schedule, setup, results, rounds, &mut deals, jobs)?;
        all_counts.push(counts);
    }
    let summary = Summary::new(manifest, all_counts, jobs)?;

    standings.write(&tables::standings(manifest, &summary))?;
    tables::write_pairings(&mut pairings, manifest, &summary)?;
    bots.write(&tables::bots(manifest, &Usages::load(folder)))?;
    [games, deals, standings, pairings, bots].into_iter().try_for_each(AtomicFile::publish)?;
    Ok(summary)
}

/// Returns the label's counts, and the last round that has a game.
fn write_games(
    schedule: &Schedule,
    setup: &GameSetup,
    results: &Results,
    file: &mut AtomicFile,
    jobs: usize,
    advance: &(dyn Fn(u64) + Sync),
) -> Result<(Counts, u32)> {
    let with_payoffs = results.manifest.has_payoffs();
    let write_rows = |slices: Vec<Slice>| {
        let games: usize = slices.iter().map(|(_, games)| games.len()).sum();
        let mut rows = Vec::with_capacity(128 * games);
        let mut marker = setup.rules.marker();
        let mut counted = Vec::new();
        for slice in slices {
            let names = slice.0.map(|bot| schedule.bots[bot].0);
            let seatings =
                [0, 1].map(|game| GameRows::new(setup, GameNumber(game).seated(names), with_payoffs));
            let end = slice.1.end;
            let (score, tallies) = count(slice, schedule, results, &mut marker, |number, record, marks| {
                let record = published_record(record, results.manifest.anonymous);
                seatings[usize::from(number.swapped())].write(
                    &mut rows,
                    number.round(),
                    record,
                    marks.scores,
                );
            })?;
            counted.push((score, tallies, end));
        }
        advance(games as u64);
        Ok((rows, counted))
    };
    let mut counts = Counts::new(schedule);
    let mut last_game = 0;
    parallel::stream(slices(schedule, results), jobs, write_rows, |(rows, counted)| {
        for (score, tallies, end) in counted {
            counts.add(score, &tallies);
            last_game = last_game.max(end);
        }
        file.write(&rows)
    })?;
    Ok((counts, last_game.div_ceil(2)))
}

fn write_deals(
    schedule: &Schedule,
    setup: &GameSetup,
    results: &Results,
    rounds: u32,
    file: &mut AtomicFile,
    jobs: usize,
) -> Result<()> {
    let size = ((1 << 18) / (32 + setup.game.longest())).max(1);
    let write_rows = |first: u32| {
        let rounds: Vec<u32> = (first..=rounds.min(first + size - 1)).collect();
        let deals = setup.rules.known_deals(&rounds);
        let is_whole = deals[0].opening.len() == setup.game.opening as usize;
        let openings = if is_whole { Vec::new() } else { logged_openings(schedule, results, &rounds)? };
        Ok(deal_rows(setup, first, &deals, &openings))
    };
    parallel::stream((1..=rounds).step_by(size as usize), jobs, write_rows, |rows| file.write(&rows))
}

/// The names of the opening moves of consecutive rounds. They come from the journal, so that the game
/// need not run. A round that nobody has played yet has none.
fn logged_openings(schedule: &Schedule, results: &Results, rounds: &[u32]) -> Result<Vec<String>> {
    let length = schedule.game.opening;
    let mut openings = vec![String::new(); rounds.len()];
    let games = GameNumber::new(rounds[0], false).0..GameNumber::new(rounds[rounds.len() - 1], true).0 + 1;
    for pair in schedule.pairs() {
        if !openings.contains(&String::new()) {
            break;
        }
        results.journal.visit(schedule.key(pair), games.clone(), |number, record| {
            record.split_names(length).0.clone_into(&mut openings[(number.round() - rounds[0]) as usize]);
            Ok(())
        })?;
    }
    Ok(openings)
}
