//! A knockout's bracket, as text that the template only has to place.

use umatobi_system::text::printable;

use crate::report::style::amount;
use crate::{Bracket, Meeting};

pub(super) struct Stage {
    pub title: String,
    pub meetings: Vec<Sides>,
}

pub(super) struct Sides {
    /// A bye has only one.
    pub sides: Vec<Side>,
    pub is_level: bool,
}

pub(super) struct Side {
    pub seed: usize,
    pub name: String,
    pub score: String,
    pub has_won: bool,
}

/// Once the final is over, the winner follows as a stage of its own.
pub(super) fn stages(bracket: &Bracket) -> Vec<Stage> {
    let sides = |meeting: &Meeting| {
        let scores = meeting.scores.filter(|_| bracket.names(meeting).is_some());
        let side = |index: usize| {
            meeting.sides[index].map(|seed| Side {
                seed: seed + 1,
                name: printable(&bracket.seeding[seed]),
                score: scores.map(|scores| amount(scores[index])).unwrap_or_default(),
                has_won: meeting.winner() == Some(seed),
            })
        };
        let is_level = scores.is_some_and(|[one, other]| (one - other).abs() <= 1e-9);
        Sides { sides: (0..2).filter_map(side).collect(), is_level }
    };
    let stage = |meetings: &Vec<Meeting>| Stage {
        title: match meetings.len() {
            1 => "Final".to_owned(),
            2 => "Semi-finals".to_owned(),
            4 => "Quarter-finals".to_owned(),
            count => format!("Round of {}", 2 * count),
        },
        meetings: meetings.iter().map(sides).collect(),
    };
    let played = bracket.stages();
    let mut stages: Vec<Stage> = played.iter().map(stage).collect();
    if let Some(winner) = played.last().and_then(|last| last[0].winner()) {
        let alone = Meeting { sides: [Some(winner), None], scores: Some([0.0; 2]) };
        stages.push(Stage { title: "Winner".to_owned(), meetings: vec![sides(&alone)] });
    }
    stages
}
