//! Takes one submission from its folder to its grades and its feedback.

use umatobi_build::require_tools;
use umatobi_system::digest::file_name;
use umatobi_system::text::listed;
use umatobi_system::{BotError, Error, Fault, Result, files};

use crate::adjustments::Adjustments;
use crate::collect::UNCHECKED;
use crate::exam::{Adjustment, Breakdown, Evaluations, Exam, Grader, Points, Rank, Scale, hundredths};
use crate::feedback::{self, Feedback};
use crate::folder::{ADJUSTMENTS, Class};
use crate::grade_rows::Grade;
use crate::intake::{self, Layout, Person, Submission};
use crate::outputs;
use crate::roster::Student;
use crate::rubric::Rubric;
use crate::similar::Likeness;

const UNGRADED: &str = "ungraded";

/// Where a submission stands before the games.
enum Readiness {
    /// The hash by which the grader knows its bot.
    Playing(String),
    Unusable(BotError),
    /// The bot cannot be played until the teacher has mended something.
    Waiting(Error),
}

/// A submission that is ready to be marked.
pub(crate) struct Entered<'a> {
    pub student: &'a Student,
    entry: Readiness,
    notes: Vec<String>,
    likeness: Option<Likeness>,
}

impl Entered<'_> {
    /// What this machine lacks for the bot, if anything.
    pub fn lack(&self) -> Option<Error> {
        if let Readiness::Waiting(error @ Error::Machine(_)) = &self.entry {
            Some(error.clone())
        } else {
            None
        }
    }
}

pub(crate) fn enter<'a>(
    class: &Class,
    student: &'a Student,
    rubric: &Rubric,
    again: bool,
    grader: &mut Grader,
) -> Result<Entered<'a>> {
    let mut notes = student.notes.clone();
    if student.is_unsettled {
        return Ok(Entered {
            student,
            entry: Readiness::Waiting(Error::input(UNCHECKED)),
            notes,
            likeness: None,
        });
    }
    if let Some(lack) = class.lack(student) {
        // A bot that has gone from the class folder is not its student's fault.
        let entry = if student.unusable.is_some() {
            Readiness::Unusable(lack)
        } else {
            Readiness::Waiting(Error::Input(lack.reason))
        };
        return Ok(Entered { student, entry, notes, likeness: None });
    }
    // The teacher may have put anything of the student's there, so it is read as a submission again.
    let submission = Submission::read(&class.bot_folder(student), &rubric.expectations()?)?;
    notes.extend(submission.notes.iter().filter(|note| !student.notes.contains(note)).cloned());
    let sources = submission.files.sources();
    let entry = match &submission.found {
        Err(error) => Readiness::Unusable(error.clone()),
        Ok(bot) => match require_tools(bot, &sources, &grader.session.host) {
            Ok(()) => Readiness::Playing(grader.add(&submission.files, &class.bot_folder(student), again)?),
            Err(error) => Readiness::Waiting(error),
        },
    };
    Ok(Entered {
        student,
        entry,
        notes,
        likeness: Likeness::new(student, &submission, &rubric.expectations()?),
    })
}

