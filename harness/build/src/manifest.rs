//! Writes a crate's manifest as text.
//!
//! The text is part of a Rust bot's hash, and a changed hash makes a tournament replay that bot's
//! games. So it must never change, which a library's formatting does not promise.

use toml::{Table, Value};
use umatobi_system::text::joined;

pub fn to_text(manifest: &Table) -> String {
    joined(sections(&[], manifest), "\n")
}

/// A table's own section, and then those of the tables in it. `path` is the keys that lead to it.
fn sections(path: &[String], table: &Table) -> Vec<String> {
    let mut entries: Vec<(&String, &Value)> = table.iter().collect();
    entries.sort_by_key(|&(name, _)| name);
    let mut lines = String::new();
    let mut found = Vec::new();
    for (name, item) in entries {
        match item {
            Value::Table(inner) => found.extend(sections(&[path, &[key(name)]].concat(), inner)),
            _ => lines += &format!("{} = {}\n", key(name), value(item)),
        }
    }
    // A table that holds only tables needs no section of its own.
    if !lines.is_empty() || found.is_empty() {
        let header = if path.is_empty() { String::new() } else { format!("[{}]\n", path.join(".")) };
        found.insert(0, header + &lines);
    }
    found
}

fn key(name: &str) -> String {
    let is_bare = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    if is_bare { name.to_owned() } else { string(name) }
}

fn value(item: &Value) -> String {
    match item {
        Value::String(text) => string(text),
        Value::Boolean(flag) => flag.to_string(),
        Value::Array(items) => format!("[{}]", joined(items.iter().map(value), ", ")),
        // Cargo has no use for any other kind of value in the keys that we keep.
        other => other.to_string(),
    }
}

fn string(text: &str) -> String {
    if text.contains(['"', '\\']) && !text.contains(|c: char| c == '\'' || c.is_control()) {
        return format!("'{text}'");
    }
    // TOML's double-quoted strings take JSON's escapes.
    serde_json::Value::from(text).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_text_never_changes() {
        let text = r#"[build-dependencies]

[dependencies.rand]
default-features = false
features = ["std", "small_rng"]
version = ">=0.8, <1"

[lib]
path = 'src\蛙.rs'

[target.'cfg(target_os = "linux")'.dependencies]

[target."cfg(unix)".dependencies.libc_2]
features = []
"#;
        assert_eq!(to_text(&text.parse().unwrap()), text);
    }
}
