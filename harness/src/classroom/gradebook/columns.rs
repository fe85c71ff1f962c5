//! Finds the columns that matter in an export. Each error completes a sentence that starts with
//! the file's name.

use std::collections::HashSet;

use super::sheet::Sheet;
use crate::classroom::intake::Layout;
use crate::text::{folded, joined, quoted, unknown};

/// What Moodle calls the grade in some of its languages. `--column` serves the others.
const GRADE_HEADINGS: [&str; 11] = [
    "grade",
    "bewertung",
    "note",
    "nota",
    "calificación",
    "valutazione",
    "cijfer",
    "ocena",
    "оценка",
    "評点",
    "成绩",
];

/// The id in a cell, as it is compared. Moodle puts its word for "Participant" before it.
pub(super) fn id_in(cell: &str, layout: Layout) -> String {
    // A spreadsheet may have taken it for a number.
    let cell = cell.strip_suffix(".0").filter(|_| layout == Layout::Canvas).unwrap_or(cell);
    let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    match layout {
        Layout::Moodle if word.is_empty() => String::new(),
        Layout::Moodle => cell[word.len()..].to_owned(),
        Layout::Canvas | Layout::Plain => folded(cell),
    }
}

/// Compares a heading with a name, ignoring letter case, spacing and Canvas's number for an assignment.
fn heading_is(heading: &str, name: &str) -> bool {
    let plain = |text: &str| folded(&joined(text.split_whitespace(), " "));
    [heading, assignment(heading).unwrap_or_default()].map(plain).contains(&plain(name))
}

/// The title in a heading such as `Title (123)`, which is how Canvas heads an assignment's column.
fn assignment(heading: &str) -> Option<&str> {
    let (title, number) = heading.trim().strip_suffix(')')?.rsplit_once('(')?;
    number.parse::<u64>().ok().map(|_| title.trim())
}

fn columns(sheet: &Sheet, fits: impl Fn(&str) -> bool) -> Vec<usize> {
    (0..sheet.headings.len()).filter(|&column| fits(&sheet.headings[column])).collect()
}

/// Finds the column that holds the most of the class's ids. For Canvas it must be headed `ID`, as its other
/// numbers could match by chance.
pub(super) fn id_column(sheet: &Sheet, layout: Layout, ids: &HashSet<String>) -> Result<usize, String> {
    let may_hold_ids = |heading: &String| layout != Layout::Canvas || heading_is(heading, "ID");
    let candidates: Vec<bool> = sheet.headings.iter().map(may_hold_ids).collect();
    let mut matches = vec![0; candidates.len()];
    for row in sheet.body() {
        for (column, cell) in sheet.row(row).enumerate().take(candidates.len()) {
            matches[column] += u32::from(candidates[column] && ids.contains(&id_in(cell, layout)));
        }
    }
    let wanted = match layout {
        Layout::Canvas => "Canvas's gradebook export, with its header and `ID` column",
        Layout::Moodle => {
            "this assignment's grading worksheet, with its header and cells such as `Participant 123`"
        }
        Layout::Plain => "a file with a header, and a column of the ids in submissions.csv",
    };
    let best = (0..matches.len()).rev().max_by_key(|&column| matches[column]);
    best.filter(|&column| matches[column] > 0).ok_or(format!("holds none of this class's ids; give {wanted}"))
}

/// Finds the column for the grades. `named` is from `--column`, `title` is the rubric's, and `students` are
/// the rows of the class's students.
pub(super) fn grade_column(
    sheet: &Sheet,
    named: Option<&str>,
    title: &str,
    students: &[usize],
) -> Result<usize, String> {
    let mut found = columns(sheet, |heading| heading_is(heading, named.unwrap_or(title)));
    let assignments = columns(sheet, |heading| assignment(heading).is_some());
    if found.is_empty() && named.is_none() {
        found = match assignments[..] {
            [] => columns(sheet, |heading| GRADE_HEADINGS.iter().any(|grade| heading_is(heading, grade))),
            // The only assignment must be this one, unless it has been graded.
            [only] if students.iter().all(|&row| sheet.cell(row, only).is_empty()) => vec![only],
            _ => Vec::new(),
        };
    }
    let headings = |columns: &[usize]| {
        joined(columns.iter().take(20).map(|&column| quoted(&sheet.headings[column])), ", ")
    };
    match (&found[..], named) {
        ([column], _) => Ok(*column),
        ([], Some(name)) => Err(format!(
            "does not fit --column: {}",
            unknown("column", name, sheet.headings.iter().map(String::as_str))
        )),
        ([], None) => {
            let offered = if assignments.is_empty() { columns(sheet, |_| true) } else { assignments };
            Err(format!(
                "has no column {}; say with --column which of these takes the grades: {}",
                quoted(title),
                headings(&offered)
            ))
        }
        _ => Err(format!(
            "has several columns for the grade, {}; name one in full with --column",
            headings(&found)
        )),
    }
}

/// The full marks that the export states. Its labels may be in any language, so positions are used too:
/// Canvas has a row above the first id, and Moodle a column that follows the grade's.
pub(super) fn full_marks(
    sheet: &Sheet,
    layout: Layout,
    id_column: usize,
    column: usize,
    students: &[usize],
) -> Result<Option<f64>, String> {
    if layout == Layout::Moodle
        && sheet.headings.get(column + 1).is_some_and(|next| heading_is(next, "Scale"))
    {
        return Err(
            "is graded on a scale; set the assignment's grade type to Point, and download it again".into()
        );
    }
    let is_labelled = |row: &usize| sheet.row(*row).any(|cell| heading_is(cell, "Points Possible"));
    let mut above = sheet.body().take_while(|&row| sheet.cell(row, id_column).is_empty());
    let points_row = sheet
        .body()
        .find(is_labelled)
        .or_else(|| above.find(|&row| number(sheet.cell(row, column)).is_some()));
    let stated_in =
        |column: usize| students.iter().map(|&row| sheet.cell(row, column)).find(|cell| !cell.is_empty());
    let cell = match (points_row, columns(sheet, |heading| heading_is(heading, "Maximum Grade")).pop()) {
        (Some(row), _) => Some(sheet.cell(row, column)).filter(|cell| !cell.is_empty()),
        (None, Some(maximum)) => stated_in(maximum),
        (None, None) => {
            stated_in(column + 1).filter(|cell| layout == Layout::Moodle && number(cell).is_some())
        }
    };
    let read = |cell| {
        number(cell).filter(|&points| points > 0.0).ok_or_else(|| {
            format!("gives the full marks as {}; make that a plain number above 0, such as 100", quoted(cell))
        })
    };
    cell.map(read).transpose()
}

/// Reads a number with either decimal mark. `1,000` could be one or a thousand, so it gives `None`.
fn number(cell: &str) -> Option<f64> {
    let (whole, fraction) = cell.rsplit_once(['.', ',']).unwrap_or((cell, "0"));
    let digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let whole = whole.replace(['.', ',', ' ', '\u{a0}', '\u{202f}'], "");
    (fraction.len() != 3 && !whole.is_empty() && digits(&whole) && digits(fraction))
        .then(|| format!("{whole}.{fraction}").parse().ok())?
}
