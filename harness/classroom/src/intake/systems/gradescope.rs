//! A folder `submission_<n>` for each submission, and one file that says who handed each in.

use umatobi_system::text::{joined, quoted};
use yaml_rust2::{Yaml, YamlLoader};

use super::{Person, Reading, Submitter, Top};

pub const METADATA: &str = "submission_metadata.yml";

pub fn read(tops: &[Top], metadata: &str) -> Result<Vec<Reading>, String> {
    let documents = YamlLoader::load_from_str(&as_one_document(metadata)).unwrap_or_default();
    let Some(metadata) = documents.first().filter(|document| document.is_hash()) else {
        return Err(format!("has a {METADATA} that cannot be read; export the submissions again"));
    };
    let reading = |top: &Top| {
        let Some(submitters) = metadata[top.name][":submitters"].as_vec().filter(|list| !list.is_empty())
        else {
            return Ok(if top.name == METADATA { Reading::Paperwork } else { Reading::Stray });
        };
        let members = submitters.iter().map(person).collect::<Option<Vec<_>>>();
        let mut members = members.ok_or_else(|| {
            format!("gives neither an id nor an email address for a submitter of {}; add it to the roster, and export again", quoted(top.name))
        })?;
        // A new upload gets a new folder, so a submission is known by its submitters.
        members.sort_by(|a, b| a.id.cmp(&b.id));
        let id = joined(members.iter().map(|member| &member.id), " & ");
        let name = joined(members.iter().map(|member| &member.name), " & ");
        members.retain(|_| submitters.len() > 1);
        Ok(Reading::Part {
            owner: Submitter { members, ..Submitter::new(&id, &name) },
            attempt: None,
            name: String::new(),
        })
    };
    tops.iter().map(reading).collect()
}

/// An export may end a document between two submissions. It may also put a closing quote at the start of a
/// line, which YAML allows only if it is indented further than its key.
fn as_one_document(metadata: &str) -> String {
    let mut text = String::new();
    for line in metadata.lines() {
        match line.trim_end() {
            "..." | "---" => {}
            quote @ ("'" | "\"") => text += &format!("{quote:>80}\n"),
            _ => text += &format!("{line}\n"),
        }
    }
    text
}

fn person(submitter: &Yaml) -> Option<Person> {
    let text = |key: &str| match &submitter[key] {
        Yaml::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        Yaml::Integer(number) => Some(number.to_string()),
        _ => None,
    };
    let id = text(":sid").or(text(":email"))?;
    Some(Person { name: text(":name").unwrap_or(id.clone()), id })
}
