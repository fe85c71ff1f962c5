//! Ranks the bots, under one label or over all.

use std::cmp::Reverse;

use super::count::Counts;
use super::estimate::Estimate;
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
    /// Its mean payoff, under a label that has payoffs.
    pub payoff: Option<Estimate>,
    /// Whether the games cannot tell its strength from that of the bot below it.
    pub close_to_next: bool,
}

/// What bots are ranked by.
#[derive(Clone, Copy, PartialEq)]
pub enum Merit {
    Points,
    /// This is for bots that have not all met the same opponents.
    Rating,
    Payoff,
    /// The mean over several labels, of which some have payoffs, of how well a bot did in each.
    Shares,
    /// How far a bot got in a knockout.
    Stage,
}

impl Merit {
    pub fn of(labels: &[&Counts], is_round_robin: bool) -> Merit {
        match (labels.iter().any(|counts| counts.payoff_range.is_some()), labels.len()) {
            (true, 1) => Merit::Payoff,
            (true, _) => Merit::Shares,
            _ if is_round_robin => Merit::Points,
            _ => Merit::Rating,
        }
    }

    /// What the tables say below standings that are ranked so.
    pub fn note(self) -> Option<&'static str> {
        match self {
            Merit::Points => None,
            Merit::Stage => Some(
                "Ranks are by how far each bot got. Of two that are level in a match, the higher seed goes through.",
            ),
            Merit::Rating => Some("Ranks are by rating, since not all bots met the same opponents."),
            Merit::Payoff => Some(
                "Ranks are by mean payoff. A forfeit pays the least, and does not count for the opponent.",
            ),
            Merit::Shares => Some(
                "Overall ranks are by the mean over the games of the score, or of the payoff scaled to its range.",
            ),
        }
    }
}

/// Sums these labels' counts. The best bot comes first, and bots of one rank are sorted by name.
pub fn standings(labels: &[&Counts], ranked_by: Merit) -> Vec<Standing> {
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
            payoff: labels[0]
                .payoff_range
                .filter(|_| labels.len() == 1)
                .and_then(|range| labels[0].tallies[bot].as_ref()?.payoffs.estimate(range)),
            close_to_next: false,
        })
    };
    let mut rows: Vec<Standing> = (0..bots).filter_map(standing).collect();
    let share = |bot: usize| {
        let shares =
            || labels.iter().filter_map(|counts| counts.tallies[bot].as_ref()?.share(counts.payoff_range));
        (shares().count() > 0).then(|| shares().sum::<f64>() / labels.len() as f64)
    };
    let merit = |row: &Standing| match ranked_by {
        Merit::Points | Merit::Stage => Some(row.tally.score().half_points() as i64),
        // Ratings are compared as the table shows them, to one decimal.
        Merit::Rating => row.rating.map(|rating| (10.0 * rating.elo).round() as i64),
        // Equal means may differ in how their sums were rounded.
        Merit::Payoff | Merit::Shares => share(row.bot).map(|share| (share * 1e12).round() as i64),
    };
    rows.sort_by_key(|row| Reverse(merit(row)));
    for index in 1..rows.len() {
        let [above, row] = &mut rows[index - 1..=index] else { continue };
        row.rank = if merit(row) == merit(above) { above.rank } else { index + 1 };
        above.close_to_next = match ranked_by {
            Merit::Payoff => {
                above.payoff.zip(row.payoff).is_some_and(|(above, row)| above.ends()[0] <= row.ends()[1])
            }
            Merit::Shares => false,
            _ => {
                above.rating.is_some() && row.rating.is_some() && !ratings.can_tell_apart(above.bot, row.bot)
            }
        };
    }
    rows
}
