//! A bot that yields its best move so far. The bots spend processor time, so the machine's load does not matter.

use crate::support::{Desk, Row};

fn play(body: &str, flags: &str) -> Row {
    let desk = Desk::new();
    desk.write("bot.py", format!("turns = 0\ndef choose(turn):\n    global turns\n    turns += 1\n{body}"));
    desk.ok(&format!("match count:target=12,max_say=3 bot.py dp-optimal --csv {flags}")).csv().remove(0)
}

fn own_moves(game: &Row) -> Vec<&str> {
    game["moves"].split(' ').step_by(2).collect()
}

#[test]
fn the_last_move_in_time_is_played_and_the_bot_keeps_its_state() {
    for search in [
        "    while True: pass\n",
        "    while True: yield best\n",
        "    while True:\n        try:\n            while True: pass\n        except: pass\n",
        "    return\n",
    ] {
        for clock in ["--move-ms 40", "--move-ms 0 --bank-ms 800"] {
            let game = play(
                &format!(
                    "    best = min(turns, turn['legal'][-1])\n    yield turn['legal'][-1]\n    yield best\n{search}"
                ),
                clock,
            );
            assert_eq!(
                (&own_moves(&game)[..3], &*game["ending"]),
                (&["1", "2", "3"][..], "played"),
                "{search}"
            );
        }
    }
}

#[test]
fn a_bot_that_yields_nothing_or_no_move_forfeits() {
    assert_eq!(play("    while True: pass\n    yield 1\n", "--move-ms 40")["ending"], "timeout");
    assert_eq!(play("    return\n    yield 1\n", "")["ending"], "illegal");
    assert_eq!(play("    yield 1\n    yield 9\n", "")["ending"], "illegal");
    assert_eq!(play("    yield 1\n    1 / 0\n", "")["ending"], "crash");
}

#[test]
fn a_whole_games_budget_may_be_spent_on_any_move() {
    let spends = |milliseconds: u32| {
        let body = format!(
            "    import time\n    end = time.process_time() + (turns > 1) * {milliseconds} / 1000\n    \
             while time.process_time() < end: pass\n    return 1\n"
        );
        play(&body, "--move-ms 0 --bank-ms 500")
    };
    assert_eq!(spends(150)["ending"], "played");
    let late = spends(350);
    assert_eq!((own_moves(&late).len(), &*late["ending"]), (2, "timeout"));
}
