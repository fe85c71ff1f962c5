//! Ranks the bots, under one label or over all.

use std::cmp::Reverse;

use super::ratings::{Meeting, Prior, Rating, Ratings};
use super::tally::{Duel, Tally, Totals};

#[derive(Clone, Debug)]
pub struct Standing {
    pub bot: usize,
    /// From 1. Equal points share a rank.
    pub rank: usize,
    pub totals: Totals,
    /// `None` before its first whole round.
    pub rating: Option<Rating>,
    /// Whether the games cannot tell its strength from that of the bot below it.
    pub close_to_next: bool,
}

/// Best first, and by name within a rank.
pub fn standings(tallies: &[&Tally]) -> Vec<Standing> {
    let bots = tallies.first().map_or(0, |tally| tally.totals.len());
    let meetings: Vec<Meeting> = tallies.iter().flat_map(|tally| &tally.duels).map(Duel::meeting).collect();
    let ratings = Ratings::new(bots, &meetings, Prior::Weak);

    let standing = |bot: usize| {
        let mut parts = tallies.iter().filter_map(|tally| tally.totals[bot].as_ref());
        let mut totals = parts.next()?.clone();
        parts.for_each(|more| totals.add(more));
        Some(Standing { bot, rank: 1, totals, rating: ratings.of(bot), close_to_next: false })
    };
    let mut rows: Vec<Standing> = (0..bots).filter_map(standing).collect();
    let points = |row: &Standing| row.totals.score().half_points();
    rows.sort_by_key(|row| Reverse(points(row)));
    for place in 1..rows.len() {
        let [above, row] = &mut rows[place - 1..=place] else { continue };
        row.rank = if points(row) == points(above) { above.rank } else { place + 1 };
        above.close_to_next =
            above.rating.is_some() && row.rating.is_some() && !ratings.can_tell_apart(above.bot, row.bot);
    }
    rows
}
