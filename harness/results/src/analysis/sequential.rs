//! Tells which of two bots is stronger, as soon as the games allow.
//!
//! Each claim is tested by betting against it at odds that are fair if it is true. By Ville's
//! inequality such a gambler's money ever grows `1 / error` times with probability at most
//! `error`. That holds however often one looks, and needs no estimate of the variance.

use super::{ELO_PER_LOGIT, Samples, expected_score};

/// The money is split among gamblers who stake these shares on every deal. Bold ones settle a
/// large difference soon, and careful ones a small difference at all.
const STAKES: [f64; 8] = [0.9, 0.5, 0.25, 0.125, 0.06, 0.03, 0.015, 0.005];

/// The settings of a test that may be consulted after every deal, and stops once the answer is clear.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SequentialTest {
    /// The highest chance of each wrong answer: naming a stronger bot when they are equal (half of it for
    /// each bot), and calling them even when they differ by the margin or more.
    pub error_rate: f64,
    /// Bots that differ by less than this many Elo may be called even.
    pub margin_elo: f64,
    /// The test gives up after this many deals, of two games each.
    pub max_rounds: u32,
}

/// The test's answer about the bot whose results the samples count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Stronger,
    Weaker,
    /// The difference is less than the margin.
    Even,
    /// The test reached `max_rounds` without an answer.
    Undecided,
}

impl Default for SequentialTest {
    fn default() -> Self {
        SequentialTest { error_rate: 0.05, margin_elo: 20.0, max_rounds: 10_000 }
    }
}

impl SequentialTest {
    /// The answer, or `None` to play on. It may be asked after every deal, or after any batches.
    pub fn verdict(&self, samples: Samples) -> Option<Verdict> {
        let mut opponent = samples;
        opponent.reverse();
        let outscores = |samples, score, error_rate: f64| winnings(samples, score) * error_rate >= 1.0;
        let behind_by_margin = expected_score(-self.margin_elo / ELO_PER_LOGIT);

        if outscores(samples, 0.5, self.error_rate / 2.0) {
            Some(Verdict::Stronger)
        } else if outscores(opponent, 0.5, self.error_rate / 2.0) {
            Some(Verdict::Weaker)
        } else if [samples, opponent].into_iter().all(|bot| outscores(bot, behind_by_margin, self.error_rate))
        {
            Some(Verdict::Even)
        } else {
            let rounds: u64 = samples.into_iter().map(u64::from).sum();
            (rounds >= self.max_rounds.into()).then_some(Verdict::Undecided)
        }
    }

    /// The bot's lead in Elo, and the ends of its interval. That holds all the leads that the same bets do not
    /// rule out, so it is sound wherever the test stops. A figure is infinite if the games set it no bound.
    pub fn elo(&self, samples: Samples) -> [f64; 3] {
        let mut opponent = samples;
        opponent.reverse();
        let half_points: f64 =
            (0..).zip(samples).map(|(points, deals)| f64::from(points) * f64::from(deals)).sum();
        let score = half_points / 4.0 / samples.into_iter().map(f64::from).sum::<f64>();
        let [low, opponents_low] = [samples, opponent].map(|bot| lowest_score(bot, self.error_rate / 2.0));
        [score, low, 1.0 - opponents_low].map(|score| ELO_PER_LOGIT * (score / (1.0 - score)).ln())
    }
}

/// The lowest score that the games do not rule out, at this error rate.
fn lowest_score(samples: Samples, error_rate: f64) -> f64 {
    let (mut ruled_out, mut possible) = (0.0, 1.0);
    for _ in 0..50 {
        let score = f64::midpoint(ruled_out, possible);
        *if winnings(samples, score) * error_rate >= 1.0 { &mut ruled_out } else { &mut possible } = score;
    }
    ruled_out
}

/// What one coin becomes by betting, deal after deal, that the bot scores more than `score`.
fn winnings(samples: Samples, score: f64) -> f64 {
    let growth = |stake: f64| {
        let per_deal = |half_points: u8| (stake * (f64::from(half_points) / 4.0 / score - 1.0)).ln_1p();
        (0..)
            .zip(samples)
            .map(|(half_points, deals)| f64::from(deals) * per_deal(half_points))
            .sum::<f64>()
            .exp()
    };
    STAKES.into_iter().map(growth).sum::<f64>() / STAKES.len() as f64
}

