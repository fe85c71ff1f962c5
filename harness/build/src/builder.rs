//! Compiles a copy of a bot's source, in the sandbox and within limits.

use std::sync::OnceLock;
use std::time::Duration;

use umatobi_system::{BotError, Digest, Error, Host, Launch, Result, catch_bot_error, files};

use crate::compilations::Profile;
use crate::copy::{copy_file, copy_folder};
use crate::letter_case::explain_letter_case;
use crate::prebuilt::{OWN_ALLOWANCE, add_preload, share_sdk};
use crate::stage::{LIBRARY, Recipe};
use crate::{
    BuiltBot, Language, Origin, Program, SourceCopy, Starter, adapter, cache, compilations, compiler, crates,
    encoding, java, registry, stage,
};

pub const BUILD_NOTE: &str = "Builds are cached, so this happens once for each version.";

/// Turns copies of sources into bots that can start.
pub struct Builder<'a> {
    pub host: &'a Host,
    /// The wall-clock time that one build may take.
    pub allowance: Duration,
    pub profile: Profile,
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
        source.recipe.language().map_or(Ok(()), |language| self.check_toolchain(language))?;
        let error = adapter::attribute(error, &source.folder);
        let explained = encoding::explain_failure(&source.folder, source.recipe.extensions(), &error.output);
        Err(explained.map_or_else(|| explain_letter_case(error, &source.folder), BotError::build).into())
    }

    /// Fails unless the bot that `umatobi new` writes builds here. It is built once for each language.
    fn check_toolchain(&self, language: Language) -> Result<()> {
        static CHECKED: [OnceLock<Result<()>>; Language::ALL.len()] = [const { OnceLock::new() }; _];
        let check = || {
            let folder = self.host.folder()?;
            Starter::ThreeGames.write(folder.path(), language)?;
            let source = stage(&Origin::Path(folder.path().to_owned()), None, &[], self.host)?;
            // A build for the debugger is quicker, and never comes from the cache.
            let builder =
                Builder { allowance: OWN_ALLOWANCE, profile: Profile::Debugger, announce: &|| (), ..*self };
            builder.compile(&source).map(drop).map_err(|error| self.blame_toolchain(language, error))
        };
        CHECKED[language as usize].get_or_init(check).clone()
    }

    /// Turns a failure to build code of our own into the machine's failure.
    fn blame_toolchain(&self, language: Language, error: Error) -> Error {
        let Error::Bot(error) = error else { return error };
        let remedy = if self.host.sandbox() {
            "put a self-contained one first on PATH, such as the system's own, or add --no-sandbox if you trust the bots"
        } else {
            "repair it, or put another first on PATH"
        };
        Error::machine(format!(
            "the {} toolchain cannot build even correct code, so no bot is to blame; {remedy}\n{error}",
            language.name()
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
            Recipe::Rust { .. } => compilations::cargo(source, self.profile)?,
            Recipe::C { files } | Recipe::Cpp { files } => {
                compilations::cc(source, files, self.profile, self.host)?
            }
            Recipe::Java { files, .. } => compilations::javac(source, files, self.host)?,
        };
        let folder = self.host.folder()?.keep();
        let (file, program) = match &source.recipe {
            Recipe::Java { program, .. } => {
                // A Java bot may read the files beside its source.
                copy_folder(&source.folder, &folder, &|_| false)?;
                (java::JAR, program.clone())
            }
            _ => (LIBRARY, Program::Plugin { file: LIBRARY.into() }),
        };
        let library = folder.join(file);
        adapter::keep_list(&source.folder, &folder)?;
        // A build without the sandbox can read more files, so the sandbox is part of the key.
        let key = Digest::new("umatobi build").field(env!("CARGO_PKG_VERSION")).field(&source.hash);
        let key = key.field(&compilation.fingerprint).field([u8::from(self.host.sandbox())]).hex();
        let key = format!("{key}.{}", files::extension(file));
        let is_cached = self.profile != Profile::Debugger;
        if !is_cached || !cache::fetch(&key, &library) {
            (self.announce)();
            if let Recipe::Rust { uses_registry } = source.recipe {
                crates::add_sdk(&source.folder)?;
                if uses_registry {
                    registry::download(&source.folder, self.host)?;
                }
                files::make_folder(&source.folder.join(registry::VENDOR))?;
                self.add_prebuilt(&mut compilation.launch)
                    .map_err(|error| self.blame_toolchain(Language::Rust, error))?;
            }
            let keep = if file == java::JAR { java::pack } else { copy_file };
            let built = compiler::run(&compilation, self.host, self.allowance);
            let copied = built.and_then(|built| keep(&built, &library));
            let _ = std::fs::remove_dir_all(source.folder.join("target"));
            copied?;
            if is_cached {
                cache::store(&key, &library);
            }
        }
        Ok(BuiltBot { program, options: String::new(), folder })
    }

    /// A debugger needs the SDK's source and every function of it, so its build has an SDK of its own.
    fn add_prebuilt(&self, rust_build: &mut Launch) -> Result<()> {
        if self.profile != Profile::Debugger {
            let flags = share_sdk(&rust_build.folder, self.host)?;
            compilations::add_rust_flags(rust_build, &flags);
        }
        add_preload(rust_build, self.host)
    }
}
