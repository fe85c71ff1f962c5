//! Fills in the teacher's own export from a course system, and keeps every other cell.

mod columns;
mod links;

use std::collections::HashMap;
use std::path::Path;

use encoding_rs::Encoding;
use umatobi_system::text::{counted, joined, quoted};
use umatobi_system::{Console, Error, Result};

use self::links::Links;
use super::exam::hundredths;
use super::intake::Layout;
use super::roster::Student;
use super::{Class, Rubric, groups, outputs};
use crate::grade_rows::Grade;
use umatobi_system::sheet::{self, Sheet};

/// The names of the filled-in copy in the class folder. Blackboard wants the second for a file with tabs.
pub const FILES: [&str; 2] = ["gradebook-filled.csv", "gradebook-filled.xls"];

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

    pub(super) fn heading(&self) -> &str {
        &self.sheet.headings[self.column]
    }

    /// A sheet of the teacher's own need not state any, and is then out of the rubric's points.
    pub(super) fn full_marks(&self, rubric: &Rubric) -> f64 {
        self.full_marks.unwrap_or(rubric.points)
    }

    /// Whether Moodle can take a submission's number for nobody but its own people.
    pub(super) fn is_number_own(&self, student: &Student) -> bool {
        self.links.own_numbers.contains(&student.slug)
    }

    fn rows(&self, grade: &Grade) -> &[usize] {
        self.links.rows.get(&(grade.slug.clone(), grade.person.id.clone())).map_or(&[], Vec::as_slice)
    }

    /// What goes in a person's cell, unless they have no grade yet, have no row, or are excused.
    pub(super) fn score(&self, grade: &Grade, rubric: &Rubric) -> Option<f64> {
        let rows = self.rows(grade);
        if rows.is_empty()
            || rows.iter().any(|&row| self.sheet.cell(row, self.column).eq_ignore_ascii_case("EX"))
        {
            return None;
        }
        Some(hundredths(grade.points? * (self.full_marks(rubric) / rubric.points)))
    }

    /// Writes the copy, and returns its name. Someone who handed nothing in, or has no grade yet, keeps
    /// whatever their cell holds.
    pub(super) fn fill(
        &self,
        class: &Class,
        rubric: &Rubric,
        grades: &[Grade],
        console: &dyn Console,
    ) -> Result<&'static str> {
        let (sheet, column) = (&self.sheet, self.column);
        let decimal_mark = sheet.decimal_mark();
        let mut cells = HashMap::new();
        let mut missing = Vec::new();
        let mut excused = Vec::new();
        let mut replaced = Vec::new();
        for grade in grades.iter().filter(|grade| grade.points.is_some()) {
            let (name, rows) = (grade.person.full_name(), self.rows(grade));
            match self.score(grade, rubric) {
                None if rows.is_empty() => missing.push(name),
                None => excused.push(name),
                Some(score) => {
                    if rows.iter().any(|&row| columns::is_grade(sheet.cell(row, column))) {
                        replaced.push(name);
                    }
                    let cell = score.to_string().replace('.', decimal_mark);
                    cells.extend(rows.iter().map(|&row| (row, cell.clone())));
                }
            }
        }
        let filled = counted(cells.len() as u64, "grade");
        let full_marks = self.full_marks(rubric);
        let scale = if full_marks == rubric.points { "out of" } else { "scaled to its" };
        console.note(&format!(
            "Filled in {filled} under {}, {scale} {full_marks} points.",
            quoted(self.heading())
        ));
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
        for warning in self.links.warnings.iter().take(5) {
            console.warn(warning);
        }
        let file = FILES[usize::from(class.roster.layout == Layout::Blackboard && sheet.has_tabs())];
        if class.roster.layout == Layout::Moodle && class.file(file).exists() {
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
        outputs::write(class, file, &copy).map(|()| file)
    }
}
