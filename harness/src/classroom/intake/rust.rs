//! Makes a crate of a student's Rust files. Its manifest is ours: it names the SDK and the
//! teacher's crates, and no path.

use toml::{Table, Value};

use super::{Files, split};
use crate::text::quoted;

const SDK: &str = "umatobi-sdk";
const MANIFEST: &str = "Cargo.toml";
const ROOT: &str = "src/lib.rs";

fn read_manifest(files: &Files, path: &str) -> Table {
    Some(files.text(path))
        .filter(|text| text.len() < 1 << 16)
        .and_then(|text| text.parse().ok())
        .unwrap_or_default()
}

fn setting<'a>(manifest: &'a Table, section: &str, key: &str) -> Option<&'a str> {
    manifest.get(section)?.get(key)?.as_str()
}

pub(super) fn is_sdk_manifest(files: &Files, path: &str) -> bool {
    split(path).1 == MANIFEST && setting(&read_manifest(files, path), "package", "name") == Some(SDK)
}

/// `main` is the file that exports the agent.
pub(super) fn assemble(files: &Files, main: &str, crates: &Table, notes: &mut Vec<String>) -> Files {
    let folders = || main.rmatch_indices('/').map(|(slash, _)| &main[..=slash]).chain([""]);
    let home = folders().find(|folder| files.has(&format!("{folder}{MANIFEST}")));
    let manifest = home.map(|home| read_manifest(files, &format!("{home}{MANIFEST}"))).unwrap_or_default();

    // The export may stand in a module, below or beside the crate's root.
    let module = format!("mod {}", split(main).1.trim_end_matches(".rs"));
    let is_root = |path: &String| {
        files.has(path) && (split(path).0 != split(main).0 || files.text(path).contains(&module))
    };
    let above = folders()
        .take_while(|folder| folder.len() >= home.map_or(0, str::len))
        .map(|folder| format!("{folder}lib.rs"));
    let root = if split(main).1 == "lib.rs" { None } else { above.into_iter().find(is_root) }
        .unwrap_or(main.to_owned());

    let mut bot = match root.strip_suffix(ROOT).filter(|folder| split(folder).1.is_empty()) {
        Some(folder) => files.under(folder),
        None => {
            let mut beside = files.under(split(&root).0);
            beside.0.retain(|path, _| path != split(&root).1 && path != MANIFEST);
            Files(beside.0.into_iter().map(|(path, bytes)| (format!("src/{path}"), bytes)).collect())
        }
    };
    bot.0.retain(|path, _| !path.ends_with("Cargo.lock") && !path.contains(".zip/") && path != "src/main.rs");
    bot.put(ROOT, files.0[&root].clone());

    let wanted = manifest.get("dependencies").and_then(Value::as_table).cloned().unwrap_or_default();
    let unlisted = wanted.keys().filter(|name| name.replace('_', "-") != SDK && !crates.contains_key(*name));
    notes.extend(unlisted.take(5).map(|name| {
        format!("its dependency {} is not among the rubric's crates, and is left out", quoted(name))
    }));
    let is_used = |name: &str| {
        let path = name.replace('-', "_") + "::";
        wanted.contains_key(name)
            || bot.paths().any(|file| file.ends_with(".rs") && bot.text(file).contains(&path))
    };
    let used = crates.clone().into_iter().filter(|(name, _)| is_used(name)).collect();
    let edition =
        setting(&manifest, "package", "edition").filter(|edition| ["2018", "2021"].contains(edition));
    bot.put(MANIFEST, write_manifest(edition.unwrap_or("2024"), used));
    bot
}

/// An empty crate that depends on all of these.
pub fn probe(crates: &Table) -> Files {
    Files(
        [(MANIFEST.to_owned(), write_manifest("2024", crates.clone())), (ROOT.to_owned(), Vec::new())].into(),
    )
}

/// With no path for the SDK, the build takes this program's own copy.
fn write_manifest(edition: &str, mut dependencies: Table) -> Vec<u8> {
    dependencies.insert(SDK.to_owned(), "*".into());
    let mut manifest = toml::toml! {
        [package]
        name = "bot"
        version = "0.0.0"
        edition = edition
        [lib]
        crate-type = ["cdylib"]
        [workspace]
    };
    manifest.insert("dependencies".to_owned(), dependencies.into());
    manifest.to_string().into_bytes()
}