/// What came of one submission.
pub(crate) struct Marked {
    pub grades: Vec<Grade>,
    pub likeness: Option<Likeness>,
    /// The fault of the teacher's code that leaves it without a grade, with a game to replay; and the remedy.
    pub obstacle: Option<(String, &'static str)>,
    /// Whether it played the most rounds without reaching the rubric's precision.
    pub is_imprecise: bool,
    pub passes_top: bool,
}

/// Works out the grade of everyone behind a submission, and writes their feedback.
pub(crate) fn mark(
    class: &Class,
    entered: Entered,
    grader: &Grader,
    rank: Option<Rank>,
    adjustments: &Adjustments,
) -> Result<Marked> {
    let Entered { student, entry, notes, likeness } = entered;
    let waiting = |cause: String| {
        let reason = format!("it has not been graded yet, through no fault of its own: {cause}");
        grader.exam_without_bot(BotError::new(Fault::NoBot, reason)).map(|exam| (UNGRADED, exam))
    };
    let mut obstacle = None;
    let hash = if let Readiness::Playing(hash) = &entry { hash.clone() } else { String::new() };
    let (status, exam) = match entry {
        Readiness::Playing(bot) => match grader.exam(&bot)? {
            Exam { obstacle: Some(found), .. } => waiting(obstacle.insert(found).reason.clone())?,
            exam => (if exam.evaluations.labels.iter().any(Result::is_ok) { "ok" } else { "left-out" }, exam),
        },
        Readiness::Unusable(error) => (intake::status(&error), grader.exam_without_bot(error)?),
        Readiness::Waiting(error) => waiting(error.to_string())?,
    };
    let Exam { evaluations, scale, earned, .. } = &exam;
    let alias = class.roster.alias_seed.as_ref().map(|_| student.bot.as_str());
    let feedback = Feedback::new(&exam, alias, &notes)?;
    let write_page = |path: &str, name: &str, adjustment: &Adjustment| {
        let mut breakdown = Breakdown::new(scale, earned, rank, adjustment, student.identity.late);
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
        let (path, name) = if adjustments.singles_out(student, &person) {
            (feedback::path(&file_name(&format!("{} {}", person.full_name(), student.slug))), &person.name)
        } else {
            (feedback::path(&student.slug), &student.identity.name)
        };
        let breakdown = write_page(&path, name, &adjustment)?;
        let grade = Grade {
            feedback: path,
            status: status.into(),
            tournament: (scale.rubric.tournament > 0.0).then(|| Rank::points(rank, scale.rubric)),
            rounds: (status == "ok").then_some(scale.rounds),
            ..row(student, person.clone(), scale, earned, &breakdown)
        };
        Ok(explained(grade, &adjustment, &breakdown, earned, evaluations))
    };
    let grades: Vec<Grade> = student.people().into_iter().map(grade).collect::<Result<_>>()?;
    let obstacle =
        obstacle.filter(|_| grades.iter().any(|grade| grade.overridden.is_none())).map(|obstacle| {
            let command = obstacle
                .game
                .map(|game| format!("\n    {}", grader.command(&class.bot_folder(student), &hash, game)));
            (
                format!("{}: {}{}", student.full_name(), obstacle.reason, command.unwrap_or_default()),
                obstacle.remedy(),
            )
        });
    Ok(Marked {
        grades,
        likeness: likeness.map(|likeness| likeness.with_games(evaluations)),
        obstacle,
        is_imprecise: scale.rubric.precision.is_some_and(|precision| earned.doubt > precision),
        passes_top: earned.passes_top,
    })
}

fn row(student: &Student, person: Person, scale: &Scale, earned: &Points, breakdown: &Breakdown) -> Grade {
    let keys = scale.rubric.parts.iter().map(|(measure, _)| measure.key().to_owned());
    Grade {
        person,
        slug: student.slug.clone(),
        group: if student.is_group() { student.identity.name.clone() } else { String::new() },
        late: student.identity.late,
        points: breakdown.grade,
        interval: breakdown.interval,
        parts: keys.zip(earned.parts.iter().copied()).collect(),
        late_penalty: hundredths(breakdown.late_penalty),
        ..Grade::default()
    }
}

/// Adds what the teacher entered, and the reasons for a low or a missing grade.
fn explained(
    mut grade: Grade,
    adjustment: &Adjustment,
    breakdown: &Breakdown,
    earned: &Points,
    evaluations: &Evaluations,
) -> Grade {
    let mut reasons = earned.troubles.clone();
    let unmarked: Vec<&str> =
        breakdown.lines.iter().filter(|line| line.points.is_none()).map(|line| &*line.name).collect();
    if grade.points.is_none() && !unmarked.is_empty() {
        reasons.insert(0, format!("{} lacks its mark for {}", ADJUSTMENTS, listed(unmarked)));
        grade.status = UNGRADED.into();
    }
    reasons.extend(adjustment.overridden.map(|_| format!("set by hand: {}", adjustment.reason)));
    let cause = match &*grade.status {
        _ if adjustment.overridden.is_some() || earned.points > 0.0 => "by your penalty or override",
        "ok" if earned.tallies().flatten().any(|tally| tally.forfeit_count() > 0) => "whose bot forfeits",
        "ok" => "whose bot is no better than the bottom of the scale",
        "left-out" if evaluations.failure.is_some() => "whose bot does not build",
        "left-out" => "whose bot cannot start",
        _ => "with no usable bot",
    };
    if grade.points == Some(0.0) {
        grade.cause_of_zero = Some(cause.to_owned());
        if reasons.is_empty() {
            let is_weak = earned.points == 0.0;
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
