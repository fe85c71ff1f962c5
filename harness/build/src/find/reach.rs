//! How far above its own folder a bot's code reaches. A bot gets no more than that, since every file of its
//! copy counts towards its hash.

use umatobi_system::files::{extension, folders_above};

use super::candidates::{Candidate, is_test};
use super::mentions::{Import, imports, named_paths};
use super::{Sources, kit};
use crate::Language;

/// The innermost folder that holds the bot's own, and all that its code imports or names.
pub(super) fn root<'a>(sources: &'a Sources, bot: &'a Candidate) -> &'a str {
    if bot.folder.is_empty() {
        return "";
    }
    let main = bot.path();
    let language = Language::of(&main);
    let is_read = |path: &&str| match language {
        // A manifest or a command says what belongs to its bot.
        None | Some(Language::Rust) => false,
        Some(Language::Java) => path.starts_with(&bot.folder) && extension(path) == "java" && !is_test(path),
        Some(_) => *path == main,
    };
    let mut code: Vec<&str> = sources.paths().filter(is_read).collect();
    let available: Vec<&str> = sources.paths().filter(|path| !kit::is_teachers(sources, path)).collect();
    let mut needed = Vec::new();
    let mut next = 0;
    while let Some(&file) = code.get(next) {
        let text = sources.text(file);
        if language == Some(Language::Python) {
            for import in imports(text) {
                let Some((folder, module)) = resolve(sources, &import, file, &bot.folder) else { continue };
                needed.push(folder);
                if !code.contains(&module) {
                    code.push(module);
                }
            }
        }
        for named in named_paths(text) {
            // A plugin runs without its files, so only its compiler can need one.
            if matches!(language, Some(Language::C | Language::Cpp))
                && !named.line.starts_with("#include \"..")
            {
                continue;
            }
            let holds = |folder: &&str| {
                available
                    .iter()
                    .filter_map(|path| path.strip_prefix(folder))
                    .any(|inner| named.matches(inner))
            };
            // A folder that the bot lies in is no reason to leave it.
            if !format!("/{}", bot.folder).contains(&format!("/{}/", named.path)) {
                needed.extend(folders_above(file).skip(named.ups).find(holds));
            }
        }
        next += 1;
    }
    folders_above(&bot.folder).find(|root| needed.iter().all(|folder| folder.starts_with(root))).unwrap_or("")
}

/// The folder from which `file` can make an import, and the module that it gets. `home` is the main file's folder.
fn resolve<'a>(
    sources: &'a Sources,
    import: &Import,
    file: &'a str,
    home: &'a str,
) -> Option<(&'a str, &'a str)> {
    let folders: Vec<&str> = match import.dots {
        0 => folders_above(home).collect(),
        dots => folders_above(file).nth(dots - 1).into_iter().collect(),
    };
    for folder in folders {
        for module in &import.files {
            let Some(path) = sources.path(&format!("{folder}{module}")) else { continue };
            if !kit::is_teachers(sources, path) && !is_supplied(module, sources.text(path)) {
                return Some((folder, path));
            }
        }
    }
    None
}

/// Every bot can import the SDK and the course's game, wherever its author keeps a copy.
fn is_supplied(module: &str, text: &str) -> bool {
    let is_game = |line: &str| line.starts_with("class ") && line.contains("(umatobi.Game)");
    let derives = text.contains("from umatobi import") && text.contains("(Game):");
    module == "umatobi.py"
        || module.starts_with("umatobi/")
        || !module.contains('/') && (derives || text.lines().any(is_game))
}
