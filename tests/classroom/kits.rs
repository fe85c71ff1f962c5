//! What a teacher hands out.

use super::support::{Ran, repository};
use super::*;

const KIT_RUBRIC: &str = "# The answer is to take the centre.
points = 50
seed = 'secret-of-the-rubric'
rounds = 2
[games]
noughts = '../noughts.py:opening=1'
[panel]
easy = { source = 'staff/easy.py', weight = 2 }
hard = 'staff/hard.py'
deep = 'lookahead:depth=2'
[weights]
strength = 2
no_forfeits = 1
[scale]
bottom = 0.1
[limits]
move_ms = 4321
";

fn class() -> Desk {
    let desk = Desk::new();
    desk.write("noughts.py", std::fs::read(repository("games/tic-tac-toe.py")).unwrap());
    desk.write("class/rubric.toml", KIT_RUBRIC).write("in/ada.py", format!("# Ada's own.\n{PYTHON}"));
    desk.write("class/staff/easy.py", "def choose(turn): return turn['legal'][0]");
    desk.write("class/staff/hard.py", "def choose(turn): return turn['legal'][-1]  # The private one.");
    desk.ok("class import in --out class");
    desk
}

/// Unpacks the kit far from the class, and returns all its text.
fn unpack(desk: &Desk, student: &Desk) -> String {
    let mut kit = zip::ZipArchive::new(std::fs::File::open(desk.path("kit.zip")).unwrap()).unwrap();
    kit.extract(student.path("")).unwrap();
    let names: Vec<String> = kit.file_names().map(|name| name.unwrap().into()).collect();
    names.iter().map(|name| format!("{name}\n{}", student.read(name))).collect()
}

fn check_in(student: &Desk, folder: &str, words: &str) -> Ran {
    Ran::of(student.command(words).current_dir(student.path(folder)))
}

/// Runs the kit's script with no installed package in reach.
fn play(student: &Desk, words: &str) -> Ran {
    Ran::of(student.students_python().args(["-E", "-S", "kit/play.py"]).args(words.split_whitespace()))
}

/// A student's desk with the kit of this rubric, whose first lines are given here.
fn kit_of(desk: &Desk, rubric: &str, flags: &str) -> Desk {
    desk.write("class/rubric.toml", format!("points = 100\nseed = 'secret-of-the-rubric'\n{rubric}"));
    desk.ok(&format!("class kit class --out kit.zip {flags}"));
    let student = Desk::new();
    unpack(desk, &student);
    student
}

/// The line such as "12.5 of 100 points."
fn total(ran: &Ran) -> &str {
    let is_total = |line: &&str| line.starts_with(|c: char| c.is_ascii_digit()) && line.ends_with(" points.");
    ran.out.lines().find(is_total).unwrap_or_else(|| panic!("no grade in {}", ran.out))
}

#[test]
fn a_kit_holds_no_secret_and_plays_with_python_alone_or_with_the_program() {
    let (desk, student) = (class(), Desk::new());
    desk.ok("class kit class --out kit.zip --share easy")
        .prints("opponents/easy.py")
        .says("private bots are left out");
    let text = unpack(&desk, &student);
    for secret in
        ["secret-of", "centre", "hard.py", "The private one", "Ada's", &desk.path("").display().to_string()]
    {
        assert!(!text.contains(secret), "{secret}");
    }
    assert!(student.read("kit/README.md").contains("4,321 ms"));

    let played = play(&student, "").exits(0);
    played.prints("my-bot against deep").prints("my-bot against easy").prints("may differ");
    for folder in ["kit", "kit/my-bot"] {
        check_in(&student, folder, "check --rounds 1")
            .exits(0)
            .prints("limit is 4,321 ms")
            .prints("of 50 points")
            .prints("may differ");
    }
    student.write("kit/umatobi/__init__.py", "__version__ = \"0.0.1\"");
    check_in(&student, "kit", "check random --rounds 1")
        .exits(0)
        .says("this kit's `umatobi` module is older");
    student.run("check").exits(2).says("name the bot");
}

