//! Each course system's download, and the way back into its gradebook.

use super::*;

fn filled(desk: &Desk, export: impl AsRef<[u8]>) -> String {
    desk.write("export.csv", export).ok("class grade class --gradebook export.csv");
    desk.read("class/gradebook-filled.csv").trim_start_matches('\u{feff}').to_owned()
}

#[track_caller]
fn refuses(desk: &Desk, export: &str, complaint: &str) {
    desk.write("export.csv", export).run("class grade class --gradebook export.csv").exits(2).says(complaint);
}

/// A class in which the first entry is a perfect bot, and the others are no bots at all.
fn first_is_perfect(names: &[&str]) -> Desk {
    let content = |place| if place == 0 { noisy(0.0) } else { "Sorry".to_owned() };
    class_of(zip(&names.iter().enumerate().map(|(place, &name)| (name, content(place))).collect::<Vec<_>>()))
}

fn feedback_names(desk: &Desk) -> Vec<String> {
    let archive =
        zip::ZipArchive::new(std::fs::File::open(desk.path("class/feedback.zip")).unwrap()).unwrap();
    archive.file_names().map(|name| name.unwrap().into()).collect()
}

const WORKSHEET: &str = "Identifier,Full name,Status,Group,Grade,Maximum grade
Participant 11,Student One,Submitted,Team Blue,{0},100.00
Participant 12,Student Two,Submitted,Team Red,{100},100.00
Participant 13,Student Three,Submitted,Team Red,{100},100.00
Participant 14,Student Four,Submitted,Default group,{0},100.00
Participant 15,Student Five,No submission,Team Green,,100.00
";

fn moodle_groups() -> Desk {
    first_is_perfect(&[
        "Team Red_11_assignsubmission_file/bot.py",
        "Team Blue_12_assignsubmission_file/a.txt",
        "Default group_assignsubmission_file/a.txt",
    ])
}

#[test]
fn every_member_of_a_moodle_group_gets_its_grade_though_the_numbers_mislead() {
    let desk = moodle_groups();
    for heading in ["Group", "Skupina"] {
        let [before, after] = before_and_after(&WORKSHEET.replacen("Group", heading, 1));
        assert_eq!(filled(&desk, before), after);
    }
    // Participants 11 and 12 are each in the other group, and an older Moodle would give them its page.
    assert!(!desk.path("class/feedback.zip").exists());
    // The class remembers the members.
    desk.ok("class grade class");
    assert_eq!(
        columns(&desk, "grades", &["id", "name", "grade", "group"]),
        [
            "14|Student Four|0|Default group",
            "11|Student One|0|Team Blue",
            "12|Student Two|50|Team Red",
            "13|Student Three|50|Team Red"
        ]
    );
}

#[test]
fn a_moodle_groups_page_is_packed_only_if_its_number_is_no_outsiders() {
    let desk = first_is_perfect(&[
        "Red amp; Blue_7_assignsubmission_file/a.py",
        "Green_11_assignsubmission_file/a.txt",
        "Gold_13_assignsubmission_file/a.txt",
    ]);
    let [before, after] = before_and_after(
        "Identifier,Full name,Group,Grade,Maximum grade\nParticipant 11,One,Red & Blue,{10},10\n\
         Participant 12,Two,Green,{0},10\nParticipant 13,Three,Gold,{0},10\n",
    );
    assert_eq!(filled(&desk, before), after);
    assert_eq!(
        feedback_names(&desk),
        ["Gold_13", "Red amp; Blue_7"].map(|group| format!("{group}_assignsubmission_file/feedback.html"))
    );
    desk.ok("class grade class").says("For feedback.zip, add --gradebook");
    assert!(!desk.path("class/feedback.zip").exists());
}

#[test]
fn a_moodle_grade_is_never_written_by_the_number_alone() {
    let desk = moodle_groups();
    let [worksheet, _] = before_and_after(WORKSHEET);
    let without_groups =
        "Identifier,Full name,Grade\nParticipant 11,Student One,\nParticipant 12,Student Two,\n";
    refuses(&desk, without_groups, "does not show that `Participant 12` is `Team Blue`");
    refuses(
        &desk,
        &worksheet.replace("Team Green", "Red, Team").replace("Red, Team", "Red Team"),
        "several groups named like",
    );

    let twins = first_is_perfect(&[
        "Team Red_1_assignsubmission_file/a.py",
        "Team Red_2_assignsubmission_file/a.txt",
    ]);
    refuses(&twins, &worksheet, "two submissions of the same name");
}

