//! A board as people know it, for the terminal, the pages and the board that is clicked.

use super::json;
use crate::Seat;

/// What [`CustomGame::picture`](crate::CustomGame::picture) returns.
///
/// A move is played by clicking if its name is a cell's name, several of those in a row, or a column's label.
///
/// ```
/// use umatobi_sdk::{Cell, Picture, Seat};
///
/// let rows = vec![vec![Some(Cell::piece(Seat::First)), Some(Cell::default())]];
/// let picture = Picture { rows, column_labels: vec!["a".into(), "b".into()], ..Picture::default() };
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Picture {
    /// The cells, top row first. `None` is a hole.
    pub rows: Vec<Vec<Option<Cell>>>,
    /// What stands above each column.
    pub column_labels: Vec<String>,
    /// What stands beside each row.
    pub row_labels: Vec<String>,
    /// The shape of the cells.
    pub shape: Shape,
    /// Words for what is off the board.
    pub caption: String,
}

/// How the cells of a [`Picture`] lie.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    /// In rows and columns.
    #[default]
    Square,
    /// As hexagons, with each row half a cell to the right of the one above.
    Hex,
}

/// One cell of a [`Picture`]. The default is an empty one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    /// What is written in it.
    pub text: String,
    /// With a seat, it holds a piece in that seat's colour.
    pub seat: Option<Seat>,
    /// By default, its column's label and then its row's.
    pub name: Option<String>,
}

impl Cell {
    /// A cell with a piece of this seat's.
    pub fn piece(seat: Seat) -> Cell {
        Cell { seat: Some(seat), ..Cell::default() }
    }

    /// A cell with this written in it.
    pub fn text(text: impl ToString) -> Cell {
        Cell { text: text.to_string(), ..Cell::default() }
    }

    fn json(&self) -> String {
        let seat = self.seat.map_or("null".into(), |seat| seat.index().to_string());
        let name = self.name.as_deref().map_or("null".into(), json::string);
        format!(r#"{{"text":{},"seat":{seat},"name":{name}}}"#, json::string(&self.text))
    }
}

impl Picture {
    pub(super) fn json(&self) -> String {
        let cell = |cell: &Option<Cell>| cell.as_ref().map_or("null".into(), Cell::json);
        let rows = json::list(self.rows.iter().map(|row| json::list(row.iter().map(cell))));
        let [columns, sides] = [&self.column_labels, &self.row_labels]
            .map(|labels| json::list(labels.iter().map(|label| json::string(label))));
        let shape = if self.shape == Shape::Hex { "hex" } else { "square" };
        let caption = json::string(&self.caption);
        format!(
            r#"{{"rows":{rows},"column_labels":{columns},"row_labels":{sides},"shape":"{shape}","caption":{caption}}}"#
        )
    }
}
