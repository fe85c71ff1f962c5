//! Finds bots that are the same, and starters that were handed in unchanged. Both are for the teacher to
//! look at, and change no grade.

use std::collections::{BTreeMap, HashMap};

use umatobi_build::find::{Found, Sources, is_test};
use umatobi_build::{Language, Origin, Starter};
use umatobi_system::files::{extension, split_path};
use umatobi_system::text::{counted, joined};
use umatobi_system::{Console, Digest, Result};

use crate::exam::Evaluations;
use crate::folder::Class;
use crate::intake::{Expectations, Submission};
use crate::roster::Student;
use crate::rubric::{Anchor, Rubric};
use crate::{exports, outputs};

const FILE: &str = "similar.csv";

type Hash = [u8; 32];

/// What a bot is compared by.
pub(crate) struct Likeness {
    id: String,
    name: String,
    /// The main file without comments and blanks.
    main: Hash,
    /// All its code without comments and blanks, with files and variables stripped of their names.
    shape: Hash,
    /// The moves of its games, if they would be the same again. Bots of one shape may still differ, as `min`
    /// does from `max`, but then so do their games.
    moves: Option<Hash>,
}

impl Likeness {
    pub fn new(student: &Student, submission: &Submission, expected: &Expectations) -> Option<Likeness> {
        let (bot, files) = (submission.found.as_ref().ok()?, &submission.files);
        let sources = files.sources();
        let own = own_code(&sources, bot, expected).into_iter();
        let mut shapes: Vec<Hash> =
            own.map(|(path, text)| hash(without_names(&tokens(path, text)))).collect();
        // A command's own code may be in any language, so all its files count.
        let others = files.texts_under(&bot.folder).filter(|_| bot.language().is_none());
        shapes.extend(others.map(|(path, text)| hash(without_names(&tokens(path, &text)))));
        shapes.sort_unstable();
        Some(Likeness {
            id: student.identity.id.clone(),
            name: student.identity.name.clone(),
            main: main_hash(submission, expected)?,
            shape: hash(shapes),
            moves: None,
        })
    }

    pub fn with_games(self, evaluations: &Evaluations) -> Likeness {
        let played = || evaluations.labels.iter().flatten();
        let games = played().flat_map(|evaluation| &evaluation.games).flat_map(|records| records.iter());
        let moves = hash(games.map(|record| joined(record.moves, " ")));
        Likeness { moves: played().all(|evaluation| evaluation.reproducible).then_some(moves), ..self }
    }
}

/// A bot's source files with their texts, without tests and without what it was given.
fn own_code<'a>(sources: &'a Sources, bot: &'a Found, expected: &Expectations) -> Vec<(&'a str, &'a str)> {
    let is_own = |(path, text): &(&str, &str)| {
        let is_adapters =
            expected.adapter.as_ref().is_some_and(|adapter| adapter.files.iter().any(|file| file == path));
        let is_given = is_adapters || path.starts_with("sdk/") || path.starts_with("umatobi");
        *path == bot.file || !text.is_empty() && !is_given && !is_test(path) && extension(path) != "toml"
    };
    sources.under(&bot.folder).filter(is_own).collect()
}

/// The file that a course asks for may only import the rest, so for an adapted bot its whole folder counts.
fn main_hash(submission: &Submission, expected: &Expectations) -> Option<Hash> {
    let (bot, sources) = (submission.found.as_ref().ok()?, submission.files.sources());
    let is_main = |(path, _): &(&str, &str)| {
        *path == bot.file || submission.is_adapted && path.starts_with(split_path(&bot.file).0)
    };
    Some(hash(
        own_code(&sources, bot, expected)
            .into_iter()
            .filter(is_main)
            .flat_map(|(path, text)| tokens(path, text)),
    ))
}

