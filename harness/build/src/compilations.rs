//! The command line of each compiler.

use std::ffi::OsString;
use std::path::Path;

use umatobi_system::text::joined;
use umatobi_system::{Host, Launch, Result, Role};

use crate::compiler::Compilation;
use crate::support::support_folder;
use crate::{Language, SourceCopy, java, registry, toolchain};

const RUST_FLAGS: &str = "CARGO_ENCODED_RUSTFLAGS";

/// What a build is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Profile {
    Release,
    /// Rust stops at arithmetic that overflows, as it does in a debug build.
    Checked,
    /// Without optimisation or the cache, and with debugging information that names the original files.
    Debugger,
}

/// The value of a compiler's option that replaces the copy's temporary path in messages and
/// debugging information.
fn path_map(source: &SourceCopy, profile: Profile) -> String {
    let shown = if profile == Profile::Debugger { &source.origin } else { Path::new(".") };
    format!("{}={}", source.folder.display(), shown.display())
}

/// A name that starts with `-` or `@` must not be taken for an option.
fn as_argument(file: &String) -> String {
    if file.starts_with(['-', '@']) { format!("./{file}") } else { file.clone() }
}

/// Compiles C or C++.
pub fn cc(source: &SourceCopy, files: &[String], profile: Profile, host: &Host) -> Result<Compilation> {
    let is_cpp = source.recipe.language() == Some(Language::Cpp);
    let cc = if is_cpp { toolchain::cpp()? } else { toolchain::c()? };
    let support = support_folder(host)?;
    let mut flags = vec!["-shared", "-fPIC", "-g", "-Wall", "-pthread"];
    flags.extend(if is_cpp {
        // Optimised C++ runs on into other code when a function forgets to return.
        ["-std=gnu++2a", "-Werror=return-type"]
    } else {
        // Newer compilers refuse these anyway, and both are always mistakes.
        ["-Werror=implicit-function-declaration", "-Werror=int-conversion"]
    });
    // The bot's own `step` or `random` must not be taken for the C library's.
    flags.push("-fvisibility=hidden");
    flags.push(if profile == Profile::Debugger { "-O0" } else { "-O2" });
    if cfg!(target_os = "linux") {
        // This reports a missing function now, and not when the bot is loaded.
        flags.push("-Wl,-z,defs");
    }
    let mut launch = Launch::new(Role::Build, &source.folder);
    launch.args([&cc.program]);
    launch.args(&flags);
    launch.args([
        format!("-ffile-prefix-map={}", path_map(source, profile)),
        format!("-ffile-prefix-map={}=.deps", support.display()),
        format!("-I{}", support.display()),
    ]);
    launch.args(files.iter().map(as_argument));
    launch.args(["-lm", "-o", ".bot.so"]);
    launch.read = [&cc.installation[..], &[support.to_owned()]].concat();
    let fingerprint = [&cc.version, &flags.join(" "), &files.join("\0"), umatobi_sdk::source::C].join("\n");
    Ok(Compilation { launch, product: ".bot.so".into(), fingerprint })
}

/// Appends flags for rustc to a command of [`cargo`].
pub fn add_rust_flags(launch: &mut Launch, flags: &[String]) {
    for (_, all) in launch.environment.iter_mut().filter(|(name, _)| *name == RUST_FLAGS) {
        all.extend(flags.iter().map(|flag| OsString::from(format!("\x1f{flag}"))));
    }
}

pub fn cargo(source: &SourceCopy, profile: Profile) -> Result<Compilation> {
    let (cargo, rustc) = toolchain::rust()?;
    let cc = toolchain::c()?;
    let settings: &[&str] = match profile {
        Profile::Release => &["profile.release.opt-level=3", "profile.release.debug='line-tables-only'"],
        Profile::Checked => &["profile.release.opt-level=1", "profile.release.overflow-checks=true"],
        Profile::Debugger => &["profile.release.opt-level=0", "profile.release.debug=true"],
    };
    let vendor = toml::Value::from(&*source.folder.join(registry::VENDOR).to_string_lossy());
    let vendored = format!("source.vendored.directory={vendor}");

    let mut launch = Launch::new(Role::Build, &source.folder);
    launch.args([&cargo.program]);
    launch.args(["build", "--release", "--offline", "--quiet", "--jobs=2"]);
    // Cargo reads `.cargo/config.toml` in every folder above its working folder. Above TMPDIR
    // there may be one of the user's, which the sandbox would refuse it.
    launch.start_in = Some("/".into());
    launch.args(["--manifest-path".into(), source.folder.join("Cargo.toml")]);
    launch.args(["--target-dir".into(), source.folder.join("target")]);
    for setting in settings.iter().copied().chain([
        "profile.release.codegen-units=1",
        "source.crates-io.replace-with='vendored'",
        &vendored,
    ]) {
        launch.args(["--config", setting]);
    }
    launch.read = [&cargo.installation[..], &cc.installation].concat();
    let flags =
        format!("--remap-path-prefix={}\x1f-Clinker={}", path_map(source, profile), cc.program.display());
    launch.environment = vec![("RUSTC", rustc.into()), (RUST_FLAGS, flags.into())];
    let product = format!("target/release/libumatobi_bot{}", std::env::consts::DLL_SUFFIX).into();
    let sdk = umatobi_sdk::source::RUST.iter().map(|(_, text)| *text);
    let fingerprint = joined([&cargo.version, settings[0], settings[1]].into_iter().chain(sdk), "\n");
    Ok(Compilation { launch, product, fingerprint })
}

pub fn javac(source: &SourceCopy, files: &[String], host: &Host) -> Result<Compilation> {
    let javac = toolchain::java()?;
    let support = support_folder(host)?;
    let mut launch = Launch::new(Role::Build, &source.folder);
    launch.args([&javac.program]);
    // A short run gains nothing from the JVM's optimising compiler.
    launch.args(java::JVM_FLAGS.iter().chain(&["-XX:TieredStopAtLevel=1"]).map(|flag| format!("-J{flag}")));
    // Without annotation processors, none of the bot's code runs.
    launch.args(["-proc:none", "-encoding", "UTF-8", "-g", "-classpath", ".classes", "-d", ".classes"]);
    launch.args(files.iter().map(as_argument));
    launch.args(umatobi_sdk::source::JAVA.map(|(path, _)| support.join("java").join(path)));
    launch.read = [&javac.installation[..], &[support.to_owned()]].concat();
    let sdk = umatobi_sdk::source::JAVA.map(|(_, text)| text);
    let fingerprint = [&javac.version, &*files.join("\0"), &sdk.concat()].join("\n");
    Ok(Compilation { launch, product: ".classes".into(), fingerprint })
}
