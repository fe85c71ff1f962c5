//! Lists the files of the agents and games that we ship, for `src/shipped.rs`.

use std::path::{Path, PathBuf};

const FOLDERS: [&str; 4] = ["../../agents", "../../games", "../sdk", "../solver"];

fn main() -> std::io::Result<()> {
    let variable = |name| PathBuf::from(std::env::var_os(name).expect("cargo sets this"));
    let mut files = Vec::new();
    for folder in FOLDERS {
        list(&variable("CARGO_MANIFEST_DIR").join(folder), &mut files);
    }
    files.sort();
    let mut code = String::from("&[\n");
    for file in files {
        println!("cargo::rerun-if-changed={}", file.display());
        code += &format!("include_bytes!({file:?}),\n");
    }
    std::fs::write(variable("OUT_DIR").join("shipped.rs"), code + "]")
}

fn list(folder: &Path, files: &mut Vec<PathBuf>) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let name = entry.file_name();
        if name.as_encoded_bytes().starts_with(b".") || name == "target" || name == "__pycache__" {
            continue;
        }
        if entry.path().is_dir() {
            list(&entry.path(), files);
        } else {
            files.push(entry.path());
        }
    }
}
