//! Reads the results of a batch of operations. They come from a game, so each is checked.

use std::collections::HashSet;

use serde::de::IgnoredAny;
use serde_json::Value;
use umatobi_sdk::{Outcome, Seat};
use umatobi_system::text::{excerpt, printable, quoted};

use super::wire::{Failure, LONGEST_NAME, LONGEST_TEXT, MOST_MOVES, NO_GUESS};
use crate::{Picture, Status};

/// The most rows in a grid and cells in a row, and the most characters in a cell.
const WIDEST_GRID: usize = 64;
const WIDEST_CELL: usize = 8;
/// The most characters in a picture's cell or label, and in its caption.
const WIDEST_LABEL: usize = 32;
const LONGEST_CAPTION: usize = 1000;
const CHANCE: u8 = umatobi_sdk::abi::CHANCE as u8;

/// A board as rows of cells, from the top left.
pub type Grid = Vec<Vec<String>>;

/// What a game says about one position. The last four fields are filled in only for a picture.
#[derive(Clone, Default, PartialEq)]
pub struct Texts {
    pub moves: Vec<String>,
    /// Whether the moves are names rather than numbers. Where there are no moves, this is `None`.
    pub has_named_moves: Option<bool>,
    pub json: String,
    pub grid: Option<Grid>,
    pub picture: Option<Picture>,
    pub drawing: String,
    pub scores: Option<[i32; 2]>,
}

impl Failure {
    pub(super) fn new(operation: Option<usize>, method: &str, message: impl Into<String>) -> Failure {
        Failure { operation, location: String::new(), method: method.into(), message: message.into() }
    }

    pub(super) fn nonsense(operation: Option<usize>) -> Failure {
        Failure::new(
            operation,
            "",
            "wrote something into its process's channel; print only to standard error",
        )
    }

    pub(super) fn mixed(operation: Option<usize>) -> Failure {
        Failure::new(operation, "legal_moves", MIXED)
    }
}

pub(super) const MIXED: &str = "mixes numbers and names among its moves; make them all numbers, or all names";

/// Each method reads the result of one operation.
pub struct Reply<'a> {
    bytes: &'a [u8],
    /// How many results have been started on.
    count: usize,
    allows_chance: bool,
}

impl<'a> Reply<'a> {
    pub fn new(bytes: &'a [u8], allows_chance: bool) -> Self {
        Reply { bytes, count: 0, allows_chance }
    }

    /// The place of the operation whose result was read last.
    pub fn latest(&self) -> Option<usize> {
        self.count.checked_sub(1)
    }

    #[cold]
    fn wrong(&self, method: &str, message: String) -> Failure {
        Failure::new(self.latest(), method, message)
    }

    /// Starts on the next result, and takes its first bytes.
    #[inline]
    fn next<const N: usize>(&mut self) -> Result<[u8; N], Failure> {
        self.count += 1;
        let (first, rest) = self.bytes.split_first_chunk().ok_or_else(|| Failure::nonsense(self.latest()))?;
        self.bytes = rest;
        Ok(*first)
    }

