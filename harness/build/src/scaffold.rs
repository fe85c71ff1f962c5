//! Writes a working bot or game for a beginner to start from.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use umatobi_sdk::source;
use umatobi_system::files::make_folder;
use umatobi_system::text::{argument, quoted};
use umatobi_system::{Context, Result, bail};

use crate::Language;

/// Any of these makes a folder a bot or a game.
const MAIN_FILES: [&str; 7] =
    ["Cargo.toml", "bot.c", "bot.cpp", "bot.py", "Bot.java", "umatobi.toml", "game.py"];

macro_rules! template {
    ($path:literal) => {
        include_str!(concat!("../templates/", $path))
    };
}

/// Paths with their texts. The first file is the one to edit.
type Files = Vec<(PathBuf, String)>;

fn files(own: &[(&str, &str)], language: Language) -> Files {
    let own = own.iter().map(|&(path, text)| (path.into(), text.to_owned()));
    let sdk = match language {
        Language::Rust => {
            source::RUST.iter().map(|&(path, text)| (Path::new("sdk").join(path), text)).collect()
        }
        Language::C | Language::Cpp => vec![("umatobi.h".into(), source::C)],
        Language::Java => source::JAVA.map(|(path, text)| (path.into(), text)).into(),
        Language::Python => source::PYTHON_PACKAGE.map(|(path, text)| (path.into(), text)).into(),
    };
    own.chain(sdk.into_iter().map(|(path, text)| (path, text.to_owned()))).collect()
}

const GITIGNORE: (&str, &str) = (".gitignore", "/target/\n/results/\n");
const BOT_MANIFEST: (&str, &str) = ("Cargo.toml", template!("new/rust/Cargo.toml.in"));

/// What sets a game apart, for the bots and games that are written as a start.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum GameKind {
    Board,
    /// It has chance.
    Dice,
    /// It has secrets.
    Cards,
}

/// The bot that `umatobi new` writes. One that is ordered later plays all that an earlier one does.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Starter {
    /// It knows the built-in games by name.
    #[default]
    ThreeGames,
    /// It plays any game of this kind, and its README tells of this one.
    AnyGame { kind: GameKind, name: String, spec: String, about: String },
}

impl Starter {
    /// Its main file, with that one's path. A rubric's scale may start at the Python one, so a change in how
    /// that plays would change grades.
    pub fn code(&self, language: Language) -> (&'static str, &'static str) {
        let (path, codes) = Starter::codes(language);
        (path, codes[if let Starter::AnyGame { kind, .. } = self { 1 + *kind as usize } else { 0 }])
    }

    /// The path of the main file in this language, and that file's text for the built-in games and for each kind.
    pub fn codes(language: Language) -> (&'static str, [&'static str; 4]) {
        let (path, built_in, board, cards) = match language {
            Language::Rust => (
                "src/lib.rs",
                template!("new/rust/lib.rs"),
                template!("new/any/lib.rs"),
                template!("new/cards/lib.rs"),
            ),
            Language::C => {
                ("bot.c", template!("new/c/bot.c"), template!("new/any/bot.c"), template!("new/cards/bot.c"))
            }
            Language::Cpp => return ("bot.cpp", Starter::codes(Language::C).1),
            Language::Python => (
                "bot.py",
                template!("new/python/bot.py"),
                template!("new/any/bot.py"),
                template!("new/cards/bot.py"),
            ),
            Language::Java => (
                "Bot.java",
                template!("new/java/Bot.java"),
                template!("new/any/Bot.java"),
                template!("new/any/Bot.java"),
            ),
        };
        let dice = if language == Language::Python { template!("new/dice/bot.py") } else { board };
        (path, [built_in, board, dice, cards])
    }

    /// Writes it, and returns the file to edit.
    pub fn write(&self, folder: &Path, language: Language) -> Result<PathBuf> {
        let code = self.code(language);
        let mut own = vec![code];
        if language == Language::Rust {
            own.extend([BOT_MANIFEST, GITIGNORE]);
        }
        let readme = match (self, language) {
            (Starter::AnyGame { name, spec, about, .. }, _) => &template!("new/any/README.md")
                .replace("{file}", code.0)
                .replace("{bot}", &argument(&folder.to_string_lossy()))
                .replace("{game}", &argument(spec))
                .replace("{name}", name)
                .replace("{about}", about),
            (_, Language::Rust) => template!("new/rust/README.md"),
            (_, Language::Cpp) => template!("new/cpp/README.md"),
            (_, Language::Java) => template!("new/java/README.md"),
            (_, Language::C) => {
                own.push(("test_bot.c", template!("new/c/test_bot.c")));
                template!("new/c/README.md")
            }
            (_, Language::Python) => {
                own.push(("test_bot.py", template!("new/python/test_bot.py")));
                template!("new/python/README.md")
            }
        };
        own.push(("README.md", readme));
        write(folder, files(&own, language))
    }
}

/// Writes a game in Rust or else in Python, and returns the file to edit.
pub fn scaffold_game(folder: &Path, name: &str, kind: GameKind, language: Language) -> Result<PathBuf> {
    // A crate's name is plain ASCII, and starts with a letter.
    let plain: String =
        name.chars().map(|c| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '-' }).collect();
    let prefix = if plain.starts_with(|c: char| c.is_ascii_alphabetic()) { "" } else { "game-" };
    let manifest = template!("game/rust/Cargo.toml.in").replace("{name}", &format!("{prefix}{plain}"));
    let (example, rust, python, test) = match kind {
        GameKind::Board => (
            "Domineering",
            template!("game/rust/lib.rs"),
            template!("game/python/game.py"),
            template!("game/python/test_game.py"),
        ),
        GameKind::Dice => (
            "Pig",
            include_str!("../../../games/pig/src/lib.rs"),
            include_str!("../../../games/pig.py"),
            template!("game/python/test_dice.py"),
        ),
        GameKind::Cards => (
            "Kuhn poker",
            template!("game/rust/cards.rs"),
            include_str!("../../../games/kuhn.py"),
            template!("game/python/test_cards.py"),
        ),
    };
    // A lower goal lets Pig be solved in seconds. Much lower, and it would never be right to hold.
    let [rust, python] =
        [rust.replace(r#""goal", 100"#, r#""goal", 35"#), python.replace("int = 100", "int = 35")];
    let (own, readme): (&[(&str, &str)], _) = match language {
        Language::Rust => {
            (&[("src/lib.rs", &rust), ("Cargo.toml", &manifest), GITIGNORE], template!("game/rust/README.md"))
        }
        _ => (&[("game.py", &python), ("test_game.py", test)], template!("game/python/README.md")),
    };
    let readme = readme.replace("{example}", example).replace("{name}", name);
    write(folder, files(&[own, &[("README.md", &readme)]].concat(), language))
}

/// Writes nothing if any file is in the way. Returns the first file.
fn write(folder: &Path, files: Files) -> Result<PathBuf> {
    let files: Vec<_> = files.into_iter().map(|(path, text)| (folder.join(path), text)).collect();
    let main_files = MAIN_FILES.map(|name| folder.join(name));
    if let Some(obstacle) =
        files.iter().map(|(path, _)| path).chain(&main_files).find_map(|path| obstacle(path))
    {
        bail!(
            "{} is already there, and nothing is ever overwritten; name another folder",
            quoted(&obstacle.to_string_lossy())
        );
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
