//! The games under `games/`, and the one that `game new` writes.

use std::collections::BTreeMap;

use crate::support::{Ran, parse_csv, repository};
use crate::{TWO_RANDOM, desk, tournament};

/// Checks the counts of at most `most` sequences against those of OpenSpiel 2.0.2.
fn check_move_counts(most: u64) {
    let desk = desk();
    let mut expected: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for row in parse_csv(include_str!("../data/vectors/own-games.csv")) {
        let specs: &[&str] = match (&*row["game"], row["rules"].get(..1)) {
            ("tic-tac-toe", _) => &["tic-tac-toe.py"],
            ("othello", _) => &["othello.py"],
            ("kalah", _) => &["kalah.py"],
            ("connect-four", Some("7")) => &["connect-four.py", "connect-four"],
            ("connect-four", Some("5")) => {
                &["connect-four.py:columns=5,rows=4", "connect-four:columns=5,rows=4"]
            }
            ("connect-four", Some("4")) => {
                &["connect-four.py:columns=4,rows=4", "connect-four:columns=4,rows=4"]
            }
            other => panic!("no example plays {other:?}"),
        };
        for spec in specs.iter().filter(|_| row["sequences"].parse::<u64>().unwrap() <= most) {
            expected.entry(spec).or_default().push(row["sequences"].clone());
        }
    }
    assert_eq!(expected.len(), 9);
    for (spec, counts) in expected {
        let rows = desk.ok(&format!("game check games/{spec} --csv --depth {}", counts.len())).csv();
        assert_eq!(rows.iter().map(|row| row["sequences"].clone()).collect::<Vec<_>>(), counts, "{spec}");
    }
}

#[test]
fn short_sequences_of_moves_are_as_many_as_in_open_spiel() {
    check_move_counts(60_000);
}

#[test]
#[ignore = "slow; run it with `-- --ignored at_full_size`"]
fn all_sequences_of_moves_are_as_many_as_in_open_spiel_at_full_size() {
    check_move_counts(u64::MAX);
}

#[test]
fn connect_four_plays_the_same_games_in_python_and_in_rust() {
    let desk = desk();
    for (out, game) in [("python", "connect-four.py"), ("rust", "connect-four")] {
        desk.write(
            "t.toml",
            tournament(200, &format!("games/{game}:columns=6,rows=5,opening=3"), TWO_RANDOM),
        );
        desk.ok(&format!("run t.toml --out {out}"));
    }
    assert_eq!(desk.tables("python"), desk.tables("rust"));
}

#[test]
fn every_example_is_played_by_bots_in_all_four_forms() {
    let desk = desk();
    let games = ["tic-tac-toe.py", "othello.py:size=6", "kalah.py", "connect-four.py", "connect-four"];
    let games: String =
        games.iter().enumerate().map(|(n, game)| format!("g{n} = 'games/{game}'\n")).collect();
    desk.ok("new rust --game games/kalah.py --lang rust");
    desk.write("rust/src/lib.rs", include_str!("../bots/any_game.rs"));
    desk.write("program/bot.py", include_str!("../bots/last_move.py"));
    let bots = "python = 'bots/any_game.py'\nrust = 'rust'\nc = 'bots/any_game.c'\n\
                program = { command = ['python3', 'bot.py'], dir = 'program' }\nrandom = 'random'";
    desk.write("t.toml", format!("seed = 1\nrounds = 2\n[games]\n{games}[bots]\n{bots}"))
        .ok("run t.toml --out r");

    let rows = desk.csv("r/games.csv");
    assert_eq!(rows.len(), 5 * 10 * 4);
    assert!(rows.iter().all(|row| row["ending"] == "played"), "{rows:?}");
    // The first three have one strategy, so they must all play the same game against the program.
    for game in 0..5 {
        let moves =
            |bot| &rows.iter().find(|row| row["id"] == format!("g{game}/1/{bot}/program")).unwrap()["moves"];
        assert_eq!([moves("rust"), moves("c")], [moves("python"); 2]);
    }
    desk.ok("replay r --all");
}

#[test]
fn a_new_game_passes_its_check_and_its_test_and_takes_starters_in_every_language() {
    let desk = desk();
    desk.ok("game new in-python");
    desk.ok("game new in-rust --lang rust");
    Ran::of(desk.tool("python3").args(["-B", "-m", "unittest"]).current_dir(desk.path("in-python")))
        .exits(0)
        .says("Ran 1 test");
    let [python, rust] =
        ["in-python", "in-rust"].map(|game| desk.ok(&format!("game check {game} --depth 4 --csv")).out);
    assert_eq!(python, rust);
    for language in ["python", "c", "rust"] {
        desk.ok(&format!("new {language} --game in-python --lang {language}"));
        assert!(desk.read(&format!("{language}/README.md")).contains("lays dominoes upright"));
        for game in ["in-python", "in-rust"] {
            desk.ok(&format!("check {language} --game {game}")).prints("is ready for a tournament");
        }
    }
}

#[test]
fn the_ready_tournament_runs() {
    let desk = desk();
    let file = repository("tournaments/othello.toml");
    desk.ok(&format!("run {file:?} --rounds 1 --out r"));
    assert!(desk.column("r/games.csv", "ending").iter().all(|ending| ending == "played"));
}

#[test]
#[ignore = "needs the `python3` on PATH to have OpenSpiel"]
fn the_adapter_plays_games_of_open_spiel_and_refuses_those_that_do_not_fit() {
    let desk = desk();
    let counted =
        desk.ok("game check 'games/openspiel.py:game=connect_four(rows=4;columns=4)' --csv --depth 6");
    assert_eq!(counted.csv()[5]["sequences"], "4020");
    // Mancala has extra turns, and breakthrough has moves with numbers above 255.
    for game in ["mancala", "breakthrough"] {
        desk.ok(&format!("match games/openspiel.py:game={game} bots/any_game.py random --seed 1"));
    }
    desk.ok("game check games/openspiel.py:game=kuhn_poker")
        .prints("4 chance, 24 decision and 30 final nodes");
    for game in ["backgammon", "goofspiel", "matrix_pd"] {
        desk.ok(&format!("match games/openspiel.py:game={game} random random --seed 1"));
    }
    desk.run("match games/openspiel.py:game=hearts random random").exits(2).says("not for two players");
    desk.run("match 'games/openspiel.py:game=hex(size=5)' random random")
        .exits(2)
        .says("refuses its settings");
}
