//! The games, the solver and the agents against the expected values in `data/vectors`.

mod languages;

use std::collections::{BTreeSet, HashSet};
use std::fmt::Debug;
use std::fs;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::de::DeserializeOwned;
use umatobi_agents::{Builtin, DpOptimal, Greedy};
use umatobi_results::analysis::ratings::{Prior, Ratings};
use umatobi_results::analysis::score::PairScore;
use umatobi_sdk::{Game, Leapfrog, Move, Outcome, Seat, Stones, source, testing, with_game};
use umatobi_solver::{Solvable, Solved, Solver};

fn rows<Row: DeserializeOwned>(name: &str) -> Vec<Row> {
    let path = format!("{}/tests/data/vectors/{name}.csv", env!("CARGO_MANIFEST_DIR"));
    let rows: Vec<Row> = csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect();
    assert!(!rows.is_empty(), "{name}.csv has no rows");
    rows
}

fn numbers<T: FromStr<Err: Debug>>(text: &str) -> Vec<T> {
    text.split([' ', '/']).filter(|word| !word.is_empty()).map(|word| word.parse().unwrap()).collect()
}

fn worths(position: &impl Solved) -> Vec<i32> {
    position.legal_moves().map(|choice| position.worth(choice)).collect()
}

/// A game as the plugin table carries it.
struct Spec<'a> {
    name: &'a str,
    rules: Vec<i32>,
    deal: Vec<i32>,
}

impl Spec<'_> {
    fn parse(text: &str) -> Spec<'_> {
        let (name, settings) = text.split_once(':').unwrap_or((text, ""));
        let value =
            |key: &str| settings.split(',').find_map(|pair| pair.strip_prefix(key)?.strip_prefix('='));
        let defaults: &[(&str, i32)] = match name {
            "leapfrog" => &[("pieces", 3), ("length", 10)],
            "stones" => &[("max_take", 10)],
            "count" => &[("target", 10), ("max_say", 3)],
            _ => panic!("no game is called {name}"),
        };
        let rules = defaults.iter().map(|&(key, default)| value(key).map_or(default, |n| n.parse().unwrap()));
        Spec { name, rules: rules.collect(), deal: numbers(value("row").unwrap_or("")) }
    }

    fn after<G: Game>(&self, history: &[Move]) -> G {
        let start = G::start(G::rules_from(&self.rules).unwrap(), &self.deal);
        history.iter().fold(start, |position, &choice| position.after(choice))
    }
}

#[test]
fn the_published_row_of_stones_is_solved() {
    let row = [0, 10, -1, 0, 0, 1, -10, 0, -1, 0, 10];
    let start = Stones::new(&row, 10);
    let solver = Solver::new(&start);
    assert_eq!(worths(&solver.at(&start)), [-1, 9, 8, 8, 8, 10, 0, 0, -1, -1]);
    for (left, take, points) in rows::<(usize, Move, i32)>("stones-example") {
        let position = (left..row.len()).fold(start.clone(), |position, _| position.after(1));
        assert_eq!(
            (solver.at(&position).best(), solver.at(&position).worth(take)),
            (take, points),
            "{left} left"
        );
    }
}

#[test]
fn worths_and_choices_match_in_every_position() {
    fn answers<G: Solvable>(spec: &Spec, history: &[Move]) -> (Vec<i32>, Move, Move)
    where
        Greedy: umatobi_sdk::Agent<G>,
    {
        let (start, position): (G, G) = (spec.after(&[]), spec.after(history));
        let mut perfect: DpOptimal<G> = testing::set_up(&start, "").unwrap();
        let worths = worths(&Solver::new(&start).at(&position));
        (worths, testing::ask(&mut perfect, &position), testing::ask(&mut Greedy, &position))
    }
    for (game, history, worths, perfect, greedy) in rows::<(String, String, String, Move, Move)>("positions")
    {
        let spec = Spec::parse(&game);
        let found = with_game!(spec.name, G => answers::<G>(&spec, &numbers(&history)));
        assert_eq!(found, Some((numbers(&worths), perfect, greedy)), "{game} after {history}");
    }
}

