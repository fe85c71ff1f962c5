//! Notices a copy of the Python module that is from another release than this program.

use std::cmp::Ordering;
use std::path::Path;

use umatobi_system::Host;

use crate::toolchain;

/// The file that holds the version, from the folder that the package is in.
pub const MAIN_FILE: &str = "umatobi/__init__.py";
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Gives words such as "older than this program (0.1.0 against 0.2.0)", if the module states another version.
pub fn mismatch(module: &str) -> Option<String> {
    let numbers =
        |version: &str| version.split('.').map(|number| number.parse().unwrap_or(0)).collect::<Vec<u64>>();
    let stated = module.lines().find_map(|line| line.strip_prefix("__version__ = \"")?.strip_suffix('"'));
    let version = stated.filter(|version| version.len() < 20)?;
    let word = match numbers(version).cmp(&numbers(VERSION)) {
        Ordering::Equal => return None,
        Ordering::Less => "older",
        Ordering::Greater => "newer",
    };
    Some(format!("{word} than this program ({version} against {VERSION})"))
}

/// The same for a file, if it is there.
pub fn mismatch_in(file: &Path) -> Option<String> {
    mismatch(&std::fs::read_to_string(file).ok()?)
}

/// Says so if the module that the user's Python imports is not the one that bots run with.
pub fn installed_note(host: &Host) -> Option<String> {
    let age = mismatch_in(toolchain::python(host).ok()?.module.as_ref()?)?;
    Some(format!(
        "the `umatobi` module that is installed for python3 is {age}. Bots run with the program's, so your editor and \
         `practice` may disagree with it; install one release of both"
    ))
}

#[test]
fn our_own_module_has_our_version() {
    assert_eq!(mismatch(umatobi_sdk::source::PYTHON), None);
    assert!(mismatch("__version__ = \"0.0.9\"").unwrap().starts_with("older"));
    assert!(mismatch("__version__ = \"99.0.0\"").unwrap().starts_with("newer"));
}
