//! Where a game comes from.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::names;
use super::source::locate;
use crate::games::Spec;
use crate::text::{keyword, quoted, unknown};

/// A game as a tournament file or a command names it, before anything is copied or loaded.
#[derive(Clone, Debug)]
pub enum GameSource {
    Builtin(Spec),
    Course(CourseSource),
}

/// A course's game as someone named it: `games/othello.py:size=6`.
#[derive(Clone, Debug)]
pub struct CourseSource {
    /// The file's stem, or the folder's name.
    pub name: String,
    /// The real path of the file or folder, and the path as it was typed.
    pub path: PathBuf,
    pub typed_path: String,
    /// The settings as they were typed. They can only be checked once the game is loaded.
    pub settings: String,
    /// The file and line that name the game, for error messages. It is empty on the command line.
    pub place: String,
}

impl GameSource {
    /// Reads a spec, whose game is built in or else a path from `base`.
    pub fn parse(text: &str, base: &Path, place: String) -> Result<GameSource, String> {
        let (game, settings) = text.split_once(':').unwrap_or((text, ""));
        if keyword(game, Spec::builtin_names()).is_some() {
            return text.parse().map(GameSource::Builtin);
        }
        let game = game.trim();
        let is_bare = !game.contains(['/', '\\', '.']);
        let path = locate(game, base).map_err(|error| {
            match is_bare && !base.join(format!("{game}.py")).exists() {
                true => {
                    unknown("game", game, Spec::builtin_names()) + "; for a game of your own, give its path"
                }
                false => error,
            }
        })?;
        let name = if path.is_dir() { path.file_name() } else { path.file_stem() };
        let name = name.unwrap_or_default().to_string_lossy().into_owned();
        GameSource::check_name(&name)?;
        Ok(GameSource::Course(CourseSource {
            name,
            path,
            typed_path: game.into(),
            settings: settings.into(),
            place,
        }))
    }

    pub fn name(&self) -> &str {
        match self {
            GameSource::Builtin(spec) => spec.game(),
            GameSource::Course(game) => &game.name,
        }
    }

    /// A game's name is its label outside a tournament file, and stands before the colon of a spec.
    pub fn check_name(name: &str) -> Result<(), String> {
        if keyword(name, Spec::builtin_names()).is_some() {
            return Err(format!("{} is the name of a built-in game; give yours another", quoted(name)));
        }
        if name.contains(':') {
            return Err(format!(
                "the name {} holds a colon, which starts a game's settings; choose another",
                quoted(name)
            ));
        }
        names::check_label(name)
            .map_err(|error| format!("a game is labelled by its file's name, and {error}"))
    }
}

impl FromStr for GameSource {
    type Err = String;

    fn from_str(text: &str) -> Result<GameSource, String> {
        GameSource::parse(text, Path::new(""), String::new())
    }
}
