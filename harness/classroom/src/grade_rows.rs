//! Everyone's grade, as it is shown to the teacher and kept until the next grading.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use umatobi_results::report::style::{decimals, table};
use umatobi_system::text::{counted, excerpt, joined};
use umatobi_system::{Console, Context, Result, files};

use crate::folder::Class;
use crate::intake::Person;

const STORED: &str = "grades.json";

/// One person's row in the grades.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Grade {
    pub person: Person,
    /// The slug of their submission, and its name if it is a group's.
    pub slug: String,
    pub group: String,
    pub late: bool,
    /// It is `None` while something that is not the student's fault is missing.
    pub points: Option<f64>,
    pub interval: Option<[f64; 2]>,
    /// The points of each part that the games decide, by its key.
    pub parts: BTreeMap<String, f64>,
    pub tournament: Option<f64>,
    /// The rounds that its bot played.
    pub rounds: Option<u32>,
    pub manual: Option<f64>,
    pub late_penalty: f64,
    pub overridden: Option<f64>,
    /// `ok`, `left-out` for a bot that played nothing, `ungraded`, or why the submission is unusable.
    pub status: String,
    /// What went wrong, in one line.
    pub reason: String,
    /// Why the grade is 0, if it is, in words that follow a count of students.
    pub cause_of_zero: Option<String>,
    /// The path of the feedback page, from the class folder.
    pub feedback: String,
}

/// Gives the stored grades, unless they were earned under other terms. Before the first grading there are none.
pub(crate) fn load(class: &Class, terms: &str) -> Option<Vec<Grade>> {
    let Ok(bytes) = std::fs::read(class.private(STORED)) else {
        return (!class.file("grades.csv").exists()).then(Vec::new);
    };
    let (stored_terms, grades): (String, _) = serde_json::from_slice(&bytes).ok()?;
    (stored_terms == terms).then_some(grades)
}

pub(crate) fn save(class: &Class, terms: &str, grades: &[Grade]) -> Result<()> {
    let path = class.private(STORED);
    files::replace(&path, &serde_json::to_vec(&(terms, grades)).or_cannot_write(&path)?)
}

pub(crate) fn to_table(grades: &[Grade]) -> String {
    let row = |grade: &Grade| {
        let points = grade.points.map_or("none".to_owned(), |points| decimals(points, 2));
        let interval =
            grade.interval.map(|[low, high]| format!("{} to {}", decimals(low, 1), decimals(high, 1)));
        vec![
            excerpt(&grade.person.full_name(), 40),
            points,
            interval.unwrap_or_default(),
            excerpt(&grade.reason, 70),
        ]
    };
    let interval = if grades.iter().any(|grade| grade.interval.is_some()) { "95% interval" } else { "" };
    table(&["student", "grade", interval, "what went wrong"], &[0, 3], grades.iter().map(row))
}

/// Counts everyone who has 0, by cause, and everyone who has no grade.
pub(crate) fn warn_of_zeros(grades: &[Grade], console: &dyn Console) {
    let mut causes: BTreeMap<&str, u64> = BTreeMap::new();
    for cause in grades.iter().filter_map(|grade| grade.cause_of_zero.as_deref()) {
        *causes.entry(cause).or_default() += 1;
    }
    if !causes.is_empty() {
        let mut warning = format!(
            "0 is the grade of {}: {}. grades.csv and the feedback give each reason",
            counted(causes.values().sum(), "student"),
            joined(causes.iter().map(|(cause, count)| format!("{count} {cause}")), ", ")
        );
        if grades
            .iter()
            .any(|grade| grade.cause_of_zero.is_some() && !["ok", "left-out"].contains(&&*grade.status))
        {
            warning += ". Look in unusable/, and put any bot that should count under bots/";
        }
        if grades.iter().any(|grade| grade.cause_of_zero.is_some() && grade.status == "ok") {
            warning += ". Games are kept, so if you have since installed something, add --fresh";
        }
        console.warn(&warning);
    }
    if let ungraded @ 1.. = grades.iter().filter(|grade| grade.points.is_none()).count() {
        console.warn(&format!(
            "there is no grade yet for {}, and none is sent back; grades.csv says what each needs",
            counted(ungraded as u64, "student")
        ));
    }
}
