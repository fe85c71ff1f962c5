//! Finds the user's compilers and Python. Each is asked once, outside the sandbox, where it
//! really is: what stands on `PATH` is often a launcher that needs the home folder.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use umatobi_system::{Error, Host, Result, find_program, installation, run_unconfined};

mod python;

pub use python::{PYTHON_NAMES, Python, python};

/// An installed compiler.
pub struct Tool {
    pub program: PathBuf,
    pub version: String,
    /// What it must be able to read.
    pub installation: Vec<PathBuf>,
}

/// Runs a program unconfined, and returns what it prints if it succeeds.
fn ask(program: &Path, arguments: &[&str]) -> Option<String> {
    let output = run_unconfined(program, arguments, &[]).ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn missing(what: &str, remedy: &str) -> Error {
    Error::machine(format!("{what}, and none that works is on PATH; {remedy}"))
}

fn c_compiler(names: [&str; 3]) -> Option<Tool> {
    let program = names.iter().find_map(find_program)?;
    // With environment modules, the assembler and the linker are installed apart from the compiler.
    let helper = |name| find_program(ask(&program, &[&format!("-print-prog-name={name}")])?);
    let programs = ["as", "ld"].into_iter().filter_map(helper).chain([program.clone()]);
    let installation = programs.flat_map(|program| installation(&program)).collect();
    Some(Tool { version: ask(&program, &["--version"])?, installation, program })
}

const GET_C: &str = "install one, such as with `apt install build-essential` or `xcode-select --install`";

pub fn c() -> Result<&'static Tool> {
    static C: LazyLock<Option<Tool>> = LazyLock::new(|| c_compiler(["cc", "gcc", "clang"]));
    C.as_ref().ok_or_else(|| missing("bots in C and Rust need a C compiler (cc)", GET_C))
}

pub fn cpp() -> Result<&'static Tool> {
    static CPP: LazyLock<Option<Tool>> = LazyLock::new(|| c_compiler(["c++", "g++", "clang++"]));
    CPP.as_ref().ok_or_else(|| missing("bots in C++ need a C++ compiler (c++)", GET_C))
}

/// Returns the javac that belongs to the `java` on PATH, as another's classes might be too new for it.
pub fn java() -> Result<&'static Tool> {
    static JAVAC: LazyLock<Option<Tool>> = LazyLock::new(|| {
        let program = on_path("java").ok()?.0.canonicalize().ok()?.with_file_name("javac");
        // Only Java 9 and later know this flag.
        Some(Tool { version: ask(&program, &["--version"])?, installation: installation(&program), program })
    });
    JAVAC.as_ref().ok_or_else(|| {
        missing(
            "bots in Java need a JDK, 11 or newer (java and javac)",
            "install one, such as with `apt install default-jdk-headless`",
        )
    })
}

/// Returns cargo, and the path of the rustc that it is to use.
pub fn rust() -> Result<&'static (Tool, PathBuf)> {
    static RUST: LazyLock<Option<(Tool, PathBuf)>> = LazyLock::new(|| {
        let root = PathBuf::from(ask(&find_program("rustc")?, &["--print", "sysroot"])?);
        let real = |name: &str| {
            Some(root.join("bin").join(name)).filter(|path| path.is_file()).or_else(|| find_program(name))
        };
        let program = real("cargo")?;
        let rustc = real("rustc")?;
        let installation = [installation(&program), installation(&rustc), vec![root.join("lib")]].concat();
        Some((Tool { version: ask(&rustc, &["-vV"])?, installation, program }, rustc))
    });
    RUST.as_ref().ok_or_else(|| {
        missing("bots in Rust need a Rust toolchain (cargo and rustc)", "install one from rustup.rs")
    })
}

/// The real program behind a command's first word, and what it must be able to read.
pub fn installed(word: &str, host: &Host) -> Result<(PathBuf, Vec<PathBuf>)> {
    if PYTHON_NAMES.contains(&word) {
        return python(host).map(|python| (python.program.clone(), python.installation.clone()));
    }
    on_path(word)
}

pub fn on_path(word: &str) -> Result<(PathBuf, Vec<PathBuf>)> {
    let found = find_program(word).ok_or_else(|| {
        missing(&format!("a bot needs the program {}", umatobi_system::text::quoted(word)), "install it")
    })?;
    let program = if word.contains('/') { found } else { behind_shim(&found).unwrap_or(found) };
    let installation = installation(&program);
    Ok((program, installation))
}

/// pyenv, rbenv, asdf and similar tools keep scripts in `~/.NAME/shims`, and answer `NAME which`.
fn behind_shim(shim: &Path) -> Option<PathBuf> {
    let root = shim.parent().filter(|folder| folder.ends_with("shims"))?.parent()?;
    let name = root.file_name().and_then(OsStr::to_str)?.trim_start_matches('.');
    let manager = find_program(name).unwrap_or_else(|| root.join("bin").join(name));
    ask(&manager, &["which", shim.file_name()?.to_str()?]).map(PathBuf::from)
}
