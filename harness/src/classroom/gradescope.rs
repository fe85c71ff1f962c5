//! Grades one submission into Gradescope's `results.json`.

use std::path::Path;

use serde_json::json;

use super::grading::{Evaluations, Grader, Marks, hundredths, require_winnable};
use super::intake::Submission;
use super::{Rubric, feedback};
use crate::error::{Error, Result};
use crate::report::style::percent;
use crate::runs::Session;
use crate::text::{joined, printable};

/// The grade is the one that the same bot would get in a class.
pub fn results(submission: &Path, rubric: &Rubric, session: &Session) -> Result<String> {
    if !submission.exists() {
        return Err(Error::input(format!(
            "{} does not exist; name one student's file, folder or zip",
            submission.display()
        )));
    }
    require_winnable(rubric)?;
    let store = session.host.folder()?;
    let Submission { files, found, notes } = Submission::read(submission, &rubric.crates);
    let evaluations = match found {
        Ok(_) => {
            let mut grader = Grader::new(rubric, store.path(), session)?;
            let file = grader.add(&files)?;
            grader.play()?;
            Grader::load(&file)?
        }
        Err(error) => Evaluations::failed(error),
    };
    let marks = Marks::new(rubric, &evaluations);

    let parts =
        Marks::describe_parts().into_iter().enumerate().filter(|&(part, _)| rubric.worths[part] > 0.0);
    let tests = parts.map(|(part, (name, earned_by))| {
        let shares = rubric.games.iter().zip(&marks.shares);
        let shares =
            shares.map(|(setup, shares)| format!("{} {}", printable(&setup.label), percent(shares[part])));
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
        "output": troubles.collect::<String>() + advice + &feedback::compiler_output(&evaluations),
        "output_format": "text",
        "tests": tests.collect::<Vec<_>>(),
        "leaderboard": [{ "name": "Grade", "value": marks.grade, "order": "desc" }],
    });
    Ok(format!("{results:#}\n"))
}
