//! Makes a picture of a game's plain grid. A few random moves show which marks are whose pieces, and whether
//! the moves' names are coordinates.

use std::collections::HashMap;

use umatobi_sdk::{Random, Seat, testing};
use umatobi_system::Result;

use super::explore::reach;
use super::process::{GameProcess, Line};
use super::reply::Grid;
use crate::{Cell, Picture};

const PLIES: usize = 60;
const EMPTY: [&str; 5] = [".", " ", "·", "-", "_"];

#[derive(Clone, Default)]
pub struct Legend {
    seats: HashMap<String, Seat>,
    naming: Option<Naming>,
}

#[derive(Clone, Copy)]
enum Naming {
    /// Columns by a letter or a number, and perhaps rows by a number.
    Edges { columns: Count, rows: Option<Count> },
    /// The cells are counted along the rows.
    Numbered(Count),
    /// As in `2,3`, with the row first.
    Pairs(Count),
}

#[derive(Clone, Copy)]
enum Count {
    From(usize),
    Backwards,
    Letters(u8),
}

impl Count {
    fn label(self, index: usize, length: usize) -> String {
        match self {
            Count::From(first) => (first + index).to_string(),
            Count::Backwards => (length - index).to_string(),
            Count::Letters(first) => char::from(first + index as u8 % 26).to_string(),
        }
    }

    fn labels(self, length: usize) -> Vec<String> {
        (0..length).map(|index| self.label(index, length)).collect()
    }
}

fn namings() -> impl Iterator<Item = Naming> {
    let numbers = [Count::From(1), Count::From(0)];
    let letters = [Count::Letters(b'a'), Count::Letters(b'A')];
    let rows = [Count::From(1), Count::Backwards, Count::From(0)];
    let squares = letters.map(|columns| rows.map(|rows| Naming::Edges { columns, rows: Some(rows) }));
    let columns = numbers.into_iter().chain(letters).map(|columns| Naming::Edges { columns, rows: None });
    squares
        .into_iter()
        .flatten()
        .chain(numbers.map(Naming::Numbered))
        .chain(numbers.map(Naming::Pairs))
        .chain(columns)
}

/// One move of a player, with the grids round it.
struct Sample {
    seat: Seat,
    name: String,
    grids: [Grid; 2],
}

impl Legend {
    pub(super) fn infer(process: &mut GameProcess) -> Result<Legend> {
        let samples = sample(process)?;
        let naming = namings().find(|&naming| fits(naming, &samples));
        // A mark is a seat's piece if only that seat's moves put it anywhere.
        let mut movers: HashMap<String, Option<Seat>> = HashMap::new();
        for Sample { seat, grids, .. } in &samples {
            let [before, after] = grids.each_ref().map(|grid| Legend::default().picture(grid));
            let cells: Vec<_> = after.cells().collect();
            for cell in after.changes_since(&before).into_iter().filter_map(|index| cells[index]) {
                movers.entry(cell.text.clone()).or_insert(Some(*seat)).take_if(|mover| mover != seat);
            }
        }
        movers.retain(|text, _| !text.is_empty() && text.parse::<f64>().is_err());
        let are_all_owned = movers.values().all(Option::is_some);
        let seats =
            movers.into_iter().filter_map(|(text, seat)| Some((text, seat.filter(|_| are_all_owned)?)));
        Ok(Legend { seats: seats.collect(), naming })
    }

    pub(super) fn picture(&self, grid: &Grid) -> Picture {
        let (width, height) = (grid.iter().map(Vec::len).max().unwrap_or(0), grid.len());
        let cell = |row: usize, column: usize, text: &str| Cell {
            text: if EMPTY.contains(&text) { String::new() } else { text.to_owned() },
            seat: self.seats.get(text).map(|seat| seat.index() as u8),
            name: match self.naming {
                Some(Naming::Numbered(count)) => Some(count.label(row * width + column, 0)),
                Some(Naming::Pairs(count)) => {
                    Some(format!("{},{}", count.label(row, 0), count.label(column, 0)))
                }
                _ => None,
            },
        };
        let rows = grid.iter().enumerate().map(|(row, texts)| {
            let cells = texts.iter().enumerate();
            cells.map(|(column, text)| (!text.is_empty()).then(|| cell(row, column, text))).collect()
        });
        let (columns, sides) = match self.naming {
            Some(Naming::Edges { columns, rows }) => (Some(columns), rows),
            Some(Naming::Pairs(count)) => (Some(count), Some(count)),
            _ => (None, None),
        };
        Picture {
            rows: rows.collect(),
            column_labels: columns.map(|count| count.labels(width)).unwrap_or_default(),
            row_labels: sides.map(|count| count.labels(height)).unwrap_or_default(),
            ..Picture::default()
        }
    }
}

/// Whether most moves are on the board by this naming, and each of those points at a cell that it changed.
fn fits(naming: Naming, samples: &[Sample]) -> bool {
    let legend = Legend { naming: Some(naming), ..Legend::default() };
    let mut located = 0;
    for Sample { name, grids, .. } in samples {
        let [before, after] = grids.each_ref().map(|grid| legend.picture(grid));
        let (cells, changed) = (before.locate(name).concat(), after.changes_since(&before));
        if !cells.is_empty() && !cells.iter().any(|cell| changed.contains(cell)) {
            return false;
        }
        located += usize::from(!cells.is_empty());
    }
    4 * located > 3 * samples.len()
}

fn sample(process: &mut GameProcess) -> Result<Vec<Sample>> {
    let mut bits = testing::bits(0);
    let mut samples = Vec::new();
    let mut line = Line::default();
    for _ in 0..PLIES {
        let status = reach(process, 0, &line)?;
        if status.outcome.is_some() {
            line = Line { deal: line.deal + 1, moves: Vec::new() };
            continue;
        }
        let (before, choice) = (process.texts(0, true)?, 1 + Random::new(&mut bits).below(status.move_count));
        line.moves.push(choice);
        reach(process, 1, &line)?;
        let after = process.texts(1, true)?;
        let name = before.moves.get(choice as usize - 1).filter(|_| !status.is_chance).cloned();
        if let (Some(name), Some(before), Some(after)) = (name, before.grid, after.grid) {
            samples.push(Sample { seat: status.to_move, name, grids: [before, after] });
        }
    }
    Ok(samples)
}
