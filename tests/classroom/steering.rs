//! What a teacher decides about a grading: slips of the panel, points by rank, and the course's Python.

use crate::support::Desk;
use crate::{PYTHON, columns, folder, noisy, points, row, zip};

const LAST: &str = "def choose(turn):\n    return turn['legal'][-1]\n";

/// The rubric's first lines and its tables are given apart.
fn rubric(keys: &str, tables: &str) -> String {
    format!("{keys}\npoints = 100\nseed = 'secret-of-the-rubric'\nrounds = 6\n{tables}")
}

fn class(rubric: &str, bots: &[&str]) -> Desk {
    let desk = Desk::new();
    for (number, bot) in (1..).zip(bots) {
        desk.write(&format!("download/student{number}_{number}_{number}_bot.py"), bot);
    }
    desk.write("class/rubric.toml", rubric);
    desk
}

#[test]
fn a_slip_of_the_panel_leaves_one_student_ungraded_until_the_teacher_decides() {
    let tables = "[games]\ng = 'count:target=60'\n[panel]\nrandom = 'random'\nstaff = 'staff.py'\n[weights]\nstrength = 1";
    let desk = class(&rubric("", tables), &[PYTHON, LAST]);
    desk.write(
        "class/staff.py",
        "def choose(turn):\n    assert turn['history'].count(3) < 12\n    return 1\n",
    );
    desk.ok("class import download --out class");
    let ran =
        desk.run("class grade class").exits(2).says("panel_forfeits").says("student2").says("staff.py:2");
    assert_eq!(columns(&desk, "grades", &["status"]), ["ok", "ungraded"]);
    let command =
        ran.err.split("umatobi match ").nth(1).unwrap().lines().next().unwrap().trim_end_matches('`');
    desk.ok(&format!("match {command}")).prints("AssertionError at staff.py:2");

    let grade = |rule: &str| {
        desk.write("class/rubric.toml", rubric(&format!("panel_forfeits = '{rule}'"), tables));
        desk.ok("class grade class").says("0 bots had to play");
        points(&desk, "2", "grade")
    };
    let (won, left_out) = (grade("win"), grade("left-out"));
    assert!(left_out < 100.0 && (won - (100.0 + left_out) / 2.0).abs() < 0.01, "{won} {left_out}");
}

#[test]
fn points_by_rank_run_from_the_best_bot_to_the_worst() {
    let tables = "[games]\ng = 'count:target=21,opening=3'\n[weights]\nno_forfeits = 1\ntournament = 1";
    let desk = class(&rubric("", tables), &[&noisy(1.0), &noisy(0.0), &noisy(0.2)]);
    desk.ok("class import download --out class");
    desk.ok("class grade class");
    assert_eq!(columns(&desk, "grades", &["grade", "tournament"]), ["50|0", "100|50", "75|25"]);
    desk.run("class grade class --only 1").exits(2).says("one bot changes everyone's grade");
}

#[test]
fn bots_that_pass_the_top_of_the_scale_are_named() {
    let tables = "[games]\ng = 'count:target=21,opening=3'\n[weights]\nstrength = 1\n[scale]\ntop = 0.6";
    let desk = class(&rubric("", tables), &[&noisy(1.0), &noisy(0.0)]);
    desk.ok("class import download --out class");
    desk.ok("class grade class").says("[scale] is passed by student2 (2), and");
}

#[test]
fn grading_refuses_without_the_courses_python() {
    let tables = "[games]\ng = 'count:opening=3'\n[weights]\nno_forfeits = 1";
    let desk = class(&rubric("python = '3.99'", tables), &[PYTHON]);
    desk.ok("class import download --out class");
    desk.run("class grade class").exits(3).says("Python 3.99");
    assert!(!desk.path("class/grades.csv").exists());

    let version =
        desk.tool("python3").args(["-c", "import sys; print('%d.%d' % sys.version_info[:2])"]).output();
    let version = String::from_utf8(version.unwrap().stdout).unwrap();
    desk.write("class/rubric.toml", rubric(&format!("python = '{}'", version.trim()), tables));
    desk.ok("class grade class");
    assert_eq!(points(&desk, "1", "grade"), 100.0);
}

#[test]
fn a_bot_may_write_in_its_folder_and_go_by_the_clock() {
    let writes = "def choose(turn):\n    open('notes.txt', 'a').write('x')\n    return 1\n";
    let by_clock = "import time\ndef choose(turn):\n    return turn['legal'][hash(str(time.time())) % len(turn['legal'])]\n";
    let desk =
        class(&rubric("", "[games]\ng = 'count:target=60,opening=3'\n[weights]\nno_forfeits = 1"), &[]);
    desk.write("download.zip", zip(&[("a_1_1_bot.py", writes), ("b_2_2_bot.py", by_clock)]));
    desk.ok("class import download.zip --out class");
    desk.ok("class grade class");
    assert_eq!(columns(&desk, "grades", &["grade", "reason"]), ["100|", "100|"]);
    assert_eq!(std::fs::read_dir(desk.path(&folder(&desk, "1"))).unwrap().count(), 1);
    let page = desk.read(&format!("class/{}", row(&desk, "grades", "2")["feedback"]));
    assert!(page.contains("its games can differ") && !page.contains("What went wrong"));
}
