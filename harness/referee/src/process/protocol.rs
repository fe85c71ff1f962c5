//! The protocol for Python and `command` bots: lines of JSON in, and one line in reply to each.
//!
//! Our own script around a Python bot understands more. It may be sent a JSON list of turns, and then
//! separates its replies with tabs. It reports a failure as `!ENDING message`, and then exits.
//! Before its reply to a single turn it may send its best move so far any number of times, as `~MOVE`.

use serde::Serialize;
use serde_json::value::RawValue;
use umatobi_game::{Game, Moves, Record, View};
use umatobi_sdk::{Outcome, Seat};
use umatobi_system::text::{excerpt, quoted};
use umatobi_system::{BotError, Fault};

use crate::player::Abilities;
use crate::reasons;

const VERSION: u32 = 1;
const LONGEST_LINE: usize = 64 << 10;

/// The fields that every request has.
pub struct Heading {
    game: String,
    rules: Box<RawValue>,
}

/// The first request.
#[derive(Serialize)]
pub struct SetupLine<'a> {
    protocol: u32,
    game: &'a str,
    rules: &'a RawValue,
    options: &'a str,
    move_ms: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_plies: Option<u32>,
}

/// All that a program is told about one turn, or about the end of a game.
#[derive(Serialize)]
pub struct TurnLine<'a> {
    game: &'a str,
    rules: &'a RawValue,
    position: &'a RawValue,
    seat: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    to_move: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    forfeit: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    legal: Option<&'a Moves>,
    #[serde(skip_serializing_if = "Option::is_none")]
    history: Option<&'a Moves>,
    /// For our script, the text that `umatobi.position` reads in a game with secrets.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub view: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    deal: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new_game: Option<bool>,
    /// What is left in the time bank, where there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bank_ms: Option<u32>,
    /// For a bot that plays in lockstep, which of its running games this is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slot: Option<usize>,
    seed: u64,
}

impl Heading {
    pub fn new(game: &Game) -> Heading {
        Heading { game: game.name().to_owned(), rules: game.told_settings() }
    }

    pub fn setup<'a>(&'a self, options: &'a str, move_ms: u32, max_plies: Option<u32>) -> SetupLine<'a> {
        SetupLine { protocol: VERSION, game: &self.game, rules: &self.rules, options, move_ms, max_plies }
    }

    /// `end` is the game's record if it is over, and `bits` are the next of the bot's random stream.
    pub fn turn<'a>(&'a self, view: &'a View, seat: Seat, end: Option<Record>, bits: u64) -> TurnLine<'a> {
        TurnLine {
            game: &self.game,
            rules: &self.rules,
            position: &view.position,
            seat: seat.index(),
            to_move: end.map(|_| view.to_move.index()),
            result: end.map(|end| match end.outcome {
                Outcome::Win(winner) if winner == seat => "win",
                Outcome::Win(_) => "loss",
                Outcome::Draw => "draw",
            }),
            forfeit: end.map(|end| end.ending.is_forfeit()),
            legal: end.is_none().then_some(&view.legal),
            history: view.history.as_ref(),
            view: None,
            deal: view.deal,
            new_game: None,
            bank_ms: None,
            slot: None,
            // The seed has 53 bits, which a JavaScript number holds exactly.
            seed: bits >> 11,
        }
    }
}

pub fn write_line(buffer: &mut Vec<u8>, request: &impl Serialize) {
    serde_json::to_writer(&mut *buffer, request).expect("writing to memory cannot fail");
    buffer.push(b'\n');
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
        Some(("!crash", message)) => Err(BotError::new(Fault::Crash, message)),
        Some(("!illegal", message)) => Err(BotError::new(Fault::Illegal, message)),
        Some(("!memory", message)) => Err(BotError::new(Fault::Memory, message)),
        Some(("!game", message)) => Err(BotError::new(Fault::InGame, message)),
        Some(("!refused", message)) => Err(reasons::refused(message)),
        _ => Ok(text.to_owned()),
    }
}

pub fn read_ready(line: &[u8], by_runner: bool) -> Result<Abilities, BotError> {
    let ready = |lockstep, wants_results| Ok(Abilities { lockstep, wants_results, wants_views: true });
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
    legal: impl ExactSizeIterator<Item = &'a Moves>,
    answers: &mut Vec<i64>,
) -> Result<(), BotError> {
    let text = read_line(line, by_runner)?;
    let mut replies = text.splitn(legal.len(), '\t');
    for legal in legal {
        let reply = replies.next().unwrap_or_default();
        let Moves::Named { names, .. } = legal else {
            answers.push(reply.parse().map_err(|_| wrong_reply(reply, ", which is no move"))?);
            continue;
        };
        let unquoted = reply.starts_with('"').then(|| serde_json::from_str::<String>(reply).ok()).flatten();
        let name = unquoted.as_deref().unwrap_or(reply);
        let illegal = || BotError::new(Fault::Illegal, format!("played {}", quoted(name)));
        answers.push(1 + names.split(' ').position(|legal| legal == name).ok_or_else(illegal)? as i64);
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
