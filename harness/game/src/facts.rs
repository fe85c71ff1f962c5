//! What loading found out about a game. A results folder stores this, and its tables need no more.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Serializer, Value};
use umatobi_system::text::joined;

use crate::builtin::{self, Info, Settings};
use crate::custom::facts::CustomFacts;
use crate::rules::Deal;
use crate::settings::{COMMON_KEYS, TypedSettings};

/// It is displayed as a spec with every setting spelt out, and with the game's name in place of any path.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "StoredFacts", into = "StoredFacts")]
pub struct GameFacts {
    pub(crate) kind: Kind,
    /// The number of random moves before the bots take over.
    pub opening: u32,
    /// With `deal=N`, every round has the same deal.
    pub fixed_deal: Option<u64>,
}

#[derive(Clone)]
pub(crate) enum Kind {
    Builtin(Settings),
    Custom(Arc<CustomFacts>),
}

/// Two games are the same exactly if this is. Trials, journal keys and grades all go by it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Identity {
    pub spec: String,
    /// The hash of whatever code the game has outside this program.
    pub code: Option<String>,
}

impl GameFacts {
    pub(crate) fn of_builtin(info: &'static Info, settings: &str) -> Result<GameFacts, String> {
        let typed =
            TypedSettings::read(info.name, settings, &[&info.key_names()[..], &COMMON_KEYS].concat())?;
        let settings = Settings::new(info, &typed)?;
        let (opening, fixed_deal) = typed.common(*(info.plies)(&settings).start())?;
        Ok(GameFacts { kind: Kind::Builtin(settings), opening, fixed_deal })
    }

    pub(crate) fn custom(&self) -> Option<&CustomFacts> {
        if let Kind::Custom(facts) = &self.kind { Some(facts) } else { None }
    }

    pub fn identity(&self) -> Identity {
        Identity { spec: self.to_string(), code: self.custom().map(|facts| facts.hash.clone()) }
    }

    pub fn name(&self) -> &str {
        match &self.kind {
            Kind::Builtin(settings) => settings.info.name,
            Kind::Custom(facts) => &facts.name,
        }
    }

    pub fn how_to_play(&self) -> &str {
        match &self.kind {
            Kind::Builtin(settings) => settings.info.how_to_play,
            Kind::Custom(facts) => &facts.about,
        }
    }

    /// What the worth of a move means in this game.
    pub fn worth_meaning(&self) -> &str {
        match &self.kind {
            Kind::Builtin(settings) => settings.info.worth,
            Kind::Custom(facts) if facts.payoff_range.is_some() => {
                "the payoff that the mover can expect with perfect play"
            }
            Kind::Custom(facts) if facts.has_chance => {
                "the mover's chance to win with perfect play, with a draw as a half"
            }
            Kind::Custom(_) => "1 if the mover wins with perfect play, 0 for a draw, and -1 for a loss",
        }
    }

    /// Whether a move that wins by fewer points is a mistake.
    pub fn counts_margin(&self) -> bool {
        matches!(&self.kind, Kind::Builtin(settings) if settings.info.worth != Info::WIN_OR_LOSS)
    }

    /// Roughly the most plies that a game can have.
    pub fn longest(&self) -> u32 {
        match &self.kind {
            Kind::Builtin(settings) => *(settings.info.plies)(settings).end(),
            Kind::Custom(facts) => facts.longest,
        }
    }

    /// The ply at which the game is called a draw, unless it always ends by itself.
    pub fn max_plies(&self) -> Option<u32> {
        self.custom().map(|facts| facts.max_plies)
    }

    /// The settings that bots are told, as a JSON object in their own order.
    pub fn told_settings(&self) -> Box<RawValue> {
        let settings: Vec<(&str, Value)> = match &self.kind {
            Kind::Builtin(settings) => settings.told().map(|(name, value)| (name, value.into())).collect(),
            Kind::Custom(facts) => facts.settings.iter().map(|own| (&*own.name, own.value.clone())).collect(),
        };
        let mut json = Vec::new();
        serde::Serializer::collect_map(&mut Serializer::new(&mut json), settings).expect("the keys are text");
        serde_json::from_slice(&json).expect("it has just been written")
    }

    /// Whether a row is drawn for the deal, rather than absent or given.
    pub fn draws_rows(&self) -> bool {
        matches!(&self.kind, Kind::Builtin(settings) if settings.drawn_balls() > 0)
    }

    /// Whether the position before the opening depends on the deal.
    pub fn is_dealt(&self) -> bool {
        self.draws_rows() || self.custom().is_some_and(|facts| facts.dealt)
    }

