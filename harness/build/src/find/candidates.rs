//! What makes a file look like a bot's main file, in each language.

use toml::Table;
use umatobi_system::files::{extension, folders_above, split_path};

use super::sources::Sources;
use crate::{Language, java};

/// The file in which a bot names the command that starts it.
pub const COMMAND_FILE: &str = "umatobi.toml";
pub const SDK_CRATE: &str = "umatobi-sdk";
/// Every pair of candidates is compared, so only this many of the shallowest are looked at.
const MOST_CANDIDATES: usize = 40;

/// A file that may be a bot's main one.
pub(super) struct Candidate {
    pub folder: String,
    pub file: String,
    /// Whether it exports an agent, defines `choose` or names a command.
    pub is_marked: bool,
    /// An unlikely one is the bot only if nothing else is, so that its author is told what it lacks.
    pub is_likely: bool,
    /// Where it has a name that bots usually have: the lowest rank wins in one folder.
    pub rank: Option<u8>,
}

impl Candidate {
    pub fn path(&self) -> String {
        format!("{}{}", self.folder, self.file)
    }

    fn new(folder: &str, path: &str, is_marked: bool, rank: Option<u8>) -> Option<Candidate> {
        let file = path[folder.len()..].to_owned();
        let candidate = Candidate { folder: folder.to_owned(), file, is_marked, is_likely: is_marked, rank };
        (is_marked || rank.is_some()).then_some(candidate)
    }
}

pub(super) fn candidates(sources: &Sources) -> Vec<Candidate> {
    let crates = crates(sources);
    let mut paths: Vec<&str> = sources.paths().collect();
    paths.sort_by_key(|path| path.matches('/').count());
    let mut found: Vec<Candidate> = Vec::new();
    for candidate in paths.into_iter().filter_map(|path| candidate(sources, &crates, path)) {
        // Several files of one crate lead to its root.
        if let Some(known) = found.iter_mut().find(|known| known.path() == candidate.path()) {
            known.is_marked |= candidate.is_marked;
            known.is_likely |= candidate.is_likely;
        } else if found.len() < MOST_CANDIDATES {
            found.push(candidate);
        }
    }

    // A `bot.py` may get its `choose` in ways that cannot be seen, unless it is another file's helper.
    let marked: Vec<String> = found.iter().filter(|other| other.is_marked).map(Candidate::path).collect();
    for bot in found.iter_mut().filter(|candidate| candidate.file == "bot.py") {
        let text = sources.text(&bot.path());
        let is_helper = marked.iter().any(|user| !is_test(user) && uses(sources, user, &bot.path()));
        bot.is_likely |= (text.contains("choose") || text.contains("import *")) && !is_helper;
    }
    found
}

fn candidate(sources: &Sources, crates: &[Crate], path: &str) -> Option<Candidate> {
    let (folder, name) = split_path(path);
    let text = sources.text(path);
    let rank = |usual: &str, rank: u8| (name == usual).then_some(rank);
    let exports = || text.lines().any(|line| line.trim_start().starts_with("UMATOBI_EXPORT"));
    match Language::of(path) {
        _ if name == COMMAND_FILE => {
            // A tournament file may have this name too. One that cannot be read is told so.
            let has_command =
                text.parse().map_or(text.contains("command"), |file: Table| file.contains_key("command"));
            Candidate::new(folder, path, true, Some(0)).filter(|_| has_command)
        }
        _ if name == "Cargo.toml" => {
            let own = crates.iter().find(|own| own.folder == folder && !own.is_sdk)?;
            Candidate::new(folder, &own.library, false, Some(1))
        }
        Some(Language::Rust) => rust(sources, crates, path),
        // Every C file beside `bot.c` is compiled with it, so any of them may hold the export.
        Some(Language::C) => Candidate::new(folder, path, exports(), rank("bot.c", 2))
            .map(|candidate| Candidate { is_likely: true, ..candidate }),
        Some(Language::Cpp) => Candidate::new(folder, path, exports(), rank("bot.cpp", 3)),
        Some(Language::Python) => {
            let is_defined_beside =
                || sources.under(folder).any(|(other, text)| !other.contains('/') && defines_choose(text));
            let is_marked = defines_choose(text) || imports_choose(text) && !is_defined_beside();
            // A `choose` in a class or under an `if` may be all there is. Running the file shows what it lacks.
            let has_inner = || text.lines().any(|line| defines_choose(line.trim_start()));
            Candidate::new(folder, path, is_marked, rank("bot.py", 2)).or_else(|| {
                let unlikely = |candidate| Candidate { is_marked: false, is_likely: false, ..candidate };
                Candidate::new(folder, path, has_inner(), None).map(unlikely)
            })
        }
        Some(Language::Java) if !java::is_sdk(text) => {
            Candidate::new(java::source_root(path, text), path, java::is_bot(text), rank("Bot.java", 3))
        }
        _ => None,
    }
}

