//! The folder of our own files that bots and their builds may read: the SDKs for C, Python and Java, and
//! the scripts that run Python bots and games.

use std::path::Path;
use std::sync::Mutex;

use umatobi_sdk::source;
use umatobi_system::parallel::lock;
use umatobi_system::{Digest, Host, Result, files, run_unconfined};

use crate::cache;
use crate::toolchain::Python;

/// Python compiles the script that it is given on every start, but not the modules that this one imports.
pub(crate) const START: &str = "start.py";

const SCRIPTS: [(&str, &str); 7] = [
    (START, "import sys\n\n__import__(sys.argv.pop(1)).main()\n"),
    ("umatobi_runner.py", include_str!("../python/umatobi_runner.py")),
    ("umatobi_layout.py", include_str!("../python/umatobi_layout.py")),
    ("umatobi_ipython.py", include_str!("../python/umatobi_ipython.py")),
    ("umatobi_rules.py", include_str!("../python/umatobi_rules.py")),
    ("umatobi_imports.py", include_str!("../python/umatobi_imports.py")),
    ("umatobi_library.py", include_str!("../python/umatobi_library.py")),
];

pub(crate) fn support_folder(host: &Host) -> Result<&Path> {
    host.support_folder(|folder| {
        let java = source::JAVA.map(|(name, text)| (folder.join("java").join(name), text));
        let others = SCRIPTS.into_iter().chain(source::PYTHON_PACKAGE).chain([("umatobi.h", source::C)]);
        let mut all = others.map(|(name, text)| (folder.join(name), text)).chain(java);
        all.try_for_each(|(path, text)| files::write(&path, text))
    })
}

/// Puts the bytecode of our modules beside them, as a worker may not. Without it, workers only start slower.
pub(crate) fn compile_modules(folder: &Path, python: &Python) -> Result<()> {
    static COMPILING: Mutex<()> = Mutex::new(());
    let _alone = lock(&COMPILING);
    if folder.join("__pycache__").exists() {
        return Ok(());
    }
    let mut missing = Vec::new();
    for (path, text) in SCRIPTS.into_iter().chain(source::PYTHON_PACKAGE) {
        let (package, name) = files::split_path(path);
        let Some(module) = name.strip_suffix(".py") else { continue };
        let compiled = folder.join(package).join("__pycache__");
        files::make_folder(&compiled)?;
        let file = compiled.join(format!("{module}.{}.pyc", python.cache_tag));
        let key = Digest::new("umatobi bytecode").field(&python.version).field(text).hex() + ".pyc";
        if !cache::fetch(&key, &file) {
            missing.push((key, file));
        }
    }
    if !missing.is_empty() {
        // This kind of bytecode is not compared with its source, whose time differs in every copy.
        let words = ["-I", "-S", "-m", "compileall", "-qq", "--invalidation-mode", "unchecked-hash"];
        let _ = run_unconfined(&python.program, &[&words[..], &[&folder.to_string_lossy()]].concat(), &[]);
        for (key, file) in missing.iter().filter(|(_, file)| file.exists()) {
            cache::store(key, file);
        }
    }
    Ok(())
}
