//! The files that go to a spreadsheet, or back to the course system.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::intake::{self, Layout};
use super::roster::Student;
use super::rubric::{PARTS, part_keys};
use super::{Class, Rubric, feedback};
use crate::error::{Context, Result};
use crate::files;
use crate::report::{BYTE_ORDER_MARK, Csv};
use crate::text::{inert, printable};

/// One student's row in the grades.
pub(super) struct Grade<'a> {
    pub student: &'a Student,
    pub points: f64,
    pub parts: [f64; PARTS],
    /// `ok`, `left-out` for a bot that played nothing, or why the submission is unusable.
    pub status: String,
    /// What went wrong, in one line.
    pub reason: String,
}

impl Grade<'_> {
    pub fn name(&self) -> String {
        self.student.full_name()
    }
}

fn write(class: &Class, name: &str, header: &[&str], rows: impl Iterator<Item = Vec<String>>) -> Result<()> {
    let mut csv = Csv::new(header);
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
pub(super) fn write_grades(class: &Class, rubric: &Rubric, grades: &[Grade]) -> Result<Vec<&'static str>> {
    let rows = grades.iter().map(|Grade { student, points, parts, status, reason }| {
        let identity = student.identity.clone();
        let start = [identity.id, identity.name, points.to_string(), status.clone()];
        let end = [identity.late.to_string(), feedback::path(student), reason.clone()];
        start.into_iter().chain(parts.map(|points| points.to_string())).chain(end).collect()
    });
    let header =
        [&["id", "name", "grade", "status"][..], &part_keys(), &["late", "feedback", "reason"]].concat();
    write(class, "grades.csv", &header, rows)?;
    let for_course = match class.roster.layout {
        Layout::Canvas => Some(write_canvas(class, rubric, grades)?),
        Layout::Moodle => Some(write_moodle_feedback(class)?),
        Layout::Plain => None,
    };
    Ok(["grades.csv", "feedback/"].into_iter().chain(for_course).collect())
}

fn write_canvas(class: &Class, rubric: &Rubric, grades: &[Grade]) -> Result<&'static str> {
    const FILE: &str = "canvas.csv";
    let row = |name: &str, id: &str, points: f64| {
        vec![name.to_owned(), id.to_owned(), String::new(), points.to_string()]
    };
    let known = grades.iter().filter(|grade| grade.student.identity.id.parse::<u64>().is_ok());
    let students =
        known.map(|grade| row(&grade.student.identity.name, &grade.student.identity.id, grade.points));
    let rows = [row("Points Possible", "", rubric.points)].into_iter().chain(students);
    write(class, FILE, &["Student", "ID", "Section", &rubric.title], rows).map(|()| FILE)
}

fn write_moodle_feedback(class: &Class) -> Result<&'static str> {
    const FILE: &str = "feedback.zip";
    let (path, mut zip) = (class.file(FILE), ZipWriter::new(Cursor::new(Vec::new())));
    for student in &class.roster.students {
        let Some(prefix) = &student.identity.feedback_prefix else { continue };
        let page = class.file(&feedback::path(student));
        zip.start_file(format!("{prefix}feedback.html"), SimpleFileOptions::default())
            .or_cannot_write(&path)?;
        zip.write_all(&std::fs::read(&page).or_cannot_read(&page)?).or_cannot_write(&path)?;
    }
    files::replace(&path, zip.finish().or_cannot_write(&path)?.get_ref()).map(|()| FILE)
}
