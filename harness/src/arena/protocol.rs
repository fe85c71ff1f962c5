//! The protocol for Python and `command` bots: lines of JSON in, and one line in reply to each.
//!
//! Our own script around a Python bot understands more. It may be sent a JSON list of turns, and then
//! separates its replies with tabs. It reports a failure as `!ENDING message`, and then exits, unless
//! the request began with `+`.

use serde_json::json;
use umatobi_sdk::{Move, Outcome, Seat};

use super::reasons;
use super::wire::Abilities;
use crate::error::{BotError, Fault};
use crate::games::{Deal, Position, Record, Spec, write_numbers};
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

/// All that a program is told about one turn, or about the end of a game.
pub struct Turn<'a> {
    pub position: &'a dyn Position,
    pub seat: Seat,
    pub deal: &'a Deal,
    /// The moves that led from the opening to the position.
    pub moves: &'a [Move],
    /// In a course's game, the names of the opening's moves, of those moves, and perhaps of later ones.
    pub names: &'a str,
    pub new_game: bool,
    /// What is left in the time bank, where there is one.
    pub bank_ms: Option<u32>,
    /// For a bot that plays in lockstep, which of its running games this is.
    pub slot: Option<usize>,
    /// The game's record, if it is over.
    pub end: Option<Record<'a>>,
    /// The next bits of the bot's random stream.
    pub bits: u64,
}

impl Turn<'_> {
    /// Appends the turn as a JSON object.
    pub fn write(&self, line: &mut Vec<u8>, heading: &str, spec: &Spec) {
        let Turn { position, deal, moves, .. } = *self;
        let number = |line: &mut Vec<u8>, key: &str, number: u64| {
            line.extend(key.as_bytes());
            write_numbers(line, [number], b',');
        };
        let as_strings = spec.course_game().map(|game| game.has_named_moves);
        line.push(b'{');
        line.extend(heading.as_bytes());
        line.extend(b",\"position\":");
        position.write_json(line);
        number(line, ",\"seat\":", self.seat.index() as u64);
        if let Some(end) = self.end {
            number(line, ",\"to_move\":", position.status().to_move.index() as u64);
            let result = match end.outcome {
                Outcome::Win(winner) if winner == self.seat => "win",
                Outcome::Win(_) => "loss",
                Outcome::Draw => "draw",
            };
            line.extend(format!(",\"result\":\"{result}\",\"forfeit\":{}", end.ending.is_forfeit()).bytes());
        } else {
            line.extend(b",\"legal\":[");
            match (position.names(), as_strings) {
                (Some(names), Some(as_strings)) => {
                    write_names(line, names.iter().map(String::as_str), as_strings)
                }
                _ => write_numbers(line, 1..=position.status().move_count, b','),
            }
            line.push(b']');
        }
        line.extend(b",\"history\":[");
        if let Some(as_strings) = as_strings {
            write_names(line, self.names.split(' ').take(deal.opening.len() + moves.len()), as_strings);
            number(line, "],\"deal\":", deal.number());
        } else {
            write_numbers(line, deal.opening.iter().chain(moves).copied(), b',');
            line.push(b']');
        }
        if self.end.is_none() {
            line.extend(if self.new_game { &b",\"new_game\":true"[..] } else { b",\"new_game\":false" });
            self.bank_ms.inspect(|&bank_ms| number(line, ",\"bank_ms\":", bank_ms.into()));
        }
        self.slot.inspect(|&slot| number(line, ",\"slot\":", slot as u64));
        // The seed has 53 bits, which a JavaScript number holds exactly.
        number(line, ",\"seed\":", self.bits >> 11);
        line.push(b'}');
    }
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

/// The length of the first reply to so many turns, once it is complete or too long to be one.
pub fn reply_length(bytes: &[u8], turns: usize) -> Option<usize> {
    // A name of 32 characters takes at most 400 bytes as JSON.
    let longest = LONGEST_LINE.max(400 * turns);
    let end = bytes.iter().take(longest + 1).position(|&byte| byte == b'\n');
    end.map(|end| end + 1).or((bytes.len() > longest).then_some(longest + 1))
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

pub fn read_ready(line: &[u8], by_runner: bool) -> Result<Abilities, BotError> {
    let ready = |lockstep, wants_results| Ok(Abilities { lockstep, wants_results });
    match read_line(line, by_runner)?.as_str() {
        "ready" => ready(false, false),
        "ready results" => ready(false, true),
        "ready lockstep" if by_runner => ready(true, false),
        "ready results lockstep" if by_runner => ready(true, true),
        "unsupported" => Err(reasons::unsupported()),
        other => Err(wrong_reply(other, " instead of \"ready\" (log to standard error)")),
    }
}

/// Reads one move for each of the positions. Where the moves have names, a reply is one of those, with or
/// without JSON's quotes.
pub fn read_moves<'a>(
    line: &[u8],
    by_runner: bool,
    names: impl ExactSizeIterator<Item = Option<&'a [String]>>,
    answers: &mut Vec<i64>,
) -> Result<(), BotError> {
    let text = read_line(line, by_runner)?;
    let mut replies = text.splitn(names.len(), '\t');
    for names in names {
        let reply = replies.next().unwrap_or_default();
        let Some(names) = names else {
            answers.push(reply.parse().map_err(|_| wrong_reply(reply, ", which is no move"))?);
            continue;
        };
        let unquoted = reply.starts_with('"').then(|| serde_json::from_str::<String>(reply).ok()).flatten();
        let name = unquoted.as_deref().unwrap_or(reply);
        let illegal = || BotError::new(Fault::Illegal, format!("played {}", quoted(name)));
        answers.push(1 + names.iter().position(|legal| legal == name).ok_or_else(illegal)? as i64);
    }
    Ok(())
}

/// Reads the reply to the ends of games.
pub fn read_ok(line: &[u8], by_runner: bool) -> Result<(), BotError> {
    let text = read_line(line, by_runner)?;
    if text.split('\t').all(|reply| reply == "ok") {
        Ok(())
    } else {
        Err(wrong_reply(&text, " instead of \"ok\""))
    }
}

fn wrong_reply(text: &str, complaint: &str) -> BotError {
    BotError::new(Fault::Illegal, format!("replied \"{}\"{complaint}", excerpt(text, 60)))
}
