//! Holds a Rust bot to the crates in its own submission, the SDK and the rubric's. A manifest could
//! otherwise bring a classmate's crate into the build. One that asks for nothing else is not touched.

use toml::{Table, Value};
use umatobi_build::default_manifest;
use umatobi_build::find::{Found, SDK_CRATE, Sources};
use umatobi_system::files::{folders_above, split_path};
use umatobi_system::text::{listed, quoted};

use super::files::Files;

const MANIFEST: &str = "Cargo.toml";
const SECTIONS: [&str; 2] = ["dependencies", "build-dependencies"];

/// `crates` are the rubric's, as a manifest gives them.
pub(super) fn restrict(files: &mut Files, bot: &Found, crates: &Table, notes: &mut Vec<String>) {
    let sources = &files.sources();
    let own = format!("{}{MANIFEST}", bot.folder);
    let others = sources.paths().filter(|path| split_path(path).1 == MANIFEST && *path != own);
    let mut left_out = Vec::new();
    for path in [&*own].into_iter().chain(others) {
        let original = read(sources, path);
        let mut manifest = match &original {
            Some(original) => original.clone(),
            None if path != own => continue,
            None => {
                if sources.has(path) {
                    notes.push(format!("its {MANIFEST} cannot be read, and is replaced"));
                }
                manifest_for(&bot.file)
            }
        };
        let folder = split_path(path).0;
        let is_workspace = |folder: &str| {
            read(sources, &format!("{folder}{MANIFEST}")).is_some_and(|own| own.contains_key("workspace"))
        };
        let has_workspace = folders_above(path).any(is_workspace);
        if !has_workspace {
            spell_out_package(&mut manifest, notes);
        }
        for_each_section(&mut manifest, &mut |section| {
            section.retain(|name, dependency| {
                let path = dependency.get("path").and_then(Value::as_str);
                let is_inside = path
                    .and_then(|path| resolve(folder, path))
                    .is_some_and(|inner| sources.has(&(inner + MANIFEST)));
                if is_inside || has_workspace && dependency.get("workspace").is_some() {
                    return true;
                }
                let allowed = if is_sdk(name) { Some("*".into()) } else { crates.get(name).cloned() };
                if allowed.is_none() {
                    left_out.push(name.to_owned());
                }
                allowed.map(|allowed| *dependency = allowed).is_some()
            });
        });
        if path == own {
            add_what_is_used(&mut manifest, sources, &bot.folder, crates);
        }
        // Loose files that need only the SDK build without a manifest.
        let is_needless = !sources.has(path) && manifest == manifest_for(&bot.file);
        if original.as_ref() != Some(&manifest) && !is_needless && (sources.has(path) || files.is_free(path))
        {
            files.0.insert(path.to_owned(), manifest.to_string().into());
        }
    }
    if !left_out.is_empty() {
        notes.push(format!(
            "a dependency must be in the submission or among the rubric's crates, so {} is left out",
            listed(left_out)
        ));
    }
    // A lock file would ask for other versions than those that were fetched for the class.
    if !crates.is_empty() {
        files.0.retain(|path, _| split_path(path).1 != "Cargo.lock");
    }
}

fn read(sources: &Sources, path: &str) -> Option<Table> {
    Some(sources.text(path)).filter(|text| sources.has(path) && text.len() <= 1 << 20)?.parse().ok()
}

fn manifest_for(library: &str) -> Table {
    let mut manifest = default_manifest();
    manifest.insert("lib".to_owned(), toml::toml! { path = library }.into());
    manifest
}

fn is_sdk(name: &str) -> bool {
    name.replace('_', "-") == SDK_CRATE
}

/// Gives a crate that was handed in without its workspace what it inherited from there.
fn spell_out_package(manifest: &mut Table, notes: &mut Vec<String>) {
    let Some(package) = manifest.get_mut("package").and_then(Value::as_table_mut) else { return };
    if package.get("edition").is_some_and(Value::is_table) {
        package.insert("edition".to_owned(), "2024".into());
        notes.push(format!(
            "its workspace was not handed in, so its edition is taken to be {}",
            quoted("2024")
        ));
    }
    package.retain(|_, value| value.get("workspace").is_none());
}

/// Visits each list of dependencies that a build can use.
fn for_each_section(parent: &mut Table, visit: &mut dyn FnMut(&mut Table)) {
    for (key, value) in parent.iter_mut() {
        match (key.as_str(), value) {
            (key, Value::Table(section)) if SECTIONS.contains(&key) => visit(section),
            ("workspace", Value::Table(workspace)) => for_each_section(workspace, visit),
            ("target", Value::Table(targets)) => targets
                .iter_mut()
                .filter_map(|(_, target)| target.as_table_mut())
                .for_each(|target| for_each_section(target, visit)),
            _ => {}
        }
    }
}

/// The folder that a relative path leads to from `folder`, if it never leaves the submission.
fn resolve(folder: &str, path: &str) -> Option<String> {
    let mut parts: Vec<&str> = folder.split_terminator('/').collect();
    for part in Some(path).filter(|path| !path.starts_with('/'))?.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            name => parts.push(name),
        }
    }
    Some(parts.iter().map(|part| format!("{part}/")).collect())
}

/// Students often hand in source without its manifest, so what the source names is added.
fn add_what_is_used(manifest: &mut Table, sources: &Sources, folder: &str, crates: &Table) {
    let Some(dependencies) = manifest.entry("dependencies").or_insert(Table::new().into()).as_table_mut()
    else {
        return;
    };
    if !dependencies.keys().any(|name| is_sdk(name)) {
        dependencies.insert(SDK_CRATE.to_owned(), "*".into());
    }
    for (name, dependency) in crates {
        let path = name.replace('-', "_") + "::";
        if sources
            .under(folder)
            .any(|(file, text)| file.ends_with(".rs") && !file.starts_with("sdk/") && text.contains(&path))
        {
            dependencies.entry(name).or_insert(dependency.clone());
        }
    }
}

/// Makes an empty crate that depends on all of the rubric's crates, to check that they can be built.
pub fn probe(crates: &Table) -> Files {
    let mut manifest = manifest_for("lib.rs");
    for_each_section(&mut manifest, &mut |section| section.extend(crates.clone()));
    Files([(MANIFEST.to_owned(), manifest.to_string().into()), ("lib.rs".to_owned(), Vec::new())].into())
}

#[test]
fn a_path_cannot_leave_the_submission() {
    assert_eq!(resolve("a/b/", "../sdk/./").as_deref(), Some("a/sdk/"));
    assert_eq!([resolve("a/", "../../a/sdk"), resolve("", "/sdk")], [None, None]);
}
