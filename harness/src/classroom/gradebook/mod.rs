//! Fills in the teacher's own export from a course system, and keeps every other cell.

mod columns;
mod links;

use std::collections::HashMap;
use std::path::Path;

use encoding_rs::Encoding;

use self::links::Links;
use super::grades::Grade;
use super::grading::hundredths;
use super::intake::Layout;
use super::sheet::{self, Sheet};
use super::{Class, Rubric, groups};
use crate::error::{Error, Result};
use crate::files;
use crate::runs::Console;
use crate::text::{counted, joined, quoted};

/// The filled-in copy, in the class folder.
pub const FILE: &str = "gradebook-filled.csv";

/// The teacher's export, in which the class's rows and the column for the grades have been found.
pub struct Gradebook {
    sheet: Sheet,
    links: Links,
    column: usize,
    full_marks: Option<f64>,
}

impl Gradebook {
    /// `column` is the heading of the column that takes the grades. The class learns its groups' members
    /// from a Moodle worksheet, and keeps them.
    pub fn read(
        path: &Path,
        column: Option<&str>,
        encoding: Option<&'static Encoding>,
        class: &mut Class,
        rubric: &Rubric,
    ) -> Result<Gradebook> {
        let text = sheet::read_text(path, encoding, ", or add --encoding, as in windows-1252");
        let gradebook = text.and_then(|text| Gradebook::new(Sheet::parse(text)?, column, class, rubric));
        let gradebook = gradebook.map_err(|problem| Error::input(format!("{} {problem}", path.display())))?;
        class.save_roster().map(|()| gradebook)
    }

    fn new(
        sheet: Sheet,
        column: Option<&str>,
        class: &mut Class,
        rubric: &Rubric,
    ) -> Result<Gradebook, String> {
        sheet.require_even()?;
        let links = links::link(&sheet, &mut class.roster)?;
        let mut students: Vec<usize> = links.rows.values().flatten().copied().collect();
        students.sort_unstable();
        let column = columns::grade_column(&sheet, column, &rubric.title, &students)?;
        if column == links.id_column {
            return Err(
                "has its ids in the column that was named for the grades; name another with --column".into(),
            );
        }
        let full_marks =
            columns::full_marks(&sheet, class.roster.layout, links.id_column, column, &students)?;
        Ok(Gradebook { sheet, links, column, full_marks })
    }

    /// The heading of the grades' column, and the full marks that it states.
    pub(super) fn assignment(&self) -> (&str, Option<f64>) {
        (&self.sheet.headings[self.column], self.full_marks)
    }

    /// Writes the copy. Someone who handed nothing in, or has no grade yet, keeps whatever their cell holds.
    pub(super) fn fill(
        self,
        class: &Class,
        rubric: &Rubric,
        grades: &[Grade],
        console: &dyn Console,
    ) -> Result<()> {
        let Gradebook { sheet, links, column, full_marks } = self;
        let scale = full_marks.map_or(1.0, |full| full / rubric.points);
        let decimal_mark = sheet.decimal_mark();
        let mut cells = HashMap::new();
        let mut missing = Vec::new();
        let mut excused = Vec::new();
        let mut replaced = Vec::new();
        for grade in grades {
            let name = grade.person.full_name();
            let Some(points) = grade.points else { continue };
            let Some(rows) = links.rows.get(&(grade.slug.clone(), grade.person.id.clone())) else {
                missing.push(name);
                continue;
            };
            if rows.iter().any(|&row| sheet.cell(row, column).eq_ignore_ascii_case("EX")) {
                excused.push(name);
                continue;
            }
            if rows.iter().any(|&row| !["", "-"].contains(&sheet.cell(row, column))) {
                replaced.push(name);
            }
            let cell = hundredths(points * scale).to_string().replace('.', decimal_mark);
            cells.extend(rows.iter().map(|&row| (row, cell.clone())));
        }
        let filled = counted(cells.len() as u64, "grade");
        let heading = quoted(&sheet.headings[column]);
        let scaled = full_marks.filter(|_| scale != 1.0).map(|full| format!(", scaled to its {full} points"));
        console.note(&format!("Filled in {filled} under {heading}{}.", scaled.unwrap_or_default()));
        if full_marks.is_none() {
            let points = rubric.points;
            console.warn(&format!(
                "the gradebook states no full marks, so these grades are out of the rubric's {points}"
            ));
        }
        let advice =
            format!("; if that is a group, or is named otherwise there, say who it is in {}", groups::FILE);
        for (remark, students, advice) in [
            ("that replaces the earlier grade of", replaced, ""),
            ("the gradebook keeps EX (excused) for", excused, ""),
            ("the gradebook has no row for", missing, &advice),
        ] {
            if !students.is_empty() {
                console.warn(&format!("{remark} {}{advice}", joined(students, ", ")));
            }
        }
        links.warnings.iter().take(5).for_each(|warning| console.warn(warning));
        if class.roster.layout == Layout::Moodle && class.file(FILE).exists() {
            console.warn(
                "Moodle skips a row whose grade has changed since its worksheet was downloaded; if you have uploaded grades \
                 before, download a new worksheet, or tick the box on the upload form that allows updating such records",
            );
        }
        let (copy, formulas) = sheet.filled_copy(column, cells);
        if formulas > 0 {
            console
                .warn(&format!("put a ' before {} that a spreadsheet would run", counted(formulas, "cell")));
        }
        files::replace(&class.file(FILE), &copy)
    }
}
