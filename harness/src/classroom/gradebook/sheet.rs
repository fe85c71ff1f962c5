//! A CSV file as a course system or a spreadsheet saved it, and the same written back.

use std::path::Path;

use encoding_rs::Encoding;

use crate::classroom::sheets::BYTE_ORDER_MARK;
use crate::files;
use crate::text::{decode, inert};

const MOST_BYTES: u64 = 16 << 20;

/// The cells of a gradebook, and what is needed to write it back in the same form.
pub(super) struct Sheet {
    pub rows: Vec<Vec<String>>,
    /// The index of the row of headings. Titles may stand above it.
    pub header: usize,
    separator: u8,
    crlf: bool,
}

/// The error completes a sentence that starts with the file's name.
pub(super) fn read_text(path: &Path, encoding: Option<&'static Encoding>) -> Result<String, String> {
    let bytes = files::read_at_most(path, MOST_BYTES).map_err(|error| format!("cannot be read: {error}"))?;
    let bytes = bytes.ok_or("is larger than the limit of 16 MiB; is it the right file?")?;
    if bytes.starts_with(b"PK") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err("is a workbook; save it as CSV UTF-8".into());
    }
    decode(&bytes, encoding)
        .map_err(|cause| format!("{cause}; save it as CSV UTF-8, or add --encoding, as in windows-1252"))
}

impl Sheet {
    /// Splits the text at whichever separator gives the most columns.
    pub fn parse(text: &str) -> Sheet {
        let sheets = [b'|', b'\t', b';', b','].map(|separator| Sheet::split(text, separator));
        sheets.into_iter().max_by_key(|sheet| filled(sheet.headings())).expect("there are separators")
    }

    fn split(text: &str, separator: u8) -> Sheet {
        let reader = csv::ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        let rows: Vec<Vec<String>> =
            reader.into_records().flatten().map(|row| row.iter().map(str::to_owned).collect()).collect();
        // The header is the first of the fullest rows that hold no number.
        let is_worded = |row: &[String]| row.iter().all(|cell| cell.trim().parse::<f64>().is_err());
        let header =
            (0..rows.len()).rev().max_by_key(|&row| (is_worded(&rows[row]), filled(&rows[row]))).unwrap_or(0);
        Sheet { rows, header, separator, crlf: text.contains("\r\n") }
    }

    pub fn headings(&self) -> &[String] {
        self.rows.get(self.header).map_or(&[], Vec::as_slice)
    }

    /// The indices of the rows below the header.
    pub fn body(&self) -> std::ops::Range<usize> {
        self.header + 1..self.rows.len()
    }

    pub fn cell(&self, row: usize, column: usize) -> &str {
        self.rows[row].get(column).map_or("", |cell| cell.trim())
    }

    /// The decimal mark that the sheet's own numbers use.
    pub fn decimal_mark(&self) -> &'static str {
        let uses = |mark: char| {
            let is_decimal = |(whole, part): (&str, &str)| {
                whole.parse::<u64>().is_ok() && part.len() < 3 && part.parse::<u8>().is_ok()
            };
            self.rows.iter().flatten().any(|cell| cell.trim().split_once(mark).is_some_and(is_decimal))
        };
        if !uses('.') && (uses(',') || self.separator == b';') { "," } else { "." }
    }

    /// Puts a `'` before each cell that a spreadsheet would run as a formula, and returns how many there
    /// were. A dash or a signed number is left alone.
    pub fn escape_formulas(&mut self) -> usize {
        let is_harmless = |cell: &str| {
            cell.trim()
                .strip_prefix(['+', '-'])
                .is_some_and(|rest| rest.chars().all(|c| c.is_ascii_digit() || " .,%".contains(c)))
        };
        let live = self.rows.iter_mut().flatten().filter(|cell| inert(cell) != **cell && !is_harmless(cell));
        live.map(|cell| *cell = inert(cell).into_owned()).count()
    }

    pub fn into_bytes(self) -> Vec<u8> {
        let ending = if self.crlf { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') };
        let mut builder = csv::WriterBuilder::new();
        let mut writer = builder
            .delimiter(self.separator)
            .terminator(ending)
            .flexible(true)
            .from_writer(Vec::from(BYTE_ORDER_MARK));
        self.rows.iter().try_for_each(|row| writer.write_record(row)).expect("writing to memory cannot fail");
        writer.into_inner().expect("writing to memory cannot fail")
    }
}

fn filled(row: &[String]) -> usize {
    row.iter().filter(|cell| !cell.trim().is_empty()).count()
}
