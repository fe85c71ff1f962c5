//! Text from people and bots, made safe to show and easy to match.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use encoding_rs::{Encoding, UTF_8};
use unicode_normalization::UnicodeNormalization;

/// Whether a character would move the cursor, or reorder the text around it.
fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn escape(text: &str, keep: impl Fn(char) -> bool) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unprintable(c) && !keep(c) {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    safe
}

/// Escapes text into one line that a terminal shows as it is.
pub fn printable(text: &str) -> String {
    escape(text, |_| false)
}

/// Like [`printable`], but keeps line breaks and tabs.
pub fn printable_lines(text: &str) -> String {
    escape(&text.replace("\r\n", "\n"), |c| matches!(c, '\n' | '\t'))
}

/// Cuts text to one printable line of about `most` characters.
pub fn excerpt(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => printable(&text[..end]) + "…",
        None => printable(text),
    }
}

/// Cuts the middle out of a long name, as names that start alike mostly differ at their ends.
pub fn short_name(name: &str) -> String {
    const START: usize = 20;
    const END: usize = 12;
    match name.chars().nth(START + END) {
        Some(_) => excerpt(name, START) + &printable(tail(name, END)),
        None => printable(name),
    }
}

/// Returns the last `most` characters.
pub fn tail(text: &str, most: usize) -> &str {
    text.char_indices().rev().nth(most - 1).map_or(text, |(start, _)| &text[start..])
}

/// Quotes a user's value for an error message.
pub fn quoted(text: &str) -> String {
    format!("`{}`", excerpt(text, 80))
}

/// Quotes text so that a shell takes it as one word.
pub fn shell_word(text: &str) -> Cow<'_, str> {
    let plain = |c: char| c.is_alphanumeric() || "_-./:=,".contains(c);
    if !text.is_empty() && text.chars().all(plain) {
        return text.into();
    }
    shlex::try_quote(text).unwrap_or(Cow::Borrowed("''"))
}

/// Keeps a spreadsheet from taking a cell for a formula.
pub fn inert(text: &str) -> Cow<'_, str> {
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}").into() } else { text.into() }
}

/// Gives the same text for all names that differ only in letter case or in how their accents are encoded.
pub fn folded(name: &str) -> String {
    name.to_uppercase().to_lowercase().nfc().collect()
}

/// Makes a path or a bot one printable argument of a command, which is never taken for a flag.
pub fn argument(text: &str) -> String {
    let prefix = if text.starts_with('-') { "./" } else { "" };
    printable(&shell_word(&format!("{prefix}{text}")))
}

/// Finds one of our own names, however it was typed: `DP_optimal` gives `dp-optimal`.
pub fn keyword<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |word: &str| word.trim().to_lowercase().replace('_', "-");
    let typed = plain(typed);
    known.into_iter().find(|name| plain(name) == typed)
}

/// The known name that was most likely meant, if any is close. Ties go to the first in order.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = typed.trim().to_lowercase().chars().take(300).collect();
    let scored = known.into_iter().map(|name| (strsim::jaro_winkler(&typed, &name.to_lowercase()), name));
    let close = scored.filter(|(likeness, _)| *likeness > 0.75);
    close.max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(a.1))).map(|(_, name)| name)
}

/// Says "there is no game `x`; did you mean `y`?", or else lists what there is.
pub fn unknown<'a>(what: &str, typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const LISTED: usize = 8;
    let known: Vec<&str> = known.into_iter().collect();
    let remedy = match nearest(typed, known.iter().copied()) {
        Some(name) => format!("did you mean {}?", quoted(name)),
        None => {
            let listed = joined(known.iter().take(LISTED).map(|name| quoted(name)), ", ");
            format!("choose from {listed}{}", if known.len() > LISTED { ", …" } else { "" })
        }
    };
    format!("there is no {what} {}; {remedy}", quoted(typed.trim()))
}

/// Reads the value that was typed for the setting `name`.
pub fn whole_number<N>(name: &str, typed: &str, range: RangeInclusive<N>) -> Result<N, String>
where
    N: FromStr + PartialOrd + Into<u64> + Copy,
{
    typed.trim().parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
        let [low, high] = [*range.start(), *range.end()].map(|end| grouped(end.into()));
        format!("{name} must be a whole number from {low} to {high}, not {}", quoted(typed.trim()))
    })
}

/// Writes `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// Writes `1 game` or `1,200 games`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

pub fn joined(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// Quotes the first few of some names.
pub fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names = names.into_iter();
    let shown = joined(names.by_ref().take(6).map(|name| quoted(name.as_ref())), ", ");
    if names.next().is_some() { shown + " and more" } else { shown }
}

/// Bytes that are not text in the encoding that was expected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotText {
    #[error("is not UTF-8 at line {0}")]
    Malformed(usize),
    #[error("holds zero bytes, as UTF-16 without a byte-order mark does")]
    ZeroBytes,
}

/// Reads bytes as UTF-8, or as their byte-order mark says. `--encoding` gives `legacy`, which is
/// for text that is not Unicode.
pub fn decode(bytes: &[u8], legacy: Option<&'static Encoding>) -> Result<String, NotText> {
    let encoding = legacy.filter(|_| str::from_utf8(bytes).is_err()).unwrap_or(UTF_8);
    let (text, _, malformed) = encoding.decode(bytes);
    if text.contains('\0') {
        Err(NotText::ZeroBytes)
    } else if malformed && legacy.is_none() {
        Err(NotText::Malformed(1 + text.lines().take_while(|line| !line.contains('\u{fffd}')).count()))
    } else {
        Ok(text.trim_start_matches('\u{feff}').to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_stay_text() {
        assert_eq!(printable("a\x1b[2J\u{202e}é\n"), "a\\u{1b}[2J\\u{202e}é\\n");
        assert_eq!(printable_lines("a\r\n\tb\r"), "a\n\tb\\r");
        assert_eq!(excerpt("ééé", 2), "éé…");
        assert_eq!(inert(" =1+1"), "' =1+1");
    }

    #[test]
    fn shell_words_survive_a_shell() {
        for word in ["a/1/b/c", "two words", "$(x)", "it's", "", "é;`x`"] {
            assert_eq!(shlex::split(&shell_word(word)).unwrap(), [word]);
        }
    }

    #[test]
    fn names_fold_by_case_and_accent_form() {
        assert_eq!(folded("JOSE\u{301}"), folded("josé"));
        assert_ne!(folded("jose"), folded("josé"));
    }
}
