//! A game as somebody names it: `stones:balls=112,opening=2`, or `games/othello.py:size=6`.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use umatobi_system::files::locate;
use umatobi_system::text::{keyword, unknown};

use crate::builtin::{self, Classic, GAMES};
use crate::custom::facts::CustomFacts;
use crate::facts::{GameFacts, Kind};

/// This is only data: nothing has been copied, built or run for it.
#[derive(Clone)]
pub struct GameSpec(pub(crate) Source);

#[derive(Clone)]
pub(crate) enum Source {
    Builtin(GameFacts),
    Custom(CustomSpec),
}

#[derive(Clone)]
pub(crate) struct CustomSpec {
    /// The file's stem, or the folder's name.
    pub name: String,
    /// The real path of the file or folder, and the path as it was typed.
    pub path: PathBuf,
    pub typed_path: String,
    /// The settings as they were typed. They can only be checked once the game is loaded.
    pub settings: String,
    /// The file and line that name the game, for error messages. It is empty on the command line.
    pub location: String,
}

/// Splits a spec into its game and its settings.
fn split(text: &str) -> (&str, &str) {
    let (game, settings) = text.split_once(':').unwrap_or((text, ""));
    (game.trim(), settings)
}

impl GameSpec {
    /// Reads a spec, whose game is built in or else a path from `base`.
    pub fn parse(text: &str, base: &Path, location: String) -> Result<GameSpec, String> {
        let (game, settings) = split(text);
        if let Some(info) = builtin::named(game) {
            return GameFacts::of_builtin(info, settings).map(|facts| GameSpec(Source::Builtin(facts)));
        }
        let path = locate(game, base).map_err(|error| {
            if game.contains(['/', '\\', '.']) || base.join(format!("{game}.py")).exists() {
                return error;
            }
            unknown("game", game, GAMES.map(|info| info.name)) + "; for a game of your own, give its path"
        })?;
        let name = if path.is_dir() { path.file_name() } else { path.file_stem() };
        let name = name.unwrap_or_default().to_string_lossy().into_owned();
        GameSpec::check_name(&name)?;
        let (typed_path, settings) = (game.to_owned(), settings.to_owned());
        Ok(GameSpec(Source::Custom(CustomSpec { name, path, typed_path, settings, location })))
    }

    /// Reads a spec, or the name of a classic set-up, which is then returned too.
    pub fn parse_classic(text: &str) -> Result<(GameSpec, Option<&'static Classic>), String> {
        let (game, settings) = split(text);
        let classics = || GAMES.iter().flat_map(|info| info.classics);
        match classics().find(|classic| keyword(game, [classic.name]).is_some()) {
            Some(classic) if settings.is_empty() => Ok((classic.spec.parse()?, Some(classic))),
            Some(Classic { name, spec, .. }) => {
                Err(format!("{name} takes no settings; add them to `{spec}` instead"))
            }
            None => text.parse().map(|spec| (spec, None)).map_err(|error| {
                if game.contains(['/', '.']) || builtin::named(game).is_some() {
                    return error;
                }
                let names =
                    GAMES.map(|info| info.name).into_iter().chain(classics().map(|classic| classic.name));
                unknown("game", game, names)
            }),
        }
    }

    /// The games of somebody who names none. Each makes an even contest with varied deals.
    pub fn defaults() -> Vec<GameSpec> {
        GAMES.iter().map(|info| info.varied.parse().expect("our own specs are valid")).collect()
    }

    /// A stored game with its name and settings, but with its files from this path.
    pub fn in_place_of(stored: &GameFacts, path: &str) -> Result<GameSpec, String> {
        let (Source::Custom(spec), Kind::Custom(facts)) = (path.parse::<GameSpec>()?.0, &stored.kind) else {
            return Err("--game puts the path of a course's game in place of its stored copy; drop it".into());
        };
        let settings = split(&stored.to_string()).1.to_owned();
        Ok(GameSpec(Source::Custom(CustomSpec { name: facts.name.clone(), settings, ..spec })))
    }

    pub fn name(&self) -> &str {
        match &self.0 {
            Source::Builtin(facts) => facts.name(),
            Source::Custom(spec) => &spec.name,
        }
    }

    /// The real path of the files that it is made of, which every bot may read.
    pub fn path(&self) -> Option<&Path> {
        if let Source::Custom(spec) = &self.0 { Some(&spec.path) } else { None }
    }

    /// Whether it is known before loading to be solved, and to play millions of moves a second.
    pub fn is_known_to_be_small(&self) -> bool {
        matches!(self.0, Source::Builtin(_))
    }

    /// The spec as a file should have it. `path_text` says how that file names the game's path.
    pub fn to_text(&self, path_text: impl FnOnce(&Path) -> String) -> String {
        match &self.0 {
            Source::Builtin(facts) => facts.to_string(),
            Source::Custom(spec) if spec.settings.trim().is_empty() => path_text(&spec.path),
            Source::Custom(spec) => format!("{}:{}", path_text(&spec.path), spec.settings),
        }
    }

    /// Names the game of this file from the working folder, so that the commands that are printed find it.
    #[must_use]
    pub fn named_in(mut self, file: &Path) -> GameSpec {
        if let Source::Custom(spec) = &mut self.0 {
            spec.typed_path = file.with_file_name(&spec.typed_path).to_string_lossy().into_owned();
        }
        self
    }

    pub fn check_name(name: &str) -> Result<(), String> {
        CustomFacts::check_name(name)
    }
}

impl FromStr for GameSpec {
    type Err = String;

    fn from_str(text: &str) -> Result<GameSpec, String> {
        GameSpec::parse(text, Path::new(""), String::new())
    }
}
