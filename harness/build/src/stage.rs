//! Copies a bot's source to scratch space, so that edits during a run do not affect it.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use umatobi_system::files::{extension, readable_names};
use umatobi_system::text::listed;
use umatobi_system::{Context, Digest, Error, Host, Result, files};

use crate::copy::{copy_file, copy_folder, hash_folder, list_files, unreadable};
use crate::find::{COMMAND_FILE, Found, Sources, find, is_test, kit, uses};
use crate::notebook::{self, Notebook};
use crate::{Language, Origin, Program, command, crates, encoding, java, toolchain};

pub(crate) const LIBRARY: &str = "bot.so";

/// A bot's files in scratch space.
#[derive(Clone, Debug)]
pub struct SourceCopy {
    /// The hash covers the source and no compiled file, so that every machine agrees on it.
    pub hash: String,
    /// What the bot's author might not expect of how its files were taken.
    pub notes: Vec<String>,
    pub(crate) recipe: Recipe,
    pub(crate) folder: PathBuf,
    /// The folder that the files came from, for a debugger.
    pub(crate) origin: PathBuf,
}

/// How a source becomes a program. `Ready` needs no compiler.
#[derive(Clone, Debug)]
pub(crate) enum Recipe {
    Ready(Program),
    Rust { uses_registry: bool },
    C { files: Vec<String> },
    Cpp { files: Vec<String> },
    Java { files: Vec<String>, program: Program },
}

impl Recipe {
    pub fn language(&self) -> Option<Language> {
        match self {
            Recipe::Rust { .. } => Some(Language::Rust),
            Recipe::C { .. } => Some(Language::C),
            Recipe::Cpp { .. } => Some(Language::Cpp),
            Recipe::Java { .. } => Some(Language::Java),
            Recipe::Ready(Program::Python { .. }) => Some(Language::Python),
            Recipe::Ready(_) => None,
        }
    }

    /// The extensions of the source files in this language.
    pub fn extensions(&self) -> &'static [&'static str] {
        self.language().map_or(&[], Language::extensions)
    }
}

impl SourceCopy {
    pub fn language(&self) -> Option<Language> {
        self.recipe.language()
    }

    pub fn is_compiled(&self) -> bool {
        !matches!(self.recipe, Recipe::Ready(_))
    }

    /// Hashes files that have just been copied from `origin`.
    pub(crate) fn new(recipe: Recipe, folder: PathBuf, origin: &Path) -> Result<SourceCopy> {
        encoding::convert_utf16(&folder, recipe.extensions())?;
        let kind = match &recipe {
            Recipe::Ready(program) => serde_json::to_string(program).or_cannot("describe a bot")?,
            compiled => compiled.language().map_or("", Language::keyword).to_owned(),
        };
        let hash = hash_folder(Digest::new("umatobi source").field(kind), &folder)?.hex();
        Ok(SourceCopy { hash, notes: Vec::new(), recipe, folder, origin: origin.to_owned() })
    }
}

/// Copies and hashes a bot's source. The file `secret` is never copied, even if it lies in the
/// bot's folder. A Rust bot gets the crates in `games` in place of its own copies of them.
pub fn stage(source: &Origin, secret: Option<&Path>, games: &[PathBuf], host: &Host) -> Result<SourceCopy> {
    let folder = host.folder()?.keep();
    let skip = |path: &Path| Some(path) == secret;
    let (program, origin) = match source {
        Origin::Builtin(agent) => (Program::Builtin { agent: agent.name().into() }, Path::new("")),
        Origin::Path(path) if path.is_dir() => return stage_folder(path, games, folder, &skip),
        Origin::Path(path) => return stage_file(path, games, folder, &skip),
        Origin::Command { words, dir, base } => {
            if let Some(dir) = dir {
                copy_folder(dir, &folder, &skip)?;
            }
            let base = dir.as_ref().unwrap_or(base);
            (Program::Command { words: command::copy_named(words, base, &folder, &skip)? }, base.as_path())
        }
    };
    SourceCopy::new(Recipe::Ready(program), folder, origin)
}

