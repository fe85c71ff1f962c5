//! Exact answers for a small game, and proofs in a large one.

use std::fs;

use crate::support::{Desk, Ran};
use crate::{AFTER, PILE, WINNER, desk, pile_with, tournament};

fn numbers(ran: &Ran, columns: &[&str]) -> Vec<f64> {
    columns.iter().map(|column| ran.csv()[0][*column].parse().unwrap()).collect()
}

fn odds(desk: &Desk, words: &str) -> Vec<f64> {
    numbers(&desk.ok(&format!("odds {words} --csv")), &["first_wins", "draw", "second_wins"])
}

#[track_caller]
fn assert_close(found: &[f64], expected: [f64; 3]) {
    assert!(
        found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-11),
        "{found:?}"
    );
}

/// The worth of each move, and the best one.
fn worths(desk: &Desk, words: &str) -> (String, String) {
    let rows = desk.ok(&format!("solve {words} --csv")).csv();
    let worths: Vec<_> = rows.iter().map(|row| row["worth"].as_str()).collect();
    (worths.join(" "), rows.iter().find(|row| row["best"] == "true").unwrap()["move"].clone())
}

#[test]
fn tic_tac_toe_has_the_published_counts_and_odds() {
    let desk = desk();
    desk.ok("game check games/tic-tac-toe.py")
        .prints("5,478 positions")
        .prints("255,168 possible games, the first player wins 131,184, loses 77,904 and draws 46,080");
    assert_close(
        &odds(&desk, "games/tic-tac-toe.py random random"),
        [737.0 / 1260.0, 8.0 / 63.0, 121.0 / 420.0],
    );
    assert_eq!(
        worths(&desk, "games/tic-tac-toe.py --after 1"),
        ("-1 -1 -1 0 -1 -1 -1 -1".into(), "5".into())
    );
}

/// The counts are John Tromp's.
fn assert_drawn_with(positions: &str, spec: &str) {
    desk()
        .ok(&format!("game check games/{spec}"))
        .prints(&format!("It has {positions} positions"))
        .prints("Perfect play ends in a draw");
}

#[test]
fn small_connect_four_has_the_published_positions() {
    assert_drawn_with("869", "connect-four.py:columns=3,rows=3");
    assert_drawn_with("161,029", "connect-four:columns=4,rows=4");
}

#[test]
#[ignore = "slow; run it with `-- --ignored at_full_size`"]
fn larger_connect_four_has_the_published_positions_at_full_size() {
    assert_drawn_with("161,029", "connect-four.py:columns=4,rows=4");
    assert_drawn_with("1,706,255", "connect-four:columns=4,rows=5");
    assert_drawn_with("3,945,711", "connect-four:columns=5,rows=4");
}

#[test]
fn played_results_agree_with_the_exact_odds_in_every_small_example() {
    const ROUNDS: u32 = 300;
    let desk = desk();
    let games = [
        "tic-tac-toe.py:opening=6",
        "kalah.py:pits=3,seeds=2",
        "othello.py:size=4,max_plies=11",
        "connect-four.py:columns=4,rows=3",
        "connect-four:columns=4,rows=4,opening=2",
    ];
    let agents = [("random", "random"), ("greedy", "greedy"), ("noisy", "noisy-optimal:epsilon=0.3")];
    let bots: String = agents.iter().map(|(name, agent)| format!("{name} = '{agent}'\n")).collect();
    for (out, game) in games.iter().enumerate() {
        desk.write("t.toml", tournament(ROUNDS, &format!("games/{game}"), &bots))
            .ok(&format!("run t.toml --out {out}"));
        let rows = desk.csv(&format!("{out}/games.csv"));
        for [first, second] in [[0, 1], [1, 2], [2, 0]].map(|pair| pair.map(|agent| agents[agent])) {
            let exact = odds(&desk, &format!("games/{game} {} {}", first.1, second.1));
            for (winner, chance) in ["first", "draw", "second"].into_iter().zip(exact) {
                let is_counted = |row: &&crate::support::Row| {
                    [&row["first"], &row["second"], &row["winner"]] == [first.0, second.0, winner]
                };
                let expected = chance * f64::from(ROUNDS);
                let miss = rows.iter().filter(is_counted).count() as f64 - expected;
                // With 45 counts, 3.5 standard deviations make an interval of 98% for all together.
                assert!(
                    miss.abs() <= 3.5 * (expected * (1.0 - chance)).sqrt() + 1e-6,
                    "{game} {first:?} {second:?} {winner}"
                );
            }
        }
    }
}

