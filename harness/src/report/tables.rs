//! `standings.csv`, `pairings.csv` and `bots.csv`.

use std::path::Path;

use super::privacy::published;
use super::style::decimals;
use super::{Csv, Summary};
use crate::analysis::ratings::Flag;
use crate::analysis::tally::Score;
use crate::arena::Verdict;
use crate::error::Result;
use crate::files::AtomicFile;
use crate::results::{Logs, Manifest, Usages};
use crate::text::{inert, printable};

/// An unknown value is an empty cell, never a zero.
fn cell(value: Option<f64>, places: usize) -> String {
    value.map_or_else(String::new, |value| decimals(value, places))
}

pub(super) fn flag_name(flag: Flag) -> &'static str {
    match flag {
        Flag::WonAll => "won-all",
        Flag::LostAll => "lost-all",
        Flag::Apart => "apart",
        Flag::OneSided => "one-sided",
    }
}

pub(super) fn standings(manifest: &Manifest, summary: &Summary) -> Vec<u8> {
    let names: Vec<&String> = manifest.bots.keys().collect();
    let mut csv = Csv::new(
        "game,rank,bot,played,wins,draws,losses,forfeits,points,score,elo,elo_low,elo_high,accuracy,elo_flag"
            .split(','),
    );
    for block in &summary.blocks {
        for row in &block.standings {
            let (score, rating) = (row.totals.score(), row.rating);
            let counts = [score.played(), score.wins, score.draws, score.losses, row.totals.forfeit_count()];
            let elos = [
                rating.map(|rating| rating.elo),
                rating.map(|rating| rating.low),
                rating.map(|rating| rating.high),
            ];
            let flag = rating.and_then(|rating| rating.flag).map_or("", flag_name);
            csv.row(
                ([block.label.clone(), row.rank.to_string(), names[row.bot].clone()].into_iter())
                    .chain(counts.map(|count| count.to_string()))
                    .chain([score.points().to_string(), cell(score.share(), 6)])
                    .chain(elos.map(|elo| cell(elo, 1)))
                    .chain([cell(row.totals.accuracy.share(), 6), flag.to_owned()]),
            );
        }
    }
    csv.into_bytes()
}

/// Every pair appears twice, once from each side.
pub(super) fn write_pairings(path: &Path, manifest: &Manifest, summary: &Summary) -> Result<()> {
    let names: Vec<&str> = manifest.bots.keys().map(String::as_str).collect();
    let mut file = AtomicFile::create(path)?;
    file.write(&Csv::new(["game", "bot", "opponent", "wins", "draws", "losses"]).into_bytes())?;
    for (label, tally) in manifest.games.keys().zip(&summary.tallies) {
        let mut duels_of = vec![Vec::new(); names.len()];
        for duel in &tally.duels {
            duel.bots.iter().for_each(|&bot| duels_of[bot].push(duel));
        }
        for (bot, duels) in duels_of.iter().enumerate().filter(|(_, duels)| !duels.is_empty()) {
            let mut csv = Csv::default();
            for duel in duels {
                let (opponent, score) = if duel.bots[0] == bot {
                    (duel.bots[1], duel.score)
                } else {
                    (duel.bots[0], duel.score.reversed())
                };
                let Score { wins, draws, losses } = score;
                csv.row([
                    label,
                    names[bot],
                    names[opponent],
                    &wins.to_string(),
                    &draws.to_string(),
                    &losses.to_string(),
                ]);
            }
            file.write(&csv.into_bytes())?;
        }
    }
    file.publish()
}

pub(super) fn bots(manifest: &Manifest, usages: &Usages) -> Vec<u8> {
    let mut csv = Csv::new(
        "bot,game,status,reason,hash,mean_ms,worst_ms,setup_ms,peak_mb,reproducible,copy,log".split(','),
    );
    let fields: Vec<_> = manifest.fields().collect();
    for (bot, (name, entrant)) in manifest.bots.iter().enumerate() {
        let copy = entrant
            .copy
            .as_ref()
            .and_then(|copy| copy.folder.as_ref())
            .map_or_else(String::new, |folder| format!("bots/{folder}"));
        let log = Logs::file(name);
        for field in &fields {
            let (status, reason, reproducible) = match &entrant.games[&field.event.label] {
                Verdict::Ok { reproducible } => ("ok", String::new(), reproducible.to_string()),
                Verdict::LeftOut { reason } => {
                    ("left-out", printable(published(reason, manifest.anonymous)), String::new())
                }
            };
            let usage = usages.get(field.bot_key(bot));
            let setup_ms = (usage.setup_ns > 0).then(|| usage.setup_ns as f64 / 1e6);
            let measured = [
                cell(usage.mean_ms(), 6),
                cell(usage.worst_ms(), 6),
                cell(setup_ms, 1),
                cell(usage.peak_mb(), 1),
            ];
            let described = [name, &field.event.label, status, &inert(&reason), &entrant.hash];
            csv.row(described.into_iter().chain(measured.iter().map(String::as_str)).chain([
                &*reproducible,
                &copy,
                &log,
            ]));
        }
    }
    csv.into_bytes()
}
