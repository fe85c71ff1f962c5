//! Does what the manual's tutorials say, from top to bottom.

use crate::support::{Desk, Ran, repository};
use crate::{on_terminal, shell};

#[test]
fn the_tutorial_on_bots_works() {
    assert!(follow(include_str!("../../docs/student/README.md")) >= 10);
}

#[test]
fn the_tutorial_on_games_works() {
    assert!(follow(include_str!("../../docs/teacher/your-own-game.md")) >= 5);
}

#[test]
fn the_page_on_dice_and_cards_works() {
    assert_eq!(follow(include_str!("../../docs/teacher/dice-and-cards.md")), 2);
}

#[test]
fn the_sample_course_moves_unchanged() {
    assert!(follow(include_str!("../../docs/teacher/moving-a-course.md")) >= 4);
}

/// An `sh` block is run, and a `console` block is run on a terminal. A `text` block is part of
/// what the block before it printed. Any other names the file that it is saved as. Returns
/// the number of `sh` blocks.
fn follow(page: &str) -> usize {
    let (desk, mut printed, mut ran) = (Desk::new(), String::new(), 0);
    std::os::unix::fs::symlink(repository("tournaments"), desk.path("tournaments")).unwrap();
    for block in page.split("```").skip(1).step_by(2) {
        let (kind, body) = block.split_once('\n').unwrap();
        match kind {
            "sh" => {
                printed = shell(&desk, body).out;
                assert!(!printed.contains("forfeits ("), "{body}\n{printed}");
                ran += 1;
            }
            "console" => {
                let words = body.strip_prefix("$ umatobi ").unwrap();
                Ran::of(&mut on_terminal(&desk, words, &[])).exits(0).prints("leads:");
            }
            "text" => assert!(printed.contains(body), "no\n{body}\nin\n{printed}"),
            _ => {
                desk.write(kind.split_once(' ').expect("the block names its file").1, body);
            }
        }
    }
    ran
}
