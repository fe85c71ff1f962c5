//! Writes a working bot for a beginner to start from.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use umatobi_sdk::source;

use crate::error::{Context, Error, Result};
use crate::files::make_folder;
use crate::text::quoted;

/// Any of these makes a folder a bot.
const MAIN_FILES: [&str; 3] = ["Cargo.toml", "bot.c", "bot.py"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Rust,
    C,
    Python,
}

macro_rules! template {
    ($path:literal) => {
        include_str!(concat!("../../templates/new/", $path))
    };
}

type Files = &'static [(&'static str, &'static str)];

impl Language {
    /// The paths and texts of a new bot. The first file is the bot's own code.
    fn files(self) -> Vec<(PathBuf, &'static str)> {
        let (own, sdk): (Files, Files) = match self {
            Language::Rust => (
                &[
                    ("src/lib.rs", template!("rust/lib.rs")),
                    ("Cargo.toml", template!("rust/Cargo.toml.in")),
                    ("README.md", template!("rust/README.md")),
                    (".gitignore", "/target/\n/results/\n"),
                ],
                source::RUST,
            ),
            Language::C => (
                &[
                    ("bot.c", template!("c/bot.c")),
                    ("test_bot.c", template!("c/test_bot.c")),
                    ("README.md", template!("c/README.md")),
                    ("umatobi.h", source::C),
                ],
                &[],
            ),
            Language::Python => (
                &[
                    ("bot.py", template!("python/bot.py")),
                    ("test_bot.py", template!("python/test_bot.py")),
                    ("README.md", template!("python/README.md")),
                    ("umatobi.py", source::PYTHON),
                ],
                &[],
            ),
        };
        let sdk = sdk.iter().map(|&(path, text)| (Path::new("sdk").join(path), text));
        own.iter().map(|&(path, text)| (path.into(), text)).chain(sdk).collect()
    }
}

/// Writes nothing if any file is in the way. Returns the file to edit.
pub fn scaffold(folder: &Path, language: Language) -> Result<PathBuf> {
    let files: Vec<_> = language.files().into_iter().map(|(path, text)| (folder.join(path), text)).collect();
    let main_files = MAIN_FILES.map(|name| folder.join(name));
    if let Some(obstacle) =
        files.iter().map(|(path, _)| path).chain(&main_files).find_map(|path| obstacle(path))
    {
        return Err(Error::input(format!(
            "{} is already there, and nothing is ever overwritten; name another folder",
            quoted(&obstacle.to_string_lossy())
        )));
    }
    for (path, text) in &files {
        path.parent().map_or(Ok(()), make_folder)?;
        File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes())).or_cannot_write(path)?;
    }
    Ok(files[0].0.clone())
}

/// The file itself if it exists, or whatever stands where one of its folders should be.
fn obstacle(file: &Path) -> Option<&Path> {
    let nearest = file.ancestors().find(|path| path.symlink_metadata().is_ok())?;
    (nearest == file || !nearest.is_dir()).then_some(nearest)
}
