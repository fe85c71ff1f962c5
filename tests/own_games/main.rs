//! A course's own game, in Python and in Rust.

#[path = "../support/mod.rs"]
mod support;

mod agents;
mod bots;
mod chance;
mod cheating;
mod examples;
mod faults;
mod payoffs;
mod positions;
mod results;
mod rules;
mod secrets;
mod solving;

use support::{Desk, repository};

/// A small, correct game, which tests change line by line.
const PILE: &str = include_str!("pile.py");
const MOVES: &str = "return [take for take in (1, 2) if take <= self.coins]";
const AFTER: &str = "return Pile(self.coins - move, 1 - self.to_move)";
const WINNER: &str = "return None if self.coins else 1 - self.to_move";

/// A desk on which `games` and `bots` are the repository's example games and the tests' bots.
fn desk() -> Desk {
    let desk = Desk::new();
    std::os::unix::fs::symlink(repository("games"), desk.path("games")).unwrap();
    std::os::unix::fs::symlink(repository("tests/bots"), desk.path("bots")).unwrap();
    desk
}

fn tournament(rounds: u32, game: &str, bots: &str) -> String {
    format!("seed = 5\nrounds = {rounds}\n[games]\ng = '{game}'\n[bots]\n{bots}\n")
}

const TWO_RANDOM: &str = "a = 'random'\nb = 'random'";

#[track_caller]
fn pile_with(changes: &[(&str, &str)]) -> String {
    changes.iter().fold(PILE.to_owned(), |source, (old, new)| {
        assert!(source.contains(old), "{old}");
        source.replace(old, new)
    })
}

/// One of the examples, with a change.
#[track_caller]
fn example_with(file: &str, old: &str, new: &str) -> String {
    let source = std::fs::read_to_string(repository("games").join(file)).unwrap();
    assert!(source.contains(old), "{old}");
    source.replace(old, new)
}

/// Each case is a change to the example, a text on the line that must be named, and part of the message.
fn assert_example_refused(file: &str, cases: &[(&str, &str, &str, &str)]) {
    let desk = desk();
    for &(old, new, line, message) in cases {
        let source = example_with(file, old, new);
        let place = place(&source, line).replace("pile.py", file);
        desk.write(file, source)
            .run(&format!("game check {file} --games 200"))
            .exits(2)
            .says(message)
            .says(&place);
    }
}

/// A bot's figure in the overall standings of the folder `r`.
fn figure(desk: &Desk, bot: &str, column: &str) -> f64 {
    let standings = desk.csv("r/standings.csv");
    standings.iter().find(|row| row["game"] == "overall" && row["bot"] == bot).unwrap()[column]
        .parse()
        .unwrap()
}

/// The place of the first line that holds this text, as in `pile.py:12`.
fn place(source: &str, text: &str) -> String {
    format!("pile.py:{}", 1 + source.lines().position(|line| line.contains(text)).unwrap())
}

impl Desk {
    fn column(&self, table: &str, column: &str) -> Vec<String> {
        self.csv(table).into_iter().map(|row| row[column].clone()).collect()
    }
}
