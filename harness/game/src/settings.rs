//! Reads the settings of a spec, as in `balls=112,opening=2`.

use std::ops::RangeInclusive;
use std::str::FromStr;

use umatobi_system::text::{keyword, quoted, unknown, whole_number};

/// The settings that every game has.
pub const COMMON_KEYS: [&str; 2] = ["opening", "deal"];

/// Each key in the spelling that its game gives it, with the text that was typed for it.
pub struct TypedSettings<'a>(Vec<(&'a str, &'a str)>);

impl<'a> TypedSettings<'a> {
    /// `keys` are all that the game has.
    pub fn read(game: &str, text: &'a str, keys: &[&'a str]) -> Result<Self, String> {
        let mut typed = TypedSettings(Vec::new());
        for setting in text.split(',').map(str::trim).filter(|setting| !setting.is_empty()) {
            let Some((key, value)) = setting.split_once('=') else {
                let remedy = match typed.get("row") {
                    _ if typed.0.is_empty() => format!("write it as in {}=…", keys[0]),
                    Some(_) => "write numbers without commas, and separate a row's balls with `/`".to_owned(),
                    None => "write numbers without commas".to_owned(),
                };
                return Err(format!("{} is not key=value; {remedy}", quoted(setting)));
            };
            let key = keyword(key, keys.iter().copied())
                .ok_or_else(|| unknown(&format!("{game} setting"), key, keys.iter().copied()))?;
            if typed.get(key).is_some() {
                return Err(format!("`{key}` is given twice; keep one"));
            }
            typed.0.push((key, value.trim()));
        }
        Ok(typed)
    }

    pub fn get(&self, key: &str) -> Option<&'a str> {
        self.0.iter().find(|(given, _)| *given == key).map(|(_, value)| *value)
    }

    pub fn number<N>(&self, key: &str, range: RangeInclusive<N>) -> Result<Option<N>, String>
    where
        N: FromStr + PartialOrd + Into<u64> + Copy,
    {
        self.get(key).map(|text| whole_number(key, text, range)).transpose()
    }

    /// The opening and the fixed deal, in a game that can be over after so many plies.
    pub fn common(&self, shortest: u32) -> Result<(u32, Option<u64>), String> {
        let opening = self.number("opening", 0..=u32::MAX)?.unwrap_or(0);
        if opening >= shortest {
            return Err(format!("opening={opening} could end the game; it must be below {shortest}"));
        }
        Ok((opening, self.number("deal", 0..=u64::MAX)?))
    }
}
