//! One student's feedback page. It is made from that student's games alone, and never shows
//! the seed.

use askama::Template;

use super::Rubric;
use super::grading::{Evaluations, Marks, hundredths};
use super::roster::Student;
use super::rubric::PANEL;
use crate::error::Result;
use crate::games::Proof;
use crate::report::page::{Shell, ViewerData, render};
use crate::report::style::percent;
use crate::text::{counted, printable, printable_lines};
use crate::tournament::GameRef;

pub(super) const FOLDER: &str = "feedback";
const LONGEST_OUTPUT: usize = 20_000;

#[derive(Template)]
#[template(path = "page/feedback.html", config = "harness/askama.toml")]
struct Page<'a> {
    shell: Shell,
    name: String,
    alias: Option<&'a str>,
    rubric: &'a Rubric,
    grade: f64,
    labels: Vec<String>,
    parts: Vec<Part>,
    troubles: Vec<String>,
    output: String,
    clips: Vec<Clip>,
}

/// One row of the table of the grade's parts.
struct Part {
    name: String,
    earned_by: &'static str,
    /// The share that was earned under each label.
    shares: Vec<String>,
    points: f64,
    worth: f64,
}

/// A game, to be opened at the move that matters.
struct Clip {
    heading: String,
    game: usize,
    ply: usize,
}

/// The path of a student's page, from the class folder.
pub(super) fn path(student: &Student) -> String {
    format!("{FOLDER}/{}.html", student.slug)
}

pub(super) fn page(
    student: &Student,
    alias: Option<&str>,
    rubric: &Rubric,
    evaluations: &Evaluations,
    marks: &Marks,
) -> Result<String> {
    let parts = Marks::describe_parts().into_iter().enumerate().map(|(part, (name, earned_by))| Part {
        name,
        earned_by,
        shares: (marks.tallies.iter().zip(&marks.shares))
            .map(
                |(tally, shares)| {
                    if tally.score().played() > 0 { percent(shares[part]) } else { "–".into() }
                },
            )
            .collect(),
        points: marks.parts[part],
        worth: hundredths(rubric.worths[part]),
    });
    let mut games = ViewerData::new(
        ["your bot"].into_iter().chain(PANEL.map(|agent| agent.name())),
        &rubric.games,
        Proof::THOROUGH,
    );
    let clips = clips(&mut games, rubric, evaluations, marks);
    let retry = evaluations.labels.iter().flatten().find_map(|evaluation| evaluation.first_retry.as_ref());
    let retry = retry.map(|reason| {
        format!("after playing earlier games it {reason}; that cost nothing, as it did not fail in a fresh process")
    });
    render(&Page {
        shell: Shell::showing(printable(&rubric.title), &games)?,
        name: printable(&student.identity.name),
        alias,
        rubric,
        grade: marks.grade,
        labels: rubric.games.iter().map(|setup| printable(&setup.label)).collect(),
        parts: parts.filter(|part| part.worth > 0.0).collect(),
        troubles: marks
            .troubles
            .iter()
            .chain(&retry)
            .chain(&student.notes)
            .map(|line| printable(line))
            .collect(),
        output: compiler_output(evaluations),
        clips,
    })
}

pub(super) fn compiler_output(evaluations: &Evaluations) -> String {
    printable_lines(evaluations.output.trim_end()).chars().take(LONGEST_OUTPUT).collect()
}

/// Forfeits come first. Then come each label's most instructive mistake, each one's second, and so on.
fn clips(games: &mut ViewerData, rubric: &Rubric, evaluations: &Evaluations, marks: &Marks) -> Vec<Clip> {
    let mut clips = Vec::new();
    for ((setup, evaluation), tally) in rubric.games.iter().zip(&evaluations.labels).zip(&marks.tallies) {
        let Ok(evaluation) = evaluation else { continue };
        let mut clip = |what: &str, GameRef { label, pair, number }, place: Option<usize>| {
            let opponent = pair[1] - 1;
            let record = evaluation.games[opponent].get(number.0 as usize).expect("the game was counted");
            Clip {
                heading: printable(&format!("{what} in {}, against {}", setup.label, PANEL[opponent].name())),
                game: games.add(label, number.round(), number.seated(pair), record),
                ply: setup.spec.opening as usize + place.map_or(record.moves.len(), |place| place + 1),
            }
        };
        for forfeits in &tally.forfeits {
            let what = format!("The first of {} ({})", counted(forfeits.count, "forfeit"), forfeits.ending);
            clips.push((0, clip(&what, forfeits.first, None)));
        }
        for (turn, mistake) in (1..).zip(&tally.mistakes.kept) {
            clips.push((turn, clip("A mistake", mistake.game, Some(mistake.place))));
        }
    }
    clips.sort_by_key(|&(turn, _)| turn);
    clips.into_iter().map(|(_, clip)| clip).collect()
}
