//! Compiles a copy of a bot's source, in the sandbox and within limits.

use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use super::compiler::{self, Compilation};
use super::copy::copy_file;
use super::launch::support_folder;
use super::stage::{LIBRARY, Recipe};
use super::{
    BuiltBot, Language, Program, SourceCopy, cache, crates, encoding, registry, scaffold, stage, toolchain,
};
use crate::digest::Digest;
use crate::error::{BotError, Error, Result, catch_bot_error};
use crate::files;
use crate::system::{Host, Launch, Role};
use crate::text::joined;
use crate::tournament::Origin;

/// The time for building code of our own, which a tournament's `build_ms` does not limit.
const OWN_ALLOWANCE: Duration = Duration::from_secs(120);
const PRELOAD: &str = "libumatobi_preload.so";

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
        let error = match catch_bot_error(self.compile(source))? {
            Ok(bot) => return Ok(bot),
            Err(error) => error,
        };
        self.check_toolchain(&source.recipe)?;
        let explained = encoding::explain_failure(&source.folder, source.recipe.extensions(), &error.output);
        Err(explained.map_or(error, BotError::build).into())
    }

    /// Fails unless the bot that `umatobi new` writes builds here. It is built once for each language.
    fn check_toolchain(&self, recipe: &Recipe) -> Result<()> {
        static RUST: OnceLock<Result<()>> = OnceLock::new();
        static C: OnceLock<Result<()>> = OnceLock::new();
        let (checked, language) = match recipe {
            Recipe::Rust { .. } => (&RUST, Language::Rust),
            _ => (&C, Language::C),
        };
        let check = || {
            let folder = self.host.folder()?;
            scaffold(folder.path(), language)?;
            let source = stage(&Origin::Path(folder.path().to_owned()), None, self.host)?;
            // A build for the debugger is quicker, and never comes from the cache.
            let builder = Builder { allowance: OWN_ALLOWANCE, for_debugger: true, announce: &|| (), ..*self };
            builder.compile(&source).map(drop).map_err(|error| self.blame_toolchain(language, error))
        };
        checked.get_or_init(check).clone()
    }

    /// Turns a failure to build code of our own into the machine's failure.
    fn blame_toolchain(&self, language: Language, error: Error) -> Error {
        let Error::Bot(error) = error else { return error };
        let remedy = match self.host.sandbox() {
            true => {
                "put a self-contained one first on PATH, such as the system's own, or add --no-sandbox if you trust the bots"
            }
            false => "repair it, or put another first on PATH",
        };
        Error::machine(format!(
            "the {language:?} toolchain cannot build even correct code, so no bot is to blame; {remedy}\n{error}"
        ))
    }

    fn compile(&self, source: &SourceCopy) -> Result<BuiltBot> {
        if !matches!(source.recipe, Recipe::Ready(Program::Builtin { .. } | Program::Python { .. })) {
            self.host.require_executable()?;
        }
        let mut compilation = match &source.recipe {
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
        if self.for_debugger || !cache::fetch(&format!("{key}.so"), &library) {
            (self.announce)();
            if let Recipe::Rust { uses_registry } = source.recipe {
                crates::add_sdk(&source.folder)?;
                if uses_registry {
                    registry::download(&source.folder, self.host)?;
                }
                files::make_folder(&source.folder.join(registry::VENDOR))?;
                if cfg!(target_os = "linux") && self.host.sandbox() {
                    self.add_preload(&mut compilation.launch)?;
                }
            }
            let built = compiler::run(&compilation, self.host, self.allowance);
            let copied = built.and_then(|built| copy_file(&built, &library));
            let _ = std::fs::remove_dir_all(source.folder.join("target"));
            copied?;
            if !self.for_debugger {
                cache::store(&format!("{key}.so"), &library);
            }
        }
        Ok(BuiltBot { program: Program::Plugin { file: LIBRARY.into() }, options: String::new(), folder })
    }

    /// Compiles `preload.c`, and has every process of a Rust build load it.
    fn add_preload(&self, build: &mut Launch) -> Result<()> {
        let cc = toolchain::c()?;
        let folder = build.folder.join(".preload");
        files::write(&folder.join("preload.c"), include_str!("preload.c"))?;
        let mut launch = Launch::new(Role::Build, &folder);
        launch.args([&cc.program]);
        launch.args(["-shared", "-fPIC", "preload.c", "-o", PRELOAD]);
        launch.read = cc.installation.clone();
        let compilation = Compilation { launch, product: PRELOAD.into(), fingerprint: String::new() };
        compiler::run(&compilation, self.host, OWN_ALLOWANCE)
            .map_err(|error| self.blame_toolchain(Language::C, error))?;

        // LD_PRELOAD cannot hold a path with a blank in it, so the search path finds the library.
        let mut search = folder.into_os_string();
        if let Some(own) = std::env::var_os("LD_LIBRARY_PATH").filter(|own| !own.is_empty()) {
            search.extend([":".into(), own]);
        }
        build.environment.extend([("LD_LIBRARY_PATH", search), ("LD_PRELOAD", PRELOAD.into())]);
        Ok(())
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
        let vendor = toml::Value::from(&*source.folder.join(registry::VENDOR).to_string_lossy());
        let vendored = format!("source.vendored.directory={vendor}");

        let mut launch = Launch::new(Role::Build, &source.folder);
        launch.args([&cargo.program]);
        launch.args(["build", "--release", "--offline", "--quiet", "--jobs=2"]);
        // Cargo reads `.cargo/config.toml` in every folder above its working folder. Above TMPDIR
        // there may be one of the user's, which the sandbox would refuse it.
        launch.start_in = "/".into();
        launch.args(["--manifest-path".into(), source.folder.join("Cargo.toml")]);
        launch.args(["--target-dir".into(), source.folder.join("target")]);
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
