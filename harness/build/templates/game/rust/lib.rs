//! A game for umatobi. It is Domineering, until you put your own rules in its place.

use std::fmt;

use umatobi_sdk::{CustomGame, Outcome, Random, Seat, Setting, Settings, export_game};

/// A position. It never changes: `after` makes a new one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Domineering {
    pub size: usize,
    /// Who has covered each cell, row by row from the top left.
    pub cells: Vec<Option<Seat>>,
    pub to_move: Seat,
}

/// A move: the domino's top or left cell, counting from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    pub row: usize,
    pub column: usize,
}

/// The move's name in results and on the command line.
impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.column as u8), self.row + 1)
    }
}

impl Domineering {
    /// The two cells that the mover's domino would cover.
    fn domino(&self, cell: Cell) -> [Cell; 2] {
        match self.to_move {
            Seat::First => [cell, Cell { row: cell.row + 1, ..cell }],
            Seat::Second => [cell, Cell { column: cell.column + 1, ..cell }],
        }
    }

    fn is_free(&self, Cell { row, column }: Cell) -> bool {
        row < self.size && column < self.size && self.cells[row * self.size + column].is_none()
    }
}

impl CustomGame for Domineering {
    type Move = Cell;

    const ABOUT: &str = "The first player lays dominoes upright, and the second across. Whoever cannot lay one \
                         loses. A move is the domino's top or left cell, from a1 at the top left.";

    /// A spec can change these, as in `{name}:size=5`.
    const SETTINGS: &[Setting] = &[Setting::number("size", 4)];

    fn start(_random: &mut Random, settings: &Settings) -> Result<Self, String> {
        let size = settings.number_in("size", 2..=9)?;
        Ok(Domineering { size, cells: vec![None; size * size], to_move: Seat::First })
    }

    fn to_move(&self) -> Seat {
        self.to_move
    }

    fn legal_moves(&self) -> Vec<Cell> {
        let cells = (0..self.size).flat_map(|row| (0..self.size).map(move |column| Cell { row, column }));
        cells.filter(|&cell| self.domino(cell).iter().all(|&half| self.is_free(half))).collect()
    }

    fn after(&self, cell: Cell) -> Self {
        let mut next = self.clone();
        for Cell { row, column } in self.domino(cell) {
            next.cells[row * self.size + column] = Some(self.to_move);
        }
        next.to_move = self.to_move.other();
        next
    }

    fn winner(&self) -> Option<Outcome> {
        self.legal_moves().is_empty().then_some(Outcome::Win(self.to_move.other()))
    }

    /// This is optional. The terminal and the page draw the board from it.
    fn grid(&self) -> Option<Vec<Vec<String>>> {
        let mark = |cell: &Option<Seat>| cell.map_or(".", |seat| ["X", "O"][seat.index()]).to_owned();
        Some(self.cells.chunks(self.size).map(|row| row.iter().map(mark).collect()).collect())
    }
}

// Tells umatobi which type is the game.
export_game!(Domineering);

#[cfg(test)]
mod tests {
    use umatobi_sdk::testing::start;

    use super::*;

    #[test]
    fn one_domino_wins_on_the_smallest_board() {
        let position: Domineering = start("size=2", 0).unwrap();
        let moves = position.legal_moves();
        assert_eq!(moves.iter().map(Cell::to_string).collect::<Vec<_>>(), ["a1", "b1"]);
        assert_eq!(position.after(moves[0]).winner(), Some(Outcome::Win(Seat::First)));
    }
}
