//! The rules for bots' names and games' labels.

use crate::text::{folded, printable, quoted, unknown};

/// The label of the standings that sum all other labels.
pub const OVERALL: &str = "overall";

pub const LONGEST: usize = 255;

pub fn check_label(label: &str) -> Result<(), String> {
    if folded(label) == OVERALL {
        return Err(format!(
            "the label {} is reserved for the sum of all games; choose another",
            quoted(label)
        ));
    }
    check("label", label)
}

/// Checks a name, label or title. The message calls it `what`.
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
    } else {
        return Ok(());
    };
    Err(format!("the {what} {} {fault}; choose another", quoted(name)))
}

/// Makes a valid name of any text, such as a file's stem.
pub fn from_text(text: &str) -> String {
    let kept = text.chars().map(|c| if c == '/' || c.is_control() { ' ' } else { c });
    let kept: String =
        kept.skip_while(|&c| c.is_whitespace() || "=+-@".contains(c)).take(LONGEST - 25).collect();
    if kept.is_empty() { "bot".to_owned() } else { kept.trim_end().to_owned() }
}

/// Seeds, labels and names decide the games byte by byte. This warns if `text` holds something that
/// looks like what people type, but is not.
pub fn lookalike(what: &str, text: &str) -> Option<String> {
    let is_odd_blank = |c: char| {
        c.is_whitespace() && c != ' ' && c != '\u{3000}' || "\u{ad}\u{200b}\u{2060}\u{feff}".contains(c)
    };
    let oddity = match text.chars().find(|&c| is_odd_blank(c)) {
        Some(blank) => format!("an unusual blank (U+{:04X})", u32::from(blank)),
        None if !unicode_normalization::is_nfc(text) => {
            "an accent that is a character of its own, as in text copied from macOS".into()
        }
        None => return None,
    };
    Some(format!(
        "{what} holds {oddity}. The same text typed again would give other games; retype it, unless results depend on it already"
    ))
}

/// Names two bots that meet outside a tournament. The second gets `-2` if their names clash.
pub fn distinct([first, second]: [&str; 2]) -> [String; 2] {
    let suffix = if folded(first) == folded(second) { "-2" } else { "" };
    [first.to_owned(), format!("{second}{suffix}")]
}

/// Finds the place of a name among others, whatever its letter case.
pub fn find(what: &str, typed: &str, names: &[&str]) -> Result<usize, String> {
    let wanted = folded(typed.trim());
    // A command that we print has a name's unprintable characters escaped.
    let index = names.iter().position(|name| folded(name) == wanted || printable(name) == typed);
    index.ok_or_else(|| unknown(what, typed, names.iter().copied()))
}
