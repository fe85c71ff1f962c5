//! What a built-in game says about itself, and the settings that a spec gives it.

use std::ops::RangeInclusive;
use std::sync::Arc;

use umatobi_system::text::{grouped, joined, quoted};

use crate::rules::Rules;
use crate::seed::Dealing;
use crate::settings::TypedSettings;

/// The facts about a built-in game.
#[derive(Debug)]
pub struct Info {
    pub name: &'static str,
    /// The settings that bots are told, in the order of `Game::rules_from`.
    pub keys: &'static [Key],
    /// The setting for the length of the row, in a game that deals one.
    pub row: Option<Key>,
    /// A spec that makes an even contest with varied deals.
    pub varied: &'static str,
    pub how_to_play: &'static str,
    /// What the worth of a move means.
    pub worth: &'static str,
    pub classics: &'static [Classic],
    /// The fewest plies that a game can have, and roughly the most.
    pub plies: fn(&Settings) -> RangeInclusive<u32>,
    pub rules: fn(&Settings, Dealing) -> Arc<dyn Rules>,
}

impl Info {
    pub const WIN_OR_LOSS: &str = "1 if the mover wins with perfect play, and -1 if the mover loses";

    fn all_keys(&self) -> impl Iterator<Item = &Key> {
        self.keys.iter().chain(&self.row)
    }

    /// Everything that a spec may set, but for `opening` and `deal`.
    pub fn key_names(&self) -> Vec<&str> {
        self.all_keys().map(|key| key.name).chain(self.row.as_ref().map(|_| "row")).collect()
    }
}

/// A setting that is a whole number from 1.
#[derive(Debug)]
pub struct Key {
    pub name: &'static str,
    pub default: u32,
    pub most: u32,
}

/// A well-known set-up in which a person can play a game.
#[derive(Debug)]
pub struct Classic {
    pub name: &'static str,
    pub spec: &'static str,
    pub against: &'static str,
    pub story: &'static str,
}

/// A built-in game with a value for each of its settings.
#[derive(Clone, Debug)]
pub struct Settings {
    pub info: &'static Info,
    /// One value for each of `Info::all_keys`.
    values: Vec<u32>,
    /// The row, if the spec gives it outright.
    pub row: Option<Vec<i32>>,
}

impl Settings {
    pub fn new(info: &'static Info, typed: &TypedSettings) -> Result<Settings, String> {
        let value = |key: &Key| Ok::<_, String>(typed.number(key.name, 1..=key.most)?.unwrap_or(key.default));
        let mut values = info.all_keys().map(value).collect::<Result<Vec<_>, _>>()?;
        let row = typed
            .get("row")
            .map(|row| row.split('/').map(ball).collect::<Result<Vec<_>, _>>())
            .transpose()?;
        if let (Some(row), Some(Key { name, most, .. }), Some(length)) = (&row, &info.row, values.last_mut())
        {
            if row.len() > *most as usize {
                return Err(format!("a row holds at most {} {name}; shorten it", grouped((*most).into())));
            }
            if typed.get(name).is_some() && *length as usize != row.len() {
                return Err(format!("{name}={length}, but the row has {}; leave `{name}` out", row.len()));
            }
            *length = row.len() as u32;
        }
        Ok(Settings { info, values, row })
    }

    pub fn get(&self, name: &str) -> u32 {
        self.values[self.info.all_keys().position(|key| key.name == name).expect("the game has this key")]
    }

    /// The settings that bots are told, by name.
    pub fn told(&self) -> impl Iterator<Item = (&'static str, u32)> {
        self.info.keys.iter().map(|key| key.name).zip(self.values.iter().copied())
    }

    /// The same values, as the plugin table carries them.
    pub fn numbers(&self) -> Vec<i32> {
        self.told().map(|(_, value)| value as i32).collect()
    }

    /// The number of balls that are drawn for each deal. It is 0 if the row is absent or given.
    pub fn drawn_balls(&self) -> u32 {
        self.info.row.as_ref().filter(|_| self.row.is_none()).map_or(0, |key| self.get(key.name))
    }

    /// Every setting as `key=value`, with whether it has its default.
    pub fn spelt_out(&self) -> Vec<(String, bool)> {
        let word =
            |key: &Key| (format!("{}={}", key.name, self.get(key.name)), self.get(key.name) == key.default);
        let row = self.row.as_ref().map(|row| (format!("row={}", joined(row, "/")), false));
        row.or(self.info.row.as_ref().map(word)).into_iter().chain(self.info.keys.iter().map(word)).collect()
    }

    /// The spec of one deal's start, in which any row is spelt out.
    pub fn spec_with_row(&self, row: &[i32]) -> String {
        let mut spec = format!("{}:", self.info.name);
        for (index, &ball) in row.iter().enumerate() {
            spec.push_str(if index == 0 { "row=" } else { "/" });
            spec.push_str(itoa::Buffer::new().format(ball));
        }
        let separator = if row.is_empty() { "" } else { "," };
        spec + separator + &joined(self.told().map(|(name, value)| format!("{name}={value}")), ",")
    }
}

fn ball(text: &str) -> Result<i32, String> {
    text.trim().parse().ok().filter(|ball| (-1000..=1000).contains(ball)).ok_or_else(|| {
        let typed = quoted(text.trim());
        format!("each ball must be a whole number from -1,000 to 1,000, as in row=0/10/-1, not {typed}")
    })
}
