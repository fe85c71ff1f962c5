//! Ranks the bots, under one label or over all.

use std::cmp::Reverse;

use super::count::Counts;
use super::ratings::{Prior, Rating, Ratings};
use super::tally::Tally;

/// One bot's row in the standings.
#[derive(Clone, Debug)]
pub struct Standing {
    pub bot: usize,
    /// Ranks start at 1, and bots that are level share one.
    pub rank: usize,
    pub tally: Tally,
    /// A bot has no rating before its first whole round.
    pub rating: Option<Rating>,
    /// Whether the games cannot tell its strength from that of the bot below it.
    pub close_to_next: bool,
}

/// Sums these labels' counts. The best bot comes first, and bots of one rank are sorted by name.
/// They are ranked by points, or `by_rating` where they have not all met the same opponents.
pub fn standings(labels: &[&Counts], by_rating: bool) -> Vec<Standing> {
    let bots = labels.first().map_or(0, |counts| counts.tallies.len());
    let ratings = Ratings::new(bots, labels.iter().flat_map(|counts| &counts.pairs), Prior::Weak);

    let standing = |bot: usize| {
        let tallies: Vec<&Tally> = labels.iter().filter_map(|counts| counts.tallies[bot].as_ref()).collect();
        let rating = ratings.of(bot);
        (!tallies.is_empty()).then(|| Standing {
            bot,
            rank: 1,
            tally: Tally::sum(tallies),
            rating,
            close_to_next: false,
        })
    };
    let mut rows: Vec<Standing> = (0..bots).filter_map(standing).collect();
    let merit = |row: &Standing| {
        if by_rating {
            // Ratings are compared as the table shows them, to one decimal.
            row.rating.map(|rating| (10.0 * rating.elo).round() as i64)
        } else {
            Some(row.tally.score().half_points() as i64)
        }
    };
    rows.sort_by_key(|row| Reverse(merit(row)));
    for index in 1..rows.len() {
        let [above, row] = &mut rows[index - 1..=index] else { continue };
        row.rank = if merit(row) == merit(above) { above.rank } else { index + 1 };
        above.close_to_next =
            above.rating.is_some() && row.rating.is_some() && !ratings.can_tell_apart(above.bot, row.bot);
    }
    rows
}
