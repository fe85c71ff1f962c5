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

#[test]
fn a_bot_that_never_moves_is_left_out_and_one_that_sometimes_does_plays() {
    let desk = Desk::new();
    desk.write("raises.py", "def choose(turn): return undefined")
        .write("nothing.py", "def choose(turn): pass")
        .write("second.py", "def choose(turn): return 1 if turn['seat'] else undefined")
        .write(
            "t.toml",
            "rounds = 2\n[games]\ng = 'count'\n[bots]\n\
             a = 'raises.py'\nb = 'nothing.py'\nc = 'second.py'\nd = 'greedy'",
        );
    desk.ok("run t.toml --out out")
        .says("`a` is left out of g: it failed at its first move")
        .says("NameError");
    let statuses: Vec<_> = desk.csv("out/bots.csv").iter().map(|bot| bot["status"].clone()).collect();
    assert_eq!(statuses, ["left-out", "left-out", "ok", "ok"]);
    let endings: Vec<_> = desk.csv("out/games.csv").iter().map(|game| game["ending"].clone()).collect();
    assert_eq!(endings, ["crash", "played", "crash", "played"]);
}
