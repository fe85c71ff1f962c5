//! Moves per second, against a measuring stick.

use std::hint::black_box;
use std::time::Instant;

use umatobi::results::Results;

use crate::rig::{Contest, Rig, Target, report, report_speeds, report_times, side_by_side};
use crate::{bare, peers};

pub const STANDARD: Contest = Contest { game: "leapfrog", rounds: 1_000_000, bots: &["random"; 2] };
const BARE_GAMES: u32 = 2_000_000;

pub fn leapfrog(rig: &Rig) {
    let speeds = side_by_side(5, || rig.speed(&STANDARD, &[]), || bare::one_loop(BARE_GAMES));
    report_speeds("leapfrog, 2 million games / bare loop", speeds, 0.25);
}

pub fn overheads(rig: &Rig) {
    let (with, without) =
        side_by_side(5, || rig.run(&STANDARD, &[]).seconds, || rig.run(&STANDARD, &["--no-sandbox"]).seconds);
    report(
        "time with the sandbox / without",
        with / without,
        "x",
        Target::AtMost(1.1),
        &format!("{with:.2} s against {without:.2} s"),
    );

    // Accuracy cannot be switched off, so its pass over the games is timed by itself.
    let (marking, whole) = side_by_side(3, || time_marking(rig), || rig.run(&STANDARD, &[]).seconds);
    let detail = format!("{marking:.2} s of {whole:.2} s");
    report("time with accuracy / without", whole / (whole - marking), "x", Target::AtMost(1.25), &detail);
}

/// Playing the logged games through again with the solver, which is all that accuracy adds.
fn time_marking(rig: &Rig) -> f64 {
    let Results { manifest, journal, .. } = Results::open(&rig.path("out")).unwrap();
    let schedule = manifest.schedule(0);
    let key = schedule.key([0, 1]);
    let mut marker = schedule.setup.rules.marker();
    let mut seconds = 0.0;
    for first in schedule.games().step_by(50_000) {
        let records = journal.records(key, first..first + 50_000).unwrap();
        let started = Instant::now();
        records.iter().for_each(|record| _ = black_box(marker(1, record)));
        seconds += started.elapsed().as_secs_f64();
    }
    seconds
}

pub fn stones(rig: &Rig) {
    let contest =
        Contest { game: "stones:balls=112", rounds: 100_000, bots: &["dp-optimal", "noisy-optimal"] };
    let speeds = side_by_side(5, || rig.speed(&contest, &[]), || bare::one_loop(BARE_GAMES));
    report_speeds("stones, solved afresh each game / bare loop", speeds, 0.1);
}

pub fn count(rig: &Rig) {
    let mut their_length = 0.0;
    let theirs = || {
        let peer = peers::time("nim");
        their_length = peer.moves_per_game;
        peer.per_second
    };
    let contest = Contest { game: "count", rounds: 1_000_000, bots: &["random"; 2] };
    report_speeds(
        "count / OpenSpiel's nim with C++ bots",
        side_by_side(3, || rig.speed(&contest, &[]), theirs),
        3.0,
    );
    let (games, moves) = rig.games_and_moves();
    println!("    moves per game: {:.2} in count, {their_length:.2} in nim", moves as f64 / games as f64);
}

pub fn python(rig: &Rig) {
    std::fs::write(rig.path("trivial.py"), "def choose(turn):\n    return 1\n").unwrap();
    let contest = Contest { game: "leapfrog", rounds: 10_000, bots: &["trivial.py"; 2] };
    let speeds = side_by_side(3, || rig.speed(&contest, &[]), || bare::lines(200_000, "pass"));
    report_speeds("two Python bots / bare exchange of lines", speeds, 0.5);
    let promised = bare::lines(100_000, "random.seed(json.loads(line)['seed'])");
    println!(
        "    the bare exchange, if Python only parses each line and seeds `random`: {:.3} M moves/s",
        promised / 1e6
    );
}

pub fn cores(rig: &Rig) {
    let on = |cores: usize| {
        rig.use_cores(cores);
        rig.speed(&STANDARD, &[])
    };
    report_speeds("two cores / one", side_by_side(5, || on(2), || on(1)), 1.7);
}

pub fn crowd(rig: &Rig) {
    let contest = Contest { game: "leapfrog", rounds: 10, bots: &["random"; 200] };
    let speeds = side_by_side(3, || rig.speed(&contest, &[]), || bare::lockstep(200_000));
    report_speeds("200 plugins, 10 rounds / bare lockstep of 20", speeds, 0.5);
    // The first release builds the crate with an SDK of its own, which is not to be timed.
    let before = |contest| rig.measure(rig.as_released(rig.prepare(contest, &[]))).seconds;
    let brief = Contest { game: "count", rounds: 1, bots: &["random"; 2] };
    before(&brief);
    let times = side_by_side(3, || before(&contest), || rig.run(&contest, &[]).seconds);
    report_times("    first release / now", times, Target::AtLeast(2.0));
}
