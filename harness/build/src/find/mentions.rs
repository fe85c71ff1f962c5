//! The modules and files that a bot's code mentions. This goes by lines, and runs nothing.

/// One module in a Python `import` or `from` statement.
pub(crate) struct Import {
    /// The dots that a relative import starts with.
    pub dots: usize,
    /// The files that would answer it, the most exact first.
    pub files: Vec<String>,
}

/// A string that may be a path.
pub(crate) struct NamedPath<'a> {
    /// How many `..` it has.
    pub ups: usize,
    /// The rest, without `.` and without a slash at either end.
    pub path: String,
    pub line: &'a str,
}

impl NamedPath<'_> {
    /// Whether it can mean this file, or its folder. Code often joins a path from parts, so a file's ending will do.
    pub fn matches(&self, file: &str) -> bool {
        let is_file =
            file.strip_suffix(&self.path).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'));
        let is_folder = file.strip_prefix(&self.path).is_some_and(|rest| rest.starts_with('/'));
        // A key such as "history" is often a folder's name too, so the line must be about files.
        let is_about_files = || {
            let line = self.line.to_lowercase();
            ["path", "dir", "file", "open(", "resource", "/"].iter().any(|sign| line.contains(sign))
        };
        is_file && self.path.contains('.') || (is_file || is_folder) && is_about_files()
    }
}

/// The lines that count for a bot: no comments, and nothing that runs only in a Python script.
fn live_lines(code: &str) -> Vec<&str> {
    let mut lines = Vec::new();
    let mut is_script_only = false;
    for line in code.lines() {
        let statement = line.trim_start();
        let is_comment = ["#", "//", "/*", "* ", "pass  #"].iter().any(|start| statement.starts_with(start));
        if statement.is_empty() || is_comment && !statement.starts_with("#include") {
            continue;
        }
        if statement == line {
            is_script_only = line.starts_with("if __name__ ==");
        }
        if !is_script_only {
            lines.push(statement.split("  # ").next().unwrap_or(statement));
        }
    }
    lines
}

pub(crate) fn imports(python: &str) -> Vec<Import> {
    let mut imports = Vec::new();
    for statement in live_lines(python).into_iter().flat_map(|line| line.split(';')).map(str::trim) {
        let (package, names) = match statement.strip_prefix("from ") {
            Some(rest) => rest.split_once(" import").unwrap_or_default(),
            None => ("", statement.strip_prefix("import ").unwrap_or_default()),
        };
        let dots = package.len() - package.trim_start_matches('.').len();
        let package = package[dots..].trim().replace('.', "/");
        for name in names.split(',').filter_map(|name| name.split_whitespace().next()) {
            let name = name.trim_matches(['(', ')']).replace('.', "/");
            let modules = if package.is_empty() {
                vec![name]
            } else {
                vec![format!("{package}/{name}"), package.clone()]
            };
            let files =
                modules.iter().flat_map(|module| [format!("{module}.py"), format!("{module}/__init__.py")]);
            imports.push(Import { dots, files: files.collect() });
        }
    }
    imports
}

pub(crate) fn named_paths(code: &str) -> Vec<NamedPath<'_>> {
    let mut named: Vec<NamedPath> = Vec::new();
    for line in live_lines(code) {
        let strings = line.split(['"', '\'']).skip(1).step_by(2);
        // Maven and Gradle keep a Java bot's resources in a folder of this name.
        let resources = line.contains("getResource").then_some("resources");
        for string in strings.chain(resources) {
            let ups = string.split('/').filter(|part| *part == "..").count();
            // Of `{here}/data/{game}.txt`, only `data` is known.
            let is_known = |part: &&str| !part.contains(['{', '%', '*']);
            let parts = string.split('/').filter(|part| !["", ".", ".."].contains(part));
            let parts: Vec<&str> = parts.skip_while(|part| !is_known(part)).take_while(is_known).collect();
            if !parts.is_empty() {
                named.push(NamedPath { ups, path: parts.join("/"), line });
            }
        }
    }
    named
}
