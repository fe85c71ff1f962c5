//! Finds the Python that bots and games run with.

use std::collections::BTreeMap;
use std::env::{current_exe, home_dir, join_paths, split_paths, var_os};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use umatobi_system::parallel::lock;
use umatobi_system::{Host, Result, files, find_program, installation};

use super::{ask, missing};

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

/// The first that has the version which the host asks for. Without one, any from 3.9 on will do.
pub fn python(host: &Host) -> Result<&'static Python> {
    static FOUND: Mutex<BTreeMap<Option<String>, Option<&Python>>> = Mutex::new(BTreeMap::new());
    let wanted = lock(&host.python).clone();
    let search = || {
        let usual = own_python().into_iter().chain(PYTHON_NAMES.into_iter().filter_map(find_program));
        let has_version = |python: &Python| {
            wanted.as_ref().is_none_or(|wanted| python.version.starts_with(&format!("{wanted}.")))
        };
        let python = usual
            .chain(wanted.iter().flat_map(|version| others(version)))
            .filter_map(examine)
            .find(has_version);
        python.map(|python| &*Box::leak(Box::new(python)))
    };
    lock(&FOUND).entry(wanted.clone()).or_insert_with(search).ok_or_else(|| match &wanted {
        Some(version) => missing(
            &format!("this course's bots need Python {version}"),
            &format!("install it, such as with `uv python install {version}`, or activate an environment that has it"),
        ),
        None => missing("bots in Python need Python 3.9 or newer (python3)", "install it, such as with `apt install python3`"),
    })
}

/// Where a version that is not the default lies: on PATH under its own name, or with pyenv or uv.
fn others(version: &str) -> Vec<PathBuf> {
    let mut found = Vec::from_iter(find_program(format!("python{version}")));
    let pyenv = var_os("PYENV_ROOT").map(PathBuf::from).or_else(|| Some(home_dir()?.join(".pyenv")));
    let versions = pyenv.unwrap_or_default().join("versions");
    let names = files::sorted_names(&versions).unwrap_or_default().into_iter().rev();
    found.extend(
        names
            .filter(|name| name.to_string_lossy().starts_with(version))
            .map(|name| versions.join(name).join("bin/python3")),
    );
    found.extend(
        find_program("uv")
            .and_then(|uv| ask(&uv, &["python", "find", "--no-project", version]))
            .map(PathBuf::from),
    );
    found
}

fn examine(python: PathBuf) -> Option<Python> {
    const SCRIPT: &str = "import importlib.util, site, sys; assert sys.version_info >= (3, 9); \
            module = getattr(importlib.util.find_spec('umatobi'), 'origin', None); \
            print(sys.executable, sys.base_prefix, site.getuserbase(), site.getusersitepackages(), module, \
            sys.implementation.cache_tag, sys.version.replace('\\n', ' '), *sys.path, sep='\\n')";
    let answer = ask(&python, &["-c", SCRIPT])?;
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
}
