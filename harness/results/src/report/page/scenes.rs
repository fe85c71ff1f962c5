//! The positions that a page draws. Whatever recurs is stored once, and named by its place in a list.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use umatobi_game::{Drawing, Picture, Position};
use umatobi_system::text::printable;

/// The character that stands for the first of the `cells`. Those after it follow, without the surrogates.
const FIRST_CODE: u32 = '0' as u32;

/// `unpack.js` reads this.
#[derive(Default, Serialize)]
pub(super) struct Scenes {
    /// Positions, the frames of their boards, and rows of balls.
    parts: Vec<Box<RawValue>>,
    /// The text and the seat of each kind of cell, or nothing for a hole.
    cells: Vec<Option<(String, Option<u8>)>>,
    #[serde(skip)]
    part_indices: HashMap<String, usize>,
    #[serde(skip)]
    cell_codes: HashMap<Option<(String, Option<u8>)>, char>,
    #[serde(skip)]
    pub bytes: usize,
}

impl Scenes {
    pub fn part(&mut self, part: &Value) -> usize {
        *self.part_indices.entry(part.to_string()).or_insert_with_key(|json| {
            self.bytes += json.len() + 1;
            self.parts.push(RawValue::from_string(json.clone()).expect("it has just been written"));
            self.parts.len() - 1
        })
    }

    pub fn position(&mut self, position: &dyn Position) -> usize {
        let scene = position.scene().unwrap_or_else(|| {
            let mut scene = match &*position.drawing() {
                Drawing::Board(picture) => self.board(picture),
                Drawing::Fields(fields) => json!({ "fields": fields }),
                Drawing::Text(text) => json!({ "text": text }),
            };
            if let Some(scores) = position.scores() {
                scene["scores"] = json!(scores);
            }
            scene
        });
        self.part(&scene)
    }

    fn board(&mut self, picture: &Picture) -> Value {
        let lengths: Vec<usize> = picture.rows.iter().map(Vec::len).collect();
        let mut frame = json!({ "lengths": lengths, "columns": picture.column_labels, "rows": picture.row_labels, "shape": picture.shape });
        let names = || picture.cells().map(|cell| cell?.name.as_deref().map(printable));
        if names().any(|name| name.is_some()) {
            frame["names"] = json!(names().collect::<Vec<_>>());
        }
        let code = |cell: Option<&umatobi_game::Cell>| {
            *self.cell_codes.entry(cell.map(|cell| (cell.text.clone(), cell.seat))).or_insert_with_key(
                |cell| {
                    let code = FIRST_CODE + self.cells.len() as u32;
                    self.bytes += 10 + cell.as_ref().map_or(0, |(text, _)| text.len());
                    self.cells.push(cell.clone());
                    char::from_u32(if code < 0xD800 { code } else { code + 0x800 })
                        .unwrap_or(char::REPLACEMENT_CHARACTER)
                },
            )
        };
        let cells: String = picture.cells().map(code).collect();
        let mut scene = json!({ "frame": self.part(&frame), "board": cells });
        if !picture.caption.is_empty() {
            scene["caption"] = json!(self.part(&json!(picture.caption)));
        }
        scene
    }
}
