//! Games in which a player may not know everything.

use crate::support::Ran;
use crate::{assert_example_refused, desk, example_with, figure, tournament};

/// The figures are those of OpenSpiel 2.0.2.
#[test]
fn the_pokers_have_their_known_trees_and_values() {
    let desk = desk();
    desk.ok("game check games/kuhn.py --games 50")
        .prints("4 chance, 24 decision and 30 final nodes in its tree, and 12 views")
        .prints("0.125000 and -0.125000")
        .prints(r#"B is sent {"cards":["?","#);
    desk.ok("game check games/leduc.py --games 50")
        .prints("157 chance, 3,780 decision and 5,520 final nodes in its tree, and 936 views")
        .prints("-0.078125 and 0.078125");
}

#[test]
fn mcts_beats_random_in_leduc_poker_and_schnapsen() {
    for (game, rounds, playouts) in [("leduc.py", 250, 20), ("schnapsen.py", 25, 20)] {
        let desk = desk();
        let bots = format!("mcts = 'mcts:playouts={playouts}'\nrandom = 'random'");
        desk.write("t.toml", tournament(rounds, &format!("games/{game}"), &bots)).ok("run t.toml --out r");
        assert!(figure(&desk, "mcts", "payoff_low") > figure(&desk, "random", "payoff_high"), "{game}");
    }
}

#[test]
fn agents_that_need_what_the_game_lacks_are_refused_by_name() {
    let desk = desk();
    desk.run("match games/kuhn.py dp-optimal random").exits(2).says("dp-optimal").says("secrets");
    desk.write("kuhn.py", example_with("kuhn.py", "def guess", "def other"));
    desk.run("match kuhn.py mcts random").exits(2).says("mcts").says("`guess`");
}

#[test]
fn a_person_sees_no_card_of_the_opponents() {
    let desk = desk();
    desk.write("typed", "bet\nquit\n").write("folds.py", "def choose(turn): return turn['legal'][0]");
    let mut play = desk.command("play games/kuhn.py --against folds.py --seed 1");
    let out =
        Ran::of(play.stdin(std::fs::File::open(desk.path("typed")).unwrap())).exits(0).prints("fold").out;
    let game = out.split_once("Type a move").unwrap().1;
    assert_eq!(["J", "Q", "K"].iter().filter(|card| game.contains(**card)).count(), 1, "{game}");
}

#[test]
fn faulty_views() {
    let view = "        return replace(self, cards=tuple(cards))";
    assert_example_refused(
        "kuhn.py",
        &[
            (view, "        return {'cards': tuple(cards)}", "def seen_by", "another class"),
            (view, "        return self", "def seen_by", "whole position"),
            (
                view,
                "        return replace(self, cards=tuple(cards), bets=('bet',) * len(self.bets))",
                "def seen_by",
                "legal moves",
            ),
            ("unseen if card == \"?\" else card for", "unseen for", "def guess", "view"),
        ],
    );
}

/// Games that are played alone are answered from memory as far as they have been seen before.
#[test]
fn games_are_the_same_alone_and_in_lockstep() {
    let desk = desk();
    let bot = "import random, umatobi\nLOCKSTEP = True\ndef choose(turn): return random.choice(umatobi.position(turn).legal_moves())";
    desk.write("any.py", bot).write("fails.py", format!("{bot} if turn['seed'] % 50 else 1 / 0"));
    for (out, game) in [("leduc", "leduc.py"), ("noughts", "tic-tac-toe.py:opening=1")] {
        desk.write("t.toml", tournament(60, &format!("games/{game}"), "a = 'any.py'\nb = 'fails.py'"));
        desk.ok(&format!("run t.toml --out {out}"));
        desk.ok(&format!("run t.toml --out {out}-alone --batch 1"));
        assert_eq!(desk.tables(out), desk.tables(&format!("{out}-alone")));
    }
}
