//! Bots that cannot play at all.

use crate::support::unruly::{FORMS, Form};
use crate::support::{Desk, Ran, repository};

#[test]
fn each_is_left_out_with_its_reason() {
    let desk = Desk::new();
    let fixture = std::fs::read_to_string(repository("tests/bots/abi_v1.c")).unwrap();
    desk.write("future.c", fixture.replace("/* version */ 1", "2"))
        .write("library.c", "int unrelated(void) { return 1; }");
    Ran::of(desk.tool("cc").args(["-shared", "-fPIC", "library.c", "-o", "library.so"])).exits(0);
    desk.write("broken.c", "int choose(void) {\n    return missing;\n}")
        .write("notes.txt", "hello")
        .write("windows.dll", "MZ");
    desk.write(
        "constructor.c",
        "#include <stdlib.h>\n__attribute__((constructor)) static void early(void) { abort(); }",
    );
    desk.write("syntax.py", "def choose(turn)\n    return 1").write("empty/readme.txt", "");
    desk.write("sleepy.py", "import time\ndef choose(turn):\n    time.sleep(20)");
    desk.write("linked/bot.py", "");
    std::os::unix::fs::symlink(desk.path("notes.txt"), desk.path("linked/notes.txt")).unwrap();

    let mut bots: Vec<(String, &str)> = [
        ("future.c", "ABI version 2"),
        ("library.so", "is not a plugin"),
        ("notes.txt", "is not a plugin"),
        ("windows.dll", "built for Windows"),
        ("broken.c", "does not build: broken.c:2:"),
        ("constructor.c", "SIGABRT"),
        ("syntax.py", "SyntaxError at syntax.py:1"),
        ("sleepy.py", "timed out in every game of the trial"),
        ("empty", "no file that defines `choose`"),
        ("linked", "link out of the bot's folder"),
    ]
    .map(|(source, reason)| (format!("'{source}'"), reason))
    .into();
    for form in FORMS {
        bots.extend([
            (desk.unruly(form, "hang-in-setup"), "within 700 ms"),
            (desk.unruly(form, "crash-in-setup"), "SIGABRT"),
        ]);
    }
    let lines: String =
        bots.iter().enumerate().map(|(place, (bot, _))| format!("bad-{place:02} = {bot}\n")).collect();
    desk.write("t.toml", format!("limits = {{ move_ms = 50, setup_ms = 700 }}\n[games]\ng = 'count'\n[bots]\n{lines}x = 'greedy'\ny = 'random'"));
    let ran = desk.ok("run t.toml").says("return missing;");

    for (row, (_, reason)) in desk.csv("results/t/bots.csv").iter().zip(&bots) {
        assert!(row["status"] == "left-out" && row["reason"].contains(reason), "no {reason:?} in {row:?}");
        assert!(
            ran.err.contains(&format!("`{}` is left out of g: {}", row["bot"], row["reason"])),
            "{}",
            ran.err
        );
    }
    assert_eq!(desk.csv("results/t/games.csv").len(), 200);
    desk.assert_nothing_is_left();
}

#[test]
fn a_bot_that_lacks_a_game_plays_the_others() {
    let desk = Desk::new();
    desk.write("plugin.c", "#include \"umatobi.h\"\nint choose(umatobi_turn *turn) { return 1; }\nUMATOBI_EXPORT(choose, .games = UMATOBI_COUNT)");
    desk.write(
        "script.py",
        "def setup(game):\n    return game['game'] == 'count'\ndef choose(turn):\n    return 1",
    );
    let program = desk.unruly(Form::Program, "no-stones");
    desk.write("t.toml", format!("rounds = 1\n[games]\nc = 'count'\ns = 'stones'\n[bots]\na = 'plugin.c'\nb = 'script.py'\nc = {program}\nx = 'greedy'\ny = 'random'"));
    desk.ok("run t.toml").says("`a` is left out of s: it does not play this game");
    let statuses: Vec<String> =
        desk.csv("results/t/bots.csv").iter().map(|row| row["status"].clone()).collect();
    assert_eq!(statuses, [["ok", "left-out"].repeat(3), ["ok"].repeat(4)].concat());
    assert_eq!(desk.csv("results/t/games.csv").len(), 20 + 2);
}

#[test]
fn fewer_than_two_left_is_bad_input_and_leaves_no_folder() {
    let desk = Desk::new();
    desk.duel(&desk.unruly(Form::Plugin, "crash-in-setup"), 1, "");
    desk.run("run t.toml").exits(2).says("fewer than two bots").says("t.toml:6");
    assert!(!desk.path("results").exists());
}

#[test]
fn an_update_tries_a_bot_that_was_left_out_again() {
    let desk = Desk::new();
    let package = desk.path("package.txt");
    desk.write("bot.py", format!("open({package:?})\ndef choose(turn):\n    return 1"));
    desk.duel("'bot.py'", 2, "random = 'random'").ok("run t.toml --no-sandbox").says("`bad` is left out");
    desk.write("package.txt", "").ok("run t.toml --no-sandbox").says("Nothing to play");
    desk.ok("run t.toml --no-sandbox --update").says("Playing the missing 8 of 12 games");
}
