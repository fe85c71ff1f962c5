//! Marks in `match` and `replay`, and accuracy and ratings in the standings.

use crate::number;
use crate::support::{Desk, Row};

fn standing(desk: &Desk, bot: &str) -> Row {
    desk.csv("out/standings.csv").into_iter().find(|row| row["bot"] == bot).unwrap()
}

#[test]
fn match_flags_a_mistake_with_the_best_move_and_its_cost() {
    let desk = Desk::new();
    let count = desk
        .ok("match count greedy dp-optimal")
        .prints("Mistake: it turns a win into a loss. Best was 1 (says 1).");
    assert_eq!(count.out.matches("Mistake").count(), 1);
    // Taking 2 is worth 9, and taking 6 is worth 10.
    desk.ok("match stones:row=0/10/-1/0/0/1/-10/0/-1/0/10 greedy dp-optimal")
        .prints("Mistake: it costs 1 point")
        .prints("Best was 6");
}

#[test]
fn accuracy_is_the_sum_of_what_replay_marks() {
    let desk = Desk::new();
    desk.write(
        "t.toml",
        "seed = 1\nrounds = 5\n[games]\ns = 'stones:opening=1'\n[bots]\na = 'random'\nb = 'dp-optimal'",
    );
    desk.ok("run t.toml --out out");
    let (mut marks, mut decisions) = (0.0, 0.0);
    for game in desk.csv("out/games.csv") {
        let shown = desk.ok(&format!("replay out {}", game["id"])).out;
        marks += shown.matches("Mistake:").count() as f64;
        let summary = shown.lines().find(|line| line.starts_with("a: ")).unwrap();
        decisions += summary.split(' ').nth(4).and_then(|word| word.parse().ok()).unwrap_or(0.0);
    }
    assert!(
        marks > 0.0 && (number(&standing(&desk, "a"), "accuracy") - (1.0 - marks / decisions)).abs() < 1e-6
    );
    assert_eq!(number(&standing(&desk, "b"), "accuracy"), 1.0);
}

#[test]
fn a_forfeit_is_a_mistake_and_no_decision_is_no_accuracy() {
    let desk = Desk::new();
    desk.write("illegal.py", "def choose(turn): return 1 if len(turn['history']) < 2 else 99");
    desk.write(
        "t.toml",
        "rounds = 2\n[games]\nforced = 'count:max_say=1'\n[bots]\na = 'illegal.py'\nb = 'greedy'",
    );
    desk.ok("run t.toml --out out").prints("the games alone do not fix this rating");
    let (loser, winner) = (standing(&desk, "a"), standing(&desk, "b"));
    assert_eq!((number(&loser, "accuracy"), &*winner["accuracy"]), (0.0, ""));
    assert_eq!([&loser["elo_flag"], &winner["elo_flag"]], ["lost-all", "won-all"]);
    assert!((1.0..2000.0).contains(&number(&winner, "elo")));
    assert_eq!(number(&winner, "elo"), -number(&loser, "elo"));
}

#[test]
fn ratings_hold_the_exact_lead_and_the_table_shows_who_is_too_close() {
    let desk = Desk::new();
    let head = "seed = 1\nrounds = 2000\n[games]\nc = 'count'\n[bots]\na = 'noisy-optimal'\nb = 'random'\n";
    desk.write("t.toml", head).write("twins.toml", format!("{head}c = 'random'"));
    assert!(!desk.ok("run t.toml --out out").out.contains('≈'));
    let odds =
        |players: &str, column| number(&desk.ok(&format!("odds count {players} --csv")).csv()[0], column);
    let score =
        (odds("noisy-optimal random", "first_wins") + odds("random noisy-optimal", "second_wins")) / 2.0;
    let (truth, rated) = (200.0 * (score / (1.0 - score)).log10(), standing(&desk, "a"));
    let (low, high) = (number(&rated, "elo_low"), number(&rated, "elo_high"));
    assert!(low < truth && truth < high && high - low < 30.0, "{truth}: {rated:?}");
    assert_eq!(rated["elo_flag"], "");

    let twins = desk.ok("run twins.toml --out twins").out;
    let close: Vec<&str> = twins.lines().filter(|line| line.ends_with("≈ next")).collect();
    assert!(close.len() == 1 && close[0].starts_with('2'), "{twins}");
}
