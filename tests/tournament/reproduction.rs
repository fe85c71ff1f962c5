//! Games again, from what people have: a row, a `tournament.json`, or a command that was shown to them.

use crate::support::{Desk, Ran, Row, repository};

const PICKY: &str = "\
import random
def setup(game):
    global places
    places = int(game['options'] or 1)
def choose(turn):
    return random.choice(turn['legal'][:places])
";
const CLOCKED: &str =
    "import os\ndef choose(turn):\n    return turn['legal'][os.urandom(1)[0] % len(turn['legal'])]\n";
const CRASHES: &str = "import random\ndef choose(turn):\n    return random.choice(turn['legal']) // (len(turn['history']) < 9)\n";

fn played() -> Desk {
    let desk = Desk::new();
    std::fs::copy(repository("games/tic-tac-toe.py"), desk.path("noughts.py")).unwrap();
    desk.write("picky.py", PICKY).write(
        "t.toml",
        "seed = 1\nrounds = 3\n[games]\n'the race' = 'leapfrog:opening=7'\ns = 'stones'\nn = 'noughts.py:opening=1'\n\
         [bots]\n'a, b' = 'random'\nbob = 'noisy-optimal'\npicky = 'picky.py:2'",
    );
    desk.ok("run t.toml --out out");
    desk
}

fn line_of(desk: &Desk, id: &str) -> String {
    desk.read("out/games.csv")
        .lines()
        .find(|line| line.trim_start_matches('"').starts_with(id))
        .unwrap()
        .to_owned()
}

fn replay(desk: &Desk, words: &str, row: &str) -> Ran {
    Ran::of(desk.command(&format!("replay {words}")).arg(row))
}

fn row_of(desk: &Desk, id: &str) -> Vec<Row> {
    desk.csv("out/games.csv").into_iter().filter(|row| row["id"] == id).collect()
}

#[test]
fn a_row_is_replayed_however_it_was_copied() {
    let desk = played();
    for id in ["the race/2/a, b/picky", "s/3/bob/picky", "n/1/picky/bob"] {
        let line = line_of(&desk, id);
        let cells =
            csv::ReaderBuilder::new().has_headers(false).from_reader(line.as_bytes()).records().next();
        let from_spreadsheet = cells.unwrap().unwrap().iter().collect::<Vec<_>>().join("\t");
        for row in [line.clone(), format!("\u{feff}id,game,round\r\n{line}\r\n"), from_spreadsheet] {
            assert_eq!(
                replay(&desk, "t.toml --csv", &row).exits(0).says("The row matches").csv(),
                row_of(&desk, id)
            );
        }
    }
    desk.ok(&format!("replay out {}", line_of(&desk, "s/3/bob/picky"))).says("The row matches the log");
}

#[test]
fn a_row_from_elsewhere_is_told_apart_at_the_first_move_that_differs() {
    let desk = played();
    let id = "the race/2/a, b/bob";
    let (line, own) = (line_of(&desk, id), row_of(&desk, id).remove(0));
    let other =
        replay(&desk, "t.toml --seed 2 --csv", &line).exits(1).says("not from this tournament and seed");
    let same =
        own["moves"].split(' ').zip(other.csv()[0]["moves"].split(' ')).take_while(|(a, b)| a == b).count();
    other.says(&format!("move {} differs: the row has", 7 + same + 1));
    let renamed = line.replace(&format!(",{},played", own["winner"]), ",draw,played");
    replay(&desk, "out", &renamed).exits(1).says("the moves agree, but the row ends `draw`");
}

#[test]
fn tournament_json_alone_gives_the_games() {
    let desk = played();
    desk.write("sent/Copy of it.JSON", format!("\u{feff}{}", desk.read("out/tournament.json")));
    let sent = "'sent/Copy of it.JSON' --csv";
    for (words, id) in [
        ("out/tournament.json --csv".to_owned(), "n/1/picky/bob"),
        (sent.to_owned(), "the race/2/a, b/bob"),
        (format!("{sent} --with picky=picky.py"), "s/3/bob/picky"),
        (format!("{sent} --game noughts.py"), "n/2/bob/a, b"),
    ] {
        assert_eq!(replay(&desk, &words, id).exits(0).csv(), row_of(&desk, id), "{words}");
    }
    replay(&desk, sent, "s/3/bob/picky").exits(2).says("--with NAME=PATH");
    replay(&desk, sent, "n/2/bob/a, b").exits(2).says("--game");
    std::fs::remove_dir_all(desk.path("out/journal")).unwrap();
    assert_eq!(replay(&desk, "out --csv", "n/1/picky/bob").exits(0).csv(), row_of(&desk, "n/1/picky/bob"));
}

