//! Who takes part in a ladder, from a gradebook's export or a list of the teacher's own.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use umatobi_game::{GameSpec, MOST_BOTS, Seed};
use umatobi_system::digest::file_name;
use umatobi_system::sheet::{Sheet, read_text};
use umatobi_system::text::{folded, joined, listed, quoted};
use umatobi_system::{Console, Context, Error, Result, Session, bail, files};

use crate::folder::SERVED;
use crate::groups::GROUP_HEADINGS;
use crate::intake::{Layout, Person, Submitter};
use crate::roster::{Roster, Student};
use crate::term::{Deadline, Term};
use crate::{Class, aliases, class_file};

const FILE: &str = "enrolment.json";
/// What course systems call a column that tells students apart, from the best.
const ID_HEADINGS: [&str; 9] = [
    "id",
    "identifier",
    "username",
    "orgdefinedid",
    "student id",
    "id number",
    "sid",
    "email address",
    "email",
];
/// A rubric's panel has at most so many, and they may play on the ladder too.
const MOST_STAFF_BOTS: usize = 20;

pub struct Enrolment(Roster);

/// A student or a group, with one bot.
pub struct Team {
    pub id: String,
    pub name: String,
    /// The name of its folder of uploads.
    pub slug: String,
    pub alias: String,
    pub members: Vec<Person>,
    pub is_group: bool,
}

/// Opens a class folder. A new one gets a rubric for these games.
pub fn open_class(path: &Path, games: &[GameSpec], session: &Session) -> Result<Class> {
    let empty = Roster { layout: Layout::Plain, alias_seed: Some(Seed::draw()?), students: Vec::new() };
    let class = Class::open_or_create(path, empty)?;
    class_file::ensure_rubric(&class, games, &|| Ok(session.clone()), session.console)?;
    Ok(class)
}

impl Enrolment {
    /// There is none unless the class has been served.
    pub fn of(class: &Class) -> Result<Option<Enrolment>> {
        let path = class.private(FILE);
        path.exists().then(|| Roster::read(&path).map(Enrolment)).transpose()
    }

    /// Takes the class from a roster file. Those who were enrolled before keep their folders and aliases.
    pub fn update(class: &Class, file: &Path, console: &dyn Console) -> Result<Enrolment> {
        let people = read_text(file, None, "").and_then(Sheet::parse).and_then(|sheet| read_people(&sheet));
        let teams = people
            .and_then(teams)
            .map_err(|problem| Error::input(format!("{} {problem}", file.display())))?;
        if teams.len() + MOST_STAFF_BOTS > MOST_BOTS {
            bail!(
                "{} is past the limit of 1,980 students or groups; serve one section at a time",
                file.display()
            );
        }
        let mut roster = match Enrolment::of(class)? {
            Some(Enrolment(roster)) => roster,
            None => {
                class.hide(&SERVED)?;
                Roster { layout: Layout::Plain, alias_seed: Some(Seed::draw()?), students: Vec::new() }
            }
        };
        let mut earlier: HashMap<_, _> =
            roster.students.drain(..).map(|team| (folded(&team.identity.id), team)).collect();
        for identity in teams {
            // A folder goes by the id alone, so that whoever drops out and returns finds their uploads.
            let new = || Student { slug: file_name(&folded(&identity.id)), ..Student::default() };
            let known = earlier.remove(&folded(&identity.id)).unwrap_or_else(new);
            roster.students.push(Student { identity, ..known });
        }
        if !earlier.is_empty() {
            let mut gone: Vec<String> = earlier.values().map(Student::full_name).collect();
            gone.sort();
            console.warn(&format!(
                "the roster no longer has {}, whose uploads are kept but do not play",
                listed(gone)
            ));
        }
        roster.students.sort_by_cached_key(|team| (folded(&team.identity.name), team.identity.id.clone()));
        aliases::name_bots(&mut roster);
        let path = class.private(FILE);
        files::replace_durably(&path, &serde_json::to_vec_pretty(&roster).or_cannot_write(&path)?)?;
        Ok(Enrolment(roster))
    }

    pub fn teams(&self) -> Vec<Team> {
        let team = |student: &Student| Team {
            id: student.identity.id.clone(),
            name: student.identity.name.clone(),
            slug: student.slug.clone(),
            alias: student.bot.clone(),
            members: student.people(),
            is_group: student.is_group(),
        };
        self.0.students.iter().map(team).collect()
    }