#[test]
fn exact_odds_match() {
    let agent = |spec: &str| match spec.strip_prefix("noisy-optimal:") {
        Some(options) => Builtin::NoisyOptimal(options.parse().unwrap()),
        None => Builtin::named(spec).unwrap(),
    };
    for (game, first, second, wins, draw, losses) in rows::<(String, String, String, f64, f64, f64)>("odds") {
        let spec = Spec::parse(&game);
        let odds = with_game!(spec.name, G => {
            let start: G = spec.after(&[]);
            Builtin::odds([agent(&first), agent(&second)], &Solver::new(&start).at(&start), 0).unwrap()
        });
        let odds = odds.unwrap();
        for (found, expected) in
            [(odds.win(Seat::First), wins), (odds.draw(), draw), (odds.loss(Seat::First), losses)]
        {
            assert!((found - expected).abs() < 1e-9, "{game}, {first} against {second}: {odds:?}");
        }
    }
}

#[test]
fn seven_random_plies_make_leapfrog_even() {
    let start = Leapfrog::new(3, 10);
    let odds = Builtin::odds([Builtin::DpOptimal; 2], &Solver::new(&start).at(&start), 7).unwrap();
    assert_eq!((100.0 * odds.win(Seat::First)).round(), 49.0);
}

#[test]
fn the_simple_rule_keeps_every_won_position_of_leapfrog() {
    let start = Leapfrog::new(3, 10);
    let (mut reachable, mut waiting) = (HashSet::from([start]), vec![start]);
    while let Some(position) = waiting.pop() {
        let next = position.legal_moves().map(|choice| position.after(choice));
        waiting.extend(next.filter(|next| !next.is_over() && reachable.insert(*next)));
    }
    assert_eq!(reachable.len(), 8062);

    let solver = Solver::new(&start);
    reachable.retain(|position| solver.at(position).forecast() == Outcome::Win(position.to_move()));
    assert_eq!(reachable.len(), 4755);
    for position in reachable {
        let leaves_even = |&choice: &Move| (position.goal() - position.after(choice).leader()) % 2 == 0;
        let choice = position.legal_moves().find(leaves_even).unwrap_or(1);
        assert_eq!(solver.at(&position).worth(choice), 1, "{position:?}");
    }
    let (mut position, mut plies) = (solver.at(&start), 0);
    while position.outcome().is_none() {
        position.play(position.best());
        plies += 1;
    }
    assert_eq!((position.outcome(), plies), (Some(Outcome::Win(Seat::First)), 21));
}

#[test]
fn ratings_without_the_prior_match() {
    let expected: Vec<(String, f64)> = rows("ratings");
    let number = |name: String| expected.iter().position(|(bot, _)| *bot == name).unwrap();
    let meeting = |(bot, opponent, wins, draws, losses): (String, String, usize, usize, usize)| {
        // How the games are paired into deals matters only to the intervals.
        let half_points = [vec![2; wins], vec![1; draws], vec![0; losses]].concat();
        let mut samples = [0; 5];
        half_points.chunks(2).for_each(|deal| samples[deal[0] + deal[1]] += 1);
        PairScore::new([number(bot), number(opponent)], samples, true)
    };
    let meetings: Vec<_> = rows("ratings-games").into_iter().map(meeting).collect();
    let ratings = Ratings::new(expected.len(), &meetings, Prior::Off);
    for (bot, (name, elo)) in expected.iter().enumerate() {
        let rating = ratings.of(bot).unwrap();
        assert!((rating.elo - elo).abs() < 0.01, "{name}: {rating:?}");
    }
}

#[test]
fn the_sdk_carries_all_of_its_source() {
    fn files(path: PathBuf) -> Vec<PathBuf> {
        match fs::read_dir(&path) {
            Ok(entries) => entries.flat_map(|entry| files(entry.unwrap().path())).collect(),
            Err(_) => vec![path],
        }
    }
    let sdk = Path::new(env!("CARGO_MANIFEST_DIR")).join("harness/sdk");
    let present: BTreeSet<_> = files(sdk.join("src")).into_iter().chain([sdk.join("Cargo.toml")]).collect();
    assert_eq!(source::RUST.iter().map(|(path, _)| sdk.join(path)).collect::<BTreeSet<_>>(), present);

    let (_, manifest) = source::RUST.iter().find(|(path, _)| *path == "Cargo.toml").unwrap();
    let manifest: toml::Table = manifest.parse().unwrap();
    assert_eq!(manifest["package"]["version"].as_str(), Some(env!("CARGO_PKG_VERSION")));
}