#[test]
fn match_gives_a_tournaments_game_by_its_label_and_names() {
    let desk = played();
    let words =
        "match leapfrog:opening=7 random picky.py:2 --seed 1 --round 2 --label 'the race' --csv --names";
    assert_eq!(desk.ok(&format!("{words} 'a, b' picky")).csv(), row_of(&desk, "the race/2/a, b/picky"));
    desk.run(&format!("{words} ada Ada")).exits(2).says("the same name");
    desk.run(&format!("{words} a/b c")).exits(2).says("holds a `/`");
}

/// The commands in a page, or in what was printed.
fn commands(text: &str) -> Vec<String> {
    let text = text
        .replace("&#39;", "'")
        .replace("&#34;", "\"")
        .replace("<pre class=\"command\">", "\n")
        .replace("</pre>", "\n");
    let lines = text.lines().filter_map(|line| line.trim().strip_prefix("umatobi "));
    lines
        .filter(|line| line.starts_with("replay ") || line.starts_with("match "))
        .map(str::to_owned)
        .collect()
}

#[test]
fn the_command_on_every_kind_of_page_plays_its_game() {
    let desk = played();
    desk.write("new one/bot.py", PICKY);
    for (words, folder) in [
        ("replay out 'the race/2/a, b/picky'", "out"),
        ("replay out s/1/bob/picky --from-log", "out"),
        ("replay out s/1/bob/picky --with 'picky=new one:7' --with bob=noisy-optimal:epsilon=0.9", "out"),
        ("replay out/tournament.json n/1/bob/picky --game noughts.py --no-sandbox", "out"),
        ("replay t.toml 'the race/2/a, b/picky' --seed=-5 --with 'picky=new one'", ""),
        ("match stones:opening=1 picky.py:3 picky.py:9 --round 4 --move-ms 900", ""),
        ("match noughts.py random 'new one:4' --label 'x y' --names \"it's\" b", ""),
    ] {
        let shown = desk.ok(&format!("{words} --html game.html --csv"));
        assert!(!shown.err.contains("not reproducible"), "{}", shown.err);
        let [command] = &commands(&desk.read("game.html"))[..] else { panic!("{words}") };
        assert!(!command.contains(desk.path("").to_str().unwrap()), "{command}");
        let again = Ran::of(desk.command(command).arg("--csv").current_dir(desk.path(folder))).exits(0);
        assert_eq!(again.csv(), shown.csv(), "{command}");
    }
}

#[test]
fn the_commands_that_run_and_check_print_play_their_games() {
    let desk = Desk::new();
    desk.write("picky.py", PICKY).write("crashes.py", CRASHES);
    desk.write(
        "t.toml",
        "rounds = 2\n[games]\nl = 'leapfrog'\n[bots]\n\"it's\" = 'crashes.py'\nr = 'random'",
    );
    let [command] = &commands(&desk.ok("run t.toml --out out").out)[..] else { panic!() };
    assert_eq!(desk.ok(&format!("{command} --csv")).csv(), desk.csv("out/games.csv")[..1]);

    // Each of these findings draws a position, which the command's game must pass through at that move.
    let mut checked = 0;
    for words in [
        "picky.py:3 --against picky.py:1 --against picky.py:5 --game stones:opening=1",
        "crashes.py --game leapfrog",
    ] {
        let report = desk.run(&format!("check {words} --seed 'a b' --move-ms 900")).out;
        for finding in report.split(", on move ").skip(1) {
            let (ply, rest) = finding.split_once(":\n").unwrap();
            let game = desk.ok(&commands(rest)[0]).out;
            let before = game.split_once(&format!("\n{ply:>4}. ")).unwrap().0;
            let drawn = rest.lines().next().unwrap().trim();
            assert!(before.lines().rev().take(4).any(|line| line.trim() == drawn), "{finding}\n{game}");
            checked += 1;
        }
    }
    assert_eq!(checked, 4);
}

#[test]
fn a_command_for_a_bot_that_is_not_reproducible_comes_with_a_warning() {
    let desk = Desk::new();
    desk.write("clocked.py", CLOCKED).write("crashes.py", CRASHES);
    desk.write(
        "t.toml",
        "seed = 1\nrounds = 1\n[games]\nl = 'leapfrog'\n[bots]\nc = 'clocked.py'\nx = 'crashes.py'",
    );
    desk.ok("run t.toml --out out").prints("`c` is not reproducible, so playing this again");
    for words in
        ["replay t.toml l/1/c/x", "replay out l/1/c/x --from-log", "match leapfrog clocked.py greedy"]
    {
        desk.ok(&format!("{words} --html game.html")).says("is not reproducible");
        assert!(desk.read("game.html").contains("is not reproducible, so playing this again"), "{words}");
    }
}
