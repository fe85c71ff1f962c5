//! The rows of `games.csv` and `deals.csv`. There are millions, so a cell that recurs is quoted only once.

use std::rc::Rc;

use umatobi_game::{Deal, GameSetup, Record, winner_name};
use umatobi_sdk::Move;
use umatobi_system::text::{inert, printable};

use super::csv::Csv;

pub fn game_columns(with_payoffs: bool) -> String {
    let payoffs = if with_payoffs { ",first_payoff,second_payoff" } else { "" };
    format!("id,game,round,first,second,winner,ending,first_score,second_score,moves,detail{payoffs}\n")
}

pub const DEAL_COLUMNS: &str = "game,round,spec,opening\n";

/// Writes the games of two bots in one seating.
pub struct GameRows {
    /// The first five cells, cut at the two places where the round goes.
    start: Vec<String>,
    opening: u32,
    with_payoffs: bool,
}

impl GameRows {
    pub fn new(
        GameSetup { label, game, .. }: &GameSetup,
        [first, second]: [&str; 2],
        with_payoffs: bool,
    ) -> GameRows {
        // No name holds a control character.
        const ROUND: &str = "\u{1}";
        let cells = [&format!("{label}/{ROUND}/{first}/{second}"), label, ROUND, first, second];
        let start = cells.map(|text| cell(text) + ",").concat();
        GameRows {
            start: start.split(ROUND).map(str::to_owned).collect(),
            opening: game.opening,
            with_payoffs,
        }
    }

    pub fn write(&self, row: &mut Vec<u8>, round: u32, record: Record, scores: Option<[i32; 2]>) {
        let mut digits = itoa::Buffer::new();
        let round = digits.format(round);
        let [winner, ending] = [winner_name(record.outcome), record.ending.name()];
        for part in [&self.start[0], round, &self.start[1], round, &self.start[2], winner, ",", ending, ","] {
            row.extend_from_slice(part.as_bytes());
        }
        for seat in 0..2 {
            if let Some(scores) = scores {
                row.extend_from_slice(digits.format(scores[seat]).as_bytes());
            }
            row.push(b',');
        }
        write_moves(row, record.moves, record.split_names(self.opening).1);
        row.push(b',');
        if !record.detail.is_empty() {
            write_text(row, record.detail);
        }
        if self.with_payoffs {
            for payoff in record.payoffs() {
                row.push(b',');
                row.extend(payoff.map(|payoff| payoff.to_string()).unwrap_or_default().bytes());
            }
        }
        row.push(b'\n');
    }
}

/// The rows of consecutive rounds. `openings` has the names of each one's opening moves, if they have any.
pub fn deal_rows(setup: &GameSetup, first_round: u32, deals: &[Rc<Deal>], openings: &[String]) -> Vec<u8> {
    let label = cell(&setup.label);
    let (mut rows, mut spec) = (Vec::new(), String::new());
    for (index, deal) in deals.iter().enumerate() {
        let is_like =
            |last: &Rc<Deal>| last.number == deal.number && (deal.row.is_empty() || last.row == deal.row);
        if !deals[..index].last().is_some_and(is_like) {
            spec = setup.game.spec_of(deal).replace('"', "\"\"");
        }
        for part in [&label, ",", itoa::Buffer::new().format(first_round + index as u32), ",\"", &spec, "\","]
        {
            rows.extend_from_slice(part.as_bytes());
        }
        write_moves(&mut rows, &deal.opening, openings.get(index).map_or("", String::as_str));
        rows.push(b'\n');
    }
    rows
}

/// Writes moves by their names where they have any, and else by their numbers.
fn write_moves(row: &mut Vec<u8>, moves: &[Move], names: &str) {
    if !names.is_empty() {
        return write_text(row, names);
    }
    for (ply, &choice) in moves.iter().enumerate() {
        if ply > 0 {
            row.push(b' ');
        }
        match choice {
            0..10 => row.push(b'0' + choice as u8),
            _ => row.extend_from_slice(itoa::Buffer::new().format(choice).as_bytes()),
        }
    }
}

/// Text from a game, a bot or somebody else's journal may hold anything.
fn write_text(row: &mut Vec<u8>, text: &str) {
    if text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b' ') {
        row.extend_from_slice(text.as_bytes());
    } else {
        row.extend(cell(&inert(&printable(text))).bytes());
    }
}

fn cell(text: &str) -> String {
    let mut cell = Csv::new([text]).into_text();
    cell.pop();
    cell
}
