//! How runs grow, and how long a person waits for an answer.

use std::os::unix::process::CommandExt;
use std::time::Instant;

use rustix::process::{Resource, Rlimit, setrlimit};
use umatobi_results::analysis::ratings::{Prior, Ratings};
use umatobi_results::analysis::score::PairScore;

use crate::rig::{Contest, Rig, report};
use crate::throughput::STANDARD;

/// The median of five.
fn seconds(rig: &Rig, words: &str) -> f64 {
    let words: Vec<&str> = words.split(' ').collect();
    let mut times = [(); 5].map(|()| rig.measure(rig.command(&words)).seconds);
    times.sort_by(f64::total_cmp);
    times[2]
}

pub fn throng(rig: &Rig) {
    rig.use_cores(2);
    let mut command = rig.prepare(&Contest { game: "count", rounds: 1, bots: &["random"; 2000] }, &[]);
    let usual = Rlimit { current: Some(1024), maximum: Some(1024) };
    // SAFETY: between fork and exec this makes one system call, and allocates nothing.
    unsafe { command.pre_exec(move || Ok(setrlimit(Resource::Nofile, usual)?)) };
    let run = rig.measure(command);
    let finished = rig.games_and_moves().0 as f64 / (2000.0 * 1999.0);
    let detail = format!("{:.0} s on two cores, {:.0} MB", run.seconds, run.peak_mb);
    report("2,000 plugins, 1,024 open files: games finished", finished, "x", &detail);
    rig.use_cores(1);
}

pub fn growth(rig: &Rig) {
    let mut small = [(); 3].map(|()| rig.run(&Contest { rounds: 500_000, ..STANDARD }, &[]));
    small.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    let (small, large) = (&small[1], rig.run(&Contest { rounds: 5_000_000, ..STANDARD }, &[]));
    let detail = format!("{:.2} s against {:.2} s", large.seconds, small.seconds);
    report("10 million games / 1 million: time", large.seconds / small.seconds, "x", &detail);
    let detail = format!("{:.1} MB against {:.1} MB", large.peak_mb, small.peak_mb);
    report("10 million games / 1 million: peak memory", large.peak_mb / small.peak_mb, "x", &detail);
    report("replay of one game in 10 million", seconds(rig, "replay out game/4999999/bot-1/bot-0"), "s", "");
}

pub fn answers(rig: &Rig) {
    let commands = [
        "match leapfrog dp-optimal noisy-optimal",
        "odds stones:balls=112 noisy-optimal dp-optimal",
        "noise leapfrog --seed 1",
    ];
    for words in commands {
        report(words, seconds(rig, words), "s", "");
    }
    for language in ["rust", "c", "python"] {
        let steps = [&["new", language, "--lang", language][..], &["check", language]];
        let took = steps.iter().map(|words| rig.measure(rig.command(words)).seconds).sum();
        report(&format!("new and the first check, in {language}"), took, "s", "");
    }

    let mut bits = umatobi_sdk::testing::bits(1);
    let pairs = (0..500).flat_map(|a| (0..a).map(move |b| [a, b]));
    let meeting = |bots: [usize; 2]| {
        let lead = (bots[0] - bots[1]) as u32 / 50;
        PairScore::new(bots, [bits() % 3, 0, bits() % 5, 0, bits() % 3 + lead], true)
    };
    let (meetings, started): (Vec<PairScore>, _) = (pairs.map(meeting).collect(), Instant::now());
    std::hint::black_box(Ratings::new(500, &meetings, Prior::Weak));
    report("ratings for 500 bots", started.elapsed().as_secs_f64(), "s", "");
}
