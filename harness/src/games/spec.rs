//! A game with its settings, as in `stones:balls=112,opening=2`.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use umatobi_sdk::{GAMES, with_game};

use super::{Hosted, write_numbers};
use crate::for_game;
use crate::text::{grouped, joined, keyword, quoted, unknown};

const BALL: RangeInclusive<i32> = -1000..=1000;

/// The name of a game or a key, in our own spelling.
type Name = &'static str;

/// Always valid. It is written with every setting spelt out, so that equal specs are equal text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Spec {
    game: Name,
    rules: Vec<(Name, u32)>,
    /// The name and value of the setting for the row's length.
    length: Option<(Name, u32)>,
    row: Option<Vec<i32>>,
    opening: u32,
    deal: Option<u64>,
}

impl Spec {
    /// For each game, a spec that makes an even contest with varied deals.
    pub fn varied() -> Vec<Spec> {
        let specs = GAMES.iter().filter_map(|&game| with_game!(game, G => G::VARIED));
        specs.map(|spec| spec.parse().expect("our own specs are valid")).collect()
    }

    pub fn game(&self) -> &'static str {
        self.game
    }

    /// The settings that bots are told, by name.
    pub fn named_rules(&self) -> &[(&'static str, u32)] {
        &self.rules
    }

    /// The same, as the plugin table carries them.
    pub fn rule_numbers(&self) -> Vec<i32> {
        self.rules.iter().map(|&(_, value)| value as i32).collect()
    }

    pub fn rules<G: Hosted>(&self) -> G::Rules {
        G::rules_from(&self.rule_numbers()).expect("a spec's settings are in range")
    }

    /// The value of one of this game's keys.
    pub fn setting(&self, key: &str) -> u32 {
        self.rules.iter().chain(&self.length).find(|(name, _)| *name == key).expect("the game has this key").1
    }

    /// How many balls a deal has: none in a game without a row.
    pub fn row_length(&self) -> u32 {
        self.length.map_or(0, |(_, length)| length)
    }

    /// The row, if the spec gives it outright.
    pub fn row(&self) -> Option<&[i32]> {
        self.row.as_deref()
    }

    pub fn opening(&self) -> u32 {
        self.opening
    }

    pub fn fixed_deal(&self) -> Option<u64> {
        self.deal
    }

    /// Whether rows are drawn, rather than absent or given.
    pub fn draws_rows(&self) -> bool {
        self.length.is_some() && self.row.is_none()
    }

    /// Whether the deal depends on the seed and the round.
    pub fn varies(&self) -> bool {
        self.deal.is_none() && (self.opening > 0 || self.draws_rows())
    }

    /// Roughly the most plies that a game can have.
    pub fn longest(&self) -> u32 {
        for_game!(self, G => G::longest(self))
    }

    /// As a person would write it: without the settings that have their default.
    pub fn brief(&self) -> String {
        let (full, plain) =
            (self.to_string(), self.game.parse::<Spec>().expect("a game's name is a spec").to_string());
        let is_default = |part: &&str| plain.split([':', ',']).any(|default| default == *part);
        match joined(full.split([':', ',']).filter(|part| !is_default(part)), ",") {
            settings if settings.is_empty() => self.game.to_owned(),
            settings => format!("{}:{settings}", self.game),
        }
    }

    /// Appends the spec of one deal's start: its row is spelt out, and it has no opening.
    pub fn write_dealt(&self, row: &[i32], text: &mut Vec<u8>) {
        text.extend(self.game.as_bytes());
        text.push(b':');
        if self.length.is_some() {
            text.extend(b"row=");
            write_numbers(text, row.iter().copied(), b'/');
            text.push(b',');
        }
        for &(name, value) in &self.rules {
            text.extend(name.as_bytes());
            text.push(b'=');
            write_numbers(text, [value], b',');
            text.push(b',');
        }
        text.pop();
    }

    fn parse<G: Hosted>(options: &str) -> Result<Spec, String> {
        let row_key = G::ROW;
        let mut spec = Spec {
            game: G::NAME,
            rules: G::RULES.iter().map(|key| (key.name, key.default)).collect(),
            length: row_key.as_ref().map(|key| (key.name, key.default)),
            row: None,
            opening: 0,
            deal: None,
        };
        let keys = || G::RULES.iter().chain(&row_key);
        let names =
            || keys().map(|key| key.name).chain(row_key.as_ref().map(|_| "row")).chain(["opening", "deal"]);
        let mut given = Vec::new();
        for option in options.split(',').map(str::trim).filter(|option| !option.is_empty()) {
            let Some((typed, value)) = option.split_once('=') else {
                let list = if spec.row.is_some() { ", and separate a row's balls with `/`" } else { "" };
                return Err(format!(
                    "{} is not key=value; write numbers without commas{list}",
                    quoted(option)
                ));
            };
            let name = keyword(typed, names())
                .ok_or_else(|| unknown(&format!("{} setting", G::NAME), typed, names()))?;
            if given.contains(&name) {
                return Err(format!("`{name}` is given twice; keep one"));
            }
            given.push(name);
            match name {
                "opening" => spec.opening = whole(name, value, 0..=u32::MAX.into())? as u32,
                "deal" => spec.deal = Some(whole(name, value, 0..=u64::MAX)?),
                "row" => spec.row = Some(value.split('/').map(ball).collect::<Result<_, _>>()?),
                _ => {
                    let settings = spec.rules.iter_mut().chain(&mut spec.length).zip(keys());
                    for (setting, key) in settings.filter(|(_, key)| key.name == name) {
                        setting.1 = whole(name, value, 1..=key.most.into())? as u32;
                    }
                }
            }
        }
        if let (Some(row), Some((name, length)), Some(key)) = (&spec.row, &mut spec.length, &row_key) {
            if row.len() > key.most as usize {
                return Err(format!("a row holds at most {} {name}; shorten it", grouped(key.most.into())));
            }
            if given.contains(name) && *length as usize != row.len() {
                return Err(format!("{name}={length}, but the row has {}; leave `{name}` out", row.len()));
            }
            *length = row.len() as u32;
        }
        match G::shortest(&spec) {
            shortest if spec.opening < shortest => Ok(spec),
            shortest => {
                Err(format!("opening={} could end the game; it must be below {shortest}", spec.opening))
            }
        }
    }
}

