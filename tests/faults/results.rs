//! The call at the end of a game, for bots that ask for it.

use crate::support::{Desk, repository};

const PYTHON: &str = "\
import umatobi
def choose(turn):
    return turn['legal'][-1]
@umatobi.on_game_end
def hear(end):
    over = umatobi.position(end).is_over()
    print('heard', end['seat'], end['result'], len(end['history']), 'forfeit' if end['forfeit'] else 'over' if over else 'cut')
";

const COMMAND: &str = "\
import json, sys
for turn in map(json.loads, sys.stdin):
    if 'result' in turn:
        print('heard', turn['seat'], turn['result'], len(turn['history']), 'forfeit' if turn['forfeit'] else 'over', file=sys.stderr)
    print('ready results' if 'protocol' in turn else turn.get('legal', ['ok'])[-1], flush=True)
";

const C: &str = r#"
#include "umatobi.h"
int choose(umatobi_turn *turn) { return umatobi_move_count(&turn->position); }
void hear(umatobi_turn *last, int winner) {
    const char *result = winner == UMATOBI_DRAW ? "draw" : winner == last->seat ? "win" : "loss";
    bool is_over = umatobi_winner(&last->position) == winner;
    printf("heard %d %s %d %s\n", last->seat, result, last->history_length, is_over ? "over" : "forfeit");
}
UMATOBI_EXPORT(choose, .games = UMATOBI_STONES | UMATOBI_ANY_GAME, .lockstep = true, .on_game_end = hear)
"#;

const RUST: &str = r#"
use umatobi_sdk::*;
#[derive(Clone, Default)]
struct Bot;
impl<G: Game> Agent<G> for Bot {
    const ON_GAME_END: OnGameEnd<Self, G> = Some(|_, end| {
        let result = match end.outcome() {
            Outcome::Draw => "draw",
            Outcome::Win(seat) => if seat == end.seat() { "win" } else { "loss" },
        };
        assert_eq!(end.position().outcome(), Some(end.outcome()).filter(|_| !end.is_forfeit()));
        let how = if end.is_forfeit() { "forfeit" } else { "over" };
        println!("heard {} {result} {} {how}", end.seat().index(), end.history().len());
    });
    fn choose(&mut self, turn: &mut Turn<G>) -> Move {
        turn.position().move_count()
    }
}
export_agent!(Bot: Stones, AnyGame);
"#;

const JAVA: &str = r#"
public class Bot {
    public String choose(umatobi.Turn turn) { return turn.legal.get(turn.legal.size() - 1); }
    public void onGameEnd(umatobi.Turn end) {
        System.out.println("heard " + end.seat + " " + end.result + " " + end.history.size() + (end.forfeit ? " forfeit" : " over"));
    }
}
"#;

/// This opponent plays in lockstep, and forfeits some games in mid-play, which breaks batches off.
const SHAKY: &str = "\
import random
LOCKSTEP = True
def choose(turn):
    return None if len(turn['history']) > 1 and random.random() < 0.04 else random.choice(turn['legal'])
";

/// The bot in the folder `bot` hears of each of its games once, as `games.csv` has it.
fn assert_hears_every_result(desk: &Desk) {
    let kalah = repository("games/kalah.py");
    desk.write("shaky.py", SHAKY).write(
        "t.toml",
        format!(
            "seed = 2\nrounds = 12\ngauntlet = ['bot']\n[games]\ns = 'stones:balls=24'\nk = '{}:pits=2,seeds=3'\n\
             [bots]\nbot = 'bot'\nrandom = 'random'\nshaky = 'shaky.py'",
            kalah.display()
        ),
    );
    desk.ok("run t.toml --out out");
    let mut expected = Vec::new();
    for game in desk.csv("out/games.csv") {
        let seat = usize::from(game["second"] == "bot");
        let result =
            game.get(&game["winner"]).map_or("draw", |winner| if winner == "bot" { "win" } else { "loss" });
        let how = if game["ending"] == "played" { "over" } else { "forfeit" };
        expected.push(format!("heard {seat} {result} {} {how}", game["moves"].split(' ').count()));
    }
    let log = desk.read(&format!("out/{}", desk.csv("out/bots.csv")[0]["log"]));
    let in_play = log.split("--- ").filter(|entry| !entry.starts_with("trial"));
    let mut heard: Vec<&str> =
        in_play.flat_map(str::lines).filter(|line| line.starts_with("heard")).collect();
    heard.sort_unstable();
    expected.sort_unstable();
    assert!(expected.iter().any(|line| line.ends_with("forfeit")));
    assert_eq!(heard, expected);
}

#[test]
fn python_hears_one_game_at_a_time_and_in_lockstep() {
    for flag in ["", "LOCKSTEP = True"] {
        assert_hears_every_result(Desk::new().write("bot/bot.py", PYTHON.to_owned() + flag));
    }
}

#[test]
fn a_program_hears() {
    let desk = Desk::new();
    assert_hears_every_result(
        desk.write("bot/raw.py", COMMAND).write("bot/umatobi.toml", "command = ['python3', 'raw.py']"),
    );
}

#[test]
fn c_hears() {
    assert_hears_every_result(Desk::new().write("bot/bot.c", C));
}

#[test]
fn rust_hears() {
    assert_hears_every_result(Desk::new().write("bot/bot.rs", RUST));
}

#[test]
#[ignore = "needs a JDK; .ci/run runs it"]
fn java_hears() {
    assert_hears_every_result(Desk::new().write("bot/Bot.java", JAVA));
}

#[test]
fn a_failure_on_hearing_costs_no_game_and_is_shown() {
    let desk = Desk::new();
    desk.write("bot.py", PYTHON.replace("over =", "over = 1 / 0 +"));
    desk.ok("check bot.py --game count --rounds 1")
        .prints("costs no game: it raised ZeroDivisionError at bot.py:6");
    let game = desk.ok("match count bot.py greedy --csv").says("failed when it was told the result").csv();
    assert_eq!(game[0]["ending"], "played");
}

#[test]
fn a_function_that_is_only_named_so_is_not_called() {
    let desk = Desk::new();
    desk.write("bot.py", PYTHON.replace("@umatobi.on_game_end\ndef hear", "def on_game_end"));
    assert!(!desk.ok("match count bot.py greedy").out.contains("heard"));
    desk.write("bot.py", PYTHON)
        .ok("match count bot.py greedy")
        .prints("on hearing the result:\n      │ heard 0 win 4 over");
}
