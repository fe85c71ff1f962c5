//! A grade as a list of lines that add up to it: the games' parts, and then what the teacher did by hand.

use umatobi_game::Game;
use umatobi_results::report::style::percent;
use umatobi_system::text::{joined, printable};

use super::points::{Points, hundredths};
use super::scale::Scale;
use crate::Rubric;
use crate::rubric::{DEFAULT_PANEL, Measure};

/// What the teacher has entered for one student. All numbers are points.
#[derive(Clone, Default)]
pub struct Adjustment {
    /// The mark for each of the rubric's manual parts. It may be shorter than their list.
    pub manual: Vec<Option<f64>>,
    pub late_penalty: Option<f64>,
    pub overridden: Option<f64>,
    pub reason: String,
}

/// Where a bot stands among those of its class in the tournament.
#[derive(Clone, Copy)]
pub struct Rank {
    pub rank: usize,
    pub bots: usize,
    /// The share of the others that it ranks above, with a half for each that it is level with.
    pub share: f64,
}

impl Rank {
    pub fn points(rank: Option<Rank>, rubric: &Rubric) -> f64 {
        hundredths(rubric.tournament * rank.map_or(0.0, |rank| rank.share))
    }
}

/// One line of a grade. Its text is printable.
#[derive(Default)]
pub struct GradeLine {
    pub name: String,
    /// It is `None` for a part that is not marked yet.
    pub points: Option<f64>,
    /// What a part can earn. A penalty or a correction has none.
    pub worth: Option<f64>,
    /// What the bot reached under each label, if the games decide this part.
    pub reached: Vec<String>,
    pub explanation: String,
}

pub struct Breakdown {
    pub lines: Vec<GradeLine>,
    /// It is `None` until every part is marked.
    pub grade: Option<f64>,
    pub interval: Option<[f64; 2]>,
    /// The penalty as it was taken, which is never more than was earned.
    pub late_penalty: f64,
}

impl Breakdown {
    /// The lines of the parts that the games decide.
    pub fn of_games(scale: &Scale, earned: &Points) -> Breakdown {
        let line = |(part, (&(measure, worth), &points)): (usize, (&(Measure, f64), &f64))| GradeLine {
            name: name(measure),
            points: Some(points),
            worth: Some(hundredths(worth)),
            reached: (0..scale.setups.len()).map(|label| reached(scale, earned, part, label)).collect(),
            explanation: printable(&explanation(scale, part)),
        };
        let mut lines: Vec<GradeLine> =
            scale.rubric.parts.iter().zip(&earned.parts).enumerate().map(line).collect();
        let rounding = hundredths(earned.points - earned.parts.iter().sum::<f64>());
        if rounding != 0.0 {
            let explanation = "the parts are added before they are rounded".to_owned();
            lines.push(GradeLine {
                name: "Rounding".into(),
                points: Some(rounding),
                explanation,
                ..GradeLine::default()
            });
        }
        Breakdown { lines, grade: Some(earned.points), interval: earned.interval, late_penalty: 0.0 }
    }

