//! `play`, with the person's lines on standard input.

use std::fs::File;

use crate::ILLEGAL;
use crate::support::{Desk, Ran};

fn play(desk: &Desk, words: &str, typed: impl AsRef<[u8]>) -> Ran {
    desk.write("typed", typed);
    Ran::of(desk.command(&format!("play {words}")).stdin(File::open(desk.path("typed")).unwrap())).exits(0)
}

fn review(ran: &Ran) -> &str {
    ran.out.split_once("Review").unwrap().1
}

#[test]
fn a_whole_game_with_a_typo_a_hint_an_undo_and_a_review() {
    insta::assert_snapshot!(
        play(&Desk::new(), "count --seed 1", "9\nundo\nhint\n2\nundo\n1\nhelp\n1\n1\n1\n").out
    );
}

#[test]
fn a_person_can_win_from_either_seat() {
    let desk = Desk::new();
    play(&desk, "count", "1\n3\n3\n").prints("You (A) win.").prints("you: 0 mistakes in 3 decisions");
    play(&desk, "count --seat second --against greedy", "2\r\n1\r\n").prints("You (B) win.");
}

#[test]
fn any_rubbish_is_asked_again_and_the_end_of_input_quits() {
    let typed = [b"\x1b[2J\n\xff\n-1\n1.0\n\n".as_slice(), &[b'1'; 100_000], b"\n"].concat();
    let ran = play(&Desk::new(), "leapfrog", typed).prints("You left the game.");
    assert_eq!(ran.out.matches("is not a legal move").count(), 5);
    assert!(!ran.out.contains('\x1b') && !ran.out.contains("Review"));
}

#[test]
fn the_seed_that_is_shown_repeats_the_game_and_undo_draws_no_new_chances() {
    let desk = Desk::new();
    let game = "stones:balls=112,opening=1 --against random";
    let first = play(&desk, game, "1\n2\n3\n4\n");
    let seed = first.out.split_once("add --seed ").unwrap().1.lines().next().unwrap();
    let again = play(&desk, &format!("{game} --seed {seed}"), "1\n9\n9\nundo\nundo\n2\n3\n4\nquit\n");
    assert_eq!(review(&first), review(&again));
}

#[test]
fn the_classic_set_ups() {
    let desk = Desk::new();
    let start = |game: &str, seed: u32| {
        play(&desk, &format!("{game} --seed {seed}"), "").out.replace(&format!("--seed {seed}"), "")
    };
    let (fixed, dealt) = (start("saiou-2", 1), start("Saiou_3", 1));
    assert!(fixed.contains("stones:balls=112,max_take=10,deal=2") && fixed.contains("noisy-optimal is B"));
    assert!(fixed.contains("stand-ins") && dealt.contains("balls=112") && dealt.contains("dp-optimal is B"));
    assert_eq!(fixed, start("saiou-2", 2));
    assert_ne!(dealt, start("saiou-3", 2));
    desk.run("play saio-2").exits(2).says("did you mean `saiou-2`?");
    desk.run("play saiou-2:balls=5").exits(2).says("takes no settings");
}

#[test]
fn a_bot_that_fails_ends_the_game() {
    let desk = Desk::new();
    desk.write("illegal.py", ILLEGAL).write("empty.py", "");
    play(&desk, "count --against illegal.py", "1\n")
        .prints("The bot forfeits (illegal): played 99")
        .prints("win by forfeit");
    desk.run("play count --against empty.py").exits(2).says("has no function `choose`");
}

#[test]
fn a_piece_can_be_moved_by_the_name_that_the_drawing_gives_it() {
    let desk = Desk::new();
    let after = |moves: &str| desk.run(&format!("solve leapfrog --after '{moves}' --csv"));
    assert_eq!(after("A2 b3").exits(0).out, after("2 3").exits(0).out);
    after("B2").exits(2).says("is not a legal move");
}
