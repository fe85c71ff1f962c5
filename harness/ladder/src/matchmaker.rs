//! Chooses who plays next under one label.
//!
//! A game between bots of like strength says most about their order. So a new bot first meets a spread of opponents,
//! which shows roughly where it belongs, and then its neighbours. A mean payoff depends on whom a bot has met, so with
//! payoffs everyone meets everyone equally often.

use std::collections::HashMap;

use umatobi_results::Pair;

/// Where a new bot's first opponents stand in the order, from 0 at the top to 1 at the bottom.
const SPREAD: [f64; 8] = [0.5, 0.2, 0.8, 0.35, 0.65, 0.05, 0.95, 0.5];
/// A bot rests once it has played so many rounds, unless another wants to meet it.
const ENOUGH: u32 = 100;
pub const MOST_PER_PAIR: u32 = 20;
/// A bot asks for so many rounds before the ratings are looked at again.
const AT_ONCE: u32 = 4;
/// An opponent counts as so much further away in the order for each round that the two have played, and for each
/// that it has played in all.
const PER_REMATCH: f64 = 0.3;
const PER_ROUND: f64 = 0.003;

pub struct Field {
    /// The numbers of the bots that play, from the strongest.
    pub order: Vec<usize>,
    /// The rounds that each pair has played.
    pub met: HashMap<Pair, u32>,
    /// A ladder that is closing plays only what a fair order needs.
    pub is_closing: bool,
}

/// One more round for a pair.
pub struct Fixture {
    pub pair: Pair,
    /// How many rounds the two will then have played.
    pub rounds: u32,
    /// About the seconds that the bot which needs it has had so far. Whoever has had least goes first.
    pub time_spent: f64,
}

impl Field {
    fn rounds_by_bot(&self) -> HashMap<usize, u32> {
        let mut played: HashMap<usize, u32> = self.order.iter().map(|&bot| (bot, 0)).collect();
        for (pair, rounds) in &self.met {
            for bot in pair {
                *played.entry(*bot).or_default() += rounds;
            }
        }
        played
    }

    /// `seconds` says how long a game takes a bot.
    pub fn by_rating(
        mut self,
        seconds: impl Fn(usize) -> f64,
        may_meet: impl Fn(Pair) -> bool,
    ) -> Vec<Fixture> {
        let (count, mut played) = (self.order.len(), self.rounds_by_bot());
        let wanted = if self.is_closing { SPREAD.len() as u32 } else { ENOUGH };
        let mut fixtures = Vec::new();
        for (position, &bot) in self.order.iter().enumerate().cycle().take(AT_ONCE as usize * count) {
            let own = played[&bot];
            if own >= wanted {
                continue;
            }
            let share = |position: usize| position as f64 / count as f64;
            let target = SPREAD.get(own as usize).copied().unwrap_or(share(position));
            let cost = |(position, &other): (usize, &usize)| {
                let pair = [bot.min(other), bot.max(other)];
                let met = self.met.get(&pair).copied().unwrap_or(0);
                let cost = (share(position) - target).abs()
                    + PER_REMATCH * f64::from(met)
                    + PER_ROUND * f64::from(played[&other]);
                (other != bot && met < MOST_PER_PAIR && may_meet(pair)).then_some((cost, pair))
            };
            let Some((_, pair)) =
                self.order.iter().enumerate().filter_map(cost).min_by(|a, b| a.0.total_cmp(&b.0))
            else {
                continue;
            };
            let rounds = *self.met.entry(pair).and_modify(|rounds| *rounds += 1).or_insert(1);
            for bot in pair {
                *played.entry(bot).or_default() += 1;
            }
            fixtures.push(Fixture { pair, rounds, time_spent: f64::from(own) * seconds(bot) });
        }
        fixtures
    }

