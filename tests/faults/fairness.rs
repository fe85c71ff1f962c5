//! Nobody gains by misbehaving, and nobody else loses by it.

use std::os::unix::process::CommandExt;

use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

use crate::support::unruly::{FORMS, Form};
use crate::support::{Desk, Ran, Row};

fn is_forfeit(game: &&Row) -> bool {
    game["ending"] != "played"
}

#[test]
fn the_good_bots_games_are_the_same_among_all_the_bad_ones() {
    let desk = Desk::new();
    let good = "seed = 5\nrounds = 2\nlimits = { move_ms = 100, setup_ms = 300, memory_mb = 48 }\n\
                [games]\ng = 'count:target=13,opening=1'\n[bots]\ngood-1 = 'random'\ngood-2 = 'noisy-optimal'\ngood-3 = 'greedy'\n";
    let modes = "play|segfault|overflow|abort|suicide|terminate|exit|loop|sleep|stop|babble|hang-up|heap|shared|scratch|threads|\
                 fork|flood|rubbish|scribble|clock|grudge|ponder 0|hang-in-setup|crash-in-setup";
    let bad = modes
        .split('|')
        .flat_map(|mode| FORMS.map(|form| format!("'{form:?} {mode}' = {}\n", desk.unruly(form, mode))));
    desk.write("good.toml", good)
        .write("all.toml", format!("gauntlet = ['good-1', 'good-2']\n{good}{}", bad.collect::<String>()));
    desk.ok("run good.toml");
    desk.ok("run all.toml --jobs 4");

    let all = desk.csv("results/all/games.csv");
    let among_good: Vec<Row> = all
        .iter()
        .filter(|game| game["first"].starts_with("good") && game["second"].starts_with("good"))
        .cloned()
        .collect();
    assert_eq!(among_good, desk.csv("results/good/games.csv"));
    assert!(all.iter().filter(is_forfeit).count() > 100);
    assert!(all.iter().filter(is_forfeit).all(|game| game[&game["winner"]].starts_with("good")));
    desk.assert_nothing_is_left();
}

#[test]
fn half_the_allowance_never_forfeits_with_eight_jobs_on_two_cores() {
    let desk = Desk::new();
    let [plugin, program] = FORMS.map(|form| desk.unruly(form, "steady 40"));
    desk.write("t.toml", format!("rounds = 6\nlimits.move_ms = 80\n[games]\ng = 'count:target=8'\n[bots]\na = {plugin}\nb = {program}"));
    let (allowed, mut two) = (sched_getaffinity(None).unwrap(), CpuSet::new());
    (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)).take(2).for_each(|core| two.set(core));
    let mut command = desk.command("run t.toml --jobs 8");
    // SAFETY: between fork and exec this makes one system call, and allocates nothing.
    unsafe { command.pre_exec(move || Ok(sched_setaffinity(None, &two)?)) };
    Ran::of(&mut command).exits(0);

    let games = desk.csv("results/t/games.csv");
    assert_eq!((games.len(), games.iter().filter(is_forfeit).count()), (12, 0));
    for bot in desk.csv("results/t/bots.csv") {
        assert!(bot["worst_ms"].parse::<f64>().unwrap() >= 35.0, "it did use its time: {bot:?}");
    }
}

#[test]
fn thinking_on_the_opponents_turn_costs_the_opponent_nothing() {
    for form in FORMS {
        let desk = Desk::new();
        let slow = desk.unruly(form, "steady 50");
        desk.duel(&desk.unruly(form, "ponder 0"), 1, &format!("slow = {slow}\n[limits]\nmove_ms = 100"));
        let game = desk.ok("replay t.toml g/1/slow/bad --csv").csv().remove(0);
        assert_eq!(game["ending"], "played");

        // While it sleeps its thread works, and that is what its clock shows.
        desk.duel(&desk.unruly(form, "ponder 5000"), 1, "[limits]\nmove_ms = 100").ok("run t.toml");
        assert_eq!(desk.csv("results/t/games.csv")[1]["ending"], "timeout");
        assert!(desk.csv("results/t/bots.csv")[0]["worst_ms"].parse::<f64>().unwrap() > 100.0);
    }
}

#[test]
fn a_crash_does_not_take_a_move_back() {
    for form in FORMS {
        let desk = Desk::new();
        desk.duel(&desk.unruly(form, "regret"), 120, "").ok("run t.toml --jobs 1");
        let games = desk.csv("results/t/games.csv");
        let regretted: Vec<&Row> =
            games.iter().filter(|game| game["first"] == "bad" && game["moves"].starts_with('3')).collect();
        assert!(!regretted.is_empty(), "{form:?}");
        // The fresh worker would have opened with 1, and does not crash.
        assert!(
            regretted.iter().all(|game| game["moves"] == "3 3 1 2 1" && game["ending"] == "played"),
            "{regretted:?}"
        );
    }
}