/// Fails, as the machine's fault, if a compiler or a program that a bot needs is not installed.
pub fn require_tools(found: &Found, sources: &Sources, host: &Host) -> Result<()> {
    match found.language() {
        Some(Language::Rust) => toolchain::rust().and(toolchain::c()).map(drop),
        Some(Language::C) => toolchain::c().map(drop),
        Some(Language::Cpp) => toolchain::cpp().map(drop),
        Some(Language::Java) => toolchain::java().map(drop),
        Some(Language::Python) => toolchain::python(host).map(drop),
        None => match command::parse(sources.text(&found.path())) {
            Ok(words) if !words[0].contains('/') => toolchain::installed(&words[0], host).map(drop),
            _ => Ok(()),
        },
    }
}

fn stage_folder(
    path: &Path,
    games: &[PathBuf],
    folder: PathBuf,
    skip: &dyn Fn(&Path) -> bool,
) -> Result<SourceCopy> {
    stage_found(path, find(&Sources::of_folder(path))?, games, folder, skip)
}

/// Copies the bot that has been found below `path`.
pub(crate) fn stage_found(
    path: &Path,
    found: Found,
    games: &[PathBuf],
    folder: PathBuf,
    skip: &dyn Fn(&Path) -> bool,
) -> Result<SourceCopy> {
    let Found { root, folder: own, file, rivals, notes, .. } = found;
    let home = &own[root.len()..];
    let root = &if root.is_empty() { path.to_owned() } else { path.join(root) };
    let recipe = if Language::of(&file) == Some(Language::Rust) {
        Recipe::Rust { uses_registry: crates::copy_crate(root, &file, games, &folder, skip)? }
    } else {
        // A bot that reaches above its own folder in a kit gets nothing of the teacher's by that.
        let real_root = root.canonicalize().map_err(|error| unreadable(root, &error))?;
        let is_teachers = |path: &Path| !home.is_empty() && kit::is_teachers_below(&real_root, path);
        copy_folder(root, &folder, &|path| skip(path) || is_teachers(path))?;
        recipe(home, &file, &rivals, &folder)?
    };
    Ok(SourceCopy { notes, ..SourceCopy::new(recipe, folder, root)? })
}

/// A file is copied alone, as it may lie among other people's bots.
fn stage_file(
    path: &Path,
    games: &[PathBuf],
    folder: PathBuf,
    skip: &dyn Fn(&Path) -> bool,
) -> Result<SourceCopy> {
    let origin = path.parent().unwrap_or(path);
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let file = format!("{}.{}", path.file_stem().unwrap_or_default().to_string_lossy(), extension(&name));
    let is_in_crate = || origin.ancestors().take(2).any(|above| above.join("Cargo.toml").is_file());
    let recipe = match (Language::of(&name), &*extension(&name)) {
        _ if name == COMMAND_FILE => return stage_folder(origin, games, folder, skip),
        (None, "zip" | "gz" | "tgz" | "tar") => {
            return Err(Error::bot("it is an archive; unpack it, and name the folder"));
        }
        (_, "toml") | (Some(Language::Rust), _) if is_in_crate() => {
            return Err(Error::bot("a Rust bot is a crate; name the folder that holds its Cargo.toml"));
        }
        (Some(Language::Rust), _) => {
            let alone = |other: &Path| other != path;
            Recipe::Rust { uses_registry: crates::copy_crate(origin, &name, games, &folder, &alone)? }
        }
        (Some(_), _) => {
            copy_file(path, &folder.join(&file))?;
            recipe("", &file, &[], &folder)?
        }
        (None, _) => {
            check_library(path)?;
            copy_file(path, &folder.join(LIBRARY))?;
            Recipe::Ready(Program::Plugin { file: LIBRARY.into() })
        }
    };
    let sources = Sources::read(origin, [name.to_string()].into_iter());
    let notes = [missing_helpers(&sources, origin, &name), notebook::note_on_skipped(sources.text(&name))];
    Ok(SourceCopy {
        notes: notes.into_iter().flatten().collect(),
        ..SourceCopy::new(recipe, folder, origin)?
    })
}

/// Says so if a file that is copied alone uses others beside it.
fn missing_helpers(sources: &Sources, folder: &Path, file: &str) -> Option<String> {
    Language::of(file)?;
    let is_used = |name: &String| {
        !name.starts_with("umatobi")
            && (uses(sources, file, name)
                || folder.join(name).is_dir() && uses(sources, file, &format!("{name}/any.py")))
    };
    let mut helpers: Vec<String> = readable_names(folder).filter(is_used).collect();
    helpers.sort();
    (!helpers.is_empty()).then(|| {
        format!(
            "a file is taken alone, so {} is left out; keep the bot's files in a folder of their own, and name that folder",
            listed(helpers)
        )
    })
}

