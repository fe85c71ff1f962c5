//! A custom game is copied, built and started much as a bot is.

use std::path::{Path, PathBuf};

use umatobi_system::{Error, Host, Launch, Result, Role};

use crate::builder::Builder;
use crate::copy::{copy_file, copy_folder, list_files};
use crate::crates::{LIBRARY_ROOT, copy_crate};
use crate::find::{Sources, stray_in_game};
use crate::launch::{RULES, python_launch};
use crate::stage::{LIBRARY, Recipe, SourceCopy, stage};
use crate::{Origin, Program};

/// The file that is loaded from a folder, in Python and once a Rust game is built.
const MAIN_FILE: &str = "game.py";
const GAME_LIBRARY: &str = "game.so";

/// A game's source in scratch space, with its library beside it if it has one.
pub struct BuiltGame {
    /// The hash covers the source and no compiled file, so that every machine agrees on it.
    pub hash: String,
    pub folder: PathBuf,
    pub file: String,
}

/// A failure of the game's own is an `Error::Bot`. The file `secret` is never copied.
pub fn stage_game(path: &Path, secret: Option<&Path>, host: &Host) -> Result<SourceCopy> {
    let is_python = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("py"));
    let source = if path.join("Cargo.toml").is_file() {
        refuse_strays(path, LIBRARY_ROOT, secret)?;
        let folder = host.folder()?.keep();
        let uses_registry = copy_crate(path, LIBRARY_ROOT, &[], &folder, &|file| Some(file) == secret)?;
        SourceCopy::new(Recipe::Rust { uses_registry }, folder, path)?
    } else if is_python && path.is_file() {
        stage(&Origin::Path(path.to_owned()), secret, &[], host)?
    } else if path.join(MAIN_FILE).is_file() {
        refuse_strays(path, MAIN_FILE, secret)?;
        let folder = host.folder()?.keep();
        // The folder may hold a copy of the module for its tests, but the game runs with ours.
        let module = ["umatobi", "umatobi.py"].map(|name| path.join(name));
        copy_folder(path, &folder, &|file| {
            Some(file) == secret || module.iter().any(|module| file == module)
        })?;
        SourceCopy::new(Recipe::Ready(Program::Python { file: MAIN_FILE.into() }), folder, path)?
    } else {
        return Err(Error::bot(
            "it is neither a .py file, nor a folder with game.py or Cargo.toml; `umatobi game new` writes one",
        ));
    };
    Ok(source)
}

pub fn build_game(source: SourceCopy, builder: &Builder) -> Result<BuiltGame> {
    if let Recipe::Ready(Program::Python { file }) = &source.recipe {
        return Ok(BuiltGame { hash: source.hash, folder: source.folder, file: file.clone() });
    }
    let folder = builder.host.folder()?.keep();
    copy_folder(&source.folder, &folder, &|_| false)?;
    copy_file(&builder.build(&source)?.folder.join(LIBRARY), &folder.join(GAME_LIBRARY))?;
    Ok(BuiltGame { hash: source.hash, folder, file: GAME_LIBRARY.into() })
}

fn refuse_strays(folder: &Path, main: &str, secret: Option<&Path>) -> Result<()> {
    let files = list_files(folder).into_iter().filter(|file| Some(&*folder.join(file)) != secret);
    match stray_in_game(&Sources::read(folder, files), main) {
        Some(stray) => Err(Error::bot(format!(
            "its folder holds {stray}, which every bot could read and a kit would hand out; move that out of the game's folder"
        ))),
        None => Ok(()),
    }
}

/// Says how to start a built game's process. It is confined exactly as a bot is.
pub fn game_launch(folder: &Path, file: &str, host: &Host) -> Result<Launch> {
    let launch = if file.ends_with(".py") {
        python_launch(folder, RULES, host)?
    } else {
        host.require_executable()?;
        Launch::new(Role::Bot, folder)
    };
    Ok(Launch { is_shared: true, ..launch })
}
