//! Finds what must not go along when a folder is given to students or to their bots.

use umatobi_system::files::{extension, split_path};
use umatobi_system::text::quoted;

use super::candidates::{COMMAND_FILE, candidates, exports_agent, uses};
use super::sources::Sources;

const ARCHIVES: [&str; 6] = [".zip", ".tar", ".tar.gz", ".tgz", ".rar", ".7z"];
const CLASS_FILES: [&str; 7] = [
    "submissions.csv",
    "adjustments.csv",
    "groups.csv",
    "grades.csv",
    "canvas.csv",
    "gradebook-filled.csv",
    "gradebook-filled.xls",
];

/// Names a bot, an archive or a class's file that is no part of the game that starts in `main`.
pub fn stray_in_game(sources: &Sources, main: &str) -> Option<String> {
    stray(sources, main, rust_bots(sources).next())
}

/// The same for a bot's folder.
pub fn stray_in_bot(sources: &Sources, main: &str) -> Option<String> {
    let has_second = rust_bots(sources).count() > 1;
    stray(sources, main, rust_bots(sources).find(|&path| has_second && path != main))
}

/// All the files of a crate make one candidate, so a bot among them is sought apart.
fn rust_bots(sources: &Sources) -> impl Iterator<Item = &str> {
    let is_rust = |path: &&str| extension(path) == "rs" && !path.split('/').any(|part| part == "sdk");
    sources.paths().filter(is_rust).filter(|path| exports_agent(sources.text(path)))
}

fn stray(sources: &Sources, main: &str, rust_bot: Option<&str>) -> Option<String> {
    let own = own_files(sources, main);
    let is_other = |path: &str| !own.contains(&path) && !path.starts_with("umatobi/");
    let mut bots = candidates(sources).into_iter().filter(|bot| bot.is_likely).map(|bot| bot.path());
    if let Some(bot) = bots.find(|path| is_other(path)).as_deref().or(rust_bot) {
        return Some(format!("the bot {}", quoted(bot)));
    }
    sources.paths().find_map(|path| {
        let name = split_path(path).1;
        let is_opened = || own.iter().any(|code| is_quoted_in(sources.text(code), name));
        let kind = if ARCHIVES.iter().any(|ending| name.to_lowercase().ends_with(ending)) && !is_opened() {
            "the archive"
        } else if extension(name) == "toml" && sources.text(path).lines().any(is_tournament_heading) {
            "the rubric or tournament file"
        } else if CLASS_FILES.contains(&name) && !is_opened() {
            "the class's file"
        } else {
            return None;
        };
        Some(format!("{kind} {}", quoted(path)))
    })
}

/// The main file, and all that it imports or starts, however indirectly.
fn own_files<'a>(sources: &'a Sources, main: &'a str) -> Vec<&'a str> {
    let mut own = vec![main];
    let mut next = 0;
    while let Some(&user) = own.get(next) {
        let is_command = split_path(user).1 == COMMAND_FILE;
        for path in sources.paths() {
            let is_started = is_command && is_quoted_in(sources.text(user), split_path(path).1);
            if (is_started || uses(sources, user, path)) && !own.contains(&path) {
                own.push(path);
            }
        }
        next += 1;
    }
    own
}

/// Whether some code has a string that ends in this name, as it would to open the file.
fn is_quoted_in(code: &str, name: &str) -> bool {
    ['"', '\''].iter().any(|quote| code.contains(&format!("{name}{quote}")))
}

/// This goes by lines, as a file with a mistake in it still holds its seed.
fn is_tournament_heading(line: &str) -> bool {
    let line = line.replace([' ', '\t'], "").to_lowercase();
    ["[games]", "[games.", "[bots]", "[bots.", "[weights]"].iter().any(|heading| line.starts_with(heading))
}
