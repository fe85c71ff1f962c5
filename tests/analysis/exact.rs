//! `odds` and `solve`.

use crate::support::Desk;
use crate::{LOWEST, number, vectors};

#[test]
fn odds_gives_every_row_of_the_vectors() {
    let (desk, rows) = (Desk::new(), vectors("odds.csv"));
    assert_eq!(rows.len(), 102);
    for row in rows {
        let odds = desk.ok(&format!("odds {} {} {} --csv", row["game"], row["first"], row["second"])).csv();
        for column in ["first_wins", "draw", "second_wins"] {
            assert!((number(&odds[0], column) - number(&row, column)).abs() < 1e-9, "{row:?}: {odds:?}");
        }
    }
}

#[test]
fn odds_answers_the_headline_question_without_a_seed() {
    let desk = Desk::new();
    for (game, loss) in [("leapfrog", "61.258%"), ("count", "27.100%")] {
        assert_eq!(
            desk.ok(&format!("odds {game} noisy-optimal:epsilon=0.1 dp-optimal")).prints(loss).err,
            ""
        );
    }
}

#[test]
fn odds_averages_openings_unless_the_deal_is_fixed() {
    let desk = Desk::new();
    let first_wins = |game: &str| {
        number(&desk.ok(&format!("odds {game} dp-optimal dp-optimal --csv")).csv()[0], "first_wins")
    };
    // Of the three openings, only saying 1 keeps the first player's win.
    assert!((first_wins("count:opening=1") - 1.0 / 3.0).abs() < 1e-9);
    for game in (1..=6).map(|deal| format!("count:opening=1,deal={deal}")) {
        let winner = &desk.ok(&format!("match {game} dp-optimal dp-optimal --csv")).csv()[0]["winner"];
        assert_eq!(first_wins(&game), f64::from(winner == "first"), "{game}");
    }
    desk.ok("odds count:opening=1 random random").prints("averaged exactly");
}

#[test]
fn odds_solve_play_and_match_see_the_same_deal() {
    let desk = Desk::new();
    let deal = "stones:balls=12 --seed 5 --round 3";
    let solved = desk.ok(&format!("solve {deal}")).out;
    let row = solved.lines().skip_while(|line| *line != "The row:").nth(1).unwrap().trim();
    desk.ok(&format!("odds {deal} greedy random"))
        .prints(row)
        .prints("the one that --seed 5 --round 3 deals");
    desk.ok(&format!("odds {deal} greedy random --csv")).says(row);
    desk.ok(&format!("play {deal}")).prints(row);
    assert!(desk.ok(&format!("match {deal} greedy random")).out.replace(" |", "").contains(row));
    assert!(!desk.ok("solve stones:balls=12 --seed 5").out.contains(row));
    desk.ok("odds stones greedy random").says("--seed");
}

#[test]
fn odds_refuses_what_it_cannot_compute() {
    let desk = Desk::new();
    desk.write("mine.py", LOWEST);
    desk.run("odds stones:balls=10000 random random --seed 1").exits(2).says("the limit is 2000 million");
    desk.run("odds count mine.py random").exits(2).says("not a built-in agent").says("umatobi compare");
    desk.run("odds count gready random").exits(2).says("did you mean `greedy`?");
}

#[test]
fn solve_gives_the_worths_of_the_vectors() {
    let desk = Desk::new();
    for row in vectors("positions.csv") {
        let moves = desk.ok(&format!("solve {} --after '{}' --csv", row["game"], row["history"])).csv();
        let worths: Vec<&str> = moves.iter().map(|choice| &*choice["worth"]).collect();
        let best: Vec<_> =
            moves.iter().filter(|choice| choice["best"] == "true").map(|choice| &choice["move"]).collect();
        assert_eq!((worths.join(" "), best), (row["worths"].clone(), vec![&row["dp_optimal"]]), "{row:?}");
    }
}

#[test]
fn the_table_is_the_published_one() {
    let desk = Desk::new();
    let command = "solve stones:row=0/10/-1/0/0/1/-10/0/-1/0/10 --table";
    assert_eq!(desk.ok(&format!("{command} --csv")).csv(), vectors("stones-example.csv"));
    desk.ok(command).prints("p(n)  f[n,p(n)]").prints("\n11     6         10\n");
    let lost = desk.ok("solve count --table --csv").csv().into_iter().filter(|row| row["points"] == "-1");
    assert_eq!(lost.map(|row| number(&row, "left")).collect::<Vec<_>>(), [1.0, 5.0, 9.0]);
}

#[test]
fn the_perfect_line_ends_the_game_as_foretold() {
    let desk = Desk::new();
    let solved = desk.ok("solve leapfrog").prints("a win for A, after 21 moves:").out;
    let line = solved.split_once("21 moves:").unwrap().1;
    desk.ok(&format!("solve leapfrog --after '{line}'")).prints("The game is over: a win for A.");
    desk.run(&format!("solve leapfrog --after '{line} 1'")).exits(2).says("after the end of the game");
}

#[test]
fn solve_names_what_is_wrong() {
    let desk = Desk::new();
    desk.run("solve count --after '1, 4'")
        .exits(2)
        .says("move 2 of --after: `4` is not a legal move; they are 1 to 3");
    desk.run("solve count --after -1").exits(2).says("`-1` is not a legal move");
    desk.run("solve leapfrog --table").exits(2).says("drop --table");
}
