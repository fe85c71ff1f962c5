//! The little JSON that crosses the game's table. The SDK has no dependencies.

use std::str::Chars;

pub fn string(text: &str) -> String {
    let mut json = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => json.extend(['\\', character]),
            '\n' => json.push_str("\\n"),
            ..' ' => json.push_str(&format!("\\u{:04x}", u32::from(character))),
            _ => json.push(character),
        }
    }
    json + "\""
}

pub fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(","))
}

/// Reads a list of lists of strings.
pub fn rows(json: &str) -> Vec<Vec<String>> {
    let mut rows: Vec<Vec<String>> = Vec::new();
    let mut rest = json.trim_start().strip_prefix('[').unwrap_or_default().chars();
    while let Some(character) = rest.next() {
        match (character, rows.last_mut()) {
            ('[', _) => rows.push(Vec::new()),
            ('"', Some(row)) => row.push(read_string(&mut rest)),
            _ => {}
        }
    }
    rows
}

/// The string under a key of an object, provided that no earlier value is equal to that key.
pub fn field(json: &str, key: &str) -> Option<String> {
    let (_, value) = json.split_once(&string(key))?;
    Some(read_string(&mut value.split_once('"')?.1.chars()))
}

/// Reads up to the closing quote. Tables escape only ASCII, so there are no surrogate pairs.
fn read_string(rest: &mut Chars) -> String {
    let mut text = String::new();
    while let Some(character) = rest.next().filter(|&character| character != '"') {
        text.extend(if character == '\\' { read_escape(rest) } else { Some(character) });
    }
    text
}

fn read_escape(rest: &mut Chars) -> Option<char> {
    Some(match rest.next()? {
        'b' => '\x08',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'u' => char::from_u32(u32::from_str_radix(&rest.take(4).collect::<String>(), 16).ok()?)?,
        other => other,
    })
}