#[test]
fn a_kit_with_every_bot_gives_the_grade_of_the_class() {
    let (desk, student) = (class(), Desk::new());
    desk.write("first.py", "def choose(turn): return turn['legal'][len(turn['legal']) // 2]");
    desk.ok("class kit class --out kit.zip --share easy --share class/staff/hard.py --starter first.py");
    unpack(&desk, &student);
    let grade = |ran: Ran| ran.exits(0).out.split_once("The grade to expect").unwrap().1.to_owned();
    let in_kit = check_in(&student, "kit", "check --rounds 1 --seed secret-of-the-rubric");
    assert_eq!(grade(in_kit), grade(desk.run("check first.py --rounds 1 --rubric class/rubric.toml")));
}

#[test]
fn what_must_stay_private_is_refused() {
    let desk = class();
    let student = format!("class/{}", row(&desk, "submissions", "ada")["folder"]);
    desk.write("leak.py", format!("# secret-of-the-rubric\n{PYTHON}"));
    for (flags, complaint) in [
        (&*format!("--share {student}"), "a student's work"),
        ("--starter .", "the class's own files"),
        ("--share class/staff", "not shared"),
        ("--share leak.py", "would give away the rubric's seed"),
        ("--share esy", "one of `easy`, `hard`, `deep`"),
    ] {
        desk.run(&format!("class kit class --out kit.zip {flags}")).exits(2).says(complaint);
    }
    assert!(!desk.path("kit.zip").exists());
    desk.ok("class kit class --out kit.zip --lang c").says("students need the program");

    desk.write("mine/bot.py", PYTHON).write("mine/best.py", PYTHON);
    for flag in ["--share", "--starter"] {
        desk.run(&format!("class kit class --out kit.zip {flag} mine")).exits(2).says("the bot `best.py`");
    }
    desk.ok("class kit class --out kit.zip");
    let download = zip(&[("ada.py", PYTHON)]);
    desk.write("kit.zip", &download).run("class kit class --out kit.zip").exits(2).says("is there already");
    assert_eq!(std::fs::read(desk.path("kit.zip")).unwrap(), download);
}

/// A class whose game is a folder, with a helper that looks like a bot and an archive of its own.
fn class_with_a_games_folder() -> Desk {
    let desk = class();
    let game = desk.read("noughts.py") + "\nimport sums\nopen('book.zip').close()\n";
    desk.write("board/game.py", game)
        .write("board/sums.py", "def choose(n, k): pass")
        .write("board/book.zip", "");
    desk.write("class/rubric.toml", KIT_RUBRIC.replace("noughts.py", "board"));
    desk
}

#[test]
fn a_games_folder_may_hold_nothing_but_the_game() {
    let desk = class_with_a_games_folder();
    for (name, content) in [
        ("solution/bot.py", PYTHON),
        ("solution.rs", RUST),
        ("submissions.zip", ""),
        ("last-year.toml", RUBRIC),
        ("grades.csv", ""),
    ] {
        desk.write(&format!("board/{name}"), content);
        for command in ["class kit class --out kit.zip", "class grade class", "check in/ada.py --game board"]
        {
            desk.run(command).exits(2).says(&format!("`{name}`, which every bot could read"));
        }
        std::fs::remove_file(desk.path(&format!("board/{name}"))).unwrap();
    }
    desk.run("new board/mine --game board").exits(2).says("is in the game's folder");
    assert!(!desk.path("board/mine").exists() && !desk.path("kit.zip").exists());
}

#[test]
fn a_bot_imports_in_practice_what_it_can_in_grading() {
    let (desk, student) = (class_with_a_games_folder(), Desk::new());
    desk.ok("class kit class --out kit.zip --share easy --share dp-optimal");
    unpack(&desk, &student);
    for (module, status) in [
        ("game, sums", 0),
        ("board.game", 1),
        ("opponents.easy", 1),
        ("easy", 1),
        ("umatobi._agents", 1),
        ("umatobi; from umatobi import _agents", 1),
        ("umatobi._kit", 1),
        ("opponents.perfect_play", 1),
    ] {
        student.write(
            "kit/my-bot/bot.py",
            format!("import {module}\ndef choose(turn): return turn['legal'][0]"),
        );
        play(&student, "easy greedy --rounds 1").exits(status);
        check_in(&student, "kit", "check --game board --against random --rounds 1").exits(status);
    }
}

