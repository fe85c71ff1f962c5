//! The program protocol: lines of JSON in, and one line in reply to each.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::Rng;
use serde_json::json;

use super::GameSetup;
use super::fault::Fault;
use crate::games::{Ending, Hosted, Spec, write_numbers};
use crate::text::{excerpt, joined};

const VERSION: u32 = 1;
const LONGEST_LINE: usize = 64 << 10;

/// `"game":"stones","rules":{"max_take":10}`, which every request holds.
pub fn heading(spec: &Spec) -> String {
    let rules = joined(spec.named_rules().iter().map(|(name, value)| format!("\"{name}\":{value}")), ",");
    format!("\"game\":\"{}\",\"rules\":{{{rules}}}", spec.game())
}

pub fn write_setup(line: &mut Vec<u8>, event: &GameSetup, options: &str) {
    let (heading, options, move_ms) = (heading(&event.spec), json!(options), event.limits.move_ms);
    line.extend(
        format!("{{\"protocol\":{VERSION},{heading},\"options\":{options},\"move_ms\":{move_ms}}}\n").bytes(),
    );
}

pub fn write_turn<G: Hosted>(
    line: &mut Vec<u8>,
    heading: &str,
    position: &G,
    history: &[u8],
    new_game: bool,
    stream: &mut ChaCha8Rng,
) {
    line.push(b'{');
    line.extend(heading.as_bytes());
    line.extend(b",\"position\":");
    position.write_json(line);
    line.extend(b",\"seat\":");
    write_numbers(line, [position.to_move().index()], b',');
    line.extend(b",\"legal\":[");
    write_numbers(line, position.legal_moves(), b',');
    line.extend(b"],\"history\":[");
    write_numbers(line, history.iter().copied(), b',');
    line.extend(if new_game { &b"],\"new_game\":true"[..] } else { b"],\"new_game\":false" });
    line.extend(b",\"seed\":");
    // 53 bits, which a JavaScript number holds exactly.
    write_numbers(line, [stream.next_u64() >> 11], b',');
    line.extend(b"}\n");
}

/// The length of the first reply, once it is complete or too long to be one.
pub fn reply_length(bytes: &[u8]) -> Option<usize> {
    let end = bytes.iter().take(LONGEST_LINE + 1).position(|&byte| byte == b'\n');
    end.map(|end| end + 1).or((bytes.len() > LONGEST_LINE).then_some(LONGEST_LINE + 1))
}

/// `by_runner` admits the confessions of our script for Python bots.
fn read_line(line: &[u8], by_runner: bool) -> Result<String, Fault> {
    if !line.ends_with(b"\n") {
        return Err(Fault::illegal("replied with a line past the limit of 64 KiB"));
    }
    let text = String::from_utf8_lossy(line);
    let text = text.trim_start_matches('\u{feff}').trim();
    match text.split_once(' ').filter(|_| by_runner) {
        Some(("!crash", message)) => Err(Fault::confessed(Ending::Crash, message)),
        Some(("!illegal", message)) => Err(Fault::confessed(Ending::Illegal, message)),
        Some(("!memory", message)) => Err(Fault::confessed(Ending::Memory, message)),
        Some(("!refused", message)) => Err(Fault::Refused(message.to_owned())),
        _ => Ok(text.to_owned()),
    }
}

pub fn read_ready(line: &[u8], by_runner: bool) -> Result<(), Fault> {
    match read_line(line, by_runner)?.as_str() {
        "ready" => Ok(()),
        "unsupported" => Err(Fault::Unsupported),
        other => Err(Fault::illegal(format!(
            "replied \"{}\" instead of \"ready\" (log to standard error)",
            excerpt(other, 60)
        ))),
    }
}

pub fn read_move(line: &[u8], by_runner: bool) -> Result<i64, Fault> {
    let text = read_line(line, by_runner)?;
    text.parse().map_err(|_| Fault::illegal(format!("replied \"{}\", which is no move", excerpt(&text, 60))))
}
