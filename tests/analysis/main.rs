//! The commands that rest on the solver and on statistics, as a user runs them.

mod compare;
mod exact;
mod marks;
mod noise;
mod play;
mod study;
#[path = "../support/mod.rs"]
mod support;

use support::{Row, parse_csv, repository};

fn vectors(name: &str) -> Vec<Row> {
    parse_csv(&std::fs::read_to_string(repository("tests/data/vectors").join(name)).unwrap())
}

#[track_caller]
fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap_or_else(|_| panic!("no number under {column} in {row:?}"))
}

const LOWEST: &str = "def choose(turn):\n    return 1\n";
const ILLEGAL: &str = "def choose(turn):\n    return 99\n";
