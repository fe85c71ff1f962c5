//! One student's feedback page. It is made from that student's transcript alone, and never shows
//! the seed.

use askama::Template;

use super::Rubric;
use super::grading::{Game, Marks, Transcript, hundredths};
use super::roster::Student;
use super::rubric::PANEL;
use crate::error::Result;
use crate::report::page::{Footage, Shell, render};
use crate::report::style::percent;
use crate::text::{counted, printable, printable_lines};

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

struct Part {
    name: String,
    earned_by: &'static str,
    /// By label.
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

/// From the class folder.
pub(super) fn path(student: &Student) -> String {
    format!("{FOLDER}/{}.html", student.slug)
}

pub(super) fn page(
    student: &Student,
    alias: Option<&str>,
    rubric: &Rubric,
    transcript: &Transcript,
    marks: &Marks,
) -> Result<String> {
    let parts = Marks::describe_parts().into_iter().enumerate().map(|(part, (name, earned_by))| Part {
        name,
        earned_by,
        shares: marks
            .labels
            .iter()
            .map(|label| if label.games > 0 { percent(label.shares()[part]) } else { "–".into() })
            .collect(),
        points: marks.parts[part],
        worth: hundredths(rubric.worths[part]),
    });
    let mut footage = Footage::new(["your bot"].into_iter().chain(PANEL.map(|agent| agent.name())));
    let clips = clips(&mut footage, rubric, transcript, marks);
    render(&Page {
        shell: Shell::showing(printable(&rubric.title), &footage)?,
        name: printable(&student.identity.name),
        alias,
        rubric,
        grade: marks.grade,
        labels: rubric.events.iter().map(|event| printable(&event.label)).collect(),
        parts: parts.filter(|part| part.worth > 0.0).collect(),
        troubles: marks.troubles.iter().chain(&student.notes).map(|line| printable(line)).collect(),
        output: compiler_output(transcript),
        clips,
    })
}

pub(super) fn compiler_output(transcript: &Transcript) -> String {
    printable_lines(transcript.output.trim_end()).chars().take(LONGEST_OUTPUT).collect()
}

/// Forfeits first; then each label's most instructive mistake, each one's second, and so on.
fn clips(footage: &mut Footage, rubric: &Rubric, transcript: &Transcript, marks: &Marks) -> Vec<Clip> {
    let mut clips = Vec::new();
    for ((event, sitting), marks) in rubric.events.iter().zip(&transcript.labels).zip(&marks.labels) {
        let Ok(sitting) = sitting else { continue };
        let (games, mut camera) = (sitting.games().collect::<Vec<_>>(), footage.camera(event));
        let mut clip = |what: String, (opponent, number): Game, place: Option<usize>| {
            let record = games[opponent].iter().nth(number.0 as usize).expect("it was marked");
            Clip {
                heading: printable(&format!("{what} in {}, against {}", event.label, PANEL[opponent].name())),
                game: camera.film(footage, number.round(), number.seated([0, 1 + opponent]), record),
                ply: event.spec.opening() as usize + place.map_or(record.moves.len(), |place| place + 1),
            }
        };
        for &(ending, count, game, _) in &marks.forfeits {
            clips.push((
                0,
                clip(format!("The first of {} ({ending})", counted(count, "forfeit")), game, None),
            ));
        }
        for (turn, &(lesson, game)) in (1..).zip(marks.lessons.iter()) {
            clips.push((turn, clip("A mistake".to_owned(), game, Some(lesson.place))));
        }
    }
    clips.sort_by_key(|&(turn, _)| turn);
    clips.into_iter().map(|(_, clip)| clip).collect()
}
