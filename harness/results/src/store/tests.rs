use std::fs;
use std::ops::Range;

use umatobi_game::{Ending, Record, Records};
use umatobi_sdk::Outcome;

use super::chunk::{HEADER, Key};
use super::{Journal, LockedFolder, Writer};

const KEY: Key = [1; 16];

/// Writes each run of games as a chunk, in a file of its own. A game's only move is its number.
fn write(folder: &LockedFolder, key: Key, runs: &[Range<u32>]) {
    let writer = Writer::new(&folder.journal()).unwrap();
    for run in runs {
        let mut records = Records::default();
        for number in run.clone() {
            records.push(Record::new(&[number], Outcome::Draw, Ending::Played));
        }
        writer.append(key, run.start, &records).unwrap();
    }
}

fn games(journal: &Journal) -> Vec<u32> {
    journal.records(KEY, 0..100).unwrap().iter().map(|record| record.moves[0]).collect()
}

#[test]
fn chunks_in_any_order_give_each_game_once() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = LockedFolder::new(scratch.path()).unwrap();
    write(&folder, KEY, &[8..10, 2..5, 3..4]);
    write(&folder, KEY, &[4..6, 8..10]);
    write(&folder, [2; 16], &[0..4, 4..20]);
    let journal = Journal::load(&folder.journal()).unwrap();
    assert_eq!(games(&journal), [2, 3, 4, 5, 8, 9]);
    assert_eq!(journal.covered(KEY, 3..9), [3..6, 8..9]);
    assert_eq!(journal.missing(KEY, 0..12), [0..2, 6..8, 10..12]);
}

#[test]
fn any_damaged_byte_loses_one_chunk_and_a_cut_is_no_damage() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = LockedFolder::new(scratch.path()).unwrap();
    write(&folder, KEY, &[0..2, 2..4, 4..6]);
    let file = scratch.path().join("journal/000001.games");
    let sound = fs::read(&file).unwrap();
    let chunk = sound.len() / 3;
    assert!(chunk > HEADER);
    for byte in chunk..2 * chunk {
        fs::write(&file, &sound[..byte]).unwrap();
        let cut = Journal::load(&folder.journal()).unwrap();
        assert_eq!((games(&cut), cut.damage().count()), (vec![0, 1], 0));

        let mut damaged = sound.clone();
        damaged[byte] ^= 0x10;
        fs::write(&file, damaged).unwrap();
        let journal = Journal::load(&folder.journal()).unwrap();
        assert_eq!((games(&journal), journal.damage().count()), (vec![0, 1, 4, 5], 1));
        let mended = journal.mend().unwrap();
        assert_eq!((games(&mended), mended.damage().count()), (vec![0, 1, 4, 5], 0));
    }
}
