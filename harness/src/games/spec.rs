//! A game with its settings, as in `stones:balls=112,opening=2`.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::json;
use umatobi_agents::{Builtin, Lookahead};
use umatobi_solver::Odds;

use super::builtin::{Classic, GAMES, Settings};
use super::course::{CourseGame, CourseRules, MAX_PLIES};
use super::rules::{Deal, Round, Rules, solved};
use super::seed::{Dealing, Seed};
use crate::text::{joined, keyword, quoted, unknown, whole_number};

/// A spec is always valid. It is written with every setting spelt out, so that equal specs are
/// equal text. A course's game is written by its name, and never by its path.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "StoredSpec", into = "StoredSpec")]
pub struct Spec {
    game: Game,
    /// The number of random moves before the bots take over.
    pub opening: u32,
    /// With `deal=N`, every round has the same deal.
    pub fixed_deal: Option<u64>,
}

#[derive(Clone)]
enum Game {
    Builtin(Settings),
    Course(Arc<CourseGame>),
}

impl Spec {
    pub fn of_course_game(game: CourseGame, opening: u32, fixed_deal: Option<u64>) -> Spec {
        Spec { game: Game::Course(Arc::new(game)), opening, fixed_deal }
    }

    /// The course's game that this is, unless it is built in.
    pub fn course_game(&self) -> Option<&CourseGame> {
        if let Game::Course(game) = &self.game { Some(game) } else { None }
    }

    fn builtin(&self) -> Option<&Settings> {
        if let Game::Builtin(settings) = &self.game { Some(settings) } else { None }
    }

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
        match &self.game {
            Game::Builtin(settings) => settings.info.name,
            Game::Course(game) => &game.name,
        }
    }

    pub fn how_to_play(&self) -> &str {
        match &self.game {
            Game::Builtin(settings) => settings.info.how_to_play,
            Game::Course(game) => &game.about,
        }
    }

    /// What the worth of a move means in this game.
    pub fn worth_meaning(&self) -> &str {
        self.builtin()
            .map_or("1 if the mover wins with perfect play, 0 for a draw, and -1 for a loss", |settings| {
                settings.info.worth
            })
    }

    fn dealing(&self, seed: &Seed, label: &str) -> Dealing {
        Dealing::new(seed, label, self.fixed_deal, self.opening, self.varies())
    }

    pub fn rules(&self, seed: &Seed, label: &str) -> Arc<dyn Rules> {
        let dealing = self.dealing(seed, label);
        match &self.game {
            Game::Builtin(settings) => (settings.info.rules)(settings, dealing),
            Game::Course(game) => Arc::new(CourseRules { game: Arc::clone(game), dealing }),
        }
    }

    /// Gives each round's deal in a course's game, without its opening, and without running the game.
    pub fn deals(&self, seed: &Seed, label: &str) -> impl Fn(u32) -> Deal + use<> {
        let dealing = self.dealing(seed, label);
        move |round| Deal::numbered(dealing.number(round), Vec::new())
    }

    /// The settings that bots are told, as the JSON object of the protocol.
    pub fn rules_json(&self) -> String {
        let settings: Vec<_> = match &self.game {
            Game::Builtin(settings) => {
                settings.told().map(|(name, value)| (json!(name), json!(value))).collect()
            }
            Game::Course(game) => {
                game.settings.iter().map(|setting| (json!(setting.name), setting.value.clone())).collect()
            }
        };
        format!("{{{}}}", joined(settings.iter().map(|(name, value)| format!("{name}:{value}")), ","))
    }

    /// The same settings, as the plugin table carries them.
    pub fn rule_numbers(&self) -> Vec<i32> {
        self.builtin().map(Settings::numbers).unwrap_or_default()
    }

    /// Whether a row is drawn for the deal, rather than absent or given.
    pub fn draws_rows(&self) -> bool {
        self.builtin().is_some_and(|settings| settings.drawn_balls() > 0)
    }

    /// Whether the position before the opening depends on the deal.
    pub fn is_dealt(&self) -> bool {
        self.draws_rows() || self.course_game().is_some_and(|game| game.dealt)
    }

    /// Whether the deal depends on the seed and the round.
    pub fn varies(&self) -> bool {
        self.fixed_deal.is_none() && (self.opening > 0 || self.is_dealt())
    }

    /// Whether each round has a start of its own, and so odds of its own.
    pub fn has_start_per_round(&self) -> bool {
        self.is_dealt() && self.varies()
    }

    /// The exact odds of two agents, given by seat, from this round's start. A random opening is averaged
    /// over, unless `deal=N` fixes it.
    pub fn odds(&self, round: &Round, agents: [Builtin; 2]) -> crate::error::Result<Odds> {
        match self.fixed_deal {
            Some(_) => solved(&*round.position)?.odds(0, agents),
            None => solved(&*round.start)?.odds(self.opening, agents),
        }
    }

    /// Whether every position has its solution.
    pub fn is_solved(&self) -> bool {
        self.course_game().is_none_or(|game| game.solved().is_some())
    }

    /// The agent that looks ahead as far as about this many positions a move allow, before any pruning.
    /// A game with very many moves has none but `greedy`.
    pub fn lookahead_within(&self, positions: f64) -> Option<Builtin> {
        let branching = self.course_game()?.branching.max(2.0);
        let depth = (2..).take_while(|&depth| branching.powi(depth) <= positions).last()?;
        Some(Builtin::Lookahead(Lookahead { depth: depth as u32 }))
    }

    /// Roughly the most plies that a game can have.
    pub fn longest(&self) -> u32 {
        match &self.game {
            Game::Builtin(settings) => *(settings.info.plies)(settings).end(),
            Game::Course(game) => game.longest,
        }
    }

    /// The spec as a person would write it, without the settings that have their default. A course's
    /// game has the path that the user gave, so that this can go in a command.
    pub fn brief(&self) -> String {
        let changed = self.spelt_out().into_iter().filter(|(_, is_default)| !is_default);
        let game = self.course_game().and_then(|game| game.path.as_deref()).unwrap_or(self.game());
        match joined(changed.map(|(setting, _)| setting), ",") {
            settings if settings.is_empty() => game.to_owned(),
            settings => format!("{game}:{settings}"),
        }
    }

    /// Appends a spec that gives this deal's starting position, before any opening. Quotes are
    /// doubled, as in a CSV cell.
    pub fn write_dealt(&self, deal: &Deal, text: &mut Vec<u8>) {
        let Game::Builtin(settings) = &self.game else {
            let dealt = Spec { game: self.game.clone(), opening: 0, fixed_deal: Some(deal.number()) };
            return text.extend(dealt.to_string().replace('"', "\"\"").as_bytes());
        };
        settings.write_dealt(&deal.numbers, text);
    }

    /// Every setting as `key=value`, with whether it has its default.
    fn spelt_out(&self) -> Vec<(String, bool)> {
        let mut settings = match &self.game {
            Game::Builtin(settings) => settings.spelt_out(),
            Game::Course(game) => {
                let own =
                    game.settings.iter().map(|setting| (setting.word(), setting.value == setting.default));
                own.chain([(
                    format!("max_plies={}", game.max_plies),
                    game.max_plies == CourseGame::DEFAULT_MAX_PLIES,
                )])
                .collect()
            }
        };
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
        let settings = Settings::new(game, &given)?;
        let shortest = *(game.plies)(&settings).start();
        let mut spec = Spec { game: Game::Builtin(settings), opening: 0, fixed_deal: None };
        for (name, value) in given {
            match name {
                "opening" => spec.opening = whole_number(name, value, 0..=u32::MAX)?,
                "deal" => spec.fixed_deal = Some(whole_number(name, value, 0..=u64::MAX)?),
                _ => {}
            }
        }
        if spec.opening >= shortest {
            return Err(format!("opening={} could end the game; it must be below {shortest}", spec.opening));
        }
        Ok(spec)
    }
}

