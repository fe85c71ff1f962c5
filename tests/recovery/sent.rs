//! A results folder from someone else is not trusted.

use std::os::unix::fs::symlink;

use crate::support::Desk;

fn received() -> (Desk, String) {
    let desk = Desk::new();
    desk.write("private/bot.py", "def choose(turn):\n    return 1").write("private/diary.txt", "dear diary");
    desk.duel("'private/bot.py'", 1, "").ok("run t.toml --out sent");
    let copy = desk.csv("sent/bots.csv")[0]["copy"].clone();
    (desk, copy)
}

#[test]
fn its_bots_run_in_the_sandbox_even_if_they_first_ran_without() {
    let desk = Desk::new();
    desk.write(
        "bot.py",
        format!("def choose(turn):\n    open({:?}, 'w')\n    return 1", desk.path("trace.txt")),
    );
    desk.duel("'bot.py'", 1, "").ok("run t.toml --out sent --no-sandbox");
    std::fs::remove_file(desk.path("trace.txt")).unwrap();
    desk.run("replay sent --all").exits(1).prints("g/1/bad/greedy: move 1 differs");
    assert!(!desk.path("trace.txt").exists());
}

#[test]
fn its_manifest_can_name_no_path_outside() {
    let (desk, copy) = received();
    let manifest = desk.read("sent/tournament.json");
    let outside = desk.path("private/bot.py").display().to_string();
    for (from, to) in [
        (&copy["bots/".len()..], "../../private"),
        ("bot.py", "../../../private/bot.py"),
        ("bot.py", &outside),
    ] {
        desk.write("sent/tournament.json", manifest.replace(from, to));
        desk.run("replay sent --all").exits(2).says("a path outside the folder");
    }
    for (from, to) in [
        ("\"bad\"", "\"=bad\""),
        ("\"rounds\": 1", "\"rounds\": 4000000000"),
        ("\"g\": {", "\"h\": {"),
        ("target=10", "target=0"),
    ] {
        desk.write("sent/tournament.json", manifest.replace(from, to));
        desk.run("report sent").exits(2).says("tournament.json is damaged");
    }
}

#[test]
fn its_links_lead_nowhere() {
    let (desk, copy) = received();
    std::fs::remove_file(desk.path("sent/games.csv")).unwrap();
    for name in ["games.csv", ".games.csv.part", "PARTIAL.txt"] {
        symlink(desk.path("private/diary.txt"), desk.path(&format!("sent/{name}"))).unwrap();
    }
    desk.ok("report sent");
    assert_eq!(desk.read("private/diary.txt"), "dear diary");

    // The link leads to the very file that played, so only following it could make this pass.
    let file = desk.path(&format!("sent/{copy}/bot.py"));
    std::fs::remove_file(&file).and_then(|()| symlink(desk.path("private/bot.py"), &file)).unwrap();
    desk.run("replay sent --all").exits(2).says("missing or changed");

    std::fs::remove_dir_all(desk.path("sent/journal"))
        .and_then(|()| symlink(desk.path("private"), desk.path("sent/journal")))
        .unwrap();
    desk.run("report sent").exits(2).says("is a link");
}
