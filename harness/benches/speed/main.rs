//! Times whole runs, with the sandbox on and every file written, as ratios to bare loops that are
//! timed beside them. `docs/contributor/performance.md` explains each line.
//!
//! `cargo bench` runs every part, and `cargo bench -- leapfrog crowd` only those.

mod bare;
mod class;
mod commands;
mod own_games;
mod peers;
mod rig;
mod throughput;

use rig::Rig;

type Part = (&'static str, fn(&Rig));

const PARTS: [Part; 21] = [
    ("leapfrog", throughput::leapfrog),
    ("overheads", throughput::overheads),
    ("stones", throughput::stones),
    ("count", throughput::count),
    ("python", throughput::python),
    ("cores", throughput::cores),
    ("crowd", throughput::crowd),
    ("rust-game", own_games::rust_game),
    ("python-game", own_games::python_game),
    ("leduc", own_games::leduc),
    ("mcts", own_games::mcts),
    ("solving", own_games::solving),
    ("class-leapfrog", class::leapfrog),
    ("class-othello", class::othello),
    ("class-thinking", class::thinking),
    ("class-grading", class::grading),
    ("class-growth", class::growth),
    ("class-mixed", class::mixed),
    ("throng", commands::throng),
    ("growth", commands::growth),
    ("commands", commands::answers),
];

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if words == [bare::SEAT_ARGUMENT] {
        return bare::serve_seat();
    }
    let names = PARTS.map(|(name, _)| name);
    if let Some(word) = words.iter().find(|word| !names.contains(&word.as_str())) {
        eprintln!("{}", umatobi_system::text::unknown("part", word, names));
        std::process::exit(2);
    }
    let rig = Rig::new();
    for (name, part) in PARTS {
        if words.is_empty() || words.iter().any(|word| word == name) {
            part(&rig);
        }
    }
}
