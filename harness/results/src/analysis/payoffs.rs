//! A bot's mean payoff, and its interval.
//!
//! The schedule fixes how often a bot meets each opponent from each seat. So only the scatter within those
//! groups of games is left to chance, and only that widens the interval.

use umatobi_sdk::Seat;

use super::Z_95;
use super::estimate::Estimate;

#[derive(Clone, Copy, Debug, Default)]
pub struct Payoffs {
    /// For each seat, the number of payoffs and their sum.
    by_seat: [[f64; 2]; 2],
    squares: f64,
    /// Once several opponents' games are added up: the number of groups, and the part of `squares` that their
    /// means account for.
    groups: Option<[f64; 2]>,
}

impl Payoffs {
    /// All such games must be against one opponent.
    #[inline]
    pub fn add_game(&mut self, seat: Seat, payoff: f64) {
        let [count, sum] = &mut self.by_seat[seat.index()];
        *count += 1.0;
        *sum += payoff;
        self.squares += payoff * payoff;
    }

    pub fn add(&mut self, other: &Payoffs) {
        let sum = |[a, b]: [f64; 2], [c, d]: [f64; 2]| [a + c, b + d];
        self.groups = Some(sum(self.groups(), other.groups()));
        self.by_seat = [0, 1].map(|seat| sum(self.by_seat[seat], other.by_seat[seat]));
        self.squares += other.squares;
    }

    fn groups(&self) -> [f64; 2] {
        let played = || self.by_seat.iter().filter(|[count, _]| *count > 0.0);
        self.groups.unwrap_or_else(|| {
            [played().count() as f64, played().map(|[count, sum]| sum * sum / count).sum()]
        })
    }

    pub fn count(&self) -> f64 {
        self.by_seat[0][0] + self.by_seat[1][0]
    }

    pub fn mean(&self) -> Option<f64> {
        (self.count() > 0.0).then(|| (self.by_seat[0][1] + self.by_seat[1][1]) / self.count())
    }

    /// The mean as a share of the way from the lowest payoff to the highest.
    pub fn share(&self, [low, high]: [f64; 2]) -> Option<f64> {
        self.mean().map(|mean| (mean - low) / (high - low))
    }

    pub fn estimate(&self, [low, high]: [f64; 2]) -> Option<Estimate> {
        let (count, value) = (self.count(), self.mean()?);
        // With one game in each group, all the scatter has to be taken for chance.
        let [groups, explained] =
            Some(self.groups()).filter(|[groups, _]| *groups < count).unwrap_or([1.0, count * value * value]);
        let freedom = count - groups;
        // Student's t, to within 2% from two degrees of freedom on.
        let t = Z_95 + 2.37 / freedom + 2.8 / freedom.powi(2) + 3.5 / freedom.powi(3);
        let variance = (self.squares - explained).max(0.0) / freedom;
        let radius = if freedom > 0.0 { t * (variance / count).sqrt() } else { f64::INFINITY };
        Some(Estimate { value, interval: Some([(value - radius).max(low), (value + radius).min(high)]) })
    }
}

#[test]
fn the_interval_covers_the_long_run_mean_and_ignores_the_gaps_between_opponents() {
    let mut bits = umatobi_sdk::testing::bits(1);
    let mut random = umatobi_sdk::Random::new(&mut bits);
    let mut covered = 0;
    for _ in 0..400 {
        let mut all = Payoffs::default();
        for usual in [-50.0, 0.0, 50.0] {
            let mut against_one = Payoffs::default();
            for seat in Seat::BOTH.repeat(3) {
                against_one.add_game(seat, usual + f64::from(random.below(5)));
            }
            all.add(&against_one);
        }
        let [low, high] = all.estimate([-60.0, 60.0]).unwrap().ends();
        assert!(high - low < 3.0);
        covered += u32::from((low..=high).contains(&2.0));
    }
    assert!((372..=392).contains(&covered), "{covered}");
}
