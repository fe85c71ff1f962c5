//! Files that were cut, corrupted, edited or deleted.

use std::fs;

use crate::support::{Desk, Ran};
use crate::{tournament, with_reference};

const JOURNAL: &str = "copy/journal/000001.games";

/// A fresh copy of the reference folder, with its journal changed.
fn copy_with(desk: &Desk, change: impl FnOnce(&mut Vec<u8>)) {
    Ran::of(desk.tool("sh").args(["-c", "rm -rf copy && cp -R reference copy"])).exits(0);
    let mut journal = fs::read(desk.path(JOURNAL)).unwrap();
    change(&mut journal);
    desk.write(JOURNAL, journal);
}

/// The first chunk's header, the last byte, and seeded places between.
fn offsets(desk: &Desk) -> impl Iterator<Item = usize> + use<> {
    let (size, mut bits) = (desk.journal_size("reference") as usize, umatobi_sdk::testing::bits(6));
    (0..42).step_by(4).chain([size - 1]).chain((0..20).map(move |_| bits() as usize % size))
}

#[test]
fn a_journal_cut_anywhere() {
    let (desk, reference) = with_reference(&tournament(10));
    for offset in offsets(&desk) {
        copy_with(&desk, |journal| journal.truncate(offset));
        desk.ok("run t.toml --out copy").says("Playing");
        desk.assert_tables("copy", &reference);
    }
}

#[test]
fn a_journal_damaged_anywhere() {
    let (desk, reference) = with_reference(&tournament(10));
    for (turn, offset) in offsets(&desk).enumerate() {
        copy_with(&desk, |journal| match turn % 3 {
            0 => journal[offset] ^= 0x10,
            1 => journal[offset..].iter_mut().take(500).for_each(|byte| *byte = !*byte),
            _ => drop(journal.splice(offset..=offset, [!journal[offset]; 3])),
        });
        desk.ok("report copy").says("000001.games is damaged from byte").prints("partial");
        // The chunks on either side are kept.
        desk.ok("run t.toml --out copy").says("000001.games is damaged").says("Playing the missing");
        desk.assert_tables("copy", &reference);
        assert!(!desk.ok("report copy").err.contains("damaged"));
    }
}

#[test]
fn a_journal_that_holds_games_twice_counts_them_once() {
    let (desk, reference) = with_reference(&tournament(10));
    desk.ok("run t.toml --out shorter --rounds 3");
    copy_with(&desk, |journal| {
        journal
            .extend([journal.clone(), fs::read(desk.path("shorter/journal/000001.games")).unwrap()].concat())
    });
    desk.ok("report copy");
    desk.assert_tables("copy", &reference);
}

#[test]
fn report_restores_tables_that_were_edited_or_deleted() {
    let (desk, reference) = with_reference(&tournament(5));
    desk.write("reference/games.csv", reference[0].replacen(",first,played", ",second,played", 1));
    desk.write(
        "reference/standings.csv",
        format!("\u{feff}{}", reference[2].replace(',', ";").replace('\n', "\r\n")),
    );
    fs::remove_file(desk.path("reference/deals.csv")).unwrap();
    let ran = desk.run("replay reference --all").exits(1);
    let named: Vec<&str> = ran
        .out
        .lines()
        .filter_map(|line| line.split_once(" no longer matches the journal"))
        .map(|(name, _)| name)
        .collect();
    assert_eq!(named, ["games.csv", "deals.csv", "standings.csv"]);

    desk.ok("report reference");
    desk.assert_tables("reference", &reference);
    desk.ok("replay reference --all");
}

#[test]
fn run_restores_a_bots_copy() {
    let desk = Desk::new();
    desk.write("bot.py", "def choose(turn):\n    return 1").duel("'bot.py'", 2, "").ok("run t.toml");
    desk.write(
        &format!("results/t/{}/bot.py", desk.csv("results/t/bots.csv")[0]["copy"]),
        "def choose(turn):\n    return 2",
    );
    desk.run("replay results/t --all").exits(2).says("the copy of `bad` under bots/ is missing or changed");
    desk.ok("run t.toml").says("Nothing to play");
    desk.ok("replay results/t --all");
}
