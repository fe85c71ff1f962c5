//! Builds CSV text in memory.

/// Excel reads a CSV file as UTF-8 only if it starts with this mark.
pub const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A table that is being written.
pub struct Csv(::csv::Writer<Vec<u8>>);

impl Default for Csv {
    fn default() -> Csv {
        Csv(::csv::WriterBuilder::new().buffer_capacity(256).flexible(true).from_writer(Vec::new()))
    }
}

impl Csv {
    /// Starts a table with this row.
    pub fn new(header: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Csv {
        let mut csv = Csv::default();
        csv.row(header);
        csv
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<[u8]>>) {
        self.0.write_record(cells).expect("writing to memory cannot fail");
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.0.into_inner().expect("writing to memory cannot fail")
    }

    pub fn into_text(self) -> String {
        String::from_utf8_lossy(&self.into_bytes()).into_owned()
    }
}
