//! Moves per second, against a measuring stick.

use crate::rig::{Contest, Rig, report_speeds, report_times, side_by_side};
use crate::{bare, peers};

pub const STANDARD: Contest = Contest { game: "leapfrog", rounds: 1_000_000, bots: &["random"; 2] };
const BARE_GAMES: u32 = 2_000_000;

pub fn leapfrog(rig: &Rig) {
    let speeds = side_by_side(5, || rig.speed(&STANDARD, &[]), || bare::one_loop(BARE_GAMES));
    report_speeds("leapfrog, 2 million games / bare loop", speeds);
}

pub fn overheads(rig: &Rig) {
    let whole = || rig.run(&STANDARD, &[]).seconds;
    let times = side_by_side(5, whole, || rig.run(&STANDARD, &["--no-sandbox"]).seconds);
    report_times("time with the sandbox / without", times);

    whole();
    let times = side_by_side(3, || rig.measure(rig.command(&["report", "out"])).seconds, whole);
    report_times("marking the games and writing the tables / whole run", times);
}

pub fn stones(rig: &Rig) {
    let contest =
        Contest { game: "stones:balls=112", rounds: 100_000, bots: &["dp-optimal", "noisy-optimal"] };
    let speeds = side_by_side(5, || rig.speed(&contest, &[]), || bare::one_loop(BARE_GAMES));
    report_speeds("stones, solved afresh each game / bare loop", speeds);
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
    );
    let (games, moves) = rig.games_and_moves();
    println!("    moves per game: {:.2} in count, {their_length:.2} in nim", moves as f64 / games as f64);
}

pub fn python(rig: &Rig) {
    std::fs::write(rig.path("trivial.py"), "def choose(turn):\n    return 1\n").unwrap();
    let contest = Contest { game: "leapfrog", rounds: 10_000, bots: &["trivial.py"; 2] };
    let speeds = side_by_side(3, || rig.speed(&contest, &[]), || bare::lines(200_000, "pass"));
    report_speeds("two Python bots / bare exchange of lines", speeds);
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
    report_speeds("two cores / one", side_by_side(5, || on(2), || on(1)));
}

pub fn crowd(rig: &Rig) {
    let contest = Contest { game: "leapfrog", rounds: 10, bots: &["random"; 200] };
    let speeds = side_by_side(3, || rig.speed(&contest, &[]), || bare::lockstep(200_000));
    report_speeds("200 plugins, 10 rounds / bare lockstep of 20", speeds);
}
