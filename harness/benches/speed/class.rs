//! The work that a class brings: a hundred Python bots, some slow and some broken, on two cores.

use std::fs;
use std::process::Command;

use crate::own_games;
use crate::rig::{Contest, REPOSITORY, Rig, output, report, report_times};

const BOTS: usize = 100;
const LOCKSTEP: &str = "LOCKSTEP = True\n";
const TRIVIAL: &str = "def choose(turn):\n    return 1\n";
const RANDOM: &str = "import random\ndef choose(turn):\n    return random.choice(turn['legal'])\n";
const CRASHES: &str = "def choose(turn):\n    return undefined\n";
/// The broken tenth of a class takes these in turn.
const BROKEN: [&str; 5] = [
    CRASHES,
    "def choose(turn):\n    turn['legal'][0]\n",
    "def choose(turn)\n    return 1\n",
    "def choose(turn):\n    while True:\n        pass\n",
    "import random\ndef choose(turn):\n    return random.choice(turn['legal'][1:])\n",
];
const THINKS: &str = "import random, time\ndef choose(turn):\n    end = time.process_time() + 0.005\n    \
                      while time.process_time() < end:\n        pass\n    return random.choice(turn['legal'])\n";

/// Writes a folder of bots that all differ, and returns their paths. Every tenth is one of `broken`, if there are any.
fn write_class(rig: &Rig, count: usize, sound: &str, broken: &[&str]) -> Vec<String> {
    let _ = fs::remove_dir_all(rig.path("download"));
    fs::create_dir(rig.path("download")).unwrap();
    let write = |number: usize| {
        let source = broken.iter().cycle().nth(number / 10).filter(|_| number % 10 == 9).unwrap_or(&sound);
        let path = format!("download/student{number:03}.py");
        fs::write(rig.path(&path), format!("{source}# Student {number}\n")).unwrap();
        path
    };
    (0..count).map(write).collect()
}

/// The command for a round robin of such a class.
fn tournament(rig: &Rig, game: &str, rounds: u32, sound: &str, broken: &[&str]) -> Command {
    let bots = write_class(rig, BOTS, sound, broken);
    rig.prepare(&Contest { game, rounds, bots: &bots.iter().map(String::as_str).collect::<Vec<_>>() }, &[])
}

pub fn leapfrog(rig: &Rig) {
    rig.use_cores(2);
    let time =
        |sound: &str, broken: &[&str]| rig.measure(tournament(rig, "leapfrog", 10, sound, broken)).seconds;
    let plain = time(TRIVIAL, &[]);
    let lockstep = time(&(TRIVIAL.to_owned() + LOCKSTEP), &[]);
    report_times("100 trivial Python bots: without lockstep / with", (plain, lockstep));
    report_times("    with ten that always crash / with none", (time(TRIVIAL, &[CRASHES]), plain));
    rig.use_cores(1);
}

pub fn othello(rig: &Rig) {
    rig.use_cores(2);
    let game = own_games::example(rig, "othello.py");
    let [plain, lockstep] = [RANDOM.to_owned(), RANDOM.to_owned() + LOCKSTEP]
        .map(|sound| rig.measure(tournament(rig, &game, 1, &sound, &BROKEN)).seconds);
    report_times("Othello, a tenth broken: without lockstep / with", (plain, lockstep));
    rig.use_cores(1);
}

/// The share of the two cores' time that is spent inside bots which think for 5 ms a move.
pub fn thinking(rig: &Rig) {
    rig.use_cores(2);
    let game = &own_games::example(rig, "othello.py");
    let bots = write_class(rig, 4, &(THINKS.to_owned() + LOCKSTEP), &[]);
    let bots = &bots.iter().map(String::as_str).collect::<Vec<_>>();
    let seconds = rig.run(&Contest { game, rounds: 40, bots }, &[]).seconds;
    // The trial plays eight more games of each bot, in which it makes half the moves.
    let (games, moves) = rig.games_and_moves();
    let thinking = 0.005 * moves as f64 * (1.0 + (4 * bots.len()) as f64 / games as f64);
    let detail = format!("{thinking:.1} s of twice {seconds:.1} s");
    report("time inside bots that think for 5 ms", thinking / (2.0 * seconds), "x", &detail);
    rig.use_cores(1);
}

/// From an imported download to grades.
pub fn grading(rig: &Rig) {
    rig.use_cores(2);
    write_class(rig, BOTS, &(RANDOM.to_owned() + LOCKSTEP), &BROKEN);
    let import = |game: &str| {
        let _ = fs::remove_dir_all(rig.path("class"));
        rig.command(&["class", "import", "download", "--out", "class", "--game", game])
    };
    let grade = || rig.command(&["class", "grade", "class"]);
    rig.measure(import("leapfrog:opening=7"));
    report("grading leapfrog", rig.measure(grade()).seconds, "s", "");
    let othello = own_games::example(rig, "othello.py") + ":opening=4";
    rig.measure(import(&othello));
    let rubric = rig.path("class/rubric.toml");
    fs::write(&rubric, fs::read_to_string(&rubric).unwrap().replace("rounds = 300", "rounds = 2")).unwrap();
    report("grading Othello, at 2 rounds", rig.measure(grade()).seconds, "s", "");
    rig.use_cores(1);
}

/// `classroom.py` generates 200 submissions in three languages, and times them from the zip to the grades.
pub fn mixed(rig: &Rig) {
    rig.use_cores(2);
    let script = format!("{REPOSITORY}/harness/benches/classroom.py");
    print!("{}", output(Command::new("python3").arg(script).arg(env!("CARGO_BIN_EXE_umatobi"))));
    rig.use_cores(1);
}
