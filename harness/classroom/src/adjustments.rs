//! `adjustments.csv`: what the teacher decides by hand. It is read at every grading, and never changed
//! once it holds an entry.

use std::collections::HashMap;

use umatobi_system::text::{quoted, unknown};
use umatobi_system::{Error, Result};

use crate::exam::{Adjustment, hundredths};
use crate::exports;
use crate::folder::{ADJUSTMENTS, Class};
use crate::intake::Person;
use crate::roster::Student;
use crate::rubric::{ADJUSTMENT_COLUMNS, Rubric};
use umatobi_system::sheet::{self, Sheet, heading_key, number};

/// The entries by submission, and by the member's id where one is for a single member of a group.
#[derive(Default)]
pub(crate) struct Adjustments {
    entries: HashMap<(String, Option<String>), Adjustment>,
}

impl Adjustments {
    pub fn read(class: &Class, rubric: &Rubric) -> Result<Adjustments> {
        let path = class.file(ADJUSTMENTS);
        if !path.exists() {
            return Ok(Adjustments::default());
        }
        let read = sheet::read_text(&path, None, "").and_then(Sheet::parse);
        read.and_then(|sheet| Adjustments::new(&sheet, class, rubric))
            .map_err(|problem| Error::input(format!("{} {problem}", path.display())))
    }

    /// The error completes a sentence that starts with the file's name.
    fn new(sheet: &Sheet, class: &Class, rubric: &Rubric) -> Result<Adjustments, String> {
        sheet.require_even()?;
        let known =
            || ADJUSTMENT_COLUMNS.into_iter().chain(rubric.manual.iter().map(|(name, _)| name.as_str()));
        let mut columns = HashMap::new();
        for (column, heading) in sheet.headings.iter().enumerate() {
            let is_empty = sheet.body().all(|row| sheet.cell(row, column).is_empty());
            match known().find(|name| heading_key(name) == heading_key(heading)) {
                Some(name) if columns.insert(name, column).is_some() => {
                    return Err(format!("has two columns {}; keep one", quoted(name)));
                }
                None if !is_empty => {
                    return Err(format!("does not fit the rubric: {}", unknown("column", heading, known())));
                }
                _ => {}
            }
        }
        if !sheet.headings.is_empty() && !columns.contains_key("id") && !columns.contains_key("name") {
            return Err("has no column `id` or `name`; start it with a row of headings".into());
        }

        let mut adjustments = Adjustments::default();
        for row in sheet.body() {
            let cell = |name: &str| columns.get(name).map_or("", |&column| sheet.cell(row, column));
            let who = quoted(if cell("name").is_empty() { cell("id") } else { cell("name") });
            let Some(adjustment) =
                read_row(&cell, rubric).map_err(|problem| format!("gives {who} {problem}"))?
            else {
                continue;
            };
            let (student, member) = class
                .roster
                .find(cell("id"), cell("name"))
                .map_err(|problem| format!("has a row that fits {problem}"))?;
            let key = (student.slug.clone(), member.map(|member| member.id));
            if adjustments.entries.insert(key, adjustment).is_some() {
                return Err(format!("has two rows for {who}; keep one"));
            }
        }
        Ok(adjustments)
    }

    /// What holds for a submission, or for one of its people. A member's own entry goes before the group's.
    pub fn of(&self, student: &Student, person: Option<&Person>) -> Adjustment {
        let entry = |id: Option<String>| self.entries.get(&(student.slug.clone(), id)).cloned();
        let shared = entry(None).unwrap_or_default();
        let Some(own) = person.and_then(|person| entry(Some(person.id.clone()))) else { return shared };
        let shared_marks = shared.manual.iter().copied().chain(std::iter::repeat(None));
        Adjustment {
            manual: own.manual.iter().zip(shared_marks).map(|(own, shared)| own.or(shared)).collect(),
            late_penalty: own.late_penalty.or(shared.late_penalty),
            overridden: own.overridden.or(shared.overridden),
            reason: if own.overridden.is_some() || shared.overridden.is_none() {
                own.reason
            } else {
                shared.reason
            },
        }
    }

    pub fn singles_out(&self, student: &Student, member: &Person) -> bool {
        self.entries.contains_key(&(student.slug.clone(), Some(member.id.clone())))
    }

    pub fn has_late_penalty(&self) -> bool {
        self.entries.values().any(|entry| entry.late_penalty.is_some())
    }
}

/// Writes a row for each submission to fill in, unless the teacher has begun. This is done before any bot
/// plays, so that nothing saved during the games can be written over.
pub(crate) fn write_blank(class: &Class, rubric: &Rubric) -> Result<()> {
    let (who, entries) = ADJUSTMENT_COLUMNS.split_at(2);
    let is_blank = |sheet: Sheet| {
        sheet.headings.iter().take(who.len()).eq(who)
            && sheet.body().all(|row| sheet.row(row).len() <= who.len())
    };
    let path = class.file(ADJUSTMENTS);
    if path.exists() && !sheet::read_text(&path, None, "").and_then(Sheet::parse).is_ok_and(is_blank) {
        return Ok(());
    }
    let manual: Vec<&str> = rubric.manual.iter().map(|(name, _)| name.as_str()).collect();
    let header = [who, &manual, entries].concat();
    let row = |student: &Student| {
        let mut cells = vec![student.identity.id.clone(), student.identity.name.clone()];
        cells.resize(header.len(), String::new());
        cells
    };
    exports::write(class, ADJUSTMENTS, &header, class.roster.students.iter().map(row))
}

/// Gives `None` for a row without an entry. The error says what the row gives its student.
fn read_row<'a>(cell: &dyn Fn(&str) -> &'a str, rubric: &Rubric) -> Result<Option<Adjustment>, String> {
    let points = |name: &str, most: f64| match cell(name) {
        "" => Ok(None),
        text => number(text)
            .filter(|&points| points <= most)
            .map(|points| Some(hundredths(points)))
            .ok_or_else(|| {
                format!(
                    "{} under {}; give points from 0 to {most}, with at most two decimals",
                    quoted(text),
                    quoted(name)
                )
            }),
    };
    let adjustment = Adjustment {
        manual: rubric.manual.iter().map(|(name, worth)| points(name, *worth)).collect::<Result<_, _>>()?,
        late_penalty: points("late_penalty", rubric.points)?,
        overridden: points("override", rubric.points)?,
        reason: cell("reason").to_owned(),
    };
    if adjustment.overridden.is_some() && adjustment.reason.is_empty() {
        return Err("an override without a reason; add one under `reason`, for the student to read".into());
    }
    let has_entry = adjustment
        .manual
        .iter()
        .chain([&adjustment.late_penalty, &adjustment.overridden])
        .any(Option::is_some);
    Ok(has_entry.then_some(adjustment))
}
