//! `run --shard` and `merge`.

use crate::support::Desk;
use crate::{tournament, with_reference};

fn games_announced(said: &str) -> u32 {
    said.split("Playing ")
        .nth(1)
        .map_or(0, |rest| rest.split(' ').next().unwrap().replace(',', "").parse().unwrap())
}

#[test]
fn merged_shards_equal_a_fresh_run_and_share_the_work() {
    let desk = Desk::new();
    desk.write("wild.py", "def choose(turn):\n    print('hello')\n    return 1 if turn['seed'] % 20 else 0");
    let others: String = (0..6).map(|number| format!("r{number} = 'random'\n")).collect();
    desk.write("t.toml", tournament(2) + "wild = 'wild.py'\n" + &others).ok("run t.toml");
    // There are more shards than a pairing has games.
    for count in [3, 5] {
        let play = |index| games_announced(&desk.ok(&format!("run t.toml --shard {index}/{count}")).err);
        let shares: Vec<u32> = (1..=count).map(play).collect();
        assert_eq!(shares.iter().sum::<u32>(), 360);
        assert!(shares.iter().all(|share| share.abs_diff(360 / count) <= 36 / count), "{shares:?}");

        let folders: Vec<String> =
            (1..=count).rev().map(|index| format!("results/t-shard-{index}-of-{count}")).collect();
        for _ in 0..2 {
            desk.ok(&format!("merge {} --out merged-{count}", folders.join(" ")));
            desk.assert_tables(&format!("merged-{count}"), &desk.tables("results/t"));
        }
    }
    desk.ok("replay merged-3 --all");
    desk.ok("run t.toml --out merged-3").says("Nothing to play");
    let wild = desk.csv("merged-3/bots.csv").pop().unwrap();
    assert!(desk.read(&format!("merged-3/{}", wild["log"])).contains("hello") && !wild["mean_ms"].is_empty());
}

#[test]
fn merging_refuses_a_wrong_set_of_shards_by_name() {
    let (desk, _) = with_reference(&tournament(6));
    for (out, flags) in [
        ("a", "1/3"),
        ("b", "2/3"),
        ("c", "3/3"),
        ("cut", "3/3"),
        ("seeded", "3/3 --seed 7"),
        ("longer", "3/3 --rounds 7"),
        ("half", "2/2"),
    ] {
        desk.ok(&format!("run t.toml --out {out} --shard {flags}"));
    }
    let journal = std::fs::read(desk.path("cut/journal/000001.games")).unwrap();
    desk.write("cut/journal/000001.games", &journal[..journal.len() / 2]);
    let refusals = [
        ("a c", "shard 2/3 is missing"),
        ("b", "shards 1/3, 3/3 are missing"),
        ("a b c b", "shard 2/3 is given twice"),
        ("a b cut", "shard 3/3 in cut is unfinished"),
        ("a b seeded", "seeded is from another tournament than a: it has the seed `7`"),
        ("a b longer", "longer is from another tournament than a: rounds changed"),
        ("a half", "half is from another tournament than a: it is shard 2/2"),
        ("a b c reference", "reference is no shard"),
        ("a b nowhere", "nowhere does not exist"),
    ];
    for (shards, message) in refusals {
        desk.run(&format!("merge {shards} --out merged")).exits(2).says(message);
        assert!(!desk.path("merged").exists());
    }
    desk.run("merge a b c --out a").exits(2).says("a holds another tournament");
    desk.run("run t.toml --out a --shard 2/3 --update").exits(2).says("it is shard 1/3, not shard 2/3");
}

#[test]
fn shards_need_a_stated_seed() {
    let desk = Desk::new();
    desk.write("t.toml", tournament(1).replace("seed = 6", ""))
        .run("run t.toml --shard 1/2")
        .exits(2)
        .says("--seed");
}

#[test]
fn a_bot_that_any_shard_left_out_is_left_out() {
    let (desk, reference) = with_reference(&tournament(4));
    // It stands for a bot that needs something that only one node has.
    desk.write("picky.py", format!("open({:?})\ndef choose(turn):\n    return 1", desk.path("package")));
    desk.write("t.toml", tournament(4) + "picky = 'picky.py'").write("package", "");
    desk.ok("run t.toml --shard 1/2 --out a --no-sandbox");
    std::fs::remove_file(desk.path("package")).unwrap();
    desk.ok("run t.toml --shard 2/2 --out b --no-sandbox");
    desk.ok("merge a b --out merged");
    desk.assert_tables("merged", &reference);
    assert!(
        desk.csv("merged/bots.csv")
            .iter()
            .all(|row| (row["bot"] == "picky") == (row["status"] == "left-out"))
    );
}
