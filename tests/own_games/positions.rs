//! What bots get of a game's positions.

use super::*;

const LAST_FIELD: &str = "    to_move: int = umatobi.FIRST\n";

/// A plain class, whose positions all share the list `shared`.
const PLAIN: &str = "import umatobi
class Heap(umatobi.Game):
    def __init__(self, coins=9, to_move=0, shared=None):
        self.coins, self.to_move, self.shared = coins, to_move, shared or [0]
    def legal_moves(self): return [1, 2][: self.coins]
    def after(self, move): return Heap(self.coins - move, 1 - self.to_move, self.shared)
    def winner(self): return None if self.coins else 1 - self.to_move
    def __eq__(self, other): return vars(self) == vars(other)
    def __hash__(self): return hash((self.coins, *self.shared))
";

#[test]
fn a_bots_change_to_a_position_does_not_last() {
    let bot = "import umatobi
def choose(turn):
    for change in (lambda p: setattr(p, 'to_move', 7), lambda p: p.shared.append(1), id):
        p = umatobi.position(turn)
        assert (p.coins, p.to_move, p.shared) == (9 - sum(turn['history']), turn['seat'], [0])
        change(p)
    return 1";
    desk().write("heap.py", PLAIN).write("bot.py", bot).ok("check bot.py --game heap.py --against random");
}

#[test]
fn a_bot_gets_its_own_list_of_moves_from_a_game_that_caches_them() {
    let game =
        pile_with(&[("    def legal_moves", "    @__import__('functools').cache\n    def legal_moves")]);
    let bot = "import umatobi
def choose(turn):
    umatobi.position(turn).legal_moves().clear()
    return umatobi.position(turn).legal_moves()[0]";
    desk().write("pile.py", game).write("bot.py", bot).ok("check bot.py --game pile.py --against random");
}

#[test]
fn game_check_warns_of_positions_that_other_languages_cannot_read() {
    let desk = desk();
    desk.write("heap.py", PLAIN).ok("game check heap.py").prints("positions have no text");
    let with_mask = |mask: &str| {
        let after = format!("return Pile(self.coins - move, 1 - self.to_move, ({mask},))");
        pile_with(&[(LAST_FIELD, &format!("{LAST_FIELD}    masks: tuple = ()\n")), (AFTER, &after)])
    };
    desk.write("pile.py", with_mask("2**53 + 1"))
        .ok("game check pile.py")
        .prints("`masks` holds a number above 2^53");
    let exact = desk.write("pile.py", with_mask("2**53")).ok("game check pile.py").out;
    assert!(!exact.contains("other languages"), "{exact}");
}

#[test]
fn an_array_that_dataclass_cannot_compare_is_named() {
    // This compares as NumPy's arrays do, and `exec` keeps the error off the game's own lines.
    let array = "from dataclasses import dataclass, field
class Array:
    ndim = 1
    def __repr__(self): return '[]'
    def __hash__(self): return 0
    def __eq__(self, other): return self
    exec('def __bool__(self): raise ValueError(\"The truth value of an array is ambiguous\")')";
    let game = pile_with(&[
        ("from dataclasses import dataclass", array),
        (LAST_FIELD, &format!("{LAST_FIELD}    board: Array = field(default_factory=Array)\n")),
    ]);
    desk()
        .write("pile.py", game)
        .run("game check pile.py")
        .exits(2)
        .says("its field `board`")
        .says("define `__eq__`");
}
