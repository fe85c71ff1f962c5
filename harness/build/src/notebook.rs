//! Reads the code of a Jupyter notebook.

use serde_json::Value;

/// Joins the code cells into one Python file, or gives `None` if the text is no notebook.
pub fn code(notebook: &str) -> Option<String> {
    let notebook: Value = serde_json::from_str(notebook).ok()?;
    let cells = notebook["cells"].as_array()?.iter().filter(|cell| cell["cell_type"] == "code");
    Some(cells.map(|cell| python(&source(&cell["source"]))).collect::<Vec<_>>().join("\n"))
}

/// A cell's source is one string, or a list of lines.
fn source(source: &Value) -> String {
    match source {
        Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect(),
        other => other.as_str().unwrap_or_default().to_owned(),
    }
}

/// Drops what only Jupyter understands, such as `%timeit` and `!pip`.
fn python(cell: &str) -> String {
    let is_foreign =
        cell.starts_with("%%") && !["%%time", "%%capture"].iter().any(|own| cell.starts_with(own));
    let line = |line: &str| {
        let code = line.trim_start();
        let name = code.strip_prefix("%%").or(code.strip_prefix(['%', '!']));
        if name.is_some_and(|name| name.starts_with(|c: char| c.is_ascii_alphabetic())) {
            format!("{}pass  # {code}\n", &line[..line.len() - code.len()])
        } else {
            format!("{line}\n")
        }
    };
    if is_foreign { String::new() } else { cell.lines().map(line).collect() }
}

#[test]
fn only_python_is_kept() {
    let notebook = r##"{"cells": [
        {"cell_type": "markdown", "source": ["# def choose"]},
        {"cell_type": "code", "source": ["!pip install x\n", "if a:\n", "  %time b\n", "c = (7\n", "  % 2)"]},
        {"cell_type": "code", "source": "%%bash\nls"}]}"##;
    assert_eq!(
        code(notebook).unwrap(),
        "pass  # !pip install x\nif a:\n  pass  # %time b\nc = (7\n  % 2)\n\n"
    );
    assert_eq!(code("def choose"), None);
}
