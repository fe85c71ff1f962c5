//! Finds the user's compilers and Python. Each is asked once, outside the sandbox, where it
//! really is: what stands on `PATH` is often a launcher that needs the home folder.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use crate::error::{Error, Result};
use crate::system::installation;

/// An installed compiler.
pub struct Tool {
    pub program: PathBuf,
    pub version: String,
    /// What it must be able to read.
    pub installation: Vec<PathBuf>,
}

/// Runs a program unconfined, and returns what it prints if it succeeds.
fn ask(program: &Path, arguments: &[&str]) -> Option<String> {
    // It runs in `/`, as a file in a bot's folder, such as `rust-toolchain.toml`, could choose the toolchain.
    let output = Command::new(program).args(arguments).current_dir("/").stdin(Stdio::null()).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn missing(what: &str, remedy: &str) -> Error {
    Error::machine(format!("{what}, and none that works is on PATH; {remedy}"))
}

fn c_compiler(names: [&str; 3]) -> Option<Tool> {
    let program = names.iter().find_map(|name| which::which(name).ok())?;
    // With environment modules, the assembler and the linker are installed apart from the compiler.
    let helper = |name| which::which(ask(&program, &[&format!("-print-prog-name={name}")])?).ok();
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
        let program = installed("java").ok()?.0.canonicalize().ok()?.with_file_name("javac");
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
        let root = PathBuf::from(ask(&which::which("rustc").ok()?, &["--print", "sysroot"])?);
        let real = |name: &str| {
            Some(root.join("bin").join(name))
                .filter(|path| path.is_file())
                .or_else(|| which::which(name).ok())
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

pub struct Python {
    /// What the names of its bytecode files hold, such as `cpython-311`, and its whole version.
    pub cache_tag: String,
    pub version: String,
    pub program: PathBuf,
    pub installation: Vec<PathBuf>,
    /// Where `pip install --user` puts packages.
    pub user_base: PathBuf,
    /// The main file of the `umatobi` module, if that is installed.
    pub module: Option<PathBuf>,
}

pub fn python() -> Result<&'static Python> {
    static PYTHON: LazyLock<Option<Python>> = LazyLock::new(|| {
        const SCRIPT: &str = "import importlib.util, site, sys; assert sys.version_info >= (3, 9); \
            module = getattr(importlib.util.find_spec('umatobi'), 'origin', None); \
            print(sys.executable, sys.base_prefix, site.getuserbase(), site.getusersitepackages(), module, \
            sys.implementation.cache_tag, sys.version.replace('\\n', ' '), sep='\\n')";
        let answer =
            ["python3", "python"].iter().find_map(|name| ask(&which::which(name).ok()?, &["-c", SCRIPT]))?;
        let [program, base, user_base, user_packages, module, cache_tag, version] =
            answer.lines().map(PathBuf::from).collect::<Vec<_>>().try_into().ok()?;
        let installation = [installation(&program), vec![base.join("lib"), user_packages]].concat();
        let [cache_tag, version] = [cache_tag, version].map(|text| text.to_string_lossy().into_owned());
        Some(Python {
            program,
            installation,
            user_base,
            cache_tag,
            version,
            module: module.is_absolute().then_some(module),
        })
    });
    PYTHON.as_ref().ok_or_else(|| {
        missing(
            "bots in Python need Python 3.9 or newer (python3)",
            "install it, such as with `apt install python3`",
        )
    })
}

/// The real program behind a command's first word, and what it must be able to read.
pub fn installed(word: &str) -> Result<(PathBuf, Vec<PathBuf>)> {
    if ["python", "python3"].contains(&word) {
        return python().map(|python| (python.program.clone(), python.installation.clone()));
    }
    let found = which::which(word).map_err(|_| {
        missing(&format!("a bot needs the program {}", crate::text::quoted(word)), "install it")
    })?;
    let program = if word.contains('/') { found } else { behind_shim(&found).unwrap_or(found) };
    let installation = installation(&program);
    Ok((program, installation))
}

/// pyenv, rbenv, asdf and similar tools keep scripts in `~/.NAME/shims`, and answer `NAME which`.
fn behind_shim(shim: &Path) -> Option<PathBuf> {
    let root = shim.parent().filter(|folder| folder.ends_with("shims"))?.parent()?;
    let name = root.file_name().and_then(OsStr::to_str)?.trim_start_matches('.');
    let manager = which::which(name).unwrap_or_else(|_| root.join("bin").join(name));
    ask(&manager, &["which", shim.file_name()?.to_str()?]).map(PathBuf::from)
}
