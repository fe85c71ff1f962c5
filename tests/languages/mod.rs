//! Holds the rules in Rust, C and Python to the same vectors.
//!
//! A probe reads one question per line: the game's name, then its rules, its deal and a history,
//! each as a length and that many numbers. It answers with a [`View`] in JSON.

mod course;
mod plugin;

use serde::Deserialize;
use std::collections::HashMap;
use std::fmt::Display;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use tempfile::TempDir;
use umatobi_sdk::{Count, Game, Leapfrog, Move, Outcome, Random, Seat, Stones, testing};

use crate::{Spec, numbers, rows};

/// All that a bot can learn about a position.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
struct View {
    to_move: usize,
    over: bool,
    winner: Option<usize>,
    /// By move: the cells travelled, the points taken or the numbers said.
    gains: Vec<i32>,
    state: Vec<Vec<i32>>,
}

impl View {
    fn of<G: Game>(position: &G, gain: impl Fn(Move) -> i32, state: Vec<Vec<i32>>) -> View {
        let winner = position.outcome().map(|outcome| match outcome {
            Outcome::Win(seat) => seat.index(),
            Outcome::Draw => 2,
        });
        let gains = position.legal_moves().map(gain).collect();
        View { to_move: position.to_move().index(), over: position.is_over(), winner, gains, state }
    }
}

fn in_rust(spec: &Spec, history: &[Move]) -> View {
    match spec.name {
        "leapfrog" => {
            let game: Leapfrog = spec.after(history);
            let state = vec![game.cells(Seat::First), game.cells(Seat::Second), vec![game.leader()]];
            View::of(&game, |choice| game.distance(choice) as i32, state)
        }
        "stones" => {
            let game: Stones = spec.after(history);
            let scores = Seat::BOTH.map(|seat| game.score(seat));
            View::of(&game, |take| game.sum(take), vec![game.row().to_vec(), scores.to_vec()])
        }
        "count" => {
            let game: Count = spec.after(history);
            View::of(&game, |say| say as i32, vec![vec![game.said() as i32]])
        }
        other => panic!("the probes do not know {other}"),
    }
}

struct Probe {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Probe {
    fn start(command: &mut Command) -> Probe {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let answers = BufReader::new(child.stdout.take().unwrap());
        Probe { child, answers }
    }

    /// The probe's view, which must also be that of Rust.
    fn ask(&mut self, spec: &Spec, history: &[Move]) -> View {
        fn list(items: &[impl Display]) -> String {
            items.iter().fold(items.len().to_string(), |text, item| format!("{text} {item}"))
        }
        let question =
            format!("{} {} {} {}\n", spec.name, list(&spec.rules), list(&spec.deal), list(history));
        self.child.stdin.as_mut().unwrap().write_all(question.as_bytes()).unwrap();
        let mut answer = String::new();
        self.answers.read_line(&mut answer).unwrap();
        let view = serde_json::from_str(&answer).unwrap_or_else(|error| panic!("{question}{answer}{error}"));
        assert_eq!(view, in_rust(spec, history), "{question}");
        view
    }
}

impl Drop for Probe {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.child.wait();
    }
}

fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn compile(folder: &TempDir, arguments: &[&str]) -> PathBuf {
    let output = folder.path().join("compiled");
    let mut cc = Command::new("cc");
    cc.current_dir(repository("tests/languages")).arg("-I").arg(repository("harness/sdk"));
    cc.args(["-std=c11", "-O2", "-Wall", "-Wextra", "-Wshadow", "-Wconversion", "-pedantic", "-Werror"]);
    assert!(cc.args(arguments).arg("-o").arg(&output).status().expect("the tests need cc").success());
    output
}

fn python(script: &str) -> Command {
    let mut python = Command::new("python3");
    python.arg("-B").arg(repository("tests/languages").join(script));
    python.env("PYTHONPATH", repository("harness/sdk"));
    python
}

type Rules<'a> = &'a mut dyn FnMut(&Spec, &[Move]) -> View;

