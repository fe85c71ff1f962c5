//! A faulty game is named with its line and the remedy, and costs no bot anything.

use crate::{AFTER, MOVES, PILE, TWO_RANDOM, WINNER, desk, pile_with, place, tournament};

/// Each case is a change to the game, a text on the line that must be named, and part of the message.
fn assert_refused(cases: &[(&str, &str, &str, &str)]) {
    let desk = desk();
    desk.write("t.toml", tournament(1, "pile.py", TWO_RANDOM));
    for &(old, new, line, message) in cases {
        // This `after` takes any move, so that only the fault under test shows.
        let any_move = if old == MOVES { "self.coins - 1" } else { "self.coins - move" };
        let source = pile_with(&[(old, new)]).replace("self.coins - move", any_move);
        let place = format!("--> {}\n", place(&source, line));
        desk.write("pile.py", source).run("run t.toml").exits(2).says(message).says(&place);
        assert!(!desk.path("results").exists());
    }
}

#[test]
fn a_file_that_is_no_game() {
    let second = format!("{WINNER}\nclass Other(umatobi.Game): pass");
    assert_refused(&[
        ("def after(self, move):", "def after(self, move)", "def after", "SyntaxError"),
        ("(umatobi.Game)", "", "@dataclass", "has no game class"),
        (WINNER, &second, "class Other", "`Pile` and `Other`"),
        ("import umatobi", "import umatobi, absent_package", "absent_package", "pip install"),
        ("def winner", "def outcome", "@dataclass", "has no method `winner`"),
        ("def winner", "@property\n    def winner", "@property", "make it a plain method"),
        ("@dataclass(frozen=True)", "", "return cls(coins)", "put `@dataclass(frozen=True)` above"),
        ("    @classmethod\n", "", "def start", "write `@classmethod`"),
        ("coins=9", "coins=9.5", "@classmethod", "setting `coins` no default that is a whole number or text"),
    ]);
}

#[test]
fn faulty_moves() {
    let cases = [
        ("return {1, 2}", "order varies"),
        ("return list({'one', 'two', 'three', 'four'})", "order that varies"),
        ("return [1, 1]", "lists the move `1` twice"),
        ("return [1] if self.coins > 3 else []", "no legal move and no winner"),
        ("return [1, 'pass']", "mixes numbers and names"),
        ("return [1] if self.coins > 3 else ['one']", "mixes numbers and names"),
        ("return [(1, 2)]", "has the move (1, 2)"),
        ("return [-1]", "no whole number from 0"),
        ("return ['take one']", "holds no blank"),
        ("return ['=1+1']", "starts with a letter or digit"),
        ("return ['x' * 33]", "32 characters"),
        ("return range(10**12)", "more than 50,000 moves"),
    ];
    assert_refused(&cases.map(|(moves, message)| (MOVES, moves, "def legal_moves", message)));
}

#[test]
fn faulty_positions() {
    let in_place = "object.__setattr__(self, 'coins', self.coins - move); return self";
    let own_chance =
        "import random; return Pile(max(0, self.coins - random.randint(1, 3)), 1 - self.to_move)";
    let clock = "import time; return Pile(self.coins + time.time_ns() % 1009, 1 - self.to_move)";
    let uncompared = "to_move: int = __import__('dataclasses').field(default=0, compare=False)";
    assert_refused(&[
        (AFTER, in_place, "def after", "changes a position in place"),
        (AFTER, "self.coins -= move", "-= move", "changes a position in place"),
        (AFTER, "pass", "def after", "returns None from `after`"),
        (AFTER, own_chance, "def after", "its own generator"),
        (AFTER, clock, "def after", "a clock"),
        (AFTER, "return Pile(self.coins, 1 - self.to_move)", "def winner", "never ends"),
        ("frozen=True", "", "@dataclass", "cannot be hashed"),
        ("frozen=True", "frozen=True, eq=False", "@dataclass", "cannot compare positions"),
        ("to_move: int = umatobi.FIRST", uncompared, "@dataclass", "takes two positions for equal"),
        ("umatobi.FIRST", "True", "@dataclass", "has True as `to_move`"),
        (WINNER, "return self.coins == 0", "def winner", "returns False from `winner`"),
        (WINNER, "return None if self.coins else -1", "def winner", "returns -1 from `winner`"),
    ]);
}

#[test]
fn faulty_optional_members() {
    let cases = [
        ("def estimate(self): return float('nan')", "not finite"),
        ("def estimate(self): return -self.to_move", "favours the loser"),
        ("def scores(self): return 0.5, 1", "two whole numbers"),
        ("def grid(self): return ['.' * 65]", "past the limit of 64 rows of 64 cells"),
        ("def __str__(self): return '.' * 70_000", "past the limit of 64 KiB"),
    ];
    for (member, message) in cases {
        assert_refused(&[(WINNER, &format!("{WINNER}\n    {member}"), member, message)]);
    }
}

