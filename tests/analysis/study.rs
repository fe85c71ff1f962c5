//! `noise` as a study: sweeps, break-evens, and where the games are lost.

use crate::support::{Desk, Row};
use crate::{LOWEST, number};

#[test]
fn the_break_even_put_into_odds_gives_the_level_to_six_places() {
    let desk = Desk::new();
    let mut checked = 0;
    for (game, against, mode, level) in [
        ("leapfrog", "dp-optimal", "worse", 0.5),
        ("leapfrog:opening=7", "greedy", "any", 0.75),
        ("count:target=2002", "dp-optimal", "worse", 0.01),
        ("stones:deal=1", "random", "worse", 0.6),
    ] {
        let command = format!("noise {game} --against {against} --mode {mode} --level {level} --epsilon 0.1");
        let rows = desk.ok(&format!("{command} --rounds 1 --seed 1 --csv")).csv();
        let score = |epsilon: &str, seat: &str| {
            let noisy = format!("noisy-optimal:epsilon={epsilon},mode={mode}");
            let players =
                if seat == "first" { format!("{noisy} {against}") } else { format!("{against} {noisy}") };
            let odds = desk.ok(&format!("odds {game} {players} --csv")).csv().remove(0);
            number(&odds, &format!("{seat}_wins")) + number(&odds, "draw") / 2.0
        };
        let by_seat = rows.iter().filter(|row| !row["break_even"].is_empty());
        let both = &rows[0]["break_even_both"];
        let scores = by_seat.map(|row| score(&row["break_even"], &row["seat"]));
        for found in scores.chain([(score(both, "first") + score(both, "second")) / 2.0]) {
            assert!((found - level).abs() < 1e-7, "{command}: {found}");
            checked += 1;
        }
        assert_eq!(rows[0]["break_even_low"], "");
    }
    assert!(checked >= 9, "{checked}");
    // Three decisions must all go right, so this is 1 less the cube root of a half.
    desk.ok("noise count --rounds 1")
        .prints("first   0.206299474")
        .prints("second  none: the score is lower");
}

#[test]
fn the_interval_on_dealt_rows_covers_the_long_run_mean() {
    let desk = Desk::new();
    let first_seat = |seed: u32| {
        let command =
            format!("noise stones:balls=8,max_take=3 --epsilon 0.1 --rounds 1 --deals 100 --seed {seed}");
        desk.ok(&format!("{command} --csv --jobs 1 --out one")).csv().remove(0)
    };
    let rows: Vec<Row> = (1..=100).map(first_seat).collect();
    let long_run = rows.iter().map(|row| number(row, "mean_loss")).sum::<f64>() / 100.0;
    let covers =
        |row: &&Row| (number(row, "mean_loss_low")..number(row, "mean_loss_high")).contains(&long_run);
    assert!((90..=99).contains(&rows.iter().filter(covers).count()));
}

#[test]
fn a_mean_over_deals_is_not_called_exact_and_is_narrow() {
    let desk = Desk::new();
    let ran =
        desk.ok("noise stones --epsilon 0.1 --rounds 5 --seed 1 --out dealt").prints("over 5,000 deals");
    assert!(!ran.out.contains("exact") && !desk.read("dealt/noise.svg").contains("exact"));
    let row = &desk.csv("dealt/noise.csv")[0];
    assert!(row.iter().all(|(column, cell)| !column.starts_with("exact") || cell.is_empty()));
    assert!(number(row, "mean_loss_high") - number(row, "mean_loss_low") < 0.02);
    assert!(number(row, "break_even_low") < number(row, "break_even"));
}

