//! The rows of `games.csv` and `deals.csv`. There are millions, so whatever needs quoting goes
//! through the CSV writer once, and only numbers are added for each row.

use crate::analysis::marks::Examiner;
use crate::arena::GameSetup;
use crate::for_game;
use crate::games::{Deal, Hosted, Record, Spec, winner_name, write_numbers};
use crate::tournament::GameId;

pub const GAME_COLUMNS: [&str; 11] = [
    "id",
    "game",
    "round",
    "first",
    "second",
    "winner",
    "ending",
    "first_score",
    "second_score",
    "moves",
    "detail",
];
pub const DEAL_COLUMNS: [&str; 4] = ["game", "round", "spec", "opening"];

/// CSV in memory.
pub struct Csv(csv::Writer<Vec<u8>>);

impl Default for Csv {
    fn default() -> Csv {
        Csv(csv::WriterBuilder::new().buffer_capacity(256).flexible(true).from_writer(Vec::new()))
    }
}

impl Csv {
    /// Starts with this row.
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

/// The quoted cells, cut wherever a cell holds `HOLE`. No name holds a control character.
struct Template<const PARTS: usize>([Vec<u8>; PARTS]);

const HOLE: &str = "\u{1}";

impl<const PARTS: usize> Template<PARTS> {
    fn new(cells: &[&str]) -> Self {
        let row = Csv::new(cells.iter().chain(&[HOLE])).into_bytes();
        let mut parts = row.split(|byte| HOLE.as_bytes().contains(byte));
        Template(std::array::from_fn(|_| parts.next().unwrap_or_default().to_vec()))
    }

    /// Fills every hole with the round. The row ends after a comma.
    #[inline]
    fn write(&self, row: &mut Vec<u8>, round: u32) {
        let mut digits = itoa::Buffer::new();
        let round = digits.format(round).as_bytes();
        row.extend_from_slice(&self.0[0]);
        for part in &self.0[1..] {
            row.extend_from_slice(round);
            row.extend_from_slice(part);
        }
    }
}

/// Writes the games of two bots in one seating.
pub struct GameRows(Template<3>);

impl GameRows {
    pub fn new(label: &str, [first, second]: [&str; 2]) -> GameRows {
        GameRows(Template::new(&[&format!("{label}/{HOLE}/{first}/{second}"), label, HOLE, first, second]))
    }

    #[inline]
    pub fn write(&self, row: &mut Vec<u8>, round: u32, record: Record, scores: Option<[i32; 2]>) {
        self.0.write(row, round);
        for cell in [winner_name(record.outcome), record.ending.name()] {
            row.extend_from_slice(cell.as_bytes());
            row.push(b',');
        }
        match scores {
            Some(scores) => write_numbers(row, scores, b','),
            None => row.push(b','),
        }
        row.push(b',');
        write_moves(row, record.moves);
        row.push(b',');
        match record.detail {
            "" => row.push(b'\n'),
            detail => {
                row.extend(Csv::new([&*crate::text::inert(&crate::text::printable(detail))]).into_bytes())
            }
        }
    }
}

#[inline]
fn write_moves(row: &mut Vec<u8>, moves: &[u8]) {
    if !moves.is_empty() && moves.iter().fold(0, |most, &choice| choice.max(most)) < 10 {
        row.extend(moves.iter().flat_map(|choice| [b'0' + choice, b' ']));
        row.pop();
    } else {
        write_numbers(row, moves.iter().copied(), b' ');
    }
}

/// Writes the deals of one label.
pub struct DealRows<'a> {
    start: Template<2>,
    spec: &'a Spec,
    /// The spec's cell, unless each deal has its own.
    fixed_cell: Option<Vec<u8>>,
}

impl<'a> DealRows<'a> {
    pub fn new(event: &'a GameSetup) -> Self {
        let spec = &event.spec;
        let fixed_cell = (!spec.draws_rows()).then(|| {
            let mut cell = Vec::new();
            write_spec(&mut cell, spec, spec.row().unwrap_or_default());
            cell
        });
        DealRows { start: Template::new(&[&event.label, HOLE]), spec, fixed_cell }
    }

    #[inline]
    pub fn write<G>(&self, row: &mut Vec<u8>, round: u32, deal: &Deal<G>) {
        self.start.write(row, round);
        match &self.fixed_cell {
            Some(cell) => row.extend_from_slice(cell),
            None => write_spec(row, self.spec, &deal.row),
        }
        row.push(b',');
        write_moves(row, &deal.opening);
        row.push(b'\n');
    }
}

/// A spec holds commas, and never a quote.
fn write_spec(cell: &mut Vec<u8>, spec: &Spec, row: &[i32]) {
    cell.push(b'"');
    spec.write_dealt(row, cell);
    cell.push(b'"');
}

/// The header of `games.csv` and one game's row.
pub fn game_csv(event: &GameSetup, id: &GameId, record: Record) -> String {
    fn scores<G: Hosted>(event: &GameSetup, round: u32, record: Record) -> Option<[i32; 2]> {
        Examiner::<G>::new(event).round(round).judge(record)?.last_position.scores()
    }
    let mut csv = Csv::new(GAME_COLUMNS).into_bytes();
    let scores = for_game!(event.spec, G => scores::<G>(event, id.round, record));
    GameRows::new(&id.label, [&id.names[0], &id.names[1]]).write(&mut csv, id.round, record, scores);
    String::from_utf8_lossy(&csv).into_owned()
}
