//! Compiles staged bots, in the sandbox and within limits.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use super::compiler::{Compilation, run};
use super::copy::copy_file;
use super::stage::{LIBRARY, Recipe};
use super::{BuiltBot, Program, SourceCopy, cache, crates, toolchain};
use crate::digest::Digest;
use crate::error::{BotError, Context, Error, Result};
use crate::files;
use crate::system::{Host, Launch, Role};
use crate::text::joined;

const VENDOR: &str = ".vendor";

pub struct Builder<'a> {
    pub host: &'a Host,
    pub allowance: Duration,
    /// Unoptimised, and pointing at the original files.
    pub for_debugger: bool,
    /// Called before a build that the cache could not spare.
    pub announce: &'a (dyn Fn() + Sync),
}

impl Builder<'_> {
    /// The bot comes without options.
    pub fn build(&self, staged: &SourceCopy) -> Result<BuiltBot> {
        let options = String::new();
        if !matches!(staged.recipe, Recipe::Ready(Program::Builtin { .. } | Program::Python { .. })) {
            self.host.require_executable()?;
        }
        let compilation = match &staged.recipe {
            Recipe::Ready(program) => {
                return Ok(BuiltBot { program: program.clone(), options, folder: staged.folder.clone() });
            }
            Recipe::Rust { .. } => self.cargo(staged)?,
            Recipe::C { files } => self.cc(staged, files)?,
        };
        let folder = self.host.folder()?.keep();
        let library = folder.join(LIBRARY);
        // What a build could read decides what it yields, so the sandbox is part of the key.
        let key = Digest::new("umatobi build").field(env!("CARGO_PKG_VERSION")).field(&staged.hash);
        let key = key.field(&compilation.fingerprint).field([u8::from(self.host.sandbox())]).hex();
        if self.for_debugger || !cache::fetch(&key, &library) {
            (self.announce)();
            if let Recipe::Rust { uses_registry } = staged.recipe {
                crates::supply_sdk(&staged.folder)?;
                if uses_registry {
                    fetch_crates(&staged.folder)?;
                }
            }
            let built = run(&compilation, self.host, self.allowance);
            let copied = built.and_then(|built| copy_file(&built, &library));
            let _ = std::fs::remove_dir_all(staged.folder.join("target"));
            copied?;
            if !self.for_debugger {
                cache::keep(&key, &library);
            }
        }
        Ok(BuiltBot { program: Program::Plugin { file: LIBRARY.into() }, options, folder })
    }

    /// What stands for the staged folder in messages and debugging information.
    fn shown_as<'s>(&self, staged: &'s SourceCopy) -> &'s Path {
        if self.for_debugger { &staged.origin } else { Path::new(".") }
    }

    fn cc(&self, staged: &SourceCopy, files: &[String]) -> Result<Compilation> {
        let (cc, support) = (toolchain::c()?, super::launch::support(self.host)?);
        let mut flags = vec!["-shared", "-fPIC", "-g", "-Wall", "-pthread"];
        // Newer compilers refuse these anyway, and neither ever does what was meant.
        flags.extend(["-Werror=implicit-function-declaration", "-Werror=int-conversion"]);
        // The bot's own `step` or `random` must not be taken for the C library's.
        flags.push("-fvisibility=hidden");
        flags.push(if self.for_debugger { "-O0" } else { "-O2" });
        if cfg!(target_os = "linux") {
            // A missing function is to be reported now, and not when the bot is loaded.
            flags.push("-Wl,-z,defs");
        }
        let mut launch = Launch::new(Role::Build, &staged.folder);
        launch.program =
            [cc.program.clone().into()].into_iter().chain(flags.iter().map(OsString::from)).collect();
        launch.program.extend([
            format!("-ffile-prefix-map={}={}", staged.folder.display(), self.shown_as(staged).display())
                .into(),
            format!("-ffile-prefix-map={}=.deps", support.display()).into(),
            format!("-I{}", support.display()).into(),
        ]);
        // A name that starts with `-` or `@` must not be taken for an option.
        let plain =
            |file: &String| if file.starts_with(['-', '@']) { format!("./{file}") } else { file.clone() };
        launch.program.extend(
            files.iter().map(plain).chain(["-lm", "-o", ".bot.so"].map(String::from)).map(OsString::from),
        );
        launch.read = [&cc.installation[..], &[support.to_owned()]].concat();
        let fingerprint = [&cc.version, &flags.join(" "), umatobi_sdk::source::C].join("\n");
        Ok(Compilation { launch, product: ".bot.so".into(), fingerprint })
    }

    fn cargo(&self, staged: &SourceCopy) -> Result<Compilation> {
        let ((cargo, rustc), cc) = (toolchain::rust()?, toolchain::c()?);
        let profile = match self.for_debugger {
            true => ["profile.release.opt-level=0", "profile.release.debug=true"],
            false => ["profile.release.opt-level=3", "profile.release.debug='line-tables-only'"],
        };
        let vendored = format!("source.vendored.directory='{VENDOR}'");
        let registry = ["source.crates-io.replace-with='vendored'", &vendored];
        let settings = profile.into_iter().chain(registry).flat_map(|setting| ["--config", setting]);
        let arguments = ["build", "--release", "--offline", "--quiet", "--jobs=2", "--target-dir=target"]
            .into_iter()
            .chain(settings);

        let mut launch = Launch::new(Role::Build, &staged.folder);
        launch.program =
            [cargo.program.clone().into()].into_iter().chain(arguments.map(OsString::from)).collect();
        launch.read = [&cargo.installation[..], &cc.installation].concat();
        let remap =
            format!("--remap-path-prefix={}={}", staged.folder.display(), self.shown_as(staged).display());
        let flags = [remap, format!("-Clinker={}", cc.program.display())].join("\x1f");
        launch.environment = vec![("RUSTC", rustc.into()), ("CARGO_ENCODED_RUSTFLAGS", flags.into())];
        files::make_folder(&staged.folder.join(VENDOR))?;
        let product = format!("target/release/libumatobi_bot{}", std::env::consts::DLL_SUFFIX).into();
        let sdk = umatobi_sdk::source::RUST.iter().map(|(_, text)| *text);
        let fingerprint = joined([&cargo.version, profile[0], profile[1]].into_iter().chain(sdk), "\n");
        Ok(Compilation { launch, product, fingerprint })
    }
}

/// Downloads a crate's registry dependencies beside it. This needs the network, but runs none
/// of their code.
fn fetch_crates(folder: &Path) -> Result<()> {
    let (cargo, rustc) = toolchain::rust()?;
    let vendor = |offline: bool| {
        let mut command = Command::new(&cargo.program);
        command.args(["vendor", "--quiet", "--respect-source-config"]).args(offline.then_some("--offline"));
        command.arg("--manifest-path").arg(folder.join("Cargo.toml")).arg(folder.join(VENDOR));
        command.env("RUSTC", rustc).current_dir("/").stdin(Stdio::null()).output().or_cannot("start cargo")
    };
    if vendor(true)?.status.success() {
        return Ok(());
    }
    let fetched = vendor(false)?;
    let output = String::from_utf8_lossy(&fetched.stderr).replace(&*folder.to_string_lossy(), ".");
    match fetched.status.success() {
        true => Ok(files::make_folder(&folder.join(VENDOR))?),
        false
            if ["failed to download", "spurious network error"].iter().any(|sign| output.contains(sign)) =>
        {
            Err(Error::machine(format!("cannot download a bot's crates; check the network\n{output}")))
        }
        false => Err(Error::Bot(BotError {
            output,
            ..BotError::build("its dependencies cannot be resolved; check their names and versions")
        })),
    }
}
