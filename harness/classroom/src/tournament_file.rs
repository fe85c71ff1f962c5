//! Keeps the students' entries in `class.toml` up to date. The rest of the file is the teacher's, and
//! stays as it was written.

use std::path::Path;

use toml_edit::{DocumentMut, Item, Key, Table, value};
use umatobi_system::text::{decode, keyword};
use umatobi_system::{Context, Error, Result};

use crate::roster::Student;

/// Turns an entry into a comment that a later import may undo, unlike one of the teacher's.
const NO_BOT: &str = "# no usable bot: ";
const WHY_ANONYMOUS: &str = "   # keeps the bots' own words, which may name a student, out of the results";

/// What an import knows of one student.
pub(crate) struct Listing<'a> {
    pub student: &'a Student,
    pub has_bot: bool,
    /// The bot has a new name, which replaces whatever the file calls it.
    pub is_renamed: bool,
}

/// The file's text with these students up to date. One whom the teacher took out stays out.
pub(crate) fn updated(path: &Path, listings: &[Listing], is_anonymous: bool) -> Result<String> {
    let refuse = |problem: &str| {
        Error::input(format!("{} {problem}, or delete the file to have a new one written", path.display()))
    };
    let text = decode(&std::fs::read(path).or_cannot_read(path)?, None)
        .map_err(|cause| refuse(&format!("{cause}; save it as UTF-8")))?;
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let text: String = text.lines().map(|line| updated_comment(line, listings) + "\n").collect();
    let mut document: DocumentMut =
        text.parse().map_err(|error| refuse(&format!("cannot be read:\n{error}Mend it")))?;
    let bots = document.iter_mut().find(|(key, _)| keyword(key, ["bots"]).is_some());
    let bots = bots.and_then(|(_, bots)| bots.as_table_mut());
    let bots = bots.ok_or_else(|| refuse("has no line `[bots]`; add it"))?;
    update_entries(bots, listings, &text);
    if is_anonymous {
        document.retain(|key, _| key == "anonymous" || keyword(key, ["anonymous"]).is_none());
        document["anonymous"] = value(toml_edit::Value::from(true).decorated(" ", WHY_ANONYMOUS));
    }
    Ok(document.to_string())
}

/// TOML gives comments no structure, so an entry that is commented out is found by its path.
fn updated_comment(line: &str, listings: &[Listing]) -> String {
    let mark = [NO_BOT, "#"].into_iter().find(|mark| line.trim_start().starts_with(mark));
    let listing = mark.and_then(|_| listings.iter().find(|listing| listing.is_in(line)));
    let (Some(mark), Some(listing)) = (mark, listing) else { return line.to_owned() };
    let mut line = line.to_owned();
    if listing.is_renamed {
        line = format!("{mark}{} = \"{}\"", Key::new(&listing.student.bot), listing.student.bot_path());
    }
    if listing.has_bot { line.replacen(NO_BOT, "", 1) } else { line }
}

fn update_entries(bots: &mut Table, listings: &[Listing], text: &str) {
    // The table is filled anew, so that a renamed entry keeps its position and frees its old name.
    let entries: Vec<(Key, Item)> =
        bots.iter().filter_map(|(name, item)| Some((bots.key(name)?.clone(), item.clone()))).collect();
    bots.clear();
    for (mut key, mut item) in entries {
        let source = item.as_value().map(ToString::to_string).unwrap_or_default();
        if let Some(listing) = listings.iter().find(|listing| listing.is_in(&source)) {
            if listing.is_renamed {
                key = Key::new(free_name(bots, listing)).with_leaf_decor(key.leaf_decor().clone());
            }
            if !listing.has_bot {
                // One mark covers only one line.
                if let Some(table) = item.as_inline_table_mut() {
                    table.set_trailing("");
                    table.fmt();
                }
                let above = key.leaf_decor().prefix().and_then(|text| text.as_str()).unwrap_or_default();
                let above = format!("{above}{NO_BOT}");
                key.leaf_decor_mut().set_prefix(above);
            }
        }
        bots.insert_formatted(&key, item);
    }
    for listing in listings {
        if listing.has_bot && !listing.student.listed && !listing.is_in(text) {
            bots.insert(&free_name(bots, listing), value(listing.student.bot_path()));
        }
    }
}

/// The bot's name, with a number if another entry has taken it.
fn free_name(bots: &Table, listing: &Listing) -> String {
    let mut name = listing.student.bot.clone();
    let mut number = 1;
    while bots.contains_key(&name) {
        number += 1;
        name = format!("{} {number}", listing.student.bot);
    }
    name
}

impl Listing<'_> {
    fn is_in(&self, text: &str) -> bool {
        text.contains(&self.student.bot_path())
    }
}
