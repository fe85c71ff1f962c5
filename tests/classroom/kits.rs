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

    let played = Ran::of(student.tool("python3").args(["-E", "-S", "-B", "kit/play.py"])).exits(0);
    played.prints("my-bot against random").prints("my-bot against easy");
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
    desk.ok("class kit class --out kit.zip --share easy");
    unpack(&desk, &student);
    for (module, status) in [("game, sums", 0), ("board.game", 1), ("opponents.easy", 1)] {
        student.write(
            "kit/my-bot/bot.py",
            format!("import {module}\ndef choose(turn): return turn['legal'][0]"),
        );
        Ran::of(student.tool("python3").args(["-E", "-S", "-B", "kit/play.py", "random"])).exits(status);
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
