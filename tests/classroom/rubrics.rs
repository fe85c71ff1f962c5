//! What a rubric can say, and what a new class's rubric gives.

use super::support::{Ran, repository};
use super::*;
use crate::support::landlock::needs_landlock;

const RANDOM: &str = "import random\ndef choose(turn): return random.choice(turn['legal'])\n";

/// Searches any game with scores so many plies deep.
fn searcher(depth: u32) -> String {
    format!(
        "import umatobi
CORNERS = ('a1', 'a6', 'f1', 'f6')
def value(position, seat, depth):
    if depth == 0 or position.is_over():
        scores = position.scores()
        return (scores[seat] - scores[1 - seat]) * (100 if position.is_over() else 1)
    pick = max if position.to_move == seat else min
    return pick(after(position, move, seat, depth) for move in position.legal_moves())
def after(position, move, seat, depth):
    bonus = 10 * (move in CORNERS) * (1 if position.to_move == seat else -1)
    return bonus + value(position.after(move), seat, depth - 1)
def choose(turn):
    position = umatobi.position(turn)
    return max(turn['legal'], key=lambda move: after(position, move, turn['seat'], {depth}))
"
    )
}

/// Gives a class's drawn seed a fixed value, and changes other text of its rubric.
fn edit_rubric(desk: &Desk, changes: &[(&str, &str)]) {
    let rubric = desk.read("class/rubric.toml");
    let seed = rubric.lines().find(|line| line.starts_with("seed")).unwrap();
    desk.write(
        "class/rubric.toml",
        changes.iter().fold(rubric.replace(seed, "seed = 1"), |text, (old, new)| {
            assert!(text.contains(old), "{old}");
            text.replace(old, new)
        }),
    );
}

