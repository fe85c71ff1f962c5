//! Exact odds against following every position, and against the agents as they really play.

use std::collections::HashMap;

use umatobi_agents::{Builtin, Mode, Noise, NoisyOptimal};
use umatobi_sdk::{GAMES, Outcome, Seat, Stones, testing, with_game};
use umatobi_solver::{Solved, Solver};

use crate::{Tested, for_random_games};

const OUTCOMES: [Outcome; 3] = [Outcome::Win(Seat::First), Outcome::Draw, Outcome::Win(Seat::Second)];

/// The chance of each position after one more ply. Finished games stay as they are.
fn advance<G: Tested>(solver: &Solver<G>, now: HashMap<G, f64>, agents: [Builtin; 2]) -> HashMap<G, f64> {
    let mut next = HashMap::new();
    for (position, reached) in now {
        if position.is_over() {
            *next.entry(position).or_default() += reached;
            continue;
        }
        let mut chances = vec![0.0; position.move_count() as usize];
        agents[position.to_move().index()].chances(&solver.at(&position), &mut chances);
        for (choice, chance) in position.legal_moves().zip(chances) {
            *next.entry(position.after(choice)).or_default() += reached * chance;
        }
    }
    next
}

#[test]
fn odds_after_an_opening_agree_with_following_every_position() {
    fn check<G: Tested>() {
        for_random_games(G::small(), |positions, moves| {
            let (start, opening) = (&positions[moves.len() % 2], moves.len() as u32 % 5);
            let solver = Solver::new(&positions[0]);
            let agents = [moves.len(), moves[0] as usize].map(|drawn| Builtin::EXACT[drawn % 4]);
            let mut reached = HashMap::from([(start.clone(), 1.0)]);
            for _ in 0..opening {
                reached = advance(&solver, reached, [Builtin::Random; 2]);
            }
            // An opening that ends the game is drawn again.
            reached.retain(|position, _| opening == 0 || !position.is_over());
            let total: f64 = reached.values().sum();
            if reached.is_empty() {
                return;
            }
            for chance in reached.values_mut() {
                *chance /= total;
            }
            let agrees = |reached: &HashMap<G, f64>, odds: umatobi_solver::Odds| {
                OUTCOMES.iter().all(|&outcome| {
                    let ending_so =
                        reached.iter().filter(|(position, _)| solver.at(position).forecast() == outcome);
                    (ending_so.map(|(_, chance)| chance).sum::<f64>() - odds.of(outcome)).abs() < 1e-12
                })
            };
            assert!(agrees(
                &reached,
                Builtin::odds([Builtin::DpOptimal; 2], &solver.at(start), opening).unwrap()
            ));
            while !reached.keys().all(G::is_over) {
                reached = advance(&solver, reached, agents);
            }
            assert!(agrees(&reached, Builtin::odds(agents, &solver.at(start), opening).unwrap()));
        });
    }
    for_every_game!(check);
}

#[test]
fn noisy_optimal_plays_as_its_policy_says() {
    fn check<G: Tested>() {
        const ASKED: u32 = 2000;
        for_random_games(G::small(), |positions, moves| {
            let position = &positions[moves.len() / 2];
            let noise = Noise { epsilon: 0.4, mode: [Mode::Worse, Mode::Any][moves.len() % 2] };
            let mut expected = vec![0.0; position.move_count() as usize];
            Builtin::NoisyOptimal(noise).chances(&Solver::new(position).at(position), &mut expected);

            let mut agent: NoisyOptimal<G> = testing::set_up(position, &noise.to_string()).unwrap();
            let (mut bits, mut played) = (testing::bits(3), vec![0; expected.len()]);
            for _ in 0..ASKED {
                played[testing::ask_with(&mut agent, position, &[], &mut bits) as usize - 1] += 1;
            }
            for (played, chance) in played.into_iter().zip(expected) {
                let deviation = (chance * (1.0 - chance).abs() / f64::from(ASKED)).sqrt();
                assert!((f64::from(played) / f64::from(ASKED) - chance).abs() <= 4.0 * deviation + 1e-12);
            }
        });
    }
    for_every_game!(check);
}

#[test]
fn odds_that_would_take_too_long_are_refused() {
    let start = Stones::new(&[1000; 10_000], 100);
    let refusal = Builtin::odds([Builtin::DpOptimal; 2], &Solver::new(&start).at(&start), 0).unwrap_err();
    assert!(refusal.to_string().contains("the limit is 2000 million"), "{refusal}");
}
