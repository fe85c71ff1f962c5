//! Grades a class folder, and writes the grades and the feedback.

use std::fs;

use super::grading::{Exam, Marker, Ticket, Transcript};
use super::intake::{self, Submission};
use super::roster::Student;
use super::rubric::PARTS;
use super::{Class, Rubric, feedback, sheets};
use crate::error::{BotError, Result};
use crate::runs::Session;
use crate::{files, parallel};

pub struct Grade<'a> {
    pub(super) student: &'a Student,
    pub points: f64,
    pub(super) parts: [f64; PARTS],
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

pub struct Graded<'a> {
    pub grades: Vec<Grade<'a>>,
    /// How many bots had to play, as they had not before.
    pub played: usize,
    /// The names of the files and folders that were written.
    pub written: Vec<&'static str>,
}

/// With `fresh`, every bot plays again.
pub fn grade<'a>(class: &'a Class, rubric: &Rubric, fresh: bool, session: Session) -> Result<Graded<'a>> {
    let (marker, archive) = (Marker::new(rubric)?, class.private("transcripts"));
    if fresh {
        let _ = fs::remove_dir_all(&archive);
    }
    let mut exam = Exam::new(rubric, &archive, session)?;
    let mut entered = Vec::new();
    for student in &class.roster.students {
        entered.push((student, enter(class, student, rubric, &mut exam)?));
    }
    let played = exam.hold()?;

    files::make_folder(&class.file(feedback::FOLDER))?;
    let grades = parallel::map(entered, session.jobs, |(student, ticket)| {
        let (transcript, status) = match ticket {
            Ok(ticket) => (ticket.transcript()?, None),
            Err(error) => (
                Transcript::failed(error.reason.clone(), String::new()),
                Some(intake::status(&error).to_owned()),
            ),
        };
        let marks = marker.mark(&transcript);
        let alias = class.roster.alias_seed.as_ref().map(|_| student.bot.as_str());
        let page = feedback::page(student, alias, rubric, &transcript, &marks)?;
        files::replace(&class.file(&feedback::path(student)), page.as_bytes())?;
        let status = status.unwrap_or_else(|| {
            if transcript.labels.iter().any(Result::is_ok) { "ok" } else { "left-out" }.into()
        });
        Ok(Grade {
            student,
            points: marks.grade,
            parts: marks.parts,
            status,
            reason: marks.troubles.join("; "),
        })
    })?;
    let written = sheets::write_grades(class, rubric, &grades)?;
    Ok(Graded { grades, played, written })
}

fn enter(
    class: &Class,
    student: &Student,
    rubric: &Rubric,
    exam: &mut Exam,
) -> Result<Result<Ticket, BotError>> {
    if let Some(lack) = class.lack(student) {
        return Ok(Err(lack));
    }
    // The teacher may have put anything of the student's there, so it is read as a submission again.
    let Submission { files, found, .. } = Submission::read(&class.bot_folder(student), &rubric.crates);
    found.map_or_else(|unusable| Ok(Err(unusable)), |_| exam.enter(&files).map(Ok))
}
