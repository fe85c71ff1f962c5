//! `lookahead` and `mcts`.

use crate::support::{Desk, Ran, repository};
use crate::{AFTER, desk, pile_with, tournament};

/// Plays these agents, weakest first. Each must finish above the one before it.
fn assert_rising(desk: &Desk, game: &str, rounds: u32, agents: &[&str]) {
    let bots: String =
        agents.iter().enumerate().map(|(number, agent)| format!("{number} = '{agent}'\n")).collect();
    desk.write("t.toml", tournament(rounds, game, &bots));
    let _ = std::fs::remove_dir_all(desk.path("r"));
    desk.ok("run t.toml --out r");
    let order: Vec<String> = (0..agents.len()).rev().map(|number| number.to_string()).collect();
    assert_eq!(
        desk.column("r/standings.csv", "bot")[..agents.len()],
        order,
        "{}",
        desk.read("r/standings.csv")
    );
}

#[test]
fn strength_rises_with_depth_and_playouts_in_connect_four() {
    let desk = desk();
    let game = "games/connect-four:opening=2";
    assert_rising(&desk, game, 30, &["random", "greedy", "lookahead:depth=2", "lookahead:depth=5"]);
    assert_rising(&desk, game, 20, &["random", "mcts:playouts=10", "mcts:playouts=60", "mcts:playouts=400"]);
}

#[test]
#[ignore = "slow; run it with `-- --ignored at_full_size`"]
fn strength_rises_with_depth_and_playouts_in_othello_at_full_size() {
    let desk = desk();
    let game = "games/othello.py:size=6,opening=4";
    assert_rising(&desk, game, 15, &["random", "greedy", "lookahead:depth=3"]);
    assert_rising(&desk, game, 6, &["random", "mcts:playouts=6", "mcts:playouts=40"]);
}

#[test]
fn they_play_the_same_games_with_any_number_of_jobs_and_any_time_limit() {
    let desk = desk();
    let file = "seed = 1\nrounds = 3\n[games]\nstones = 'stones:balls=20'\nleapfrog = 'leapfrog'\ncount = 'count'\n\
                kalah = 'games/kalah.py:pits=4,seeds=3'\nfour = 'games/connect-four'\n\
                [bots]\ndeep = 'lookahead:depth=3'\ntree = 'mcts:playouts=20'\ngreedy = 'greedy'\n";
    desk.write("t.toml", file).ok("run t.toml --out one --jobs 1");
    assert!(desk.column("one/games.csv", "ending").iter().all(|ending| ending == "played"));
    desk.ok("run t.toml --out four --jobs 4 --batch 2");
    assert!(desk.tables("one") == desk.tables("four"));
    desk.ok("replay one --all");
    let play = |flags| {
        desk.ok(&format!("match games/connect-four mcts:playouts=5000 greedy --seed 1 --csv {flags}")).out
    };
    assert_eq!(play("--move-ms 1"), play(""));
}

#[test]
fn a_full_search_is_perfect_with_extra_turns_and_max_plies() {
    let desk = desk();
    let extra_turn =
        "return Pile(self.coins - move, self.to_move if move == 2 and self.coins > 2 else 1 - self.to_move)";
    desk.write("pile.py", pile_with(&[(AFTER, extra_turn)]));
    let bots = "deep = 'lookahead:depth=20'\ntree = 'mcts:playouts=3000'\nrandom = 'random'";
    for (out, game) in ["pile.py:coins=8,opening=1", "pile.py:coins=8,max_plies=5"].iter().enumerate() {
        desk.write("t.toml", tournament(5, game, bots)).ok(&format!("run t.toml --out {out}"));
        for row in desk.csv(&format!("{out}/standings.csv")) {
            assert_eq!(row["accuracy"] == "1.000000", row["bot"] != "random", "{game} {row:?}");
        }
    }
}

/// Each player takes 1, 2 or 3 points, once, and the lower score wins.
const GOLF: &str = "import dataclasses, umatobi
@dataclasses.dataclass(frozen=True)
class Golf(umatobi.Game):
    scores: tuple = (0, 0)
    to_move: int = 0
    def legal_moves(self): return [3, 1, 2]
    def after(self, move): return Golf((self.scores[0], move) if self.to_move else (move, 0), 1 - self.to_move)
    def winner(self):
        first, second = self.scores
        return None if not second else 2 if first == second else int(first > second)
