//! Grades a class folder, and writes the grades and the feedback.

use std::fs;
use std::path::PathBuf;

use super::feedback;
use super::folder::Class;
use super::gradebook::{self, Gradebook};
use super::grading::{Evaluations, Grader, Marks, require_winnable};
use super::intake::{self, Submission};
use super::roster::Student;
use super::rubric::Rubric;
use super::sheets::{self, Grade};
use crate::error::{BotError, Result};
use crate::report::style::{decimals, table};
use crate::runs::Session;
use crate::text::{counted, excerpt, joined};
use crate::{files, parallel};

/// With `fresh`, every bot plays again.
pub fn grade(
    class: &Class,
    rubric: &Rubric,
    gradebook: Option<Gradebook>,
    fresh: bool,
    session: &Session,
) -> Result<()> {
    require_winnable(rubric)?;
    let store = class.private("transcripts");
    if fresh {
        let _ = fs::remove_dir_all(&store);
    }
    let mut grader = Grader::new(rubric, &store, session)?;
    let mut entered = Vec::new();
    for student in &class.roster.students {
        entered.push((student, enter(class, student, rubric, &mut grader)?));
    }
    let unusable = entered.iter().filter(|(_, file)| file.is_err()).count() as u64;
    let played = counted(grader.play()? as u64, "bot");

    files::make_folder(&class.file(feedback::FOLDER))?;
    let grades = parallel::map(entered, session.jobs, |(student, file)| mark(class, student, rubric, file))?;
    let mut written = sheets::write_grades(class, rubric, &grades)?;

    let console = session.console;
    let row = |grade: &Grade| {
        vec![excerpt(&grade.name(), 40), decimals(grade.points, 2), excerpt(&grade.reason, 70)]
    };
    console.print(&table(&["student", "grade", "what went wrong"], &[0, 2], grades.iter().map(row)))?;
    let students = counted(grades.len() as u64, "student");
    console.note(&format!("\nGraded {students} out of {} points; {played} had to play.", rubric.points));
    if unusable > 0 {
        console.warn(&format!(
            "0 is the grade for {} with no usable bot; look in unusable/, and put any bot that should count under bots/",
            counted(unusable, "submission")
        ));
    }
    if let Some(gradebook) = gradebook {
        gradebook.fill(class, rubric, &grades, console)?;
        written.push(gradebook::FILE);
    } else if class.file(gradebook::FILE).exists() {
        console.warn(&format!("{} is from an earlier grading; add --gradebook to renew it", gradebook::FILE));
    }
    console.note(&format!("Wrote {} in {}", joined(written, ", "), class.path.display()));
    Ok(())
}

/// Returns the file that will hold the games of the student's bot, or why there is no bot.
fn enter(
    class: &Class,
    student: &Student,
    rubric: &Rubric,
    grader: &mut Grader,
) -> Result<Result<PathBuf, BotError>> {
    if let Some(lack) = class.lack(student) {
        return Ok(Err(lack));
    }
    // The teacher may have put anything of the student's there, so it is read as a submission again.
    let Submission { files, found, .. } = Submission::read(&class.bot_folder(student), &rubric.crates);
    found.map_or_else(|error| Ok(Err(error)), |_| grader.add(&files).map(Ok))
}

/// Works out a student's grade, and writes their feedback page.
fn mark<'a>(
    class: &Class,
    student: &'a Student,
    rubric: &Rubric,
    file: Result<PathBuf, BotError>,
) -> Result<Grade<'a>> {
    let (status, evaluations) = match file {
        Ok(file) => {
            let evaluations = Grader::load(&file)?;
            (if evaluations.labels.iter().any(Result::is_ok) { "ok" } else { "left-out" }, evaluations)
        }
        Err(error) => (intake::status(&error), Evaluations::failed(error)),
    };
    let marks = Marks::new(rubric, &evaluations);
    let alias = class.roster.alias_seed.as_ref().map(|_| student.bot.as_str());
    let page = feedback::page(student, alias, rubric, &evaluations, &marks)?;
    files::replace(&class.file(&feedback::path(student)), page.as_bytes())?;
    Ok(Grade {
        student,
        points: marks.grade,
        parts: marks.parts,
        status: status.into(),
        reason: marks.troubles.join("; "),
    })
}
