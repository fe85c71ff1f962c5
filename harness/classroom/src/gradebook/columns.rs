//! Finds the column for the grades in an export, and its full marks. Each error completes a sentence that starts with
//! the file's name.

use umatobi_system::text::{joined, quoted, unknown};

use crate::intake::Layout;
use umatobi_system::sheet::{Sheet, heading_key, number};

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

/// Compares a heading with a name, ignoring letter case, spacing, and what a course system adds to a title.
fn heading_is(heading: &str, name: &str) -> bool {
    let title = assignment(heading).map(|(title, _)| title);
    [heading].into_iter().chain(title).any(|text| heading_key(text) == heading_key(name))
}

/// Splits the heading of an assignment's column into its title, and whatever it says of the full marks.
fn assignment(heading: &str) -> Option<(&str, Option<&str>)> {
    let heading = heading.trim();
    let is_id = |text: &str| text.trim().parse::<u64>().is_ok();
    // `Title (123)`
    let canvas = || {
        heading
            .strip_suffix(')')?
            .rsplit_once('(')
            .filter(|(_, id)| is_id(id))
            .map(|(title, _)| (title, None))
    };
    // `Title [Total Pts: 10 Score] |4321`
    let blackboard = || {
        let (start, _) = heading.rsplit_once('|').filter(|(_, id)| is_id(id))?;
        let (title, terms) = start.trim_end().strip_suffix(']')?.rsplit_once('[')?;
        Some((title, Some(terms.split_once(':')?.1.trim().trim_end_matches(" Score"))))
    };
    // `Title Points Grade <Numeric MaxPoints:10 Weight:5>`
    let brightspace = || {
        let (title, terms) = heading
            .rsplit_once(" Points Grade")
            .filter(|(_, terms)| terms.is_empty() || terms.ends_with('>'))?;
        Some((title, terms.split_once("MaxPoints:").and_then(|(_, rest)| rest.split([' ', '>']).next())))
    };
    canvas().or_else(blackboard).or_else(brightspace).map(|(title, marks)| (title.trim(), marks))
}

/// Blackboard puts words in the cell of someone who has begun or handed in, and has no grade.
pub(super) fn is_grade(cell: &str) -> bool {
    !["", "-", "needs grading", "in progress"].contains(&&*cell.to_lowercase())
}

fn columns(sheet: &Sheet, fits: impl Fn(&str) -> bool) -> Vec<usize> {
    (0..sheet.headings.len()).filter(|&column| fits(&sheet.headings[column])).collect()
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
            [only] if !students.iter().any(|&row| is_grade(sheet.cell(row, only))) => vec![only],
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
/// Canvas has a row above the first id, and Moodle a column that follows the grade's. Others have it in the heading.
/// Only a sheet of the teacher's own may state none.
pub(super) fn full_marks(
    sheet: &Sheet,
    layout: Layout,
    id_column: usize,
    column: usize,
    students: &[usize],
) -> Result<Option<f64>, String> {
    let is_labelled = |row: &usize| sheet.row(*row).any(|cell| heading_is(cell, "Points Possible"));
    let mut above = sheet.body().take_while(|&row| sheet.cell(row, id_column).is_empty());
    let points_row = sheet
        .body()
        .find(is_labelled)
        .or_else(|| above.find(|&row| number(sheet.cell(row, column)).is_some()));
    let stated_in =
        |column: usize| students.iter().map(|&row| sheet.cell(row, column)).find(|cell| !cell.is_empty());
    let in_heading = assignment(&sheet.headings[column]).and_then(|(_, marks)| marks);
    let cell = match (points_row, columns(sheet, |heading| heading_is(heading, "Maximum Grade")).pop()) {
        _ if in_heading.is_some() => in_heading,
        (Some(row), _) => Some(sheet.cell(row, column)).filter(|cell| !cell.is_empty()),
        (None, Some(maximum)) => stated_in(maximum),
        (None, None) => {
            stated_in(column + 1).filter(|cell| layout == Layout::Moodle && number(cell).is_some())
        }
    };
    if cell.is_none() && layout == Layout::Moodle {
        return Err("states no full marks beside the grade, as when an assignment is graded on a scale; set its grade \
                    type to Point, and give the whole worksheet"
            .into());
    }
    if cell.is_none() && (layout == Layout::Canvas || assignment(&sheet.headings[column]).is_some()) {
        return Err(format!(
            "states no full marks for {}, so the grades cannot be scaled to them; give the assignment its points and \
             export it again, or in a sheet of your own add a row `Points Possible`",
            quoted(&sheet.headings[column])
        ));
    }
    let read = |cell| {
        number(cell).filter(|&points| points > 0.0).ok_or_else(|| {
            format!("gives the full marks as {}; have the column take a score, with a plain number above 0 such as 100 for its full marks", quoted(cell))
        })
    };
    cell.map(read).transpose()
}
