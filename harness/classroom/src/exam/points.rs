//! From a bot's games to the points that they earn.

use umatobi_results::analysis::tally::Tally;
use umatobi_system::text::{counted, joined};

use super::Evaluations;
use super::sample::{Sample, Sums};
use super::scale::Scale;
use crate::rubric::Measure;

/// What a bot's games earn.
pub struct Points {
    /// The bot's games under each label.
    pub(super) samples: Vec<Sample>,
    /// The points for each of the rubric's parts, and their sum, to two decimals.
    pub parts: Vec<f64>,
    pub points: f64,
    /// Where the sum would lie with other deals and chances, if the bot played.
    pub interval: Option<[f64; 2]>,
    /// How far from the sum that interval reaches, as far as more rounds could narrow it.
    pub doubt: f64,
    /// Whether it reached more than the top of the scale in some part, in every game.
    pub passes_top: bool,
    /// What kept the bot from playing, or from playing well, one line each.
    pub troubles: Vec<String>,
    /// What else there is to know of its games, which is no fault.
    pub notes: Vec<String>,
}

impl Points {
    pub(super) fn new(scale: &Scale, samples: Vec<Sample>, evaluations: &Evaluations) -> Points {
        let sums: Vec<Sums> = samples.iter().map(|sample| sample.sums(&scale.played.weights)).collect();
        let exact: Vec<f64> = scale.points(&sums, &scale.played).collect();
        let points = hundredths(exact.iter().sum());
        // Beyond an end of the scale, a part shows no scatter. Luck that takes a bot there would so end its games, and
        // it has many looks in which to do that. Such a grade therefore gets a 99% interval.
        let is_beyond_scale = |(part, &(measure, _)): (usize, &(Measure, f64))| {
            scale.labels(measure).any(|label| {
                let [bottom, top] = scale.range(part, label);
                sums[label].share(measure, scale.rubric).is_some_and(|share| share < bottom || share > top)
            })
        };
        let tail = if scale.rubric.parts.iter().enumerate().any(is_beyond_scale) {
            0.005
        } else if scale.rubric.precision.is_some() {
            // A bot tends to stop when its scatter happens to look small, which these narrower tails make up for.
            0.0125
        } else {
            0.025
        };
        let [low, high] = with_width(scale, &samples, interval(scale, &samples, points, tail, true));
        let has_repeats = samples.iter().any(|sample| sample.repeating().next().is_some());
        let ends = if has_repeats { interval(scale, &samples, points, tail, false) } else { [low, high] };
        let passes_top = |(part, &(measure, _)): (usize, &(Measure, f64))| {
            scale
                .labels(measure)
                .all(|label| sums[label].share(measure, scale.rubric) > Some(scale.range(part, label)[1]))
        };
        let mut earned = Points {
            parts: exact.into_iter().map(hundredths).collect(),
            points,
            interval: (low < high).then_some([low, high]),
            doubt: f64::max(points - ends[0], ends[1] - points),
            passes_top: scale.rubric.parts.iter().enumerate().any(passes_top),
            troubles: Vec::new(),
            notes: notes(scale, &samples, evaluations),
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
            let admission = evaluation.as_ref().err().map(|error| error.reason.clone());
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
        evaluations.failure.iter().map(|error| error.reason.clone()).chain(by_label).collect()
    }
}

fn notes(scale: &Scale, samples: &[Sample], evaluations: &Evaluations) -> Vec<String> {
    let mut notes = Vec::new();
    if evaluations.labels.iter().flatten().any(|evaluation| !evaluation.reproducible) {
        notes.push("its games can differ from one try to the next, as those of a bot that goes by the clock do; the grade's interval allows for that".into());
    }
    for (setup, sample) in scale.setups.iter().zip(samples) {
        let opponents =
            joined(sample.repeating().map(|opponent| &scale.rubric.panel[opponent].name), " and ");
        if !opponents.is_empty() {
            notes.push(format!("in {} it played the same two games in every round against {opponents}, which count once in the grade's interval", setup.label));
        }
    }
    notes
}

/// Far beyond an end of the scale, every resample earns the same. The interval then reaches as far as one game counts.
fn with_width(scale: &Scale, samples: &[Sample], [low, high]: [f64; 2]) -> [f64; 2] {
    let games =
        Tally::sum(samples.iter().flat_map(|sample| &sample.tallies)).by_seat.map(|seat| seat.played());
    let games = (games[0] + games[1]) as f64;
    if low < high || games == 0.0 {
        return [low, high];
    }
    let full: f64 = scale.rubric.parts.iter().map(|(_, worth)| worth).sum();
    let reach = f64::max(full / games, 0.01);
    [hundredths((low - reach).max(0.0)), hundredths((high + reach).min(full))]
}

/// A bootstrap interval over the rounds, in which the bots at the ends of the scale are resampled with the
/// student's. A bootstrap knows nothing of what has not happened yet. So the low end adds about one lost game, and the
/// high end one won game, as Clopper and Pearson's interval does. Rounds that repeat count once, or else are exact.
fn interval(scale: &Scale, samples: &[Sample], points: f64, tail: f64, doubts_repeats: bool) -> [f64; 2] {
    let meetings = samples.iter().map(|sample| sample.tallies.len()).sum::<usize>() as f64;
    let mut grades = [Vec::new(), Vec::new()];
    for draw in &scale.resamples {
        let drawn = f64::from(scale.rounds) * draw.weights.iter().sum::<f64>() / draw.weights.len() as f64;
        let pull = |repeats: bool, possible: f64| {
            let rounds = if repeats { 1.0 } else { f64::from(scale.rounds) };
            // The second term is for a handful of rounds, which may show too little scatter by luck.
            let games = draw.unseen * (1.0 / meetings + 2.0 / (rounds * rounds));
            // A game that starts lost may not count, and then it is no evidence either.
            let counted = rounds * f64::min(2.0, possible / drawn);
            if repeats && !doubts_repeats { 0.0 } else { games / (games + counted) }
        };
        let sums: Vec<Sums> = samples.iter().map(|sample| sample.sums(&draw.weights)).collect();
        for (grades, extreme) in grades.iter_mut().zip([0.0, 1.0]) {
            let pulled: Vec<Sums> =
                samples.iter().zip(&sums).map(|(sample, sums)| sample.pulled(sums, extreme, pull)).collect();
            grades.push(hundredths(scale.points(&pulled, draw).sum()));
        }
    }
    for grades in &mut grades {
        grades.sort_by(f64::total_cmp);
    }
    let tail = (scale.resamples.len() as f64 * tail).round() as usize;
    [grades[0][tail - 1].min(points), grades[1][scale.resamples.len() - tail].max(points)]
}

pub fn hundredths(points: f64) -> f64 {
    // Adding 0 turns -0 into 0.
    (points * 100.0).round() / 100.0 + 0.0
}