";

const GOLF_IN_RUST: &str = "use umatobi_sdk::*;
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Golf([i32; 2]);
impl CustomGame for Golf {
    type Move = i32;
    const ABOUT: &str = \"\";
    fn start(_: &mut Random, _: &Settings) -> Result<Self, String> { Ok(Golf([0, 0])) }
    fn to_move(&self) -> Seat { Seat::BOTH[usize::from(self.0[0] > 0)] }
    fn legal_moves(&self) -> Vec<i32> { vec![3, 1, 2] }
    fn after(&self, take: i32) -> Self { Golf(if self.0[0] > 0 { [self.0[0], take] } else { [take, 0] }) }
    fn scores(&self) -> Option<[i32; 2]> { Some(self.0) }
    fn winner(&self) -> Option<Outcome> {
        let [first, second] = self.0;
        let winner = Outcome::Win(Seat::BOTH[usize::from(first > second)]);
        (second > 0).then_some(if first == second { Outcome::Draw } else { winner })
    }
}
export_game!(Golf);";

const TYPED_GOLFER: &str = "use {golf::Golf, umatobi_sdk::*};
#[derive(Clone, Default)]
struct Bot;
impl Agent<Typed<Golf>> for Bot {
    fn choose(&mut self, turn: &mut Turn<Typed<Golf>>) -> Move {
        (1..=3).max_by_key(|&choice| Game::after(turn.position(), choice).estimate() as i32).unwrap()
    }
}
export_agent!(Bot: Typed<Golf>);";

#[test]
fn the_default_estimate_follows_where_the_lower_score_wins() {
    let desk = desk();
    let bot = "import umatobi\ndef choose(turn):\n    \
               return max(turn['legal'], key=lambda move: umatobi.position(turn).after(move).estimate())";
    let package =
        |name| format!("[package]\nname = '{name}'\nedition = '2024'\n[dependencies]\numatobi-sdk = '*'\n");
    desk.write("golf.py", GOLF).write("bot.py", bot);
    desk.write("golf/Cargo.toml", package("golf")).write("golf/src/lib.rs", GOLF_IN_RUST);
    desk.write("typed/Cargo.toml", package("typed") + "golf.path = '../golf'")
        .write("typed/src/lib.rs", TYPED_GOLFER);
    let first_move = |game: &str, bot: &str| {
        desk.ok(&format!("match {game} {bot} random --seed 1 --csv")).csv()[0]["moves"][..1].to_owned()
    };
    for game in ["golf.py", "golf"] {
        for bot in ["greedy", "lookahead:depth=1", "bot.py"] {
            assert_eq!(first_move(game, bot), "1", "{game} {bot}");
        }
        // The odds come from the estimates in the solution.
        desk.ok(&format!("odds {game} greedy random")).prints("66.6");
    }
    assert_eq!(first_move("golf", "typed"), "1");
    let practice = "import umatobi; print(umatobi.practice('bot.py', game='golf.py').games[0].moves[:1])";
    Ran::of(desk.tool("python3").args(["-Bc", practice]).env("PYTHONPATH", repository("harness/sdk")))
        .prints("[1]");

    desk.write("high.py", GOLF.replace("first > second", "first < second"));
    assert_eq!(first_move("high.py", "greedy"), "3");
    desk.write("own.py", format!("{GOLF}    estimate = lambda self: self.scores[0] - self.scores[1]"));
    desk.run("game check own.py").exits(2).says("favours the loser");
}

#[test]
fn wrong_options_are_named_and_a_file_of_the_same_name_is_that_bot() {
    let desk = desk();
    for (agent, message) in [
        ("lookahead:depth=0", "depth must be a whole number from 1 to 100, not `0`"),
        ("mcts:playouts=1,000", "not `playouts=1,000`"),
        ("mcts:depth=2", "as in playouts=200"),
    ] {
        desk.run(&format!("match count {agent} random")).exits(2).says(message);
    }
    desk.run("odds count mcts random").exits(2).says("umatobi compare");
    desk.write("mcts/bot.py", "def choose(turn):\n    print('mine')\n    return 1");
    desk.ok("match count mcts random").prints("mine");
}
