//! Colour and completions.

use crate::on_terminal;
use crate::support::{Desk, Ran};

fn is_coloured(ran: &Ran) -> bool {
    // The progress bar moves the cursor on a terminal, which is no colour.
    let styles = |text: &str| {
        text.split("\x1b[")
            .skip(1)
            .any(|rest| rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').starts_with('m'))
    };
    styles(&ran.out) || styles(&ran.err)
}

#[test]
fn colour_is_for_terminals_and_yields_to_no_color() {
    let desk = Desk::new();
    for words in [
        "match count greedy dp-optimal",
        "check greedy --game count",
        "solve count",
        "solve count --after 9",
        "--help",
    ] {
        assert!(is_coloured(&Ran::of(&mut on_terminal(&desk, words, &[]))), "{words}");
        assert!(!is_coloured(&Ran::of(on_terminal(&desk, words, &[]).env("NO_COLOR", "1"))), "{words}");
        assert!(!is_coloured(&desk.run(words)), "{words}");
        assert!(is_coloured(&Ran::of(desk.command(words).env("CLICOLOR_FORCE", "1"))), "{words}");
    }
}

#[test]
fn csv_is_never_coloured() {
    let desk = Desk::new();
    for words in
        ["match count greedy greedy", "solve count", "odds count greedy random", "noise count --rounds 1"]
    {
        let ran = Ran::of(desk.command(&format!("{words} --csv")).env("CLICOLOR_FORCE", "1")).exits(0);
        assert!(!ran.out.contains('\x1b') && !ran.csv().is_empty(), "{words}");
    }
}

#[test]
fn completions_know_the_commands_and_their_flags() {
    let desk = Desk::new();
    for shell in ["bash", "zsh", "fish"] {
        desk.ok(&format!("completions {shell}")).prints("compare").prints("epsilon").prints("python");
    }
}
