//! Compiles a copy of a bot's source, in the sandbox and within limits.

use std::path::Path;
use std::time::Duration;

use super::compiler::{self, Compilation};
use super::copy::copy_file;
use super::launch::support_folder;
use super::stage::{LIBRARY, Recipe};
use super::{BuiltBot, Program, SourceCopy, cache, crates, registry, toolchain};
use crate::digest::Digest;
use crate::error::Result;
use crate::files;
use crate::system::{Host, Launch, Role};
use crate::text::joined;

/// Turns copies of sources into bots that can start.
pub struct Builder<'a> {
    pub host: &'a Host,
    /// The wall-clock time that one build may take.
    pub allowance: Duration,
    /// Builds without optimisation or the cache, with debugging information that names the
    /// original files.
    pub for_debugger: bool,
    /// Called before each build that is not in the cache.
    pub announce: &'a (dyn Fn() + Sync),
}

impl Builder<'_> {
    /// Compiles the source if it needs that. The bot that is returned has no options yet.
    pub fn build(&self, source: &SourceCopy) -> Result<BuiltBot> {
        if !matches!(source.recipe, Recipe::Ready(Program::Builtin { .. } | Program::Python { .. })) {
            self.host.require_executable()?;
        }
        let compilation = match &source.recipe {
            Recipe::Ready(program) => {
                return Ok(BuiltBot {
                    program: program.clone(),
                    options: String::new(),
                    folder: source.folder.clone(),
                });
            }
            Recipe::Rust { .. } => self.cargo(source)?,
            Recipe::C { files } => self.cc(source, files)?,
        };
        let folder = self.host.folder()?.keep();
        let library = folder.join(LIBRARY);
        // A build without the sandbox can read more files, so the sandbox is part of the key.
        let key = Digest::new("umatobi build").field(env!("CARGO_PKG_VERSION")).field(&source.hash);
        let key = key.field(&compilation.fingerprint).field([u8::from(self.host.sandbox())]).hex();
        if self.for_debugger || !cache::fetch(&key, &library) {
            (self.announce)();
            if let Recipe::Rust { uses_registry } = source.recipe {
                crates::add_sdk(&source.folder)?;
                if uses_registry {
                    registry::download(&source.folder, self.host)?;
                }
                files::make_folder(&source.folder.join(registry::VENDOR))?;
            }
            let built = compiler::run(&compilation, self.host, self.allowance);
            let copied = built.and_then(|built| copy_file(&built, &library));
            let _ = std::fs::remove_dir_all(source.folder.join("target"));
            copied?;
            if !self.for_debugger {
                cache::store(&key, &library);
            }
        }
        Ok(BuiltBot { program: Program::Plugin { file: LIBRARY.into() }, options: String::new(), folder })
    }

    /// The value of a compiler's option that replaces the copy's temporary path in messages and
    /// debugging information.
    fn path_map(&self, source: &SourceCopy) -> String {
        let shown = if self.for_debugger { &source.origin } else { Path::new(".") };
        format!("{}={}", source.folder.display(), shown.display())
    }

    fn cc(&self, source: &SourceCopy, files: &[String]) -> Result<Compilation> {
        let cc = toolchain::c()?;
        let support = support_folder(self.host)?;
        let mut flags = vec!["-shared", "-fPIC", "-g", "-Wall", "-pthread"];
        // Newer compilers refuse these anyway, and both are always mistakes.
        flags.extend(["-Werror=implicit-function-declaration", "-Werror=int-conversion"]);
        // The bot's own `step` or `random` must not be taken for the C library's.
        flags.push("-fvisibility=hidden");
        flags.push(if self.for_debugger { "-O0" } else { "-O2" });
        if cfg!(target_os = "linux") {
            // This reports a missing function now, and not when the bot is loaded.
            flags.push("-Wl,-z,defs");
        }
        let mut launch = Launch::new(Role::Build, &source.folder);
        launch.args([&cc.program]);
        launch.args(&flags);
        launch.args([
            format!("-ffile-prefix-map={}", self.path_map(source)),
            format!("-ffile-prefix-map={}=.deps", support.display()),
            format!("-I{}", support.display()),
        ]);
        // A name that starts with `-` or `@` must not be taken for an option.
        launch.args(
            files
                .iter()
                .map(|file| if file.starts_with(['-', '@']) { format!("./{file}") } else { file.clone() }),
        );
        launch.args(["-lm", "-o", ".bot.so"]);
        launch.read = [&cc.installation[..], &[support.to_owned()]].concat();
        let fingerprint = [&cc.version, &flags.join(" "), umatobi_sdk::source::C].join("\n");
        Ok(Compilation { launch, product: ".bot.so".into(), fingerprint })
    }

    fn cargo(&self, source: &SourceCopy) -> Result<Compilation> {
        let (cargo, rustc) = toolchain::rust()?;
        let cc = toolchain::c()?;
        let profile = match self.for_debugger {
            true => ["profile.release.opt-level=0", "profile.release.debug=true"],
            false => ["profile.release.opt-level=3", "profile.release.debug='line-tables-only'"],
        };
        let vendored = format!("source.vendored.directory='{}'", registry::VENDOR);

        let mut launch = Launch::new(Role::Build, &source.folder);
        launch.args([&cargo.program]);
        launch.args(["build", "--release", "--offline", "--quiet", "--jobs=2", "--target-dir=target"]);
        for setting in profile.into_iter().chain(["source.crates-io.replace-with='vendored'", &vendored]) {
            launch.args(["--config", setting]);
        }
        launch.read = [&cargo.installation[..], &cc.installation].concat();
        let flags =
            format!("--remap-path-prefix={}\x1f-Clinker={}", self.path_map(source), cc.program.display());
        launch.environment = vec![("RUSTC", rustc.into()), ("CARGO_ENCODED_RUSTFLAGS", flags.into())];
        let product = format!("target/release/libumatobi_bot{}", std::env::consts::DLL_SUFFIX).into();
        let sdk = umatobi_sdk::source::RUST.iter().map(|(_, text)| *text);
        let fingerprint = joined([&cargo.version, profile[0], profile[1]].into_iter().chain(sdk), "\n");
        Ok(Compilation { launch, product, fingerprint })
    }
}