#[test]
fn an_estimate_from_the_movers_side_is_refused() {
    let desk = desk();
    let estimate = "    def estimate(self):\n        return super().estimate() * (1 - 2 * self.to_move)\n";
    desk.write("kalah.py", desk.read("games/kalah.py") + estimate);
    desk.run("game check kalah.py").exits(2).says("favours the loser");
}

#[test]
fn a_game_that_hangs_is_stopped_at_its_line() {
    assert_refused(&[(AFTER, "while True: pass", "while True", "more than 5 seconds")]);
}

#[test]
fn wrong_settings_and_names() {
    let desk = desk();
    desk.write("pile.py", PILE).write("stones.py", PILE);
    let cases = [
        ("pile.py:coin=3", "did you mean `coins`"),
        ("pile.py:3", "as in coins=…"),
        ("pile.py:coins=many", "coins must be a whole number"),
        ("pile.py:coins=0", "there must be a coin (pile.py:16)"),
        ("pile.py:max_plies=0", "max_plies must be"),
        ("pile.py:coins=2,opening=2", "ended the game"),
        ("count:max_plies=5", "max_plies"),
        ("stones.py", "name of a built-in game"),
        ("pyle.py", "pyle.py"),
        ("games/connect-four:rows=13", "rows must be 1 to 12"),
    ];
    for (spec, message) in cases {
        desk.run(&format!("match {spec} random random")).exits(2).says(message);
    }
}

#[test]
fn a_game_can_neither_read_nor_write_outside_its_folder() {
    let desk = desk();
    desk.write("secret", "");
    for mode in ["r", "w"] {
        let intrusion = format!("open({:?}, {mode:?}); {AFTER}", desk.path("secret"));
        desk.write("pile.py", pile_with(&[(AFTER, &intrusion)]));
        desk.run("match pile.py random random").exits(2).says("PermissionError");
        desk.ok("match pile.py random random --no-sandbox");
    }
}

/// Random play almost never takes one coin twenty times in a row, and the game is too large to solve,
/// so nothing meets this fault before the bots do.
fn rare_fault() -> String {
    pile_with(&[
        ("to_move: int = umatobi.FIRST", "to_move: int = umatobi.FIRST\n    past: str = ''"),
        ("coins=9", "coins=60"),
        (
            AFTER,
            "assert self.past != '1' * 20\n        return Pile(self.coins - move, 1 - self.to_move, self.past + str(move))",
        ),
    ])
}

#[test]
fn a_fault_in_mid_run_stops_the_run_and_keeps_the_finished_games() {
    let desk = desk();
    desk.write("pile.py", rare_fault()).write("one.py", "def choose(turn):\n    return 1");
    let bots = "a = 'random'\ny = 'one.py'\n";
    desk.write("t.toml", tournament(3, "pile.py", bots)).ok("run t.toml --out r");
    desk.write("t.toml", tournament(3, "pile.py", &format!("{bots}z = 'one.py'")));
    let ran = desk.run("run t.toml --out r --update").exits(2).says("is at fault");
    let ones = ["1"; 20].join(" ");
    ran.says(&place(&rare_fault(), "assert")).says(&format!("`{ones}`")).says("Pile(coins=40, to_move=0");
    desk.ok("report r");
    let endings = desk.column("r/games.csv", "ending");
    assert!(!endings.is_empty() && endings.iter().all(|ending| ending == "played"), "{endings:?}");
}

#[test]
fn a_fault_that_a_bot_meets_in_looking_ahead_is_not_its_own() {
    let desk = desk();
    desk.write("pile.py", rare_fault().replace("* 20", "* 10").replace("coins=60", "coins=70"));
    let python = "import umatobi\ndef choose(turn):\n    position = umatobi.position(turn)\n    \
                  while not position.is_over():\n        position = position.after(1)\n    return 1";
    let c = "#include \"umatobi.h\"\nint choose(umatobi_turn *turn) {\n umatobi_position p = turn->position;\n \
             while (umatobi_move_count(&p)) p = umatobi_after(&p, 1);\n return 1;\n}\n\
             UMATOBI_EXPORT(choose, .games = UMATOBI_ANY_GAME)\n";
    for (file, source) in [("deep.py", python), ("deep.c", c)] {
        desk.write(file, source).run(&format!("match pile.py {file} random")).exits(2).says("is at fault");
    }
}

#[test]
fn a_panic_in_a_rust_game_names_its_line() {
    let desk = desk();
    desk.ok("game new mine --lang rust");
    let source = desk
        .read("mine/src/lib.rs")
        .replace("let mut next = self.clone();", "let mut next = self.clone(); next.cells[99] = None;");
    let line = 1 + source.lines().position(|line| line.contains("[99]")).unwrap();
    desk.write("mine/src/lib.rs", source)
        .run("game check mine")
        .exits(2)
        .says("panicked")
        .says(&format!("src/lib.rs:{line}"));
}
