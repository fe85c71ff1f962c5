//! Grades go back to the course system.

use rustix::process::Resource;

use super::support::Ran;
use super::support::processes::limited;
use super::*;

const CANVAS: &str = "\
Student,ID,SIS User ID,Section,Essay (7),Bot tournament (8),Current Score
    Points Possible,,,,10.00,25.00,(read only)
\"Fictif, Zoë\",11,12,A,7.50,{12.5},75.00
\"Doe, Dodo\",12,11,A,-1.00,{0},
\"Example, Absent\",13,,B,EX,3.00,
";

const MOODLE: &str = "\
Kurs 101;;
ID;Vollständiger Name;Status;Bewertung;Bestwertung;Zuletzt geändert (Bewertung);Feedback\r
Teilnehmer/in13;Absent Example;Keine Abgabe;;25,00;-;\r
Teilnehmer/in11;Zoë Fictif;Abgegeben;{12,5};25,00;Montag, 1. Mai, 10:00;\"a;\nb\"\r
;;;;;;\r
Teilnehmer/in12;Dodo Doe;Abgegeben;{0};25,00;-;\r
";

/// Student 11 earns half marks, by playing one of two games perfectly. Student 12 has no bot.
fn class_with(names: [&str; 2]) -> Desk {
    let bot = noisy(0.0) + "def setup(game): return game['game'] == 'count'\n";
    let desk = class_of(zip(&[(names[0], &*bot), (names[1], "Sorry")]));
    desk.write("class/rubric.toml", RUBRIC.replace("[games]", "[games]\nother = 'stones'"));
    desk
}

fn canvas_class() -> Desk {
    class_with(["fictifzoë_11_1_a.py", "doedodo_12_1_a.txt"])
}

#[test]
fn canvas_gets_its_own_file_and_its_export_filled_in() {
    let (desk, [before, after]) = (canvas_class(), before_and_after(CANVAS));
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    for (export, flags) in [
        (before.clone().into_bytes(), ""),
        (format!("\u{feff}{before}").into_bytes(), "--column 'bot tournament'"),
        (utf16(&before), ""),
        (encoding_rs::WINDOWS_1252.encode(&before).0.into_owned(), "--encoding windows-1252"),
    ] {
        desk.write("export.csv", export)
            .ok(&format!("class grade class --gradebook export.csv {flags}"))
            .says("scaled to its 25 points");
        assert_eq!(desk.read("class/gradebook-filled.csv"), format!("\u{feff}{after}"));
    }
    let scaled =
        "Student,ID,Section,Bot tournament (8)\nPoints Possible,,,25\ndoedodo,12,,0\nfictifzoë,11,,12.5\n";
    assert_eq!(desk.read("class/canvas.csv"), format!("\u{feff}{scaled}"));
    // Without the export, the assignment's points are unknown, and the earlier files are out of date.
    desk.ok("class grade class").says("For canvas.csv, add --gradebook");
    assert!(!desk.path("class/canvas.csv").exists() && !desk.path("class/gradebook-filled.csv").exists());
}

#[test]
fn a_german_worksheet_keeps_its_title_separator_and_decimal_comma() {
    let desk =
        class_with(["Zoë Fictif_11_assignsubmission_file/a.py", "Dodo Doe_12_assignsubmission_file/a.txt"]);
    let [before, after] = before_and_after(&MOODLE.replacen('\n', "\r\n", 1));
    desk.write("export.csv", before).ok("class grade class --gradebook export.csv");
    assert_eq!(desk.read("class/gradebook-filled.csv"), format!("\u{feff}{after}"));
}

#[test]
fn full_marks_are_found_in_any_language_or_their_absence_is_refused() {
    let (desk, [before, after]) = (canvas_class(), before_and_after(CANVAS));
    for label in ["Points\u{a0}Possible", "Mögliche Punkte", ""] {
        let translated = |export: &str| export.replace("Points Possible", label);
        desk.write("export.csv", translated(&before)).ok("class grade class --gradebook export.csv");
        assert_eq!(desk.read("class/gradebook-filled.csv"), format!("\u{feff}{}", translated(&after)));
    }
    desk.write("export.csv", before.replace("25.00", ""));
    desk.run("class grade class --gradebook export.csv").exits(2).says("states no full marks");

    let desk = class_with(["A_11_assignsubmission_file/a.py", "B_12_assignsubmission_file/a.txt"]);
    let worksheet = "Identifier,Name,Grade,Maximum Grade\nParticipant 11,A,,\nParticipant 12,B,,20.00\n";
    desk.write("export.csv", worksheet).ok("class grade class --gradebook export.csv");
    assert!(desk.read("class/gradebook-filled.csv").contains("Participant 11,A,10,\n"));
    for heading in ["Scale", "Skala"] {
        desk.write("export.csv", worksheet.replace("Maximum Grade", heading).replace("20.00", "\"no\nyes\""));
        desk.run("class grade class --gradebook export.csv").exits(2).says("on a scale");
    }
}

