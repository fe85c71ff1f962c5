//! `groups.csv`: who is behind each submission, where the download does not say.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use umatobi_system::text::{folded, listed, quoted};
use umatobi_system::{Error, Result};

use crate::intake::{ESCAPED_AMPERSAND, Layout, Person};
use crate::roster::{Roster, Student};
use umatobi_system::sheet::{self, Sheet};

pub(crate) const FILE: &str = "groups.csv";

/// What Moodle, in some of its languages, and teachers call a column of groups.
pub(crate) const GROUP_HEADINGS: [&str; 14] = [
    "group",
    "group name",
    "team",
    "gruppe",
    "groupe",
    "grupo",
    "gruppo",
    "groep",
    "grupa",
    "группа",
    "グループ",
    "小组",
    "모둠",
    "ryhmä",
];

/// Gives submissions the members that the file lists, if there is such a file.
pub(crate) fn apply(path: &Path, roster: &mut Roster) -> Result<()> {
    for student in &mut roster.students {
        student.listed_members.clear();
    }
    if !path.exists() {
        return Ok(());
    }
    let groups = sheet::read_text(path, None, "").and_then(Sheet::parse).and_then(|sheet| read(&sheet));
    groups
        .and_then(|groups| assign(groups, roster))
        .map_err(|problem| Error::input(format!("{} {problem}", path.display())))
}

/// The first headings are those of Canvas's own export of groups.
fn read(sheet: &Sheet) -> Result<BTreeMap<String, Vec<Person>>, String> {
    sheet.require_even()?;
    let (Some(group), Some(id)) =
        (sheet.column(&["group_name", "group", "team"]), sheet.column(&["canvas_user_id", "id"]))
    else {
        return Err("needs the headings `group` and `id`, and below them a row for each member".into());
    };
    let mut groups: BTreeMap<String, Vec<Person>> = BTreeMap::new();
    let mut group_of = HashMap::new();
    for row in sheet.body().filter(|&row| !sheet.cell(row, group).is_empty()) {
        let (group, id) = (sheet.cell(row, group), sheet.cell(row, id));
        let name = sheet
            .column(&["name"])
            .map(|name| sheet.cell(row, name))
            .filter(|name| !name.is_empty())
            .unwrap_or(id);
        match group_of.insert(folded(id), folded(group)) {
            _ if id.is_empty() => return Err(format!("has no id for a member of {}; add it", quoted(group))),
            Some(other) if other != folded(group) => {
                return Err(format!("puts {} in two groups; keep one row", quoted(id)));
            }
            Some(_) => {}
            None => {
                groups.entry(folded(group)).or_default().push(Person { id: id.into(), name: name.into() })
            }
        }
    }
    Ok(groups)
}

fn assign(groups: BTreeMap<String, Vec<Person>>, roster: &mut Roster) -> Result<(), String> {
    let layout = roster.layout;
    for (group, members) in groups {
        // Only some systems' downloads have the ids that their gradebooks have.
        let is_theirs = |student: &&mut Student| {
            let [id, name] = [&student.identity.id, &student.identity.name].map(|text| folded(text));
            match layout {
                Layout::Moodle => name == group || name == group.replace('&', ESCAPED_AMPERSAND),
                Layout::Brightspace => name == group || id == group,
                Layout::Canvas => members.iter().any(|member| folded(&member.id) == id),
                _ => id == group || members.iter().any(|member| folded(&member.id) == id),
            }
        };
        match &mut roster.students.iter_mut().filter(is_theirs).collect::<Vec<_>>()[..] {
            [] => {}
            [student] if student.listed_members.is_empty() => student.listed_members = members,
            [student] => {
                return Err(format!("gives {} to two groups; keep one", quoted(&student.full_name())));
            }
            several => {
                let names = listed(several.iter().map(|student| student.full_name()));
                return Err(format!(
                    "gives the group {} several submissions, {names}; make each a group of its own",
                    quoted(&group)
                ));
            }
        }
    }
    Ok(())
}
