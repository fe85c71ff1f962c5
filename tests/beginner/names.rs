//! The ways in which a Python bot may come by `choose` and `setup`.

use super::*;

const CHECK: &str = "check mine --game count --against random --rounds 1";
const CHOOSE: &str = "def choose(turn):\n    return 1\n";

#[test]
fn choose_may_be_bound_in_any_way() {
    for code in [
        "choose: object = lambda turn: 1",
        "choose, other = lambda turn: 1, 2",
        "if True:\n  def choose(turn): return 1",
    ] {
        Desk::new().write("mine/ai.py", code).ok(CHECK);
    }
}

#[test]
fn a_method_is_told_how_to_become_the_bot() {
    let desk = Desk::new();
    let class = "class Ai:\n    def choose(self, turn): return 1\n";
    desk.write("mine/ai.py", class).run(CHECK).exits(1).prints("add `choose = Ai().choose`");
    desk.write("mine/ai.py", format!("{class}choose = Ai().choose")).ok(CHECK);
}

#[test]
fn a_setup_that_takes_no_game_runs_once() {
    let start = "runs = []\ndef choose(turn): return 1 if len(runs) == 1 else None\n";
    for setup in [
        "def setup(): runs.append(1)",
        "def setup(): runs.append(1)\nsetup()",
        "def setup(a, b): runs.append(1)\nsetup(1, 2)",
        "setup = {'depth': runs.append(1)}",
    ] {
        Desk::new().write("mine/ai.py", format!("{start}{setup}")).ok(CHECK);
    }
}

#[test]
fn a_setup_that_nobody_can_call_is_named() {
    let desk = Desk::new();
    desk.write("mine/ai.py", format!("{CHOOSE}def setup(game, options): pass"));
    desk.run(CHECK).exits(1).prints("at ai.py:3; umatobi calls `setup(game)`");
}
