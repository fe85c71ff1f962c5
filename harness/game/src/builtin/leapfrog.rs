//! Leapfrog's settings and drawing.

use std::collections::BTreeMap;

use serde::Serialize;
use umatobi_sdk::{Game, Leapfrog, Move, Seat};

use super::rules::{BuiltinGame, rules};
use super::settings::{Info, Key};

/// The most cells that one drawing shows.
const WINDOW: i32 = 24;

pub const INFO: Info = Info {
    name: Leapfrog::NAME,
    keys: &[Key { name: "pieces", default: 3, most: 4 }, Key { name: "length", default: 10, most: 100 }],
    row: None,
    varied: "leapfrog:opening=7",
    how_to_play: "Move k sends your k-th piece from the front to the nearest empty cell ahead. \
                  The first piece in the goal cell wins.",
    worth: Info::WIN_OR_LOSS,
    classics: &[],
    plies: |settings| settings.get("length") + 1..=2 * settings.get("pieces") * (settings.get("length") + 1),
    rules: rules::<Leapfrog>,
};

impl BuiltinGame for Leapfrog {
    fn to_json(&self) -> impl Serialize {
        BTreeMap::from([("cells", Seat::BOTH.map(|seat| self.cells(seat)))])
    }

    fn piece(&self, choice: Move) -> Option<String> {
        Some(format!("{}{choice}", ["A", "B"][self.to_move().index()]))
    }

    /// Each piece is numbered by the move that picks it.
    fn draw(&self) -> String {
        let cells = Seat::BOTH.map(|seat| self.cells(seat));
        let start = -2 * self.rules().pieces as i32;
        let last = self.goal().min((self.leader() + 6).max(start + WINDOW - 1));
        let width = if last >= 100 { 4 } else { 3 };
        let (mut pieces, mut ruler) = (String::new(), String::new());
        for cell in start.max(last - WINDOW + 1)..=last {
            let piece = ["A", "B"].iter().zip(&cells).find_map(|(letter, cells)| {
                cells.iter().position(|&at| at == cell).map(|index| format!("{letter}{}", index + 1))
            });
            let empty = if cell == self.goal() { "*" } else { "." };
            pieces += &format!("{:>width$}", piece.as_deref().unwrap_or(empty));
            ruler += &format!("{cell:>width$}");
        }
        if last < self.goal() {
            ruler += &format!(" … {}", self.goal());
        }
        format!("{pieces}\n{ruler}")
    }

    fn describe(&self, choice: Move) -> String {
        let from = self.cells(self.to_move())[choice as usize - 1];
        let to = from + self.distance(choice) as i32;
        let total =
            |position: &Leapfrog| Seat::BOTH.iter().flat_map(|&seat| position.cells(seat)).sum::<i32>();
        let after = self.after(choice);
        let mut words = format!("{} from {from} to {to}", if to - from == 1 { "steps" } else { "jumps" });
        // Pieces are numbered from the front, so the next drawing has another name for one that overtakes.
        let index = 1 + after.cells(self.to_move()).iter().filter(|&&cell| cell > to).count() as Move;
        words.extend(self.piece(index).filter(|_| index != choice).map(|name| format!(" to become {name}")));
        if total(&after) - total(self) > to - from {
            words.push_str(", and those behind catch up");
        }
        words
    }
}
