//! Games that are played for payoffs.

use crate::{TWO_RANDOM, assert_example_refused, desk, figure, tournament};

const TIT_FOR_TAT: &str = "import umatobi
def choose(turn): return umatobi.position(turn).played[1 - turn['seat']][-1:] or 'C'";
const BOTS: &str = "tit = 'tit.py'\ntat = 'tit.py'\ndefector = 'defector.py'";

#[test]
fn the_dilemma_is_ranked_by_payoff_and_a_crash_gives_nobody_anything() {
    let desk = desk();
    desk.write("tit.py", TIT_FOR_TAT).write("defector.py", "def choose(turn): return 'D'");
    desk.write("t.toml", tournament(1, "games/prisoners-dilemma.py", BOTS))
        .ok("run t.toml --out r")
        .prints("mean payoff");
    let games = desk.csv("r/games.csv");
    let payoffs = |id: &str| {
        ["first_payoff", "second_payoff"]
            .map(|seat| &games.iter().find(|game| game["id"] == id).unwrap()[seat])
    };
    assert_eq!(payoffs("g/1/tit/defector"), ["199", "204"]);
    assert_eq!(payoffs("g/1/tit/tat"), ["600", "600"]);
    assert_eq!(["wins", "rank"].map(|column| figure(&desk, "defector", column)), [4.0, 3.0]);
    assert_eq!(figure(&desk, "tit", "payoff"), 399.5);

    let friend = "import umatobi\ndef choose(turn): return 'C' if len(umatobi.position(turn).played[0]) < 9 else 1 / 0";
    desk.write("friend.py", friend);
    desk.write(
        "t.toml",
        tournament(1, "games/prisoners-dilemma.py", &format!("{BOTS}\nfriend = 'friend.py'")),
    );
    desk.ok("run t.toml --out r --update");
    assert_eq!(["tit", "friend"].map(|bot| figure(&desk, bot, "payoff")), [399.5, 0.0]);
}

#[test]
fn other_tournaments_have_no_columns_for_payoffs() {
    let desk = desk();
    desk.write("t.toml", tournament(1, "games/pig.py:goal=10", TWO_RANDOM)).ok("run t.toml --out r");
    assert!(!desk.tables("r").concat().contains("payoff"));
}

#[test]
fn faulty_payoffs() {
    let pot = "pot = 2 if";
    assert_example_refused(
        "kuhn.py",
        &[
            (pot, "pot = 3 if", "def payoffs", "range"),
            (pot, "pot = float('nan') if", "def payoffs", "NaN"),
            ("payoff_range = (-2, 2)", "payoff_range = (2, -2)", "@dataclass", "the lower one first"),
        ],
    );
}