#[cfg(test)]
mod tests {
    use umatobi_sdk::{Random, testing};

    use super::*;

    /// Looks after every deal, which is the hardest on the error rates.
    fn run(test: SequentialTest, mut deal: impl FnMut() -> usize) -> (Verdict, u32) {
        let mut samples = [0; 5];
        loop {
            samples[deal()] += 1;
            if let Some(verdict) = test.verdict(samples) {
                return (verdict, samples.iter().sum());
            }
        }
    }

    /// How often each way of scoring a deal gives this verdict, for a bot that leads by `elo`.
    fn rates(elo: f64, counted: impl Fn(Verdict) -> bool) -> [f64; 3] {
        const RUNS: usize = 400;
        let test = SequentialTest { margin_elo: 60.0, ..SequentialTest::default() };
        let score = expected_score(elo / ELO_PER_LOGIT);
        let independent = |random: &mut Random, score| 2 * (0..2).filter(|_| random.chance(score)).count();
        let both_or_neither = |random: &mut Random, score| 4 * usize::from(random.chance(score));
        let mostly_split = |random: &mut Random, score: f64| {
            if random.chance(0.4) { 4 * usize::from(random.chance(0.5 + (score - 0.5) / 0.4)) } else { 2 }
        };
        let deals: [fn(&mut Random, f64) -> usize; 3] = [independent, both_or_neither, mostly_split];
        deals.map(|deal| {
            let mut bits = testing::bits(1);
            let verdicts = (0..RUNS).map(|_| run(test, || deal(&mut Random::new(&mut bits), score)).0);
            verdicts.filter(|&verdict| counted(verdict)).count() as f64 / RUNS as f64
        })
    }

    #[test]
    fn equal_bots_are_called_even() {
        let wrong = rates(0.0, |verdict| verdict != Verdict::Even);
        assert!(wrong.iter().all(|&rate| rate <= 0.05), "{wrong:?}");
    }

    #[test]
    fn a_difference_of_the_margin_is_found() {
        for (elo, truth) in [(60.0, Verdict::Stronger), (-60.0, Verdict::Weaker)] {
            let wrong = rates(elo, |verdict| verdict != truth);
            assert!(wrong.iter().all(|&rate| rate <= 0.05), "{wrong:?}");
        }
    }

    #[test]
    fn the_interval_at_the_stop_covers_the_true_lead_and_agrees_with_the_verdict() {
        let test = SequentialTest { margin_elo: 60.0, ..SequentialTest::default() };
        let mut bits = testing::bits(1);
        for lead in [0.0, 50.0, -200.0] {
            let mut misses = 0;
            for _ in 0..200 {
                let mut samples = [0; 5];
                let (verdict, _) = run(test, || {
                    let chance = expected_score(lead / ELO_PER_LOGIT);
                    let half_points = 2 * (0..2).filter(|_| Random::new(&mut bits).chance(chance)).count();
                    samples[half_points] += 1;
                    half_points
                });
                let [elo, low, high] = test.elo(samples);
                assert!(low <= elo && elo <= high);
                assert_eq!(
                    (low > 0.0, high < 0.0),
                    (verdict == Verdict::Stronger, verdict == Verdict::Weaker)
                );
                misses += u32::from(!(low..=high).contains(&lead));
            }
            assert!(misses <= 10, "{misses} of 200 miss {lead}");
        }
    }

    #[test]
    fn results_that_never_vary_end_it() {
        let test = SequentialTest::default();
        assert_eq!(run(test, || 4), (Verdict::Stronger, 9));
        assert_eq!(run(test, || 0), (Verdict::Weaker, 9));
        // All draws, or identical bots, which split every deal.
        assert!(matches!(run(test, || 2), (Verdict::Even, 80..=100)));
    }

    #[test]
    fn the_cap_ends_it() {
        let test = SequentialTest { max_rounds: 5, ..SequentialTest::default() };
        assert_eq!(run(test, || 4), (Verdict::Undecided, 5));
    }
}
