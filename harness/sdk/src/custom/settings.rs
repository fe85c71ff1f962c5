//! The settings of a course's game.

use std::fmt::Display;
use std::ops::RangeInclusive;

/// A setting that a game declares, with its default.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    pub(crate) name: &'static str,
    pub(crate) default: Value,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Value {
    Number(i64),
    Text(&'static str),
}

impl Setting {
    /// A setting that is a whole number.
    pub const fn number(name: &'static str, default: i64) -> Setting {
        Setting { name, default: Value::Number(default) }
    }

    /// A setting that is a word.
    pub const fn text(name: &'static str, default: &'static str) -> Setting {
        Setting { name, default: Value::Text(default) }
    }

    pub(crate) fn with_default(self) -> String {
        match self.default {
            Value::Number(number) => format!("{}={number}", self.name),
            Value::Text(text) => format!("{}={text}", self.name),
        }
    }
}

/// The value of every setting that a game declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings<'a>(pub(crate) &'a str);

impl<'a> Settings<'a> {
    /// A setting as text.
    ///
    /// # Panics
    ///
    /// If the game declares no such setting.
    #[track_caller]
    pub fn text(&self, name: &str) -> &'a str {
        match self.find(name) {
            Some(value) => value,
            None => panic!("the game has no setting `{name}`; declare it in `SETTINGS`"),
        }
    }

    /// A setting as a whole number.
    ///
    /// # Panics
    ///
    /// If the game declares no such number.
    #[track_caller]
    pub fn number(&self, name: &str) -> i64 {
        match self.text(name).parse() {
            Ok(number) => number,
            Err(_) => panic!("the setting `{name}` is no number; declare it with `Setting::number`"),
        }
    }

    /// A setting as a whole number of any type, within a range.
    ///
    /// # Errors
    ///
    /// A refusal that names the range, for `start` to return.
    ///
    /// # Panics
    ///
    /// If the game declares no such number.
    #[track_caller]
    pub fn number_in<N>(&self, name: &str, range: RangeInclusive<N>) -> Result<N, String>
    where
        N: TryFrom<i64> + PartialOrd + Display,
    {
        let number = self.number(name);
        let within = N::try_from(number).ok().filter(|number| range.contains(number));
        within.ok_or_else(|| format!("{name} must be {} to {}, not {number}", range.start(), range.end()))
    }

    pub(crate) fn find(&self, name: &str) -> Option<&'a str> {
        self.0.split(',').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
    }
}