#[test]
fn moodle_namesakes_and_blind_marking_go_by_number() {
    for name in ["Sam O'Twin", "Participant"] {
        let entry = |number| format!("{}_{number}_assignsubmission_file/a.py", name.replace('\'', ""));
        let desk = first_is_perfect(&[&entry(2), &entry(1)]);
        let shown = if name == "Participant" { "Submitted" } else { name };
        let [before, after] = before_and_after(&format!(
            "Identifier,Name,Grade,Maximum grade\nParticipant 1,{shown},{{0}},50\nParticipant 2,{shown},{{50}},50\n"
        ));
        assert_eq!(filled(&desk, &before), after);
        desk.ok("class grade class --gradebook export.csv").says("download a new worksheet");
    }
}

#[test]
fn a_cell_full_of_entities_does_not_decide_the_separator() {
    let desk = first_is_perfect(&["Student One_11_assignsubmission_file/a.py"]);
    let text = "a&nbsp;".repeat(200);
    let [before, after] = before_and_after(&format!(
        "Identifier,Full name,Grade,Maximum grade,Online text\nParticipant 11,Student One,{{50}},50,{text}\n"
    ));
    assert_eq!(filled(&desk, before), after);
}

#[test]
fn canvas_names_that_hold_numbers_are_read_rightly_or_refused() {
    let desk = first_is_perfect(&[
        "team_1_101_9001_bot.py",
        "team_2_102_9002_bot.txt",
        "ada_103_9003_2_notes.txt",
        "ada_103_9004_notes.txt",
        "bob_51234_9005_20231234_notes.txt",
    ]);
    assert_eq!(
        columns(&desk, "submissions", &["id", "name"]),
        ["103|ada", "51234|bob", "101|team_1", "102|team_2"]
    );

    let [before, after] = before_and_after(
        "Student,ID,Bots (5)\nPoints Possible,,50\n\"One, A\",101,{50}\n\"Two, B\",7,{50}\n\"Three, C\",1,\n",
    );
    desk.write("export.csv", &before)
        .ok("class grade class --gradebook export.csv")
        .says("`team_1` was handed in by `One, A`, who alone");
    assert!(feedback_names(&desk).contains(&"team_101_9001_feedback.txt".to_owned()));
    desk.write(
        "class/groups.csv",
        "name,canvas_user_id,user_id,group_name\nA,101,1,Team 1\nB,7,2,Team 1\nC,1,3,\n",
    );
    assert_eq!(filled(&desk, &before), after);
    desk.write("class/groups.csv", "group,id\nx,101\nx,102\n");
    refuses(&desk, &before, "several submissions");

    desk.write("download.zip", zip(&[("team_7_101_9001_bot.py", PYTHON)]));
    desk.run("class import download.zip --out other")
        .exits(2)
        .says("could be from user 7 or from the group `team_7`");
}

#[test]
fn a_canvas_quiz_gives_the_users_ids() {
    let desk = first_is_perfect(&[
        "one_student101_question_77_9001_bot.py",
        "two_student102_question_77_9002_a.txt",
    ]);
    let export = "LastName,FirstName,ID,Bots (5)\nPoints Possible,,,10\nOne,Student,101,\nTwo,Student,102,\n";
    let ran = desk.write("export.csv", export).ok("class grade class --gradebook export.csv");
    assert!(!ran.err.contains("was handed in by"), "{}", ran.err);
    assert!(desk.read("class/canvas.csv").ends_with("one_student,101,,10\ntwo_student,102,,0\n"));
}

#[test]
fn canvas_groups_that_are_named_by_numbers_are_not_users() {
    let desk = class_of(zip(&[("1_101_9001_bot.py", PYTHON), ("2024_102_9002_bot.py", PYTHON)]));
    assert_eq!(columns(&desk, "submissions", &["id", "name"]), ["101|1", "102|2024"]);
    assert!(desk.path(&format!("class/{}/bot.py", row(&desk, "submissions", "101")["folder"])).is_file());
}

