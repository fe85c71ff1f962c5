//! Finds the user's compilers and Python. Each is asked once, outside the sandbox, where it
//! really is: what stands on `PATH` is often a launcher that needs the home folder.

use std::env::{current_exe, join_paths, split_paths, var_os};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use umatobi_system::{Error, Result, find_program, installation, run_unconfined};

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

pub struct Python {
    /// What the names of its bytecode files hold, such as `cpython-311`, and its whole version.
    pub cache_tag: String,
    pub version: String,
    pub program: PathBuf,
    pub installation: Vec<PathBuf>,
    /// The variables that lead it to the user's packages.
    pub environment: Vec<(&'static str, OsString)>,
    /// The main file of the `umatobi` module, if that is installed.
    pub module: Option<PathBuf>,
}

pub const PYTHON_NAMES: [&str; 2] = ["python3", "python"];

/// The Python of the virtual environment that this program is installed in, unless another is active. One
/// without further packages, as pipx makes, would only hide those of the Python on PATH.
fn own_python() -> Option<PathBuf> {
    const HAS_PACKAGES: &str = "import pkgutil, site; \
        names = {module.name for module in pkgutil.iter_modules(site.getsitepackages())}; \
        assert names - {'umatobi', 'pip', 'setuptools', 'pkg_resources', 'wheel', '_distutils_hack', '_virtualenv'}";
    let python = current_exe().ok()?.canonicalize().ok()?.with_file_name("python3");
    let is_wanted =
        var_os("VIRTUAL_ENV").is_none() && python.parent()?.with_file_name("pyvenv.cfg").is_file();
    (is_wanted && ask(&python, &["-c", HAS_PACKAGES]).is_some()).then_some(python)
}

/// Whether a folder is one that packages are installed in. Any other that PYTHONPATH or an editable install
/// names may be a project, with a rubric and a class's work in it, so bots may not read it.
fn holds_packages(folder: &Path) -> bool {
    folder.is_absolute() && (folder.ends_with("site-packages") || folder.ends_with("dist-packages"))
}

pub fn python() -> Result<&'static Python> {
    static PYTHON: LazyLock<Option<Python>> = LazyLock::new(|| {
        const SCRIPT: &str = "import importlib.util, site, sys; assert sys.version_info >= (3, 9); \
            module = getattr(importlib.util.find_spec('umatobi'), 'origin', None); \
            print(sys.executable, sys.base_prefix, site.getuserbase(), site.getusersitepackages(), module, \
            sys.implementation.cache_tag, sys.version.replace('\\n', ' '), *sys.path, sep='\\n')";
        let on_path = PYTHON_NAMES.iter().filter_map(find_program);
        let answer =
            own_python().into_iter().chain(on_path).find_map(|python| ask(&python, &["-c", SCRIPT]))?;
        let lines: Vec<PathBuf> = answer.lines().map(PathBuf::from).collect();
        let (facts, searched) = lines.split_first_chunk()?;
        let [program, base, user_base, user_packages, module, cache_tag, version] = facts.clone();
        let mut installation = installation(&program);
        installation.extend([base.join("lib"), base.join("share/zoneinfo"), user_packages]);
        installation.extend(searched.iter().filter(|folder| holds_packages(folder)).cloned());
        let wanted = var_os("PYTHONPATH").unwrap_or_default();
        let path = join_paths(split_paths(&wanted).filter(|folder| holds_packages(folder))).ok()?;
        let environment = vec![("PYTHONUSERBASE", user_base.into()), ("PYTHONPATH", path)];
        let [cache_tag, version] = [cache_tag, version].map(|text| text.to_string_lossy().into_owned());
        Some(Python {
            program,
            installation,
            environment,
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
    if PYTHON_NAMES.contains(&word) {
        return python().map(|python| (python.program.clone(), python.installation.clone()));
    }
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
