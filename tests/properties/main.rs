//! What every game must satisfy, over seeded random rules and moves.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::panic::{self, AssertUnwindSafe};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use umatobi_sdk::{Count, GAMES, Game, Leapfrog, Move, Outcome, Random, Seat, Stones, testing, with_game};
use umatobi_solver::{Solvable, Solved, Solver};

/// No rules allow a longer game.
const MOST_PLIES: usize = 10_000;

/// This file does not compile until a new game implements it.
trait Tested: Solvable {
    /// Starting positions that brute force can solve.
    fn small() -> impl Strategy<Value = Self>;
    fn largest() -> Vec<Self>;
}

impl Tested for Leapfrog {
    fn small() -> impl Strategy<Value = Self> {
        (1..=4u32, 1..=5).prop_map(|(pieces, length)| Leapfrog::new(pieces, length))
    }

    fn largest() -> Vec<Self> {
        vec![Leapfrog::new(4, 100)]
    }
}

impl Tested for Stones {
    fn small() -> impl Strategy<Value = Self> {
        (vec(-3..=3, 1..14), 1..=6u32).prop_map(|(row, max_take)| Stones::new(&row, max_take))
    }

    fn largest() -> Vec<Self> {
        let row: Vec<i32> = (0..10_000).map(|ball| if ball % 7 == 0 { -1000 } else { 1000 }).collect();
        vec![Stones::new(&row, 100), Stones::new(&row, 1)]
    }
}

impl Tested for Count {
    fn small() -> impl Strategy<Value = Self> {
        (1..=40u32, 1..=8u32).prop_map(|(target, max_say)| Count::new(target, max_say))
    }

    fn largest() -> Vec<Self> {
        vec![Count::new(10_000, 100), Count::new(10_000, 1)]
    }
}

macro_rules! for_every_game {
    ($check:ident) => {
        for &name in GAMES {
            with_game!(name, G => $check::<G>()).unwrap();
        }
    };
}

mod odds;