#[test]
fn a_sweep_is_its_cases_one_after_the_other() {
    let desk = Desk::new();
    let flags = "--epsilon 0.1,0.3 --rounds 20 --seed=-x --csv";
    let sweep = "--over target=6..14:4 --against greedy --against random --mode worse,any";
    let mut swept = desk.ok(&format!("noise count:max_say=2 {sweep} {flags} --out all")).csv();
    assert_eq!(
        ["game", "opponent", "mode", "seed", "version", "setting", "value"].map(|column| &swept[0][column]),
        ["count:target=6,max_say=2", "greedy", "worse", "'-x", env!("CARGO_PKG_VERSION"), "target", "6"]
    );
    let mut single = Vec::new();
    for case in ["greedy --mode worse", "greedy --mode any", "random --mode worse", "random --mode any"] {
        for target in [6, 10, 14] {
            single.extend(
                desk.ok(&format!("noise count:max_say=2,target={target} --against {case} {flags}")).csv(),
            );
        }
    }
    for row in swept.iter_mut().chain(&mut single) {
        for column in ["break_even", "break_even_both"] {
            row.entry(column.into()).and_modify(|epsilon| epsilon.truncate(8));
        }
        row.retain(|column, _| column != "setting" && column != "value");
    }
    assert_eq!(swept, single);
    assert_eq!(desk.read("all/noise.svg").matches("<polyline").count(), 16);
}

#[test]
fn losses_are_placed_by_ply_and_by_mistakes() {
    let desk = Desk::new();
    desk.ok("noise count --epsilon 0.5 --rounds 4000 --seed 1 --out out").prints("Where the games were lost");
    let rows = desk.csv("out/noise-losses.csv");
    let cells = |seat: &str, by: &str| -> Vec<[f64; 3]> {
        let rows = rows.iter().filter(|row| row["seat"] == seat && row["by"] == by);
        rows.map(|row| ["number", "games", "losses"].map(|column| number(row, column))).collect()
    };
    // The first seat has three decisions, and its first mistake is its last.
    let by_ply = cells("first", "ply");
    assert_eq!(by_ply.iter().map(|row| row[0]).collect::<Vec<_>>(), [1.0, 3.0, 5.0]);
    for ([_, games, losses], chance) in by_ply.into_iter().zip([0.5, 0.25, 0.125]) {
        assert!((losses / games - chance).abs() < 0.03);
    }
    let lost = number(&desk.csv("out/noise.csv")[0], "losses");
    assert_eq!(cells("first", "mistakes"), [[0.0, 4000.0 - lost, 0.0], [1.0, lost, lost]]);
    assert_eq!(cells("second", "ply"), [[0.0, 4000.0, 4000.0]]);
}

#[test]
fn a_bot_of_ones_own_has_a_break_even_from_its_games() {
    let desk = Desk::new();
    desk.write("lowest.py", LOWEST);
    let row = desk
        .ok("noise count --against lowest.py --epsilon 0,0.5,1 --rounds 100 --seed 1 --csv")
        .csv()
        .remove(0);
    let [low, found, high] =
        ["break_even_low", "break_even", "break_even_high"].map(|column| number(&row, column));
    assert!(0.0 < low && low < found && found < high && high < 1.0, "{row:?}");
}

#[test]
fn a_sweep_that_is_wrong_or_too_large_is_refused() {
    let desk = Desk::new();
    for over in ["length", "length=", "length=9..5", "length=5..9:0", "length=5,,6", "=5..6", "length=a..b"] {
        desk.run(&format!("noise leapfrog --over {over}")).exits(2).says("length=5..30");
    }
    desk.run("noise leapfrog --over lenght=5..9").exits(2).says("did you mean `length`?");
    desk.run("noise leapfrog --over length=5..999").exits(2).says("from 1 to 100");
    desk.run("noise leapfrog:length=7 --over length=5..9").exits(2).says("given twice");
    desk.run("noise leapfrog --over length=5..30 --rounds 1000000000")
        .exits(2)
        .says("would take about")
        .says("--long");
    desk.run("noise count --over deal=1..1000000000 --rounds 1 --long").exits(2).says("would take about");
    assert!(!desk.path("results").exists());
}
