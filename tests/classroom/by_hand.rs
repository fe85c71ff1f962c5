//! What teachers decide themselves, and what they are shown to decide on.

use super::*;

fn page(desk: &Desk, id: &str) -> String {
    desk.read(&format!("class/{}", row(desk, "grades", id)["feedback"]))
}

/// The sum of the lines on a student's page.
fn page_sum(desk: &Desk, id: &str) -> f64 {
    let page = page(desk, id);
    let lines = page
        .split("<b class=\"points\">")
        .skip(1)
        .map(|rest| rest.split('<').next().unwrap().parse::<f64>().unwrap());
    (lines.sum::<f64>() * 100.0).round() / 100.0
}

#[test]
fn marks_penalties_and_overrides_are_kept_and_add_up() {
    let [perfect, noisy] = [0.0, 0.3].map(noisy);
    let desk = class_of(zip(&[
        ("ada_LATE_1_1_a.py", &perfect),
        ("bob_LATE_2_1_a.py", &perfect),
        ("cy_3_1_a.py", &noisy),
        ("dee_4_1_a.py", &noisy),
        ("eve_5_1_a.py", &perfect),
    ]));
    desk.write("class/rubric.toml", format!("late_penalty = 7\n{RUBRIC}[manual]\n'Lab report' = 13"));
    desk.ok("class grade class").says("no grade yet for 5 students");
    assert!(
        desk.read("class/adjustments.csv")
            .contains("id,name,Lab report,late_penalty,override,reason,notes\n1,ada,,,,,\n")
    );

    let entries = "ID;Name;lab_report;Late penalty;Override;Reason\r\n01;ada;12,5;;;\r\n2;;13;0;;\r\n;CY;1;;45;<b>Ill</b>\r\n4;dee;2;1;;\r\n";
    desk.write("class/adjustments.csv", entries);
    for command in ["class grade class", "class import download.zip --out class", "class grade class --fresh"]
    {
        desk.ok(command);
    }
    assert_eq!(desk.read("class/adjustments.csv"), entries);
    let grades = columns(&desk, "grades", &["grade", "status", "manual", "late_penalty", "override"]);
    assert_eq!(
        [0, 1, 2, 4].map(|at| &*grades[at]),
        ["42.5|ok|12.5|7|", "50|ok|13|0|", "45|ok|1|0|45", "|ungraded||0|"]
    );
    for id in ["1", "2", "3", "4"] {
        assert_eq!(page_sum(&desk, id), points(&desk, id, "grade"), "{id}");
    }
    assert!(page(&desk, "3").contains("&#60;b&#62;Ill") && page(&desk, "1").contains("handed in late"));
    assert!(page(&desk, "5").contains("No grade yet"));
}

#[test]
fn an_entry_that_could_be_misread_is_refused() {
    let desk = class_of(zip(&[("sam_1_1_a.py", PYTHON), ("sam_2_1_a.py", PYTHON), ("kim_3_1_a.py", PYTHON)]));
    for (entries, complaint) in [
        ("name,late_penalty\nsam,1", "`sam (1)`, `sam (2)`"),
        ("id,name,late_penalty\n1,kim,1", "nobody in this class"),
        ("id,override\n1,40", "without a reason"),
        ("id,override,reason\n1,51,x", "from 0 to 50"),
        ("id,late_penalty\n1,10%", "`10%`"),
        ("id,late_penalty\n1,1\n1,2", "two rows"),
        ("id,overide,reason\n1,4,x", "did you mean `override`"),
        ("1,kim,5", "no column `id` or `name`"),
    ] {
        desk.write("class/adjustments.csv", entries).run("class grade class").exits(2).says(complaint);
    }
    assert!(!desk.path("class/grades.csv").exists());
}

#[test]
fn one_member_of_a_group_is_adjusted_in_private() {
    let desk = class_of(zip(&[("red.py", noisy(0.0))]));
    desk.write("class/groups.csv", "group,id\nRed,ada\nRed,bob\n");
    desk.write("class/adjustments.csv", "id,late_penalty,override,reason\nred,5,,\nbob,,20,Took no part\n")
        .ok("class grade class");
    assert_eq!(columns(&desk, "grades", &["id", "grade", "group"]), ["ada|45|red", "bob|20|red"]);
    assert!(page(&desk, "bob").contains("Took no part") && !page(&desk, "ada").contains("Took no part"));
}

#[test]
fn one_student_is_graded_again_and_nobody_else() {
    let desk = class_of(zip(&[("ada_1_1_a.py", PYTHON), ("bob_2_1_a.py", PYTHON)]));
    desk.ok("class grade class");
    let bob = row(&desk, "grades", "2");
    desk.write("download.zip", zip(&[("ada_1_2_a.py", noisy(0.0)), ("bob_2_2_a.py", noisy(0.0))]));
    desk.ok("class import download.zip --out class");
    desk.write("export.csv", "Student,ID,Bot tournament (3)\nPoints Possible,,50\nAda,1,\nBob,2,\n");
    desk.ok("class grade class --only Ada --gradebook export.csv").says("Graded 1 student");
    assert_eq!((points(&desk, "1", "grade"), row(&desk, "grades", "2")), (50.0, bob));
    assert!(desk.read("class/gradebook-filled.csv").ends_with("Ada,1,50\nBob,2,\n"));
    desk.ok("class grade class --only 1").says("1 bot had to play");
    desk.run("class grade class --only adda").exits(2).says("did you mean `ada`");

    let before = desk.read("class/grades.csv");
    for (old, new) in [("points = 50", "points = 20"), ("accuracy = 4", "accuracy = 5"), ("secret", "other")]
    {
        desk.write("class/rubric.toml", RUBRIC.replace(old, new));
        desk.run("class grade class --only 1").exits(2).says("grade the whole class first");
    }
    assert_eq!(desk.read("class/grades.csv"), before);
}