    pub fn new(
        scale: &Scale,
        earned: &Points,
        rank: Option<Rank>,
        adjustment: &Adjustment,
        is_late: bool,
    ) -> Breakdown {
        let Breakdown { mut lines, .. } = Breakdown::of_games(scale, earned);
        let sum = |lines: &[GradeLine]| hundredths(lines.iter().filter_map(|line| line.points).sum());
        if scale.rubric.tournament > 0.0 {
            let explanation = rank.map_or("your bot did not play in the class's tournament".to_owned(), |Rank { rank, bots, .. }| {
        format!("your bot ranks {rank} of {bots} in the class's tournament, where the last earns none of these points and the first all")
    });
            lines.push(GradeLine {
                name: "Tournament".into(),
                points: Some(Rank::points(rank, scale.rubric)),
                worth: Some(hundredths(scale.rubric.tournament)),
                explanation,
                ..GradeLine::default()
            });
        }
        for (index, (name, worth)) in scale.rubric.manual.iter().enumerate() {
            lines.push(GradeLine {
                name: printable(name),
                points: adjustment.manual.get(index).copied().flatten(),
                worth: Some(*worth),
                explanation: "marked by your teacher".into(),
                ..GradeLine::default()
            });
        }
        let due = adjustment.late_penalty.unwrap_or(if is_late { scale.rubric.late_penalty } else { 0.0 });
        let shift = sum(&lines) - earned.points - due;
        let late_penalty = due.min(sum(&lines));
        if due > 0.0 {
            let explanation = format!("handed in late, which costs up to {due} points");
            lines.push(GradeLine {
                name: "Late".into(),
                points: Some(hundredths(-late_penalty)),
                explanation,
                ..GradeLine::default()
            });
        }
        if let Some(grade) = adjustment.overridden {
            lines.push(GradeLine {
                name: format!("Set to {grade} by your teacher"),
                points: Some(hundredths(grade - sum(&lines))),
                explanation: printable(&adjustment.reason),
                ..GradeLine::default()
            });
            return Breakdown { lines, grade: Some(grade), interval: None, late_penalty };
        }
        let grade = lines.iter().all(|line| line.points.is_some()).then(|| sum(&lines));
        let interval = earned.interval.map(|ends| ends.map(|end| hundredths((end + shift).max(0.0))));
        Breakdown {
            lines,
            grade,
            interval: interval.filter(|[low, high]| grade.is_some() && low < high),
            late_penalty,
        }
    }
}

fn name(measure: Measure) -> String {
    match measure {
        Measure::Against(agent) => format!("Against {}", DEFAULT_PANEL[agent].name()),
        Measure::Strength => "Strength".into(),
        Measure::Accuracy => "Accuracy".into(),
        Measure::NoForfeits => "No forfeits".into(),
    }
}

fn reached(scale: &Scale, earned: &Points, part: usize, label: usize) -> String {
    let (measure, _) = scale.rubric.parts[part];
    let share = earned.samples[label].sums(&scale.played.weights).share(measure, scale.rubric);
    match (share.filter(|_| scale.labels(measure).any(|other| other == label)), scale.range(part, label)) {
        (None, _) => "–".into(),
        (Some(share), [0.0, 1.0]) => percent(share),
        (Some(share), [bottom, top]) => {
            format!("{} ({} to {})", percent(share), percent(bottom), percent(top))
        }
    }
}

fn explanation(scale: &Scale, part: usize) -> String {
    let (measure, _) = scale.rubric.parts[part];
    let any = |fits: &dyn Fn(&Game) -> bool| scale.setups.iter().any(|setup| fits(&setup.game));
    let is_scaled = scale.labels(measure).any(|label| scale.range(part, label) != [0.0, 1.0]);
    let mut sentences = vec![match measure {
        Measure::Against(_) if any(&|game| game.has_forecasts()) => {
            "the score in games that started won for your bot, or if none did, the share of draws held"
        }
        Measure::Against(_) | Measure::Strength
            if scale.setups.iter().all(|setup| setup.game.payoff_range().is_some()) =>
        {
            "the mean payoff, from 0% for the game's lowest to 100% for its highest"
        }
        Measure::Against(_) => "the score against that agent",
        Measure::Strength if any(&|game| game.has_forecasts()) => {
            "the score against the panel; in a solved game, one that started lost does not count, and holding a draw is full marks"
        }
        Measure::Strength => "the score against the panel, with a draw as a half",
        Measure::Accuracy => "the share of decisions without a mistake",
        Measure::NoForfeits => "the share of games without a crash, timeout or illegal move",
    }];
    let counts_margin = measure == Measure::Accuracy && any(&|game| game.counts_margin());
    if counts_margin {
        sentences.push("in stones the margin counts, so a move that wins by less is a mistake");
    }
    if is_scaled {
        sentences.push("the points run from none to all over the range in brackets");
    }
    joined(sentences, "; ")
}