/// Splits `key=value,key=value`, and gives each key the spelling that it has in `keys`.
pub fn split_settings<'a>(
    game: &str,
    text: &'a str,
    keys: &[&'a str],
) -> Result<Vec<(&'a str, &'a str)>, String> {
    let mut given = Vec::new();
    for setting in text.split(',').map(str::trim).filter(|setting| !setting.is_empty()) {
        let has = |wanted: &str| given.iter().any(|&(key, _)| key == wanted);
        let Some((typed, value)) = setting.split_once('=') else {
            if given.is_empty() {
                return Err(format!("{} is not key=value; write it as in {}=…", quoted(setting), keys[0]));
            }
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
        let [own, others] =
            [self, other].map(|spec| (spec.to_string(), spec.course_game().map(|game| &game.hash)));
        own == others
    }
}

impl fmt::Debug for Spec {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A spec in `tournament.json`.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum StoredSpec {
    Builtin(String),
    Course { game: Arc<CourseGame>, opening: u32, deal: Option<u64> },
}

impl TryFrom<StoredSpec> for Spec {
    type Error = String;

    fn try_from(stored: StoredSpec) -> Result<Spec, String> {
        match stored {
            StoredSpec::Builtin(text) => text.parse(),
            StoredSpec::Course { game, opening, .. }
                if ![game.max_plies, game.longest].iter().all(|plies| MAX_PLIES.contains(plies))
                    || opening >= game.max_plies =>
            {
                Err("a game's setting is out of range".into())
            }
            StoredSpec::Course { game, opening, deal } => {
                Ok(Spec { game: Game::Course(game), opening, fixed_deal: deal })
            }
        }
    }
}

impl From<Spec> for StoredSpec {
    fn from(spec: Spec) -> StoredSpec {
        match spec.game {
            Game::Builtin(_) => StoredSpec::Builtin(spec.to_string()),
            Game::Course(game) => StoredSpec::Course { game, opening: spec.opening, deal: spec.fixed_deal },
        }
    }
}
