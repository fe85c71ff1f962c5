//! What bots print, and what they used.

use crate::support::Desk;
use crate::support::unruly::FORMS;

fn log_of_first_bot(desk: &Desk) -> String {
    desk.read(&format!("results/t/{}", desk.csv("results/t/bots.csv")[0]["log"]))
}

#[test]
fn output_is_labelled_by_game_and_stays_text() {
    for form in FORMS {
        let desk = Desk::new();
        desk.duel(&desk.unruly(form, "chatty"), 2, "").ok("run t.toml");
        let log = log_of_first_bot(&desk);
        assert!(log.contains("--- g/2/greedy/bad, move 4\nturn 2 \\u{1b}[31m\n"), "{log}");

        let bot = desk.csv("results/t/bots.csv").remove(0);
        let [mean, worst, peak] =
            ["mean_ms", "worst_ms", "peak_mb"].map(|column| bot[column].parse::<f64>().unwrap());
        assert!(0.0 < mean && mean <= worst && peak > 0.0 && bot["hash"].len() == 64, "{bot:?}");
    }
}

#[test]
fn a_flood_plays_on_within_little_memory() {
    for form in FORMS {
        let desk = Desk::new();
        desk.duel(&desk.unruly(form, "flood"), 1, "[limits]\nmove_ms = 20000").ok("run t.toml");
        let log = log_of_first_bot(&desk);
        assert!(log.len() <= 1 << 20 && log.contains("bytes are left out here"), "{}", log.len());

        // The harness could not hold the 100 MB under this limit.
        let replay = desk.command("replay results/t g/1/greedy/bad --csv");
        let mut replay =
            crate::support::processes::limited(replay, rustix::process::Resource::Data, 48 << 20);
        assert_eq!(crate::support::Ran::of(&mut replay).exits(0).csv()[0]["ending"], "played");
    }
}

#[test]
fn a_full_log_keeps_room_for_forfeits() {
    let desk = Desk::new();
    desk.write("loud.py", "def choose(turn):\n    print('x' * 100_000)\n    return 1 + 8 * turn['seat']");
    desk.duel("'loud.py'", 8, "").ok("run t.toml");
    let log = log_of_first_bot(&desk);
    let after_the_cut = log.split_once("The log is cut here").unwrap().1;
    assert!(log.len() <= 1 << 20);
    assert!(
        after_the_cut.contains("--- FORFEIT in g/8/greedy/bad, move 2\nillegal: played 9"),
        "{after_the_cut}"
    );
    assert!(after_the_cut.contains("ms of processor time"));
}

#[test]
fn what_a_bot_prints_when_it_is_told_to_quit_is_logged() {
    let desk = Desk::new();
    desk.write("bot.py", "import atexit\natexit.register(print, 'summary')\ndef choose(turn):\n    return 1");
    desk.duel("'bot.py'", 2, "").ok("run t.toml");
    let log = &desk.csv("results/t/bots.csv")[0]["log"];
    assert!(desk.read(&format!("results/t/{log}")).contains("--- g, quitting\nsummary\n"));
    desk.ok("match count bot.py greedy").prints("A bot, quitting:\n      │ summary\n");
}

#[test]
fn a_bot_that_never_quits_is_ended() {
    let desk = Desk::new();
    let bot = "import atexit, time\natexit.register(time.sleep, 1000)\ndef choose(turn):\n    return 1";
    desk.write("bot.py", bot).duel("'bot.py'", 2, "").ok("run t.toml");
    desk.assert_nothing_is_left();
}

#[test]
fn no_temporary_path_or_address_reaches_the_tables() {
    let desk = Desk::new();
    for (failure, detail) in [
        ("from umatobi import positon", "from 'umatobi' (umatobi/__init__.py)"),
        ("raise KeyError(object())", "<object object at 0x…>"),
        ("import os; raise KeyError(os.path.dirname(os.environ['TMPDIR']))", "'$TMPDIR/..'"),
    ] {
        let bot = format!("def choose(turn):\n    if turn['seat']:\n        {failure}\n    return 1");
        desk.write("bot.py", bot).duel("'bot.py'", 1, "").ok("run t.toml");
        let found = &desk.csv("results/t/games.csv")[1]["detail"];
        assert!(found.ends_with(detail), "{found}");
    }
}
