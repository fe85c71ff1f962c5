//! The few colours and the table layout that all terminal output shares. The colours are
//! dropped on the way out wherever they are not wanted.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};
use comfy_table::{CellAlignment, Table, presets};

pub const BOLD: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const SEATS: [Style; 2] =
    [AnsiColor::BrightBlue.on_default().bold(), AnsiColor::Yellow.on_default().bold()];

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// Takes the colours out again, for a place that would show them as text.
pub fn unpainted(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

/// Lays out columns without borders. Those at the indices in `text` are set left, the others right.
/// Cells must be printable already, and unpainted.
pub fn table(header: &[&str], text: &[usize], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header.to_vec()).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        column.set_cell_alignment(if text.contains(&index) {
            CellAlignment::Left
        } else {
            CellAlignment::Right
        });
    }
    let line = |(index, line): (usize, String)| if index == 0 { paint(FAINT, line.trim_end()) } else { line.trim_end().to_owned() } + "\n";
    table.lines().enumerate().map(line).collect()
}

/// Writes `0.1234` as `12.3%`. Only exactly all or none is shown as 100% or 0%.
pub fn percent(share: f64) -> String {
    let rounded = (share * 1000.0).round();
    let tenths = if 0.0 < share && share < 1.0 { rounded.clamp(1.0, 999.0) } else { rounded };
    format!("{:.1}%", tenths / 10.0)
}

/// Rounds to so many decimals, and never writes a minus before zero.
pub fn decimals(number: f64, digits: usize) -> String {
    let text = format!("{number:.digits$}");
    text.strip_prefix('-').filter(|rest| rest.chars().all(|c| "0.".contains(c))).unwrap_or(&text).to_owned()
}

/// Writes a payoff with at most three decimals.
pub fn amount(payoff: f64) -> String {
    decimals(payoff, 3).trim_end_matches('0').trim_end_matches('.').to_owned()
}

pub fn indented(text: &str, prefix: &str) -> String {
    text.lines().map(|line| format!("{prefix}{line}").trim_end().to_owned() + "\n").collect()
}
