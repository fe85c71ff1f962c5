//! `opponents = N`.

use std::collections::BTreeMap;

use crate::support::Desk;

/// The bots are noisy-optimal with rising epsilons, so their true order is known.
fn tournament(bots: usize, settings: &str) -> String {
    let bot = |number: usize| {
        format!("bot-{number} = 'noisy-optimal:epsilon={}'\n", 0.6 * number as f64 / bots as f64)
    };
    format!(
        "seed = 4\n{settings}\n[games]\ng = 'stones:balls=30'\n[bots]\n{}",
        (0..bots).map(bot).collect::<String>()
    )
}

#[test]
fn the_games_are_some_of_the_round_robins_and_ranks_are_by_rating() {
    let desk = Desk::new();
    desk.write("all.toml", tournament(12, "rounds = 2")).ok("run all.toml");
    desk.write("t.toml", tournament(12, "rounds = 2\nopponents = 4"))
        .ok("run t.toml")
        .prints("Ranks are by rating");
    let [all, some] = ["all", "t"].map(|folder| desk.csv(&format!("results/{folder}/games.csv")));
    assert_eq!(some.len(), 24 * 4);
    assert!(some.iter().all(|game| all.contains(game)));

    desk.ok("run t.toml --shard 1/2 --out a");
    desk.ok("run t.toml --shard 2/2 --out b");
    desk.ok("merge a b --out merged");
    assert!(desk.tables("merged") == desk.tables("results/t"));

    desk.write("t.toml", tournament(12, "rounds = 2\nopponents = 11")).ok("run t.toml --update");
    assert!(desk.tables("results/t") == desk.tables("results/all"));
}

#[test]
fn a_number_that_cannot_be_met_is_named() {
    let desk = Desk::new();
    for (settings, message) in [
        ("opponents = 5", "with 5 bots, each has at most 4 to meet"),
        ("bank_ms = 100", "move it under [limits]"),
        ("limits.opponents = 2", "move it above the first section"),
        ("opponents = 1", "from 2"),
        ("opponents = 2\ngauntlet = 'bot-0'", "keep one"),
    ] {
        desk.write("t.toml", tournament(5, settings))
            .run("run t.toml")
            .exits(2)
            .says(message)
            .says("t.toml:2");
    }
}

#[test]
#[ignore = "slow; run it with `-- --ignored at_full_size`"]
fn twenty_opponents_rank_a_class_of_120_as_the_round_robin_does_at_full_size() {
    let desk = Desk::new();
    let [all, some] = [("all", ""), ("some", "opponents = 20")].map(|(name, opponents)| {
        desk.write("t.toml", tournament(120, &format!("rounds = 20\n{opponents}")))
            .ok(&format!("run t.toml --out {name}"));
        let rows = desk.csv(&format!("{name}/standings.csv")).into_iter().take(120);
        rows.map(|row| row["bot"].clone()).zip(0..).collect::<BTreeMap<_, i32>>()
    });
    let squares: i32 = all.iter().map(|(bot, place)| (place - some[bot]).pow(2)).sum();
    let spearman = 1.0 - 6.0 * f64::from(squares) / (120.0 * (120.0 * 120.0 - 1.0));
    println!("The rank correlation is {spearman:.3}.");
    assert!(spearman >= 0.95, "{spearman}");
}
