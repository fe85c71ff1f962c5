//! `run --update`.

use rustix::process::Signal;

use crate::support::Desk;
use crate::support::processes::eventually;
use crate::{tournament, with_reference};

#[test]
fn each_kind_of_change_plays_only_what_it_affects() {
    let mut file = tournament(10);
    let (desk, _) = with_reference(&file);
    let changes = [
        ("rounds = 10", "rounds = 15", "rounds changed from 10 to 15", "Playing the missing 60 of 180 games"),
        (
            "[bots]",
            "[bots]\nlate = 'dp-optimal'",
            "bots added: `late`",
            "Playing the missing 180 of 360 games",
        ),
        (
            "'noisy-optimal'",
            "'noisy-optimal:epsilon=0.3'",
            "bots changed: `noisy`",
            "Playing the missing 180 of 360 games",
        ),
        ("greedy = 'greedy'", "", "bots removed: `greedy`", "Nothing to play"),
        (
            "[games]",
            "[games]\ncount = 'count'",
            "games added: `count`",
            "Playing the missing 90 of 270 games",
        ),
        ("'stones'", "'stones:balls=9'", "games changed: `stones`", "Playing the missing 90 of 270 games"),
        ("rounds = 15", "rounds = 7", "rounds changed from 15 to 7", "Nothing to play"),
        (
            "[games]",
            "gauntlet = ['late']\n[games]",
            "the gauntlet changed from nobody to late",
            "Nothing to play",
        ),
        ("[games]", "limits.move_ms = 500\n[games]", "move_ms changed from 1,000 to 500", "Playing 84 games"),
    ];
    for (fresh, (from, to, difference, plan)) in changes.into_iter().enumerate() {
        file = file.replace(from, to);
        desk.write("t.toml", &file)
            .run("run t.toml --out reference")
            .exits(2)
            .says(difference)
            .says("--update");
        let said = desk.ok("run t.toml --out reference --update").says(plan).err;
        assert!(said.find(difference).unwrap() < said.find(plan).unwrap());
        desk.ok(&format!("run t.toml --out {fresh}"));
        desk.assert_tables("reference", &desk.tables(&fresh.to_string()));
    }
}

#[test]
fn one_changed_bot_in_twenty_plays_only_its_games_again() {
    let desk = Desk::new();
    let others: String = (0..19).map(|number| format!("r{number} = 'random'\n")).collect();
    desk.write(
        "t.toml",
        format!("seed = 1\nrounds = 5\n[games]\ng = 'count'\n[bots]\nada = 'ada.py'\n{others}"),
    );
    desk.write("ada.py", "def chose(turn):\n    return 1").ok("run t.toml").says("`ada` is left out");
    for version in ["1", "turn['legal'][-1]"] {
        desk.write("ada.py", format!("def choose(turn):\n    return {version}"));
        desk.ok("run t.toml --update")
            .says("bots changed: `ada`\n")
            .says("Playing the missing 190 of 1,900 games");
    }
    let sizes = [1, 3].map(|run| {
        std::fs::metadata(desk.path(&format!("results/t/journal/00000{run}.games"))).unwrap().len()
    });
    assert!(sizes[1] < sizes[0] / 4, "{sizes:?}");
    desk.ok("run t.toml --out fresh");
    desk.assert_tables("results/t", &desk.tables("fresh"));
}

#[test]
fn an_interrupted_update_loses_nothing() {
    let (desk, reference) = with_reference(&tournament(3000));
    desk.write("t.toml", tournament(3000).replace("noisy-optimal", "dp-optimal")).ok("run t.toml");
    let (before, size) = (desk.tables("results/t"), desk.journal_size("results/t"));
    let update = desk.write("t.toml", tournament(3000)).start("run t.toml --update --batch 1");
    eventually("new games are in the journal", || desk.journal_size("results/t") > size);
    update.stop(Signal::KILL);
    assert!(desk.path("results/t/PARTIAL.txt").exists());
    desk.ok("run t.toml --update");
    desk.assert_tables("results/t", &reference);

    // Even the games that it replaced are still there.
    desk.write("t.toml", tournament(3000).replace("noisy-optimal", "dp-optimal"))
        .ok("run t.toml --update")
        .says("Nothing to play");
    desk.assert_tables("results/t", &before);
}
