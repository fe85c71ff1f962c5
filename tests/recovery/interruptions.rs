//! Signals at any moment.

use std::time::{Duration, Instant};

use rustix::process::Signal;

use crate::support::Desk;
use crate::support::processes::eventually;
use crate::support::unruly::{FORMS, Form};
use crate::{tournament, with_reference};

/// Calls `interrupt` with new results folders, and finishes each run, until `wanted` of the runs had
/// been stopped with some games played and some missing. A run may be over before its signal comes.
fn interrupt_and_resume(desk: &Desk, reference: &[String; 4], wanted: u32, mut interrupt: impl FnMut(u64)) {
    let mut resumed = 0;
    for folder in 0..100 {
        interrupt(folder);
        let ran = desk.ok(&format!("run t.toml --out {folder}"));
        desk.assert_tables(&folder.to_string(), reference);
        resumed += u32::from(ran.err.contains("Playing the missing"));
        if resumed == wanted {
            return;
        }
    }
    panic!("only {resumed} runs were resumed from the middle");
}

#[test]
fn kill_9_at_many_seeded_moments() {
    let (desk, reference) = with_reference(&tournament(3000));
    let started = Instant::now();
    desk.ok("run t.toml --out timed");
    // Only to spread the moments over a run, whatever this machine's speed.
    let whole = started.elapsed();

    let mut bits = umatobi_sdk::testing::bits(6);
    interrupt_and_resume(&desk, &reference, 3, |series| {
        let words = format!("run t.toml --out {series}");
        let moments = [
            Duration::from_micros(300 * series),
            whole.mul_f64(f64::from(bits() % 100) / 100.0),
            whole.mul_f64(f64::from(bits() % 100) / 200.0),
        ];
        for moment in moments {
            let run = desk.start(&words);
            std::thread::sleep(moment);
            run.stop(Signal::KILL);
            eventually("no bot survives", || desk.processes().is_empty());
        }
    });
}

#[test]
fn slow_bots_and_a_drawn_seed_lose_no_finished_game() {
    let desk = Desk::new();
    let bot = desk.unruly(Form::Program, "steady 10");
    desk.write(
        "t.toml",
        format!("rounds = 40\n[games]\ng = 'count:opening=1'\n[bots]\nslow = {bot}\nrandom = 'random'"),
    );
    let run = desk.start("run t.toml");
    eventually("games are in the journal", || desk.journal_size("results/t") > 0);
    let seed = run.stop(Signal::KILL).err.split("Drew the seed ").nth(1).unwrap()[..32].to_owned();

    desk.ok("report results/t").prints("These results are partial");
    assert!(desk.read("results/t/PARTIAL.txt").contains("of 80 games"));
    let kept = desk.csv("results/t/games.csv").len();
    desk.ok("run t.toml").says(&format!("Playing the missing {} of 80 games", 80 - kept));
    desk.ok(&format!("run t.toml --seed {seed} --out unbroken"));
    desk.assert_tables("results/t", &desk.tables("unbroken"));
}

#[test]
fn a_long_move_is_not_waited_for_and_is_scored_against_nobody() {
    for (form, signal) in FORMS
        .into_iter()
        .flat_map(|form| [Signal::INT, Signal::TERM, Signal::KILL].map(|signal| (form, signal)))
    {
        let desk = Desk::new();
        // It thinks for 20 seconds in the second seat, which the trial reaches first.
        let run =
            desk.duel(&desk.unruly(form, "babble"), 1, "[limits]\nmove_ms = 600000").start("run t.toml");
        eventually("the bot is thinking", || {
            let written = |id: &u32| {
                std::fs::read_to_string(format!("/proc/{id}/io"))
                    .ok()?
                    .lines()
                    .find_map(|line| line.strip_prefix("syscw: ")?.parse::<u32>().ok())
            };
            run.workers().iter().filter_map(written).any(|calls| calls > 1000)
        });
        let ran = run.stop(signal);
        if signal != Signal::KILL {
            ran.exits(130).says("run the same command again");
        }
        desk.assert_nothing_is_left();
        assert_eq!(desk.journal_size("results/t"), 0);
        assert!(!desk.path("results/t/tournament.json").exists(), "the move was waited for");
    }
}

#[test]
fn no_build_survives_kill_9() {
    let desk = Desk::new();
    desk.write("bot/Cargo.toml", "[package]\nname = 'bot'\nedition = '2024'").write("bot/src/lib.rs", "");
    desk.write("bot/build.rs", "fn main() { std::thread::sleep(std::time::Duration::from_secs(100)) }");
    let run = desk.duel("'bot'", 1, "").start("run t.toml");
    eventually("the script runs", || {
        desk.processes().iter().any(|process| process.contains("build-script-build"))
    });
    run.stop(Signal::KILL);
    desk.assert_nothing_is_left();
}

#[test]
fn a_batch_system_that_signals_every_process_costs_no_game() {
    let (desk, reference) = with_reference(&tournament(2000));
    let mut signalled = 0;
    interrupt_and_resume(&desk, &reference, 3, |folder| {
        let run = desk.start(&format!("run t.toml --batch 2 --out {folder}"));
        eventually("games are in the journal", || desk.journal_size(&folder.to_string()) > 0);
        for worker in run.workers() {
            crate::support::processes::signal(worker, Signal::TERM);
            signalled += 1;
        }
        std::thread::sleep(Duration::from_millis(30));
        run.stop(Signal::TERM);
    });
    assert!(signalled > 0, "no worker was found");
}

#[test]
fn a_bot_that_changes_during_the_run_plays_as_it_was() {
    let desk = Desk::new();
    // Its forfeits make for a fresh worker, and so a fresh load of the file, in every round.
    let original = "def choose(turn):\n    return 1 + 8 * turn['seat']";
    desk.write("bot.py", original).duel("'bot.py'", 30, "").ok("run t.toml --out reference");
    let run = desk.start("run t.toml");
    eventually("the copy is taken", || desk.path("results/t/tournament.json").exists());
    desk.write("bot.py", "def choose(turn):\n    return 2");
    run.wait().exits(0);
    desk.assert_tables("results/t", &desk.tables("reference"));
    desk.ok("replay results/t --all");
}