pub(crate) fn defines_choose(text: &str) -> bool {
    let starts = ["def choose(", "def choose (", "choose =", "choose="];
    let is_assigned = |line: &str| {
        ["choose:", "choose :", "choose,"].iter().any(|start| line.starts_with(start)) && line.contains('=')
    };
    text.lines().any(|line| starts.iter().any(|start| line.starts_with(start)) || is_assigned(line))
}

pub(crate) fn imports_choose(text: &str) -> bool {
    text.lines().any(|line| line.starts_with("from ") && words(line).skip(3).any(|word| word == "choose"))
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split([' ', '\t', ',', '(', ')']).filter(|word| !word.is_empty())
}

/// A folder with a package's manifest.
struct Crate<'a> {
    folder: &'a str,
    /// The path that the root of its library has, or should have.
    library: String,
    is_sdk: bool,
}

fn crates(sources: &Sources) -> Vec<Crate<'_>> {
    let read = |path| {
        let (folder, _) = Some(split_path(path)).filter(|(_, name)| *name == "Cargo.toml")?;
        let text = Some(sources.text(path)).filter(|text| text.len() <= 1 << 20);
        // A manifest that cannot be read still marks a crate, whose build says what is wrong.
        let manifest = text.and_then(|text| text.parse::<Table>().ok());
        let setting = |section: &str, key: &str| manifest.as_ref()?.get(section)?.get(key)?.as_str();
        let library = format!("{folder}{}", setting("lib", "path").unwrap_or("src/lib.rs"));
        let is_workspace = manifest
            .as_ref()
            .is_some_and(|own| own.contains_key("workspace") && !own.contains_key("package"));
        (!is_workspace).then(|| Crate {
            folder,
            library,
            is_sdk: setting("package", "name") == Some(SDK_CRATE),
        })
    };
    sources.paths().filter_map(read).collect()
}

pub(super) fn exports_agent(rust: &str) -> bool {
    rust.lines().any(|line| line.split("//").next().is_some_and(|code| code.contains("export_agent!")))
}

fn rust(sources: &Sources, crates: &[Crate], path: &str) -> Option<Candidate> {
    let is_marked = exports_agent(sources.text(path));
    let own =
        crates.iter().rev().filter(|own| path.starts_with(own.folder)).max_by_key(|own| own.folder.len());
    match own {
        Some(own) if own.is_sdk || !is_marked => None,
        Some(own) if sources.has(&own.library) => Candidate::new(own.folder, &own.library, true, Some(1)),
        Some(own) => Candidate::new(own.folder, &crate_root(sources, path, own.folder), true, Some(1)),
        None => {
            let root = crate_root(sources, path, "");
            let (folder, name) = split_path(&root);
            Candidate::new(folder, &root, is_marked, (name == "lib.rs").then_some(3))
                .filter(|_| is_marked || root == path)
        }
    }
}

/// The export may stand in a module, beside or below a `lib.rs` that is within `top`.
fn crate_root(sources: &Sources, path: &str, top: &str) -> String {
    let (folder, name) = split_path(path);
    let module = format!("mod {}", name.trim_end_matches(".rs"));
    let is_root = |root: &String| {
        sources.has(root)
            && (root == path || split_path(root).0 != folder || sources.text(root).contains(&module))
    };
    let folders = folders_above(path).take_while(|folder| folder.len() >= top.len());
    folders.map(|folder| format!("{folder}lib.rs")).find(is_root).unwrap_or(path.to_owned())
}

/// Whether a file is named like a test, or lies among tests.
pub fn is_test(path: &str) -> bool {
    let (folder, name) = split_path(path);
    let stem = name.split('.').next().unwrap_or(name);
    stem == "test"
        || stem.starts_with("test_")
        || stem.ends_with("_test")
        || extension(name) == "java"
            && (stem.starts_with("Test") || stem.ends_with("Test") || stem.ends_with("Tests"))
        || folder.split('/').any(|part| ["test", "tests"].contains(&part))
}

/// Whether a file imports, includes or names another, which lies beside or below it.
pub fn uses(sources: &Sources, user: &str, helper: &str) -> bool {
    let text = sources.text(user);
    let Some(inner) = helper.strip_prefix(split_path(user).0).filter(|_| user != helper) else {
        return false;
    };
    match Language::of(user) {
        Some(Language::Python) => {
            // Any file of a package counts as used once the package is.
            let Some(module) = inner.strip_suffix(".py").and_then(|path| path.split('/').next()) else {
                return false;
            };
            let is_module = |word: &str| word.trim_start_matches('.').split('.').next() == Some(module);
            text.lines().any(|line| {
                let mut words = words(line);
                match words.next() {
                    Some("import") => words.any(is_module),
                    Some("from") => words.next().is_some_and(is_module),
                    _ => false,
                }
            })
        }
        Some(Language::C | Language::Cpp) => {
            let name = format!("\"{inner}\"");
            text.lines().any(|line| line.trim_start().starts_with("#include") && line.contains(&name))
        }
        Some(Language::Java) => java::names_class(text, inner),
        _ => false,
    }
}
