//! `check`, and the bots that are held to it.

use crate::support::{Desk, repository};
use crate::{shell, write_crate};

#[test]
fn each_mistake_comes_with_a_command_that_shows_it() {
    let desk = Desk::new();
    // Its name clashes with an opponent's, and its chances depend on its name.
    desk.write("random.py", "import random\ndef choose(turn):\n    return random.choice(turn['legal'])\n");
    let mut shown = 0;
    for flags in ["", "--game stones --move-ms 5000 --seed=-a", "--game count:target=30 --rounds 2"] {
        let report = desk.ok(&format!("check random.py {flags}")).out;
        for lesson in report.split("\n  In ").skip(1) {
            let lines: Vec<&str> = lesson.lines().collect();
            let place = lines.iter().position(|line| line.starts_with("  It played")).unwrap();
            let (number, drawn) =
                (lines[0].rsplit(' ').next().unwrap().replace(':', "."), lines[1..place].join("\n"));
            let game = shell(&desk, lines[place + 2]).out;
            let after = game
                .split_once(&format!("{drawn}\n\n{number:>5} "))
                .unwrap_or_else(|| panic!("{lesson}\n{game}"))
                .1;
            assert!(after.lines().nth(1).unwrap().ends_with(lines[place + 1].trim()), "{lesson}\n{game}");
            assert_eq!(lines[place + 2].contains("--move-ms 5000"), flags.contains("--move-ms"));
            shown += 1;
        }
    }
    assert!(shown >= 8, "{shown}");
}

#[test]
fn the_simple_rule_and_the_table_are_perfect() {
    let desk = Desk::new();
    write_crate(&desk, "rule", include_str!("perfect/leapfrog_rule.rs"));
    desk.write("table.c", include_str!("perfect/stones_table.c"));
    for (bot, games) in
        [("rule", ["leapfrog", "leapfrog:opening=7"]), ("table.c", ["stones", "stones:balls=112"])]
    {
        let report =
            desk.ok(&format!("check {bot} --game {} --game {} --rounds 100", games[0], games[1])).out;
        assert_eq!(report.matches("accuracy 100.0%: 0 mistakes").count(), 2, "{report}");
        assert!(!report.contains("Mistakes to learn from"));
    }
    desk.ok("check table.c").prints("note  it does not play this game").prints("is ready");
    desk.run("check table.c --game count").exits(1).prints("FAIL  it does not play this game");
}

#[test]
fn the_examples_are_sound_and_imperfect() {
    let desk = Desk::new();
    let file = repository("tournaments/examples.toml");
    let ran =
        desk.ok(&format!("run {} --rounds 8 --out out", shlex::try_quote(file.to_str().unwrap()).unwrap()));
    assert!(!ran.err.contains("warning"), "{}", ran.err);
    let standings = desk.csv("out/standings.csv");
    for game in ["leapfrog", "stones", "count"] {
        let value = |bot: &str, column: &str| -> f64 {
            standings.iter().find(|row| row["game"] == game && row["bot"] == bot).unwrap()[column]
                .parse()
                .unwrap()
        };
        for bot in ["alpha-beta", "monte-carlo", "look-ahead"] {
            assert!(value(bot, "forfeits") == 0.0 && value(bot, "accuracy") < 1.0, "{bot} in {game}");
            assert!(value(bot, "points") > value("random", "points"), "{bot} in {game}");
        }
    }
}

#[test]
fn the_limits_and_the_sandbox_are_a_tournaments() {
    let desk = Desk::new();
    desk.write(
        "hungry.py",
        "def choose(turn):\n    global heap\n    heap = b'x' * (100 << 20)\n    return 1\n",
    );
    desk.run("check hungry.py --game count --memory-mb 64")
        .exits(1)
        .prints("forfeits (memory)")
        .prints("--memory-mb 64");
    desk.write("stuck.py", "def choose(turn):\n    while True: pass\n");
    desk.run("check stuck.py --game count --move-ms 20")
        .exits(1)
        .prints("within 20 ms")
        .prints("a loop that never ends");
    desk.write("secret", "1");
    desk.write(
        "nosy.py",
        format!("def choose(turn):\n    return int(open({:?}).read())\n", desk.path("secret")),
    );
    desk.run("check nosy.py --game count").exits(1).prints("nosy.py:2").prints("the sandbox allows");
    desk.ok("check nosy.py --game count --no-sandbox");
}

#[test]
fn a_bot_that_is_not_reproducible_passes_with_a_note() {
    let desk = Desk::new();
    desk.write("dice.py", "import secrets\ndef choose(turn):\n    return secrets.choice(turn['legal'])\n");
    desk.ok("check dice.py --game stones:balls=112 --rounds 1").prints("note  is not reproducible");
}

#[test]
fn a_bots_words_stay_text() {
    let desk = Desk::new();
    desk.write("a\x1b[2J.py", "def choose(turn):\n    print('\\x1b[2J')\n    raise ValueError('\\x1b[2J')\n");
    let mut command = desk.command("check 'a\x1b[2J.py' --game count");
    let ran = crate::Ran::of(command.env("CLICOLOR_FORCE", "1")).exits(1).prints("\\u{1b}[2J");
    assert!(!ran.out.contains("\x1b[2J"));
}