#[test]
fn a_kit_that_is_handed_in_whole_is_graded_by_the_students_own_bot() {
    let starter = std::fs::read_to_string(repository("harness/build/templates/new/any/bot.py")).unwrap();
    let kit = |own: &[(&str, &str)]| {
        zip(&[&[("assignment.toml", ""), ("opponents/hard/bot.py", PYTHON)], own].concat())
    };
    let desk = class_of(zip(&[
        ("ada.zip", kit(&[("my-bot/bot.py", &noisy(0.0)), ("old/bot.py", PYTHON)])),
        ("bob.zip", kit(&[("my-bot/bot.py", &starter), ("mine.py", PYTHON)])),
        ("cy.zip", kit(&[])),
    ]));
    desk.ok("class grade class");
    assert_eq!(columns(&desk, "grades", &["status", "grade"]), ["ok|50", "ambiguous|0", "no-bot|0"]);
}

/// It goes by its seed, so that any difference in the streams shows. Now and then it forfeits.
const ERRATIC: &str = "import random, umatobi
def choose(turn):
    assert random.random() > 0.02
    position = umatobi.position(turn)
    safe = [move for move in turn['legal'] if position.after(move).winner() != 1 - turn['seat']]
    return random.choice(safe or turn['legal'])
";

#[test]
fn python_alone_gives_the_grade_that_the_program_does() {
    let desk = class();
    let games = "rounds = 4\n[games]\nrow = { game = 'stones', weight = 2 }\nrace = 'leapfrog:opening=3'\n\
                 say = 'count:opening=1'\nnoughts = '../noughts.py:opening=2'\n";
    for (rest, flags) in [
        (
            "[panel]\neasy = { source = 'staff/easy.py', weight = 3 }\nluck = 'random'\ntree = 'mcts:playouts=5'\n\
             [weights]\nstrength = 5\nno_forfeits = 1\n[scale]\nbottom = ['first-move', 0.05]",
            "--share easy",
        ),
        (
            "[weights]\nrandom = 1\ngreedy = 2\nnoisy-optimal = 3\ndp-optimal = 4\nstrength = 5\naccuracy = 6\n\
             [scale]\nbottom = 0.01",
            "--share dp-optimal",
        ),
        (
            "[panel]\nwild = 'noisy-optimal:epsilon=0.6,mode=any'\nweak = 'noisy-optimal:epsilon=0.8'\n\
             [weights]\nstrength = 1\naccuracy = 1\n[scale]\nbottom = 'starter'\ntop = 'dp-optimal'",
            "--share wild",
        ),
    ] {
        let student = kit_of(&desk, &format!("{games}{rest}"), flags);
        student.write("kit/my-bot/bot.py", ERRATIC);
        let (played, checked) = (play(&student, "--rounds 4"), check_in(&student, "kit", "check --rounds 1"));
        assert_eq!(total(&played), total(&checked), "{}{}", played.out, checked.out);
    }
}

#[test]
fn what_python_alone_cannot_know_is_named() {
    let rubric = "rounds = 2\npython = '3.99'\n[games]\nrow = 'stones'\n[manual]\nreport = 20\n\
                  [weights]\ngreedy = 1\ndp-optimal = 1\naccuracy = 1\ntournament = 1";
    let student = kit_of(&class(), rubric, "");
    assert!(!student.path("kit/opponents").exists() && student.read("kit/README.md").contains("Python 3.99"));
    let mut played = play(&student, "").exits(0).prints("of 20 points.").prints("grading uses 3.99");
    for part in ["dp-optimal", "accuracy", "tournament", "report"] {
        played = played.prints(&format!("  {part}, 20 points"));
    }
    for (opponent, complaint) in
        [("gredy", "no bot `gredy`"), ("dp-optimal", "has shared it"), ("lookahead:depth=0", "from 1 to 100")]
    {
        let refused = play(&student, opponent).exits(2).says(complaint);
        assert_eq!(refused.err.lines().count(), 1);
    }
    play(&student, "--help").exits(0).prints("--rounds");
}

