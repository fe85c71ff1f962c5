//! `umatobi.practice`, which needs only Python.

use crate::support::{Desk, Ran, repository};

/// Its moves depend on every key of the turn, on the first request, on `random` and on its own position.
const FUSSY: &str = "import json, random, umatobi, zlib
from helper import SALT
def setup(game):
    global FIRST
    FIRST = json.dumps(game) + str(random.random()) + open('salt.txt').read()
def choose(turn):
    text = SALT + FIRST + json.dumps(turn) + str(random.random()) + str(list(umatobi.position(turn).legal_moves()))
    return turn['legal'][zlib.crc32(text.encode()) % len(turn['legal'])]
";

fn python(desk: &Desk, code: &str) -> Ran {
    let mut python = desk.students_python();
    Ran::of(python.env("PYTHONPATH", repository("harness/sdk")).args([
        "-B",
        "-c",
        &format!("import umatobi\n{code}"),
    ]))
}

#[test]
fn practice_and_match_play_the_same_moves() {
    let desk = Desk::new();
    for name in ["ada", "bob"] {
        desk.write(&format!("{name}/bot.py"), FUSSY).write(&format!("{name}/salt.txt"), name);
        desk.write(&format!("{name}/helper.py"), format!("SALT = '{name}'"));
    }
    for game in ["kalah", "othello", "pig", "schnapsen", "prisoners-dilemma"] {
        desk.write(&format!("{game}.py"), std::fs::read(repository(&format!("games/{game}.py"))).unwrap());
    }
    desk.write("coins.py", std::fs::read(repository("tests/data/format-2/coins.py")).unwrap());
    for (game, opponent) in [
        ("leapfrog:opening=3", "bob"),
        ("stones:balls=30,opening=1", "random"),
        ("stones:row=1/-2/3/4,max_take=2", "ada"),
        ("count:target=21,opening=2,deal=5", "bob"),
        ("coins.py:opening=1", "bob"),
        ("kalah.py:max_plies=12", "random"),
        ("othello.py:size=4,opening=2", "bob"),
        ("pig.py:goal=10", "bob"),
        ("schnapsen.py", "random"),
        ("prisoners-dilemma.py:turns=8,noise=30", "bob"),
    ] {
        let code = format!(
            "for game in umatobi.practice('ada', '{opponent}', '{game}', rounds=2, seed=7).games[2:]:
                 print(['first', 'second', 'draw'][game.winner], *game.moves[game.opening:])"
        );
        let played = [["ada", opponent], [opponent, "ada"]].map(|[first, second]| {
            let row = &desk.ok(&format!("match {game} {first} {second} --seed 7 --round 2 --csv")).csv()[0];
            format!("{} {}\n", row["winner"], row["moves"])
        });
        assert_eq!(python(&desk, &code).exits(0).out, played.concat(), "{game}");
    }
}

#[test]
fn the_agents_play_the_same_moves_as_the_programs() {
    let desk = Desk::new();
    for game in ["kalah", "othello", "tic-tac-toe"] {
        desk.write(&format!("{game}.py"), std::fs::read(repository(&format!("games/{game}.py"))).unwrap());
    }
    for game in [
        "leapfrog:opening=3",
        "stones:opening=1",
        "count:target=21",
        "kalah.py:max_plies=14,opening=2",
        "othello.py:size=4,opening=2",
        "tic-tac-toe.py",
    ] {
        for (bot, opponent) in [("greedy", "lookahead"), ("mcts:playouts=40", "lookahead:depth=2")] {
            let code = format!(
                "for game in umatobi.practice('{bot}', '{opponent}', '{game}', rounds=1, seed=7).games:
                     print(*game.moves[game.opening:])"
            );
            let played = [[bot, opponent], [opponent, bot]].map(|[first, second]| {
                desk.ok(&format!("match {game} {first} {second} --seed 7 --csv")).csv()[0]["moves"].clone()
                    + "\n"
            });
            assert_eq!(python(&desk, &code).exits(0).out, played.concat(), "{bot} in {game}");
        }
    }
}