/// Sequences that meet in one position are followed together, and each position is asked about once.
fn check_perft(view: Rules, deepest: usize) {
    let mut rows: Vec<(String, usize, u64)> = rows("perft");
    rows.retain(|&(_, depth, _)| depth <= deepest);
    for rows in rows.chunk_by(|a, b| a.0 == b.0) {
        let spec = Spec::parse(&rows[0].0);
        let mut reached = HashMap::from([(view(&spec, &[]), (Vec::new(), 1))]);
        let mut successors = HashMap::<View, Vec<(View, Vec<Move>)>>::new();
        let mut plies = 0;
        for (game, depth, sequences) in rows {
            while plies < *depth {
                for (position, (history, ways)) in std::mem::take(&mut reached) {
                    let longer = |choice| [&history[..], &[choice]].concat();
                    let moves = 1..=position.gains.len() as Move;
                    let ask = || moves.map(longer).map(|history| (view(&spec, &history), history)).collect();
                    for (next, history) in successors.entry(position).or_insert_with(ask).clone() {
                        reached.entry(next).or_insert((history, 0)).1 += ways;
                    }
                }
                plies += 1;
            }
            assert_eq!(reached.values().map(|(_, ways)| ways).sum::<u64>(), *sequences, "{game} at {depth}");
        }
    }
}

fn check_published_game(view: Rules) {
    let (spec, mut history) = (Spec::parse("leapfrog"), Vec::new());
    for (ply, choice, line) in rows::<(usize, Option<Move>, String)>("leapfrog-example") {
        history.extend(choice);
        let View { state, winner, .. } = view(&spec, &history);
        let piece =
            |cell| (0..2).find(|&seat| state[seat].contains(&cell)).map_or('_', |seat| ['A', 'B'][seat]);
        assert_eq!((-6..=state[2][0]).map(piece).collect::<String>(), line, "ply {ply}");
        assert_eq!(winner, (ply == 14).then_some(1));
    }
}

fn check_positions(view: Rules) {
    for (game, history, worths, _, _) in rows::<(String, String, String, Move, Move)>("positions") {
        let moves = view(&Spec::parse(&game), &numbers(&history)).gains.len();
        assert_eq!(moves, numbers::<i32>(&worths).len(), "{game} after {history}");
    }
}

/// The vectors stop short of the ends of the ranges.
fn play_extreme_games(view: Rules) {
    let mut bits = testing::bits(1);
    let games = [
        "leapfrog:pieces=1,length=1",
        "leapfrog:pieces=2,length=30",
        "leapfrog:pieces=4,length=100",
        "stones:row=1000/-1000/0/1000/-1000,max_take=100",
        "stones:row=5/5,max_take=1",
        "count:target=1,max_say=1",
        "count:target=10000,max_say=100",
    ];
    for spec in games.map(Spec::parse) {
        let mut history = Vec::new();
        while let count @ 1.. = view(&spec, &history).gains.len() {
            history.push(1 + Random::new(&mut bits).below(count as u32));
        }
    }
}

fn check_vectors(view: Rules, deepest: usize) {
    check_published_game(view);
    check_positions(view);
    check_perft(view, deepest);
}

fn check_probe(command: &mut Command, deepest: usize) {
    let mut probe = Probe::start(command);
    check_vectors(&mut |spec, history| probe.ask(spec, history), deepest);
    play_extreme_games(&mut |spec, history| probe.ask(spec, history));
}

#[test]
fn the_rules_in_rust_match_the_vectors() {
    check_vectors(&mut in_rust, usize::MAX);
}

#[test]
fn the_rules_in_c_match_the_vectors() {
    let folder = TempDir::new().unwrap();
    check_probe(&mut Command::new(compile(&folder, &["probe.c"])), usize::MAX);
}

#[test]
fn the_rules_in_python_match_the_vectors() {
    // Asking is slow in Python, so test_module.py counts the deeper rows by itself.
    check_probe(&mut python("probe.py"), 8);
}

#[test]
fn the_python_module_passes_its_own_tests() {
    let output = python("test_module.py").output().expect("the tests need python3");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
