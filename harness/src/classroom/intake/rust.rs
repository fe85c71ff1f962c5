//! Makes a crate of a student's Rust files. The student's manifest is replaced by one that names
//! only the SDK and the teacher's crates.

use toml::{Table, Value};

use super::{Files, split};
use crate::text::quoted;

const SDK: &str = "umatobi-sdk";
const MANIFEST: &str = "Cargo.toml";
const ROOT: &str = "src/lib.rs";

fn read_manifest(files: &Files, path: &str) -> Table {
    let text = files.text(path);
    if text.len() < 1 << 16 { text.parse().unwrap_or_default() } else { Table::new() }
}

fn setting<'a>(manifest: &'a Table, section: &str, key: &str) -> Option<&'a str> {
    manifest.get(section)?.get(key)?.as_str()
}

pub(super) fn is_sdk_manifest(files: &Files, path: &str) -> bool {
    split(path).1 == MANIFEST && setting(&read_manifest(files, path), "package", "name") == Some(SDK)
}

/// Makes the crate round `main`, which is the file that exports the agent.
pub(super) fn assemble(files: &Files, main: &str, crates: &Table, notes: &mut Vec<String>) -> Files {
    let folders = || main.rmatch_indices('/').map(|(slash, _)| &main[..=slash]).chain([""]);
    let crate_folder = folders().find(|folder| files.has(&format!("{folder}{MANIFEST}")));
    let manifest = crate_folder
        .map(|crate_folder| read_manifest(files, &format!("{crate_folder}{MANIFEST}")))
        .unwrap_or_default();

    // The export may stand in a module, below or beside the crate's root.
    let module = format!("mod {}", split(main).1.trim_end_matches(".rs"));
    let is_root = |path: &String| {
        files.has(path) && (split(path).0 != split(main).0 || files.text(path).contains(&module))
    };
    let in_crate = folders().take_while(|folder| folder.len() >= crate_folder.map_or(0, str::len));
    let root = in_crate.map(|folder| format!("{folder}lib.rs")).find(is_root);
    let root = root.filter(|_| split(main).1 != "lib.rs").unwrap_or(main.to_owned());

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

/// Makes an empty crate that depends on all of the rubric's crates, to check that they can be built.
pub fn probe(crates: &Table) -> Files {
    let manifest = write_manifest("2024", crates.clone());
    Files([(MANIFEST.to_owned(), manifest), (ROOT.to_owned(), Vec::new())].into())
}

/// The SDK is named without a path, so the build uses the copy inside this program.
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
