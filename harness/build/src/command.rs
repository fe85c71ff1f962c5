//! Bots that a command starts: from a tournament file, or from `umatobi.toml` in the bot's folder.

use std::path::Path;

use umatobi_system::files::{give_to_owner, is_inward};
use umatobi_system::text::quoted;
use umatobi_system::{Context, Error, Result};

use crate::copy::copy_file;
use crate::find::COMMAND_FILE;

/// Copies the files that a command's words name from `base`, and makes the words name the copies.
/// A program in a `bin` folder stays where it is installed.
pub fn copy_named(
    words: &[String],
    base: &Path,
    folder: &Path,
    skip: &dyn Fn(&Path) -> bool,
) -> Result<Vec<String>> {
    let mut copied_words = Vec::with_capacity(words.len());
    for (index, word) in words.iter().enumerate() {
        let path = base.join(word);
        let installed =
            index == 0 && (!word.contains('/') || Path::new(word).is_absolute() && is_in_bin(&path));
        if installed || !path.is_file() || path.canonicalize().is_ok_and(|real| skip(&real)) {
            copied_words.push(word.clone());
            continue;
        }
        let inner = if is_inward(Path::new(word)) {
            word.clone()
        } else {
            format!("./{}", path.file_name().unwrap_or_default().to_string_lossy())
        };
        copy_file(&path, &folder.join(&inner))?;
        copied_words.push(inner);
    }
    Ok(copied_words)
}

fn is_in_bin(program: &Path) -> bool {
    program.parent().is_some_and(|folder| folder.ends_with("bin") || folder.ends_with("shims"))
}

/// Reads the words from a bot's own file. A student may have written it, so unlike a tournament file it
/// cannot bring in a file from outside the folder.
pub fn parse(text: &str) -> Result<Vec<String>> {
    let wrong = |problem: &str| {
        Error::bot(format!(
            "its {COMMAND_FILE} {problem}; write one line such as command = [\"node\", \"bot.js\"]"
        ))
    };
    let file: toml::Table = text.parse().map_err(|_| wrong("is not valid TOML"))?;
    if let Some(key) = file.keys().find(|key| *key != "command") {
        return Err(wrong(&format!("has the unknown key {}", quoted(key))));
    }
    let words = file.get("command").and_then(|command| command.clone().try_into::<Vec<String>>().ok());
    let words = words.filter(|words| !words.is_empty() && !words.concat().contains('\0'));
    let words = words.ok_or_else(|| wrong("gives no list of words"))?;
    if !words[0].is_empty() && is_inward(Path::new(&words[0])) {
        Ok(words)
    } else {
        Err(wrong("starts with neither an installed program's name nor a path inside the folder"))
    }
}

/// Lets the copy's own program run, as a zip or a course system forgets that it may.
pub fn allow_program(program: &str, copy: &Path) -> Result<()> {
    let file = copy.join(program);
    match (program.contains('/'), file.is_file()) {
        (false, _) => Ok(()),
        (true, true) => give_to_owner(&file).or_cannot_write(&file),
        (true, false) => Err(Error::bot(format!(
            "its command starts with {}, which is not among its files",
            quoted(program)
        ))),
    }
}
