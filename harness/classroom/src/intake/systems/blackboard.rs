//! `<assignment>_<user name>_attempt_<YYYY-MM-DD-HH-MM-SS>_<file>`. Each attempt also has a receipt, with
//! `.txt` after the time.

use std::collections::HashMap;

use super::{Reading, Submitter, Top};

/// Gives what stands before `_attempt_`, the time, and what follows it.
fn parse(entry: &str) -> Option<(&str, [u32; 6], &str)> {
    let (start, rest) = entry.split_once("_attempt_").filter(|(start, _)| start.contains('_'))?;
    let (time, end) = rest.split_at_checked("YYYY-MM-DD-HH-MM-SS".len())?;
    let time: Vec<u32> = time.split('-').map(|number| number.parse().ok()).collect::<Option<_>>()?;
    (end == ".txt" || end.starts_with('_')).then_some((start, time.try_into().ok()?, end))
}

pub fn fits(entry: &str) -> bool {
    parse(entry).is_some()
}

pub fn read(tops: &[Top], text: &mut dyn FnMut(&str) -> Option<String>) -> Vec<Reading> {
    let parsed = || tops.iter().filter_map(|top| Some((top.name, parse(top.name)?)));
    let receipts = parsed().filter(|(_, (_, _, end))| *end == ".txt");
    let named: HashMap<&str, Submitter> = receipts
        .filter_map(|(entry, (start, ..))| Some((start, from_receipt(&text(entry)?, start)?)))
        .collect();

    // Both the assignment's name and a user's may hold underscores. Without a receipt, the assignment is
    // all that the entries have in common.
    let by_receipt = named.iter().map(|(start, owner)| &start[..start.len() - owner.id.len()]).min();
    let in_common = parsed().next().and_then(|(_, (first, ..))| {
        let mut starts = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
        starts.find(|assignment| parsed().all(|(_, (start, ..))| start.starts_with(assignment)))
    });
    let assignment = by_receipt.or(in_common).unwrap_or_default();

    let with_files: Vec<&str> =
        parsed().filter(|(_, (_, _, end))| *end != ".txt").map(|(_, (start, ..))| start).collect();
    let reading = |top: &Top| {
        let Some((start, time, end)) = parse(top.name) else { return Reading::Stray };
        let user = start.strip_prefix(assignment).unwrap_or(start);
        let owner = named.get(start).cloned().unwrap_or_else(|| Submitter::new(user, user));
        match end.strip_prefix('_') {
            Some(file) => Reading::Part { owner, attempt: Some(time), name: file.to_owned() },
            None if with_files.contains(&start) => Reading::Paperwork,
            // Someone who only typed a text has handed in no bot, and is told so.
            None => Reading::Part { owner, attempt: Some(time), name: "receipt.txt".to_owned() },
        }
    };
    tops.iter().map(reading).collect()
}

/// A receipt starts with `Name: Ada One (ada)`, with the label in the site's language.
fn from_receipt(receipt: &str, start: &str) -> Option<Submitter> {
    let (_, person) = receipt.lines().next()?.split_once(':')?;
    let (name, user) = person.trim().strip_suffix(')')?.rsplit_once('(')?;
    (!user.is_empty() && start.ends_with(&format!("_{user}"))).then(|| Submitter::new(user, name.trim()))
}