    #[inline]
    fn string(&mut self, length: usize) -> Result<&'a str, Failure> {
        let text = self.bytes.split_off(..length).and_then(|bytes| str::from_utf8(bytes).ok());
        text.ok_or_else(|| Failure::nonsense(self.latest()))
    }

    #[inline]
    fn parse_status(&self, [seat, winner, low, high]: [u8; 4]) -> Result<Status, Failure> {
        const OUTCOMES: [Option<Outcome>; 4] =
            [Some(Outcome::Win(Seat::First)), Some(Outcome::Win(Seat::Second)), Some(Outcome::Draw), None];
        let move_count = u16::from_le_bytes([low, high]).into();
        let is_chance = seat == CHANCE;
        if is_chance && !self.allows_chance {
            let message = "lets chance move, which it never did when it was checked; announce that with `has_chance = True` in its class, or `HAS_CHANCE` in Rust";
            return Err(self.wrong("to_move", message.into()));
        }
        match (Seat::BOTH.get(if is_chance { 0 } else { seat.into() }), OUTCOMES.get(usize::from(winner))) {
            (Some(&to_move), Some(&outcome))
                if outcome.is_some() == (move_count == 0) && move_count <= MOST_MOVES =>
            {
                Ok(Status {
                    to_move,
                    move_count,
                    outcome,
                    is_cut_off: false,
                    is_chance: is_chance && move_count > 0,
                })
            }
            _ => Err(Failure::nonsense(self.latest())),
        }
    }

    /// Reads the result of `START`.
    pub fn status(&mut self) -> Result<Status, Failure> {
        let bytes = self.next()?;
        self.parse_status(bytes)
    }

    /// Reads the result of `GUESS`.
    pub fn guessed(&mut self) -> Result<Option<Status>, Failure> {
        let bytes = self.next()?;
        (bytes[0] != NO_GUESS).then(|| self.parse_status(bytes)).transpose()
    }

    /// Reads the result of `EQUAL`.
    pub fn is_equal(&mut self) -> Result<bool, Failure> {
        Ok(self.next()? == [1])
    }

    /// Reads the weights of a position with this status.
    pub fn weights(&mut self, status: Status) -> Result<Vec<u32>, Failure> {
        let count = u32::from_le_bytes(self.next()?);
        let bytes =
            self.bytes.split_off(..4 * count as usize).filter(|_| count == 0 || count == status.move_count);
        let weights =
            bytes.map(|bytes| Vec::from_iter(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes)));
        let are_sound = |weights: &Vec<u32>| {
            !weights.contains(&0) && weights.iter().copied().map(u64::from).sum::<u64>() <= u32::MAX.into()
        };
        weights.filter(are_sound).ok_or_else(|| Failure::nonsense(self.latest()))
    }

    fn two_floats(&mut self) -> Result<Option<[f64; 2]>, Failure> {
        let [are_there, floats @ ..] = self.next::<17>()?;
        Ok((are_there == 1).then(|| [0, 1].map(|index| f64::from_le_bytes(floats.as_chunks().0[index]))))
    }

    pub fn payoff_range(&mut self) -> Result<Option<[f64; 2]>, Failure> {
        match self.two_floats()? {
            Some([low, high]) if !(low < high && (high - low).is_finite()) => Err(self.wrong(
                "payoff_range",
                format!("has the payoff range {low} to {high}; give two finite numbers, the lower one first"),
            )),
            range => Ok(range),
        }
    }

    /// Reads the payoffs of a game that is over.
    pub fn payoffs(&mut self, [low, high]: [f64; 2]) -> Result<[f64; 2], Failure> {
        let message = match self.two_floats()? {
            Some(payoffs) if payoffs.iter().all(|payoff| (low..=high).contains(payoff)) => {
                // Adding 0 turns -0 into 0.
                return Ok(payoffs.map(|payoff| payoff + 0.0));
            }
            Some([first, second]) => format!(
                "pays {first} and {second}, but its range is {low} to {high}; keep each payoff finite and within that, or widen `payoff_range`"
            ),
            None => "is over, but has no payoffs; give them whenever `winner` gives a result".to_owned(),
        };
        Err(self.wrong("payoffs", message))
    }

    /// Reads the result of `AFTER`: the new status, and the name of the move.
    #[inline]
    pub fn played(&mut self) -> Result<(Status, &'a str), Failure> {
        let [status @ .., length] = self.next::<5>()?;
        let name = self.string(length.into())?;
        self.check_name(name)?;
        Ok((self.parse_status(status)?, name))
    }

    #[inline]
    fn check_name(&self, name: &str) -> Result<(), Failure> {
        let is_plain =
            (1..=LONGEST_NAME).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let is_valid = || {
            name.starts_with(char::is_alphanumeric)
                && name.chars().count() <= LONGEST_NAME
                && !name.contains(char::is_whitespace)
                && printable(name) == name
        };
        if is_plain || is_valid() {
            return Ok(());
        }
        let rule = format!(
            "a name starts with a letter or digit, holds no blank, and has at most {LONGEST_NAME} characters"
        );
        Err(self.wrong("legal_moves", format!("has a move named {}; {rule}", quoted(name))))
    }

    pub fn text(&mut self) -> Result<&'a str, Failure> {
        let length = u32::from_le_bytes(self.next()?);
        self.string(length as usize)
    }

    pub fn limited_text(&mut self) -> Result<&'a str, Failure> {
        let text = self.text()?;
        if text.len() > LONGEST_TEXT { Err(Failure::nonsense(self.latest())) } else { Ok(text) }
    }

    /// Reads `Text::Moves`, and says whether they are names rather than numbers, if there are any.
    pub fn moves(&mut self) -> Result<(Vec<String>, Option<bool>), Failure> {
        let moves: Vec<Value> =
            serde_json::from_str(self.text()?).map_err(|_| Failure::nonsense(self.latest()))?;
        let are_names = moves.first().map(Value::is_string);
        let name = |value: Value| {
            match value {
            Value::String(name) if are_names == Some(true) => self.check_name(&name).map(|()| name),
            Value::Number(number) if are_names == Some(false) && number.is_u64() => Ok(number.to_string()),
            Value::Number(_) if are_names == Some(false) => Err(self.wrong("legal_moves", "has a move that is no whole number from 0 to 2⁶⁴ − 1; number the moves otherwise, or name them".into())),
            _ => Err(Failure::mixed(self.latest())),
        }
        };
        let names = moves.into_iter().map(name).collect::<Result<Vec<_>, _>>()?;
        let mut seen = HashSet::with_capacity(names.len());
        match names.iter().find(|name| !seen.insert(*name)) {
            Some(name) => {
                Err(self
                    .wrong("legal_moves", format!("lists the move {} twice; list each once", quoted(name))))
            }
            None => Ok((names, are_names)),
        }
    }

    fn grid(&mut self) -> Result<Option<Grid>, Failure> {
        let grid: Option<Grid> =
            serde_json::from_str(self.limited_text()?).map_err(|_| Failure::nonsense(self.latest()))?;
        let fits = |row: &Vec<String>| {
            row.len() <= WIDEST_GRID && row.iter().all(|cell| cell.chars().count() <= WIDEST_CELL)
        };
        if grid.as_ref().is_some_and(|grid| grid.len() > WIDEST_GRID || !grid.iter().all(fits)) {
            let limit = format!("{WIDEST_GRID} rows of {WIDEST_GRID} cells of {WIDEST_CELL} characters");
            return Err(self.wrong(
                "grid",
                format!("has a grid past the limit of {limit}; make it smaller, or leave `grid` out"),
            ));
        }
        Ok(grid)
    }

    fn picture(&mut self) -> Result<Option<Picture>, Failure> {
        let picture: Option<Picture> =
            serde_json::from_str(self.limited_text()?).map_err(|_| Failure::nonsense(self.latest()))?;
        let Some(picture) = picture else { return Ok(None) };
        let Picture { rows, column_labels, row_labels, caption, .. } = &picture;
        let cells = || picture.cells().flatten();
        let texts = || {
            cells()
                .flat_map(|cell| cell.name.iter().chain([&cell.text]))
                .chain(column_labels)
                .chain(row_labels)
        };
        if rows.iter().map(Vec::len).chain([rows.len()]).any(|length| length > WIDEST_GRID)
            || texts().any(|text| text.chars().count() > WIDEST_LABEL)
            || caption.chars().count() > LONGEST_CAPTION
            || cells().any(|cell| cell.seat > Some(1))
        {
            let limit = format!(
                "{WIDEST_GRID} rows of {WIDEST_GRID} cells, {WIDEST_LABEL} characters in a cell or a label, and 1,000 in the caption"
            );
            return Err(
                self.wrong("picture", format!("has a picture past the limit of {limit}; make it smaller"))
            );
        }
        Ok(Some(picture))
    }

    /// Reads the results of `GameProcess::ask_view`, and returns the view's text with what the game says of it.
    pub fn view(&mut self, is_to_move: bool, with_picture: bool) -> Result<(String, Texts), Failure> {
        let (moves, _) = self.moves()?;
        let text = self.limited_text()?.to_owned();
        let texts = self.texts(with_picture)?;
        if is_to_move && texts.moves != moves {
            let [seen, real] = [&texts.moves, &moves].map(|moves| excerpt(&moves.join(" "), 100));
            let message = format!(
                "gives the mover a view whose legal moves are `{seen}`, where the true ones are `{real}`; keep in the view all that its moves depend on"
            );
            return Err(self.wrong("seen_by", message));
        }
        Ok((text, texts))
    }

    /// Reads the results of `GameProcess::ask_texts`.
    pub fn texts(&mut self, with_picture: bool) -> Result<Texts, Failure> {
        let (moves, has_named_moves) = self.moves()?;
        let json = self.limited_text()?;
        if serde_json::from_str::<IgnoredAny>(json).is_err() {
            return Err(self.wrong("json", "describes a position with something that is not JSON".into()));
        }
        // A line break can only stand between JSON's values, and would end the protocol's line.
        let mut texts =
            Texts { moves, has_named_moves, json: json.replace(['\n', '\r'], " "), ..Texts::default() };
        if with_picture {
            texts.grid = self.grid()?;
            texts.picture = self.picture()?;
            texts.drawing = self.limited_text()?.to_owned();
            texts.scores = self.scores()?;
        }
        Ok(texts)
    }

    pub fn scores(&mut self) -> Result<Option<[i32; 2]>, Failure> {
        let [has_scores, scores @ ..] = self.next::<9>()?;
        Ok((has_scores == 1).then(|| [0, 1].map(|seat| i32::from_le_bytes(scores.as_chunks().0[seat]))))
    }

    pub fn estimate(&mut self) -> Result<f64, Failure> {
        let estimate = Some(f64::from_le_bytes(self.next()?)).filter(|estimate| estimate.is_finite());
        estimate.ok_or_else(|| {
            self.wrong(
                "estimate",
                "gives an estimate that is not finite; return a large number instead".into(),
            )
        })
    }

    /// Reads the result of `IDENTIFY`.
    #[inline]
    pub fn identity(&mut self) -> Result<u32, Failure> {
        self.next().map(u32::from_le_bytes)
    }
}
