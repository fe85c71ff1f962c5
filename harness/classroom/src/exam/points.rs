//! From a bot's games to the points that they earn.

use rand_chacha::rand_core::Rng;
use umatobi_game::stream;
use umatobi_results::analysis::tally::Tally;
use umatobi_results::report::check::IRREPRODUCIBLE;
use umatobi_system::text::{counted, joined};

use super::sample::Sample;
use super::scale::Scale;
use super::stored::Evaluations;

const RESAMPLES: usize = 400;

/// What a bot's games earn.
pub struct Points {
    /// The bot's games under each label.
    pub(super) samples: Vec<Sample>,
    /// The points for each of the rubric's parts, and their sum, to two decimals.
    pub parts: Vec<f64>,
    pub points: f64,
    /// Where the sum would lie with other deals and chances, unless they made no difference.
    pub interval: Option<[f64; 2]>,
    /// What kept the bot from playing, or from playing well, one line each.
    pub troubles: Vec<String>,
}

impl Points {
    pub fn new(scale: &Scale, evaluations: &Evaluations) -> Points {
        let samples = Sample::all(evaluations, scale.rubric, &scale.setups);
        let exact = scale.points(&samples, &scale.all_blocks());
        let points = hundredths(exact.iter().sum());
        let mut earned = Points {
            parts: exact.into_iter().map(hundredths).collect(),
            points,
            interval: interval(scale, &samples, points),
            troubles: Vec::new(),
            samples,
        };
        earned.troubles = earned.find_troubles(scale, evaluations);
        earned
    }

    /// For each label, the bot's tally against each opponent. There are none where it did not play.
    pub fn tallies(&self) -> impl Iterator<Item = &[Tally]> {
        self.samples.iter().map(|sample| &sample.tallies[..])
    }

    /// Lists each trouble once, with the labels that it happened in.
    fn find_troubles(&self, scale: &Scale, evaluations: &Evaluations) -> Vec<String> {
        // Each trouble comes with the games that it forfeited, which are none for a bot that was left out.
        let mut found: Vec<(String, u64, Vec<&str>)> = Vec::new();
        for ((setup, evaluation), tallies) in scale.setups.iter().zip(&evaluations.labels).zip(self.tallies())
        {
            let admission = match evaluation {
                Ok(evaluation) if evaluation.reproducible => None,
                Ok(_) => Some(format!("it is not reproducible: {IRREPRODUCIBLE}")),
                Err(reason) => Some(reason.clone()),
            };
            let forfeits =
                Tally::sum(tallies).forfeits.into_iter().map(|forfeits| (forfeits.detail, forfeits.count));
            for (trouble, games) in admission.map(|reason| (reason, 0)).into_iter().chain(forfeits) {
                match found.iter_mut().find(|(known, ..)| *known == trouble) {
                    Some((_, count, labels)) => {
                        *count += games;
                        labels.push(&setup.label);
                    }
                    None => found.push((trouble, games, vec![&setup.label])),
                }
            }
        }
        let by_label = found.into_iter().map(|(trouble, games, labels)| {
            let labels = joined(labels, " and ");
            match games {
                0 => format!("in {labels}: {trouble}"),
                1 => format!("in {labels}: it forfeited 1 game (it {trouble})"),
                _ => format!(
                    "in {labels}: it forfeited {} (in the first, it {trouble})",
                    counted(games, "game")
                ),
            }
        });
        evaluations.failure.iter().cloned().chain(by_label).collect()
    }
}

/// A 95% bootstrap interval over the rounds. The bots at the ends of the scale played the same rounds, and are
/// resampled with the student's. Every bot gets the same draws.
fn interval(scale: &Scale, samples: &[Sample], points: f64) -> Option<[f64; 2]> {
    let count = scale.all_blocks().len();
    let mut random = stream([0; 32], 0);
    let resample = |_| {
        // Drawing one block fewer than there are makes up for the bootstrap's narrowness in small samples.
        let blocks: Vec<usize> = (0..count.max(2) - 1).map(|_| random.next_u32() as usize % count).collect();
        hundredths(scale.points(samples, &blocks).iter().sum())
    };
    let mut grades: Vec<f64> = (0..RESAMPLES).map(resample).collect();
    grades.sort_by(f64::total_cmp);
    let tail = RESAMPLES / 40;
    let [low, high] = [grades[tail - 1].min(points), grades[RESAMPLES - tail].max(points)];
    (low < high).then_some([low, high])
}

pub fn hundredths(points: f64) -> f64 {
    // Adding 0 turns -0 into 0.
    (points * 100.0).round() / 100.0 + 0.0
}
