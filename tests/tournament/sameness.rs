//! A game depends on its seed, its deal and its two bots, and on nothing else.

use crate::support::{Desk, repository};
use crate::tournament;

#[test]
fn jobs_and_batches_change_no_byte() {
    let desk = Desk::new();
    desk.write("t.toml", tournament(150, "")).ok("run t.toml --jobs 1 --out reference");
    for (out, flags) in ["--jobs 3", "--batch 1", "--batch 7 --jobs 2", "--no-sandbox"].iter().enumerate() {
        desk.ok(&format!("run t.toml --out {out} {flags}"));
        assert_eq!(desk.tables(&out.to_string()), desk.tables("reference"), "{flags}");
    }
    desk.ok("run t.toml --seed 43 --out other");
    assert_ne!(desk.read("other/games.csv"), desk.read("reference/games.csv"));
}

#[test]
fn the_agent_crates_play_as_the_built_ins_do() {
    let desk = Desk::new();
    for name in ["classic", "builtin"] {
        crate::support::Ran::of(desk.command("run").arg(repository(&format!("tournaments/{name}.toml"))))
            .exits(0);
    }
    assert_eq!(desk.tables("results/classic"), desk.tables("results/builtin"));
    assert_eq!(desk.csv("results/classic/games.csv").len(), 24_000);
    for bot in desk.csv("results/classic/bots.csv") {
        assert!(desk.path(&format!("results/classic/{}/bot.so", bot["copy"])).is_file());
    }
}

#[test]
fn more_bots_and_rounds_change_no_other_game() {
    let desk = Desk::new();
    desk.write("small.toml", tournament(20, "")).ok("run small.toml");
    desk.write("large.toml", tournament(21, "aardvark = 'random'\nmiddle = 'noisy-optimal:epsilon=0.5'"))
        .ok("run large.toml");
    let mut games = desk.csv("results/large/games.csv");
    games.retain(|game| {
        game["round"] != "21" && !game["id"].contains("aardvark") && !game["id"].contains("middle")
    });
    assert_eq!(games, desk.csv("results/small/games.csv"));
}

#[test]
fn a_gauntlet_plays_the_same_games_as_the_round_robin() {
    let desk = Desk::new();
    desk.write("all.toml", tournament(5, "")).ok("run all.toml");
    desk.write("some.toml", format!("gauntlet = ['Greedy']\n{}", tournament(5, ""))).ok("run some.toml");
    let mut games = desk.csv("results/all/games.csv");
    games.retain(|game| game["id"].contains("greedy"));
    assert_eq!(games, desk.csv("results/some/games.csv"));
    assert!(!desk.path("results/some/PARTIAL.txt").exists());
}

#[test]
fn a_match_is_the_tournaments_game_under_the_default_names() {
    let desk = Desk::new();
    desk.write("t.toml", tournament(3, "")).ok("run t.toml");
    let shown = desk
        .ok("match stones:balls=30,opening=1 random noisy-optimal --seed 42 --round 3 --csv")
        .csv()
        .remove(0);
    assert_eq!(shown["id"], "stones/3/random/noisy-optimal");
    assert!(desk.csv("results/t/games.csv").contains(&shown));
}

#[test]
fn a_fixed_deal_ignores_seed_label_and_round() {
    let desk = Desk::new();
    desk.write("t.toml", "rounds = 2\n[games]\na = 'stones:deal=2,opening=1'\nb = 'stones:deal=2,opening=1'\n[bots]\nx = 'greedy'\ny = 'dp-optimal'");
    desk.ok("run t.toml --seed 1 --out one").prints("x and y played the same two games in every round");
    desk.ok("run t.toml --seed 2 --out two");
    let deals = [desk.csv("one/deals.csv"), desk.csv("two/deals.csv")].concat();
    assert_eq!(deals.len(), 8);
    assert!(
        deals
            .iter()
            .all(|deal| (&deal["spec"], &deal["opening"]) == (&deals[0]["spec"], &deals[0]["opening"]))
    );
}

#[test]
fn a_drawn_seed_is_shown_recorded_and_repeatable() {
    let desk = Desk::new();
    let ran = desk.write("t.toml", tournament(5, "").replace("seed = 42", "")).ok("run t.toml");
    let manifest: serde_json::Value = serde_json::from_str(&desk.read("results/t/tournament.json")).unwrap();
    let seed = manifest["seed"].as_str().unwrap();
    assert_eq!(seed.len(), 32);
    ran.says(seed);
    desk.ok("run t.toml").says("Nothing to play");

    // Another seed gets a folder of its own, which does not give the seed away.
    let ran = desk.ok(&format!("run t.toml --seed {seed}"));
    let folder =
        ran.err.lines().find_map(|line| line.strip_prefix("The results are in ")?.split('.').next()).unwrap();
    assert!(folder.starts_with("results/t-") && !folder.contains(seed));
    assert_eq!(desk.tables(folder), desk.tables("results/t"));
    desk.run("replay t.toml count/1/greedy/random").exits(2).says("umatobi replay DIR");
}
