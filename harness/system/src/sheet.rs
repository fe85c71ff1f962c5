//! A CSV file as a course system or a spreadsheet saved it, and the same written back.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use csv::StringRecord;
use encoding_rs::Encoding;

use crate::files;
use crate::text::{decode, folded, inert, joined, quoted};

const MOST_BYTES: u64 = 16 << 20;
/// This is as many as Excel has.
const MOST_COLUMNS: usize = 16_384;
const MOST_CELLS: usize = 5_000_000;
const SEPARATORS: [u8; 4] = *b"|\t;,";

/// The cells of a gradebook, or of a file that the teacher keeps. A spreadsheet may export a million empty rows, so those are neither
/// stored nor numbered. The copy is written from the original text, which still has them.
pub struct Sheet {
    text: String,
    separator: u8,
    /// The number of the row of headings. Titles may stand above it.
    header: usize,
    pub headings: Vec<String>,
    /// The trimmed cells of all rows, one row after another, without the empty ones at a row's end.
    cells: StringRecord,
    /// Where each row starts in `cells`, and where the last one ends.
    row_starts: Vec<usize>,
}

/// The error completes a sentence that starts with the file's name. `other_remedy` is for a wrong encoding.
pub fn read_text(
    path: &Path,
    encoding: Option<&'static Encoding>,
    other_remedy: &str,
) -> Result<String, String> {
    let bytes = files::read_at_most(path, MOST_BYTES).map_err(|error| format!("cannot be read: {error}"))?;
    let bytes = bytes.ok_or("is larger than the limit of 16 MiB; is it the right file?")?;
    if bytes.starts_with(b"PK") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err("is a workbook; save it as CSV UTF-8".into());
    }
    decode(&bytes, encoding).map_err(|cause| format!("{cause}; save it as CSV UTF-8{other_remedy}"))
}

/// A heading as it is compared, without regard to letter case and spacing.
pub fn heading_key(heading: &str) -> String {
    folded(&joined(heading.replace(['_', '-'], " ").split_whitespace(), " "))
}

/// Reads a number with either decimal mark. `1,000` could be one or a thousand, so it gives `None`.
pub fn number(cell: &str) -> Option<f64> {
    let (whole, fraction) = cell.rsplit_once(['.', ',']).unwrap_or((cell, "0"));
    let digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let whole = whole.replace(['.', ',', ' ', '\u{a0}', '\u{202f}'], "");
    (fraction.len() != 3 && !whole.is_empty() && digits(&whole) && digits(fraction))
        .then(|| format!("{whole}.{fraction}").parse().ok())?
}

impl Sheet {
    /// Splits the text at whichever separator gives rows like their header. The error completes a
    /// sentence that starts with the file's name.
    pub fn parse(text: String) -> Result<Sheet, String> {
        let is_too_wide = |line: &str| {
            SEPARATORS.iter().any(|&mark| line.bytes().filter(|&byte| byte == mark).count() >= MOST_COLUMNS)
        };
        if text.split(['\r', '\n']).any(is_too_wide) {
            return Err("has more than the limit of 16,384 columns; is it the right file?".into());
        }
        let headers = SEPARATORS.into_iter().map(|separator| (separator, find_header(&text, separator)));
        let best = headers.max_by_key(|(separator, (_, headings))| {
            // One long cell can hold a separator many times, but then no other row agrees with its row.
            let mut alike = 0_usize;
            for_each_row(&text, *separator, |row| alike += usize::from(row.len() == headings.len()));
            (alike.saturating_sub(1) * headings.len().saturating_sub(1), filled(headings))
        });
        let (separator, (header, headings)) = best.expect("there are separators");

        let mut cells = StringRecord::new();
        let mut row_starts = vec![0];
        for_each_row(&text, separator, |row| {
            let width = (1..=row.len()).rfind(|&width| !row[width - 1].trim().is_empty());
            if let Some(width) = width.filter(|_| cells.len() <= MOST_CELLS) {
                cells.extend(row.iter().take(width).map(str::trim));
                row_starts.push(cells.len());
            }
        });
        if cells.len() > MOST_CELLS {
            return Err("has more than the limit of 5,000,000 cells; export fewer assignments".into());
        }
        let headings = headings.iter().map(str::to_owned).collect();
        Ok(Sheet { text, separator, header, headings, cells, row_starts })
    }

    /// Fails if a row has slipped, so that its cells are not under their headings.
    pub fn require_even(&self) -> Result<(), String> {
        self.body().find(|&row| self.row(row).len() > self.headings.len()).map_or(Ok(()), |row| {
            Err(format!(
                "has more cells than headings in the row of {}; put quotes round any cell that holds the separator",
                quoted(self.cell(row, 0))
            ))
        })
    }

