//! Grades one submission outside a class folder, exactly as it would be graded in one.

use std::path::Path;

use serde_json::json;
use umatobi_results::report::check::{failed, title, warned};
use umatobi_results::report::style::{BOLD, decimals, indented, paint, table};
use umatobi_system::text::{joined, printable};
use umatobi_system::{Result, Session, bail};

use crate::exam::{Breakdown, Exam, GradeLine, Grader, Obstacle, Points, hundredths};
use crate::intake::Submission;
use crate::{Rubric, feedback};

/// The part of a submission's grade that its games decide.
pub struct SingleGrade<'a> {
    rubric: &'a Rubric,
    earned: Points,
    breakdown: Breakdown,
    notes: Vec<String>,
    compiler_output: String,
    /// Whether the bot played every game, and forfeited none.
    pub is_sound: bool,
}

impl<'a> SingleGrade<'a> {
    pub fn new(submission: &Path, rubric: &'a Rubric, session: &Session) -> Result<SingleGrade<'a>> {
        if !submission.exists() {
            bail!("{} does not exist; name one student's file, folder or zip", submission.display());
        }
        let session = &session.for_course(&rubric.course);
        let store = session.host.folder()?;
        SingleGrade::by(Grader::new(rubric, store.path(), session)?, rubric, submission)
    }

    pub(crate) fn by(mut grader: Grader, rubric: &'a Rubric, submission: &Path) -> Result<SingleGrade<'a>> {
        let Submission { files, found, mut notes, .. } =
            Submission::read(submission, &rubric.expectations()?)?;
        let Exam { evaluations, scale, earned, obstacle } = match found {
            Ok(_) => {
                let bot = grader.add(&files, submission, false)?;
                grader.play()?;
                grader.exam(&bot)?
            }
            Err(error) => grader.exam_without_bot(error)?,
        };
        if let Some(Obstacle { reason, .. }) = obstacle {
            bail!("there is no grade, as {reason}; tell the course's staff");
        }
        notes.extend(earned.notes.clone());
        let has_forfeits = earned.tallies().flatten().any(|tally| tally.forfeit_count() > 0);
        Ok(SingleGrade {
            rubric,
            breakdown: Breakdown::of_games(&scale, &earned),
            is_sound: evaluations.first_problem().is_none() && !has_forfeits,
            compiler_output: feedback::compiler_output(&evaluations),
            earned,
            notes,
        })
    }

    fn worth(&self) -> f64 {
        hundredths(self.rubric.played_points())
    }

    /// What else the student should know of the number, in sentences.
    fn remarks(&self) -> String {
        let luck = self.breakdown.interval.map(|[low, high]| {
            format!("With other deals and chances, this bot would most likely earn {low} to {high} (a 95% interval).\n")
        });
        let by_hand = self.rubric.manual.iter().map(|(name, worth)| {
            format!("Your teacher marks {} by hand, for up to {worth} more points.\n", printable(name))
        });
        let remark = Some(&self.rubric.remark)
            .filter(|remark| !remark.is_empty())
            .map(|remark| printable(remark) + "\n");
        let by_rank = (self.rubric.tournament > 0.0).then(|| {
            format!(
                "Its rank in the class's tournament earns up to {} more points.\n",
                hundredths(self.rubric.tournament)
            )
        });
        luck.into_iter().chain(by_rank).chain(by_hand).chain(remark).collect()
    }

    fn reached(&self, line: &GradeLine) -> String {
        let labels = self.rubric.games.iter().map(|game| printable(&game.name));
        joined(labels.zip(&line.reached).map(|(label, reached)| format!("{label} {reached}")), ", ")
    }

    /// The text for `check --rubric`.
    pub fn to_text(&self) -> String {
        let row = |line: &GradeLine| {
            let worth = line.worth.map(|worth| format!("of {worth}")).unwrap_or_default();
            vec![line.name.clone(), decimals(line.points.unwrap_or_default(), 2), worth, self.reached(line)]
        };
        let lines = &self.breakdown.lines;
        let mut text = title(&format!("The grade to expect in {}", self.rubric.title));
        text.extend(self.notes.iter().map(|note| warned(&printable(note))));
        let mark = if self.is_sound { warned } else { failed };
        text.extend(self.earned.troubles.iter().map(|trouble| mark(&printable(trouble))));
        text +=
            &indented(&table(&["part", "points", "", "reached"], &[0, 2, 3], lines.iter().map(row)), "  ");
        text += "\n";
        text.extend(lines.iter().map(|line| format!("  {}: {}.\n", line.name, line.explanation)));
        let total = paint(BOLD, format!("{} of {} points.", self.earned.points, self.worth()));
        format!("{text}\n{total}\n{}", self.remarks())
    }

    /// Gradescope's `results.json`.
    pub fn to_gradescope(&self) -> String {
        let test = |line: &GradeLine| {
            let (score, worth) = (line.points?, line.worth?);
            Some(json!({
                "name": line.name,
                "score": score,
                "max_score": worth,
                "status": if score < worth { "failed" } else { "passed" },
                "output": format!("This is {}: {}.", line.explanation, self.reached(line)),
                "visibility": "visible",
            }))
        };
        let grade = self.earned.points;
        let mut output: String =
            self.earned.troubles.iter().chain(&self.notes).map(|line| printable(line) + "\n").collect();
        output += &self.remarks();
        if grade < self.worth() {
            output += "To see what to improve, run `umatobi check` on your bot.\n";
        }
        let results = json!({
            "score": grade,
            "output": output + &self.compiler_output,
            "output_format": "text",
            "tests": self.breakdown.lines.iter().filter_map(test).collect::<Vec<_>>(),
            "leaderboard": [{ "name": "Grade", "value": grade, "order": "desc" }],
        });
        format!("{results:#}\n")
    }
}
