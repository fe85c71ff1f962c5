//! Whether a bot that has only the protocol's JSON can read a game's positions.

use serde_json::Value;
use umatobi_sdk::{Random, testing};
use umatobi_system::Result;
use umatobi_system::text::quoted;

use super::engine::Engine;
use super::explore::reach;
use super::process::Line;

/// JavaScript, and many JSON libraries, round a whole number above this.
const LARGEST_EXACT: u64 = 1 << 53;
const GAMES: u64 = 10;

/// Looks at the positions of a few random games from the end of a line, and says what is wrong with them.
pub fn unreadable(game: &Engine, line: &Line) -> Result<Option<String>> {
    let mut process = game.borrow()?;
    let mut has_text = false;
    for number in 0..GAMES {
        let mut bits = testing::bits(number);
        let mut status = reach(&mut process, 0, line)?;
        for ply in 0..game.max_plies as usize {
            let slot = ply % 2;
            let position: Value = serde_json::from_str(&process.texts(slot, false)?.json).unwrap_or_default();
            has_text |= position != "";
            if let Some(field) = large_field("position", &position) {
                return Ok(Some(format!(
                    "{} holds a number above 2^53, which JavaScript and many JSON libraries round; \
                     for bots in other languages, split it or send it as text",
                    quoted(field)
                )));
            }
            if status.outcome.is_some() {
                break;
            }
            process.after(1 - slot, slot, 1 + Random::new(&mut bits).below(status.move_count));
            status = process.run(|reply| Ok(reply.played()?.0))?;
        }
    }
    let warning = "positions have no text, so bots in other languages see nothing of them; \
                   define `__str__` or `grid()`, or make the class a dataclass";
    Ok((!has_text).then(|| warning.to_owned()))
}

/// The innermost field that holds too large a number. `name` is that of the value's own.
fn large_field<'a>(name: &'a str, value: &'a Value) -> Option<&'a str> {
    match value {
        Value::Number(number) => {
            let size = number.as_i64().map(i64::unsigned_abs);
            let size = size.or(number.as_f64().map(|size| size.abs() as u64))?;
            (size > LARGEST_EXACT).then_some(name)
        }
        Value::Array(items) => items.iter().find_map(|item| large_field(name, item)),
        Value::Object(fields) => fields.iter().find_map(|(name, value)| large_field(name, value)),
        _ => None,
    }
}
