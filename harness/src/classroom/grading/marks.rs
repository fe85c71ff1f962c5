//! From a bot's games to its grade.

use umatobi_sdk::Outcome;

use super::stored::Evaluations;
use crate::analysis::tally::{Forfeits, Tally};
use crate::classroom::rubric::{PANEL, PARTS, Rubric};
use crate::error::{Error, Result};
use crate::games::solved;
use crate::text::{counted, joined, quoted};

/// A bot's grade, and what it is made of.
pub struct Marks {
    /// For each label, the bot's tally over the whole panel, and the share that it earned of each part.
    pub tallies: Vec<Tally>,
    pub shares: Vec<[f64; PARTS]>,
    /// The points for each part, and the grade, to two decimals.
    pub parts: [f64; PARTS],
    pub grade: f64,
    /// What kept the bot from playing, or from playing well, one line each.
    pub troubles: Vec<String>,
}

impl Marks {
    pub fn new(rubric: &Rubric, evaluations: &Evaluations) -> Marks {
        let (tallies, shares): (Vec<_>, Vec<_>) = (rubric.games.iter().enumerate())
            .map(|(label, setup)| match evaluations.labels.get(label) {
                Some(Ok(evaluation)) => shares(&evaluation.tallies(label, setup)),
                _ => Default::default(),
            })
            .unzip();
        let mean = |part: usize| shares.iter().map(|shares| shares[part]).sum::<f64>() / shares.len() as f64;
        let exact: [f64; PARTS] = std::array::from_fn(|part| mean(part) * rubric.worths[part]);
        let troubles = troubles(rubric, evaluations, &tallies);
        Marks {
            tallies,
            shares,
            parts: exact.map(hundredths),
            grade: hundredths(exact.iter().sum()),
            troubles,
        }
    }

    /// What each part is called, and how it is earned.
    pub fn describe_parts() -> Vec<(String, &'static str)> {
        let against = PANEL.map(|agent| {
            (format!("Against {}", agent.name()), "the score in games that started won for your bot")
        });
        let accuracy = ("Accuracy".into(), "the share of decisions without a mistake");
        let no_forfeits =
            ("No forfeits".into(), "the share of games without a crash, timeout or illegal move");
        against.into_iter().chain([accuracy, no_forfeits]).collect()
    }
}

/// Sums the tallies against the panel, and works out the share of each part that they earn. A part
/// with nothing to go by earns nothing.
fn shares(tallies: &[Tally]) -> (Tally, [f64; PARTS]) {
    let total = Tally::sum(tallies);
    let scores = tallies.iter().map(|tally| (tally.started_won[0] + tally.started_won[1]).share());
    let without_forfeit = 1.0 - total.forfeit_count() as f64 / total.score().played() as f64;
    let mut shares = scores.chain([total.accuracy.share(), Some(without_forfeit)]);
    (total, std::array::from_fn(|_| shares.next().flatten().unwrap_or_default()))
}

/// Lists each trouble once, with the labels that it happened in.
fn troubles(rubric: &Rubric, evaluations: &Evaluations, tallies: &[Tally]) -> Vec<String> {
    let mut found: Vec<(String, Vec<&str>)> = Vec::new();
    for ((setup, evaluation), tally) in rubric.games.iter().zip(&evaluations.labels).zip(tallies) {
        let admission = match evaluation {
            Ok(evaluation) if evaluation.reproducible => None,
            Ok(_) => {
                Some("it is not reproducible: a clock, its own generator or earlier games steer it".into())
            }
            Err(reason) => Some(reason.clone()),
        };
        let forfeited = |Forfeits { count, detail, .. }: &Forfeits| {
            let first = if *count == 1 { "" } else { "in the first, " };
            format!("it forfeited {} ({first}it {detail})", counted(*count, "game"))
        };
        for trouble in admission.into_iter().chain(tally.forfeits.iter().map(forfeited)) {
            match found.iter_mut().find(|(known, _)| *known == trouble) {
                Some((_, labels)) => labels.push(&setup.label),
                None => found.push((trouble, vec![&setup.label])),
            }
        }
    }
    let by_label =
        found.into_iter().map(|(trouble, labels)| format!("in {}: {trouble}", joined(labels, " and ")));
    evaluations.failure.iter().cloned().chain(by_label).collect()
}

pub fn hundredths(points: f64) -> f64 {
    (points * 100.0).round() / 100.0
}

/// Only games that start won count against the panel, so every label needs some.
pub fn require_winnable(rubric: &Rubric) -> Result<()> {
    for setup in &rubric.games {
        let forecast = |round| Ok(solved(&*setup.rules.round(round)?.position)?.forecast());
        let decisive = (1..=rubric.rounds)
            .map(forecast)
            .find(|forecast: &Result<_>| !matches!(forecast, Ok(Outcome::Draw)));
        let label = quoted(&setup.label);
        let all_drawn = format!(
            "every deal of {label} is a draw, so no game starts won; change the game, or raise `rounds`"
        );
        decisive.ok_or(Error::Input(all_drawn))??;
    }
    Ok(())
}