#[test]
fn dp_optimal_makes_no_mistake_even_with_extra_turns_and_openings() {
    let desk = desk();
    let bots = "perfect = 'dp-optimal'\nrandom = 'random'";
    desk.write("t.toml", tournament(50, "games/kalah.py:pits=3,seeds=2,opening=2", bots))
        .ok("run t.toml --out r");
    let accuracy = desk.column("r/standings.csv", "accuracy");
    assert!(accuracy[0] == "1.000000" && accuracy[1].starts_with("0."), "{accuracy:?}");
    desk.ok("replay r --all");
    desk.ok("check random --game games/tic-tac-toe.py").prints("noisy-optimal").prints("a mistake");
    desk.ok("noise games/tic-tac-toe.py --epsilon 0,0.5 --rounds 20 --seed 1").prints("never starts lost");
}

#[test]
fn the_fastest_win_and_the_slowest_loss_are_best_and_max_plies_counts() {
    let desk = desk();
    // Every move of the first player's wins, and every move of the second's loses.
    desk.write("pile.py", pile_with(&[(WINNER, "return None if self.coins else umatobi.FIRST")]));
    assert_eq!(worths(&desk, "pile.py:coins=5"), ("1 1".into(), "2".into()));
    assert_eq!(worths(&desk, "pile.py:coins=5 --after 2"), ("-1 -1".into(), "1".into()));
    assert_eq!(worths(&desk, "pile.py:coins=5,max_plies=3"), ("0 1".into(), "2".into()));
}

#[test]
fn positions_that_repeat_for_ever_are_draws() {
    let desk = desk();
    desk.write("pile.py", pile_with(&[("(1, 2)", "(0, 1, 2)")]));
    assert_eq!(worths(&desk, "pile.py:coins=3"), ("0 -1 -1".into(), "0".into()));
    assert_close(&odds(&desk, "pile.py:coins=3 dp-optimal dp-optimal"), [0.0, 1.0, 0.0]);
}

#[test]
fn a_game_that_only_max_plies_ends_is_solved() {
    let desk = desk();
    desk.write("pile.py", pile_with(&[(AFTER, "return Pile(self.coins + move, 1 - self.to_move)")]));
    desk.ok("game check pile.py:max_plies=4").prints("16 possible games");
}

#[test]
fn every_deal_of_a_dealt_game_is_solved() {
    let desk = desk();
    desk.write("pile.py", pile_with(&[("return cls(coins)", "return cls(1 + random.below(30))")]));
    desk.write("t.toml", tournament(20, "pile.py", "a = 'dp-optimal'\nb = 'dp-optimal'"))
        .ok("run t.toml --out r");
    for row in desk.csv("r/games.csv") {
        let coins: u32 = row["moves"].split(' ').map(|take| take.parse::<u32>().unwrap()).sum();
        assert_eq!(row["winner"] == "second", coins.is_multiple_of(3), "{row:?}");
    }
    desk.ok("replay r g/7/a/b").prints("With perfect play");
}

#[test]
fn a_game_is_solved_once_and_again_if_its_cache_is_damaged() {
    let desk = desk();
    desk.write("pile.py", PILE);
    let solve = || Ran::of(desk.command("solve pile.py").env("UMATOBI_CACHE", desk.path("cache"))).exits(0);
    let first = solve().says("Solving");
    assert_eq!(solve().err, "");
    let mut cached = fs::read_dir(desk.path("cache")).unwrap().map(|entry| entry.unwrap().path());
    let file = cached.find(|file| file.extension().unwrap() == "solution").unwrap();
    let whole = fs::read(&file).unwrap();
    let mut changed = whole.clone();
    changed[30] ^= 1;
    for damaged in [&changed, &whole[..whole.len() / 2], &[]] {
        fs::write(&file, damaged).unwrap();
        assert_eq!(solve().says("Solving").out, first.out);
    }
}

