use umatobi_sdk::{Random, testing};

use super::*;
use crate::analysis::{Samples, expected_score};

fn pair(bots: [usize; 2], samples: Samples) -> PairScore {
    PairScore::new(bots, samples, true)
}

fn rate(bots: usize, scores: &[PairScore]) -> Vec<Rating> {
    let ratings = Ratings::new(bots, scores, Prior::Weak);
    let all: Vec<_> = (0..bots).map(|bot| ratings.of(bot).unwrap()).collect();
    assert!(all.iter().all(|r| r.low < r.high && (r.low..=r.high).contains(&r.elo)), "{all:?}");
    assert!(all.iter().all(|r| (r.high - r.low).is_finite()), "{all:?}");
    assert!(all.iter().map(|r| r.elo).sum::<f64>().abs() < 1e-6, "{all:?}");
    all
}

fn flags(bots: usize, scores: &[PairScore]) -> Vec<Option<Flag>> {
    rate(bots, scores).iter().map(|rating| rating.flag).collect()
}

fn round_robin(bots: usize) -> Vec<[usize; 2]> {
    (0..bots).flat_map(|one| (0..one).map(move |other| [one, other])).collect()
}

fn gauntlet(bots: usize) -> Vec<[usize; 2]> {
    (0..bots).filter(|&bot| bot != bots / 2).map(|bot| [bots / 2, bot]).collect()
}

/// True ratings, evenly spaced from `-reach` to `reach`.
fn ladder(bots: usize, reach: f64) -> Vec<f64> {
    (0..bots).map(|bot| reach * (2.0 * bot as f64 / (bots - 1) as f64 - 1.0)).collect()
}

/// How the luck of a deal's second game relates to that of its first.
#[derive(Clone, Copy, Debug)]
enum Luck {
    Independent,
    /// The deal suits one bot.
    Same,
    /// The deal usually suits one seat.
    Opposite,
}

fn simulate(truth: &[f64], pairs: &[[usize; 2]], rounds: u32, luck: Luck, seed: u64) -> Vec<PairScore> {
    let mut bits = testing::bits(seed);
    let mut random = Random::new(&mut bits);
    let play = |&bots: &[usize; 2]| {
        let (score, mut samples) =
            (expected_score((truth[bots[0]] - truth[bots[1]]) / ELO_PER_LOGIT), [0; 5]);
        for _ in 0..rounds {
            let first = random.fraction();
            let second = match luck {
                Luck::Same => first,
                Luck::Opposite if random.chance(0.8) => 1.0 - first,
                _ => random.fraction(),
            };
            samples[2 * (usize::from(first < score) + usize::from(second < score))] += 1;
        }
        pair(bots, samples)
    };
    pairs.iter().map(play).collect()
}

/// The share of intervals that hold the truth.
fn coverage(truth: &[f64], pairs: &[[usize; 2]], rounds: u32, luck: Luck) -> f64 {
    let runs = 3000 / truth.len();
    let covered = |seed| {
        let ratings = rate(truth.len(), &simulate(truth, pairs, rounds, luck, seed as u64));
        ratings.iter().zip(truth).filter(|(rating, truth)| (rating.low..=rating.high).contains(truth)).count()
    };
    (0..runs).map(covered).sum::<usize>() as f64 / (runs * truth.len()) as f64
}

#[test]
fn intervals_cover_the_truth_95_times_in_100() {
    for luck in [Luck::Independent, Luck::Same, Luck::Opposite] {
        for (bots, pairs, rounds) in
            [(6, round_robin(6), 100), (6, gauntlet(6), 300), (40, round_robin(40), 5)]
        {
            let covered = coverage(&ladder(bots, 200.0), &pairs, rounds, luck);
            assert!((0.935..=0.97).contains(&covered), "{luck:?}, {bots} bots, {rounds} rounds: {covered}");
        }
    }
}

#[test]
fn few_rounds_err_on_the_wide_side() {
    for luck in [Luck::Independent, Luck::Same, Luck::Opposite] {
        for (bots, pairs) in [(2, round_robin(2)), (6, round_robin(6)), (6, gauntlet(6))] {
            for rounds in [1, 3, 10] {
                let covered = coverage(&ladder(bots, 150.0), &pairs, rounds, luck);
                assert!(covered >= 0.935, "{luck:?}, {} pairs, {rounds} rounds: {covered}", pairs.len());
            }
        }
    }
}

#[test]
fn equal_bots_are_told_apart_5_times_in_100_and_unequal_ones_mostly() {
    let told_apart = |truth: [f64; 4]| {
        let ratings =
            |seed| Ratings::new(4, &simulate(&truth, &round_robin(4), 100, Luck::Same, seed), Prior::Weak);
        (0..2000).filter(|&seed| ratings(seed).can_tell_apart(0, 1)).count()
    };
    assert!((70..=125).contains(&told_apart([50.0, 50.0, 0.0, -100.0])));
    assert!(told_apart([100.0, 0.0, 0.0, -100.0]) > 1800);
}

#[test]
fn the_prior_keeps_the_scale() {
    for (pairs, rounds, reach) in [(round_robin(200), 1, 800.0), (gauntlet(200), 50, 300.0)] {
        let truth = ladder(200, reach);
        let ratings = rate(200, &simulate(&truth, &pairs, rounds, Luck::Independent, 1));
        let along_truth: f64 = ratings.iter().zip(&truth).map(|(rating, truth)| rating.elo * truth).sum();
        let slope = along_truth / truth.iter().map(|truth| truth * truth).sum::<f64>();
        assert!((0.96..=1.04).contains(&slope), "{slope}");
    }
}

