//! The files that go back to a course system. Each is written only as far as it is known to arrive rightly,
//! and none outlives the grading that wrote it.

use std::fs;
use std::io::{Cursor, Write};

use umatobi_system::text::{joined, listed};
use umatobi_system::{Console, Context, Result};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::grade_rows::Grade;
use crate::gradebook::{self, Gradebook};
use crate::intake::{FeedbackForm, Layout};
use crate::roster::Student;
use crate::{Class, Rubric, exports, feedback, outputs};

const CANVAS: &str = "canvas.csv";
const FEEDBACK: &str = "feedback.zip";
const PAGE: &str = "feedback.html";

/// `new` are the grades of this grading, and `all` has everyone's. Returns the names of what was written.
pub(crate) fn write(
    class: &Class,
    rubric: &Rubric,
    [new, all]: [&[Grade]; 2],
    gradebook: Option<&Gradebook>,
    console: &dyn Console,
) -> Result<Vec<&'static str>> {
    let layout = class.roster.layout;
    let mut written = Vec::new();
    if let Some(gradebook) = gradebook {
        written.push(gradebook.fill(class, rubric, new, console)?);
        if layout == Layout::Canvas {
            write_canvas(class, rubric, all, gradebook)?;
            written.push(CANVAS);
        }
    }
    if class.roster.is_anonymous() {
        console.warn(
            "anonymous ids cannot go back through Canvas's gradebook; enter the grades in SpeedGrader, or download \
             again without anonymous marking",
        );
    } else if layout == Layout::Moodle && gradebook.is_none() {
        console.note(&format!(
            "For {FEEDBACK}, add --gradebook with the grading worksheet, which tells a group's number from a participant's."
        ));
    } else if matches!(layout, Layout::Canvas | Layout::Moodle) {
        if gradebook.is_none() {
            console.note(&format!(
                "For {CANVAS}, add --gradebook with Canvas's export, which gives the assignment's points."
            ));
        }
        written.extend(write_feedback(class, all, gradebook, console)?);
    }

    let mut removed = Vec::new();
    for name in gradebook::FILES.into_iter().chain([CANVAS, FEEDBACK]) {
        if !written.contains(&name) && outputs::remove(class, name)? {
            removed.push(name);
        }
    }
    if !removed.is_empty() {
        console
            .note(&format!("Removed what an earlier grading wrote to send back: {}.", joined(removed, ", ")));
    }
    Ok(written)
}

/// Writes this assignment's column alone. Canvas scales no score, so the heading and the points are the export's.
fn write_canvas(class: &Class, rubric: &Rubric, grades: &[Grade], gradebook: &Gradebook) -> Result<()> {
    let row = |name: &str, id: &str, points: f64| {
        vec![name.to_owned(), id.to_owned(), String::new(), points.to_string()]
    };
    let mut rows = vec![row("Points Possible", "", gradebook.full_marks(rubric))];
    for grade in grades {
        if let Some(score) = gradebook.score(grade, rubric) {
            rows.push(row(&grade.person.name, &grade.person.id, score));
        }
    }
    exports::write(class, CANVAS, &["Student", "ID", "Section", gradebook.heading()], rows.into_iter())
}

/// Packs each submission's feedback under the name by which Moodle or Canvas hands it to its student.
fn write_feedback(
    class: &Class,
    grades: &[Grade],
    gradebook: Option<&Gradebook>,
    console: &dyn Console,
) -> Result<Option<&'static str>> {
    let is_moodle = class.roster.layout == Layout::Moodle;
    let is_graded = |student: &&Student| grades.iter().any(|grade| grade.slug == student.slug);
    let mut entries = Vec::new();
    let mut left_out = Vec::new();
    for student in class.roster.students.iter().filter(is_graded) {
        let form = if is_moodle {
            gradebook.filter(|gradebook| gradebook.is_number_own(student)).map(|_| FeedbackForm::Page)
        } else {
            student.identity.feedback_form
        };
        match student.identity.feedback_prefix.as_ref().zip(form) {
            Some((prefix, form)) => {
                let (name, bytes) = in_form(class, student, form)?;
                entries.push((format!("{prefix}{name}"), bytes));
            }
            None => left_out.push(student.full_name()),
        }
    }
    if !left_out.is_empty() {
        let cause = if is_moodle {
            "Moodle could give the page to someone else, or to nobody"
        } else {
            "Canvas would give the page a name under which it does not open"
        };
        console.warn(&format!(
            "{FEEDBACK} has nothing for {}, as {cause}; attach their pages from feedback/ yourself",
            listed(left_out)
        ));
    }
    if entries.is_empty() {
        return Ok(None);
    }
    outputs::write(class, FEEDBACK, &to_zip(&entries)?).map(|()| Some(FEEDBACK))
}

/// A submission's feedback as a file's name and content.
fn in_form(class: &Class, student: &Student, form: FeedbackForm) -> Result<(&'static str, Vec<u8>)> {
    let path = match form {
        FeedbackForm::Text => feedback::text_file(class, &student.slug),
        FeedbackForm::Page | FeedbackForm::Zip => class.file(&feedback::path(&student.slug)),
    };
    let bytes = fs::read(&path).or_cannot_read(&path)?;
    Ok(match form {
        FeedbackForm::Text => ("feedback.txt", bytes),
        FeedbackForm::Page => (PAGE, bytes),
        FeedbackForm::Zip => (FEEDBACK, to_zip(&[(PAGE.to_owned(), bytes)])?),
    })
}

fn to_zip(entries: &[(String, Vec<u8>)]) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(name, SimpleFileOptions::DEFAULT).or_cannot("pack the feedback")?;
        zip.write_all(bytes).or_cannot("pack the feedback")?;
    }
    Ok(zip.finish().or_cannot("pack the feedback")?.into_inner())
}
