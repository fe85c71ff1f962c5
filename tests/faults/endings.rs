//! Each way of misbehaving has its exact ending.

use crate::support::Desk;
use crate::support::unruly::{FORMS, Form};

const QUICK: &str = "[limits]\nmove_ms = 100";
const SMALL: &str = "[limits]\nmemory_mb = 48\nmove_ms = 20000";

/// Checks the tournament's row, and that `replay` gives the same one.
#[track_caller]
fn assert_ends(forms: &[Form], limits: &str, mode: &str, ending: &str, detail: &str) {
    for &form in forms {
        let desk = Desk::new();
        let ran = desk.duel(&desk.unruly(form, mode), 1, limits).ok("run t.toml");
        let games = desk.csv("results/t/games.csv");
        let context = format!("{form:?} {mode}: {games:?}");
        assert_eq!(games[0]["ending"], "played", "{context}");
        assert_eq!(games[1]["ending"], ending, "{context}");
        assert!(games[1]["detail"].contains(detail), "{context}");
        if ending != "played" {
            assert_eq!((&*games[1]["winner"], &*games[1]["moves"]), ("first", "3"), "{context}");
            ran.prints(&format!("bad forfeited 1 game ({ending})"))
                .prints("umatobi replay results/t g/1/greedy/bad");
        }
        assert_eq!(desk.ok("replay results/t g/1/greedy/bad --csv").csv()[0], games[1], "{context}");
        desk.assert_nothing_is_left();
    }
}

#[test]
fn illegal_moves() {
    for choice in [0, 4, -1, 257] {
        assert_ends(
            &FORMS,
            "",
            &format!("play {choice}"),
            "illegal",
            &format!("played {choice}; the legal moves are 1 to 3"),
        );
    }
}

#[test]
fn replies_that_are_no_move() {
    assert_ends(
        &[Form::Program],
        "",
        "word",
        "illegal",
        r#"replied "=two\u{1b}[2J", which is no move; the legal moves are 1 to 3"#,
    );
    assert_ends(&[Form::Program], "", "long-line", "illegal", "limit of 64 KiB");
    assert_ends(&[Form::Program], "", "padded", "played", "");
}

#[test]
fn rubbish_in_the_channel() {
    assert_ends(&FORMS, "", "rubbish", "illegal", "no move");
    assert_ends(&FORMS, "", "claim-kill", "illegal", "no move");
}

#[test]
fn crashes() {
    let modes = [
        ("segfault", "SIGSEGV"),
        ("overflow", "stack overflow"),
        ("abort", "SIGABRT"),
        ("suicide", "killed itself"),
        ("terminate", "SIGTERM"),
        ("exit", "exited with status 0"),
        ("threads", "more than 256 threads"),
        #[cfg(target_arch = "x86_64")]
        ("divide", "division by zero"),
    ];
    for (mode, detail) in modes {
        assert_ends(&FORMS, "[limits]\nmove_ms = 20000", mode, "crash", detail);
    }
}

#[test]
fn without_the_sandbox_a_bot_that_kills_itself_cannot_end_the_run() {
    let desk = Desk::new();
    desk.duel(&desk.unruly(Form::Plugin, "suicide"), 1, "");
    assert_eq!(desk.second_seat("--no-sandbox")["ending"], "crash");
}

#[test]
fn timeouts() {
    for mode in ["loop", "sleep", "stop", "babble", "hang-up", "late 130"] {
        assert_ends(&FORMS, QUICK, mode, "timeout", "did not answer within 100 ms");
    }
}

#[test]
fn a_silent_program_gets_a_hint() {
    assert_ends(&[Form::Program], QUICK, "unflushed", "timeout", "flush");
    let desk = Desk::new();
    assert_eq!(desk.duel(&desk.unruly(Form::Program, "deaf"), 1, QUICK).second_seat("")["ending"], "timeout");
}

#[test]
fn threads_share_one_clock() {
    // Each of the four stays well within the limit.
    assert_ends(&FORMS, QUICK, "team 40", "timeout", "100 ms");
    assert_ends(&FORMS, QUICK, "team 5", "played", "");
}

#[test]
fn too_much_memory() {
    for mode in ["heap", "shared"] {
        assert_ends(&FORMS, SMALL, mode, "memory", "more than 48 MB");
    }
    for mode in ["scratch", "scratch-files"] {
        assert_ends(&FORMS, SMALL, mode, "memory", "64 MiB of scratch files");
    }
}

#[test]
fn arbitrary_bytes_from_a_bot_cost_only_that_bot() {
    for form in FORMS {
        let desk = Desk::new();
        desk.duel(&desk.unruly(form, "scribble"), 60, "[limits]\nmove_ms = 30").ok("run t.toml");
        let forfeits: Vec<_> =
            desk.csv("results/t/games.csv").into_iter().filter(|game| game["ending"] != "played").collect();
        assert!(forfeits.len() > 50, "{form:?}: {forfeits:?}");
        for game in forfeits {
            assert_eq!(game[&game["winner"]], "greedy", "{game:?}");
            assert!(game["detail"].len() < 2000 && !game["detail"].contains(char::is_control), "{game:?}");
        }
    }
}
