//! `<name>[_LATE]_<user>_<attachment>_<file>`, with `[LATE_]anon` for the name under anonymous marking, or
//! a quiz's `<name><user>_question_<question>_<attachment>_<file>`.

use umatobi_build::is_source;
use umatobi_system::files::extension;
use umatobi_system::text::{listed, quoted};

use super::{FeedbackForm, Reading, Submitter, Top, is_number};
use crate::intake::files::Files;

/// One way to read an entry's name.
#[derive(Clone)]
struct Parsed {
    owner: Submitter,
    file: String,
}

pub fn fits(entry: &str) -> bool {
    !parse(entry).is_empty()
}

/// A group's name may be a number or end in one, and a file's may start with one, so there can be two readings.
fn parse(entry: &str) -> Vec<Parsed> {
    let parts: Vec<&str> = entry.split('_').collect();
    if let Some(quiz) = quiz(&parts) {
        return vec![quiz];
    }
    let Some((at, first)) = (0..parts.len()).find_map(|at| Some((at, with_id_at(&parts, at)?))) else {
        return Vec::new();
    };
    let may_be_group = !first.owner.late && parts[..at] != ["anon"];
    let as_group = with_id_at(&parts, at + 1).filter(|_| may_be_group);
    [first].into_iter().chain(as_group).collect()
}

fn with_id_at(parts: &[&str], at: usize) -> Option<Parsed> {
    let is_anonymous = matches!(parts[..at], ["anon"] | ["LATE", "anon"]);
    let (id, attachment, file) = match parts[at..] {
        [id, ..] if !is_number(id) && !is_anonymous => return None,
        [id, file @ ("text.html" | "link.html")] => (id, None, file.to_owned()),
        [id, attachment, _, ..] if is_number(attachment) => (id, Some(attachment), parts[at + 2..].join("_")),
        _ => return None,
    };
    let (late, name): (Vec<&str>, Vec<&str>) = parts[..at].iter().partition(|&&part| part == "LATE");
    let name = Some(name.join("_")).filter(|name| !name.is_empty()).unwrap_or(id.to_owned());
    // Canvas takes the first two numbers in a returned file's name for the user and the attachment.
    let letters: String = name.chars().filter(|c| c.is_alphabetic()).collect();
    let feedback_form = match &*extension(&file) {
        "zip" => Some(FeedbackForm::Zip),
        "html" => Some(FeedbackForm::Page),
        "ipynb" => None,
        other => (is_source(&file) || ["txt", "md"].contains(&other)).then_some(FeedbackForm::Text),
    };
    let feedback_prefix = attachment
        .filter(|_| !is_anonymous && feedback_form.is_some())
        .map(|attachment| format!("{letters}_{id}_{attachment}_"));
    Some(Parsed {
        owner: Submitter {
            late: !late.is_empty(),
            feedback_prefix,
            feedback_form,
            ..Submitter::new(id, &name)
        },
        file,
    })
}

fn quiz(parts: &[&str]) -> Option<Parsed> {
    let at = parts.iter().position(|&part| part == "question")?;
    let [_, question, attachment, _, ..] = parts[at..] else { return None };
    let person = parts[..at].join("_");
    let name = person.trim_end_matches(|c: char| c.is_ascii_digit());
    let id = &person[name.len()..];
    let is_quiz = [id, question, attachment].into_iter().all(is_number)
        && !parts[..at].iter().any(|part| is_number(part));
    is_quiz.then(|| Parsed { owner: Submitter::new(id, name), file: parts[at + 3..].join("_") })
}

pub fn read(tops: &[Top]) -> Result<Vec<Reading>, String> {
    let all: Vec<Vec<Parsed>> = tops.iter().map(|top| parse(top.name)).collect();
    let reading = |(top, readings): (&Top, &Vec<Parsed>)| {
        let chosen = match &readings[..] {
            [] => return Ok(Reading::Stray),
            [person, group] => choose(person, group, &all).ok_or_else(|| {
                format!(
                    "has the entry {}, which could be from user {} or from the group {}; unpack the download, and \
                     rename the entry so that only two numbers stand between underscores, the user's and the attachment's",
                    quoted(top.name),
                    person.owner.id,
                    quoted(&group.owner.name)
                )
            })?,
            [only, ..] => only,
        };
        Ok(Reading::Part { owner: chosen.owner.clone(), attempt: None, name: chosen.file.clone() })
    };
    tops.iter().zip(&all).map(reading).collect()
}

/// Settles between two readings by the rest of the download, if that can be done.
fn choose<'a>(person: &'a Parsed, group: &'a Parsed, all: &[Vec<Parsed>]) -> Option<&'a Parsed> {
    let Submitter { id, name, .. } = &person.owner;
    let has_plain_entry = all
        .iter()
        .any(|other| matches!(&other[..], [only] if only.owner.id == *id && only.owner.name == *name));
    let is_year = id.len() == 4 && id.starts_with("20");
    let is_numbered_like_others = all.iter().any(|other| {
        matches!(&other[..], [first, _] if first.owner.name == *name && first.owner.id != *id && first.owner.id.len() < 4)
    });
    // An entry starts with a name, so a number there is a group's, unless others are seen to have no name.
    let is_nameless = |other: &Vec<Parsed>| matches!(&other[..], [only] if only.owner.id == only.owner.name);
    match id.len() {
        _ if has_plain_entry => Some(person),
        _ if group.owner.name == *id => (!all.iter().any(is_nameless)).then_some(group),
        4.. => (!is_year).then_some(person),
        _ => is_numbered_like_others.then_some(group),
    }
}

/// Canvas adds `-1`, `-2`, … or a UUID to a name that was uploaded before, which would break an import of it.
/// Nothing tells that from a student's own `depth-3.json`, so data is kept under both names.
pub fn restore_names(files: &mut Files, notes: &mut Vec<String>) {
    let sources = files.sources();
    if !sources.paths().any(is_source) {
        return;
    }
    let mut renamed = Vec::new();
    for path in sources.paths() {
        let Some(plain) = without_mark(path).filter(|plain| files.is_free(plain)) else { continue };
        let has_twin =
            sources.paths().any(|other| other != path && without_mark(other).as_ref() == Some(&plain));
        if has_twin || sources.under("").any(|(_, text)| text.contains(path)) {
            continue;
        }
        files.0.insert(plain, files.0[path].clone());
        if is_source(path) {
            files.0.remove(path);
            renamed.push(path);
        }
    }
    if !renamed.is_empty() {
        notes.push(format!("the mark that Canvas adds to a name is taken off {}", listed(renamed)));
    }
}

fn without_mark(file: &str) -> Option<String> {
    let (stem, extension) = file.rsplit_once('.').filter(|_| !file.contains('/'))?;
    let is_uuid = |mark: &str| {
        mark.split('-').map(str::len).eq([0, 8, 4, 4, 4, 12])
            && mark.chars().all(|c| c == '-' || c.is_ascii_hexdigit())
    };
    let uuid = stem.split_at_checked(stem.len().saturating_sub(37)).filter(|(_, mark)| is_uuid(mark));
    let (stem, _) = uuid.or(stem.rsplit_once('-').filter(|(_, count)| is_number(count)))?;
    (!stem.is_empty()).then(|| format!("{stem}.{extension}"))
}
