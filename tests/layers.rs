//! Imports run one way, in the order of the table in `docs/architecture.md`.

use std::path::{Path, PathBuf};

fn sources(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => {
            Vec::from_iter(path.extension().filter(|extension| *extension == "rs").map(|_| path.to_owned()))
        }
    }
}

/// The modules that a file names after `crate::`, alone or in braces.
fn imports(source: &str) -> Vec<&str> {
    let code = source.lines().filter(|line| !line.trim_start().starts_with("//"));
    let paths =
        code.flat_map(|line| line.split("crate::").skip(1)).flat_map(|rest| match rest.strip_prefix('{') {
            Some(list) => list.split(',').collect(),
            None => vec![rest],
        });
    paths.filter_map(|path| path.trim().split(|c: char| !c.is_alphanumeric() && c != '_').next()).collect()
}

#[test]
fn no_module_imports_from_one_below_it() {
    let section = include_str!("../docs/architecture.md")
        .split("## ")
        .find(|section| section.starts_with("Modules"))
        .unwrap();
    let cells = section.lines().filter_map(|line| line.split('|').nth(1));
    let order: Vec<&str> = cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
    let place = |module: &str| order.iter().position(|known| *known == module);

    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("harness/src");
    let mut checked = 0;
    for file in sources(&root).iter().filter(|file| !file.ends_with("lib.rs") && !file.ends_with("main.rs")) {
        let module = file
            .strip_prefix(&root)
            .unwrap()
            .iter()
            .next()
            .unwrap()
            .to_str()
            .unwrap()
            .trim_end_matches(".rs");
        let own = place(module).unwrap_or_else(|| panic!("docs/architecture.md does not list `{module}`"));
        for import in imports(&std::fs::read_to_string(file).unwrap()) {
            assert!(place(import).unwrap_or(0) <= own, "{} imports `{import}`", file.display());
            checked += 1;
        }
    }
    assert!(checked > 100);
}
