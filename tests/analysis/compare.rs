//! `compare`. Its error rates are simulated beside the test itself, in `analysis::sequential`.

use crate::support::Desk;
use crate::{ILLEGAL, LOWEST};

#[test]
fn it_names_the_stronger_bot_whichever_is_given_first() {
    let desk = Desk::new();
    let game = "--game leapfrog:opening=7 --seed 1";
    desk.ok(&format!("compare dp-optimal noisy-optimal {game}"))
        .prints("dp-optimal is stronger than noisy-optimal.");
    desk.ok(&format!("compare noisy-optimal dp-optimal {game}"))
        .prints("noisy-optimal is weaker than dp-optimal.");
}

#[test]
fn it_ends_on_all_wins_all_draws_and_identical_bots() {
    let desk = Desk::new();
    desk.write("lowest.py", LOWEST);
    desk.ok("compare dp-optimal lowest.py --game count")
        .prints("In 9 rounds")
        .prints("won 18,")
        .prints("stronger")
        .prints("that one deal only");
    desk.ok("compare greedy random --game stones:row=0/0/0 --seed 1")
        .prints("won 0, drew 184")
        .prints("are even");
    desk.ok("compare lowest.py lowest.py --game stones --seed 1").prints("In 92 rounds").prints("are even");
    let by_chance =
        desk.ok("compare random random --game leapfrog --seed 1").prints("are even, to within 20 Elo");
    assert!(!by_chance.out.contains("one deal"));
}

#[test]
fn the_cap_and_the_error_rate_are_the_users() {
    let desk = Desk::new();
    desk.ok("compare random random --game count --seed 1 --max-rounds 30").prints("Undecided: 30 rounds");
    desk.ok("compare dp-optimal random --game stones --seed 1 --error-rate 0.01")
        .prints("at most 0.5% of the time");
    desk.run("compare greedy random --game count --error-rate 5").exits(2).says("from 0.002 to 0.5");
}

#[test]
fn it_stops_at_the_same_round_with_any_number_of_jobs() {
    let desk = Desk::new();
    let answer = |jobs| {
        desk.ok(&format!("compare noisy-optimal noisy-optimal:epsilon=0.11 --game stones --seed 3 -j {jobs}"))
            .out
    };
    assert_eq!(answer(1), answer(4));
}

#[test]
fn forfeits_are_laid_at_the_right_door() {
    let desk = Desk::new();
    desk.write("illegal.py", ILLEGAL).write("empty.py", "");
    desk.ok("compare greedy illegal.py --game count")
        .prints("illegal.py forfeited 18 games: played 99")
        .prints("umatobi check illegal.py --game count")
        .prints("greedy is stronger");
    desk.run("compare empty.py greedy --game count").exits(2).says("has no function `choose`");
}

#[test]
fn the_lead_in_elo_has_an_interval_that_holds_the_exact_one() {
    let desk = Desk::new();
    let words =
        "compare noisy-optimal:epsilon=0.05 noisy-optimal:epsilon=0.2 --game leapfrog:opening=7 --seed 1";
    let row = desk.ok(&format!("{words} --csv")).csv().remove(0);
    let wins = |players: &str, column: &str| {
        crate::number(&desk.ok(&format!("odds leapfrog:opening=7 {players} --csv")).csv()[0], column)
    };
    let score = f64::midpoint(
        wins("noisy-optimal:epsilon=0.05 noisy-optimal:epsilon=0.2", "first_wins"),
        wins("noisy-optimal:epsilon=0.2 noisy-optimal:epsilon=0.05", "second_wins"),
    );
    let [elo, low, high] = ["elo", "elo_low", "elo_high"].map(|column| crate::number(&row, column));
    assert!(0.0 < low && (low..high).contains(&(400.0 * (score / (1.0 - score)).log10())), "{row:?}");
    assert_eq!(row["verdict"], "stronger");
    desk.ok(words).prints(&format!("Elo difference: +{elo:.0} (95.0% interval: +{low:.0} to +{high:.0})"));
    desk.ok("compare dp-optimal greedy --game count:target=50")
        .prints("too large to measure")
        .prints("or more");
}
