//! Draws a position for the terminal.

use anstyle::Style;
use umatobi_game::{Cell, Drawing, Picture, Ply, Position, Shape};
use unicode_width::UnicodeWidthStr;

use super::style::{BOLD, FAINT, GOOD, SEATS, indented, paint};

/// What stands round a cell, which shows without colour too: where the move was played, what else it changed, and
/// where a better move would have been.
const PLAYED: Mark = Mark(['[', ']'], BOLD);
const CHANGED: Mark = Mark(['(', ')'], FAINT);
const BETTER: Mark = Mark(['<', '>'], GOOD);

#[derive(Clone, Copy)]
struct Mark([char; 2], Style);

/// Draws a position, indented from the margin.
pub fn drawing(position: &dyn Position) -> String {
    draw(position, None, &[])
}

/// Draws the position after a move, and marks what the move did.
pub fn drawing_after(ply: &Ply) -> String {
    let (before, after, played) = (ply.before.drawing(), ply.after.drawing(), ply.cells());
    let changed = before.board().zip(after.board()).map(|(before, after)| after.changes_since(before));
    let side_effect = if played.is_empty() { PLAYED } else { CHANGED };
    draw(
        &*ply.after,
        Some(&before),
        &[(played, PLAYED), (changed.unwrap_or_default(), side_effect), better(ply, &after)],
    )
}

/// Draws the position before a move, and marks where that is played.
pub fn drawing_before(ply: &Ply) -> String {
    let before = ply.before.drawing();
    let played = before.board().map(|board| board.locate(&ply.name).concat());
    draw(&*ply.before, None, &[(played.unwrap_or_default(), PLAYED), better(ply, &before)])
}

fn better(ply: &Ply, shown: &Drawing) -> (Vec<usize>, Mark) {
    let before = ply.before.drawing();
    let cells = || Some(shown.board()?.cells_of(&ply.before.name(ply.better()?), before.board()?));
    (cells().unwrap_or_default(), BETTER)
}

/// Of a cell's `marks`, the first counts.
fn draw(position: &dyn Position, before: Option<&Drawing>, marks: &[(Vec<usize>, Mark)]) -> String {
    match &*position.drawing() {
        Drawing::Text(text) => indented(text, "      "),
        Drawing::Fields(fields) => {
            let width = fields.iter().map(|(name, _)| name.width()).max().unwrap_or(0);
            let line = |field @ (name, value): &(String, String)| {
                let is_changed = matches!(before, Some(Drawing::Fields(earlier)) if !earlier.contains(field));
                let value = if is_changed { paint(BOLD, format!("{value}  *")) } else { value.clone() };
                format!("      {}  {value}\n", paint(FAINT, padded(name, width)))
            };
            fields.iter().map(line).collect()
        }
        Drawing::Board(picture) => {
            let scores = position.scores().map(|[first, second]| format!(" scores: A {first}, B {second}"));
            indented(
                &(board(picture, marks) + &indented(&picture.caption, " ") + &scores.unwrap_or_default()),
                "     ",
            )
        }
    }
}

fn padded(text: &str, width: usize) -> String {
    " ".repeat(width.saturating_sub(text.width())) + text
}

fn board(picture: &Picture, marks: &[(Vec<usize>, Mark)]) -> String {
    let Picture { rows, column_labels, row_labels, shape, .. } = picture;
    let texts: Vec<Vec<_>> =
        rows.iter().map(|row| row.iter().map(|cell| look(picture, cell.as_ref())).collect()).collect();
    let mut widths: Vec<usize> = column_labels.iter().map(|label| label.width()).collect();
    for row in &texts {
        widths.resize(widths.len().max(row.len()), 0);
        for (width, (text, _)) in widths.iter_mut().zip(row) {
            *width = text.width().max(*width);
        }
    }
    let mut shift = 0;
    if *shape == Shape::Hex {
        // Half a cell must be a whole number of characters.
        let width = widths.iter().max().unwrap_or(&0).next_multiple_of(2);
        widths.fill(width);
        shift = width / 2 + 1;
    }
    let side = row_labels.iter().map(|label| label.width() + 1).max().unwrap_or(0);
    let mut lines = String::new();
    if !column_labels.is_empty() {
        let labels: String =
            column_labels.iter().zip(&widths).map(|(label, &width)| padded(label, width + 1) + " ").collect();
        lines += &format!("{}\n", paint(FAINT, (" ".repeat(side) + &labels).trim_end()));
    }
    let mut indices = 0..;
    for (number, row) in texts.iter().enumerate() {
        lines += &" ".repeat(number * shift);
        lines += &paint(FAINT, padded(row_labels.get(number).map_or("", String::as_str), side));
        for (((text, style), &width), index) in row.iter().zip(&widths).zip(&mut indices) {
            let (gap, text) = (" ".repeat(width - text.width()), paint(*style, text));
            lines += &match marks.iter().find(|(cells, _)| cells.contains(&index)) {
                Some((_, Mark([left, right], style))) => {
                    format!("{gap}{}{text}{}", paint(*style, left), paint(*style, right))
                }
                None => format!("{gap} {text} "),
            };
        }
        lines.push('\n');
    }
    lines
}

/// A piece has its seat's colour, and that seat's letter unless its own text tells it from the other's.
fn look(picture: &Picture, cell: Option<&Cell>) -> (String, Style) {
    let Some(Cell { text, seat, name }) = cell else { return (String::new(), Style::new()) };
    match *seat {
        Some(seat) => {
            let is_twin = |other: &Cell| other.text == *text && other.seat == Some(1 - seat);
            let is_placed = picture.row_labels.iter().any(|label| label == "A");
            let needs_letter = text.is_empty() || !is_placed && picture.cells().flatten().any(is_twin);
            let letter = if needs_letter { ["A", "B"][usize::from(seat)] } else { "" };
            (format!("{letter}{text}"), SEATS[usize::from(seat)])
        }
        None if text.is_empty() => {
            let name = name
                .as_deref()
                .filter(|name| picture.column_labels.is_empty() && (1..=3).contains(&name.len()));
            (name.map_or(".".to_owned(), umatobi_system::text::printable), FAINT)
        }
        None => (text.clone(), Style::new()),
    }
}
