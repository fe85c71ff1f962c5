//! Fills in the teacher's own export from Canvas or Moodle, and keeps every other cell.

mod columns;
mod sheet;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use encoding_rs::Encoding;

use self::sheet::Sheet;
use super::grading::hundredths;
use super::sheets::Grade;
use super::{Class, Rubric};
use crate::error::{Error, Result};
use crate::files;
use crate::runs::Console;
use crate::text::{counted, folded, joined, quoted};

/// The filled-in copy, in the class folder.
pub const FILE: &str = "gradebook-filled.csv";

/// The teacher's export, in which the class's rows and the column for the grades have been found.
pub struct Gradebook {
    sheet: Sheet,
    /// The rows that belong to each student, by the student's id.
    rows: HashMap<String, Vec<usize>>,
    column: usize,
    full_marks: Option<f64>,
}

impl Gradebook {
    /// `column` is the heading of the column that takes the grades.
    pub fn read(
        path: &Path,
        column: Option<&str>,
        encoding: Option<&'static Encoding>,
        class: &Class,
        rubric: &Rubric,
    ) -> Result<Gradebook> {
        let gradebook = sheet::read_text(path, encoding)
            .and_then(|text| Gradebook::new(Sheet::parse(text)?, column, class, rubric));
        gradebook.map_err(|problem| Error::input(format!("{} {problem}", path.display())))
    }

    fn new(sheet: Sheet, column: Option<&str>, class: &Class, rubric: &Rubric) -> Result<Gradebook, String> {
        let layout = class.roster.layout;
        let ids: HashSet<String> =
            class.roster.students.iter().map(|student| folded(&student.identity.id)).collect();
        if ids.len() < class.roster.students.len() {
            return Err("cannot be filled in, as two students' ids differ only in letter case; \
                        rename one in the download"
                .into());
        }
        let id_column = columns::id_column(&sheet, layout, &ids)?;
        let mut rows: HashMap<String, Vec<usize>> = HashMap::new();
        let mut students = Vec::new();
        for row in sheet.body() {
            if sheet.row(row).len() > sheet.headings.len() {
                return Err(format!(
                    "has more cells than headings in the row of {}; \
                     put quotes round any cell that holds the separator",
                    quoted(sheet.cell(row, 0))
                ));
            }
            let id = columns::id_in(sheet.cell(row, id_column), layout);
            if ids.contains(&id) {
                rows.entry(id).or_default().push(row);
                students.push(row);
            }
        }
        let column = columns::grade_column(&sheet, column, &rubric.title, &students)?;
        if column == id_column {
            return Err(
                "has its ids in the column that was named for the grades; name another with --column".into(),
            );
        }
        let full_marks = columns::full_marks(&sheet, layout, id_column, column, &students)?;
        Ok(Gradebook { sheet, rows, column, full_marks })
    }

    /// Writes the copy. Someone who handed nothing in keeps whatever their cell holds.
    pub(super) fn fill(
        self,
        class: &Class,
        rubric: &Rubric,
        grades: &[Grade],
        console: &dyn Console,
    ) -> Result<()> {
        let Gradebook { sheet, rows, column, full_marks } = self;
        let scale = full_marks.map_or(1.0, |full| full / rubric.points);
        let decimal_mark = sheet.decimal_mark();
        let mut cells = HashMap::new();
        let mut missing = Vec::new();
        let mut excused = Vec::new();
        let mut replaced = Vec::new();
        for grade in grades {
            let Some(rows) = rows.get(&folded(&grade.student.identity.id)) else {
                missing.push(grade.name());
                continue;
            };
            if rows.iter().any(|&row| sheet.cell(row, column).eq_ignore_ascii_case("EX")) {
                excused.push(grade.name());
                continue;
            }
            if rows.iter().any(|&row| !["", "-"].contains(&sheet.cell(row, column))) {
                replaced.push(grade.name());
            }
            let cell = hundredths(grade.points * scale).to_string().replace('.', decimal_mark);
            cells.extend(rows.iter().map(|&row| (row, cell.clone())));
        }
        let filled = counted((grades.len() - missing.len() - excused.len()) as u64, "grade");
        let heading = quoted(&sheet.headings[column]);
        let scaled = full_marks.filter(|_| scale != 1.0).map(|full| format!(", scaled to its {full} points"));
        console.note(&format!("Filled in {filled} under {heading}{}.", scaled.unwrap_or_default()));
        if full_marks.is_none() {
            let points = rubric.points;
            console.warn(&format!(
                "the gradebook states no full marks, so these grades are out of the rubric's {points}"
            ));
        }
        for (remark, students) in [
            ("that replaces the earlier grade of", replaced),
            ("the gradebook keeps EX (excused) for", excused),
            ("the gradebook has no row for", missing),
        ] {
            if !students.is_empty() {
                console.warn(&format!("{remark} {}", joined(students, ", ")));
            }
        }
        let (copy, formulas) = sheet.filled_copy(column, cells);
        if formulas > 0 {
            console
                .warn(&format!("put a ' before {} that a spreadsheet would run", counted(formulas, "cell")));
        }
        files::replace(&class.file(FILE), &copy)
    }
}
