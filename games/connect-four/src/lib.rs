//! Connect Four on a board of any size.

use umatobi_sdk::{Cell, CustomGame, Outcome, Picture, Random, Seat, Setting, Settings, export_game};

/// The most columns, and the most rows.
const LARGEST: u8 = 12;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ConnectFour {
    pub columns: u8,
    pub rows: u8,
    /// By seat and then by column from the left, with one bit for each row from the bottom.
    discs: [[u16; LARGEST as usize]; 2],
    /// One bit for each column that has room.
    open: u16,
    to_move: Seat,
    winner: Option<Seat>,
}

impl ConnectFour {
    /// Whose disc is in a cell, counting from 0 at the bottom left.
    pub fn disc(&self, column: u8, row: u8) -> Option<Seat> {
        Seat::BOTH.into_iter().find(|seat| self.discs[seat.index()][usize::from(column)] >> row & 1 == 1)
    }
}

/// Whether a player has four in a row upward in this column, or sideways anywhere. Shifting a column
/// by one bit moves it by one row.
fn has_four(columns: &[u16; LARGEST as usize], column: usize) -> bool {
    let own = columns[column];
    let mut found = own & own >> 1 & own >> 2 & own >> 3;
    for left in 0..columns.len() - 3 {
        let [a, b, c, d] = [0, 1, 2, 3].map(|step| columns[left + step]);
        found |= (a & b & c & d) | (a & b >> 1 & c >> 2 & d >> 3) | (a >> 3 & b >> 2 & c >> 1 & d);
    }
    found != 0
}

impl CustomGame for ConnectFour {
    /// A column, from 1 at the left.
    type Move = u8;

    const ABOUT: &str = "Drop a disc into a column. Four in a row wins: across, upward or on a diagonal. \
                         A move is a column, from 1 at the left.";

    const SETTINGS: &[Setting] = &[Setting::number("columns", 7), Setting::number("rows", 6)];

    fn start(_: &mut Random, settings: &Settings) -> Result<Self, String> {
        let columns = settings.number_in("columns", 1..=LARGEST)?;
        let rows = settings.number_in("rows", 1..=LARGEST)?;
        let open = (1 << columns) - 1;
        Ok(ConnectFour { columns, rows, discs: Default::default(), open, to_move: Seat::First, winner: None })
    }

    fn to_move(&self) -> Seat {
        self.to_move
    }

    fn legal_moves(&self) -> Vec<u8> {
        let mut moves: Vec<u8> = (1..self.columns + 1).collect();
        moves.retain(|column| self.open >> (column - 1) & 1 == 1);
        moves
    }

    fn after(&self, choice: u8) -> Self {
        let column = usize::from(choice - 1);
        let [first, second] = self.discs.each_ref().map(|discs| discs[column]);
        let disc = (first | second) + 1;
        let mut next = ConnectFour { to_move: self.to_move.other(), ..*self };
        let own = &mut next.discs[self.to_move.index()];
        own[column] |= disc;
        next.winner = has_four(own, column).then_some(self.to_move);
        if disc == 1 << (self.rows - 1) {
            next.open ^= 1 << column;
        }
        next
    }

    fn winner(&self) -> Option<Outcome> {
        self.winner.map(Outcome::Win).or((self.open == 0).then_some(Outcome::Draw))
    }

    /// A disc is worth more the nearer it is to the middle, where more lines pass.
    fn estimate(&self) -> f64 {
        let worth = |column: u8| {
            let [first, second] =
                self.discs.each_ref().map(|discs| f64::from(discs[usize::from(column)].count_ones()));
            (first - second) * f64::from(column.min(self.columns - 1 - column))
        };
        match self.winner {
            Some(Seat::First) => 1000.0,
            Some(Seat::Second) => -1000.0,
            None => (0..self.columns).map(worth).sum(),
        }
    }

    fn grid(&self) -> Option<Vec<Vec<String>>> {
        let mark = |column, row| self.disc(column, row).map_or(".", |seat| ["X", "O"][seat.index()]);
        let cells = |row| (0..self.columns).map(|column| mark(column, row).to_owned()).collect();
        Some((0..self.rows).rev().map(cells).collect())
    }

    fn picture(&self) -> Option<Picture> {
        let cell = |column, row| Some(self.disc(column, row).map(Cell::piece).unwrap_or_default());
        let rows =
            (0..self.rows).rev().map(|row| (0..self.columns).map(|column| cell(column, row)).collect());
        let column_labels = (1..=self.columns).map(|column| column.to_string()).collect();
        Some(Picture { rows: rows.collect(), column_labels, ..Picture::default() })
    }
}

export_game!(ConnectFour);

#[cfg(test)]
mod tests {
    use umatobi_sdk::testing::start;

    use super::*;

    fn after(moves: &[u8]) -> ConnectFour {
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