#[test]
fn canvas_feedback_opens_under_the_name_of_the_students_file() {
    let bot = noisy(0.0).into_bytes();
    let desk = class_of(zip(&[
        ("ada_1_10_a-report.pdf", Vec::new()),
        ("ada_1_11_bot.py", bot.clone()),
        ("bob_2_12_my-bot.zip", zip(&[("bot.py", bot)])),
        ("cy_3_13_report.pdf", Vec::new()),
    ]));
    desk.ok("class grade class").says("feedback.zip has nothing for `cy (3)`");
    assert_eq!(feedback_names(&desk), ["ada_1_11_feedback.txt", "bob_2_12_feedback.zip"]);
    for archive in ["class/feedback.zip", "back/bob_2_12_feedback.zip"] {
        let file = std::fs::File::open(desk.path(archive)).unwrap();
        zip::ZipArchive::new(file).unwrap().extract(desk.path("back")).unwrap();
    }
    assert!(
        desk.read("back/ada_1_11_feedback.txt")
            .starts_with("Feedback on Bot tournament\n\nGrade: 50 of 50\n")
    );
    assert_eq!(
        desk.read("back/feedback.html"),
        desk.read(&format!("class/{}", row(&desk, "grades", "2")["feedback"]))
    );
}

#[test]
fn anonymous_canvas_ids_never_go_back() {
    let desk = first_is_perfect(&["anon_48213_9001_bot.py", "LATE_anon_Bc3de_9002_a.txt"]);
    desk.ok("class grade class").says("anonymous ids cannot go back");
    assert!(!desk.path("class/canvas.csv").exists());
    refuses(&desk, "Student,ID,Bots (5)\nSomeone,48213,\n", "anonymous");
}

#[test]
fn canvas_marks_come_off_source_and_data_keeps_both_names() {
    let bot = "import helper\nopen('depth-3.json'), open('book' + '.txt'), open('level-%d.txt' % 2)\n"
        .to_owned()
        + &noisy(0.0);
    let desk = class_of(zip(&[
        ("ada_1_1_bot-2.py", &*bot),
        ("ada_1_2_helper-8a1c2d3e-4f50-4a6b-8c7d-9e0f1a2b3c4d.py", ""),
        ("ada_1_3_depth-3.json", ""),
        ("ada_1_4_book-1.txt", ""),
        ("ada_1_5_level-2.txt", ""),
    ]));
    desk.ok("class grade class");
    assert_eq!(columns(&desk, "grades", &["grade", "reason"]), ["50|"]);
}

