//! Imports run one way: between modules in the order of the table in `docs/architecture.md`, and
//! never both ways between two files of one module.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Each file below `harness/src`, as the path of its module and its code without comments.
fn sources() -> Vec<(Vec<String>, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("harness/src");
    let read = |file: PathBuf| {
        let path = file.strip_prefix(&root).unwrap().with_extension("");
        let module = path.iter().map(|part| part.to_str().unwrap().to_owned()).filter(|part| part != "mod");
        let text = std::fs::read_to_string(&file).unwrap();
        (module.collect(), text.lines().filter(|line| !line.trim_start().starts_with("//")).collect())
    };
    let is_root = |file: &PathBuf| *file == root.join("lib.rs") || *file == root.join("main.rs");
    rust_files(&root).into_iter().filter(|file| !is_root(file)).map(read).collect()
}

fn rust_files(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| rust_files(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|extension| extension == "rs") => vec![path.to_owned()],
        Err(_) => Vec::new(),
    }
}

/// The names that come straight after `prefix`, alone or in braces.
fn names_after<'a>(prefix: &str, code: &'a str) -> Vec<&'a str> {
    let mut paths = Vec::new();
    for (at, _) in code.match_indices(prefix) {
        let rest = &code[at + prefix.len()..];
        if !rest.starts_with('{') {
            paths.push(rest);
            continue;
        }
        let mut depth = 0;
        for (at, mark) in rest.char_indices() {
            depth += i32::from(mark == '{') - i32::from(mark == '}');
            match (depth, mark) {
                (0, _) => break,
                (1, '{' | ',') => paths.push(rest[at + 1..].trim_start()),
                _ => {}
            }
        }
    }
    let names =
        paths.into_iter().filter_map(|path| path.split(|c: char| !c.is_alphanumeric() && c != '_').next());
    names.filter(|name| !name.is_empty()).collect()
}

#[test]
fn imports_are_found_in_every_form() {
    let code = "use super::a::B; use super::{ c::{D, e}, f, }; super::g();";
    assert_eq!(names_after("super::", code), ["a", "c", "f", "g"]);
}

#[test]
fn no_module_imports_from_one_below_it() {
    let mut sections = include_str!("../docs/architecture.md").split("## ");
    let table = sections.find(|section| section.starts_with("Modules")).unwrap();
    let cells = table.lines().filter_map(|line| line.split('|').nth(1));
    let order: Vec<&str> = cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
    let place = |module: &str| {
        let place = order.iter().position(|known| *known == module);
        place.unwrap_or_else(|| panic!("docs/architecture.md does not list `{module}`"))
    };

    let sources = sources();
    let mut checked = 0;
    // A unit test may start the whole program.
    for (module, code) in sources.iter().filter(|(module, _)| !module.iter().any(|part| part == "tests")) {
        let own = place(&module[0]);
        for name in names_after("crate::", code) {
            assert!(place(name) <= own, "{} imports `{name}`", module.join("::"));
            checked += 1;
        }
    }
    assert!(checked > 100);
}

#[test]
fn no_two_files_of_a_module_import_each_other() {
    let sources = sources();
    let mut imports = BTreeSet::new();
    for (module, code) in &sources {
        let (own, parent) = module.split_last().unwrap();
        imports.extend(names_after("super::", code).into_iter().map(|other| (parent, own.as_str(), other)));
    }
    assert!(imports.len() > 100);
    let circles: Vec<_> = imports
        .iter()
        .filter(|&&(parent, own, other)| own < other && imports.contains(&(parent, other, own)))
        .collect();
    assert!(circles.is_empty(), "these files import each other: {circles:?}");
}
