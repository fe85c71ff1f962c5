//! Takes the copy of a bot that will play, so that later edits change nothing.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::copy::{copy_file, copy_folder, hash_folder, unreadable};
use super::{Program, crates};
use crate::digest::Digest;
use crate::error::{Context, Error, Result};
use crate::files::is_inward;
use crate::system::Host;
use crate::tournament::Origin;

pub(super) const LIBRARY: &str = "bot.so";

/// A bot's files in scratch space.
#[derive(Clone, Debug)]
pub struct SourceCopy {
    /// Of the source alone, so that every machine agrees on it.
    pub hash: String,
    pub(super) recipe: Recipe,
    pub(super) folder: PathBuf,
    /// The folder that the files came from, for a debugger.
    pub(super) origin: PathBuf,
}

#[derive(Clone, Debug)]
pub(super) enum Recipe {
    Ready(Program),
    Rust { uses_registry: bool },
    C { files: Vec<String> },
}

/// `secret` is a file to leave behind, even if it lies in the bot's folder.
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
    let kind = match &recipe {
        Recipe::Ready(program) => serde_json::to_string(program).or_cannot("describe a bot")?,
        Recipe::Rust { .. } => "rust".to_owned(),
        Recipe::C { .. } => "c".to_owned(),
    };
    let hash = hash_folder(Digest::new("umatobi source").field(kind), &folder)?.hex();
    Ok(SourceCopy { hash, recipe, folder, origin: origin.to_owned() })
}

fn stage_folder(path: &Path, folder: &Path, skip: &dyn Fn(&Path) -> bool) -> Result<Recipe> {
    let has = |name: &str| path.join(name).is_file();
    if has("Cargo.toml") {
        return Ok(Recipe::Rust { uses_registry: crates::stage(path, folder, skip)? });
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
    let names = folder
        .read_dir()
        .or_cannot_read(folder)?
        .flatten()
        .filter_map(|entry| entry.file_name().into_string().ok());
    let is_test = |name: &str| name == "test.c" || name.starts_with("test_") || name.ends_with("_test.c");
    let mut files: Vec<String> = names.filter(|name| name.ends_with(".c") && !is_test(name)).collect();
    // Compiling a file that `bot.c` includes, or one that includes it, would define things twice.
    let includes = |file: &str, other: &str| {
        let (text, name) = (std::fs::read(folder.join(file)).unwrap_or_default(), format!("\"{other}\""));
        String::from_utf8_lossy(&text)
            .lines()
            .any(|line| line.trim_start().starts_with("#include") && line.contains(&name))
    };
    files.retain(|file| file == "bot.c" || !includes("bot.c", file) && !includes(file, "bot.c"));
    files.sort();
    Ok(Recipe::C { files })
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

/// The loader's own words for a library from another system are "invalid ELF header", or
/// "no such file".
fn check_library(path: &Path) -> Result<()> {
    let mut header = Vec::new();
    if path.is_file() {
        File::open(path)
            .and_then(|file| file.take(20).read_to_end(&mut header))
            .map_err(|error| unreadable(path, &error))?;
    }
    let (system, arch) = (std::env::consts::OS, std::env::consts::ARCH);
    let foreign = match header[..] {
        [0x7f, b'E', b'L', b'F', .., low, high] if system != "macos" => {
            match (u16::from_le_bytes([low, high]), arch) {
                (62, "x86_64") | (183, "aarch64") => return Ok(()),
                (_, "x86_64" | "aarch64") => "another kind of processor",
                _ => return Ok(()),
            }
        }
        [0x7f, b'E', b'L', b'F', ..] => "Linux",
        [0xcf | 0xce, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 0..8, ..]
            if system == "macos" =>
        {
            return Ok(());
        }
        [0xcf | 0xce, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 0..8, ..] => "macOS",
        [b'M', b'Z', ..] => "Windows",
        _ => {
            return Err(Error::bot(
                "it is not a plugin: neither a shared library nor a .c or .py file; any other program plays in a tournament file, as { command = [...] }",
            ));
        }
    };
    Err(Error::bot(format!("it is a library built for {foreign}; give its source instead, to be built here")))
}

/// Words that name files in `base` bring those files along. A program in a `bin` folder
/// stays where it is installed.
fn stage_command(
    words: &[String],
    base: &Path,
    folder: &Path,
    skip: &dyn Fn(&Path) -> bool,
) -> Result<Recipe> {
    let mut staged = Vec::with_capacity(words.len());
    for (place, word) in words.iter().enumerate() {
        let path = base.join(word);
        let installed =
            place == 0 && (!word.contains('/') || Path::new(word).is_absolute() && is_in_bin(&path));
        if installed || !path.is_file() || path.canonicalize().is_ok_and(|real| skip(&real)) {
            staged.push(word.clone());
            continue;
        }
        let inner = match is_inward(Path::new(word)) {
            true => word.clone(),
            false => format!("./{}", path.file_name().unwrap_or_default().to_string_lossy()),
        };
        copy_file(&path, &folder.join(&inner))?;
        staged.push(inner);
    }
    Ok(Recipe::Ready(Program::Command { words: staged }))
}

fn is_in_bin(program: &Path) -> bool {
    program.parent().is_some_and(|folder| folder.ends_with("bin") || folder.ends_with("shims"))
}
