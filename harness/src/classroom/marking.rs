//! Takes one submission from its folder to its grades and its feedback.

use std::path::PathBuf;

use super::adjustments::Adjustments;
use super::feedback::{self, Feedback};
use super::folder::{ADJUSTMENTS, Class};
use super::grades::Grade;
use super::grading::{Adjustment, Breakdown, Evaluations, Grader, Marks, Scale, hundredths};
use super::intake::{self, Layout, Person, Submission};
use super::outputs;
use super::roster::Student;
use super::rubric::Rubric;
use super::similar::Likeness;
use crate::bots::require_tools;
use crate::digest::file_name;
use crate::error::{BotError, Error, Result};
use crate::files;
use crate::text::listed;

const UNGRADED: &str = "ungraded";

/// Where a submission stands before the games.
enum Entry {
    /// The file that will hold its games.
    Playing(PathBuf),
    Unusable(BotError),
    /// The bot cannot be played until the teacher has mended something.
    Waiting(Error),
}

/// A submission that is ready to be marked.
pub(super) struct Entered<'a> {
    student: &'a Student,
    entry: Entry,
    notes: Vec<String>,
    likeness: Option<Likeness>,
}

impl Entered<'_> {
    /// What this machine lacks for the bot, if anything.
    pub fn lack(&self) -> Option<Error> {
        if let Entry::Waiting(error @ Error::Machine(_)) = &self.entry { Some(error.clone()) } else { None }
    }
}

pub(super) fn enter<'a>(
    class: &Class,
    student: &'a Student,
    rubric: &Rubric,
    again: bool,
    grader: &mut Grader,
) -> Result<Entered<'a>> {
    let mut notes = student.notes.clone();
    if let Some(lack) = class.lack(student) {
        // A bot that has gone from the class folder is not its student's fault.
        let entry = if student.unusable.is_some() {
            Entry::Unusable(lack)
        } else {
            Entry::Waiting(Error::Input(lack.reason))
        };
        return Ok(Entered { student, entry, notes, likeness: None });
    }
    // The teacher may have put anything of the student's there, so it is read as a submission again.
    let submission = Submission::read(&class.bot_folder(student), &rubric.crates)?;
    notes.extend(submission.notes.iter().filter(|note| !student.notes.contains(note)).cloned());
    let sources = submission.files.sources();
    let entry = match &submission.found {
        Err(error) => Entry::Unusable(error.clone()),
        Ok(bot) => match require_tools(bot, &sources) {
            Ok(()) => Entry::Playing(grader.add(&submission.files, again)?),
            Err(error) => Entry::Waiting(error),
        },
    };
    Ok(Entered {
        student,
        entry,
        notes,
        likeness: submission.found.ok().map(|bot| Likeness::new(student, &bot, &submission.files)),
    })
}

