use std::time::Duration;

use crate::pace::{BatchTime, Pace, WIDEST};

const ALLOWANCE: Duration = Duration::from_secs(1);

/// Plays one batch of the pace's own width, in which every move takes this long.
fn play(pace: &mut Pace, per_move: Duration) -> usize {
    let games = pace.width();
    let slowest_reply = per_move * games as u32;
    pace.finished(games, BatchTime { slowest_reply, total: slowest_reply }, ALLOWANCE, false);
    pace.width()
}

#[test]
fn a_quick_bot_grows_fourfold_up_to_the_widest_batch() {
    let mut pace = Pace::default();
    let widths = [(); 6].map(|()| play(&mut pace, Duration::from_micros(1)));
    assert_eq!(widths, [4, 16, 64, 256, WIDEST, WIDEST]);
}

#[test]
fn a_batch_takes_at_most_an_eighth_of_the_allowance() {
    let mut pace = Pace::default();
    assert_eq!([(); 4].map(|()| play(&mut pace, Duration::from_millis(10))), [4, 12, 12, 12]);
    assert_eq!(play(&mut pace, Duration::from_millis(200)), 1);
}

#[test]
fn after_a_failure_it_shrinks_and_then_grows_slowly() {
    let mut pace = Pace::default();
    pace.failed(800);
    assert_eq!(pace.width(), 100);
    assert_eq!(play(&mut pace, Duration::from_micros(1)), 110);
}

#[test]
fn a_bot_that_cannot_interleave_stays_at_one_game() {
    let mut pace = Pace::default();
    pace.one_at_a_time();
    assert_eq!(play(&mut pace, Duration::from_micros(1)), 1);
}

#[test]
fn the_time_per_game_rises_at_once_and_falls_by_halves() {
    let mut pace = Pace::default();
    pace.one_at_a_time();
    let estimates = [1, 80, 1, 1].map(|ms| {
        play(&mut pace, Duration::from_millis(ms));
        pace.per_game().unwrap().as_millis()
    });
    assert_eq!(estimates, [1, 80, 40, 20]);
}
