//! Finds the one bot among a student's files, and gives it the file names that every bot has.

use super::{Files, extension, rust, split, unusable};
use crate::error::{BotError, Fault};
use crate::text::{NotText, decode, joined, quoted};

const MOST_LISTED: usize = 6;
const MOST_CANDIDATES: usize = 20;

/// Returns the bot's language and folder. Whatever is left out of the bot is added to `notes`.
pub(super) fn find(
    all: &Files,
    crates: &toml::Table,
    notes: &mut Vec<String>,
) -> Result<(&'static str, Files), BotError> {
    let files = own_work(all);
    let mut mains: Vec<String> =
        files.paths().filter(|path| is_main(&files, path)).take(MOST_CANDIDATES).map(str::to_owned).collect();
    // A bot that lacks its export is still that bot, and the compiler will say what is wrong.
    if mains.is_empty() {
        mains.extend(
            files.paths().filter(|path| split(path).1 == "lib.rs").take(MOST_CANDIDATES).map(str::to_owned),
        );
    }
    let all_mains = mains.clone();
    mains.retain(|path| !all_mains.iter().any(|other| other != path && imports_module(&files, other, path)));
    if mains.is_empty() {
        mains = all_mains;
    }

    let mut bots = mains.iter().map(|main| {
        let mut notes = Vec::new();
        let bot = match &*extension(main) {
            "rs" => ("rust", rust::assemble(&files, main, crates, &mut notes)),
            "c" => ("c", assemble(&files, main, "bot.c", &mains)),
            _ => ("python", assemble(&files, main, "bot.py", &mains)),
        };
        (bot, notes)
    });
    let Some((bot, more_notes)) = bots.next() else {
        return Err(unusable(Fault::NoBot, &no_bot(all, notes)));
    };
    // Copies of one bot, such as a folder beside its own zip, count as one.
    if bots.any(|(other, _)| other != bot) {
        let mains = listed(mains.iter().map(String::as_str));
        return Err(unusable(Fault::Ambiguous, &format!("it holds more than one bot: {mains}; keep one")));
    }
    notes.extend(more_notes);
    Ok(bot)
}

/// Leaves out copies of the SDK, as every bot is built against ours, and the results of the
/// student's own tournaments, which hold copies of bots.
fn own_work(files: &Files) -> Files {
    let is_results = |path: &str| matches!(split(path), (folder, "tournament.json") if !folder.is_empty());
    let foreign = files.paths().filter(|path| rust::is_sdk_manifest(files, path) || is_results(path));
    let folders: Vec<&str> = foreign.map(|path| split(path).0).collect();
    let is_foreign = |path: &str| {
        ["umatobi.h", "umatobi.py"].contains(&split(path).1) && !is_main(files, path)
            || folders.iter().any(|folder| path.starts_with(folder))
    };
    let own = files.0.iter().filter(|(path, _)| !is_foreign(path));
    Files(own.map(|(path, bytes)| (path.clone(), bytes.clone())).collect())
}

/// Whether this is a bot's main file, which exports the agent or defines `choose`.
fn is_main(files: &Files, path: &str) -> bool {
    let (folder, name) = split(path);
    let is_test =
        name.starts_with("test_") || name.contains("_test.") || folder.split('/').any(|part| part == "tests");
    let has_line = |fits: fn(&str) -> bool| files.text(path).lines().any(fits);
    match &*extension(path) {
        _ if is_test => false,
        "rs" => has_line(|line| line.split("//").next().is_some_and(|code| code.contains("export_agent!"))),
        "c" => name == "bot.c" || has_line(|line| line.trim_start().starts_with("UMATOBI_EXPORT")),
        "py" => {
            name == "bot.py"
                || has_line(|line| {
                    ["def choose(", "def choose (", "choose ="].iter().any(|start| line.starts_with(start))
                })
        }
        _ => false,
    }
}

/// Whether a Python file imports another beside or below it, which is then only its helper.
fn imports_module(files: &Files, user: &str, helper: &str) -> bool {
    let Some(module) = helper.strip_prefix(split(user).0).and_then(|path| path.strip_suffix(".py")) else {
        return false;
    };
    let module = module.replace('/', ".");
    let imports = |line: &str| {
        let mut words = line.split([' ', '\t', ',']).filter(|word| !word.is_empty());
        match words.next() {
            Some("import") => words.any(|word| word == module),
            Some("from") => words.next() == Some(&module),
            _ => false,
        }
    };
    extension(user) == "py" && files.text(user).lines().any(imports)
}

/// Makes the folder of a C or Python bot: the main file, renamed to `name`, and the files beside it.
fn assemble(files: &Files, main: &str, name: &str, mains: &[String]) -> Files {
    let folder = split(main).0;
    let mut bot = files.under(folder);
    let is_main = |path: &str| mains.iter().any(|main| main.strip_prefix(folder) == Some(path));
    bot.0.retain(|path, _| {
        !is_main(path) && !["Cargo.toml", "bot.c", "bot.py"].contains(&&**path) && !path.contains(".zip/")
    });
    bot.put(name, files.0[main].clone());
    bot
}

/// Explains to the student why no bot was found.
fn no_bot(files: &Files, notes: &mut Vec<String>) -> String {
    for (path, bytes) in files.0.iter().filter(|(path, _)| ["rs", "c", "py"].contains(&&*extension(path))) {
        if let Err(cause @ NotText::ZeroBytes) = decode(bytes, None) {
            return format!("{} {cause}; save it as UTF-8", quoted(path));
        }
    }
    match (files.0.is_empty(), notes.is_empty()) {
        (true, true) => "it is empty".to_owned(),
        (true, false) => format!("it holds no source: {}", notes.remove(0)),
        _ => format!(
            "it holds {}, but no .rs file with `export_agent!`, .c file with `UMATOBI_EXPORT` \
             or .py file with `def choose`, loose or in a .zip",
            listed(files.paths())
        ),
    }
}

fn listed<'a>(mut paths: impl Iterator<Item = &'a str>) -> String {
    let shown = joined(paths.by_ref().take(MOST_LISTED).map(quoted), ", ");
    if paths.next().is_some() { shown + " and more" } else { shown }
}