#[test]
fn a_large_game_is_refused_only_by_what_needs_its_solution() {
    let desk = desk();
    for command in [
        "solve GAME",
        "odds GAME random random",
        "noise GAME",
        "match GAME dp-optimal random",
        "compare noisy-optimal random --game GAME",
    ] {
        desk.run(&command.replace("GAME", "games/kalah.py"))
            .exits(2)
            .says("1,000,000 positions")
            .says("mcts:playouts=N");
    }
    desk.write("t.toml", tournament(1, "games/kalah.py", "a = 'random'\nb = 'greedy'\nc = 'dp-optimal'"));
    desk.ok("run t.toml --out r").says("`c` is left out of g: it needs a solved game");
    assert_eq!(desk.column("r/standings.csv", "accuracy"), [""; 4]);
    desk.ok("check random --game games/kalah.py --rounds 10").prints("lookahead:depth=").prints("a mistake");
}

#[test]
fn a_sample_rules_out_a_large_game_whose_last_positions_are_few() {
    let desk = desk();
    // Every game fills the same 30 cells. A full search would pass a million of its positions, and fail.
    let after = "assert next(made) < 200_000\n        return Pile(self.coins ^ 1 << move, 1 - self.to_move)";
    desk.write(
        "pile.py",
        pile_with(&[
            ("import umatobi", "import itertools, umatobi\nmade = itertools.count()"),
            ("return cls(coins)", "return cls(2**30 - 1)"),
            (crate::MOVES, "return [cell for cell in range(30) if self.coins >> cell & 1]"),
            (AFTER, after),
        ]),
    );
    desk.run("solve pile.py").exits(2).says("too large");
}

#[test]
fn a_fault_that_only_solving_meets_is_shown_with_its_moves() {
    let desk = desk();
    let after = "assert self.ones < 15\n        return Pile(self.coins - move, 1 - self.to_move, self.ones + 1 if move == 1 else 0)";
    desk.write(
        "pile.py",
        pile_with(&[("umatobi.FIRST", "umatobi.FIRST\n    ones: int = 0"), (AFTER, after)]),
    );
    desk.run("solve pile.py:coins=16")
        .exits(2)
        .says("AssertionError")
        .says(&format!("`{}`", ["1"; 15].join(" ")));
}

#[test]
fn a_thrown_away_win_is_proved_in_a_large_game() {
    let desk = desk();
    let script = |moves: &str| format!("def choose(turn):\n    return [{moves}][len(turn['history']) // 2]");
    // A has three in the first column, and looks away. Then B completes the second.
    desk.write("a.py", script("1, 1, 1, 7")).write("b.py", script("2, 2, 2, 2"));
    desk.ok("match games/connect-four a.py b.py")
        .prints("Mistake: it threw away a forced win in 1. Playing 1 wins");
}

/// The page's plies of each game: the lead after the move, whether it was a decision, and whether a mistake.
fn page_marks(page: &str) -> Vec<(Option<i64>, bool, bool)> {
    let json = page
        .split("id=\"data\"")
        .nth(1)
        .unwrap()
        .split_once('>')
        .unwrap()
        .1
        .split("</script>")
        .next()
        .unwrap();
    let data: serde_json::Value = serde_json::from_str(json).unwrap();
    let mut games = data["games"].as_array().unwrap().clone();
    games.sort_by_key(|game| (game["round"].as_u64(), game["bots"].to_string()));
    let plies = games.iter().flat_map(|game| game["plies"].as_array().unwrap());
    let mark = |ply: &serde_json::Value| {
        (ply["lead"].as_i64(), ply["decision"] == true, !ply["criticism"].is_null())
    };
    plies.map(|ply| mark(&data["plies"][ply.as_u64().unwrap() as usize])).collect()
}

