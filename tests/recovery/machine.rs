//! The machine fails, and no bot pays for it.

use rustix::process::{Resource, Signal};

use crate::support::processes::{eventually, limited, signal};
use crate::support::unruly::Form;
use crate::support::{Desk, Ran};
use crate::{tournament, with_reference};

#[test]
fn a_full_disk() {
    let (desk, reference) = with_reference(&tournament(2000));
    // Files may grow to these sizes: less than the manifest, than the journal, and than games.csv.
    for room in [100, 50_000, 1_000_000] {
        Ran::of(&mut limited(desk.command("run t.toml"), Resource::Fsize, room))
            .exits(3)
            .says("cannot write")
            .says("make room");
        assert_eq!(desk.journal_size("results/t") > 0, room > 100);
    }
    desk.ok("run t.toml").says("Nothing to play");
    desk.assert_tables("results/t", &reference);
}

#[test]
fn a_full_disk_under_standard_output() {
    let desk = Desk::new();
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    Ran::of(desk.command("match count greedy greedy").stdout(full)).exits(3).says("standard output");
}

#[test]
fn too_few_descriptors() {
    let bots: String = (0..12).map(|number| format!("r{number} = 'random'\n")).collect();
    let (desk, reference) = with_reference(&(tournament(3) + &bots));
    for most in [6, 9, 12, 15, 18, 21, 24] {
        let ran = Ran::of(&mut limited(desk.command("run t.toml --jobs 8"), Resource::Nofile, most));
        assert!(
            ran.status == Some(0) && most > 12
                || ran.status == Some(3) && ran.err.contains("Too many open files"),
            "{most}: {ran:?}"
        );
    }
    desk.ok("run t.toml");
    desk.assert_tables("results/t", &reference);

    Ran::of(&mut limited(desk.command("run t.toml --jobs 8 --out few"), Resource::Nofile, 48))
        .exits(0)
        .says("allows only 2 jobs");
    desk.assert_tables("few", &reference);
}

#[test]
fn a_failed_spawn() {
    let (desk, reference) = with_reference(&tournament(3));
    Ran::of(&mut limited(desk.as_ordinary_user("run t.toml"), Resource::Nproc, 1))
        .exits(3)
        .says("cannot start a process");
    Ran::of(&mut desk.as_ordinary_user("run t.toml")).exits(0);
    desk.assert_tables("results/t", &reference);
}

#[test]
fn workers_that_are_killed_now_and_then_are_replaced() {
    let (desk, reference) = with_reference(&tournament(3000));
    let mut run = desk.start("run t.toml --batch 3");
    let mut killed = 0;
    for _ in 0..4 {
        let size = desk.journal_size("results/t");
        eventually("it plays on", || desk.journal_size("results/t") > size || run.has_ended());
        killed += run.workers().into_iter().map(|id| signal(id, Signal::KILL)).count();
    }
    run.wait().exits(0);
    assert!(killed >= 4);
    desk.assert_tables("results/t", &reference);
}

#[test]
fn workers_that_keep_being_killed_end_the_run() {
    let desk = Desk::new();
    desk.duel(&desk.unruly(Form::Program, "steady 20"), 15, "").ok("run t.toml --out reference");
    let mut run = desk.start("run t.toml");
    eventually("the trial is over", || desk.path("results/t/PARTIAL.txt").exists());
    eventually("it gives up", || {
        run.workers().into_iter().for_each(|id| signal(id, Signal::KILL));
        run.has_ended()
    });
    run.wait().exits(3).says("killed");
    desk.ok("run t.toml");
    desk.assert_tables("results/t", &desk.tables("reference"));
}

#[test]
fn a_second_run_into_one_folder_is_refused_but_a_report_is_not() {
    let desk = Desk::new();
    let first = desk.write("t.toml", tournament(1_000_000)).start("run t.toml --batch 1 --jobs 1");
    eventually("games are in the journal", || desk.journal_size("results/t") > 0);
    desk.run("run t.toml").exits(2).says("another umatobi is running");
    desk.ok("report results/t").prints("These results are partial");
    first.stop(Signal::INT).exits(130);
}
