//! A board as people know it, and where a move's name points on it.

use serde::{Deserialize, Serialize};
use umatobi_system::text::{printable, printable_lines};

/// What may stand between the cells of a move, as in `e2-e4`.
const SEPARATORS: [char; 7] = ['-', 'x', '>', ',', ':', '_', '/'];

/// A cell's *index* counts along the rows from the top left, holes included.
#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Picture {
    /// `None` is a hole.
    pub rows: Vec<Vec<Option<Cell>>>,
    pub column_labels: Vec<String>,
    pub row_labels: Vec<String>,
    pub shape: Shape,
    pub caption: String,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    #[default]
    Square,
    /// Each row lies half a cell to the right of the one above.
    Hex,
}

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Cell {
    pub text: String,
    /// The index of the seat whose piece it holds.
    pub seat: Option<u8>,
    /// Without one, it is called by its column's label and then its row's.
    pub name: Option<String>,
}

impl Picture {
    pub fn cells(&self) -> impl Iterator<Item = Option<&Cell>> {
        self.rows.iter().flatten().map(Option::as_ref)
    }

    /// The same with all its text safe to print.
    pub(crate) fn printable(mut self) -> Picture {
        let cells = self.rows.iter_mut().flatten().flatten().map(|cell| &mut cell.text);
        for text in cells.chain(&mut self.column_labels).chain(&mut self.row_labels) {
            if !text.is_empty() {
                *text = printable(text);
            }
        }
        Picture { caption: printable_lines(self.caption.trim_end()), ..self }
    }

    /// The clicks that play a move, each as the indices of the cells that would do. There are none for a move
    /// that is not on the board.
    pub fn locate(&self, name: &str) -> Vec<Vec<usize>> {
        let cells = self.named_cells();
        let wanted = |is_wanted: &dyn Fn(&NamedCell) -> bool| {
            let found: Vec<usize> =
                cells.iter().filter(|cell| is_wanted(cell)).map(|cell| cell.index).collect();
            (!found.is_empty()).then(|| vec![found])
        };
        wanted(&|cell| cell.name == [name, ""] || name.strip_prefix(cell.name[0]) == Some(cell.name[1]))
            .or_else(|| wanted(&|cell| cell.column_label == name))
            .or_else(|| path(name, &cells))
            .unwrap_or_default()
    }

    /// The indices of the cells that look otherwise than they did.
    pub fn changes_since(&self, before: &Picture) -> Vec<usize> {
        let look = |cell: &Option<Cell>| cell.as_ref().map(|cell| (cell.text.clone(), cell.seat));
        let cells = self.rows.iter().enumerate().flat_map(|(row, cells)| {
            let earlier =
                move |column| before.rows.get(row).and_then(|cells| cells.get(column)).and_then(look);
            cells
                .iter()
                .enumerate()
                .map(move |(column, cell)| cell.is_some() && look(cell) != earlier(column))
        });
        cells.enumerate().filter_map(|(index, is_changed)| is_changed.then_some(index)).collect()
    }

    /// The cells that stand for a move which was named on `before`, and led here or could have.
    pub fn cells_of(&self, name: &str, before: &Picture) -> Vec<usize> {
        // A card is called by its face, and leaves its place to another.
        let is_card =
            before.cells().flatten().any(|cell| cell.text == name && cell.name.as_deref() == Some(name));
        if is_card {
            return self
                .cells()
                .position(|cell| cell.is_some_and(|cell| cell.text == name))
                .into_iter()
                .collect();
        }
        before.locate(name).concat()
    }

    fn named_cells(&self) -> Vec<NamedCell<'_>> {
        fn label(labels: &[String], index: usize) -> &str {
            labels.get(index).map_or("", String::as_str)
        }
        let cells = self.rows.iter().enumerate().flat_map(|(row, cells)| {
            cells.iter().enumerate().map(move |(column, cell)| (row, column, cell.as_ref()))
        });
        let named = cells.enumerate().filter_map(|(index, (row, column, cell))| {
            let column_label = label(&self.column_labels, column);
            let name =
                cell?.name.as_deref().map_or([column_label, label(&self.row_labels, row)], |name| [name, ""]);
            Some(NamedCell { index, name, column_label })
        });
        named.collect()
    }
}

struct NamedCell<'a> {
    index: usize,
    /// The two parts of its name.
    name: [&'a str; 2],
    column_label: &'a str,
}

/// Reads several cells' names in a row. The longest name that fits is taken, so that `a10` is not `a1`.
fn path(mut name: &str, cells: &[NamedCell]) -> Option<Vec<Vec<usize>>> {
    let mut steps = Vec::new();
    while !name.is_empty() {
        let shortest_rest = |name| {
            let rest = |cell: &NamedCell| {
                Some((str::strip_prefix(name, cell.name[0])?.strip_prefix(cell.name[1])?, cell.index))
            };
            cells
                .iter()
                .filter_map(rest)
                .filter(|(rest, _)| rest.len() < str::len(name))
                .min_by_key(|(rest, _)| rest.len())
        };
        let after_separator = || shortest_rest(name.strip_prefix(SEPARATORS).filter(|_| !steps.is_empty())?);
        let (rest, index) = shortest_rest(name).or_else(after_separator)?;
        steps.push(vec![index]);
        name = rest;
    }
    Some(steps)
}

#[test]
fn a_move_is_a_cell_a_column_or_a_path() {
    let labels = |labels: &str| labels.split(' ').map(str::to_owned).collect();
    let rows = vec![vec![Some(Cell::default()); 2]; 3];
    let board =
        Picture { rows, column_labels: labels("a b"), row_labels: labels("1 2 10"), ..Picture::default() };
    assert_eq!(board.locate("b2"), [[3]]);
    assert_eq!(board.locate("b"), [[1, 3, 5]]);
    assert_eq!(board.locate("a10b1"), [[4], [1]]);
    assert_eq!(board.locate("a1xb2-a2"), [[0], [3], [2]]);
    assert!(board.locate("pass").is_empty() && board.locate("a1c").is_empty());
}
