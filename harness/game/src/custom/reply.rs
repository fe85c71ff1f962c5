//! Reads the results of a batch of operations. They come from a game, so each is checked.

use std::collections::HashSet;

use serde::de::IgnoredAny;
use serde_json::Value;
use umatobi_sdk::{Outcome, Seat};
use umatobi_system::text::{printable, quoted};

use super::wire::{Failure, LONGEST_NAME, LONGEST_TEXT, MOST_MOVES};
use crate::rules::{Grid, Status};

/// The most rows in a grid and cells in a row, and the most characters in a cell.
const WIDEST_GRID: usize = 64;
const WIDEST_CELL: usize = 8;

/// What a game says about one position. The last three fields are filled in only for a picture.
#[derive(Clone, Default, PartialEq)]
pub struct Texts {
    pub moves: Vec<String>,
    /// Whether the moves are names rather than numbers. Where there are no moves, this is `None`.
    pub has_named_moves: Option<bool>,
    pub json: String,
    pub grid: Option<Grid>,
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
}

impl<'a> Reply<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Reply { bytes, count: 0 }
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
        match (Seat::BOTH.get(usize::from(seat)), OUTCOMES.get(usize::from(winner))) {
            (Some(&to_move), Some(&outcome))
                if outcome.is_some() == (move_count == 0) && move_count <= MOST_MOVES =>
            {
                Ok(Status { to_move, move_count, outcome, is_cut_off: false })
            }
            _ => Err(Failure::nonsense(self.latest())),
        }
    }

    /// Reads the result of `START`.
    pub fn status(&mut self) -> Result<Status, Failure> {
        let bytes = self.next()?;
        self.parse_status(bytes)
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

    fn limited_text(&mut self) -> Result<&'a str, Failure> {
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
