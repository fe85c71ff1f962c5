//! Decides which row of a gradebook is whose. A row is linked only if it is known to be that person's. Each
//! error completes a sentence that starts with the file's name.

use std::collections::{HashMap, HashSet};

use umatobi_system::text::{folded, joined, quoted};

use crate::groups::{self, GROUP_HEADINGS};
use crate::intake::{ESCAPED_AMPERSAND, Layout, Person};
use crate::roster::{Roster, Student};
use umatobi_system::sheet::{Sheet, heading_key};

#[derive(Default)]
pub(super) struct Links {
    pub id_column: usize,
    /// The rows of each person, by their submission's slug and their id.
    pub rows: HashMap<(String, String), Vec<usize>>,
    /// The slugs of the Moodle submissions whose number is no other participant's. An older Moodle takes a
    /// group's number in a zip of feedback for a participant's.
    pub own_numbers: HashSet<String>,
    pub warnings: Vec<String>,
}

/// In a Moodle class, this also gives each group the members that the worksheet shows.
pub(super) fn link(sheet: &Sheet, roster: &mut Roster) -> Result<Links, String> {
    match roster.layout {
        Layout::Moodle => moodle(sheet, roster),
        Layout::Brightspace => brightspace(sheet, roster),
        Layout::Canvas if roster.is_anonymous() => Err(
            "cannot be filled in, as the download is anonymous; enter the grades in SpeedGrader, or download again without anonymous marking".into(),
        ),
        _ => by_id(sheet, roster),
    }
}

/// An id as it is compared. Brightspace puts `#` before it, and a spreadsheet may have taken it for a number.
fn id_key(cell: &str) -> String {
    let cell = cell.trim_start_matches('#');
    folded(cell.strip_suffix(".0").filter(|whole| whole.parse::<u64>().is_ok()).unwrap_or(cell))
}

/// A name as it is compared. Course systems drop marks from the names of files, and differ in the words' order.
fn name_key(name: &str) -> Vec<String> {
    let word = |word: &str| word.chars().filter(|c| c.is_alphanumeric()).collect::<String>();
    let name = folded(name).replace(ESCAPED_AMPERSAND, "");
    let mut words: Vec<String> =
        name.split(|c: char| c.is_whitespace() || "_,".contains(c)).map(word).collect();
    words.retain(|word| !word.is_empty());
    words.sort();
    words
}

fn has_heading(sheet: &Sheet, column: usize, headings: &[&str]) -> bool {
    headings.iter().any(|heading| heading_key(heading) == heading_key(&sheet.headings[column]))
}

/// The rows in which each key stands.
fn index<K: Eq + std::hash::Hash>(sheet: &Sheet, key: impl Fn(usize) -> K) -> HashMap<K, Vec<usize>> {
    let mut rows: HashMap<K, Vec<usize>> = HashMap::new();
    for row in sheet.body() {
        rows.entry(key(row)).or_default().push(row);
    }
    rows
}

/// The columns that hold the most of some keys, if any holds one.
fn best_columns(sheet: &Sheet, is_wanted: impl Fn(usize, &str) -> bool) -> Vec<usize> {
    let mut matches = vec![0; sheet.headings.len()];
    for row in sheet.body() {
        for (column, cell) in sheet.row(row).enumerate().filter(|(_, cell)| !cell.is_empty()) {
            matches[column] += u32::from(is_wanted(column, cell));
        }
    }
    let most = matches.iter().copied().max().unwrap_or(0).max(1);
    (0..matches.len()).filter(|&column| matches[column] == most).collect()
}

