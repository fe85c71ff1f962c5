//! Reads a Jupyter notebook as a Python file, and the files that its cells write.

mod cells;
mod lexer;

use std::collections::BTreeMap;
use std::path::Path;

use encoding_rs::UTF_8;
use serde_json::Value;
use umatobi_system::text::{decode, listed};
use umatobi_system::{Context, Error, Result, files};

use crate::copy::is_litter;
use crate::find::mentions::{imports, named_paths};
use crate::find::{defines_choose, imports_choose};

pub struct Notebook {
    /// Its code cells as one file. If only a file that they write has `choose`, it is that file.
    pub code: String,
    /// The texts of its `%%writefile` cells, by path.
    written: BTreeMap<String, String>,
}

impl Notebook {
    /// Gives `None` if the text is no notebook.
    pub fn parse(text: &str) -> Option<Notebook> {
        let notebook: Value = serde_json::from_str(text).ok()?;
        let cells = notebook["cells"].as_array()?.iter().filter(|cell| cell["cell_type"] == "code");
        let cells: Vec<String> = cells.map(|cell| source(&cell["source"])).collect();
        let mut written = BTreeMap::<String, String>::new();
        let mut written_bot = None;
        for (path, appends, body) in cells.iter().filter_map(|cell| written_file(cell)) {
            let file = written.entry(path.to_owned()).or_default();
            if !appends {
                file.clear();
            }
            *file += body;
            if !file.ends_with('\n') {
                file.push('\n');
            }
            if path.ends_with(".py") && defines_choose(body) && written_bot != Some("bot.py") {
                written_bot = Some(path);
            }
        }
        let code = cells::python(&cells);
        let written_bot = written_bot.filter(|_| !defines_choose(&code) && !imports_choose(&code));
        Some(Notebook { code: written_bot.map_or(code, |path| written[path].clone()), written })
    }

    pub fn read(path: &Path) -> Result<Notebook> {
        let text = decode(&std::fs::read(path).or_cannot_read(path)?, Some(UTF_8)).ok();
        text.and_then(|text| Notebook::parse(&text))
            .ok_or_else(|| Error::bot("it is damaged; save the notebook again"))
    }

    /// Writes those of its files that its code uses, and that `folder` lacks.
    pub fn write_files(self, folder: &Path) -> Result<()> {
        let mut written = Vec::from_iter(self.written);
        let mut unread = vec![self.code];
        while let Some(code) = unread.pop() {
            let (imports, named) = (imports(&code), named_paths(&code));
            let is_used = |(path, _): &(String, String)| {
                // Any file of a package counts as used once the package is.
                let top = path.split('/').next();
                imports.iter().flat_map(|import| &import.files).any(|file| file.split('/').next() == top)
                    || named.iter().any(|named| named.matches(path))
            };
            for (path, text) in written.extract_if(.., |file| is_used(file)) {
                let file = folder.join(path);
                if !file.exists() && !file.ancestors().any(Path::is_file) {
                    files::write(&file, &text)?;
                }
                unread.push(text);
            }
        }
        Ok(())
    }
}

/// Names the lines of a notebook's code that would have run Python in Jupyter, and are skipped here.
pub fn note_on_skipped(code: &str) -> Option<String> {
    let skipped = code.lines().filter_map(|line| line.trim_start().strip_prefix(cells::SKIPPED));
    let skipped: Vec<&str> =
        skipped.filter(|line| line.starts_with("%time ") || line.starts_with("%run ")).collect();
    (!skipped.is_empty()).then(|| {
        format!(
            "the notebook's {} is skipped; if the bot needs that, write it as plain Python",
            listed(skipped)
        )
    })
}

/// A cell's source is one string, or a list of lines.
fn source(source: &Value) -> String {
    match source {
        Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect(),
        other => other.as_str().unwrap_or_default().to_owned(),
    }
}

/// The path that a `%%writefile` cell writes, whether it appends, and its text. The path stays within its folder.
fn written_file(cell: &str) -> Option<(&str, bool, &str)> {
    let (first, body) = cell.split_once('\n').unwrap_or((cell, ""));
    let arguments = first.strip_prefix("%%writefile ").or(first.strip_prefix("%%file "))?.trim();
    let appended = arguments.strip_prefix("-a ").or(arguments.strip_prefix("--append "));
    let path = appended.unwrap_or(arguments).trim().trim_matches(['"', '\'']);
    // Colab works in `/content`.
    let path = path.trim_start_matches("/content/").trim_start_matches("./");
    let is_plain = |part: &str| !part.is_empty() && !is_litter(Path::new(part)) && !part.starts_with('.');
    let is_safe = path.len() < 200 && !path.contains('\0') && path.split('/').all(is_plain);
    is_safe.then_some((path, appended.is_some(), body))
}

#[test]
fn only_python_is_kept() {
    let notebook = r##"{"cells": [
        {"cell_type": "markdown", "source": ["# def choose"]},
        {"cell_type": "code", "source": ["!pip install x\n", "if a:\n", "  %time b\n", "c = (7\n", "  % 2)"]},
        {"cell_type": "code", "source": "%%bash\nls"}]}"##;
    assert_eq!(
        Notebook::parse(notebook).unwrap().code,
        "pass  # !pip install x\nif a:\n  pass  # %time b\nc = (7\n  % 2)\n\n"
    );
    assert!(Notebook::parse("def choose").is_none());
}

#[test]
fn a_cell_writes_nothing_outside_its_folder() {
    for path in ["../a.py", "/a.py", "b/../../a.py", ".hidden", "b/"] {
        assert_eq!(written_file(&format!("%%writefile {path}\nx")), None, "{path}");
    }
    assert_eq!(written_file("%%writefile -a /content/b/a.py\nx"), Some(("b/a.py", true, "x")));
}