#[test]
fn a_new_rubric_gives_little_for_work_that_was_not_done() {
    let desk = Desk::new();
    desk.write("in/random.py", RANDOM).write("in/first.py", PYTHON);
    desk.ok("new in/starter --lang python");
    desk.ok("new in/c-starter --lang c");
    desk.ok("class import in --out class");
    edit_rubric(&desk, &[]);
    desk.ok("class grade class").says("the unchanged starter: c-starter, starter");
    assert_eq!(["random", "first", "starter"].map(|id| points(&desk, id, "grade")), [10.0; 3]);
    assert!(points(&desk, "c-starter", "grade") < 15.0);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn a_class_on_othello_from_download_to_gradebook() {
    let bots =
        [RANDOM.to_owned(), searcher(1), searcher(3), searcher(1).replace("value", "worth") + "# Mine.\n"];
    let entries = ["zero_1_1_a.py", "one_2_1_a.py", "three_3_1_a.py", "twin_4_1_b.py"];
    let game = repository("games/othello.py");
    let graded = |students: std::ops::Range<usize>| {
        let desk = Desk::new();
        desk.write("download.zip", zip(&students.map(|at| (entries[at], &bots[at])).collect::<Vec<_>>()));
        desk.ok(&format!(
            "class import download.zip --out class --game '{}:size=6,opening=2'",
            game.display()
        ));
        edit_rubric(&desk, &[("rounds = 400", "rounds = 8"), ("top = \"lookahead:depth=3\"", "top = 1")]);
        desk.write(
            "export.csv",
            "Student,ID,Bot tournament (7)\nPoints Possible,,10\nZero,1,\nOne,2,\nThree,3,\nTwin,4,\n",
        );
        let ran = desk.ok("class grade class --gradebook export.csv");
        (desk, ran)
    };
    let (desk, ran) = graded(0..4);
    ran.says("the same bot, but for names and comments: one, twin");
    let grades = ["1", "2", "3", "4"].map(|id| points(&desk, id, "grade"));
    assert!(
        grades[0] < 20.0 && grades[0] < grades[1] && grades[1] < grades[2] && grades[3] == grades[1],
        "{grades:?}"
    );
    assert!(points(&desk, "2", "low") < grades[1] && grades[1] < points(&desk, "2", "high"));
    assert!(
        desk.read("class/gradebook-filled.csv")
            .contains(&format!("\nThree,3,{}\n", (grades[2] * 10.0).round() / 100.0))
    );
    assert!(
        desk.read(&format!("class/{}", row(&desk, "grades", "1")["feedback"]))
            .contains("A mistake in othello")
    );
    assert_eq!(row(&graded(1..2).0, "grades", "2"), row(&desk, "grades", "2"));

    edit_rubric(&desk, &[("# accuracy", "accuracy")]);
    desk.run("class grade class").exits(2).says("none of its games is small enough to solve");
}

#[test]
fn a_game_that_perfect_play_draws_is_graded_and_the_tournament_shares_it() {
    let perfect = "import functools, umatobi
@functools.cache
def value(position, seat):
    if position.is_over():
        return (position.winner() == seat) - (position.winner() == 1 - seat)
    return (max if position.to_move == seat else min)(value(position.after(move), seat) for move in position.legal_moves())
def choose(turn):
    return max(turn['legal'], key=lambda move: value(umatobi.position(turn).after(move), turn['seat']))";
    let desk = Desk::new();
    desk.write("in/perfect.py", perfect).write("in/random.py", RANDOM);
    desk.write("noughts.py", std::fs::read(repository("games/tic-tac-toe.py")).unwrap());
    desk.ok("class import in --out class --game noughts.py");
    let changes = [
        ("rounds = 400", "rounds = 6"),
        ("# accuracy", "accuracy"),
        ("top =", "# top ="),
        ("move_ms = 500", "move_ms = 7777"),
    ];
    edit_rubric(&desk, &changes);
    desk.ok("class grade class");
    assert_eq!(columns(&desk, "grades", &["grade", "high"])[0], "100|100");
    assert!(points(&desk, "random", "grade") < 25.0);

    desk.ok("run class/class.toml --rounds 1 --out results");
    assert!(
        desk.read("results/tournament.json").contains("7777")
            && desk.csv("results/games.csv")[0].values().any(|cell| cell == "noughts")
    );

    // A rubric with a weight for each agent has no game that starts won here, and counts the draws.
    desk.write(
        "class/rubric.toml",
        RUBRIC.replace("count:target=21,opening=3", "../noughts.py") + "[limits]\nmove_ms = 7777",
    );
    desk.ok("class grade class");
    assert_eq!(points(&desk, "perfect", "grade"), 50.0);
}

const OWN_PANEL: &str = "points = 100
seed = 1
rounds = 4
[games]
count = { game = 'count:target=21', weight = 3 }
stones = 'stones:balls=4'
[panel]
mine = { source = 'first.py', weight = 4 }
perfect = 'dp-optimal'
[weights]
strength = 1
";

#[test]
fn the_panel_and_the_games_are_weighed_and_the_scale_stretches_the_score() {
    // In count it starts won only in the second seat. It then beats a bot that always says one number, but not perfect play.
    let bot = "def setup(game): return game['game'] == 'count'\n\
               def choose(turn): return (20 - turn['position']['said']) % 4 or 1 if turn['position']['said'] > 4 else 1\n";
    let desk = class_of(zip(&[("a.py", bot)]));
    desk.write("class/first.py", PYTHON);
    let grade = |rubric: &str| {
        desk.write("class/rubric.toml", rubric).ok("class grade class");
        points(&desk, "a", "grade")
    };
    assert_eq!(grade(OWN_PANEL), 100.0 * 0.75 * 0.8);
    assert_eq!(grade(&format!("{OWN_PANEL}[scale]\nbottom = 0.6")), 100.0 * 0.75 * 0.5);
    assert_eq!(grade(&format!("{OWN_PANEL}[scale]\nbottom = [0.1, 0.4]\ntop = 0.7")), 75.0);
    assert_eq!(grade(&format!("{OWN_PANEL}[scale]\nbottom = 0.9")), 0.0);
    assert!(row(&desk, "grades", "a")["reason"].contains("does not play"));

    // A change in the teacher's bot plays everyone again.
    desk.write("class/first.py", noisy(0.0));
    assert_eq!(grade(OWN_PANEL), 0.0);
    for (more, complaint) in [
        ("[scale]\nbottom = 'dp-optimal'", "nothing lies between"),
        ("[scale]\ntop = 60", "such as 0.6 for 60%"),
        ("[scale]\ntop = 'gone.py'", "does not exist"),
        ("random = 1", "weigh each opponent there"),
        ("[manual]\nessay = 100", "leave some for the games"),
    ] {
        desk.write("class/rubric.toml", format!("{OWN_PANEL}{more}"))
            .run("class grade class")
            .exits(2)
            .says(complaint);
    }
    desk.write("class/rubric.toml", OWN_PANEL).write("class/first.py", "def choose(turn): return 0");
    desk.run("class grade class").exits(2).says("the panel's `mine` forfeits");
}

#[test]
fn a_student_sees_the_grade_to_expect() {
    let desk = class_of(zip(&[("a.py", noisy(0.3))]));
    desk.ok("class grade class");
    desk.write("a.zip", zip(&[("mine/a.py", noisy(0.3))])).write("a.py", noisy(0.3));
    let grade = format!("{} of 50 points", points(&desk, "a", "grade"));
    desk.ok("check a.zip --rubric class/rubric.toml").prints(&grade).prints("95% interval");

    let public = RUBRIC.replace("seed =", "# seed =") + "[limits]\nmove_ms = 4321\n[manual]\nreport = 10";
    desk.write("public.toml", public);
    desk.ok("check a.py --rubric public.toml")
        .prints("limit is 4,321 ms")
        .prints("of 40 points")
        .prints("marks report by hand");
    desk.write("a.py", "def choose(turn): return 0")
        .run("check a.py --rubric public.toml")
        .exits(1)
        .prints("0 of 40 points");
    desk.run("check a.py --rubric public.toml --move-ms 5").exits(2).says("cannot be used with");
}

#[test]
fn a_missing_package_or_program_is_never_a_zero_that_stays() {
    let desk = class_of(zip(&[
        ("ada.py", format!("import course_tools\n{}", noisy(0.0))),
        ("bob/umatobi.toml", "command = ['no-such-interpreter', 'bot.x']".to_owned()),
    ]));
    Ran::of(desk.tool("python3").args(["-m", "venv", "--without-pip", "env"])).exits(0);
    let path = format!("{}:{}", desk.path("env/bin").display(), std::env::var("PATH").unwrap());
    let grade = || Ran::of(desk.command("class grade class").env("PATH", &path));
    grade()
        .exits(3)
        .says("`no-such-interpreter`")
        .says("no grade yet for 1 student")
        .says("1 whose bot cannot start");
    assert_eq!(columns(&desk, "grades", &["grade", "status"]), ["0|left-out", "|ungraded"]);

    desk.write("class/rubric.toml", format!("packages = ['course_tools']\n{RUBRIC}"));
    grade().exits(3).says("the rubric's package `course_tools` does not load here");

    let install = "import site; open(site.getsitepackages()[0] + '/course_tools.py', 'w')";
    Ran::of(desk.tool(desk.path("env/bin/python3")).args(["-c", install])).exits(0);
    desk.write("class/rubric.toml", RUBRIC);
    grade().exits(3).says("1 bot had to play");
    assert_eq!(points(&desk, "ada", "grade"), 50.0);
}

#[test]
fn released_class_folders_keep_their_games() {
    needs_landlock!();
    // The first holds a bot that does not load, which is tried at every grading.
    for (folder, played) in [("class-1", "1 bot had"), ("class-2", "0 bots had")] {
        let desk = Desk::new();
        Ran::of(desk.tool("cp").arg("-R").arg(repository(&format!("tests/data/{folder}"))).arg("class"))
            .exits(0);
        let before = columns(&desk, "grades", &["id", "grade"]);
        desk.ok("class grade class").says(played);
        assert_eq!(columns(&desk, "grades", &["id", "grade"]), before);
    }
}

#[test]
fn a_class_folder_of_the_first_release_regrades_to_the_same_figures() {
    let desk = Desk::new();
    Ran::of(desk.tool("cp").arg("-R").arg(repository("tests/data/class-1")).arg("class")).exits(0);
    let before = desk.csv("class/grades.csv");
    assert_eq!(before.len(), 6);
    for flags in ["", "--fresh"] {
        desk.ok(&format!("class grade class {flags}"));
        for (old, new) in before.iter().zip(desk.csv("class/grades.csv")) {
            // The first release counted the forfeits of only one game in its reason.
            let same = old.iter().all(|(column, cell)| new[column] == *cell || cell.contains("forfeited"));
            assert!(same, "{old:?}\n{new:?}");
        }
    }
    desk.ok("run class/class.toml --rounds 1 --out results");
    assert_eq!(desk.csv("results/bots.csv").iter().filter(|row| row["status"] == "ok").count(), 2 * (4 + 4));
}
