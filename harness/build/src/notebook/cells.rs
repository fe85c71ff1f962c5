//! Turns IPython's cells into plain Python, line for line. The result is what a bot's hash covers, so a line
//! that Python can run must keep its form from release to release.

use super::lexer::Lexer;

/// What stands before a line that is not run.
pub(super) const SKIPPED: &str = "pass  # ";
const FUTURE: &str = "from __future__ import ";
/// IPython takes these without their `%`.
const COMMANDS: [&str; 11] =
    ["pip", "conda", "ls", "cd", "pwd", "cat", "mkdir", "cp", "mv", "rm", "load_ext"];

pub(super) fn python(cells: &[String]) -> String {
    let all = cells.join("\n");
    let cells: Vec<String> = cells.iter().map(|cell| plain_cell(cell, &all)).collect();
    with_futures_first(cells.join("\n"))
}

/// `all` is the text of every cell.
fn plain_cell(cell: &str, all: &str) -> String {
    let mut python = String::new();
    if cell.starts_with("%%") && !["%%time", "%%capture"].iter().any(|own| cell.starts_with(own)) {
        return python;
    }
    let mut lexer = Lexer::default();
    let mut is_continued = false;
    for line in cell.lines() {
        let statement = line.trim_start();
        let indent = &line[..line.len() - statement.len()];
        let replacement = if is_continued {
            Some(format!("# {statement}"))
        } else if lexer.is_between_statements() {
            plain_statement(statement, all)
        } else {
            // This changes a string's text, but stored hashes depend on it.
            (lexer.is_in_string() && is_magic(statement)).then(|| format!("{SKIPPED}{statement}"))
        };
        let plain = replacement.as_deref().unwrap_or(statement);
        lexer.read(plain);
        is_continued = replacement.is_some() && line.ends_with('\\') && lexer.is_between_statements();
        python += &format!("{indent}{plain}\n");
    }
    python
}

fn is_magic(statement: &str) -> bool {
    let name = statement.strip_prefix("%%").or(statement.strip_prefix(['%', '!']));
    name.is_some_and(|name| name.starts_with(|c: char| c.is_ascii_alphabetic()))
}

/// What replaces a statement that only IPython understands.
fn plain_statement(statement: &str, all: &str) -> Option<String> {
    if let Some(timed) = statement.strip_prefix("%time ").filter(|timed| binds_a_used_name(timed, all)) {
        return Some(timed.trim_start().to_owned());
    }
    if let Some((names, value)) = assignment(statement) {
        if let Some(timed) = value.strip_prefix("%time ") {
            return Some(format!("{names} = {timed}"));
        } else if value.starts_with(['!', '%']) {
            return Some(format!("{names} = []  # {value}"));
        }
    }
    let code = Lexer::default().read(statement);
    let first = code.split(' ').next().unwrap_or_default();
    let is_command = COMMANDS.contains(&first) && !all.lines().any(|line| binds(line, first));
    (is_command || code.starts_with(['%', '!', '?']) || code.ends_with('?'))
        .then(|| format!("{SKIPPED}{statement}"))
}

/// Whether a line may give a name its value.
fn binds(line: &str, name: &str) -> bool {
    let line = line.trim_start();
    let is_binding =
        ["for ", "def ", "with ", "import ", "from "].iter().any(|start| line.starts_with(start));
    let targets = if is_binding { line } else { assignment(line).unwrap_or_default().0 };
    names(targets).any(|target| target == name)
}

/// Splits `a, b = value`.
fn assignment(statement: &str) -> Option<(&str, &str)> {
    let (targets, value) = statement.split_once('=')?;
    let is_target = |c: char| c.is_alphanumeric() || "_,. ".contains(c);
    (targets.chars().all(is_target) && !value.starts_with('='))
        .then_some((targets.trim_end(), value.trim_start()))
}

/// Most `%time` lines are trials, which would use up the time to load. One is needed if it alone sets a name that
/// another line uses.
fn binds_a_used_name(timed: &str, all: &str) -> bool {
    let Some((targets, _)) = assignment(timed) else { return false };
    let others =
        || all.lines().filter(|line| !line.trim_start().starts_with(['%', '#']) || !line.contains(timed));
    let is_set_before = |name: &str| {
        let earlier = all.split(timed).next().unwrap_or_default();
        earlier
            .lines()
            .filter(|line| !line.starts_with(' '))
            .any(|line| !line.starts_with("def ") && binds(line, name))
    };
    names(targets).any(|target| !is_set_before(target) && others().flat_map(names).any(|name| name == target))
}

fn names(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|name| !name.is_empty())
}

/// Any cell may import from `__future__`, but a file must do so before all else.
fn with_futures_first(python: String) -> String {
    let mut lexer = Lexer::default();
    let (mut futures, mut rest) = (String::new(), String::new());
    let (mut has_code, mut has_docstring, mut is_late) = (false, false, false);
    for line in python.lines() {
        let is_statement = lexer.is_between_statements();
        let code = lexer.read(line);
        if is_statement && line.starts_with(FUTURE) && lexer.is_between_statements() {
            is_late |= has_code;
            futures += &format!("{line}\n");
            rest += SKIPPED;
        } else if is_statement && !code.is_empty() && !line.starts_with(FUTURE) {
            has_code |= has_docstring || !code.ends_with('"') || code.len() > 2;
            has_docstring = true;
        }
        rest += &format!("{line}\n");
    }
    if is_late { futures + &rest } else { python }
}

#[cfg(test)]
mod tests {
    fn python(cells: &[&str]) -> String {
        super::python(&cells.iter().map(|cell| cell.to_string()).collect::<Vec<_>>())
    }

    #[test]
    fn plain_python_is_not_touched() {
        for cell in [
            "'''Why?\nls here\na = !b\n'''\nfrom __future__ import annotations\n",
            "a = 1  # why?\nb = '?'\nc = (a\n  %a)\nd = a \\\n  != 2\n",
            "ls = [1]\nls\nfor cat in ls:\n  cat\npip = 2\npip -1\n",
        ] {
            assert_eq!(python(&[cell]), cell);
        }
    }

    #[test]
    fn what_only_ipython_runs_is_skipped() {
        for line in ["! ls", "!./run", "?len", "str.join??", "pip install a", "ls", "cd .."] {
            assert_eq!(python(&[line]), format!("pass  # {line}\n"));
        }
        assert_eq!(python(&["a = !echo it's \\\n  b\nc"]), "a = []  # !echo it's \\\n  # b\nc\n");
    }

    #[test]
    fn a_timed_line_runs_if_its_result_is_used() {
        assert_eq!(python(&["%time a = f(1,\n  2)\nb = %time g(a)"]), "a = f(1,\n  2)\nb = g(a)\n");
        assert_eq!(python(&["%time a = f()\n%time f()"]), "pass  # %time a = f()\npass  # %time f()\n");
    }
}