#[test]
fn no_proved_mark_disagrees_with_the_full_solution() {
    let desk = desk();
    for (out, game) in
        ["kalah.py:pits=3,seeds=3", "connect-four.py:columns=4,rows=4,max_plies=13"].iter().enumerate()
    {
        // A field that remembers every move makes the same game too large to solve.
        let (file, settings) = game.split_once(':').unwrap();
        let name = if out == 0 { "Kalah" } else { "ConnectFour" };
        let forgetful = desk.read(&format!("games/{file}"));
        let remembering = format!(
            "{forgetful}\n@dataclass(frozen=True)\nclass Large({name}):\n    past: tuple = ()\n    \
             def after(self, move):\n        return Large(**vars(super().after(move)), past=(*self.past, move))\n"
        );
        let [solved, proved] = [("small", forgetful), ("large", remembering)].map(|(folder, source)| {
            desk.write(&format!("{folder}/{file}"), source);
            desk.write("t.toml", tournament(25, &format!("{folder}/{file}:{settings}"), crate::TWO_RANDOM));
            desk.ok(&format!("run t.toml --out {folder}-{out}"));
            page_marks(&desk.read(&format!("{folder}-{out}/report.html")))
        });
        assert_eq!(solved.len(), proved.len());
        assert!(solved.iter().all(|mark| mark.0.is_some()) && proved.iter().any(|mark| mark.0.is_none()));
        assert!(proved.iter().filter(|mark| mark.2).count() >= 10);
        for ((lead, _, is_mistake), (proved_lead, is_marked, is_proved_mistake)) in
            solved.into_iter().zip(proved)
        {
            assert!(proved_lead.is_none() || proved_lead == lead);
            assert!(!(is_marked || is_proved_mistake) || is_proved_mistake == is_mistake);
        }
    }
}

/// A pile game whose start is dealt. It has a few dozen positions, or with 12 piles far too many.
fn piles(count: u32) -> String {
    format!(
        "from dataclasses import dataclass
import umatobi
@dataclass(frozen=True)
class Piles(umatobi.Game):
    piles: tuple
    to_move: int = umatobi.FIRST
    @classmethod
    def start(cls, random): return cls(tuple(9 - random.below(2) for _ in range({count})))
    def legal_moves(self): return [pile for pile, left in enumerate(self.piles) if left]
    def after(self, move):
        return Piles(tuple(left - (pile == move) for pile, left in enumerate(self.piles)), 1 - self.to_move)
    def winner(self): return None if any(self.piles) else 1 - self.to_move
"
    )
}

#[test]
fn two_games_of_one_file_name_each_have_their_own_trial() {
    let desk = desk();
    desk.write("small/pile.py", piles(2)).write("large/pile.py", piles(12));
    let bots = "[bots]\ndp = 'dp-optimal'\nrandom = 'random'\nother = 'random'";
    for (a, b, statuses) in [("small", "large", ["ok", "left-out"]), ("large", "small", ["left-out", "ok"])] {
        desk.write("t.toml", format!("rounds = 1\n[games]\na = '{a}/pile.py'\nb = '{b}/pile.py'\n{bots}"));
        desk.ok(&format!("run t.toml -o {a}-first"));
        assert_eq!(desk.column(&format!("{a}-first/bots.csv"), "status")[..2], statuses);
    }
}

#[test]
fn an_update_past_the_budget_is_refused_and_changes_nothing() {
    let desk = desk();
    desk.write("pile.py", piles(2))
        .write("t.toml", tournament(2, "pile.py", "a = 'random'\nb = 'dp-optimal'"));
    desk.ok("run t.toml -o out");
    let before = desk.read("out/tournament.json");
    desk.run("run t.toml -o out --rounds 10001 --update").exits(2).says("needs a solved game");
    assert_eq!(desk.read("out/tournament.json"), before);
}

#[test]
fn a_spec_may_say_that_its_game_is_not_to_be_solved() {
    let desk = desk();
    desk.write("pile.py", PILE).ok("solve pile.py:solve=yes");
    desk.run("solve pile.py:solve=no").exits(2).says("solve=no");
    desk.run("solve pile.py:solve=never").exits(2).says("solve must be yes or no");
    desk.ok("game check pile.py --games 7").prints("7 random games");
}

/// The game counts its own calls, and fails once they are more than the first check's random games need.
#[test]
fn a_plainly_large_game_is_not_searched() {
    let desk = desk();
    let counted = "    def after(self, move):\n        assert next(CALLS) < 5000\n";
    let source = desk.read("games/othello.py");
    let after = source.lines().find(|line| line.contains("def after(")).unwrap();
    let source = source.replace(&format!("{after}\n"), counted) + "\nCALLS = iter(range(10**9))\n";
    desk.write("slow.py", source).run("solve slow.py:opening=2").exits(2).says("too large");
}