#[test]
fn the_same_bot_under_other_names_is_listed_and_costs_nothing() {
    let bot = noisy(0.2);
    let disguised = format!(
        "# All my own work.\n\n{}",
        bot.replace("lead", "worth").replace("    ", "\t").replace("ahead", "in front")
    );
    let opposite = bot.replace("max", "MIN").replace("min", "max").replace("MIN", "min");
    let desk = class_of(zip(&[
        ("ada/a.py", &bot),
        ("bob/mine.py", &disguised),
        ("cy/a.py", &opposite),
        ("dee/a.py", &noisy(0.3)),
    ]));
    desk.ok("class grade class").says("the same bot, but for names and comments: ada, bob\n");
    assert_eq!(columns(&desk, "similar", &["finding", "id"]), ["same bot 1|ada", "same bot 1|bob"]);
    assert_eq!(points(&desk, "ada", "grade"), points(&desk, "bob", "grade"));
    assert!(!page(&desk, "ada").contains("bob"));
}

#[test]
fn every_zero_is_counted_by_its_cause() {
    let desk = class_of(zip(&[
        ("ada.txt", "Sorry"),
        ("bob.py", "def choose(turn) return 1"),
        ("cy.c", &C.replace("return 1;", "return")),
        ("dee.py", "def choose(turn): return 0 if turn['history'] else 1"),
        ("eve.py", PYTHON),
    ]));
    let rubric = "points = 5\nseed = 1\nrounds = 2\n[games]\nlong = 'count:target=21'\nshort = 'count'\n[weights]\nstrength = 1\n[scale]\nbottom = 0.9";
    desk.write("class/rubric.toml", rubric).write("class/bots/fay/bot.py", PYTHON);
    desk.ok("class grade class").says("`fay` in bots/ is in no row").says(
        "0 is the grade of 5 students: 1 whose bot cannot start, 1 whose bot does not build, 1 whose bot forfeits, \
         1 whose bot is no better than the bottom of the scale, 1 with no usable bot",
    );
    assert!(desk.csv("class/grades.csv").iter().all(|row| !row["reason"].is_empty()));
    assert!(row(&desk, "grades", "dee")["reason"].starts_with("in long and short: it forfeited 32 games"));
}

#[test]
fn what_is_saved_while_the_bots_play_is_kept_and_counts() {
    let desk = class_of(zip(&[("red.py", PYTHON)]));
    let rubric = "points = 50\nseed = 1\nrounds = 1\n[games]\ng = 'count'\n[weights]\nno_forfeits = 1\n[manual]\nreport = 20\n";
    let saved = [
        ("adjustments.csv", "id,name,report,notes\nred,,17,An evening of marking\n".to_owned()),
        ("groups.csv", "group,id\nred,ada\n".to_owned()),
        ("rubric.toml", rubric.replace("50", "60")),
    ];
    // The bot stands in for the teacher, as it runs at just the right time.
    let mut bot = PYTHON.to_owned();
    for (name, text) in &saved {
        bot +=
            &format!("with open({:?}, 'w') as file: file.write({text:?})\n", desk.path("class").join(name));
    }
    desk.write("class/rubric.toml", rubric).write("download.zip", zip(&[("red.py", bot)]));
    desk.ok("class import download.zip --out class");
    desk.ok("class grade class --no-sandbox --jobs 1").says("1 bot had to play");
    assert_eq!(desk.read("class/adjustments.csv"), saved[0].1);
    assert_eq!(columns(&desk, "grades", &["id", "grade"]), ["ada|57"]);
}

#[test]
fn an_edit_to_a_file_that_is_written_anew_is_kept() {
    let desk = class_of(zip(&[("ada.py", noisy(0.0))]));
    desk.write("export.csv", "Name,Grade\nada,\n").ok("class grade class --gradebook export.csv");
    desk.write("class/rubric.toml", RUBRIC.replace("50", "40"))
        .ok("class grade class --gradebook export.csv");
    assert!(!desk.path("class/replaced").exists());

    let page = row(&desk, "grades", "ada")["feedback"].clone();
    let names = ["grades.csv", "gradebook-filled.csv", "submissions.csv", &page];
    for name in names {
        desk.write(&format!("class/{name}"), "Mine");
    }
    desk.ok("class import download.zip --out class").says("replaced/submissions-1.csv");
    desk.ok("class grade class").says("replaced/grades-1.csv");
    for name in names {
        assert_eq!(desk.read(&format!("class/replaced/{}", name.replace('.', "-1."))), "Mine");
    }
    assert_eq!(points(&desk, "ada", "grade"), 40.0);
}

#[test]
fn a_late_penalty_that_could_reach_nobody_is_refused() {
    let desk = class_of(zip(&[("ada.py", noisy(0.0)), ("bob.py", noisy(0.0))]));
    desk.write("class/rubric.toml", format!("late_penalty = 7\n{RUBRIC}"));
    desk.run("class grade class").exits(2).says("only Canvas's downloads say who is late");
    let entries = desk.read("class/adjustments.csv").replace("bob,bob,", "bob,bob,7");
    desk.write("class/adjustments.csv", entries).ok("class grade class");
    assert_eq!(columns(&desk, "grades", &["grade"]), ["50", "43"]);
}