fn by_id(sheet: &Sheet, roster: &Roster) -> Result<Links, String> {
    let people: Vec<(&Student, Person)> = roster.people().collect();
    let mut ids = HashSet::new();
    if let Some((_, twice)) = people.iter().find(|(_, person)| !ids.insert(id_key(&person.id))) {
        return Err(format!(
            "cannot be filled in, as the id {} belongs to two submissions, letter case aside; rename one in the download, or mend {}",
            quoted(&twice.id),
            groups::FILE
        ));
    }
    // Canvas's other numbers could match by chance.
    let is_canvas = roster.layout == Layout::Canvas;
    let allowed: Vec<bool> =
        (0..sheet.headings.len()).map(|column| !is_canvas || has_heading(sheet, column, &["ID"])).collect();
    let columns = best_columns(sheet, |column, cell| allowed[column] && ids.contains(&id_key(cell)));
    let Some(&id_column) = columns.first() else {
        let wanted = if is_canvas {
            "Canvas's gradebook export, with its header and `ID` column"
        } else {
            "a file with a header, and a column of the ids in submissions.csv"
        };
        return Err(format!("holds none of this class's ids; give {wanted}"));
    };
    let matched =
        |row: usize, column: usize| Some(id_key(sheet.cell(row, column))).filter(|id| ids.contains(id));
    if let Some(&other) =
        columns.iter().find(|&&other| sheet.body().any(|row| matched(row, other) != matched(row, id_column)))
    {
        let [one, other] = [id_column, other].map(|column| quoted(&sheet.headings[column]));
        return Err(format!(
            "could have this class's ids under {one} or under {other}; remove the column that does not"
        ));
    }

    let by_id = index(sheet, |row| id_key(sheet.cell(row, id_column)));
    let mut links = Links { id_column, ..Links::default() };
    for (student, person) in people {
        let Some(rows) = by_id.get(&id_key(&person.id)) else { continue };
        let are_one_person = is_canvas || rows.iter().all(|&row| sheet.row(row).eq(sheet.row(rows[0])));
        if !are_one_person && !has_heading(sheet, id_column, &GROUP_HEADINGS) {
            return Err(format!(
                "has several rows for {}, who may be different people; name the submissions by a column that tells them apart, \
                 or list each one's id in {}",
                quoted(&person.id),
                groups::FILE
            ));
        }
        let letters = |name: &str| folded(name).chars().filter(char::is_ascii_alphabetic).collect::<String>();
        // The last and the first name may have a column each.
        let name = joined(sheet.row(rows[0]).take(id_column.max(1)), ", ");
        if is_canvas && !student.is_group() && letters(&name) != letters(&person.name) {
            links.warnings.push(format!(
                "{} was handed in by {}, who alone gets its grade; if it is a group's, put Canvas's export of the groups in the class folder as {}",
                quoted(&person.name),
                quoted(&name),
                groups::FILE
            ));
        }
        links.rows.insert((student.slug.clone(), person.id), rows.clone());
    }
    Ok(links)
}

/// A download's number is a participant's or a group's, and the two can be equal. So the name decides which.
fn moodle(sheet: &Sheet, roster: &mut Roster) -> Result<Links, String> {
    let split = |cell: &'_ str| cell.trim_end_matches(|c: char| c.is_ascii_digit()).len();
    let is_identifier =
        |_, cell: &str| (1..cell.len()).contains(&split(cell)) && cell.starts_with(char::is_alphabetic);
    let id_column = best_columns(sheet, is_identifier).first().copied().ok_or(
        "holds none of this class's ids; give this assignment's grading worksheet, with its header and cells such as `Participant 123`",
    )?;
    let number = |row: usize| &sheet.cell(row, id_column)[split(sheet.cell(row, id_column))..];
    let by_number = index(sheet, number);
    let names: HashSet<Vec<String>> =
        roster.students.iter().map(|student| name_key(&student.identity.name)).collect();
    let name_column = best_columns(sheet, |_, cell| names.contains(&name_key(cell))).last().copied();
    let named = |row: usize| name_column.map(|column| sheet.cell(row, column)).unwrap_or_default();
    let by_name = index(sheet, |row| name_key(named(row)));

    // Under blind marking, a download has the identifier's own word for a name.
    let is_own_row = |student: &Student, row: usize| {
        let word = &sheet.cell(row, id_column)[..split(sheet.cell(row, id_column))];
        [named(row), word]
            .iter()
            .any(|name| name_key(name).concat() == name_key(&student.identity.name).concat())
    };
    let own_rows = |student: &Student| by_number.get(&*student.identity.id);
    let fits_by_number =
        |student: &Student| own_rows(student).is_some_and(|rows| is_own_row(student, rows[0]));
    let group_column = name_column.filter(|&column| {
        has_heading(sheet, column, &GROUP_HEADINGS)
            || column != id_column + 1 && !roster.students.iter().any(fits_by_number)
    });

    let mut links = Links { id_column, ..Links::default() };
    for student in &mut roster.students {
        student.worksheet_members.clear();
        if !student.listed_members.is_empty() {
            // The teacher has said who they are.
        } else if group_column.is_some() {
            let rows = by_name.get(&name_key(&student.identity.name)).map_or(&[][..], Vec::as_slice);
            if rows.iter().any(|&row| named(row) != named(rows[0])) {
                return Err(format!(
                    "has several groups named like {}; rename one in Moodle, and download both again",
                    quoted(&student.identity.name)
                ));
            }
            let has_names = has_names(sheet, id_column + 1) && group_column != Some(id_column + 1);
            let member = |&row: &usize| Person {
                id: number(row).into(),
                name: sheet.cell(row, id_column + usize::from(has_names)).into(),
            };
            student.worksheet_members = rows.iter().map(member).collect();
            if rows.is_empty() {
                continue;
            }
        } else if let Some(rows) = own_rows(student).filter(|_| !fits_by_number(student)) {
            return Err(format!(
                "does not show that {} is {}, and a group's number could be the same; give this assignment's whole worksheet, \
                 with its column of full names or of groups, and correct a name that has changed",
                quoted(sheet.cell(rows[0], id_column)),
                quoted(&student.identity.name)
            ));
        }
        let id = &student.identity.id;
        let is_own = student.people().iter().any(|person| person.id == *id) || !by_number.contains_key(&**id);
        if is_own && id.parse::<u64>().is_ok() {
            links.own_numbers.insert(student.slug.clone());
        }
        for person in student.people() {
            links.rows.extend(
                by_number.get(&*person.id).map(|rows| ((student.slug.clone(), person.id), rows.clone())),
            );
        }
    }
    require_some(require_one_each(links, sheet, id_column)?, "give this assignment's grading worksheet")
}