/// How to build a copy. `home` is the bot's own folder in it, from which `main` and `rivals` are named. Rust is
/// not among these.
fn recipe(home: &str, main: &str, rivals: &[String], root: &Path) -> Result<Recipe> {
    let copy = &root.join(home);
    let from_root = |files: Vec<String>| files.iter().map(|file| format!("{home}{file}")).collect();
    let text = || Sources::read(copy, [main.to_owned()].into_iter());
    Ok(match Language::of(main) {
        Some(Language::C) => Recipe::C { files: from_root(c_files(main, rivals, copy)) },
        Some(Language::Cpp) => Recipe::Cpp { files: from_root(c_files(main, rivals, copy)) },
        Some(Language::Java) => {
            let mut files = Vec::new();
            for file in list_files(copy).into_iter().filter(|file| extension(file) == "java") {
                let is_wanted = file == main
                    || !is_test(&file) && !rivals.contains(&file) && !file.ends_with("module-info.java");
                if !java::is_sdk(&java::clean(&copy.join(&file))?) && is_wanted {
                    files.push(file);
                }
            }
            let class = java::class_name(main, text().text(main));
            Recipe::Java { files: from_root(files), program: java::program(&class, home, root) }
        }
        Some(_) if extension(main) == "ipynb" => {
            let sources = text();
            find(&sources)?;
            // Only the code is kept, so that a cell's new output does not make it another bot.
            let file = format!("{main}.py");
            files::write(&copy.join(&file), sources.text(main))?;
            Notebook::read(&copy.join(main))?.write_files(copy)?;
            std::fs::remove_file(copy.join(main)).or_cannot_write(copy)?;
            Recipe::Ready(Program::Python { file: format!("{home}{file}") })
        }
        Some(_) => Recipe::Ready(Program::Python { file: format!("{home}{main}") }),
        None => {
            let words = command::parse(text().text(main))?;
            command::allow_program(&words[0], copy)?;
            Recipe::Ready(Program::Command { words })
        }
    })
}

/// The files to compile with the main one of a C or C++ bot: those beside it, but for tests and other bots.
fn c_files(main: &str, rivals: &[String], copy: &Path) -> Vec<String> {
    let is_compiled = |name: &String| match Language::of(name) {
        Some(Language::C) => name.ends_with(".c"),
        language => language == Language::of(main),
    };
    let mut files: Vec<String> =
        readable_names(copy).filter(|name| name == main || is_compiled(name)).collect();
    let sources = Sources::read(copy, files.iter().cloned());
    // Compiling a file that the main one includes, or one that includes it, would define things twice.
    let clashes =
        |file: &String| rivals.contains(file) || uses(&sources, main, file) || uses(&sources, file, main);
    files.retain(|file| file == main || !is_test(file) && !clashes(file));
    files.sort();
    files
}

/// Refuses a file that is not a library for this system. The loader would only say "invalid ELF
/// header" or "no such file".
fn check_library(path: &Path) -> Result<()> {
    let mut header = Vec::new();
    if path.is_file() {
        File::open(path)
            .and_then(|file| file.take(20).read_to_end(&mut header))
            .map_err(|error| unreadable(path, &error))?;
    }
    let on_macos = cfg!(target_os = "macos");
    let foreign = match header[..] {
        [0x7f, b'E', b'L', b'F', ..] if on_macos => "Linux",
        // The header's last two bytes name the processor.
        [0x7f, b'E', b'L', b'F', .., low, high] => {
            match (u16::from_le_bytes([low, high]), std::env::consts::ARCH) {
                (62, "x86_64") | (183, "aarch64") => return Ok(()),
                (_, "x86_64" | "aarch64") => "another kind of processor",
                _ => return Ok(()),
            }
        }
        [0xcf | 0xce, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 0..8, ..] => {
            if on_macos {
                return Ok(());
            }
            "macOS"
        }
        [b'M', b'Z', ..] => "Windows",
        _ => {
            return Err(Error::bot(
                "it is not a plugin: neither a shared library nor source in a language that is built here; for any other program, put `command = [...]` in umatobi.toml beside it, and name that folder",
            ));
        }
    };
    Err(Error::bot(format!("it is a library built for {foreign}; give its source instead, to be built here")))
}
