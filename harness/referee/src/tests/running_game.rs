use umatobi_game::{GameNumber, Status};
use umatobi_sdk::Seat;

use crate::running_game::{GameOrder, RunningGame};

const FIRST: GameOrder = GameOrder { pair: 0, number: GameNumber(0) };

#[test]
fn a_new_worker_is_led_through_its_own_turns_however_they_were_spread() {
    let mut game = RunningGame::new(FIRST, 0);
    for side in [0, 0, 1, 0, 1, 1] {
        game.accept(side, 300, 300);
    }
    game.rewind(0);
    let theirs =
        Status { to_move: Seat::Second, move_count: 300, outcome: None, is_cut_off: false, is_chance: false };
    let mut turns = Vec::new();
    while game.awaits(0, theirs) {
        turns.push(game.turn_of(0));
        assert!(game.catch_up(0));
    }
    assert_eq!(turns, [0, 1, 3]);
    assert_eq!((game.turn_of(0), game.catch_up(0)), (6, false));
}

#[test]
fn a_new_worker_finds_the_bank_as_it_was_at_each_turn() {
    let [full, first, second] = [100, 30, 50].map(std::time::Duration::from_millis);
    let mut game = RunningGame::new(FIRST, 0);
    for (side, excess) in [(0, first), (1, full), (0, second)] {
        game.accept(side, 1, 3);
        game.draw_on_bank(excess);
    }
    game.rewind(0);
    for left in [full, full - first, full - first - second] {
        assert_eq!(game.bank(0, full), left);
        game.catch_up(0);
    }
    game.reuse(FIRST);
    assert_eq!(game.bank(0, full), full);
}
