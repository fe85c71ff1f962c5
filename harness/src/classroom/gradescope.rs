//! Grades one submission into Gradescope's `results.json`.

use std::path::Path;

use serde_json::json;

use super::grading::{Exam, Marker, Marks, Transcript, hundredths};
use super::intake::Submission;
use super::{Rubric, feedback};
use crate::error::{Error, Result};
use crate::report::style::percent;
use crate::runs::Session;
use crate::text::{joined, printable};

/// The grade is the one that the same bot would get in a class.
pub fn results(submission: &Path, rubric: &Rubric, session: Session) -> Result<String> {
    if !submission.exists() {
        return Err(Error::input(format!(
            "{} does not exist; name one student's file, folder or zip",
            submission.display()
        )));
    }
    let (marker, archive) = (Marker::new(rubric)?, session.host.folder()?);
    let Submission { files, found, notes } = Submission::read(submission, &rubric.crates);
    let transcript = match found {
        Ok(_) => {
            let mut exam = Exam::new(rubric, archive.path(), session)?;
            let ticket = exam.enter(&files)?;
            exam.hold().and_then(|_| ticket.transcript())?
        }
        Err(unusable) => Transcript::failed(unusable.reason, String::new()),
    };
    let marks = marker.mark(&transcript);

    let parts =
        Marks::describe_parts().into_iter().enumerate().filter(|&(part, _)| rubric.worths[part] > 0.0);
    let tests = parts.map(|(part, (name, earned_by))| {
        let shares = rubric.events.iter().zip(&marks.labels);
        let shares = shares
            .map(|(event, label)| format!("{} {}", printable(&event.label), percent(label.shares()[part])));
        let (score, worth) = (marks.parts[part], hundredths(rubric.worths[part]));
        json!({
            "name": name,
            "score": score,
            "max_score": worth,
            "status": if score < worth { "failed" } else { "passed" },
            "output": format!("This is {earned_by}: {}.", joined(shares, ", ")),
            "visibility": "visible",
        })
    });
    let troubles = marks.troubles.iter().chain(&notes).map(|line| printable(line) + "\n");
    let advice = if marks.grade < rubric.points {
        "To see what to improve, run `umatobi check` on your bot.\n"
    } else {
        ""
    };
    let results = json!({
        "score": marks.grade,
        "output": troubles.collect::<String>() + advice + &feedback::compiler_output(&transcript),
        "output_format": "text",
        "tests": tests.collect::<Vec<_>>(),
        "leaderboard": [{ "name": "Grade", "value": marks.grade, "order": "desc" }],
    });
    Ok(format!("{results:#}\n"))
}
