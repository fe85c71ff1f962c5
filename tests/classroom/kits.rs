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
    student.write("kit/umatobi/__init__.py", "");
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
}