#[test]
fn an_excess_that_is_noticed_late_is_forfeited_where_it_began() {
    let desk = Desk::new();
    // The step over the limit costs no time, so nothing is measured before the next turn's work.
    desk.write(
        "sly.py",
        "import os
def choose(turn):
    ply = len(turn['history'])
    if ply in (1, 3):
        with open(f\"{os.environ['TMPDIR']}/{ply}\", 'wb') as file:
            file.write(bytes((64 << 20) - (64 << 10) if ply == 1 else 128 << 10))
    if ply == 5:
        sum(range(10 ** 6))
    return 1",
    );
    desk.duel("'sly.py'", 3, "[limits]\nmove_ms = 20000").ok("run t.toml --jobs 1");
    for game in desk.csv("results/t/games.csv").iter().filter(|game| game["second"] == "bad") {
        assert_eq!([&game["ending"], &game["moves"]], ["memory", "3 1 3"]);
    }
}

#[test]
fn a_crash_does_not_buy_time() {
    for form in FORMS {
        let desk = Desk::new();
        // It would answer if it found the progress that it saved before crashing.
        desk.duel(&desk.unruly(form, "installments"), 3, "").ok("run t.toml --jobs 1");
        let endings: Vec<String> =
            desk.csv("results/t/games.csv").iter().map(|game| game["ending"].clone()).collect();
        assert_eq!(endings, ["played", "crash"].repeat(3));
    }
}

fn log_of_first_bot(desk: &Desk, results: &str) -> String {
    desk.read(&format!("{results}/{}", desk.csv(&format!("{results}/bots.csv"))[0]["log"]))
}

#[test]
fn a_failure_in_lockstep_costs_only_the_game_that_it_belongs_to() {
    let desk = Desk::new();
    let source = std::fs::read_to_string(crate::support::repository("tests/bots/unruly.c")).unwrap();
    let source = source.replace("% 16 == 0) abort();", r#"% 16 == 0) fputs("crashing\n", stderr), abort();"#);
    desk.write("lockstep.c", source.replace(".setup = setup", ".setup = setup, .lockstep = true"));
    desk.duel(&desk.unruly(Form::Plugin, "sometimes").replace("unruly.c", "lockstep.c"), 300, "");
    desk.ok("run t.toml --out wide");
    desk.ok("run t.toml --out narrow --batch 1");
    assert!(log_of_first_bot(&desk, "wide").contains(" at once\ncrashing"), "no batch of games failed");
    assert_eq!(desk.tables("wide"), desk.tables("narrow"));
    assert!((10..100).contains(&desk.csv("wide/games.csv").iter().filter(is_forfeit).count()));
}

#[test]
fn games_in_lockstep_do_not_share_one_limit() {
    // Once four games are open together, each takes a third of a limit at its second move.
    let bot = r#"#include <stdio.h>
        #include <time.h>
        #include "umatobi.h"
        typedef struct { int moves; char *held; } game;
        static int open_games;
        static void finish(void *state) { open_games--, free(((game *)state)->held); }
        static int choose(umatobi_turn *turn) {
            game *own = turn->state;
            open_games += turn->new_game;
            if (++own->moves == 2 && open_games >= 4) {
                fputs("four games are open\n", stderr);
                TAKE_A_THIRD;
            }
            return 1;
        }
        UMATOBI_EXPORT(choose, .lockstep = true, .state_size = sizeof(game), .finish = finish)"#;
    let of_the_time = "for (clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 10;) {}";
    let of_the_memory = "own->held = memset(malloc(16 << 20), 1, 16 << 20)";
    for take_a_third in [of_the_time, of_the_memory] {
        let desk = Desk::new();
        desk.write("heavy.c", bot.replace("TAKE_A_THIRD", take_a_third));
        desk.duel("'heavy.c'", 70, "[limits]\nmove_ms = 300\nmemory_mb = 48").ok("run t.toml --jobs 1");
        let log = log_of_first_bot(&desk, "results/t");
        assert!(log.contains(" at once\nfour games are open"), "no batch went past the limit");
        let games = desk.csv("results/t/games.csv");
        assert_eq!(games.len(), 140);
        assert_eq!(games.iter().filter(is_forfeit).count(), 0);
    }
}

#[test]
fn bots_that_are_not_reproducible_play_on_and_are_marked() {
    for (form, mode) in FORMS.into_iter().flat_map(|form| [(form, "clock"), (form, "grudge")]) {
        let desk = Desk::new();
        let bot = desk.unruly(form, mode);
        desk.write(
            "t.toml",
            format!("rounds = 4\n[games]\ng = 'count:target=99'\n[bots]\nbad = {bot}\ngreedy = 'greedy'"),
        );
        desk.ok("run t.toml --jobs 1").says("`bad` is not reproducible");
        let marks: Vec<String> =
            desk.csv("results/t/bots.csv").iter().map(|bot| bot["reproducible"].clone()).collect();
        assert_eq!(marks, ["false", "true"]);

        let logged = desk.csv("results/t/games.csv").remove(1);
        desk.run("replay results/t g/1/greedy/bad")
            .exits(1)
            .says("differs: the log has")
            .says("`bad` is not reproducible");
        assert_eq!(desk.ok("replay results/t g/1/greedy/bad --from-log --csv").csv(), [logged]);
    }
}

#[test]
fn the_estimate_names_the_slow_bot() {
    let desk = Desk::new();
    desk.duel(&desk.unruly(Form::Plugin, "steady 5"), 1_000_000, "random = 'random'");
    let run = desk.start("run t.toml");
    crate::support::processes::eventually("play has begun", || desk.path("results/t/PARTIAL.txt").exists());
    run.stop(rustix::process::Signal::INT)
        .says("Playing 6,000,000 games, which should take about")
        .says("Most of that is `bad`");
}
