//! `standings.csv`, `pairings.csv` and `bots.csv`.

use umatobi_system::Result;
use umatobi_system::files::AtomicFile;
use umatobi_system::text::{inert, printable};

use super::csv::Csv;
use super::privacy::published;
use super::style::decimals;
use super::summary::Summary;
use crate::analysis::ratings::Flag;
use crate::{Admission, Logs, Manifest, Usages};

/// An unknown value is an empty cell, never a zero.
fn cell(value: Option<f64>, digits: usize) -> String {
    value.map_or_else(String::new, |value| decimals(value, digits))
}

fn flag_name(flag: Flag) -> &'static str {
    match flag {
        Flag::WonAll => "won-all",
        Flag::LostAll => "lost-all",
        Flag::Apart => "apart",
        Flag::OneSided => "one-sided",
    }
}

pub(super) fn standings(manifest: &Manifest, summary: &Summary) -> Vec<u8> {
    let names = manifest.names();
    let mut csv = Csv::new(
        "game,rank,bot,played,wins,draws,losses,forfeits,points,score,elo,elo_low,elo_high,accuracy,elo_flag"
            .split(',')
            .chain(["payoff", "payoff_low", "payoff_high"].into_iter().filter(|_| manifest.has_payoffs())),
    );
    for block in &summary.blocks {
        for row in &block.standings {
            let (score, rating) = (row.tally.score(), row.rating);
            let counts = [score.played(), score.wins, score.draws, score.losses, row.tally.forfeit_count()];
            let elos = rating.map_or([None; 3], |rating| [rating.elo, rating.low, rating.high].map(Some));
            let flag = rating.and_then(|rating| rating.flag).map_or("", flag_name);
            let payoffs = row
                .payoff
                .map_or([None; 3], |payoff| [payoff.value, payoff.ends()[0], payoff.ends()[1]].map(Some));
            csv.row(
                ([block.label.clone(), row.rank.to_string(), names[row.bot].to_owned()].into_iter())
                    .chain(counts.map(|count| count.to_string()))
                    .chain([score.points().to_string(), cell(score.share(), 6)])
                    .chain(elos.map(|elo| cell(elo, 1)))
                    .chain([cell(row.tally.accuracy.share(), 6), flag.to_owned()])
                    .chain(
                        payoffs.map(|payoff| cell(payoff, 6)).into_iter().filter(|_| manifest.has_payoffs()),
                    ),
            );
        }
    }
    csv.into_bytes()
}

/// Every pair appears twice, once from each side.
pub(super) fn write_pairings(file: &mut AtomicFile, manifest: &Manifest, summary: &Summary) -> Result<()> {
    let names = manifest.names();
    file.write(&Csv::new(["game", "bot", "opponent", "wins", "draws", "losses"]).into_bytes())?;
    for (label, counts) in manifest.games.keys().zip(&summary.counts) {
        let mut pairs_of = vec![Vec::new(); names.len()];
        for pair in &counts.pairs {
            for &bot in &pair.bots {
                pairs_of[bot].push(pair);
            }
        }
        for (bot, pairs) in pairs_of.iter().enumerate().filter(|(_, pairs)| !pairs.is_empty()) {
            let mut csv = Csv::default();
            for pair in pairs {
                let side = usize::from(pair.bots[1] == bot);
                let score = [pair.score(), pair.score().reversed()][side];
                let [wins, draws, losses] = score.counts().map(|count| count.to_string());
                csv.row([label, names[bot], names[pair.bots[1 - side]], &wins, &draws, &losses]);
            }
            file.write(&csv.into_bytes())?;
        }
    }
    Ok(())
}

pub(super) fn bots(manifest: &Manifest, usages: &Usages) -> Vec<u8> {
    let mut csv = Csv::new(
        "bot,game,status,reason,hash,mean_ms,worst_ms,setup_ms,peak_mb,reproducible,copy,log,retries"
            .split(','),
    );
    let schedules: Vec<_> = manifest.schedules().collect();
    for (bot, (name, record)) in manifest.bots.iter().enumerate() {
        let copy = record
            .copy
            .as_ref()
            .and_then(|copy| copy.folder.as_ref())
            .map_or_else(String::new, |folder| format!("bots/{folder}"));
        let log = Logs::file(name);
        for schedule in &schedules {
            let usage = usages.get(schedule.bot_key(bot));
            let (status, reason, reproducible) = match &record.games[schedule.name] {
                Admission::Ok { reproducible: true } if usage.was_tried_briefly => {
                    ("ok", String::new(), String::new())
                }
                Admission::Ok { reproducible } => ("ok", String::new(), reproducible.to_string()),
                Admission::LeftOut { reason } => {
                    ("left-out", printable(published(reason, manifest.anonymous)), String::new())
                }
            };
            let setup_ms = (usage.setup_ns > 0).then(|| usage.setup_ns as f64 / 1e6);
            let measured = [
                cell(usage.mean_ms(), 6),
                cell(usage.worst_ms(), 6),
                cell(setup_ms, 1),
                cell(usage.peak_mb(), 1),
            ];
            let described = [name, schedule.name, status, &inert(&reason), &record.hash];
            csv.row(described.into_iter().chain(measured.iter().map(String::as_str)).chain([
                &*reproducible,
                &copy,
                &log,
                &usage.retries.to_string(),
            ]));
        }
    }
    csv.into_bytes()
}
