//! The ways of playing faster change no result.

use crate::support::{Desk, repository};

/// It looks ahead, keeps a count for each game, and fails in mid-game now and then.
const BOT: &str = "\
import random, umatobi
turns = {}
def choose(turn):
    slot = turn.get('slot')
    turns[slot] = 1 if turn['new_game'] else turns[slot] + 1
    moves = list(umatobi.position(turn).legal_moves())
    assert moves == turn['legal'] and (turns[slot] < 3 or random.random() > 0.004)
    return moves[(turns[slot] + random.randrange(2)) % len(moves)]
";

#[test]
fn python_bots_play_the_same_games_in_lockstep() {
    let desk = Desk::new();
    let games = format!(
        "l = 'leapfrog:opening=3'\no = '{}:size=4,opening=1'",
        repository("games/othello.py").display()
    );
    let bots = "a = 'bot.py'\nb = 'bot.py'\nc = 'random'\nd = 'random'";
    desk.write("t.toml", format!("seed = 1\nrounds = 10\n[games]\n{games}\n[bots]\n{bots}"));
    desk.write("bot.py", BOT).ok("run t.toml --out alone");
    desk.write("bot.py", BOT.to_owned() + "LOCKSTEP = True").ok("run t.toml --out together");
    assert_eq!(desk.tables("together"), desk.tables("alone"));
    assert!(desk.read("alone/games.csv").contains("AssertionError"));
    assert!(
        desk.csv("together/bots.csv")
            .iter()
            .all(|bot| bot["reproducible"] == "true" && bot["retries"] == "0")
    );
}

#[test]
fn one_message_holds_many_games_only_for_a_bot_that_says_so() {
    let desk = Desk::new();
    let bot = "def choose(turn):\n    print('slot', turn.get('slot'))\n    return 1\n";
    for (flag, expected) in [("", "slot None"), ("LOCKSTEP = True", "slot 3")] {
        desk.write("bot.py", bot.to_owned() + flag)
            .duel("'bot.py'", 4, "")
            .ok("run t.toml --update --out out");
        assert!(desk.read(&format!("out/{}", desk.csv("out/bots.csv")[0]["log"])).contains(expected));
    }
}

#[test]
fn a_bot_whose_trial_was_too_slow_to_interleave_is_never_interleaved() {
    let desk = Desk::new();
    let bot = "import time
LOCKSTEP = True
is_warm = False
def choose(turn):
    global is_warm
    while not is_warm and time.process_time() < STARTED + 0.04:
        pass
    is_warm = True
    assert turn['slot'] == 0
    return 1
STARTED = time.process_time()";
    desk.write("bot.py", bot).duel("'bot.py'", 50, "[limits]\nmove_ms = 200").ok("run t.toml --jobs 1");
    assert_eq!(desk.csv("results/t/bots.csv")[0]["retries"], "0");
    assert!(desk.csv("results/t/games.csv").iter().all(|game| game["ending"] == "played"));
}

#[test]
fn a_bot_that_lockstep_confuses_is_told_so_and_the_starter_does_not_ask_for_it() {
    let desk = Desk::new();
    let bot = "LOCKSTEP = True
def choose(turn):
    global seat
    if turn['new_game']:
        seat = turn['seat']
    return min(1 + seat, len(turn['legal']))";
    desk.write("bot.py", bot).ok("check bot.py --game count:target=21 --rounds 1").prints("LOCKSTEP");
    desk.ok("new starter --lang python");
    assert!(!desk.read("starter/bot.py").contains("LOCKSTEP"));
}

#[test]
fn small_pairings_that_share_batches_give_the_same_bytes() {
    let desk = Desk::new();
    desk.write(
        "rare.c",
        "#include \"umatobi.h\"\nint choose(umatobi_turn *turn) { return umatobi_random_below(turn, 150) ? 1 : *(volatile int *)0; }\n\
         UMATOBI_EXPORT(choose, .lockstep = true)",
    );
    let bots: String =
        (0..20).map(|number| format!("b{number} = 'noisy-optimal:epsilon=0.{number}'\n")).collect();
    desk.write(
        "t.toml",
        format!("seed = 1\nrounds = 2\n[games]\nl = 'leapfrog:opening=2'\n[bots]\n{bots}b5c = 'rare.c'"),
    );
    desk.ok("run t.toml --out alone --batch 1 --jobs 1");
    desk.ok("run t.toml --out shared");
    assert_eq!(desk.tables("shared"), desk.tables("alone"));
    assert!(desk.read("alone/games.csv").contains("SIGSEGV"));
}

/// Plays count against greedy, and returns each game's ending and how often the bot was started.
fn endings_and_starts(choose: &str) -> (Vec<String>, usize) {
    let desk = Desk::new();
    desk.write(
        "bot.py",
        format!("print('started')\ncalls = 0\ndef choose(turn):\n    global calls\n    calls += 1\n{choose}"),
    );
    desk.duel("'bot.py'", 20, "").ok("run t.toml --out out --jobs 1");
    let log = desk.read(&format!("out/{}", desk.csv("out/bots.csv")[0]["log"]));
    let starts =
        log.split("--- ").filter(|entry| !entry.starts_with("trial") && entry.contains("started")).count();
    (desk.csv("out/games.csv").iter().map(|game| game["ending"].clone()).collect(), starts)
}

#[test]
fn a_bot_that_always_fails_alike_is_not_started_for_every_game() {
    for (choose, ending) in
        [("    return undefined", "crash"), ("    return None", "illegal"), ("    return 0", "illegal")]
    {
        let (endings, starts) = endings_and_starts(choose);
        assert_eq!(endings, [ending; 40]);
        assert!(starts < 12, "{starts}");
    }
}

#[test]
fn a_worker_that_has_failed_is_believed_in_nothing_else() {
    // A fresh worker always raises. One that is asked again would play, or would fail in another way.
    for later in ["1", "None"] {
        assert_eq!(
            endings_and_starts(&format!("    return {later} if calls > 1 else undefined")).0,
            ["crash"; 40]
        );
    }
}
