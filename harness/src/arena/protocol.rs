//! The protocol for Python and `command` bots: lines of JSON in, and one line in reply to each.

use serde_json::json;
use umatobi_sdk::Move;

use super::reasons;
use crate::error::{BotError, Fault};
use crate::games::{Deal, Position, Spec, write_numbers};
use crate::text::{excerpt, quoted};

const VERSION: u32 = 1;
const LONGEST_LINE: usize = 64 << 10;

/// The fields that every request starts with: `"game":"stones","rules":{"max_take":10}`.
pub fn heading(spec: &Spec) -> String {
    format!("\"game\":{},\"rules\":{}", json!(spec.game()), spec.rules_json())
}

pub fn setup_line(heading: &str, spec: &Spec, options: &str, move_ms: u32) -> String {
    let max_plies =
        spec.course_game().map(|game| format!(",\"max_plies\":{}", game.max_plies)).unwrap_or_default();
    format!(
        "{{\"protocol\":{VERSION},{heading},\"options\":{},\"move_ms\":{move_ms}{max_plies}}}\n",
        json!(options)
    )
}

/// All that a program is told about one turn.
pub struct Turn<'a> {
    pub position: &'a dyn Position,
    pub deal: &'a Deal,
    /// The moves that led from the opening to the position.
    pub moves: &'a [Move],
    /// In a course's game, the names of the opening's moves, of those moves, and perhaps of later ones.
    pub names: &'a str,
    /// What is left in the time bank, where there is one.
    pub bank_ms: Option<u32>,
}

pub fn write_turn(line: &mut Vec<u8>, heading: &str, spec: &Spec, turn: &Turn, new_game: bool, bits: u64) {
    let Turn { position, deal, moves, names, bank_ms } = *turn;
    let status = position.status();
    line.push(b'{');
    line.extend(heading.as_bytes());
    line.extend(b",\"position\":");
    position.write_json(line);
    line.extend(b",\"seat\":");
    write_numbers(line, [status.to_move.index()], b',');
    line.extend(b",\"legal\":[");
    if let Some(game) = spec.course_game() {
        write_names(
            line,
            position.names().unwrap_or_default().iter().map(String::as_str),
            game.has_named_moves,
        );
        line.extend(b"],\"history\":[");
        write_names(line, names.split(' ').take(deal.opening.len() + moves.len()), game.has_named_moves);
        line.extend(b"],\"deal\":");
        write_numbers(line, [deal.number()], b',');
    } else {
        write_numbers(line, 1..=status.move_count, b',');
        line.extend(b"],\"history\":[");
        write_numbers(line, deal.opening.iter().chain(moves).copied(), b',');
        line.push(b']');
    }
    line.extend(if new_game { &b",\"new_game\":true"[..] } else { b",\"new_game\":false" });
    if let Some(bank_ms) = bank_ms {
        line.extend(b",\"bank_ms\":");
        write_numbers(line, [bank_ms], b',');
    }
    line.extend(b",\"seed\":");
    // The seed has 53 bits, which a JavaScript number holds exactly.
    write_numbers(line, [bits >> 11], b',');
    line.extend(b"}\n");
}

/// Appends moves as the game gave them: as JSON strings, or as numbers.
fn write_names<'a>(line: &mut Vec<u8>, names: impl Iterator<Item = &'a str>, as_strings: bool) {
    for (place, name) in names.enumerate() {
        line.extend((place > 0).then_some(b','));
        match as_strings {
            true => serde_json::to_writer(&mut *line, name).expect("writing to memory cannot fail"),
            false => line.extend(name.as_bytes()),
        }
    }
}

/// The length of the first reply, once it is complete or too long to be one.
pub fn reply_length(bytes: &[u8]) -> Option<usize> {
    let end = bytes.iter().take(LONGEST_LINE + 1).position(|&byte| byte == b'\n');
    end.map(|end| end + 1).or((bytes.len() > LONGEST_LINE).then_some(LONGEST_LINE + 1))
}

/// With `by_runner`, the line may be a failure that our script for Python bots reports.
fn read_line(line: &[u8], by_runner: bool) -> Result<String, BotError> {
    if !line.ends_with(b"\n") {
        return Err(BotError::new(Fault::Illegal, "replied with a line past the limit of 64 KiB"));
    }
    let text = String::from_utf8_lossy(line);
    let text = text.trim_start_matches('\u{feff}').trim();
    match text.split_once(' ').filter(|_| by_runner) {
        Some(("!crash", message)) => Err(reasons::reported(Fault::Crash, message)),
        Some(("!illegal", message)) => Err(reasons::reported(Fault::Illegal, message)),
        Some(("!memory", message)) => Err(reasons::reported(Fault::Memory, message)),
        Some(("!game", message)) => Err(reasons::reported(Fault::InGame, message)),
        Some(("!refused", message)) => Err(reasons::refused(message)),
        _ => Ok(text.to_owned()),
    }
}

pub fn read_ready(line: &[u8], by_runner: bool) -> Result<(), BotError> {
    match read_line(line, by_runner)?.as_str() {
        "ready" => Ok(()),
        "unsupported" => Err(reasons::unsupported()),
        other => Err(wrong_reply(other, " instead of \"ready\" (log to standard error)")),
    }
}

/// Where the moves have `names`, the reply is one of those, with or without JSON's quotes.
pub fn read_move(line: &[u8], by_runner: bool, names: Option<&[String]>) -> Result<i64, BotError> {
    let text = read_line(line, by_runner)?;
    let Some(names) = names else {
        return text.parse().map_err(|_| wrong_reply(&text, ", which is no move"));
    };
    let name = serde_json::from_str::<String>(&text).unwrap_or(text);
    let place = names.iter().position(|legal| *legal == name);
    place
        .map(|place| place as i64 + 1)
        .ok_or_else(|| BotError::new(Fault::Illegal, format!("played {}", quoted(&name))))
}

fn wrong_reply(text: &str, complaint: &str) -> BotError {
    BotError::new(Fault::Illegal, format!("replied \"{}\"{complaint}", excerpt(text, 60)))
}
