//! Draws a game's grid for the terminal.

use umatobi_game::Grid;
use umatobi_system::text::printable;
use unicode_width::UnicodeWidthStr;

use super::style::{BOLD, paint};

/// Cells that differ from those in `before` stand in brackets, which shows without colour too.
pub fn draw(grid: &Grid, before: Option<&Grid>) -> String {
    let width = grid.iter().flatten().map(|cell| printable(cell).width()).max().unwrap_or(0);
    let mut text = String::new();
    for (row, cells) in grid.iter().enumerate() {
        for (column, cell) in cells.iter().enumerate() {
            let is_changed =
                before.is_some_and(|before| before.get(row).and_then(|row| row.get(column)) != Some(cell));
            let shown = printable(cell);
            let padded = " ".repeat(width - shown.width()) + &shown;
            text += &if is_changed { paint(BOLD, format!("[{padded}]")) } else { format!(" {padded} ") };
        }
        text.push('\n');
    }
    text
}
