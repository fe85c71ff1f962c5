//! Games with dice.

use crate::support::{Desk, Ran, parse_csv, repository};
use crate::{TWO_RANDOM, assert_example_refused, desk, example_with, figure, tournament};

fn first_wins(desk: &Desk, spec: &str, first: &str, second: &str) -> f64 {
    desk.ok(&format!("odds games/{spec} {first} {second} --csv")).csv()[0]["first_wins"].parse().unwrap()
}

#[test]
fn the_odds_of_pig_are_those_of_another_value_iteration() {
    let (desk, rows) = (desk(), parse_csv(include_str!("../data/vectors/dice.csv")));
    assert_eq!(rows.len(), 10);
    for row in rows {
        for spec in [row["game"].clone(), row["game"].replace("pig", "pig.py")] {
            let wins = first_wins(&desk, &spec, &row["first"], &row["second"]);
            assert!(
                (wins - row["first_wins"].parse::<f64>().unwrap()).abs() < 1e-9,
                "{wins} in {spec}: {row:?}"
            );
        }
    }
}

#[test]
#[ignore = "slow; run it with `-- --ignored at_full_size`"]
fn the_first_player_wins_pig_as_often_as_neller_and_presser_say_at_full_size() {
    let wins = first_wins(&desk(), "pig", "dp-optimal", "dp-optimal");
    assert!((wins - 0.530_592_73).abs() < 5e-9, "{wins}");
}

#[test]
fn a_long_run_agrees_with_the_odds_and_the_die_is_fair() {
    let desk = desk();
    desk.write(
        "t.toml",
        tournament(10_000, "games/pig:goal=20", "noisy = 'noisy-optimal'\nperfect = 'dp-optimal'"),
    );
    desk.ok("run t.toml --out r");
    let games = desk.csv("r/games.csv");
    let won =
        games.iter().filter(|game| game["first"] == "noisy" && game["winner"] == "first").count() as f64;
    let exact = first_wins(&desk, "pig:goal=20", "noisy-optimal", "dp-optimal");
    assert!((won / 10_000.0 - exact).abs() < 0.015, "{won} against {exact}");

    // Pairs of rolls that follow each other are counted, so that one roll may say nothing of the next.
    let mut counts = [0.0_f64; 36];
    for game in &games {
        let rolls: Vec<usize> = game["moves"].split(' ').filter_map(|name| name.parse().ok()).collect();
        counts[6 * (rolls[0] - 1) + rolls[1] - 1] += 1.0;
    }
    let expected = games.len() as f64 / 36.0;
    let chi_squared: f64 = counts.iter().map(|count| (count - expected).powi(2) / expected).sum();
    assert!((15.0..62.0).contains(&chi_squared), "{chi_squared} on 35 degrees of freedom");
}

#[test]
fn weights_load_a_die() {
    let desk = desk();
    let weights = "    def weights(self):\n        return [1, 1, 1, 1, 1, 5]\n\n    def after";
    desk.write("pig.py", example_with("pig.py", "    def after", weights));
    desk.write("t.toml", tournament(500, "pig.py:goal=10", TWO_RANDOM)).ok("run t.toml --out r");
    let sixes =
        desk.column("r/games.csv", "moves").iter().filter(|moves| moves.starts_with("roll 6")).count();
    assert!((450..550).contains(&sixes), "{sixes} of 1,000");
}

#[test]
fn noise_gives_the_exact_losses() {
    let desk = desk();
    desk.ok("noise games/pig.py:goal=20 --seed 1 --out n").prints("48.832%").prints("68.043%");
}

#[test]
fn pig_is_the_same_in_python_and_in_rust_for_bots_in_every_form_and_any_jobs() {
    let desk = desk();
    desk.ok("new rust --game games/pig.py:goal=15 --lang rust");
    desk.write("rust/src/lib.rs", include_str!("../bots/any_game.rs"));
    desk.write("program/bot.py", include_str!("../bots/last_move.py"));
    let bots = "python = 'bots/any_game.py'\nrust = 'rust'\nc = 'bots/any_game.c'\nmcts = 'mcts:playouts=20'\n\
                look = 'lookahead:depth=3'\nprogram = { command = ['python3', 'bot.py'], dir = 'program' }";
    desk.write("t.toml", tournament(4, "games/pig.py:goal=15", bots)).ok("run t.toml --out r --jobs 2");
    desk.write("t.toml", tournament(4, "games/pig:goal=15", bots))
        .ok("run t.toml --out crate --jobs 1 --batch 1");
    assert!(desk.column("r/games.csv", "ending").iter().all(|ending| ending == "played"));
    assert_eq!(desk.tables("r"), desk.tables("crate"));
    desk.ok("replay r --all");
    desk.ok("replay r g/1/python/c").prints("Chance draws").says("matches the log");
}