    /// The column under the first of these headings that the sheet has.
    pub fn column(&self, headings: &[&str]) -> Option<usize> {
        let position = |wanted: &&str| {
            self.headings.iter().position(|heading| heading_key(heading) == heading_key(wanted))
        };
        headings.iter().find_map(position)
    }

    /// The numbers of the rows below the header.
    pub fn body(&self) -> Range<usize> {
        self.header + 1..self.row_starts.len() - 1
    }

    /// A row's cells, up to the last one that is not empty.
    pub fn row(&self, row: usize) -> impl ExactSizeIterator<Item = &str> {
        (self.row_starts[row]..self.row_starts[row + 1]).map(|index| &self.cells[index])
    }

    pub fn cell(&self, row: usize, column: usize) -> &str {
        let index = self.row_starts[row] + column;
        if index < self.row_starts[row + 1] { &self.cells[index] } else { "" }
    }

    pub fn has_tabs(&self) -> bool {
        self.separator == b'\t'
    }

    /// The decimal mark that the sheet's own numbers use.
    pub fn decimal_mark(&self) -> &'static str {
        let uses = |mark: char| {
            let is_decimal = |(whole, part): (&str, &str)| {
                whole.parse::<u64>().is_ok() && part.len() < 3 && part.parse::<u8>().is_ok()
            };
            self.cells.iter().any(|cell| cell.split_once(mark).is_some_and(is_decimal))
        };
        if !uses('.') && (uses(',') || self.separator == b';') { "," } else { "." }
    }

    /// Returns the file with the `grades`, which are by row, in `column`. Each cell that a spreadsheet
    /// would run as a formula gets a `'` before it, and their number is returned too.
    pub fn filled_copy(&self, column: usize, mut grades: HashMap<usize, String>) -> (Vec<u8>, u64) {
        let ending =
            if self.text.contains("\r\n") { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') };
        // Blackboard puts quotes round every cell, and asks for them in an upload.
        let headings = self.headings.iter().map(|heading| format!("\"{}\"", heading.replace('"', "\"\"")));
        let is_quoted = self.text.contains(&joined(headings, &char::from(self.separator).to_string()));
        let mut writer = csv::WriterBuilder::new()
            .quote_style(if is_quoted { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary })
            .delimiter(self.separator)
            .terminator(ending)
            .flexible(true)
            .from_writer(Vec::from("\u{feff}"));
        let mut number = 0;
        let mut formulas = 0;
        for_each_row(&self.text, self.separator, |row| {
            let mut cells: Vec<Cow<str>> = row.iter().map(Cow::from).collect();
            if filled(row) > 0 {
                if let Some(grade) = grades.remove(&number) {
                    cells.resize(cells.len().max(column + 1), "".into());
                    cells[column] = grade.into();
                }
                number += 1;
            }
            for cell in cells.iter_mut().filter(|cell| is_formula(cell)) {
                *cell = inert(cell).into_owned().into();
                formulas += 1;
            }
            writer
                .write_record(cells.iter().map(|cell| cell.as_bytes()))
                .expect("writing to memory cannot fail");
        });
        (writer.into_inner().expect("writing to memory cannot fail"), formulas)
    }
}

/// Visits each row of the text, and holds only one at a time.
fn for_each_row(text: &str, separator: u8, mut visit: impl FnMut(&StringRecord)) {
    let mut builder = csv::ReaderBuilder::new();
    let mut reader =
        builder.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut row = StringRecord::new();
    while reader.read_record(&mut row).expect("any text splits into rows of any length") {
        visit(&row);
    }
}

/// Returns the header's number and cells. It is the first of the fullest rows that hold no number.
fn find_header(text: &str, separator: u8) -> (usize, StringRecord) {
    let mut header = (0, StringRecord::new());
    let mut best = (false, 0);
    let mut number = 0;
    for_each_row(text, separator, |row| {
        let count = filled(row);
        if count > 0 {
            let rank = (row.iter().all(|cell| cell.trim().parse::<f64>().is_err()), count);
            if rank > best {
                best = rank;
                header = (number, row.iter().collect());
            }
            number += 1;
        }
    });
    header
}

/// The number of cells that are not empty.
fn filled(row: &StringRecord) -> usize {
    row.iter().filter(|cell| !cell.trim().is_empty()).count()
}

/// Whether a spreadsheet would run the cell. A dash or a signed number is harmless.
fn is_formula(cell: &str) -> bool {
    let is_number = |rest: &str| rest.chars().all(|c| c.is_ascii_digit() || " .,%".contains(c));
    inert(cell) != cell && !cell.trim().strip_prefix(['+', '-']).is_some_and(is_number)
}