#[test]
fn the_order_of_scores_changes_no_bit() {
    let label = |seed| simulate(&ladder(9, 300.0), &round_robin(9), 7, Luck::Independent, seed);
    let mut scores = [label(1), label(2), label(3)].concat();
    let before = rate(9, &scores);
    scores.reverse();
    for pair in scores.iter_mut().step_by(2) {
        pair.bots.reverse();
        pair.samples.reverse();
    }
    assert_eq!(rate(9, &scores), before);
}

#[test]
fn deals_that_are_all_split_leave_room_for_a_rare_decisive_one() {
    // A decisive deal with a chance of 3% goes unseen in 100 rounds one time in 20, and is worth
    // 10 Elo between the two.
    let rating = rate(2, &[pair([0, 1], [0, 0, 100, 0, 0])])[0];
    assert!(rating.elo == 0.0 && (4.0..6.0).contains(&rating.high), "{rating:?}");
}

#[test]
fn identical_rounds_count_once_in_the_intervals() {
    let repeated = [PairScore::new([0, 1], [0, 0, 0, 500, 0], false)];
    let (many, one) = (rate(2, &repeated)[0], rate(2, &[pair([0, 1], [0, 0, 0, 1, 0])])[0]);
    assert_eq!((many.low, many.high), (one.low, one.high));
    assert_eq!(many.elo, rate(2, &[pair([0, 1], repeated[0].samples)])[0].elo);
    assert!(!Ratings::new(2, &repeated, Prior::Weak).can_tell_apart(0, 1));
}

const SWEEP: Samples = [0, 0, 0, 0, 50];
const MIXED: Samples = [10, 0, 20, 0, 20];

#[test]
fn winning_or_losing_every_game_is_flagged() {
    let scores = [pair([0, 1], SWEEP), pair([1, 2], MIXED), pair([2, 3], SWEEP)];
    assert_eq!(flags(4, &scores), [Some(Flag::WonAll), None, None, Some(Flag::LostAll)]);
    for prior in [Prior::Weak, Prior::Off] {
        let ratings = Ratings::new(4, &scores, prior);
        assert!(ratings.can_tell_apart(0, 1) && ratings.of(0).unwrap().elo < 2000.0);
    }
}

#[test]
fn a_group_that_wins_every_game_against_the_rest_is_flagged() {
    let scores = [pair([0, 1], MIXED), pair([1, 2], SWEEP), pair([2, 3], MIXED), pair([3, 4], MIXED)];
    assert_eq!(flags(5, &scores), [Some(Flag::OneSided), Some(Flag::OneSided), None, None, None]);
}

#[test]
fn groups_that_never_meet_are_flagged_and_not_compared() {
    let scores = [pair([0, 1], [1, 0, 0, 0, 99]), pair([2, 3], MIXED)];
    assert_eq!(flags(4, &scores), [Some(Flag::Apart); 4]);
    assert!(!Ratings::new(4, &scores, Prior::Weak).can_tell_apart(0, 3));
}

#[test]
fn a_bot_without_games_has_no_rating_and_changes_none() {
    let scores = [pair([0, 1], MIXED), pair([1, 2], [0; 5])];
    let ratings = Ratings::new(3, &scores, Prior::Weak);
    assert_eq!((ratings.of(0), ratings.of(2)), (Some(rate(2, &scores[..1])[0]), None));
    assert_eq!(Ratings::new(1, &[], Prior::Weak).of(0), None);
}

#[test]
fn a_strict_order_is_kept_at_any_length() {
    let chain = (1..60).map(|bot| [bot, bot - 1]).collect();
    for pairs in [round_robin(60), chain] {
        for rounds in [1, 1_000_000_000] {
            let scores: Vec<_> = pairs.iter().map(|&bots| pair(bots, [0, 0, 0, 0, rounds])).collect();
            assert!(rate(60, &scores).is_sorted_by(|lower, higher| lower.elo < higher.elo));
        }
    }
}

#[test]
fn any_results_are_fitted_with_the_points_that_were_scored() {
    let mut bits = testing::bits(1);
    let mut random = Random::new(&mut bits);
    for _ in 0..2000 {
        let bots = 2 + random.below(10) as usize;
        let mut draw = |_| {
            let mut samples = [0; 5];
            samples[*random.pick(&[0, 0, 1, 2, 3, 4, 4])] = *random.pick(&[1, 5, 1000, 1_000_000_000]);
            pair([(); 2].map(|()| random.below(bots as u32) as usize), samples)
        };
        let scores: Vec<_> = (0..2 * bots).map(&mut draw).collect();
        let ratings = Ratings::new(bots, &scores, Prior::Weak);
        assert!(
            (0..bots).filter_map(|bot| ratings.of(bot)).all(|r| r.low < r.elo && r.elo < r.high),
            "{scores:?}"
        );

        let mut pairs = pairs::pool(scores.iter().map(|score| (score.bots, score.samples)));
        ratings.graph.add_prior(&mut pairs, Prior::Weak);
        let (mut surplus, mut slack) = (vec![0.0; bots], vec![1e-3; bots]);
        for pair in &pairs {
            let (points, expected) = (pair.points(), pair.expected(&ratings.strengths));
            for side in 0..2 {
                surplus[pair.bots[side]] += points[side] - (points[0] + points[1]) * expected[side];
                slack[pair.bots[side]] += 1e-9 * pair.information(expected);
            }
        }
        assert!((0..bots).all(|bot| surplus[bot].abs() < slack[bot]), "{surplus:?} from {scores:?}");
    }
}