#[test]
fn the_last_move_that_is_yielded_in_time_is_played() {
    let desk = Desk::new();
    let endless = "while True: pass";
    let stubborn = "while True:\n        try:\n            while True: abs(0)\n        except: pass";
    for search in [endless, stubborn, "time.sleep(1000)", "while True: yield 2"] {
        let bot = format!(
            "import time\nturns = []\ndef choose(turn):\n    turns.append(turn)\n    \
             assert len(turns) > 1 or turn['history'] == []\n    yield 1\n    yield 2\n    {search}\n"
        );
        desk.write("mine.py", bot);
        for limits in ["move_ms=100", "move_ms=0, bank_ms=2000"] {
            let code = format!(
                "games = umatobi.practice('mine.py', lambda turn: 1, 'count:target=6', rounds=1, {limits}).games
print([game.moves for game in games])"
            );
            python(&desk, &code).exits(0).prints("[[2, 1, 2, 1], [1, 2, 1, 2]]");
        }
    }
    desk.write("mine.py", format!("def choose(turn):\n    {endless}\n    yield 1\n"));
    python(&desk, "print(umatobi.practice('mine.py', rounds=1, move_ms=20))")
        .prints("2 lost (2 by forfeit)")
        .prints("went over its limit of 20 ms a move");
}

#[test]
fn a_bot_may_lie_in_a_package_or_below_its_folder() {
    let desk = Desk::new();
    let choose = "def choose(turn): return MOVE + int(open('more.txt').read())";
    for (name, main, import) in
        [("a", "src/bot.py", "helper"), ("b", "src/bot.py", "..helper"), ("c", "bot.py", ".helper")]
    {
        desk.write(&format!("{name}/{main}"), format!("from {import} import MOVE\n{choose}"));
        desk.write(&format!("{name}/helper.py"), "MOVE = 1").write(&format!("{name}/more.txt"), "1");
        let code = format!("print(umatobi.practice('{name}', '{name}', 'count:target=4').games[0].moves)");
        python(&desk, &code).exits(0).prints("[2, 2]");
    }
}

#[test]
fn a_courses_game_may_be_told_whether_to_be_solved() {
    let desk = Desk::new();
    desk.write("kalah.py", std::fs::read(repository("games/kalah.py")).unwrap());
    let play = |spec: &str| python(&desk, &format!("print(umatobi.practice('random', game='{spec}').games)"));
    assert_eq!(play("kalah.py:solve=no").exits(0).out, play("kalah.py").out);
    play("kalah.py:solve=maybe").exits(1).says("`yes` or `no`");
    play("count:solve=no").exits(1).says("no setting `solve`");
}

#[test]
fn practice_and_the_program_take_the_same_specs() {
    const SPECS: [(&str, bool); 32] = [
        ("count:opening=3", true),
        ("count:opening=4", false),
        ("Count:Max-Say=2", true),
        ("count:", true),
        ("count:target=+12,", true),
        ("count:target", false),
        ("count:target=1,000", false),
        ("count:target=1_0", false),
        ("count:target=0", false),
        ("count:target=10001", false),
        ("count:max_say=101", false),
        ("count:target=9,TARGET=9", false),
        ("count:max_plies=5", false),
        ("count:deal=-1", false),
        ("count:deal=18446744073709551615", true),
        ("leapfrog:pieces=4,length=100,opening=100", true),
        ("leapfrog:pieces=5", false),
        ("leapfrog:length=101", false),
        ("leapfrog:opening=11", false),
        ("stones:balls=2,row=1/2", true),
        ("stones:balls=5,row=1/2", false),
        ("stones:row=-1000/1000", true),
        ("stones:row=5000/1", false),
        ("stones:row=1//2", false),
        ("stones:row=", false),
        ("stones:row=1/2/3,max_take=2,opening=2", false),
        ("stones:balls=10001", false),
        ("stones:max_take=101", false),
        ("kalah.py:Max-Plies=3,opening=2", true),
        ("kalah.py:max_plies=3,opening=3", false),
        ("kalah.py:max_plies=10001", false),
        ("kalah.py:pieces=3", false),
    ];
    let desk = Desk::new();
    desk.write("kalah.py", std::fs::read(repository("games/kalah.py")).unwrap());
    for (spec, is_valid) in SPECS {
        desk.run(&format!("match {spec} random random --seed 1 --csv")).exits(if is_valid { 0 } else { 2 });
        let practised = python(&desk, &format!("umatobi.practice('random', 'random', '{spec}', rounds=1)"));
        if is_valid {
            practised.exits(0)
        } else {
            practised.exits(1).says("ValueError")
        };
    }
}

