//! The work that a class brings: a hundred Python bots, some slow and some broken, on two cores.

use std::fs;
use std::process::Command;

use crate::rig::{Contest, REPOSITORY, Rig, Target, output, report, report_times, side_by_side};
use crate::{own_games, released};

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
    let command = |sound: &str, broken: &[&str]| tournament(rig, "leapfrog", 10, sound, broken);
    let now = |sound: &str, broken: &[&str]| rig.measure(command(sound, broken)).seconds;
    let in_lockstep = TRIVIAL.to_owned() + LOCKSTEP;
    let before = rig.measure(rig.as_released(command(TRIVIAL, &[]))).seconds;
    let [plain, lockstep] = [TRIVIAL, &in_lockstep].map(|sound| now(sound, &[]));
    report_times("100 trivial Python bots: first release / now", (before, plain), Target::AtLeast(1.3));
    report_times("    in lockstep", (before, lockstep), Target::AtLeast(3.0));
    report_times(
        "with ten that always crash / with none",
        (now(TRIVIAL, &[CRASHES]), plain),
        Target::AtMost(1.3),
    );
    report_times("    in lockstep", (now(&in_lockstep, &[CRASHES]), lockstep), Target::AtMost(1.3));

    let before = rig.measure(rig.as_released(command(RANDOM, &[]))).seconds;
    let times = (before, now(&(RANDOM.to_owned() + LOCKSTEP), &[]));
    report_times("100 that play at random: first release / now", times, Target::None);

    let command = |sound: &str| tournament(rig, "leapfrog", 2, sound, &BROKEN);
    let before = rig.measure(rig.as_released(command(RANDOM))).seconds;
    let now = rig.measure(command(&(RANDOM.to_owned() + LOCKSTEP))).seconds;
    report_times("a tenth broken in five ways: first release / now", (before, now), Target::None);
    rig.use_cores(1);
}

pub fn othello(rig: &Rig) {
    rig.use_cores(2);
    let game = own_games::example(rig, "othello.py");
    let [plain, lockstep] = [RANDOM.to_owned(), RANDOM.to_owned() + LOCKSTEP]
        .map(|sound| rig.measure(tournament(rig, &game, 1, &sound, &BROKEN)).seconds);
    report_times("Othello, a tenth broken: without lockstep / with", (plain, lockstep), Target::None);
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
    report(
        "time inside bots that think for 5 ms",
        thinking / (2.0 * seconds),
        "x",
        Target::AtLeast(0.95),
        &detail,
    );
    rig.use_cores(1);
}

/// From a download to grades. The first release grades by the rubric that it wrote, and so does this one.
pub fn grading(rig: &Rig) {
    rig.use_cores(2);
    write_class(rig, BOTS, &(RANDOM.to_owned() + LOCKSTEP), &BROKEN);
    let import = |game: &str| {
        let _ = fs::remove_dir_all(rig.path("class"));
        rig.command(&["class", "import", "download", "--out", "class", "--game", game])
    };
    let grade = || rig.command(&["class", "grade", "class"]);
    let after_import = |grade: Command| {
        rig.measure(rig.as_released(import("leapfrog:opening=7"))).seconds + rig.measure(grade).seconds
    };
    let times = side_by_side(1, || after_import(rig.as_released(grade())), || after_import(grade()));
    report_times("grading leapfrog: first release / now", times, Target::None);
    let othello = own_games::example(rig, "othello.py") + ":opening=4";
    rig.measure(import(&othello));
    let rubric = rig.path("class/rubric.toml");
    fs::write(&rubric, fs::read_to_string(&rubric).unwrap().replace("rounds = 20", "rounds = 2")).unwrap();
    report("grading Othello, at 2 rounds", rig.measure(grade()).seconds, "s", Target::None, "");
    rig.use_cores(1);
}

/// `classroom.py` generates 200 submissions in three languages, and times them from the zip to the grades.
pub fn mixed(rig: &Rig) {
    rig.use_cores(2);
    let seconds = |program: &std::path::Path| {
        let script = format!("{REPOSITORY}/harness/benches/classroom.py");
        let printed = output(Command::new("python3").arg(script).arg(program));
        print!("{printed}");
        let figure = |line: &str| line.split(' ').nth(1).unwrap().parse::<f64>().unwrap();
        printed.lines().take(2).map(figure).sum::<f64>()
    };
    let times = (seconds(&released::PROGRAM), seconds(env!("CARGO_BIN_EXE_umatobi").as_ref()));
    report_times("200 students, zip to grades: first release / now", times, Target::AtLeast(2.0));
    rig.use_cores(1);
}
