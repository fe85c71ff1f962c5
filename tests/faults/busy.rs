//! A busy machine never makes a bot that stops by the wall clock play worse.

use std::process::Command;

use crate::support::processes::{Started, on_one_core};
use crate::support::{Desk, Ran};

/// It needs 15 ms of work to find a move that wins count, and allows itself 32 ms by `CLOCK`.
const SEARCH: &str = "import time
def choose(turn):
    deadline, begun = CLOCK() + 0.032, time.process_time()
    while CLOCK() < deadline:
        if time.process_time() - begun > 0.015:
            return (9 - turn['position']['said']) % 4 or 1
    return 1
";

/// Plays one game on a core that three other programs want too.
fn play_among_others(clock: &str) -> Ran {
    let desk = Desk::new();
    desk.write("bot.py", SEARCH.replace("CLOCK", clock));
    let mut spin = on_one_core(Command::new("sh"));
    spin.args(["-c", "ulimit -t 60; while :; do :; done"]);
    let _others = [(); 3].map(|()| Started::new(&mut spin));
    Ran::of(&mut on_one_core(desk.command("match count bot.py dp-optimal --seed 1 --move-ms 100 --csv")))
}

#[test]
fn a_bot_that_goes_by_the_wall_clock_is_not_scored_while_it_is_starved() {
    let ran = play_among_others("time.time").exits(3).says("Playing the game again").says("too busy");
    assert_eq!(ran.out, "");
}

#[test]
fn a_bot_that_goes_by_its_processor_time_plays_on() {
    assert_eq!(play_among_others("time.process_time").exits(0).csv()[0]["winner"], "first");
}

#[test]
fn a_bot_gets_no_second_try_by_sleeping_or_by_crowding_its_own_core() {
    let desk = Desk::new();
    let source = r#"#include <pthread.h>
        #include <time.h>
        #include <unistd.h>
        #include "umatobi.h"
        static double deadline;
        static double now(void) {
            struct timespec time;
            clock_gettime(CLOCK_MONOTONIC, &time);
            return time.tv_sec + time.tv_nsec / 1e9;
        }
        static void *spin(void *unused) { while (now() < deadline) {} return unused; }
        int choose(umatobi_turn *turn) {
            pthread_t threads[100];
            usleep(100000);
            deadline = now() + 0.3;
            for (int at = 0; at < 100; at++) pthread_create(&threads[at], NULL, spin, NULL);
            for (int at = 0; at < 100; at++) pthread_join(threads[at], NULL);
            return 1;
        }
        UMATOBI_EXPORT(choose)"#;
    let command = desk.write("crowd.c", source).command("match count:target=4 crowd.c greedy --seed 1");
    let ran = Ran::of(&mut on_one_core(command)).exits(0);
    assert!(!ran.err.contains("again"), "{}", ran.err);
}