#[test]
fn agents_that_search_beat_random() {
    let desk = desk();
    let bots = "mcts = 'mcts:playouts=200'\nlook = 'lookahead:depth=4'\nrandom = 'random'";
    desk.write("t.toml", tournament(150, "games/pig:goal=30,solve=no", bots)).ok("run t.toml --out r");
    for bot in ["mcts", "look"] {
        assert!(figure(&desk, bot, "elo_low") > figure(&desk, "random", "elo_high"), "{bot}");
    }
}

#[test]
fn a_plugin_from_before_chance_is_told_to_be_built_again() {
    let desk = desk();
    let header = std::fs::read_to_string(repository("harness/sdk/umatobi.h")).unwrap();
    let flag = header
        .lines()
        .find(|line| line.contains("UMATOBI_CHANCE_AND_SECRETS") && line.contains('8'))
        .unwrap();
    desk.write("old/old.h", header.replace(flag, &flag.replace('8', "0")));
    desk.write("old/bot.c", include_str!("../bots/any_game.c").replace("umatobi.h", "old.h"));
    desk.ok("match games/tic-tac-toe.py old random");
    for game in ["pig.py:goal=10", "kuhn.py"] {
        desk.run(&format!("match games/{game} old random")).exits(2).says("build it again");
    }
}

#[test]
fn faulty_chance() {
    let with = |weights: &str| format!("    def weights(self):\n        return {weights}\n\n    def after");
    assert_example_refused(
        "pig.py",
        &[
            ("    def after", &with("[1, 1]"), "def weights", "for 6 moves"),
            ("    def after", &with("[1, 1, 1, 1, 1, -1]"), "def weights", "-1"),
            ("    def after", &with("[1, 1, 1, 1, 1, 0]"), "def weights", "0"),
            ("    def after", &with("[1 / 6] * 6"), "def weights", "whole number"),
            (
                "        if move not in",
                "        if True:\n            return self\n        if move not in",
                "@property",
                "chance",
            ),
        ],
    );
}

#[test]
fn new_games_of_dice_and_cards_work_and_so_do_their_starters() {
    let desk = desk();
    for (kind, language) in [("dice", "python"), ("cards", "python"), ("dice", "rust"), ("cards", "rust")] {
        let game = format!("{kind}-{language}");
        desk.ok(&format!("game new {game} --kind {kind} --lang {language}"));
        desk.ok(&format!("game check {game} --games 100"));
        if language == "python" {
            Ran::of(desk.tool("python3").args(["-B", "-m", "unittest"]).current_dir(desk.path(&game)))
                .exits(0);
        }
        for language in [language, "c"] {
            desk.ok(&format!("new {game}-{language} --game {game} --lang {language}"));
            desk.ok(&format!("check {game}-{language} --game {game} --rounds 2"))
                .prints("is ready for a tournament");
        }
    }
}

#[test]
fn a_new_class_on_a_new_game_of_dice_or_cards_can_be_graded_and_its_kit_played() {
    for kind in ["dice", "cards"] {
        let desk = desk();
        desk.ok(&format!("game new mine --kind {kind} --lang python"));
        desk.write("download/last.py", "def choose(turn): return turn['legal'][-1]");
        desk.ok("class import download --out class --game mine");
        // The seed is fixed, and the rounds are few, only so that the test is quick and always the same.
        let rubric = desk.read("class/rubric.toml");
        let rubric: Vec<_> = rubric
            .lines()
            .filter(|line| !["seed", "rounds"].iter().any(|key| line.starts_with(key)))
            .collect();
        desk.write("class/rubric.toml", format!("seed = 4\nrounds = 30\n{}", rubric.join("\n")))
            .ok("class grade class");
        assert_eq!(desk.csv("class/grades.csv")[0]["status"], "ok");
        desk.ok("class kit class --out kit.zip");
        Ran::of(desk.tool("python3").args(["-m", "zipfile", "-e", "kit.zip", "kit"])).exits(0);
        let kit = desk.path("kit").read_dir().unwrap().next().unwrap().unwrap().path();
        Ran::of(desk.tool("python3").arg("play.py").current_dir(kit)).exits(0).prints(" points.");
    }
}
