//! Where a bot comes from.

use std::path::{Path, PathBuf};

use umatobi_agents::{Builtin, Noise};
use umatobi_system::files::locate;
use umatobi_system::text::{keyword, quoted, unknown};
use umatobi_system::{Error, names};

/// What a bot is made from.
#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Builtin(Builtin),
    /// A file or folder that exists, by its real path.
    Path(PathBuf),
    /// A program that speaks the protocol.
    Command {
        words: Vec<String>,
        /// The folder that is copied with the program.
        dir: Option<PathBuf>,
        /// Without `dir`, the folder in which words may name files.
        base: PathBuf,
    },
}

impl Origin {
    /// A text that only equal origins share.
    pub fn to_text(&self) -> String {
        match self {
            Origin::Builtin(agent) => agent.to_string(),
            Origin::Path(path) => path.display().to_string(),
            Origin::Command { words, dir, base } => {
                format!("{}\0{}\0{}", words.join("\0"), dir.is_some(), dir.as_ref().unwrap_or(base).display())
            }
        }
    }
}

/// A bot as a tournament file or a command names it, before anything is copied or built.
#[derive(Clone, Debug)]
pub struct BotSource {
    pub origin: Origin,
    pub options: String,
    /// The file and line that name the bot, for error messages. It is empty on the command line.
    pub location: String,
}

impl BotSource {
    pub fn builtin(agent: Builtin) -> BotSource {
        BotSource { origin: Origin::Builtin(agent), options: agent.options(), location: String::new() }
    }

    /// Reads a built-in agent's spec, or a path from `base` with any options after a colon. A built-in's
    /// name means the built-in, so write `./greedy` for a folder of that name. But students often call a bot `mcts` or `lookahead`,
    /// so those two names mean the file or folder if there is one.
    pub fn parse(text: &str, options: &str, base: &Path) -> Result<BotSource, String> {
        let text = text.trim();
        let (name, inline) = text.split_once(':').unwrap_or((text, ""));
        let agents = || Builtin::all().map(Builtin::name);
        if let Some(agent) = keyword(name, agents()).and_then(Builtin::named)
            && !(agent.searches() && inline.is_empty() && base.join(text).exists())
        {
            return with_options(agent, &format!("{inline},{options}")).map(BotSource::builtin);
        }
        // A path may hold colons of its own, so the longest one that exists is taken.
        let mut splits = text.rmatch_indices(':').map(|(at, _)| (&text[..at], &text[at + 1..]));
        let exists = |path: &str| locate(path, base).is_ok();
        let (path, inline) = if exists(text) {
            (text, "")
        } else {
            splits.find(|(path, _)| exists(path)).unwrap_or((if name.len() > 1 { name } else { text }, ""))
        };
        if !inline.trim().is_empty() && !options.trim().is_empty() {
            return Err(format!(
                "{} has options after its colon and under `options`; keep one",
                quoted(text)
            ));
        }
        if inline.len() > 4096 || inline.contains('\0') {
            return Err(
                "options have at most 4,096 bytes, and no zero byte; put data in a file beside the bot"
                    .into(),
            );
        }
        match locate(path, base) {
            Ok(path) => Ok(BotSource::path(path, &format!("{inline}{options}"))),
            Err(_) if !name.contains(['/', '\\', '.']) => {
                Err(unknown("built-in agent, file or folder", name, agents()))
            }
            Err(error) => Err(error),
        }
    }

    pub fn path(path: PathBuf, options: &str) -> BotSource {
        BotSource { origin: Origin::Path(path), options: options.trim().into(), location: String::new() }
    }

    /// Reads a bot that was named on the command line.
    pub fn from_argument(text: &str) -> umatobi_system::Result<BotSource> {
        BotSource::parse(text, "", Path::new("")).map_err(Error::Input)
    }

    /// The built-in agent that this is, if it is one.
    pub fn agent(&self) -> Option<Builtin> {
        if let Origin::Builtin(agent) = self.origin { Some(agent) } else { None }
    }

    /// The bot's name outside a tournament file: its built-in name or its file's stem.
    pub fn default_name(&self) -> String {
        let stem = match &self.origin {
            Origin::Builtin(agent) => return agent.name().to_owned(),
            Origin::Path(path) if path.is_dir() => path.file_name(),
            Origin::Path(path) => path.file_stem(),
            Origin::Command { .. } => None,
        };
        names::from_text(&stem.unwrap_or_default().to_string_lossy())
    }
}

fn with_options(agent: Builtin, options: &str) -> Result<Builtin, String> {
    let mut keys = options.split(',').filter_map(|option| option.split_once('=')).map(|(key, _)| key);
    match (agent, options.trim_matches([',', ' '])) {
        (Builtin::NoisyOptimal(_), _) => match keys.find(|key| keyword(key, Noise::KEYS).is_none()) {
            Some(key) => Err(unknown("noisy-optimal option", key, Noise::KEYS)),
            None => options.parse().map(Builtin::NoisyOptimal),
        },
        (_, given) if agent.searches() => {
            agent.with_options(given).map_err(|error| format!("{}: {error}", agent.name()))
        }
        (_, "") => Ok(agent),
        (_, given) => Err(format!("{} takes no options; remove {}", agent.name(), quoted(given))),
    }
}
