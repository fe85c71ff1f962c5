//! Does what `docs/writing-a-bot.md` says, from top to bottom.

use crate::support::{Desk, Ran};
use crate::{on_terminal, shell};

/// An `sh` block is run, and a `console` block is run on a terminal. A `text` block is part of
/// what the block before it printed. Any other names the file that it is saved as.
#[test]
fn the_tutorial_works() {
    let (desk, mut printed, mut ran) = (Desk::new(), String::new(), 0);
    for block in include_str!("../../docs/writing-a-bot.md").split("```").skip(1).step_by(2) {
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
    assert!(ran >= 10, "{ran}");
}
