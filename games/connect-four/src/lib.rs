//! Connect Four on a board of any size.

use umatobi_sdk::{CustomGame, Outcome, Random, Seat, Setting, Settings, export_game};

/// The most columns, and the most rows.
const LARGEST: usize = 12;

/// The four ways in which a line can run, as steps in column and row.
const DIRECTIONS: [(isize, isize); 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ConnectFour {
    pub columns: usize,
    pub rows: usize,
    /// By column and then by row, from 0 at the bottom left.
    discs: [[Option<Seat>; LARGEST]; LARGEST],
    to_move: Seat,
    winner: Option<Seat>,
}

impl ConnectFour {
    /// Whose disc is in a cell, counting from 0 at the bottom left. Off the board, it is nobody's.
    pub fn disc(&self, column: usize, row: usize) -> Option<Seat> {
        *self.discs.get(column)?.get(row)?
    }

    fn has_room(&self, column: usize) -> bool {
        self.disc(column, self.rows - 1).is_none()
    }

    /// Whether a disc of the mover's in this cell would make four in a row.
    fn makes_four(&self, column: usize, row: usize) -> bool {
        let neighbours = |right: isize, up: isize| {
            let disc = |n| self.disc(column.wrapping_add_signed(n * right), row.wrapping_add_signed(n * up));
            (1..4).take_while(|&n| disc(n) == Some(self.to_move)).count()
        };
        DIRECTIONS.iter().any(|&(right, up)| neighbours(right, up) + 1 + neighbours(-right, -up) >= 4)
    }
}

impl CustomGame for ConnectFour {
    /// A column, from 1 at the left.
    type Move = usize;

    const ABOUT: &str = "Drop a disc into a column. Four in a row wins: across, upward or on a diagonal. \
                         A move is a column, from 1 at the left.";

    const SETTINGS: &[Setting] = &[Setting::number("columns", 7), Setting::number("rows", 6)];

    fn start(_: &mut Random, settings: &Settings) -> Result<Self, String> {
        Ok(ConnectFour {
            columns: settings.number_in("columns", 1..=LARGEST)?,
            rows: settings.number_in("rows", 1..=LARGEST)?,
            discs: [[None; LARGEST]; LARGEST],
            to_move: Seat::First,
            winner: None,
        })
    }

    fn to_move(&self) -> Seat {
        self.to_move
    }

    fn legal_moves(&self) -> Vec<usize> {
        let mut moves = Vec::with_capacity(self.columns);
        moves.extend((0..self.columns).filter(|&column| self.has_room(column)).map(|column| column + 1));
        moves
    }

    fn after(&self, choice: usize) -> Self {
        let column = choice - 1;
        let row = self.discs[column].iter().flatten().count();
        let mut next = self.clone();
        next.discs[column][row] = Some(self.to_move);
        next.to_move = self.to_move.other();
        next.winner = self.makes_four(column, row).then_some(self.to_move);
        next
    }

    fn winner(&self) -> Option<Outcome> {
        match self.winner {
            Some(seat) => Some(Outcome::Win(seat)),
            None if (0..self.columns).any(|column| self.has_room(column)) => None,
            None => Some(Outcome::Draw),
        }
    }

    /// A disc is worth more the nearer it is to the middle, where more lines pass. A win outweighs them all.
    fn estimate(&self) -> f64 {
        let sign = |seat| if seat == Seat::First { 1.0 } else { -1.0 };
        let worth = |column: usize| {
            let lead: f64 = self.discs[column].into_iter().flatten().map(sign).sum();
            lead * column.min(self.columns - 1 - column) as f64
        };
        self.winner.map_or_else(|| (0..self.columns).map(worth).sum(), |seat| 1000.0 * sign(seat))
    }

    fn grid(&self) -> Option<Vec<Vec<String>>> {
        let mark = |column, row| self.disc(column, row).map_or(".", |seat| ["X", "O"][seat.index()]);
        let cells = |row| (0..self.columns).map(|column| mark(column, row).to_owned()).collect();
        Some((0..self.rows).rev().map(cells).collect())
    }
}

export_game!(ConnectFour);

#[cfg(test)]
mod tests {
    use umatobi_sdk::testing::start;

    use super::*;

    fn after(moves: &[usize]) -> ConnectFour {
        moves.iter().fold(start("", 0).unwrap(), |position, &column| position.after(column))
    }

    fn sequences(position: &ConnectFour, plies: u32) -> u64 {
        match (plies, position.winner()) {
            (0, _) => 1,
            (_, Some(_)) => 0,
            _ => position
                .legal_moves()
                .iter()
                .map(|&column| sequences(&position.after(column), plies - 1))
                .sum(),
        }
    }

    #[test]
    fn has_as_many_sequences_of_moves_as_in_open_spiel() {
        assert_eq!(sequences(&start("", 0).unwrap(), 7), 823_536);
        assert_eq!(sequences(&start("columns=4,rows=4", 0).unwrap(), 10), 690_504);
        assert_eq!(sequences(&start("columns=5,rows=4", 0).unwrap(), 9), 1_718_544);
    }

    #[test]
    fn either_diagonal_wins() {
        let rising = [1, 2, 2, 3, 3, 4, 3, 4, 4, 7, 4];
        assert_eq!(after(&rising[..10]).winner(), None);
        assert_eq!(after(&rising).winner(), Some(Outcome::Win(Seat::First)));
        assert_eq!(after(&rising.map(|column| 8 - column)).winner(), Some(Outcome::Win(Seat::First)));
    }

    #[test]
    fn the_grid_has_the_top_row_first() {
        assert_eq!(after(&[1, 1, 3]).json(), r#"".......\n.......\n.......\n.......\nO......\nX.X....""#);
    }

    #[test]
    fn refuses_a_board_that_is_too_large() {
        assert_eq!(start::<ConnectFour>("rows=13", 0).unwrap_err(), "rows must be 1 to 12, not 13");
    }
}
