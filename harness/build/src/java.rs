//! What is particular to Java bots. They are compiled with our `umatobi` package, whose `Runner`
//! speaks the program protocol for them.

use std::fs::{self, File};
use std::path::Path;

use encoding_rs::UTF_8;
use umatobi_system::files::{folders_above, split_path};
use umatobi_system::text::decode;
use umatobi_system::{Context, Result, files};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::Program;
use crate::copy::list_files;

pub const JAR: &str = "bot.jar";

/// The JVM would size its heap and its threads by the machine. With these flags it starts small, and
/// takes about the same memory and time anywhere.
pub const JVM_FLAGS: [&str; 4] =
    ["-XX:+UseSerialGC", INITIAL_HEAP, "-XX:ActiveProcessorCount=1", "-XX:-UsePerfData"];
pub const INITIAL_HEAP: &str = "-Xms32m";

fn package(text: &str) -> Option<&str> {
    text.lines().find_map(|line| Some(line.trim_start().strip_prefix("package ")?.split_once(';')?.0.trim()))
}

pub fn is_sdk(text: &str) -> bool {
    package(text) == Some("umatobi")
}

/// Whether a class has `choose(Turn)`, or is a program that speaks the protocol itself.
pub fn is_bot(text: &str) -> bool {
    let plain: String = text.replace("final ", "").replace("umatobi.", "").split_whitespace().collect();
    plain.contains("choose(Turn") || plain.contains("voidmain(") && plain.contains("\"ready")
}

/// The folder above those that a file's package accounts for.
pub fn source_root<'a>(path: &'a str, text: &str) -> &'a str {
    let folder = split_path(path).0;
    let root =
        package(text).and_then(|package| folder.strip_suffix(&format!("{}/", package.replace('.', "/"))));
    root.filter(|root| root.is_empty() || root.ends_with('/')).unwrap_or(folder)
}

/// Whether the text names the class that is in this file.
pub fn names_class(text: &str, path: &str) -> bool {
    let class = split_path(path).1.strip_suffix(".java");
    let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    class.is_some_and(|class| words.any(|word| word == class) && !text.contains(&format!("class {class}")))
}

/// Rewrites a source file as javac wants it: in UTF-8, without a byte-order mark. Returns its text.
pub fn clean(file: &Path) -> Result<String> {
    let Ok(text) = decode(&fs::read(file).or_cannot_read(file)?, Some(UTF_8)) else {
        return Ok(String::new());
    };
    files::write(file, &text).map(|()| text)
}

/// The full name of the class in a file.
pub fn class_name(path: &str, text: &str) -> String {
    let name = split_path(path).1.trim_end_matches(".java");
    package(text).map_or(name.to_owned(), |package| format!("{package}.{name}"))
}

/// Packs a folder of classes into one file, which the cache can hold.
pub fn pack(classes: &Path, jar: &Path) -> Result<()> {
    let mut zip = ZipWriter::new(File::create(jar).or_cannot_write(jar)?);
    for path in list_files(classes) {
        let class = classes.join(&path);
        zip.start_file(path, SimpleFileOptions::DEFAULT).or_cannot_write(jar)?;
        std::io::copy(&mut File::open(&class).or_cannot_read(&class)?, &mut zip).or_cannot_write(jar)?;
    }
    zip.finish().map(drop).or_cannot_write(jar)
}

/// `sources` is the folder of the top package, within `copy`. Resources lie there, or in a `resources` folder in
/// it or above it, as with Maven.
pub fn program(class: &str, sources: &str, copy: &Path) -> Program {
    let mut class_path = format!("{JAR}:./{sources}");
    for folder in folders_above(sources).map(|folder| format!("{folder}resources")) {
        if copy.join(&folder).is_dir() {
            class_path += &format!(":{folder}");
        }
    }
    let rest = ["-Xss8m", "-cp", &class_path, "umatobi.Runner", class];
    Program::Command { words: ["java"].into_iter().chain(JVM_FLAGS).chain(rest).map(str::to_owned).collect() }
}
