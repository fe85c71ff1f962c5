//! The tables that a class folder has for a spreadsheet.

use umatobi_results::report::{BYTE_ORDER_MARK, Csv};
use umatobi_system::Result;
use umatobi_system::text::{inert, printable};

use crate::grade_rows::Grade;
use crate::rubric::{Measure, TOURNAMENT_PART};
use crate::{Class, intake, outputs};

pub(crate) fn write(
    class: &Class,
    name: &str,
    header: &[&str],
    rows: impl Iterator<Item = Vec<String>>,
) -> Result<()> {
    let mut csv = Csv::new(header.iter().map(|heading| inert(heading).into_owned()));
    for row in rows {
        csv.row(row.iter().map(|cell| inert(&printable(cell)).into_owned()));
    }
    outputs::write(class, name, (BYTE_ORDER_MARK.to_owned() + &csv.into_text()).as_bytes())
}

pub(crate) fn write_submissions(class: &Class) -> Result<()> {
    let rows = class.roster.students.iter().map(|student| {
        let (status, reason, folder) = match class.lack(student) {
            Some(lack) => {
                (intake::status(&lack).to_owned(), lack.reason, format!("unusable/{}", student.slug))
            }
            None => ("ok".to_owned(), String::new(), student.bot_path()),
        };
        let identity = student.identity.clone();
        let (bot, language, notes) =
            (student.bot.clone(), student.language.clone(), student.notes.join("; "));
        vec![
            identity.id,
            identity.name,
            status,
            reason,
            bot,
            language,
            identity.late.to_string(),
            folder,
            notes,
        ]
    });
    let header = ["id", "name", "status", "reason", "bot", "language", "late", "folder", "notes"];
    write(class, "submissions.csv", &header, rows)
}

pub(crate) fn write_grades(class: &Class, grades: &[Grade]) -> Result<()> {
    let parts = Measure::ALL.into_iter().filter(|&measure| measure != Measure::Strength).map(Measure::key);
    let header: Vec<&str> = (["id", "name", "grade", "status"].into_iter().chain(parts))
        .chain([
            "late",
            "feedback",
            "reason",
            "strength",
            "manual",
            "late_penalty",
            "override",
            "low",
            "high",
            "group",
            TOURNAMENT_PART,
            "rounds",
        ])
        .collect();
    let row = |grade: &Grade| header.iter().map(|column| cell(grade, column)).collect();
    write(class, "grades.csv", &header, grades.iter().map(row))
}

fn cell(grade: &Grade, column: &str) -> String {
    let number = match column {
        "id" => return grade.person.id.clone(),
        "name" => return grade.person.name.clone(),
        "status" => return grade.status.clone(),
        "late" => return grade.late.to_string(),
        "feedback" => return grade.feedback.clone(),
        "reason" => return grade.reason.clone(),
        "group" => return grade.group.clone(),
        "grade" => grade.points,
        "manual" => grade.manual,
        TOURNAMENT_PART => grade.tournament,
        "rounds" => grade.rounds.map(f64::from),
        "late_penalty" => Some(grade.late_penalty),
        "override" => grade.overridden,
        "low" => grade.interval.map(|[low, _]| low),
        "high" => grade.interval.map(|[_, high]| high),
        part => Some(grade.parts.get(part).copied().unwrap_or_default()),
    };
    number.map(|number| number.to_string()).unwrap_or_default()
}