#[test]
fn blackboard_keeps_the_latest_attempt_with_a_bot() {
    let good = noisy(0.0);
    let desk = class_of(zip(&[
        ("My_Bots_s_ada_attempt_2024-09-24-21-26-05.txt", "Name: Ada One (s_ada)\r\nAssignment: My_Bots"),
        ("My_Bots_s_ada_attempt_2024-09-24-21-26-05_bot.py", "from brain import choose"),
        ("My_Bots_s_ada_attempt_2024-09-24-21-26-05_brain.py", &good),
        ("My_Bots_s_ada_attempt_2024-09-25-08-00-00_report.pdf", ""),
        ("My_Bots_s_bob_attempt_2024-09-23-21-26-05_bot.py", PYTHON),
        ("My_Bots_s_bob_attempt_2024-09-24-09-26-05_bot.py", &good),
        ("My_Bots_s_cy_attempt_2024-09-24-09-26-05.txt", "Assignment: My_Bots"),
    ]));
    assert_eq!(
        columns(&desk, "submissions", &["id", "name", "status", "notes"]),
        [
            "s_ada|Ada One|ok|of 2 attempts, the latest that holds a bot counts",
            "s_bob|s_bob|ok|of 2 attempts, the latest counts",
            "s_cy|s_cy|no-bot|"
        ]
    );
    let [before, after] = before_and_after(
        "Last Name\tUsername\tEssay [Total Pts: 5] |1\tBot tournament [Total Pts: 10 Score] |4321\nOne\ts_ada\t\t{10}\nTwo\ts_bob\t\t{10}\nThree\ts_cy\t\t{0}\n",
    );
    let utf16: Vec<u8> = format!("\u{feff}{before}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    desk.write("export.xls", utf16).ok("class grade class --gradebook export.xls");
    assert_eq!(desk.read("class/gradebook-filled.xls"), format!("\u{feff}{after}"));

    let quoted = "\"Username\",\"Project [Total Pts: 10 Score] |7\"\n\"s_ada\",\"Needs Grading\"\n";
    let ran = desk.write("export.csv", quoted).ok("class grade class --gradebook export.csv");
    assert!(!ran.err.contains("replaces"), "{}", ran.err);
    assert_eq!(
        desk.read("class/gradebook-filled.csv"),
        format!("\u{feff}{}", quoted.replace("Needs Grading", "10"))
    );
    refuses(&desk, &before.replace("10 Score", "10 Percentage"), "`10 Percentage`");
}

#[test]
fn brightspace_goes_by_name_and_refuses_namesakes() {
    let desk = first_is_perfect(&[
        "101-77 - Student One - Sep 24, 2024 1105 PM/bot.py",
        "101-77 - Student One - Sep 24, 2024 926 PM/bot.py",
        "102-77 - 20231234 Student Two - 13 September 2024 310 PM - a.txt",
        "index.html",
    ]);
    assert_eq!(columns(&desk, "submissions", &["id", "name"]), ["101-77|Student One", "102-77|Student Two"]);
    let export = "OrgDefinedId,Username,Last Name,First Name,Bot tournament Points Grade <Numeric MaxPoints:10 Weight:5>,End-of-Line Indicator\n\
                  #0001,#ada,One,Student,{10},#\n#0002,#bob,Two,Student,{0},#\n";
    let [before, after] = before_and_after(export);
    assert_eq!(filled(&desk, &before), after);

    let namesake = "#0003,#cy,One,Student,,#\n";
    refuses(&desk, &(before.clone() + namesake), "a row such as `101-77,USERNAME`");
    desk.write("class/groups.csv", "group,id\n101-77,ada\n");
    assert_eq!(filled(&desk, before + namesake), after + namesake);
}

#[test]
fn each_gradescope_submitter_gets_a_grade() {
    let metadata = |second: &str| {
        format!(
            "---\nsubmission_501:\n  :submitters:\n  - :name: Student One\n    :sid: '0001'\n{second}  \
             :results:\n    output: 'All there.\n\n'\n...\n\
             submission_502:\n  :submitters:\n  - :name: Student Three\n    :sid:\n    :email: cy@example.org\n"
        )
    };
    let export = |second: &str| {
        zip(&[
            ("assignment_7_export/submission_metadata.yml", metadata(second)),
            ("assignment_7_export/submission_501/bot.py", noisy(0.0)),
            ("assignment_7_export/submission_502/a.txt", String::new()),
        ])
    };
    let desk = class_of(export("  - :name: Student Two\n    :sid: '0002'\n"));
    let [before, after] =
        before_and_after("Name,SID,Grade\nOne,0001,{50}\nTwo,0002,{50}\nThree,cy@example.org,{0}\n");
    assert_eq!(filled(&desk, before), after);

    desk.write("download.zip", export(""))
        .ok("class import download.zip --out class")
        .prints("with other members");
    desk.ok("class grade class");
    assert_eq!(columns(&desk, "grades", &["id", "grade"]), ["0001|50", "cy@example.org|0"]);
}

#[test]
fn names_alone_never_pick_between_two_rows() {
    let desk = first_is_perfect(&["Sam Twin.py"]);
    refuses(&desk, "Name,Number,Grade\nSam Twin,1,\nSam Twin,2,\n", "who may be different people");
    let [before, after] = before_and_after("Team,Number,Grade\nSam Twin,1,{50}\nSam Twin,2,{50}\n");
    assert_eq!(filled(&desk, before), after);
    refuses(&desk, "Name,Tutor,Grade\nSam Twin,Kim,\nKim,Sam Twin,\n", "under `Name` or under `Tutor`");
}
