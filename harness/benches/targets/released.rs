//! Builds the first release, which several parts are measured against.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::rig::{REPOSITORY, output};

const COMMIT: &str = "1d9b589";

/// The program of that commit. It is built once, and kept in the target folder.
pub static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(COMMIT);
    let program = folder.join("umatobi");
    if !program.exists() {
        let checkout = tempfile::tempdir().unwrap();
        let run =
            |program: &str, words: &[&str]| output(Command::new(program).args(words).current_dir(&checkout));
        run("git", &["clone", "--quiet", REPOSITORY, "."]);
        run("git", &["checkout", "--quiet", COMMIT]);
        run("cargo", &["build", "--release", "--locked", "--target-dir", "target"]);
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::copy(checkout.path().join("target/release/umatobi"), &program).unwrap();
    }
    program
});