#[test]
fn the_excused_stay_excused_and_replaced_grades_are_named() {
    let desk = canvas_class();
    desk.write("export.csv", "Student,ID,Bot tournament (3)\nPoints Possible,,50\nA,11.0,7\nB,12,EX\n");
    desk.ok("class grade class --gradebook export.csv")
        .says("earlier grade of fictifzoë (11)")
        .says("for doedodo (12)");
    assert!(desk.read("class/gradebook-filled.csv").ends_with("\nA,11.0,25\nB,12,EX\n"));
    assert!(desk.read("class/canvas.csv").ends_with("Points Possible,,,50\nfictifzoë,11,,25\n"));
}

#[test]
fn formulas_are_disarmed_and_missing_students_are_named() {
    let desk = canvas_class();
    desk.write("export.csv", "Student,ID,Section,Homework (3)\nPoints Possible,,,50\n=1+1,11,@A,\n");
    desk.ok("class grade class --gradebook export.csv").says("no row for doedodo (12)").says("2 cells");
    assert!(desk.read("class/gradebook-filled.csv").ends_with("\n'=1+1,11,'@A,25\n"));
}

#[test]
fn an_export_that_could_be_misread_is_refused_before_any_grading() {
    let (desk, [export, _]) = (canvas_class(), before_and_after(CANVAS));
    for (export, complaint) in [
        (export.replace("Bot tournament", "Project").into_bytes(), "`Essay (7)`, `Project (8)`"),
        (export.replace("Essay", "Bot tournament").into_bytes(), "several columns"),
        (export.replace("25.00", "1.000").into_bytes(), "full marks as `1.000`"),
        (export.replace("7.50", "7,50").into_bytes(), "more cells than headings"),
        (export.replace(",ID,", ",Number,").into_bytes(), "`ID` column"),
        (encoding_rs::WINDOWS_1252.encode(&export).0.into_owned(), "not UTF-8 at line 3"),
        (zip(&[("sheet.xml", "")]), "is a workbook"),
        (Vec::new(), "none of this class's ids"),
    ] {
        desk.write("export.csv", export)
            .run("class grade class --gradebook export.csv")
            .exits(2)
            .says(complaint);
    }
    assert!(!desk.path("class/grades.csv").exists());
}

/// Grades with this export, in 400 MB of address space.
fn grade_in_little_memory(desk: &Desk, export: &str) -> Ran {
    let command =
        desk.write("export.csv", export).command("class grade class --gradebook export.csv --jobs 1");
    Ran::of(&mut limited(command, Resource::As, 400 << 20))
}

#[test]
fn a_whole_sheet_of_empty_rows_or_columns_takes_little_memory() {
    let desk = canvas_class();
    desk.ok("class grade class");
    let tall = CANVAS.to_owned() + &",,,,,,\n".repeat(1 << 20);
    let wide = CANVAS.replace('\n', &(",".repeat(16_000) + "\n")) + &(",".repeat(16_000) + "\n").repeat(900);
    for export in [tall, wide] {
        let [before, after] = before_and_after(&export);
        grade_in_little_memory(&desk, &before).exits(0);
        assert!(desk.read("class/gradebook-filled.csv") == format!("\u{feff}{after}"), "the copy differs");
    }
}

#[test]
fn an_export_past_a_limit_is_refused_in_little_memory() {
    let desk = canvas_class();
    let [export, _] = before_and_after(CANVAS);
    for (more, limit) in [
        ("a,b\n".repeat(3_000_000), "limit of 5,000,000 cells"),
        (",".repeat(16_000_000), "limit of 16,384 columns"),
        ("\n".repeat(16 << 20), "limit of 16 MiB"),
    ] {
        grade_in_little_memory(&desk, &format!("{export}{more}")).exits(2).says(limit);
    }
}

#[test]
fn utf16_without_a_byte_order_mark_is_named() {
    let desk = canvas_class();
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        desk.write("export.csv", CANVAS.encode_utf16().flat_map(order).collect::<Vec<u8>>());
        for flags in ["", "--encoding windows-1252"] {
            let ran = desk.run(&format!("class grade class --gradebook export.csv {flags}"));
            ran.exits(2).says("UTF-16 without a byte-order mark").says("save it as CSV UTF-8");
        }
    }
}
