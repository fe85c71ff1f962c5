//! Finds the epsilon at which a falling score first reaches a level.

use super::estimate::Estimate;

/// Scores that are this close are equal, but for rounding.
const ROUNDING: f64 = 1e-12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BreakEven {
    /// The score is below the level even at the lowest epsilon.
    Below,
    At(Estimate),
    /// The score is above the level at every epsilon.
    Above,
}

/// Scores with their epsilons, by rising epsilon.
pub struct Scores(pub Vec<(f64, Estimate)>);

impl Scores {
    /// Between two epsilons, the score is taken to be a straight line. The interval runs from where the
    /// scores' low ends reach the level to where their high ends do.
    pub fn break_even(&self, level: f64) -> BreakEven {
        let (_, first) = self.0[0];
        if first.value < level - ROUNDING {
            return BreakEven::Below;
        }
        let Some(value) = self.crossing(level, |score| score.value) else { return BreakEven::Above };
        let (highest, _) = self.0[self.0.len() - 1];
        let end = |side: usize| self.crossing(level, |score| score.ends()[side]).unwrap_or(highest);
        BreakEven::At(Estimate { value, interval: first.interval.map(|_| [end(0), end(1)]) })
    }

    /// The epsilons whose scores would place the break-even better, unless a known score is within
    /// `tolerance` of the level. One is the best guess, and the other halves the gap in any case.
    pub fn wanted(&self, level: f64, tolerance: f64) -> Vec<f64> {
        let index = self.0.iter().position(|(_, score)| score.value <= level + tolerance);
        match index.filter(|&index| index > 0 && self.0[index].1.value < level - tolerance) {
            None => Vec::new(),
            Some(index) => {
                let [before, after] = [self.0[index - 1].0, self.0[index].0];
                let guesses = self.crossing(level, |score| score.value).into_iter();
                guesses
                    .chain([before.midpoint(after)])
                    .filter(|&guess| before < guess && guess < after)
                    .collect()
            }
        }
    }

    fn crossing(&self, level: f64, figure: impl Fn(Estimate) -> f64) -> Option<f64> {
        let index = self.0.iter().position(|&(_, score)| figure(score) <= level + ROUNDING)?;
        let (epsilon, score) = self.0[index];
        let Some(&(earlier, higher)) = self.0[..index].last() else { return Some(epsilon) };
        let share = (figure(higher) - level) / (figure(higher) - figure(score));
        Some(earlier + share.min(1.0) * (epsilon - earlier))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scores(points: &[(f64, f64)], radius: Option<f64>) -> Scores {
        let estimate =
            |value: f64| Estimate { value, interval: radius.map(|radius| [value - radius, value + radius]) };
        Scores(points.iter().map(|&(epsilon, score)| (epsilon, estimate(score))).collect())
    }

    #[test]
    fn a_score_may_miss_the_level_on_either_side() {
        let line = scores(&[(0.0, 0.75), (1.0, 0.25)], None);
        assert_eq!([line.break_even(0.8), line.break_even(0.2)], [BreakEven::Below, BreakEven::Above]);
        assert_eq!(line.break_even(0.75), BreakEven::At(Estimate { value: 0.0, interval: None }));
    }

    #[test]
    fn the_interval_follows_from_those_of_the_scores() {
        let found = scores(&[(0.0, 1.0), (0.5, 0.5), (1.0, 0.0)], Some(0.125)).break_even(0.5);
        assert_eq!(found, BreakEven::At(Estimate { value: 0.5, interval: Some([0.375, 0.625]) }));
    }

    #[test]
    fn a_steep_curve_is_settled_in_few_steps() {
        let curve = |epsilon: f64| (1.0 - epsilon).powi(2500);
        let mut points = vec![(0.0, 1.0), (1.0, 0.0)];
        while let wanted @ [_, ..] = &scores(&points, None).wanted(0.001, 1e-10)[..] {
            points.extend(wanted.iter().map(|&epsilon| (epsilon, curve(epsilon))));
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            assert!(points.len() < 50);
        }
        let BreakEven::At(found) = scores(&points, None).break_even(0.001) else { panic!() };
        assert!((curve(found.value) - 0.001).abs() < 1e-9);
    }
}