    pub fn has_chance(&self) -> bool {
        self.custom().is_some_and(|facts| facts.has_chance)
    }

    pub fn has_secrets(&self) -> bool {
        self.custom().is_some_and(|facts| facts.has_secrets)
    }

    /// Whether a bot that knew the seed would know what it must not.
    pub fn has_luck(&self) -> bool {
        self.has_chance() || self.has_secrets()
    }

    /// Whether a search can prove a move a mistake.
    pub fn has_proofs(&self) -> bool {
        self.custom().is_some_and(CustomFacts::has_proofs)
    }

    /// The name under which one version of a bot draws its luck, so that nobody learns it from an earlier version's
    /// games. `hash` is that of its source.
    pub fn versioned(&self, name: &str, hash: &str) -> Option<String> {
        self.has_luck().then(|| format!("{name}~{hash:.12}"))
    }

    /// The lowest and the highest payoff, in a game that is played for payoffs.
    pub fn payoff_range(&self) -> Option<[f64; 2]> {
        self.custom()?.payoff_range
    }

    /// Whether what comes before the bots' first move depends on the seed and the round.
    pub fn deal_varies(&self) -> bool {
        self.fixed_deal.is_none() && (self.opening > 0 || self.is_dealt())
    }

    /// Whether two bots without randomness play other games in each round.
    pub fn varies(&self) -> bool {
        self.deal_varies() || self.has_chance()
    }

    /// Whether each round has a start of its own, and so odds of its own.
    pub fn has_start_per_round(&self) -> bool {
        self.is_dealt() && self.deal_varies()
    }

    /// The spec as a person would write it, without the settings that have their default. It has any path
    /// that the user gave, so that it can go in a command.
    pub fn brief(&self) -> String {
        let changed = self.spelt_out().into_iter().filter(|(_, is_default)| !is_default);
        let game = self.custom().and_then(|facts| facts.typed_path.as_deref()).unwrap_or(self.name());
        match joined(changed.map(|(setting, _)| setting), ",") {
            settings if settings.is_empty() => game.to_owned(),
            settings => format!("{game}:{settings}"),
        }
    }

    /// A spec that gives this deal's starting position, before any opening. A secret deal is no round's.
    pub fn spec_of(&self, deal: &Deal) -> String {
        match &self.kind {
            Kind::Builtin(settings) => settings.spec_with_row(&deal.row),
            Kind::Custom(facts) if facts.has_secrets => self.to_string(),
            Kind::Custom(_) => GameFacts { opening: 0, fixed_deal: deal.number, ..self.clone() }.to_string(),
        }
    }

    /// Every setting as `key=value`, with whether it has its default.
    fn spelt_out(&self) -> Vec<(String, bool)> {
        let mut settings = match &self.kind {
            Kind::Builtin(settings) => settings.spelt_out(),
            Kind::Custom(facts) => facts.spelt_out(),
        };
        if self.opening > 0 {
            settings.push((format!("opening={}", self.opening), false));
        }
        if let Some(deal) = self.fixed_deal {
            settings.push((format!("deal={deal}"), false));
        }
        settings
    }
}

impl fmt::Display for GameFacts {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.name(), joined(self.spelt_out().into_iter().map(|(setting, _)| setting), ","))
    }
}

/// A game in `tournament.json`.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum StoredFacts {
    Builtin(String),
    Custom { game: Arc<CustomFacts>, opening: u32, deal: Option<u64> },
}

impl TryFrom<StoredFacts> for GameFacts {
    type Error = String;

    fn try_from(stored: StoredFacts) -> Result<GameFacts, String> {
        match stored {
            StoredFacts::Builtin(spec) => {
                let (name, settings) = spec.split_once(':').unwrap_or((&spec, ""));
                GameFacts::of_builtin(builtin::named(name).ok_or("it names no built-in game")?, settings)
            }
            StoredFacts::Custom { game, opening, deal } => {
                game.check(opening)?;
                Ok(GameFacts { kind: Kind::Custom(game), opening, fixed_deal: deal })
            }
        }
    }
}

impl From<GameFacts> for StoredFacts {
    fn from(facts: GameFacts) -> StoredFacts {
        match facts.kind {
            Kind::Builtin(_) => StoredFacts::Builtin(facts.to_string()),
            Kind::Custom(game) => {
                StoredFacts::Custom { game, opening: facts.opening, deal: facts.fixed_deal }
            }
        }
    }
}
