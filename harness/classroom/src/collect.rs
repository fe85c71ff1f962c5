//! Makes a ladder's uploads the class folder's submissions, as an import does with a download.

use umatobi_system::digest::file_name;
use umatobi_system::text::folded;
use umatobi_system::{Console, Result};

use crate::enrolment::Enrolment;
use crate::intake::{Submission, Submitter};
use crate::roster::Student;
use crate::uploads::{Handin, Uploads};
use crate::{Class, exports, import};

/// A bot is replaced only when another upload is the one to grade, so the teacher's edits last until then.
pub fn collect(class: &mut Class, console: &dyn Console) -> Result<()> {
    let Some(enrolment) = Enrolment::of(class)? else { return Ok(()) };
    let (rubric, teams) = (class.rubric()?, enrolment.teams());
    let (deadlines, extensions) = enrolment.deadlines(&rubric.term);
    extensions?;
    import::ensure_tournament(class, teams.len())?;
    let mut others = class.roster.students.clone();
    let (mut students, mut renamed) = (Vec::new(), Vec::new());
    for (team, deadline) in teams.iter().zip(deadlines) {
        let uploads = Uploads::of(&class.path, team);
        let Handin { graded: Some(upload), is_unsettled, .. } = Handin::of(&uploads.list()?, deadline) else {
            continue;
        };
        let known = others.iter().position(|student| folded(&student.identity.id) == folded(&team.id));
        let mut student = known.map(|index| others.remove(index)).unwrap_or_default();
        let members = if team.is_group { team.members.clone() } else { Vec::new() };
        student.identity = Submitter {
            id: team.id.clone(),
            name: team.name.clone(),
            late: upload.is_late(deadline),
            members,
            ..student.identity
        };
        if known.is_none() {
            student.slug = file_name(&student.full_name());
        }
        // The ladder's standings can seed the class's tournament only if both know the bot by one name.
        if student.bot != team.alias {
            student.bot.clone_from(&team.alias);
            renamed.push(student.slug.clone());
        }
        if student.upload != Some(upload.number) || class.lack(&student).is_some() {
            let submission = Submission::read(&uploads.files(upload.number), &rubric.expectations()?)?;
            import::store(class, &mut student, submission)?;
        }
        if is_unsettled {
            console.warn(&format!("{} has no grade yet, as {UNCHECKED}", student.full_name()));
        }
        students.push(Student { upload: Some(upload.number), is_unsettled, ..student });
    }
    // Whoever has left the roster, or has joined a group, no longer has a submission of their own.
    let gone: Vec<Student> = others.extract_if(.., |student| student.upload.is_some()).collect();
    for student in gone.iter().filter(|student| class.bot_folder(student).exists()) {
        import::set_aside(class, student, &class.bot_folder(student))?;
    }
    for other in &others {
        if students.iter().any(|student| folded(&student.identity.name) == folded(&other.identity.name)) {
            console.warn(&format!(
                "{} was imported, and has the name of a student on the ladder but not their id, so both get a grade; if they are one person, give the roster that id",
                other.full_name()
            ));
        }
    }
    students.extend(others);
    students.sort_by_cached_key(|student| (folded(&student.identity.name), student.identity.id.clone()));
    class.roster.students = students;
    import::update_tournament(class, &gone, &renamed, false)?;
    class.save_roster()?;
    exports::write_submissions(class)
}

pub(crate) const UNCHECKED: &str =
    "an upload is still to be checked; let `umatobi serve` run until its queue is empty";