fn whole(name: &str, text: &str, range: RangeInclusive<u64>) -> Result<u64, String> {
    text.trim().parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
        let (low, high) = (range.start(), grouped(*range.end()));
        format!("{name} must be a whole number from {low} to {high}, not {}", quoted(text.trim()))
    })
}

fn ball(text: &str) -> Result<i32, String> {
    text.trim().parse().ok().filter(|ball| BALL.contains(ball)).ok_or_else(|| {
        format!(
            "each ball must be a whole number from -1,000 to 1,000, as in row=0/10/-1, not {}",
            quoted(text.trim())
        )
    })
}

impl FromStr for Spec {
    type Err = String;

    fn from_str(text: &str) -> Result<Spec, String> {
        let (typed, options) = text.split_once(':').unwrap_or((text, ""));
        let game = keyword(typed, GAMES.iter().copied()).unwrap_or_default();
        with_game!(game, G => Spec::parse::<G>(options))
            .unwrap_or_else(|| Err(unknown("game", typed, GAMES.iter().copied())))
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let setting = |(name, value): &(&str, u32)| format!("{name}={value}");
        let row = self.row.as_ref().map(|row| format!("row={}", joined(row, "/")));
        let settings = (row.or(self.length.as_ref().map(setting)).into_iter())
            .chain(self.rules.iter().map(setting))
            .chain((self.opening > 0).then(|| format!("opening={}", self.opening)))
            .chain(self.deal.map(|deal| format!("deal={deal}")));
        write!(f, "{}:{}", self.game, joined(settings, ","))
    }
}

impl TryFrom<String> for Spec {
    type Error = String;

    fn try_from(text: String) -> Result<Spec, String> {
        text.parse()
    }
}

impl From<Spec> for String {
    fn from(spec: Spec) -> String {
        spec.to_string()
    }
}
