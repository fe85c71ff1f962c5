//! The work that a class brings: a hundred Python bots, some slow and some broken, on two cores.

use std::fs;
use std::process::Command;

use crate::own_games::{self, RANDOM};
use crate::rig::{Contest, Measured, REPOSITORY, Rig, output, report, report_times, side_by_side};

const BOTS: usize = 100;
const LOCKSTEP: &str = "LOCKSTEP = True\n";
const TRIVIAL: &str = "def choose(turn):\n    return 1\n";
const CRASHES: &str = "def choose(turn):\n    return undefined\n";
/// The broken tenth of a class takes these in turn.
const BROKEN: [&str; 5] = [
    CRASHES,
    "def choose(turn):\n    turn['legal'][0]\n",
    "def choose(turn)\n    return 1\n",
    "def choose(turn):\n    while True:\n        pass\n",
    "import random\ndef choose(turn):\n    return random.choice(turn['legal'][1:])\n",
];
const THINKS: &str = "import random, time\ndef choose(turn):\n    end = time.process_time() + 0.05\n    \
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

/// The share of the two cores' time that is spent inside bots which think for 50 ms a move. Their trials count against it.
pub fn thinking(rig: &Rig) {
    rig.use_cores(2);
    let game = &own_games::example(rig, "othello.py");
    let bots = write_class(rig, 4, THINKS, &[]);
    let bots = &bots.iter().map(String::as_str).collect::<Vec<_>>();
    let seconds = rig.run(&Contest { game, rounds: 10, bots }, &[]).seconds;
    let thinking = 0.05 * rig.games_and_moves().1 as f64;
    let detail = format!("{thinking:.1} s of twice {seconds:.1} s");
    report("time inside bots that think for 50 ms", thinking / (2.0 * seconds), "x", &detail);

    // In this game a bot has 30 moves, whatever it does. All of the command's processor time counts against it.
    write_class(rig, 1, THINKS, &[]);
    let rubric = "seed = 1\npoints = 1\nrounds = 10\n[games]\ng = 'count:target=60,max_say=1'\n[weights]\nno_forfeits = 1\n";
    let spent = grade_afresh(rig, rubric).processor_seconds;
    let counted = 0.05 * 30.0 * 80.0;
    report(
        "    in grading, time in games that count",
        counted / spent,
        "x",
        &format!("{counted:.1} s of {spent:.1} s"),
    );
    rig.use_cores(1);
}

fn grade_afresh(rig: &Rig, rubric: &str) -> Measured {
    let _ = fs::remove_dir_all(rig.path("class"));
    fs::create_dir(rig.path("class")).unwrap();
    fs::write(rig.path("class/rubric.toml"), rubric).unwrap();
    rig.measure(rig.command(&["class", "import", "download", "--out", "class"]));
    rig.measure(rig.command(&["class", "grade", "class"]))
}

pub fn growth(rig: &Rig) {
    rig.use_cores(2);
    let rubric =
        "seed = 1\npoints = 1\nrounds = 20\n[games]\ng = 'leapfrog:opening=7'\n[weights]\nstrength = 1\n";
    let seconds = |students| {
        write_class(rig, students, RANDOM, &[]);
        grade_afresh(rig, rubric).seconds
    };
    report_times("grading 200 students / 20", side_by_side(3, || seconds(200), || seconds(20)));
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
    fs::write(&rubric, fs::read_to_string(&rubric).unwrap().replace("rounds = 400", "rounds = 2")).unwrap();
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
