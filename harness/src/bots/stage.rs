//! Copies a bot's source to scratch space, so that edits during a run do not affect it.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::copy::{copy_file, copy_folder, hash_folder, unreadable};
use super::{Program, crates, encoding};
use crate::digest::Digest;
use crate::error::{Context, Error, Result};
use crate::files::{is_inward, readable_names};
use crate::system::Host;
use crate::tournament::Origin;

pub(super) const LIBRARY: &str = "bot.so";

/// A bot's files in scratch space.
#[derive(Clone, Debug)]
pub struct SourceCopy {
    /// The hash covers the source and no compiled file, so that every machine agrees on it.
    pub hash: String,
    pub(super) recipe: Recipe,
    pub(super) folder: PathBuf,
    /// The folder that the files came from, for a debugger.
    pub(super) origin: PathBuf,
}

/// How a source becomes a program. `Ready` needs no compiler.
#[derive(Clone, Debug)]
pub(super) enum Recipe {
    Ready(Program),
    Rust { uses_registry: bool },
    C { files: Vec<String> },
}

impl Recipe {
    /// The extensions of the source files in this language.
    pub fn extensions(&self) -> &'static [&'static str] {
        match self {
            Recipe::Rust { .. } => &["rs"],
            Recipe::C { .. } => &["c", "h"],
            Recipe::Ready(Program::Python { .. }) => &["py"],
            Recipe::Ready(_) => &[],
        }
    }
}

impl SourceCopy {
    /// Hashes files that have just been copied from `origin`.
    pub(super) fn new(recipe: Recipe, folder: PathBuf, origin: &Path) -> Result<SourceCopy> {
        encoding::convert_utf16(&folder, recipe.extensions())?;
        let kind = match &recipe {
            Recipe::Ready(program) => serde_json::to_string(program).or_cannot("describe a bot")?,
            Recipe::Rust { .. } => "rust".to_owned(),
            Recipe::C { .. } => "c".to_owned(),
        };
        let hash = hash_folder(Digest::new("umatobi source").field(kind), &folder)?.hex();
        Ok(SourceCopy { hash, recipe, folder, origin: origin.to_owned() })
    }
}

/// Copies and hashes a bot's source. The file `secret` is never copied, even if it lies in the
/// bot's folder.
pub fn stage(source: &Origin, secret: Option<&Path>, host: &Host) -> Result<SourceCopy> {
    let folder = host.folder()?.keep();
    let skip = |path: &Path| Some(path) == secret;
    let (recipe, origin) = match source {
        Origin::Builtin(agent) => {
            (Recipe::Ready(Program::Builtin { agent: agent.name().into() }), Path::new(""))
        }
        Origin::Path(path) if path.is_dir() => (stage_folder(path, &folder, &skip)?, path.as_path()),
        Origin::Path(path) => (stage_file(path, &folder)?, path.parent().unwrap_or(path)),
        Origin::Command { words, dir: Some(dir), .. } => {
            copy_folder(dir, &folder, &skip)?;
            (stage_command(words, dir, &folder, &skip)?, dir.as_path())
        }
        Origin::Command { words, dir: None, base } => {
            (stage_command(words, base, &folder, &skip)?, base.as_path())
        }
    };
    SourceCopy::new(recipe, folder, origin)
}

fn stage_folder(path: &Path, folder: &Path, skip: &dyn Fn(&Path) -> bool) -> Result<Recipe> {
    let has = |name: &str| path.join(name).is_file();
    if has("Cargo.toml") {
        return Ok(Recipe::Rust { uses_registry: crates::copy_crate(path, folder, skip)? });
    }
    match (has("bot.c"), has("bot.py")) {
        (true, true) => return Err(Error::bot("its folder holds both bot.c and bot.py; remove one")),
        (false, false) => {
            return Err(Error::bot(
                "its folder holds no Cargo.toml, bot.c or bot.py; name the bot's file itself, or rename it",
            ));
        }
        _ => copy_folder(path, folder, skip)?,
    }
    if has("bot.py") {
        return Ok(Recipe::Ready(Program::Python { file: "bot.py".into() }));
    }
    Ok(Recipe::C { files: c_files(folder) })
}

/// The files to compile in a folder that holds `bot.c`.
fn c_files(folder: &Path) -> Vec<String> {
    let is_test = |name: &str| name == "test.c" || name.starts_with("test_") || name.ends_with("_test.c");
    let mut files: Vec<String> =
        readable_names(folder).filter(|name| name.ends_with(".c") && !is_test(name)).collect();
    // Compiling a file that `bot.c` includes, or one that includes it, would define things twice.
    let includes = |file: &str, other: &str| {
        let text = std::fs::read(folder.join(file)).unwrap_or_default();
        let name = format!("\"{other}\"");
        String::from_utf8_lossy(&text)
            .lines()
            .any(|line| line.trim_start().starts_with("#include") && line.contains(&name))
    };
    files.retain(|file| file == "bot.c" || !includes("bot.c", file) && !includes(file, "bot.c"));
    files.sort();
    files
}

fn stage_file(path: &Path, folder: &Path) -> Result<Recipe> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let (file, recipe) = match extension.as_str() {
        "c" => (format!("{stem}.c"), Recipe::C { files: vec![format!("{stem}.c")] }),
        "py" => (format!("{stem}.py"), Recipe::Ready(Program::Python { file: format!("{stem}.py") })),
        "rs" | "toml" => {
            return Err(Error::bot("a Rust bot is a crate; name the folder that holds its Cargo.toml"));
        }
        _ => {
            check_library(path)?;
            (LIBRARY.to_owned(), Recipe::Ready(Program::Plugin { file: LIBRARY.into() }))
        }
    };
    copy_file(path, &folder.join(file))?;
    Ok(recipe)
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
        [0xcf | 0xce, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 0..8, ..] => match on_macos {
            true => return Ok(()),
            false => "macOS",
        },
        [b'M', b'Z', ..] => "Windows",
        _ => {
            return Err(Error::bot(
                "it is not a plugin: neither a shared library nor a .c or .py file; any other program plays in a tournament file, as { command = [...] }",
            ));
        }
    };
    Err(Error::bot(format!("it is a library built for {foreign}; give its source instead, to be built here")))
}

/// Copies the files that a command's words name from `base`, and makes the words name the copies.
/// A program in a `bin` folder stays where it is installed.
fn stage_command(
    words: &[String],
    base: &Path,
    folder: &Path,
    skip: &dyn Fn(&Path) -> bool,
) -> Result<Recipe> {
    let mut copied_words = Vec::with_capacity(words.len());
    for (place, word) in words.iter().enumerate() {
        let path = base.join(word);
        let installed =
            place == 0 && (!word.contains('/') || Path::new(word).is_absolute() && is_in_bin(&path));
        if installed || !path.is_file() || path.canonicalize().is_ok_and(|real| skip(&real)) {
            copied_words.push(word.clone());
            continue;
        }
        let inner = match is_inward(Path::new(word)) {
            true => word.clone(),
            false => format!("./{}", path.file_name().unwrap_or_default().to_string_lossy()),
        };
        copy_file(&path, &folder.join(&inner))?;
        copied_words.push(inner);
    }
    Ok(Recipe::Ready(Program::Command { words: copied_words }))
}

fn is_in_bin(program: &Path) -> bool {
    program.parent().is_some_and(|folder| folder.ends_with("bin") || folder.ends_with("shims"))
}
