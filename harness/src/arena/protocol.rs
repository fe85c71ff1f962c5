//! The protocol for Python and `command` bots: lines of JSON in, and one line in reply to each.

use serde_json::json;

use super::reasons;
use crate::error::{BotError, Fault};
use crate::games::{Position, Spec, write_numbers};
use crate::text::excerpt;

const VERSION: u32 = 1;
const LONGEST_LINE: usize = 64 << 10;

/// The fields that every request starts with: `"game":"stones","rules":{"max_take":10}`.
pub fn heading(spec: &Spec) -> String {
    format!("\"game\":{},\"rules\":{}", json!(spec.game()), spec.rules_json())
}

pub fn setup_line(heading: &str, options: &str, move_ms: u32) -> String {
    format!("{{\"protocol\":{VERSION},{heading},\"options\":{},\"move_ms\":{move_ms}}}\n", json!(options))
}

pub fn write_turn(
    line: &mut Vec<u8>,
    heading: &str,
    position: &dyn Position,
    history: &[u32],
    new_game: bool,
    bits: u64,
) {
    let status = position.status();
    line.push(b'{');
    line.extend(heading.as_bytes());
    line.extend(b",\"position\":");
    position.write_json(line);
    line.extend(b",\"seat\":");
    write_numbers(line, [status.to_move.index()], b',');
    line.extend(b",\"legal\":[");
    write_numbers(line, 1..=status.move_count, b',');
    line.extend(b"],\"history\":[");
    write_numbers(line, history.iter().copied(), b',');
    line.extend(if new_game { &b"],\"new_game\":true"[..] } else { b"],\"new_game\":false" });
    line.extend(b",\"seed\":");
    // The seed has 53 bits, which a JavaScript number holds exactly.
    write_numbers(line, [bits >> 11], b',');
    line.extend(b"}\n");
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

pub fn read_move(line: &[u8], by_runner: bool) -> Result<i64, BotError> {
    let text = read_line(line, by_runner)?;
    text.parse().map_err(|_| wrong_reply(&text, ", which is no move"))
}

fn wrong_reply(text: &str, complaint: &str) -> BotError {
    BotError::new(Fault::Illegal, format!("replied \"{}\"{complaint}", excerpt(text, 60)))
}
