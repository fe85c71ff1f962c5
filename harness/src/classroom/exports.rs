//! The files that go to a spreadsheet, or back to the course system.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::gradebook::Gradebook;
use super::grades::Grade;
use super::grading::hundredths;
use super::intake::{self, Layout};
use super::rubric::Measure;
use super::{Class, Rubric, feedback, groups};
use crate::error::{Context, Result};
use crate::files;
use crate::report::{BYTE_ORDER_MARK, Csv};
use crate::runs::Console;
use crate::text::{inert, printable};

pub(super) fn write(
    class: &Class,
    name: &str,
    header: &[&str],
    rows: impl Iterator<Item = Vec<String>>,
) -> Result<()> {
    let mut csv = Csv::new(header.iter().map(|heading| inert(heading).into_owned()));
    rows.for_each(|row| csv.row(row.iter().map(|cell| inert(&printable(cell)).into_owned())));
    files::replace(&class.file(name), (BYTE_ORDER_MARK.to_owned() + &csv.into_text()).as_bytes())
}

pub(super) fn write_submissions(class: &Class) -> Result<()> {
    let rows = class.roster.students.iter().map(|student| {
        let (status, reason, folder) = match class.lack(student) {
            Some(lack) => {
                (intake::status(&lack).to_owned(), lack.reason, format!("unusable/{}", student.slug))
            }
            None => ("ok".to_owned(), String::new(), student.bot_path()),
        };
        let identity = student.identity.clone();
        let (bot, language, notes) =
            (student.bot.clone(), student.language.clone(), student.notes.join("; "));
        vec![
            identity.id,
            identity.name,
            status,
            reason,
            bot,
            language,
            identity.late.to_string(),
            folder,
            notes,
        ]
    });
    let header = ["id", "name", "status", "reason", "bot", "language", "late", "folder", "notes"];
    write(class, "submissions.csv", &header, rows)
}

/// Returns the names of what was written.
pub(super) fn write_grades(
    class: &Class,
    rubric: &Rubric,
    grades: &[Grade],
    gradebook: Option<&Gradebook>,
    console: &dyn Console,
) -> Result<Vec<&'static str>> {
    let parts = Measure::ALL.into_iter().filter(|&measure| measure != Measure::Strength).map(Measure::key);
    let header: Vec<&str> = (["id", "name", "grade", "status"].into_iter().chain(parts))
        .chain([
            "late",
            "feedback",
            "reason",
            "strength",
            "manual",
            "late_penalty",
            "override",
            "low",
            "high",
            "group",
        ])
        .collect();
    let row = |grade: &Grade| header.iter().map(|column| cell(grade, column)).collect();
    write(class, "grades.csv", &header, grades.iter().map(row))?;

    let mut written = vec!["grades.csv", "feedback/"];
    if class.roster.layout == Layout::Canvas {
        written.extend(write_canvas(class, rubric, grades, gradebook, console)?);
    }
    written.extend(write_feedback_zip(class, grades, console)?);
    Ok(written)
}

fn cell(grade: &Grade, column: &str) -> String {
    let number = match column {
        "id" => return grade.person.id.clone(),
        "name" => return grade.person.name.clone(),
        "status" => return grade.status.clone(),
        "late" => return grade.late.to_string(),
        "feedback" => return grade.feedback.clone(),
        "reason" => return grade.reason.clone(),
        "group" => return grade.group.clone(),
        "grade" => grade.points,
        "manual" => grade.manual,
        "late_penalty" => Some(grade.late_penalty),
        "override" => grade.overridden,
        "low" => grade.interval.map(|[low, _]| low),
        "high" => grade.interval.map(|[_, high]| high),
        part => Some(grade.parts.get(part).copied().unwrap_or_default()),
    };
    number.map(|number| number.to_string()).unwrap_or_default()
}

/// With the teacher's export, this file has its heading and its points, so that the two agree.
fn write_canvas(
    class: &Class,
    rubric: &Rubric,
    grades: &[Grade],
    gradebook: Option<&Gradebook>,
    console: &dyn Console,
) -> Result<Option<&'static str>> {
    const FILE: &str = "canvas.csv";
    if class.roster.is_anonymous() {
        let _ = std::fs::remove_file(class.file(FILE));
        console.warn(
            "anonymous ids cannot go back through Canvas's gradebook, so there is no canvas.csv; enter the grades in \
             SpeedGrader, or download again without anonymous marking",
        );
        return Ok(None);
    }
    let (title, full_marks) = gradebook.map_or((&*rubric.title, None), Gradebook::assignment);
    let full_marks = full_marks.unwrap_or(rubric.points);
    if gradebook.is_none() {
        console.note(&format!(
            "{FILE} is out of {full_marks}, which must be the assignment's points in Canvas. A group's grade reaches only the \
             member who handed in, unless {} lists the others.",
            groups::FILE
        ));
    }
    let row = |name: &str, id: &str, points: f64| {
        vec![name.to_owned(), id.to_owned(), String::new(), points.to_string()]
    };
    let is_user = |grade: &&Grade| grade.person.id.parse::<u64>().is_ok();
    let students = grades.iter().filter(is_user).filter_map(|Grade { person, points, .. }| {
        Some(row(&person.name, &person.id, hundredths((*points)? * (full_marks / rubric.points))))
    });
    let rows = [row("Points Possible", "", full_marks)].into_iter().chain(students);
    write(class, FILE, &["Student", "ID", "Section", title], rows).map(|()| Some(FILE))
}

/// Packs each submission's page under the name by which Moodle or Canvas hands it to its student.
fn write_feedback_zip(
    class: &Class,
    grades: &[Grade],
    console: &dyn Console,
) -> Result<Option<&'static str>> {
    const FILE: &str = "feedback.zip";
    let students = &class.roster.students;
    if students.iter().all(|student| student.identity.feedback_prefix.is_none()) {
        return Ok(None);
    }
    let (path, mut zip) = (class.file(FILE), ZipWriter::new(Cursor::new(Vec::new())));
    for student in students.iter().filter(|student| grades.iter().any(|grade| grade.slug == student.slug)) {
        let Some(prefix) = &student.identity.feedback_prefix else { continue };
        let page = class.file(&feedback::path(&student.slug));
        zip.start_file(format!("{prefix}feedback.html"), SimpleFileOptions::default())
            .or_cannot_write(&path)?;
        zip.write_all(&std::fs::read(&page).or_cannot_read(&page)?).or_cannot_write(&path)?;
    }
    if class.roster.layout == Layout::Moodle && students.iter().any(|student| student.is_group()) {
        console.warn(&format!(
            "an older Moodle takes a group's number in {FILE} for a participant's; before you confirm the upload, check the names that it shows"
        ));
    }
    files::replace(&path, zip.finish().or_cannot_write(&path)?.get_ref()).map(|()| Some(FILE))
}
