//! Where a bot comes from.

use std::path::{Path, PathBuf};

use umatobi_agents::{Builtin, Noise};

use super::names;
use crate::files::readable_names;
use crate::text::{keyword, quoted, unknown};

#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Builtin(Builtin),
    /// A file or folder that exists, by its real path.
    Path(PathBuf),
    /// A program that speaks the protocol.
    Command {
        words: Vec<String>,
        /// The program's own folder.
        dir: Option<PathBuf>,
        /// Without `dir`, the folder in which words may name files.
        base: PathBuf,
    },
}

/// A bot as someone entered it.
#[derive(Clone, Debug)]
pub struct BotSource {
    pub origin: Origin,
    pub options: String,
    /// The file and line that it stands on, or nothing.
    pub place: String,
}

impl BotSource {
    pub fn builtin(agent: Builtin) -> BotSource {
        BotSource { origin: Origin::Builtin(agent), options: agent.options(), place: String::new() }
    }

    /// Reads a built-in agent's spec, or a path from `base`. A built-in's name always means the
    /// built-in: write `./greedy` for a folder of that name.
    pub fn parse(text: &str, options: &str, base: &Path) -> Result<BotSource, String> {
        let text = text.trim();
        let (name, inline) = text.split_once(':').unwrap_or((text, ""));
        let agents = || Builtin::ALL.map(Builtin::name);
        if let Some(agent) = keyword(name, agents()).and_then(Builtin::named) {
            return with_options(agent, &format!("{inline},{options}")).map(BotSource::builtin);
        }
        match locate(text, base) {
            Ok(path) => Ok(BotSource {
                origin: Origin::Path(path),
                options: options.trim().into(),
                place: String::new(),
            }),
            Err(_) if !name.contains(['/', '\\', '.']) => {
                Err(unknown("built-in agent, file or folder", name, agents()))
            }
            Err(error) => Err(error),
        }
    }

    /// The options that a new version of this bot would want. A built-in's suit no other bot.
    pub fn given_options(&self) -> &str {
        if matches!(self.origin, Origin::Builtin(_)) { "" } else { &self.options }
    }

    /// Takes over the options of the bot that it stands in for. A built-in has its own.
    #[must_use]
    pub fn inheriting(self, options: &str) -> BotSource {
        if matches!(self.origin, Origin::Builtin(_)) {
            self
        } else {
            BotSource { options: options.to_owned(), ..self }
        }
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
        (_, "") => Ok(agent),
        (_, given) => Err(format!("{} takes no options; remove {}", agent.name(), quoted(given))),
    }
}

/// The real path of something that a user named, or else the nearest name that exists.
pub(super) fn locate(text: &str, base: &Path) -> Result<PathBuf, String> {
    if text.is_empty() {
        return Err("the path is empty; name a file or a folder".into());
    }
    // Files written on Windows separate folders the other way.
    let path = base.join(text);
    let error = match path.canonicalize().or_else(|_| base.join(text.replace('\\', "/")).canonicalize()) {
        Ok(path) => return Ok(path),
        Err(error) => error,
    };
    let shown = quoted(&path.to_string_lossy());
    if error.kind() != std::io::ErrorKind::NotFound {
        return Err(format!("cannot open {shown}: {error}"));
    }
    let beside = path.parent().map(|folder| Path::new(".").join(folder));
    let names: Vec<String> = beside.iter().flat_map(|folder| readable_names(folder)).collect();
    let wanted = path.file_name().unwrap_or_default().to_string_lossy();
    let remedy = match crate::text::nearest(&wanted, names.iter().map(String::as_str)) {
        Some(name) => format!("did you mean {}?", quoted(name)),
        None if base.as_os_str().is_empty() => "check the path".to_owned(),
        None => "paths are relative to the tournament file".to_owned(),
    };
    Err(format!("{shown} does not exist; {remedy}"))
}
