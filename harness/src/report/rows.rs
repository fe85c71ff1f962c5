//! The rows of `games.csv` and `deals.csv`. There are millions, so whatever needs quoting goes
//! through the CSV writer once, and only numbers are added for each row.

use std::sync::OnceLock;

use umatobi_sdk::Move;

use super::csv::Csv;
use crate::games::{Deal, Record, Spec, winner_name, write_numbers};
use crate::text::{inert, printable};
use crate::tournament::GameSetup;

pub const GAME_COLUMNS: &str =
    "id,game,round,first,second,winner,ending,first_score,second_score,moves,detail\n";
pub const DEAL_COLUMNS: &str = "game,round,spec,opening\n";

/// The start of a row, already quoted, and cut at each place where the round goes. `HOLE` marks
/// those places, which is safe as no name holds a control character.
struct Template<const PARTS: usize>([Vec<u8>; PARTS]);

const HOLE: &str = "\u{1}";

impl<const PARTS: usize> Template<PARTS> {
    fn new(cells: &[&str]) -> Self {
        let row = Csv::new(cells.iter().chain(&[HOLE])).into_bytes();
        let mut parts = row.split(|byte| HOLE.as_bytes().contains(byte));
        Template(std::array::from_fn(|_| parts.next().unwrap_or_default().to_vec()))
    }

    /// Fills every hole with the round. The row ends after a comma.
    #[inline]
    fn write(&self, row: &mut Vec<u8>, round: u32) {
        let mut digits = itoa::Buffer::new();
        let round = digits.format(round).as_bytes();
        row.extend_from_slice(&self.0[0]);
        for part in &self.0[1..] {
            row.extend_from_slice(round);
            row.extend_from_slice(part);
        }
    }
}

/// Writes the games of two bots in one seating.
pub struct GameRows {
    start: Template<3>,
    opening: u32,
}

impl GameRows {
    pub fn new(GameSetup { label, spec, .. }: &GameSetup, [first, second]: [&str; 2]) -> GameRows {
        let start = Template::new(&[&format!("{label}/{HOLE}/{first}/{second}"), label, HOLE, first, second]);
        GameRows { start, opening: spec.opening }
    }

    #[inline]
    pub fn write(&self, row: &mut Vec<u8>, round: u32, record: Record, scores: Option<[i32; 2]>) {
        self.start.write(row, round);
        for cell in [winner_name(record.outcome), record.ending.name()] {
            row.extend_from_slice(cell.as_bytes());
            row.push(b',');
        }
        match scores {
            Some(scores) => write_numbers(row, scores, b','),
            None => row.push(b','),
        }
        row.push(b',');
        write_moves(row, record.moves, record.split_names(self.opening).1);
        row.push(b',');
        match record.detail {
            "" => row.push(b'\n'),
            detail => row.extend(Csv::new([&*inert(&printable(detail))]).into_bytes()),
        }
    }
}

/// Writes moves by their names where they have any, and else by their numbers.
#[inline]
fn write_moves(row: &mut Vec<u8>, moves: &[Move], names: &str) {
    if !names.is_empty() {
        return write_names(row, names);
    }
    // Most games have only moves of one digit, which are much quicker to write.
    if !moves.is_empty() && moves.iter().fold(0, |most, &choice| choice.max(most)) < 10 {
        let start = row.len();
        row.resize(start + 2 * moves.len() - 1, b' ');
        row[start..]
            .iter_mut()
            .step_by(2)
            .zip(moves)
            .for_each(|(digit, &choice)| *digit = b'0' + choice as u8);
    } else {
        write_numbers(row, moves.iter().copied(), b' ');
    }
}

/// A name may hold a comma or a quote. A journal from someone else may hold anything.
fn write_names(row: &mut Vec<u8>, names: &str) {
    if names.bytes().fold(true, |is_plain, byte| is_plain & (byte.is_ascii_alphanumeric() | (byte == b' '))) {
        return row.extend_from_slice(names.as_bytes());
    }
    row.extend(Csv::new([&*inert(&printable(names))]).into_bytes());
    row.pop();
}

/// Writes the deals of one label.
pub struct DealRows<'a> {
    start: Template<2>,
    spec: &'a Spec,
    /// The spec's cell, if it is the same in every round.
    fixed: OnceLock<Vec<u8>>,
}

impl<'a> DealRows<'a> {
    pub fn new(label: &str, spec: &'a Spec) -> Self {
        DealRows { start: Template::new(&[label, HOLE]), spec, fixed: OnceLock::new() }
    }

    #[inline]
    pub fn write(&self, row: &mut Vec<u8>, round: u32, deal: &Deal, opening_names: &str) {
        self.start.write(row, round);
        row.push(b'"');
        if self.spec.is_dealt() || self.spec.course_game().is_some() {
            self.spec.write_dealt(deal, row);
        } else {
            row.extend_from_slice(self.fixed.get_or_init(|| {
                let mut cell = Vec::new();
                self.spec.write_dealt(deal, &mut cell);
                cell
            }));
        }
        row.extend(b"\",");
        write_moves(row, &deal.opening, opening_names);
        row.push(b'\n');
    }
}