    /// Each team's deadline. A group has the latest of its members' extensions. The error is about an extension that
    /// fits nobody, and so is left out.
    pub fn deadlines(&self, term: &Term) -> (Vec<Option<Deadline>>, Result<()>) {
        let (mut extended, mut outcome) = (HashMap::new(), Ok(()));
        for extension in &term.extensions {
            let team = match self.0.find_typed(&extension.whose) {
                Ok(team) => team,
                Err(error) => {
                    outcome = Err(Error::input(format!("{error}\n --> {}", extension.location)));
                    continue;
                }
            };
            let latest = extended.entry(&team.slug).or_insert(extension.deadline);
            *latest = extension.deadline.max(*latest);
        }
        let deadline = |team: &Student| extended.get(&team.slug).copied().or(term.deadline);
        (self.0.students.iter().map(deadline).collect(), outcome)
    }
}

/// Gives each person with their group, which may be empty. The error completes a sentence that starts with the
/// file's name.
fn read_people(sheet: &Sheet) -> Result<Vec<(Person, String)>, String> {
    sheet.require_even()?;
    let whole = sheet.column(&["name", "student", "full name"]).map(|column| vec![column]);
    let parts = [["first name", "firstname", "given name"], ["last name", "lastname", "surname"]];
    let name_columns = whole.or_else(|| parts.iter().map(|headings| sheet.column(headings)).collect());
    let id_columns: Vec<usize> = ID_HEADINGS.iter().filter_map(|heading| sheet.column(&[heading])).collect();
    let (Some(name_columns), false) = (name_columns, id_columns.is_empty()) else {
        return Err("needs the headings `id` and `name`, and `group` if there are groups; or give a gradebook's export".into());
    };
    let name =
        |row| joined(name_columns.iter().map(|&column| sheet.cell(row, column)), " ").trim().to_owned();
    // Canvas has rows of its own above the students, which have no id.
    let is_canvas = sheet.column(&["student"]).is_some() && sheet.column(&["section"]).is_some();
    let rows = sheet.body().skip_while(|&row| is_canvas && sheet.cell(row, id_columns[0]).is_empty());
    // A row without a letter or a digit is a rule or a fence round a pasted table.
    let rows = rows.filter(|&row| sheet.row(row).any(|cell| cell.contains(char::is_alphanumeric)));
    let rows: Vec<usize> = rows.filter(|&row| !name(row).eq_ignore_ascii_case("Points Possible")).collect();
    let without_id = |column: usize| rows.iter().find(|&&row| sheet.cell(row, column).is_empty());
    let id_column =
        id_columns.iter().copied().find(|&column| without_id(column).is_none()).unwrap_or(id_columns[0]);
    if let Some(&row) = without_id(id_column) {
        return Err(format!("has no id for {}; add it", quoted(&name(row))));
    }

    let group_column = sheet.column(&GROUP_HEADINGS);
    let mut seen = HashMap::new();
    let mut people = Vec::new();
    for &row in &rows {
        // Brightspace puts `#` before an id.
        let id = sheet.cell(row, id_column).trim_start_matches('#').to_owned();
        let name = Some(name(row)).filter(|name| !name.is_empty()).unwrap_or(id.clone());
        let group = group_column.map_or("", |column| sheet.cell(row, column)).to_owned();
        let entry = (Person { id, name }, group);
        // A student who is in two sections has two rows.
        match seen.insert(folded(&entry.0.id), entry.clone()) {
            None => people.push(entry),
            Some(earlier) if earlier == entry => {}
            Some(_) => {
                return Err(format!("has two different rows with the id {}; keep one", quoted(&entry.0.id)));
            }
        }
    }
    if people.is_empty() {
        Err("has no students; add a row for each below the headings".into())
    } else {
        Ok(people)
    }
}

fn teams(people: Vec<(Person, String)>) -> Result<Vec<Submitter>, String> {
    let alone: HashSet<String> =
        people.iter().filter(|(_, group)| group.is_empty()).map(|(person, _)| folded(&person.id)).collect();
    let mut teams: HashMap<String, Submitter> = HashMap::new();
    for (person, group) in people {
        if group.is_empty() {
            teams.insert(folded(&person.id), Submitter::new(&person.id, &person.name));
        } else if alone.contains(&folded(&group)) {
            return Err(format!("has {} as a group and as a student's id; rename the group", quoted(&group)));
        } else {
            teams
                .entry(folded(&group))
                .or_insert_with(|| Submitter::new(&group, &group))
                .members
                .push(person);
        }
    }
    Ok(teams.into_values().collect())
}