/// Writes the list, and returns its name if it has a row.
pub(crate) fn report(
    class: &Class,
    rubric: &Rubric,
    bots: Vec<Likeness>,
    console: &dyn Console,
) -> Result<Option<&'static str>> {
    let starters = starters(rubric);
    let (unchanged, others): (Vec<_>, Vec<_>) = bots.iter().partition(|bot| starters.contains(&bot.main));
    let mut alike: BTreeMap<_, Vec<&Likeness>> = BTreeMap::new();
    for bot in others {
        alike.entry((bot.shape, bot.moves)).or_default().push(bot);
    }
    let mut sets: Vec<Vec<&Likeness>> = alike.into_values().filter(|set| set.len() > 1).collect();
    sets.sort_by_key(|set| (&set[0].name, &set[0].id));
    if sets.is_empty() && unchanged.is_empty() {
        outputs::remove(class, FILE)?;
        return Ok(None);
    }

    let names = |set: &[&Likeness]| {
        let shown = joined(set.iter().take(8).map(|bot| &bot.name), ", ");
        if set.len() > 8 { format!("{shown} and {} more", set.len() - 8) } else { shown }
    };
    let mut findings: Vec<String> = sets
        .iter()
        .take(10)
        .map(|set| format!("the same bot, but for names and comments: {}", names(set)))
        .collect();
    if sets.len() > 10 {
        findings.push(format!("and {}", counted(sets.len() as u64 - 10, "more such set")));
    }
    if !unchanged.is_empty() {
        findings.push(format!("the unchanged starter: {}", names(&unchanged)));
    }
    console.note(&format!("To look at, with no effect on any grade ({FILE}):"));
    for finding in &findings {
        console.note(&format!("  {finding}"));
    }

    let labelled = (1..).zip(sets).map(|(number, set)| (format!("same bot {number}"), set));
    let rows = labelled.chain([("unchanged starter".to_owned(), unchanged)]).flat_map(|(finding, set)| {
        set.into_iter().map(move |bot| vec![finding.clone(), bot.id.clone(), bot.name.clone()])
    });
    exports::write(class, FILE, &["finding", "id", "name"], rows).map(|()| Some(FILE))
}

/// The main files of our own starters, and of the teacher's, which stands at the bottom of the scale.
fn starters(rubric: &Rubric) -> Vec<Hash> {
    let ours = Language::ALL
        .into_iter()
        .map(Starter::codes)
        .flat_map(|(path, codes)| codes.map(|code| (path, code)));
    let teachers = rubric.scale[0].iter().filter_map(|anchor| {
        let Anchor::Bot { source, .. } = anchor else { return None };
        let Origin::Path(path) = &source.origin else { return None };
        let expected = rubric.expectations().ok()?;
        main_hash(&Submission::read(path, &expected).ok()?, &expected)
    });
    ours.map(|(path, code)| hash(tokens(path, code))).chain(teachers).collect()
}

fn hash(fields: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Hash {
    fields.into_iter().fold(Digest::new("umatobi likeness"), Digest::field).finish()
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Splits code into words, strings and marks, without its comments and blanks. Python's long strings count as comments.
fn tokens<'a>(path: &str, mut code: &'a str) -> Vec<&'a str> {
    let comments: &[_] = match Language::of(split_path(path).1) {
        Some(Language::Python) => &[("#", "\n"), ("\"\"\"", "\"\"\""), ("'''", "'''")],
        _ => &[("//", "\n"), ("/*", "*/")],
    };
    let mut tokens = Vec::new();
    while let Some(first) = code.chars().next() {
        let comment = comments.iter().find(|(start, _)| code.starts_with(start));
        let length = match (comment, first) {
            (Some((start, end)), _) => {
                code[start.len()..].find(end).map_or(code.len(), |at| start.len() + at + end.len())
            }
            (None, '"') => code[1..].find(['"', '\n']).map_or(code.len(), |at| at + 2),
            (None, _) if is_word(first) => code.find(|c| !is_word(c)).unwrap_or(code.len()),
            (None, _) => first.len_utf8(),
        };
        let (token, rest) = code.split_at(length);
        if comment.is_none() && !first.is_whitespace() {
            tokens.push(token);
        }
        code = rest;
    }
    tokens
}

/// Replaces each name by the order in which it first occurs.
fn without_names(tokens: &[&str]) -> Vec<String> {
    let mut numbers = HashMap::new();
    let replace = |&token: &&str| {
        let next = numbers.len();
        if token.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            format!("${}", numbers.entry(token.to_owned()).or_insert(next))
        } else {
            token.to_owned()
        }
    };
    tokens.iter().map(replace).collect()
}

#[test]
fn names_comments_and_blanks_make_no_difference() {
    let shape = |path, code| without_names(&tokens(path, code));
    let python = shape("a.py", "def f(x):\n    return x + \"#\"");
    assert_eq!(python, shape("b.py", "def  g(é):  # mine\n\t'''Adds.'''\n\treturn é+\"#\"\n"));
    assert_ne!(python, shape("a.py", "def f(x):\n    return f + \"#\""));
    assert_eq!(shape("a.c", "int a /* b */ = 1; // c"), shape("a.c", "int z=1;"));
    assert_ne!(shape("a.c", "int a = 1;"), shape("a.c", "int a = 2;"));
}