#[test]
fn the_rubrics_budget_is_sent_and_runs_down() {
    let rubric = "rounds = 1\n[games]\nsay = 'count:target=99'\n[panel]\ngreedy = 'greedy'\n\
                  [weights]\nno_forfeits = 1\n[limits]\nmove_ms = 0\nbank_ms = 200";
    let student = kit_of(&class(), rubric, "");
    let spender = "import time
def setup(game): print('move_ms', game['move_ms'])
def choose(turn):
    global left
    assert turn['bank_ms'] == 200 if turn['new_game'] else turn['bank_ms'] <= left - 10
    left, end = turn['bank_ms'], time.process_time() + 0.03
    while time.process_time() < end: pass
    return 1
";
    student.write("kit/my-bot/bot.py", spender);
    let played = play(&student, "").exits(1).prints("move_ms 0").prints("over its limit of 200 ms a game");
    assert!(total(&played) == "0 of 100 points." && !played.out.contains("Assertion"), "{}", played.out);
    assert!(student.read("kit/README.md").contains("200 ms of processor time for all its moves"));
}

#[test]
fn a_game_can_be_stepped_through() {
    let student = kit_of(&class(), "rounds = 1\n[games]\nrace = 'leapfrog'\n[weights]\ngreedy = 1", "");
    let watched = play(&student, "greedy --watch --second").exits(0).prints("Move 1: greedy plays");
    watched.prints("Move 3: greedy plays").prints(" won");
    let typed = std::fs::File::open(student.write("typed", "\nq\n").path("typed")).unwrap();
    let stepped = Ran::of(student.students_python().args(["kit/play.py", "--step"]).stdin(typed)).exits(0);
    assert!(stepped.out.contains("Move 1:") && !stepped.out.contains("Move 2:"), "{}", stepped.out);
}

#[test]
fn a_bot_writes_only_in_a_copy_of_its_folder() {
    let student = kit_of(&class(), "rounds = 1\n[games]\nrace = 'leapfrog'\n[weights]\ngreedy = 1", "");
    let writer = "import pathlib\nopen('notes.txt', 'w').close()\npathlib.Path(__file__).with_name('more.txt').touch()";
    student.write("kit/my-bot/bot.py", format!("{writer}\ndef choose(turn): return 1"));
    play(&student, "").exits(0);
    assert_eq!(std::fs::read_dir(student.path("kit/my-bot")).unwrap().count(), 1);
    for left in std::fs::read_dir(student.temporary()).unwrap().flatten() {
        assert!(!left.file_name().to_string_lossy().starts_with("umatobi"), "{left:?}");
    }
}

#[test]
fn the_courses_adapter_is_laid_over_the_starter_and_the_opponents() {
    let desk = class();
    desk.write(
        "class/adapter.py",
        "from agent import Agent\ndef choose(turn): return Agent().act(turn['legal'])",
    );
    desk.write("start/agent/__init__.py", "from .brain import Agent")
        .write("start/agent/brain.py", "class Agent:\n    def act(self, moves): return moves[-1]");
    desk.write(
        "class/staff/low/agent/__init__.py",
        "class Agent:\n    def act(self, moves): return moves[0]",
    );
    let rubric = "rounds = 3\nadapter = 'adapter.py'\nsubmission = 'agent/__init__.py'\n[games]\nrow = 'stones'\n\
                  [panel]\nlow = 'staff/low'\neasy = 'staff/easy.py'\nluck = 'random'\n[weights]\nstrength = 1";
    for starter in ["start", "start/agent"] {
        let student = kit_of(&desk, rubric, &format!("--share low --share easy --starter {starter}"));
        assert!(student.read("kit/README.md").contains("__init__.py`. It plays already"));
        assert_eq!(
            total(&play(&student, "").exits(0)),
            total(&check_in(&student, "kit", "check --rounds 1"))
        );
    }
    desk.run("class kit class --out kit.zip").exits(2).says("add --starter PATH");
    desk.run("class kit class --out kit.zip --starter noughts.py")
        .exits(2)
        .says("has no `agent/__init__.py`");
}
