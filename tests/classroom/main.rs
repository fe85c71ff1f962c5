//! From a bulk download to grades. Every student here is invented.

mod adapters;
mod by_hand;
mod checked;
mod gradebooks;
mod grades;
mod imports;
mod kits;
mod layouts;
mod rounds;
mod rubrics;
mod steering;
mod submissions;
#[path = "../support/mod.rs"]
mod support;
mod systems;

use std::io::{Cursor, Write};

use support::{Desk, Row};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

const PYTHON: &str = "def choose(turn):\n    return 1\n";
const C: &str =
    "#include \"umatobi.h\"\nint choose(umatobi_turn *turn) { return 1; }\nUMATOBI_EXPORT(choose)\n";
const RUST: &str = "use umatobi_sdk::*;
#[derive(Clone, Default)]
struct Mine;
impl<G: Game> Agent<G> for Mine {
    fn choose(&mut self, _: &mut Turn<G>) -> Move { 1 }
}
export_agent!(Mine: Leapfrog, Stones, Count);
";

/// Short, with a seed of its own, and with limits that no busy machine reaches.
const RUBRIC: &str = "points = 50
seed = 'secret-of-the-rubric'
rounds = 4
[games]
count = 'count:target=21,opening=3'
[weights]
random = 1
greedy = 1
noisy-optimal = 1
dp-optimal = 1
accuracy = 4
no_forfeits = 2
";

fn noisy(epsilon: f64) -> String {
    include_str!("noisy.py").replace("EPSILON = 0.0", &format!("EPSILON = {epsilon}"))
}

fn zip_with(method: CompressionMethod, entries: &[(&str, impl AsRef<[u8]>)]) -> ZipWriter<Cursor<Vec<u8>>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        zip.start_file(*name, SimpleFileOptions::default().compression_method(method)).unwrap();
        zip.write_all(content.as_ref()).unwrap();
    }
    zip
}

fn zip(entries: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    zip_with(CompressionMethod::Stored, entries).finish().unwrap().into_inner()
}

/// A desk whose class folder has the short rubric, and this download imported.
fn class_of(download: Vec<u8>) -> Desk {
    let desk = Desk::new();
    desk.write("class/rubric.toml", RUBRIC).write("download.zip", download);
    desk.ok("class import download.zip --out class");
    desk
}

#[track_caller]
fn row(desk: &Desk, file: &str, id: &str) -> Row {
    let rows = desk.csv(&format!("class/{file}.csv"));
    rows.iter().find(|row| row["id"] == id).unwrap_or_else(|| panic!("no {id} in {rows:#?}")).clone()
}

/// The folder of a student's bot.
fn folder(desk: &Desk, id: &str) -> String {
    format!("class/{}", row(desk, "submissions", id)["folder"])
}

fn columns(desk: &Desk, file: &str, names: &[&str]) -> Vec<String> {
    let line = |row: &Row| names.iter().map(|&name| &*row[name]).collect::<Vec<_>>().join("|");
    desk.csv(&format!("class/{file}.csv")).iter().map(line).collect()
}

fn points(desk: &Desk, id: &str, column: &str) -> f64 {
    row(desk, "grades", id)[column].parse().unwrap()
}

/// The export with the cells in braces empty, and the same with them filled in.
fn before_and_after(sample: &str) -> [String; 2] {
    let parts = || sample.split(['{', '}']);
    [parts().step_by(2).collect(), parts().collect()]
}
