//! Tells which of two bots is stronger, as soon as the games allow.
//!
//! Each claim is tested by betting against it at odds that are fair if it is true. By Ville's
//! inequality such a gambler's money ever grows `1 / error` times with probability at most
//! `error`. That holds however often one looks, and needs no estimate of the variance.

use umatobi_game::{GameNumber, Record};

use super::{ELO_PER_LOGIT, expected_score};

/// The money is split among gamblers who stake these shares on every deal. Bold ones settle a
/// large difference soon, and careful ones a small difference at all.
const STAKES: [f64; 8] = [0.9, 0.5, 0.25, 0.125, 0.06, 0.03, 0.015, 0.005];

/// A round's lead in payoff is counted in this many steps from the lowest to the highest.
const PAYOFF_STEPS: usize = 4000;
/// In a game with payoffs, a margin of so many Elo stands for the whole range.
pub const ELO_PER_RANGE: f64 = 2000.0;

/// Rounds counted by how well a bot did in them, in even steps from 0 to 1. It has done as well as its opponent at
/// a half.
pub struct Rounds {
    counts: Vec<u32>,
    payoff_range: Option<[f64; 2]>,
    /// How well it did in a round's first game, while the second is awaited.
    first_game: f64,
}

impl Rounds {
    pub fn new(payoff_range: Option<[f64; 2]>) -> Rounds {
        Rounds {
            counts: vec![0; 1 + if payoff_range.is_some() { PAYOFF_STEPS } else { 4 }],
            payoff_range,
            first_game: 0.0,
        }
    }

    /// Adds the next game of the pair's first bot.
    pub fn add_game(&mut self, number: GameNumber, record: Record) {
        let result = match (self.payoff_range, number.seated(record.payoffs())) {
            (Some([low, high]), [Some(own), Some(other)]) => (1.0 + (own - other) / (high - low)) / 2.0,
            _ => super::score::Score::of(record.outcome, number.seat(0)).points(),
        };
        if number.swapped() {
            let step = (self.first_game.midpoint(result) * (self.counts.len() - 1) as f64).round_ties_even();
            self.counts[step as usize] += 1;
        }
        self.first_game = result;
    }

    /// The results that have occurred, each with how often: the bot's, and then its opponent's.
    fn results(&self) -> [Vec<(f64, f64)>; 2] {
        let steps = (self.counts.len() - 1) as f64;
        let occurred = (0..).zip(&self.counts).filter(|(_, count)| **count > 0);
        let own: Vec<_> =
            occurred.map(|(step, &count)| (f64::from(step) / steps, f64::from(count))).collect();
        let opponents = own.iter().rev().map(|&(result, count)| (1.0 - result, count)).collect();
        [own, opponents]
    }
}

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
    pub fn verdict(&self, rounds: &Rounds) -> Option<Verdict> {
        let [samples, opponent] = &rounds.results();
        let outscores =
            |samples: &Vec<_>, score, error_rate: f64| winnings(samples, score) * error_rate >= 1.0;
        let behind_by_margin = match rounds.payoff_range {
            Some(_) => (1.0 - self.margin_elo / ELO_PER_RANGE) / 2.0,
            None => expected_score(-self.margin_elo / ELO_PER_LOGIT),
        };

        if outscores(samples, 0.5, self.error_rate / 2.0) {
            Some(Verdict::Stronger)
        } else if outscores(opponent, 0.5, self.error_rate / 2.0) {
            Some(Verdict::Weaker)
        } else if [samples, opponent].into_iter().all(|bot| outscores(bot, behind_by_margin, self.error_rate))
        {
            Some(Verdict::Even)
        } else {
            (rounds.counts.iter().sum::<u32>() >= self.max_rounds).then_some(Verdict::Undecided)
        }
    }

    /// The bot's lead in Elo or else in payoff, and the ends of its interval. That holds all the leads that the same
    /// bets do not rule out, so it is sound wherever the test stops. A figure is infinite if the games set it no bound.
    pub fn lead(&self, rounds: &Rounds) -> [f64; 3] {
        let results = rounds.results();
        let total: f64 = results[0].iter().map(|(result, count)| result * count).sum();
        let score = total / f64::from(rounds.counts.iter().sum::<u32>());
        let [low, opponents_low] = results.each_ref().map(|bot| lowest_score(bot, self.error_rate / 2.0));
        [score, low, 1.0 - opponents_low].map(|score| match rounds.payoff_range {
            Some([low, high]) => (2.0 * score - 1.0) * (high - low),
            None => ELO_PER_LOGIT * (score / (1.0 - score)).ln(),
        })
    }
}

/// The lowest score that the games do not rule out, at this error rate.
fn lowest_score(samples: &[(f64, f64)], error_rate: f64) -> f64 {
    let (mut ruled_out, mut possible) = (0.0, 1.0);
    for _ in 0..50 {
        let score = f64::midpoint(ruled_out, possible);
        *if winnings(samples, score) * error_rate >= 1.0 { &mut ruled_out } else { &mut possible } = score;
    }
    ruled_out
}

/// What one coin becomes by betting, deal after deal, that the bot scores more than `score`.
fn winnings(samples: &[(f64, f64)], score: f64) -> f64 {
    let growth = |stake: f64| {
        samples
            .iter()
            .map(|(result, deals)| deals * (stake * (result / score - 1.0)).ln_1p())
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
        let mut rounds = Rounds::new(None);
        loop {
            rounds.counts[deal()] += 1;
            if let Some(verdict) = test.verdict(&rounds) {
                return (verdict, rounds.counts.iter().sum());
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
                let mut rounds = Rounds::new(None);
                let (verdict, _) = run(test, || {
                    let chance = expected_score(lead / ELO_PER_LOGIT);
                    let half_points = 2 * (0..2).filter(|_| Random::new(&mut bits).chance(chance)).count();
                    rounds.counts[half_points] += 1;
                    half_points
                });
                let [elo, low, high] = test.lead(&rounds);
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
