//! Traces, prints and breakpoints.

use crate::support::{Desk, Ran};
use crate::{on_terminal, write_crate};

const PYTHON: &str = "\
def choose(turn):
    print('seen', len(turn['history']))
    return pick(len(turn['history']))
def pick(ply):
    return [1, 1][ply]
";

const C: &str = "\
#include \"umatobi.h\"
int *nowhere;
int choose(umatobi_turn *turn) {
    printf(\"seen %d\\n\", turn->history_length);
    if (turn->history_length == 0) return 1;
    return *nowhere;
}
UMATOBI_EXPORT(choose)
";

const RUST: &str = "\
use umatobi_sdk::*;
#[derive(Clone, Default)]
struct Bot;
impl Agent<Count> for Bot {
    fn choose(&mut self, turn: &mut Turn<Count>) -> Move {
        println!(\"seen {}\", turn.history().len());
        pick(turn.history().len())
    }
}
fn pick(ply: usize) -> Move {
    [1, 1][ply]
}
export_agent!(Bot: Count);
";

fn bots() -> Desk {
    let desk = Desk::new();
    desk.write("mine.py", PYTHON).write("mine.c", C);
    write_crate(&desk, "mine", RUST);
    desk
}

#[test]
fn prints_stand_by_their_move_and_traces_name_the_bots_lines() {
    let desk = bots();
    for (bot, trace) in [
        ("mine.py", ["File \"mine.py\", line 3, in choose", "File \"mine.py\", line 5, in pick"]),
        ("mine.c", ["SIGSEGV", "in choose at mine.c:6"]),
        ("mine", ["in choose at src/lib.rs:7", "in pick at src/lib.rs:11"]),
    ] {
        let game = desk
            .ok(&format!("match count {bot} greedy"))
            .prints("1. A mine plays 1 (says 1)\n      │ seen 0\n");
        let forfeit = game.out.split_once("3. A mine forfeits (crash)").unwrap().1;
        let checked = desk.run(&format!("check {bot} --game count")).exits(1).out;
        for report in [forfeit, &checked] {
            assert!(
                report.contains("│ seen 2") && trace.iter().all(|line| report.contains(line)),
                "{report}"
            );
            assert!(!report.contains("umatobi_"), "{report}");
        }
    }
}

#[test]
fn a_changed_bot_can_take_over_a_logged_game() {
    let desk = bots();
    desk.write("t.toml", "rounds = 1\n[games]\nc = 'count'\n[bots]\nmine = 'mine.py'\ngreedy = 'greedy'");
    desk.ok("run t.toml --out out");
    desk.write("mine.py", PYTHON.replace("[1, 1][ply]", "1"));
    desk.ok("replay out c/1/mine/greedy").prints("IndexError").prints("│ seen 0");
    let mended = desk.ok("replay out c/1/mine/greedy --with mine=mine.py").says("With the changed bot");
    assert!(mended.out.contains("│ seen 4") && !mended.out.contains("forfeit"));
}

#[test]
fn pdb_stops_at_a_breakpoint_with_the_limits_off() {
    let desk = Desk::new();
    desk.write(
        "mine.py",
        "heap = b'x' * (64 << 20)\ndef choose(turn):\n    answer = 6 * 7\n    breakpoint()\n    return 1\n",
    );
    let command = "match count mine.py greedy --debug mine --memory-mb 48";
    let script = [["(Pdb)", "p answer\n"], ["(Pdb)", "continue\n"], ["(Pdb)", "quit\ny\n"]];
    Ran::of(&mut on_terminal(&desk, command, &script))
        .exits(0)
        .prints("\n42\n")
        .prints("Move 1, for A:")
        .prints("1. A mine plays 1");
    desk.ok("match count mine.py greedy").prints("│ breakpoint() needs --debug");
    desk.run("match count mine.py greedy --memory-mb 48").exits(2).says("more than 48 MB");
    desk.run(command).exits(2).says("--debug needs a terminal");
}

#[test]
fn ctrl_c_shows_where_a_debugged_bot_is_stuck() {
    let desk = Desk::new();
    desk.write("mine.py", "def choose(turn):\n    print('thinking')\n    while True: pass\n");
    let mut command = on_terminal(
        &desk,
        "match count mine.py greedy --debug mine",
        &[["thinking", "\x03"], ["(Pdb)", "c\n"]],
    );
    Ran::of(&mut command).exits(0).prints("raised KeyboardInterrupt at mine.py:");
}

#[test]
#[ignore = "needs gdb"]
fn gdb_stops_in_choose_on_every_turn() {
    let desk = bots();
    for (bot, value) in [("mine.c", "turn->history_length"), ("mine", "turn.history.length")] {
        let print = format!("print 40 + {value}\n");
        let script =
            ["continue\n", &print, "continue\n", "backtrace\n", "quit\n"].map(|keys| ["(gdb) ", keys]);
        let mut command = on_terminal(&desk, &format!("match count {bot} greedy --debug mine"), &script);
        let line = if bot == "mine" { "at src/lib.rs:11" } else { "at mine.c:6" };
        Ran::of(command.env("TERM", "dumb"))
            .exits(0)
            .prints("$1 = 42")
            .prints("Move 3, for A:")
            .prints("ended in the debugger")
            .prints(line)
            .prints("1. A mine plays 1");
    }
}

#[test]
fn a_stored_bot_is_debugged_only_when_it_is_trusted() {
    let desk = bots();
    desk.duel("'mine.py'", 1, "").ok("run t.toml");
    let replay = |flags: &str| {
        Ran::of(&mut on_terminal(
            &desk,
            &format!("replay results/t g/1/bad/greedy --debug bad {flags}"),
            &[["(Pdb)", "c\n"]],
        ))
    };
    assert!(!replay("").exits(2).prints("add --no-sandbox if you trust it").out.contains("seen"));
    replay("--no-sandbox").exits(0).prints("seen 0");
    replay("--with bad=mine.py").exits(0).prints("seen 0");
}

#[test]
fn the_debugger_stops_at_a_python_exception() {
    let script = [["(Pdb)", "p ply * 111\n"], ["222", "c\n"]];
    Ran::of(&mut on_terminal(&bots(), "match count mine.py greedy --debug mine", &script))
        .exits(0)
        .prints("222")
        .prints("forfeits (crash)");
}