/// Works out the grade of everyone behind a submission, and writes their feedback.
pub(super) fn mark(
    class: &Class,
    entered: Entered,
    scale: &Scale,
    adjustments: &Adjustments,
) -> Result<(Vec<Grade>, Option<Likeness>)> {
    let Entered { student, entry, notes, likeness } = entered;
    let (status, evaluations) = match entry {
        Entry::Playing(file) => {
            let evaluations = Grader::load(&file)?;
            (if evaluations.labels.iter().any(Result::is_ok) { "ok" } else { "left-out" }, evaluations)
        }
        Entry::Unusable(error) => (intake::status(&error), Evaluations::failed(error)),
        Entry::Waiting(error) => {
            let failure = format!("it has not been played yet, through no fault of its own: {error}");
            (UNGRADED, Evaluations { failure: Some(failure), ..Evaluations::default() })
        }
    };
    let marks = Marks::new(scale, &evaluations);
    let alias = class.roster.alias_seed.as_ref().map(|_| student.bot.as_str());
    let feedback = Feedback::new(scale, &evaluations, &marks, alias, &notes)?;
    let write_page = |path: &str, name: &str, adjustment: &Adjustment| {
        let mut breakdown = Breakdown::new(scale, &marks, adjustment, student.identity.late);
        breakdown.grade = breakdown.grade.filter(|_| status != UNGRADED || adjustment.overridden.is_some());
        outputs::write(class, path, feedback.page(name, &breakdown)?.as_bytes()).map(|()| breakdown)
    };

    // A group shares one page, but what the teacher enters for one member is for that member's eyes.
    let shared = adjustments.of(student, None);
    let breakdown = write_page(&feedback::path(&student.slug), &student.identity.name, &shared)?;
    if class.roster.layout == Layout::Canvas {
        files::write(&feedback::text_file(class, &student.slug), feedback.text(&breakdown))?;
    }
    let grade = |person: Person| {
        let adjustment = adjustments.of(student, Some(&person));
        let (path, name) = match adjustments.singles_out(student, &person) {
            true => (
                feedback::path(&file_name(&format!("{} {}", person.full_name(), student.slug))),
                &person.name,
            ),
            false => (feedback::path(&student.slug), &student.identity.name),
        };
        let breakdown = write_page(&path, name, &adjustment)?;
        let grade = Grade {
            feedback: path,
            status: status.into(),
            ..row(student, person.clone(), scale, &marks, &breakdown)
        };
        Ok(explained(grade, &adjustment, &breakdown, &marks, &evaluations))
    };
    let grades = student.people().into_iter().map(grade).collect::<Result<_>>()?;
    Ok((grades, likeness.map(|likeness| likeness.with_games(&evaluations))))
}

fn row(student: &Student, person: Person, scale: &Scale, marks: &Marks, breakdown: &Breakdown) -> Grade {
    let keys = scale.rubric.parts.iter().map(|(measure, _)| measure.key().to_owned());
    Grade {
        person,
        slug: student.slug.clone(),
        group: if student.is_group() { student.identity.name.clone() } else { String::new() },
        late: student.identity.late,
        points: breakdown.grade,
        interval: breakdown.interval,
        parts: keys.zip(marks.parts.iter().copied()).collect(),
        late_penalty: hundredths(breakdown.late_penalty),
        ..Grade::default()
    }
}

/// Adds what the teacher entered, and the reasons for a low or a missing grade.
fn explained(
    mut grade: Grade,
    adjustment: &Adjustment,
    breakdown: &Breakdown,
    marks: &Marks,
    evaluations: &Evaluations,
) -> Grade {
    let mut reasons = marks.troubles.clone();
    let unmarked: Vec<&str> =
        breakdown.lines.iter().filter(|line| line.points.is_none()).map(|line| &*line.name).collect();
    if grade.points.is_none() && !unmarked.is_empty() {
        reasons.insert(0, format!("{} lacks its mark for {}", ADJUSTMENTS, listed(unmarked)));
        grade.status = UNGRADED.into();
    }
    reasons.extend(adjustment.overridden.map(|_| format!("set by hand: {}", adjustment.reason)));
    let cause = match &*grade.status {
        _ if adjustment.overridden.is_some() || marks.points > 0.0 => "by your penalty or override",
        "ok" if marks.tallies().flatten().any(|tally| tally.forfeit_count() > 0) => "whose bot forfeits",
        "ok" => "whose bot is no better than the bottom of the scale",
        "left-out" if evaluations.failure.is_some() => "whose bot does not build",
        "left-out" => "whose bot cannot start",
        _ => "with no usable bot",
    };
    if grade.points == Some(0.0) {
        grade.cause_of_zero = Some(cause.to_owned());
        if reasons.is_empty() {
            let is_weak = marks.points == 0.0;
            reasons.push(
                if is_weak { feedback::TOO_WEAK } else { "the late penalty takes all that it earned" }.into(),
            );
        }
    }
    Grade {
        manual: adjustment.manual.iter().flatten().copied().reduce(|sum, mark| hundredths(sum + mark)),
        overridden: adjustment.overridden,
        reason: reasons.join("; "),
        ..grade
    }
}
