//! `noise`.

use crate::support::Desk;
use crate::{ILLEGAL, LOWEST, number};

#[test]
fn played_frequencies_agree_with_the_exact_ones() {
    let desk = Desk::new();
    let (mut uncertain, mut covered) = (0, 0);
    for game in [
        "leapfrog",
        "leapfrog:opening=7",
        "stones",
        "stones:deal=1,opening=1",
        "count",
        "count:target=21,opening=3",
    ] {
        for opponent in ["dp-optimal", "random", "greedy --mode any", "noisy-optimal:epsilon=0.3"] {
            let command =
                format!("noise {game} --against {opponent} --epsilon 0.1,0.5 --rounds 2000 --seed 1 --csv");
            let command = command + if game == "stones" { " --deals 2000" } else { "" };
            let rows = desk.ok(&command).csv();
            assert_eq!(rows.len(), 4);
            for row in rows {
                let computed = if game == "stones" { "mean_loss" } else { "exact_loss" };
                let [games, losses, exact, low, high] =
                    ["games", "losses", computed, "low", "high"].map(|column| number(&row, column));
                let deviation = (games * exact * (1.0 - exact)).sqrt();
                assert!((losses - games * exact).abs() <= 4.0 * deviation + 1e-6, "{command}: {row:?}");
                uncertain += u32::from(deviation > 1.0);
                covered += u32::from(deviation > 1.0 && (low..=high).contains(&exact));
            }
        }
    }
    assert!(uncertain > 60 && covered * 100 >= uncertain * 88, "{covered} of {uncertain}");
}

#[test]
fn the_computed_figure_is_the_mean_over_the_first_deals() {
    let desk = Desk::new();
    let rows = desk.ok("noise stones:balls=8 --epsilon 0.2 --rounds 6 --deals 30 --seed 2 --csv").csv();
    let mean = |players: &str, column: &str| {
        let odds =
            |round| desk.ok(&format!("odds stones:balls=8 {players} --seed 2 --round {round} --csv")).csv();
        (1..=30).map(|round| number(&odds(round)[0], column)).sum::<f64>() / 30.0
    };
    let (first, second) = ("noisy-optimal:epsilon=0.2 dp-optimal", "dp-optimal noisy-optimal:epsilon=0.2");
    assert!((number(&rows[0], "mean_loss") - mean(first, "second_wins")).abs() < 1e-9);
    assert!((number(&rows[0], "mean_draw") - mean(first, "draw")).abs() < 1e-9);
    assert!((number(&rows[1], "mean_loss") - mean(second, "first_wins")).abs() < 1e-9);
}

#[test]
fn games_lost_from_the_start_are_not_thrown_away() {
    let desk = Desk::new();
    desk.ok("noise leapfrog --rounds 50 --seed 1 --out standard")
        .prints("Seated second, it always loses to dp-optimal")
        .prints("Seated first, it never starts lost")
        .prints("61.258%");
    for row in desk.csv("standard/noise.csv") {
        assert_eq!(row["thrown_away"], if row["seat"] == "first" { &row["losses"] } else { "0" });
    }
    // Perfect play loses exactly the deals that start lost, and so does noisy play against it.
    let rows = desk.ok("noise leapfrog:opening=7 --epsilon 0,0.3 --rounds 200 --seed 1 --csv").csv();
    for (perfect, noisy) in [(&rows[0], &rows[2]), (&rows[1], &rows[3])] {
        assert!(number(perfect, "thrown_away") == 0.0 && number(noisy, "thrown_away") > 0.0);
        assert_eq!(number(noisy, "losses") - number(noisy, "thrown_away"), number(perfect, "losses"));
    }
}

#[test]
fn the_seed_alone_decides_the_files() {
    let desk = Desk::new();
    let printed = desk.ok("noise count --seed 1 --jobs 1 --out one --csv").out;
    desk.ok("noise count --seed 1 --jobs 3 --out three");
    assert!(
        printed.starts_with("epsilon,seat,against,games,losses,low,high,exact_loss,exact_draw,thrown_away,")
    );
    assert_eq!(desk.read("three/noise.csv"), printed);
    assert_eq!(desk.read("three/noise.svg"), desk.read("one/noise.svg"));
    for seed in [1, 2] {
        assert_eq!(desk.ok(&format!("noise count --seed {seed} --csv")).out == printed, seed == 1);
    }
    assert_eq!(desk.path("results").read_dir().unwrap().count(), 2);
}

#[test]
fn the_chart_in_the_docs_is_what_its_command_draws() {
    let desk = Desk::new();
    desk.ok("noise leapfrog:opening=7 --seed 1 --out chart");
    let chart = desk.read("chart/noise.svg");
    assert_eq!(chart, include_str!("../../docs/researcher/noise-leapfrog.svg"));
    assert_eq!((chart.matches("<polyline").count(), chart.matches("<title>epsilon").count()), (2, 20));
}

#[test]
fn a_bot_of_ones_own_has_no_exact_figure_and_its_name_stays_text() {
    let desk = Desk::new();
    desk.write("=<script>&.py", LOWEST).write("illegal.py", ILLEGAL);
    desk.ok("noise count --against '=<script>&.py' --epsilon 0.1 --rounds 9 --out mine")
        .prints("no exact figure");
    let row = &desk.csv("mine/noise.csv")[0];
    assert_eq!(
        ["against", "games", "exact_loss", "exact_draw"].map(|column| &row[column]),
        ["<script>&", "9", "", ""]
    );
    let chart = desk.read("mine/noise.svg");
    assert!(chart.contains("script") && !chart.contains("<script") && !chart.contains("<polyline"));
    desk.ok("noise count --against illegal.py --epsilon 0.1 --rounds 2").says("4 games ended in a forfeit");
}

#[test]
fn bad_input_is_refused_and_nothing_is_overwritten() {
    let desk = Desk::new();
    for epsilon in ["1.5", "-0.1", "nan", "0.1,,0.2", "''"] {
        desk.run(&format!("noise count --epsilon {epsilon}")).exits(2).says("from 0 to 1");
    }
    desk.run(&format!("noise count --epsilon 0{}", ",0".repeat(101))).exits(2).says("limit of 101");
    desk.run("noise count --mode best").exits(2).says("`worse` or `any`");
    desk.run("noise stones:balls=10000").exits(2).says("the limit is");
    assert!(!desk.path("results").exists());

    desk.write("mine/noise.csv", "my own");
    desk.run("noise count --out mine").exits(2).says("was not written by `umatobi noise`");
    desk.run("noise count --out mine/noise.csv/inner").exits(2).says("is not a folder");
    assert_eq!(desk.read("mine/noise.csv"), "my own");
    for epsilon in ["0", "1"] {
        desk.ok(&format!("noise count --epsilon {epsilon} --rounds 1 --out again"));
        assert!(!desk.read("again/noise.svg").contains("NaN"));
    }
}