#[test]
fn a_bots_error_is_an_ordinary_one_and_the_callers_state_is_kept() {
    let desk = Desk::new();
    desk.write("mine.py", "def choose(turn):\n    return 1 / 0\n");
    python(&desk, "umatobi.practice('mine.py')")
        .exits(1)
        .says("mine.py\", line 2, in choose")
        .says("ZeroDivisionError");
    for (call, complaint) in [
        ("lambda turn: 1.0", "returned 1.0 from choose"),
        ("lambda turn: 1, 'gredy'", "there is no bot `gredy`"),
        ("lambda turn: 1, 'dp-optimal'", "a kit whose teacher has shared it"),
        ("lambda turn: 1, game='count:taget=3'", "no setting `taget`"),
        ("lambda turn: 1, game='chess.py'", "there is no game"),
    ] {
        python(&desk, &format!("umatobi.practice({call})")).exits(1).says(complaint);
    }
    let kept = "import random; before = random.getstate(); umatobi.practice(lambda turn: 1); assert random.getstate() == before";
    python(&desk, kept).exits(0);

    desk.write("mine.py", "def choose(turn):\n    breakpoint()\n    return 1\n")
        .write("typed", "p turn['legal']\nq\n");
    let mut debugged = desk.students_python();
    debugged.env("PYTHONPATH", repository("harness/sdk")).args([
        "-B",
        "-c",
        "import umatobi; umatobi.practice('mine.py')",
    ]);
    Ran::of(debugged.stdin(std::fs::File::open(desk.path("typed")).unwrap())).prints("(Pdb) [1, 2, 3]");
}

#[test]
fn a_class_from_a_notebook_shows_its_board_as_text() {
    let code = "import dataclasses
@dataclasses.dataclass(frozen=True)
class Tag(umatobi.Game):
    to_move: int = 0
    def legal_moves(self): return ['<i>']
    def after(self, move): return Tag(1)
    def winner(self): return 0 if self.to_move else None
    def grid(self): return [['<b>', 'x']]
result = umatobi.practice(lambda turn: '<i>', game=Tag, rounds=3)
print(result, result._repr_html_())";
    let ran =
        python(&Desk::new(), code).exits(0).prints("3 won, 0 drawn, 3 lost").prints("  <b> x\nMoves: <i>");
    let html = ran.out.split_once("<p>").unwrap().1;
    assert!(
        html.contains("&lt;b&gt;</td>") && !html.contains("<i>") && html.contains("no sandbox"),
        "{html}"
    );
}

#[test]
fn a_module_from_another_release_is_noticed() {
    let desk = Desk::new();
    desk.ok("new mine --lang python");
    assert!(!desk.ok("check mine --game count --rounds 1").out.contains("than this program"));
    let version = format!("__version__ = \"{}\"", env!("CARGO_PKG_VERSION"));
    let newer = umatobi_sdk::source::PYTHON.replace(&version, "__version__ = \"99.0.0\"");
    desk.write("mine/umatobi/__init__.py", newer).write("installed/umatobi.py", "__version__ = \"0.0.1\"");
    let mut check = desk.command("check mine --game count --rounds 1");
    Ran::of(check.env("PYTHONPATH", desk.path("installed")))
        .prints("`umatobi/__init__.py` is newer than this program (99.0.0 against")
        .prints("installed for python3 is older than this program");
}
