//! What all Rust builds share, and so is built once: the SDK, and the library of `preload.c`.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use umatobi_sdk::source;
use umatobi_system::parallel::lock;
use umatobi_system::{Digest, Host, Launch, Result, Role, files};

use crate::compiler::{self, Compilation};
use crate::copy::copy_file;
use crate::crates::{DEPENDENCIES, write_sdk};
use crate::support::support_folder;
use crate::{cache, toolchain};

/// The time for building code of our own, which a tournament's `build_ms` does not limit.
pub(crate) const OWN_ALLOWANCE: Duration = Duration::from_secs(120);
const PRELOAD: &str = "libumatobi_preload.so";
const SDK: &str = "libumatobi_sdk.rlib";

/// Compiling the SDK takes several times as long as compiling a bot. So each copy of today's SDK among a
/// crate's dependencies is emptied, and passes on the built one. Returns the flags that rustc then needs.
pub(crate) fn share_sdk(copy: &Path, host: &Host) -> Result<Vec<String>> {
    let is_todays = |folder: &PathBuf| {
        // Only the harness itself has a use for `source.rs`.
        let mut code =
            source::RUST.iter().filter(|(path, _)| path.ends_with(".rs") && *path != "src/source.rs");
        code.all(|(path, text)| std::fs::read(folder.join(path)).is_ok_and(|found| found == text.as_bytes()))
    };
    let dependencies = copy.join(DEPENDENCIES);
    let folders = files::readable_names(&dependencies).map(|name| dependencies.join(name));
    for folder in folders.filter(is_todays) {
        files::write(&folder.join("src/lib.rs"), "pub use built_umatobi_sdk::*;\n")?;
    }
    let folder = built_sdk(host)?;
    let library = folder.join(SDK);
    Ok(vec![
        format!("--extern=built_umatobi_sdk={}", library.display()),
        format!("-Ldependency={}", folder.display()),
    ])
}

/// Returns the folder that holds the SDK's library.
fn built_sdk(host: &Host) -> Result<PathBuf> {
    static BUILDING: Mutex<()> = Mutex::new(());
    let _alone = lock(&BUILDING);
    let folder = support_folder(host)?.join("rust");
    let library = folder.join(SDK);
    let (cargo, rustc) = toolchain::rust()?;
    let digest = Digest::new("umatobi sdk").field(&cargo.version);
    let key = source::RUST.iter().fold(digest, |digest, (_, text)| digest.field(text)).hex() + ".rlib";
    files::make_folder(&folder)?;
    if library.exists() || cache::fetch(&key, &library) {
        return Ok(folder);
    }
    let scratch = host.folder()?;
    write_sdk(scratch.path())?;
    let mut launch = Launch::new(Role::Build, scratch.path());
    launch.args([rustc]);
    launch.args(["src/lib.rs", "--edition=2024", "--crate-type=rlib", "--crate-name=umatobi_sdk", "-o", SDK]);
    launch.args(["-Copt-level=3", "-Cdebuginfo=line-tables-only", "-Ccodegen-units=1", "-Cembed-bitcode=no"]);
    // A trace leaves out the files under `.deps`, which are not the bot's own.
    launch.args([format!("--remap-path-prefix={}=.", scratch.path().display())]);
    launch.args([format!("--remap-path-prefix=src={DEPENDENCIES}/sdk/src")]);
    launch.read = cargo.installation.clone();
    add_preload(&mut launch, host)?;
    build(launch, SDK, &library, host)?;
    cache::store(&key, &library);
    Ok(folder)
}

/// Has every process of a confined Rust build load `preload.c`, and lets it read the support folder.
pub(crate) fn add_preload(rust_build: &mut Launch, host: &Host) -> Result<()> {
    static BUILDING: Mutex<()> = Mutex::new(());
    let support = support_folder(host)?;
    rust_build.read.push(support.to_owned());
    if !cfg!(target_os = "linux") || !host.sandbox() {
        return Ok(());
    }
    let _alone = lock(&BUILDING);
    let folder = support.join("preload");
    if !folder.join(PRELOAD).exists() {
        let (cc, scratch) = (toolchain::c()?, host.folder()?);
        files::write(&scratch.path().join("preload.c"), include_str!("preload.c"))?;
        let mut launch = Launch::new(Role::Build, scratch.path());
        launch.args([&cc.program]);
        launch.args(["-shared", "-fPIC", "preload.c", "-o", PRELOAD]);
        launch.read = cc.installation.clone();
        files::make_folder(&folder)?;
        build(launch, PRELOAD, &folder.join(PRELOAD), host)?;
    }

    // LD_PRELOAD cannot hold a path with a blank in it, so the search path finds the library.
    let mut search = folder.into_os_string();
    if let Some(own) = std::env::var_os("LD_LIBRARY_PATH").filter(|own| !own.is_empty()) {
        search.extend([":".into(), own]);
    }
    rust_build.environment.extend([("LD_LIBRARY_PATH", search), ("LD_PRELOAD", PRELOAD.into())]);
    Ok(())
}

fn build(launch: Launch, product: &str, kept: &Path, host: &Host) -> Result<()> {
    let compilation = Compilation { launch, product: product.into(), fingerprint: String::new() };
    copy_file(&compiler::run(&compilation, host, OWN_ALLOWANCE)?, kept)
}