/// Checks random games, each given as its positions and the moves between them.
fn for_random_games<G: Game>(starts: impl Strategy<Value = G>, check: impl Fn(&[G], &[Move])) {
    let config =
        Config { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let result = TestRunner::new(config).run(&(starts, any::<u64>()), |(mut position, seed)| {
        let mut bits = testing::bits(seed);
        let (mut positions, mut moves) = (vec![position.clone()], Vec::new());
        while !position.is_over() {
            prop_assert!(moves.len() < MOST_PLIES, "the game does not end");
            let choice = 1 + Random::new(&mut bits).below(position.move_count());
            position.play(choice);
            positions.push(position.clone());
            moves.push(choice);
        }
        check(&positions, &moves);
        Ok(())
    });
    result.unwrap();
}

#[test]
fn players_alternate_until_there_is_an_outcome() {
    fn check<G: Tested>() {
        for_random_games(G::small(), |positions, moves| {
            for (ply, position) in positions.iter().enumerate() {
                assert_eq!(position.to_move(), Seat::BOTH[ply % 2]);
                assert_eq!(position.outcome().is_some(), ply == moves.len());
                assert_eq!(position.rules(), positions[0].rules());
                assert!(positions[..ply].iter().all(|earlier| earlier.stage() < position.stage()));
            }
        });
    }
    for_every_game!(check);
}

#[test]
fn exactly_the_legal_moves_can_be_played() {
    fn check<G: Tested>() {
        for_random_games(G::small(), |positions, _| {
            for position in [&positions[0], &positions[positions.len() / 2], &positions[positions.len() - 1]]
            {
                for choice in (0..=position.move_count() + 1).chain([Move::MAX]) {
                    let played = panic::catch_unwind(AssertUnwindSafe(|| position.after(choice))).is_ok();
                    assert_eq!(played, position.is_legal(choice));
                    assert_eq!(played, position.legal_moves().contains(&choice));
                }
            }
        });
    }
    for_every_game!(check);
}

/// Where perfect play leads.
#[derive(Clone)]
struct Ending<G> {
    last: G,
    plies: i32,
    first_move: Move,
}

/// Plain minimax that knows only the rules.
struct BruteForce<G>(HashMap<G, Ending<G>>);

impl<G: Game> BruteForce<G> {
    fn ending(&mut self, position: &G) -> Ending<G> {
        if let Some(known) = self.0.get(position) {
            return known.clone();
        }
        let best = position.legal_moves().min_by_key(|&choice| Reverse(self.merit(position, choice)));
        let ending = match best {
            None => Ending { last: position.clone(), plies: 0, first_move: 0 },
            Some(first_move) => {
                let Ending { last, plies, .. } = self.ending(&position.after(first_move));
                Ending { last, plies: plies + 1, first_move }
            }
        };
        self.0.insert(position.clone(), ending.clone());
        ending
    }

    /// A move's worth, and what breaks a tie: a fast win or a slow loss, where there are no points.
    fn merit(&mut self, position: &G, choice: Move) -> (i32, i32) {
        let (mover, ending) = (position.to_move(), self.ending(&position.after(choice)));
        match position.scores().zip(ending.last.scores()) {
            Some((now, last)) => (last[mover.index()] - now[mover.index()], 0),
            None if ending.last.outcome() == Some(Outcome::Win(mover)) => (1, -ending.plies),
            None => (-1, ending.plies),
        }
    }
}

#[test]
fn the_solver_agrees_with_brute_force() {
    fn check<G: Tested>() {
        for_random_games(G::small(), |positions, moves| {
            let (solver, mut brute) = (Solver::new(&positions[0]), BruteForce(HashMap::new()));
            for (position, &played) in positions.iter().zip(moves) {
                let worths: Vec<_> =
                    position.legal_moves().map(|choice| brute.merit(position, choice).0).collect();
                let solved = solver.at(position);
                assert_eq!(
                    solved.legal_moves().map(|choice| solved.worth(choice)).collect::<Vec<_>>(),
                    worths
                );

                let ending = brute.ending(position);
                assert_eq!(solver.at(position).best(), ending.first_move);
                assert_eq!(Some(solver.at(position).forecast()), ending.last.outcome());

                let (mark, highest) = (solver.at(position).mark(played), *worths.iter().max().unwrap());
                assert_eq!(mark.cost, highest - worths[played as usize - 1]);
                assert_eq!(mark.decision, worths.iter().any(|&worth| worth < highest));
            }
        });
    }
    for_every_game!(check);
}

#[test]
fn the_largest_rules_are_solved() {
    fn check<G: Tested>() {
        for start in G::largest() {
            let solver = Solver::new(&start);
            let mut position = solver.at(&start);
            while position.outcome().is_none() {
                position.play(position.best());
            }
            assert_eq!(position.outcome(), Some(solver.at(&start).forecast()));
        }
    }
    for_every_game!(check);
}

/// Moves a piece as the rules are worded, and returns how far. `line` is sorted front first.
fn leap_cell_by_cell(line: &mut [(i32, Seat)], mover: Seat, choice: Move) -> i32 {
    let piece = (0..line.len()).filter(|&rank| line[rank].1 == mover).nth(choice as usize - 1).unwrap();
    let from = line[piece].0;
    let to = (from + 1..i32::MAX).find(|&cell| line.iter().all(|other| other.0 != cell)).unwrap();
    line[piece].0 = to;
    line.sort_by_key(|&(cell, _)| Reverse(cell));
    for rank in 1..line.len() {
        let empty_cells = line[rank - 1].0 - line[rank].0 - 1;
        if empty_cells >= 2 {
            line[rank].0 += empty_cells;
        }
    }
    to - from
}

#[test]
fn leapfrog_agrees_with_a_model_of_single_cells() {
    let starts = (1..=4u32, 1..=100).prop_map(|(pieces, length)| Leapfrog::new(pieces, length));
    for_random_games(starts, |positions, moves| {
        let pieces = positions[0].rules().pieces as usize;
        let mut line: Vec<_> = (0..2 * pieces).map(|rank| (-1 - rank as i32, Seat::BOTH[rank % 2])).collect();
        for (pair, &choice) in positions.windows(2).zip(moves) {
            let (before, after, mover) = (pair[0], pair[1], pair[0].to_move());
            assert_eq!(before.distance(choice) as i32, leap_cell_by_cell(&mut line, mover, choice));
            for seat in Seat::BOTH {
                let cells: Vec<_> =
                    line.iter().filter(|piece| piece.1 == seat).map(|piece| piece.0).collect();
                assert_eq!(after.cells(seat), cells);
            }
            assert_eq!(after.outcome(), (line[0].0 == after.goal()).then_some(Outcome::Win(mover)));
        }
    });
}

/// Draws from exactly these bits.
fn draw<T>(bits: &[u32], draw: impl FnOnce(&mut Random) -> T) -> T {
    let mut bits = bits.iter().copied();
    let drawn = draw(&mut Random::new(&mut || bits.next().expect("it drew too many bits")));
    assert_eq!(bits.next(), None, "it drew too few bits");
    drawn
}

#[test]
fn bits_become_the_known_choices() {
    assert_eq!(draw(&[0x5555_5555], |random| random.below(3)), 0);
    assert_eq!(draw(&[0x5555_5556], |random| random.below(3)), 1);
    assert_eq!(draw(&[u32::MAX], |random| random.below(3)), 2);
    assert_eq!(draw(&[0], |random| random.below(1)), 0);
    // 2^32 leaves 1 over 3, so exactly one draw is rejected; over 10 it leaves 6.
    assert_eq!(draw(&[0, 0x8000_0000], |random| random.below(3)), 1);
    assert_eq!(draw(&[0x1999_999A, 0x4CCC_CCCD, 0x6666_6667], |random| random.below(10)), 4);

    assert_eq!(draw(&[1, 2], |random| random.next_u64()), 0x2_0000_0001);
    assert_eq!(draw(&[0x7FF, 0xC000_0000], |random| random.fraction()), 0.75);
    assert_eq!(draw(&[u32::MAX; 2], |random| random.fraction()), 1.0 - f64::EPSILON / 2.0);
    assert!(!draw(&[0, 0], |random| random.chance(0.0)));
    assert!(draw(&[u32::MAX; 2], |random| random.chance(1.0)));
    assert_eq!(draw(&[0x8000_0000], |random| *random.pick(&['a', 'b', 'c'])), 'b');
}
