//! What a slow bot is told.

use crate::on_terminal;
use crate::support::{Desk, Ran};

const PYTHON: &str = "def search(turn):\n    while len(turn['history']) >= PLY:\n        pass\ndef choose(turn):\n    return search(turn) or 1\n";
const C: &str = "#include \"umatobi.h\"\nint choose(umatobi_turn *turn) {\n    for (volatile int ply = turn->history_length; ply >= PLY;) {}\n    return 1;\n}\nUMATOBI_EXPORT(choose)\n";

#[test]
fn a_bot_that_times_out_is_told_where_it_was() {
    let desk = Desk::new();
    for (file, source, place) in
        [("loop.py", PYTHON, "line 5, in choose"), ("loop.c", C, "in choose at loop.c:3")]
    {
        desk.write(file, source.replace("PLY", "0"));
        desk.run(&format!("check {file} --game count --move-ms 50"))
            .exits(1)
            .prints("every game")
            .prints(place);
        desk.write(file, source.replace("PLY", "2"));
        desk.ok(&format!("match count {file} greedy --move-ms 50"))
            .prints("forfeits (timeout)")
            .prints(place);
    }
}

#[test]
fn a_tournaments_log_has_the_traceback_and_its_tables_do_not() {
    let desk = Desk::new();
    desk.write("bot.py", PYTHON.replace(">= PLY", "== 2"))
        .duel("'bot.py'", 1, "[limits]\nmove_ms = 50")
        .ok("run t.toml --out out");
    assert!(desk.read(&format!("out/{}", desk.csv("out/bots.csv")[0]["log"])).contains("in search"));
    assert_eq!(desk.csv("out/games.csv")[0]["detail"], "did not answer within 50 ms");
}

#[test]
fn the_slowest_move_is_shown_with_its_position() {
    let desk = Desk::new();
    desk.write(
        "bot.py",
        "import time\ndef choose(turn):\n    end = time.process_time() + 0.12 * (turn['position']['said'] == 4)\n    \
         while time.process_time() < end:\n        pass\n    return 1\n",
    );
    let report = desk.ok("check bot.py --game count --against greedy --rounds 1").out;
    let (_, finding) = report.split_once("Its slowest move here took").unwrap();
    assert!(finding.contains("as A against greedy, on move 3:"), "{report}");
    desk.ok("match count bot.py greedy").prints("bot: slowest at move 3");
}

#[test]
fn progress_moves_and_gives_no_time_until_it_has_one() {
    let desk = Desk::new();
    desk.write("bot.py", "import time\ndef choose(turn):\n    time.sleep(0.12)\n    return 1\n")
        .duel("'bot.py'", 1, "");
    let shown = Ran::of(&mut on_terminal(&desk, "run t.toml --jobs 1", &[])).exits(0).prints("1s so far").out;
    assert!(shown.split("] ").all(|state| !state.starts_with("0/") || !state.contains("left")), "{shown}");
}
