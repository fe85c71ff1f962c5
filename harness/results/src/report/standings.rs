//! The standings as a terminal shows them, and what a reader should know about them.

use std::collections::BTreeSet;
use std::path::Path;

use umatobi_system::text::{counted, excerpt, grouped, joined, printable, short_name};

use super::commands::{irreproducible, replay_command};
use super::style::{BOLD, FAINT, WARNING, decimals, paint, percent, table};
use super::summary::{Block, Summary};
use crate::Manifest;
use crate::analysis::count::Counts;
use crate::analysis::ratings::Flag;
use crate::analysis::standings::Standing;
use crate::analysis::tally::Forfeits;

pub fn standings(manifest: &Manifest, summary: &Summary, folder: &Path) -> String {
    let names: Vec<String> = manifest.bots.keys().map(|name| short_name(name)).collect();
    // With one label, the overall standings would only repeat it.
    let shown = &summary.blocks[..if summary.counts.len() == 1 { 1 } else { summary.blocks.len() }];
    let mut parts: Vec<String> =
        summary.partial().iter().map(|partial| paint(WARNING, partial) + "\n").collect();
    for (index, block) in shown.iter().enumerate().filter(|(_, block)| !block.standings.is_empty()) {
        let game = manifest
            .games
            .get(&block.label)
            .map_or_else(String::new, |game| paint(FAINT, format!("  {}", excerpt(&game.to_string(), 80))));
        // A game with secrets takes no opening, so its repeats cannot be helped.
        let can_vary = manifest.games.get(&block.label).is_some_and(|game| !game.has_secrets());
        let repeats = summary
            .counts
            .get(index)
            .filter(|_| can_vary)
            .map(|counts| repeats(counts, &names))
            .unwrap_or_default();
        parts.push(format!(
            "{}{game}\n{}{repeats}",
            paint(BOLD, printable(&block.label)),
            block_table(block, &names)
        ));
    }
    parts.extend([legend(shown), forfeits(manifest, summary.overall(), &names, folder)]);
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

fn block_table(block: &Block, names: &[String]) -> String {
    let row = |row: &Standing| {
        let score = row.tally.score();
        let (elo, interval) = row.rating.map_or_else(Default::default, |rating| {
            let flag = if rating.flag.is_some() { "*" } else { "" };
            (
                format!("{flag}{}", decimals(rating.elo, 0)),
                format!("{} to {}", decimals(rating.low, 0), decimals(rating.high, 0)),
            )
        });
        let (elo, interval) = row.payoff.map_or((elo, interval), |payoff| {
            let [low, high] = payoff.ends().map(|end| decimals(end, 3));
            (decimals(payoff.value, 3), format!("{low} to {high}"))
        });
        let counts = [score.wins, score.draws, score.losses, row.tally.forfeit_count()].map(grouped);
        let [score, accuracy] =
            [score.share(), row.tally.accuracy.share()].map(|share| share.map(percent).unwrap_or_default());
        let close = if row.close_to_next { "≈ next" } else { "" };
        [
            [row.rank.to_string(), names[row.bot].clone()].as_slice(),
            &counts,
            &[score, accuracy, elo, interval, close.to_owned()],
        ]
        .concat()
    };
    let figure = if block.has_payoffs() { "payoff" } else { "elo" };
    let mut header =
        vec!["#", "bot", "won", "drawn", "lost", "forfeits", "score", "accuracy", figure, "95% interval", ""];
    let mut rows: Vec<_> = block.standings.iter().map(row).collect();
    if !block.has_accuracy() {
        header.remove(7);
        for row in &mut rows {
            drop(row.remove(7));
        }
    }
    table(&header, &[1, header.len() - 1], rows)
}

fn repeats(counts: &Counts, names: &[String]) -> String {
    let mut pairs = counts.pairs.iter().filter(|pair| pair.repeats());
    let Some(first) = pairs.next() else { return String::new() };
    let others = match pairs.count() {
        0 => String::new(),
        more => format!(", as did {}", counted(more as u64, "more pair")),
    };
    format!(
        "{} played the same two games in every round{others}.\nSuch rounds count once in the intervals. For varied deals, add `opening=N` to the game, and drop `deal=N`.\n",
        joined(first.bots.map(|bot| &names[bot]), " and ")
    )
}

/// What the flags on these rows' ratings mean, each once.
pub(super) fn flag_meanings<'a>(rows: impl IntoIterator<Item = &'a Standing>) -> BTreeSet<&'static str> {
    rows.into_iter()
        .filter(|row| row.payoff.is_none())
        .filter_map(|row| row.rating?.flag)
        .map(flag_meaning)
        .collect()
}

fn flag_meaning(flag: Flag) -> &'static str {
    match flag {
        Flag::WonAll => "won every game",
        Flag::LostAll => "lost every game",
        Flag::Apart => "never met some of the others, even indirectly",
        Flag::OneSided => "is in a group that won or lost every game against the rest",
    }
}

fn legend(blocks: &[Block]) -> String {
    let rows = || blocks.iter().flat_map(|block| &block.standings);
    let notes: BTreeSet<&str> = blocks.iter().filter_map(|block| block.merit.note()).collect();
    let mut legend: String = notes.into_iter().map(|note| format!("{note}\n")).collect();
    if rows().any(|row| row.close_to_next) {
        legend += "≈ next: these games cannot tell the bot from the one below it.\n";
    }
    let meanings = flag_meanings(rows());
    if !meanings.is_empty() {
        legend += &format!(
            "*: the games alone do not fix this rating, as the bot {}.\n",
            joined(meanings, ", or ")
        );
    }
    legend
}

fn forfeits(manifest: &Manifest, overall: &Block, names: &[String], folder: &Path) -> String {
    let mut text = String::new();
    for row in &overall.standings {
        for Forfeits { ending, count, first, detail } in &row.tally.forfeits {
            let games = counted(*count, "game");
            text += &format!("{} forfeited {games} ({ending}): {}\n", names[row.bot], printable(detail));
            let id = manifest.id(*first);
            text += &format!("    {}\n", replay_command(folder, &id, manifest.sandbox.wanted));
            let warning = irreproducible(&id, manifest.are_reproducible(&id));
            text.extend(warning.map(|warning| format!("    {warning}; --from-log shows the logged one.\n")));
        }
    }
    if text.is_empty() { text } else { format!("{}\n{text}", paint(BOLD, "forfeits")) }
}