/// Under blind marking the status follows the identifier, and that is the same in many rows.
fn has_names(sheet: &Sheet, column: usize) -> bool {
    column < sheet.headings.len()
        && 2 * index(sheet, |row| sheet.cell(row, column)).len() > sheet.body().len()
}

/// Only names link a Brightspace download to its gradebook.
fn brightspace(sheet: &Sheet, roster: &Roster) -> Result<Links, String> {
    let column =
        |heading: &str| (0..sheet.headings.len()).find(|&column| has_heading(sheet, column, &[heading]));
    let id_columns: Vec<usize> = ["OrgDefinedId", "Username"].into_iter().filter_map(column).collect();
    let (Some(&id_column), Some(first), Some(last)) =
        (id_columns.first(), column("First Name"), column("Last Name"))
    else {
        return Err("needs the columns `First Name`, `Last Name`, and `OrgDefinedId` or `Username`; tick those when you export the grades".into());
    };
    let by_name =
        index(sheet, |row| name_key(&format!("{} {}", sheet.cell(row, first), sheet.cell(row, last))));
    let by_id: Vec<_> =
        id_columns.iter().map(|&column| index(sheet, |row| id_key(sheet.cell(row, column)))).collect();
    let mut links = Links { id_column, ..Links::default() };
    for (student, person) in roster.people() {
        let rows = if student.is_group() {
            by_id.iter().find_map(|rows| rows.get(&id_key(&person.id)))
        } else {
            by_name.get(&name_key(&person.name))
        };
        if rows.is_some_and(|rows| rows.len() > 1) {
            return Err(format!(
                "has several students called {}, and a download does not say which handed in; write {} in the class folder, \
                 with the headings `group,id` and a row such as `{},USERNAME` for each of their submissions",
                quoted(&person.name),
                groups::FILE,
                student.identity.id
            ));
        }
        links.rows.extend(rows.map(|rows| ((student.slug.clone(), person.id), rows.clone())));
    }
    require_some(require_one_each(links, sheet, id_column)?, "give this course's export of grades")
}

fn require_one_each(links: Links, sheet: &Sheet, id_column: usize) -> Result<Links, String> {
    let mut rows: Vec<usize> = links.rows.values().flatten().copied().collect();
    rows.sort_unstable();
    match rows.windows(2).find(|pair| pair[0] == pair[1]) {
        None => Ok(links),
        Some(pair) => Err(format!(
            "has one row, {}, that two submissions of the same name would fill; say in {} who is behind each, or import only one",
            quoted(sheet.cell(pair[0], id_column)),
            groups::FILE
        )),
    }
}

fn require_some(links: Links, remedy: &str) -> Result<Links, String> {
    if links.rows.is_empty() {
        Err(format!("holds none of this class's students; {remedy}"))
    } else {
        Ok(links)
    }
}
