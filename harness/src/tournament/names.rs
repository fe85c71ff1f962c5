//! The rules for bots' names and games' labels.

use std::collections::BTreeMap;

use crate::text::{folded, quoted, unknown};

/// The block of the standings that sums all labels.
pub const OVERALL: &str = "overall";

pub const LONGEST: usize = 255;

/// `what` is "name" or "label".
pub fn check(what: &str, name: &str) -> Result<(), String> {
    let fault = if name.trim().is_empty() {
        "is empty".to_owned()
    } else if name.chars().count() > LONGEST {
        format!("is longer than the limit of {LONGEST} characters")
    } else if name.contains('/') {
        "holds a `/`, which separates the parts of a game's id".to_owned()
    } else if name.contains(char::is_control) {
        "holds a control character".to_owned()
    } else if name.trim_start().starts_with(['=', '+', '-', '@']) {
        "starts with =, +, - or @, so a spreadsheet would run it".to_owned()
    } else if what == "label" && folded(name) == OVERALL {
        "is reserved for the sum of all games".to_owned()
    } else {
        return Ok(());
    };
    Err(format!("the {what} {} {fault}; choose another", quoted(name)))
}

/// The nearest valid name to any text, such as a file's stem.
pub fn from_text(text: &str) -> String {
    let kept = text.chars().map(|c| if c == '/' || c.is_control() { ' ' } else { c });
    let kept: String =
        kept.skip_while(|&c| c.is_whitespace() || "=+-@".contains(c)).take(LONGEST - 25).collect();
    if kept.is_empty() { "bot".to_owned() } else { kept.trim_end().to_owned() }
}

/// The place of a name among others, whatever its letter case.
pub fn find<'a>(
    what: &str,
    typed: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize, String> {
    let wanted = folded(typed.trim());
    names.clone().position(|name| folded(name) == wanted).ok_or_else(|| unknown(what, typed, names))
}

/// The entry under a name, whatever its letter case.
pub fn pick<'a, T>(
    what: &str,
    typed: &str,
    entries: &'a BTreeMap<String, T>,
) -> Result<(&'a String, &'a T), String> {
    let place = find(what, typed, entries.keys().map(String::as_str))?;
    Ok(entries.iter().nth(place).expect("it was found at this place"))
}
