//! Grades a class folder, and writes the grades and the feedback.

use std::fs;

use super::adjustments::Adjustments;
use super::folder::Class;
use super::gradebook::{self, Gradebook};
use super::grades::{self, Grade};
use super::grading::Grader;
use super::marking::{Entered, enter, mark};
use super::roster::Student;
use super::rubric::Rubric;
use super::{exports, feedback, similar};
use crate::error::{Error, Result};
use crate::runs::Session;
use crate::text::{counted, joined, listed, quoted};
use crate::{files, parallel};

/// The arguments of `class grade`.
pub struct Request<'a> {
    pub gradebook: Option<Gradebook>,
    /// Whether every bot plays again.
    pub fresh: bool,
    /// The students to grade again, by id or name. If there are none, everyone is graded.
    pub only: &'a [String],
}

pub fn grade(class: &Class, rubric: &Rubric, request: Request, session: &Session) -> Result<()> {
    let console = session.console;
    let adjustments = Adjustments::read(class, rubric)?;
    let (students, kept) = select(class, request.only)?;
    warn_of_strangers(class, session);
    let store = class.private("transcripts");
    if request.fresh {
        let _ = fs::remove_dir_all(&store);
    }
    let (mut grader, scale) = Grader::new(rubric, &store, session)?;
    for setup in scale.setups.iter().filter(|setup| !setup.spec.varies()) {
        console.warn(&format!(
            "every round of {} has the same deal, so two bots that take no chances play the same two games over and over; for varied deals, add `opening=N` to that game in the rubric",
            quoted(&setup.label)
        ));
    }
    let again = !request.only.is_empty();
    let entered = students.into_iter().map(|student| enter(class, student, rubric, again, &mut grader));
    let entered = entered.collect::<Result<Vec<_>>>()?;
    let lack = entered.iter().find_map(Entered::lack);
    let played = counted(grader.play()? as u64, "bot");

    files::make_folder(&class.file(feedback::FOLDER))?;
    let marked = session.stage("Writing feedback", entered.len() as u64, || {
        let mark = |entered| mark(class, entered, &scale, &adjustments).inspect(|_| console.advance(1));
        parallel::map(entered, session.jobs, mark)
    })?;
    let (new, likenesses): (Vec<Vec<Grade>>, Vec<_>) = marked.into_iter().unzip();
    let new = new.concat();
    let mut all = [kept, new.clone()].concat();
    all.sort_by_cached_key(|grade| {
        class.roster.students.iter().position(|student| student.slug == grade.slug)
    });
    grades::save(class, &all)?;

    console.print(&grades::to_table(&new))?;
    console.note(&format!(
        "\nGraded {} out of {} points; {played} had to play.",
        counted(new.len() as u64, "student"),
        rubric.points
    ));
    grades::warn_of_zeros(&new, console);
    let mut written = exports::write_grades(class, rubric, &all, request.gradebook.as_ref(), console)?;
    if !again {
        written.extend(similar::report(class, rubric, likenesses.into_iter().flatten().collect(), console)?);
    }
    written.extend(adjustments.write_blank(class, rubric)?);
    if let Some(gradebook) = request.gradebook {
        gradebook.fill(class, rubric, &new, console)?;
        written.push(gradebook::FILE);
    } else if class.file(gradebook::FILE).exists() {
        console.warn(&format!("{} is from an earlier grading; add --gradebook to renew it", gradebook::FILE));
    }
    console.note(&format!("Wrote {} in {}", joined(written, ", "), class.path.display()));
    lack.map_or(Ok(()), Err)
}

/// Gives the submissions to grade, and the earlier grades of everyone else.
fn select<'a>(class: &'a Class, only: &[String]) -> Result<(Vec<&'a Student>, Vec<Grade>)> {
    if only.is_empty() {
        return Ok((class.roster.students.iter().collect(), Vec::new()));
    }
    let slugs = only
        .iter()
        .map(|typed| class.roster.find_typed(typed).map(|student| &student.slug).map_err(Error::Input));
    let slugs = slugs.collect::<Result<Vec<_>>>()?;
    let mut kept = grades::load(class).ok_or_else(|| {
        Error::input(
            "--only keeps everyone else's grade, but there are none yet; grade the whole class first",
        )
    })?;
    kept.retain(|grade| {
        !slugs.contains(&&grade.slug)
            && class.roster.students.iter().any(|student| student.slug == grade.slug)
    });
    Ok((class.roster.students.iter().filter(|student| slugs.contains(&&student.slug)).collect(), kept))
}

fn warn_of_strangers(class: &Class, session: &Session) {
    let is_stranger = |name: &String| {
        !name.starts_with('.') && class.roster.students.iter().all(|student| student.slug != *name)
    };
    let mut strangers: Vec<String> = files::readable_names(&class.file("bots")).filter(is_stranger).collect();
    strangers.sort();
    if !strangers.is_empty() {
        session.console.warn(&format!(
            "{} in bots/ is in no row of submissions.csv, and gets no grade; to enter a student, add their work to the \
             download under a name like the others', and import again",
            listed(strangers)
        ));
    }
}
