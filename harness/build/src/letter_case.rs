//! Windows and macOS find `Book.txt` when a bot asks for `book.txt`. Linux does not, and does not say why.

use std::path::Path;

use umatobi_system::BotError;
use umatobi_system::files::split_path;
use umatobi_system::text::{folded, quoted};

use crate::copy::list_files;

/// Adds a remedy to a failure that names one of the folder's files in another letter case.
pub fn explain_letter_case(mut error: BotError, folder: &Path) -> BotError {
    // Python's message about a module has it in quotes, and without `.py`.
    let modules = error.reason.split('\'').skip(1).step_by(2).map(|name| name.replace('.', "/") + ".py");
    let words = error.reason.split(|c: char| " :'\"`()<>".contains(c)).chain(error.reason.split(['\'', '"']));
    let paths = words.filter(|word| word.contains('.')).map(|word| word.trim_start_matches("./").to_owned());
    let asked: Vec<String> = paths.chain(modules).collect();
    let files = list_files(folder);
    // A file may be asked for from the bot's folder, or from its own.
    let names = || files.iter().flat_map(|path| [path.as_str(), split_path(path).1]);
    let missing = asked.iter().filter(|asked| names().all(|name| name != *asked));
    let found = missing.filter_map(|asked| names().find(|name| folded(name) == folded(asked))).next();
    if let Some(name) = found {
        error.reason += &format!("; its file is named {}, and letter case matters here", quoted(name));
    }
    error
}