    /// Only the pairs that have met least play. `class_size` counts the bots that may yet come, so that the first few
    /// do not play more rounds than the rest can ever catch up on.
    pub fn evenly(
        self,
        class_size: usize,
        seconds: impl Fn(usize) -> f64,
        may_meet: impl Fn(Pair) -> bool,
    ) -> Vec<Fixture> {
        let planned = if self.is_closing {
            1
        } else {
            ENOUGH.div_ceil(class_size.max(2) as u32 - 1).min(MOST_PER_PAIR)
        };
        let most = self.met.values().copied().fold(planned, u32::max);
        let all = self.order.iter().flat_map(|&one| self.order.iter().map(move |&other| [one, other]));
        let pairs = all.filter(|&pair| pair[0] < pair[1] && may_meet(pair));
        let met = |pair: &Pair| self.met.get(pair).copied().unwrap_or(0);
        let least = pairs.clone().map(|pair| met(&pair)).min().filter(|&least| least < most);
        let played = self.rounds_by_bot();
        let fixture = |pair: Pair| {
            let [one, other] = pair.map(|bot| (f64::from(played[&bot]) + lot(pair)) * seconds(bot));
            Fixture { pair, rounds: met(&pair) + 1, time_spent: one.min(other) }
        };
        pairs.filter(|pair| Some(met(pair)) == least).map(fixture).collect()
    }
}

/// A number from 0 to 1 that has nothing to do with the bots' strength.
fn lot(pair: Pair) -> f64 {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    BuildHasherDefault::<DefaultHasher>::new().hash_one(pair) as f64 / u64::MAX as f64
}

#[cfg(test)]
mod tests {
    use umatobi_results::analysis::ratings::{Prior, Ratings};
    use umatobi_results::analysis::score::PairScore;
    use umatobi_sdk::Random;

    use super::*;

    const BOTS: usize = 100;

    /// The bots lie evenly over 1,000 Elo, in an order that their numbers do not show.
    fn play_round(pair: Pair, random: &mut Random) -> PairScore {
        let [one, other] = pair.map(|bot| (bot * 37 % BOTS) as f64 * 10.0);
        let chance = 1e6 / (1.0 + 10_f64.powf((other - one) / 400.0));
        let mut samples = [0; 5];
        samples[2 * (0..2).filter(|_| f64::from(random.below(1_000_000)) < chance).count()] = 1;
        PairScore::new(pair, samples, true)
    }

    fn order(scores: &[PairScore]) -> Vec<usize> {
        let (ratings, mut order) = (Ratings::new(BOTS, scores, Prior::Weak), Vec::from_iter(0..BOTS));
        let elo = |bot| ratings.of(bot).map_or(f64::MIN, |rating| rating.elo);
        order.sort_by(|&one, &other| elo(other).total_cmp(&elo(one)));
        order
    }

    fn field(scores: &[PairScore]) -> Field {
        let mut met = HashMap::new();
        for score in scores {
            *met.entry(score.bots).or_default() += 1;
        }
        Field { order: order(scores), met, is_closing: false }
    }

    #[test]
    fn a_fifth_of_a_round_robins_games_give_nearly_its_order() {
        for seed in 0..5 {
            let mut bits = umatobi_sdk::testing::bits(seed);
            let mut random = Random::new(&mut bits);
            let pairs = (0..BOTS).flat_map(|one| (one + 1..BOTS).map(move |other| [one, other]));
            let all: Vec<_> = pairs.map(|pair| play_round(pair, &mut random)).collect();
            let mut scores = Vec::new();
            while scores.len() < all.len() / 5 {
                let fixtures = field(&scores).by_rating(|_| 1.0, |_| true);
                scores.extend(fixtures.iter().map(|fixture| play_round(fixture.pair, &mut random)));
            }
            let [ladder, full] = [order(&scores[..all.len() / 5]), order(&all)];
            let gap =
                |(place, bot)| full.iter().position(|other| other == bot).unwrap().abs_diff(place).pow(2);
            let spearman = 1.0
                - 6.0 * ladder.iter().enumerate().map(gap).sum::<usize>() as f64
                    / (BOTS.pow(3) - BOTS) as f64;
            assert!(spearman >= 0.95, "{spearman} with the seed {seed}");
        }
    }

    #[test]
    fn with_payoffs_every_pair_ends_with_as_many_rounds_however_late_a_bot_comes() {
        let mut met = HashMap::new();
        for (bots, is_closing) in [(3, false), (29, false), (30, true)] {
            loop {
                let field = Field { order: Vec::from_iter(0..bots), met: met.clone(), is_closing };
                let fixtures = field.evenly(30, |_| 1.0, |_| true);
                if fixtures.is_empty() {
                    break;
                }
                met.extend(fixtures.iter().map(|fixture| (fixture.pair, fixture.rounds)));
            }
        }
        assert_eq!(met.into_values().collect::<Vec<_>>(), [4; 435]);
    }
}
