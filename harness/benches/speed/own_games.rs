//! A custom game: playing it, searching it and solving it.

use std::fs;
use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::peers;
use crate::rig::{Contest, REPOSITORY, Rig, report, report_speeds, side_by_side};

pub const RANDOM: &str = "import random\ndef choose(turn):\n    return random.choice(turn['legal'])\n";

/// Builds the game and finds that it is too large to solve. Both are cached, and so not measured.
pub fn example(rig: &Rig, name: &str) -> String {
    let game = format!("{REPOSITORY}/games/{name}");
    rig.measure(rig.command(&["match", &game, "random", "random", "--csv"]));
    game
}

pub fn rust_game(rig: &Rig) {
    let contest = Contest { game: &example(rig, "connect-four"), rounds: 500_000, bots: &["random"; 2] };
    let speeds = side_by_side(3, || rig.speed(&contest, &[]), || peers::time("connect-four").per_second);
    report_speeds("Connect Four crate / OpenSpiel with C++ bots", speeds);

    let [small, large] =
        [100_000, 1_000_000].map(|rounds| rig.run(&Contest { rounds, ..contest }, &[]).peak_mb);
    let detail = format!("{large:.1} MB against {small:.1} MB");
    report("2 million games / 200,000: peak memory", large / small, "x", &detail);
}

pub fn python_game(rig: &Rig) {
    let contest = Contest { game: &example(rig, "connect-four.py"), rounds: 5000, bots: &["any.py"; 2] };
    for (flag, peer, name) in [
        ("", "petting-zoo", "PettingZoo"),
        ("LOCKSTEP = True", "petting-zoo", "PettingZoo, in lockstep"),
        ("LOCKSTEP = True", "kaggle", "kaggle, in lockstep"),
    ] {
        fs::write(rig.path("any.py"), RANDOM.to_owned() + flag).unwrap();
        let speeds = side_by_side(3, || rig.speed(&contest, &[]), || peers::time(peer).per_second);
        report_speeds(&format!("Python Connect Four and bots / {name}"), speeds);
    }
}

/// Games are counted, and not moves, as PettingZoo takes no step for a card that is dealt.
pub fn leduc(rig: &Rig) {
    fs::write(rig.path("any.py"), RANDOM).unwrap();
    let contest = Contest { game: &example(rig, "leduc.py"), rounds: 50_000, bots: &["any.py"; 2] };
    let peer = || {
        let peer = peers::time("leduc");
        peer.per_second / peer.moves_per_game
    };
    let (ours, theirs) = side_by_side(3, || 100_000.0 / rig.run(&contest, &[]).seconds, peer);
    report("Leduc poker / PettingZoo", ours / theirs, "x", &format!("{ours:.0} against {theirs:.0} games/s"));
}

pub fn mcts(rig: &Rig) {
    let contest =
        Contest { game: &example(rig, "connect-four"), rounds: 40, bots: &["mcts:playouts=2000"; 2] };
    let (ours, theirs) =
        side_by_side(3, || 2000.0 * rig.speed(&contest, &[]), || peers::time("mcts").per_second);
    let detail = format!("{ours:.0} against {theirs:.0} playouts/s");
    report("mcts on the crate / OpenSpiel's MCTSBot", ours / theirs, "x", &detail);
}

pub fn solving(rig: &Rig) {
    example(rig, "connect-four");
    example(rig, "pig:goal=2");
    let solve = |spec: &str| {
        let mut command = rig.command(&["solve", &format!("{REPOSITORY}/games/{spec}")]);
        let started = Instant::now();
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let mut peak = 0;
        while child.try_wait().unwrap().is_none() {
            peak = peak.max(resident_kb(&child.id().to_string()));
            std::thread::sleep(Duration::from_millis(20));
        }
        (child.wait().unwrap().code(), started.elapsed().as_secs_f64(), peak as f64 / 1024.0)
    };
    for (spec, status) in [
        ("connect-four:columns=5,rows=4", 0),
        ("connect-four.py:columns=4,rows=4", 0),
        ("othello.py", 2),
        ("pig", 0),
        // These two are too near the budget for a sample to rule them out.
        ("connect-four:columns=4,rows=6", 2),
        ("connect-four.py:columns=4,rows=5", 2),
    ] {
        let (code, seconds, peak_mb) = solve(spec);
        assert_eq!(code, Some(status), "{spec}");
        let work = format!("{} {spec}", if status == 0 { "solving" } else { "refusing" });
        report(&work, seconds, "s", "");
        report("    its processes together", peak_mb, "MB", "");
    }
}

/// The memory of a process and of all below it.
fn resident_kb(id: &str) -> u64 {
    let status = fs::read_to_string(format!("/proc/{id}/status")).unwrap_or_default();
    let own = status
        .lines()
        .find_map(|line| line.strip_prefix("VmRSS:")?.trim_end_matches("kB").trim().parse().ok());
    let threads = fs::read_dir(format!("/proc/{id}/task")).into_iter().flatten().flatten();
    let children: String = threads
        .map(|thread| fs::read_to_string(thread.path().join("children")).unwrap_or_default())
        .collect();
    own.unwrap_or(0) + children.split_whitespace().map(resident_kb).sum::<u64>()
}
