//! A game with its settings, as in `stones:balls=112,opening=2`.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use umatobi_agents::Builtin;
use umatobi_solver::Odds;

use super::builtin::{Classic, GAMES, Settings};
use super::rules::{Deal, Round, Rules, solved};
use super::seed::{Dealing, Seed};
use crate::text::{joined, keyword, quoted, unknown, whole_number};

/// A spec is always valid. It is written with every setting spelt out, so that equal specs are
/// equal text.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Spec {
    settings: Settings,
    /// The number of random moves before the bots take over.
    pub opening: u32,
    /// With `deal=N`, every round has the same deal.
    pub fixed_deal: Option<u64>,
}

impl Spec {
    /// For each built-in game, a spec that makes an even contest with varied deals.
    pub fn varied() -> Vec<Spec> {
        GAMES.iter().map(|game| game.varied.parse().expect("our own specs are valid")).collect()
    }

    pub fn builtin_names() -> [&'static str; 3] {
        GAMES.map(|game| game.name)
    }

    pub fn classics() -> impl Iterator<Item = &'static Classic> {
        GAMES.iter().flat_map(|game| game.classics)
    }

    /// The game's name.
    pub fn game(&self) -> &str {
        self.settings.info.name
    }

    pub fn how_to_play(&self) -> &str {
        self.settings.info.how_to_play
    }

    /// What the worth of a move means in this game.
    pub fn worth_meaning(&self) -> &str {
        self.settings.info.worth
    }

    pub fn rules(&self, seed: &Seed, label: &str) -> Arc<dyn Rules> {
        let dealing = Dealing::new(seed, label, self.fixed_deal, self.opening, self.varies());
        (self.settings.info.rules)(&self.settings, dealing)
    }

    /// The settings that bots are told, as the JSON object of the protocol.
    pub fn rules_json(&self) -> String {
        format!(
            "{{{}}}",
            joined(self.settings.told().map(|(name, value)| format!("\"{name}\":{value}")), ",")
        )
    }

    /// The same settings, as the plugin table carries them.
    pub fn rule_numbers(&self) -> Vec<i32> {
        self.settings.numbers()
    }

    /// Whether a row is drawn for the deal, rather than absent or given.
    pub fn draws_rows(&self) -> bool {
        self.settings.drawn_balls() > 0
    }

    /// Whether the deal depends on the seed and the round.
    pub fn varies(&self) -> bool {
        self.fixed_deal.is_none() && (self.opening > 0 || self.draws_rows())
    }

    /// Whether each round has a row of its own, and so odds of its own.
    pub fn has_row_per_round(&self) -> bool {
        self.draws_rows() && self.varies()
    }

    /// The exact odds of two agents, given by seat, on this round's row. A random opening is averaged
    /// over, unless `deal=N` fixes it.
    pub fn odds(&self, round: &Round, agents: [Builtin; 2]) -> crate::error::Result<Odds> {
        match self.fixed_deal {
            Some(_) => solved(&*round.position)?.odds(0, agents),
            None => solved(&*round.start)?.odds(self.opening, agents),
        }
    }

    /// Roughly the most plies that a game can have.
    pub fn longest(&self) -> u32 {
        *(self.settings.info.plies)(&self.settings).end()
    }

    /// The spec as a person would write it, without the settings that have their default.
    pub fn brief(&self) -> String {
        let changed = self.spelt_out().into_iter().filter(|(_, is_default)| !is_default);
        match joined(changed.map(|(setting, _)| setting), ",") {
            settings if settings.is_empty() => self.game().to_owned(),
            settings => format!("{}:{settings}", self.game()),
        }
    }

    /// Appends a spec that gives this deal's starting position, before any opening.
    pub fn write_dealt(&self, deal: &Deal, text: &mut Vec<u8>) {
        self.settings.write_dealt(&deal.numbers, text);
    }

    /// Every setting as `key=value`, with whether it has its default.
    fn spelt_out(&self) -> Vec<(String, bool)> {
        let mut settings = self.settings.spelt_out();
        settings.extend((self.opening > 0).then(|| (format!("opening={}", self.opening), false)));
        settings.extend(self.fixed_deal.map(|deal| (format!("deal={deal}"), false)));
        settings
    }
}

impl FromStr for Spec {
    type Err = String;

    fn from_str(text: &str) -> Result<Spec, String> {
        let (typed, options) = text.split_once(':').unwrap_or((text, ""));
        let game = GAMES.into_iter().find(|game| keyword(typed, [game.name]).is_some());
        let game = game.ok_or_else(|| unknown("game", typed, Spec::builtin_names()))?;
        let keys = [game.key_names(), vec!["opening", "deal"]].concat();
        let given = split_settings(game.name, options, &keys)?;
        let mut spec = Spec { settings: Settings::new(game, &given)?, opening: 0, fixed_deal: None };
        for (name, value) in given {
            match name {
                "opening" => spec.opening = whole_number(name, value, 0..=u32::MAX)?,
                "deal" => spec.fixed_deal = Some(whole_number(name, value, 0..=u64::MAX)?),
                _ => {}
            }
        }
        let shortest = *(game.plies)(&spec.settings).start();
        if spec.opening >= shortest {
            return Err(format!("opening={} could end the game; it must be below {shortest}", spec.opening));
        }
        Ok(spec)
    }
}

/// Splits `key=value,key=value`, and gives each key the spelling that it has in `keys`.
fn split_settings<'a>(
    game: &str,
    text: &'a str,
    keys: &[&'a str],
) -> Result<Vec<(&'a str, &'a str)>, String> {
    let mut given = Vec::new();
    for setting in text.split(',').map(str::trim).filter(|setting| !setting.is_empty()) {
        let has = |wanted: &str| given.iter().any(|&(key, _)| key == wanted);
        let Some((typed, value)) = setting.split_once('=') else {
            let list = if has("row") { ", and separate a row's balls with `/`" } else { "" };
            return Err(format!("{} is not key=value; write numbers without commas{list}", quoted(setting)));
        };
        let key = keyword(typed, keys.iter().copied())
            .ok_or_else(|| unknown(&format!("{game} setting"), typed, keys.iter().copied()))?;
        if has(key) {
            return Err(format!("`{key}` is given twice; keep one"));
        }
        given.push((key, value));
    }
    Ok(given)
}

impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.game(), joined(self.spelt_out().into_iter().map(|(setting, _)| setting), ","))
    }
}

impl PartialEq for Spec {
    fn eq(&self, other: &Spec) -> bool {
        self.to_string() == other.to_string()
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
