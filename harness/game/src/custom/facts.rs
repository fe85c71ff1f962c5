//! What is known of a custom game with its settings, apart from its code.

use std::ops::RangeInclusive;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use umatobi_build::Program;
use umatobi_system::digest::is_hash;
use umatobi_system::files::is_inward;
use umatobi_system::names;
use umatobi_system::text::{grouped, joined, quoted};

use crate::{Status, builtin};

/// The values that `max_plies` may have.
pub const MAX_PLIES: RangeInclusive<u32> = 1..=10_000;
pub const DEFAULT_MAX_PLIES: u32 = 1000;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct CustomFacts {
    pub name: String,
    /// The hash of all that its games depend on: its source, `imports` and `lower_wins`.
    pub hash: String,
    /// The hash of the packages that it imported when it was played. It is empty if there were none.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub imports: String,
    /// Whether it has no estimate of its own, and the lower score wins.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lower_wins: bool,
    /// The name of its copy under `games/`, and the file in there that is loaded.
    pub copy: String,
    pub file: String,
    /// How to play.
    pub about: String,
    pub settings: Vec<Setting>,
    /// The game is a draw once it has this many plies.
    pub max_plies: u32,
    /// With `solve=no` nothing is solved or proved, and with `solve=yes` the positions are counted in any case.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub solve: Option<bool>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_plainly_large: bool,
    /// Whether its rules are slow on this machine. That decides only how far a search looks for proofs.
    #[serde(skip)]
    pub is_slow: bool,
    /// Whether its start depends on the deal.
    pub dealt: bool,
    pub has_scores: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_chance: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_secrets: bool,
    /// Whether a view can be filled in, for an agent that looks ahead.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_guess: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub payoff_range: Option<[f64; 2]>,
    /// Whether its moves are names rather than numbers.
    pub has_named_moves: bool,
    /// The most plies in any of the random games that it was checked with.
    pub longest: u32,
    /// How many legal moves a position of those games had on average.
    #[serde(skip)]
    pub branching: f64,
    /// The path by which the user named it, for the commands that we suggest.
    #[serde(skip)]
    pub typed_path: Option<String>,
}

/// One keyword argument of the game's `start`. Its values are whole numbers or strings.
#[derive(Clone, Serialize, Deserialize)]
pub struct Setting {
    pub name: String,
    pub value: Value,
    pub default: Value,
}

impl Setting {
    /// The setting as `key=value`.
    pub fn word(&self) -> String {
        format!("{}={}", self.name, self.value.as_str().map_or_else(|| self.value.to_string(), str::to_owned))
    }
}

impl CustomFacts {
    pub fn is_python(&self) -> bool {
        self.file.ends_with(".py")
    }

    /// Proofs are about forced wins, which chance, secrets and payoffs leave no room for.
    pub fn has_proofs(&self) -> bool {
        !self.has_chance && !self.has_secrets && self.payoff_range.is_none()
    }

    /// Whether the moves of a position show if the game's are names or numbers. A Rust game has only their text,
    /// in which a die's faces look like numbers.
    pub fn shows_kind_of_moves(&self, status: Status) -> bool {
        self.is_python() || !status.is_chance
    }

    /// The most positions that the game may have, if it is to be solved.
    pub fn budget(&self) -> usize {
        if self.is_python() { 1_000_000 } else { 5_000_000 }
    }

    /// A game's copy is stored as that of a bot with the same main file would be.
    pub fn program(&self) -> Program {
        Program::Python { file: self.file.clone() }
    }

    /// A clause that says why the game has no solution.
    pub fn why_unsolved(&self) -> String {
        if self.has_secrets {
            return format!("{} has secrets, so no move is simply the best", quoted(&self.name));
        }
        if self.solve == Some(false) {
            return format!("{} has solve=no", quoted(&self.name));
        }
        let deals =
            if self.dealt { " over the rounds that are played (play fewer, or add deal=N)" } else { "" };
        let (name, budget) = (quoted(&self.name), grouped(self.budget() as u64));
        format!("{name} is too large for the budget of {budget} positions{deals}")
    }

    /// The game's own settings as its table takes them: `size=6,rule=misere`.
    pub fn settings_text(&self) -> String {
        joined(self.settings.iter().map(Setting::word), ",")
    }

    /// Every setting as `key=value`, with whether it has its default.
    pub fn spelt_out(&self) -> Vec<(String, bool)> {
        let own = self.settings.iter().map(|setting| (setting.word(), setting.value == setting.default));
        let solve = self.solve.map(|solve| (format!("solve={}", if solve { "yes" } else { "no" }), false));
        own.chain([(format!("max_plies={}", self.max_plies), self.max_plies == DEFAULT_MAX_PLIES)])
            .chain(solve)
            .collect()
    }

    /// Stored facts may have been edited, or sent by a stranger.
    pub fn check(&self, opening: u32) -> Result<(), String> {
        if !MAX_PLIES.contains(&self.max_plies)
            || !MAX_PLIES.contains(&self.longest)
            || opening >= self.max_plies
            || self.payoff_range.is_some_and(|[low, high]| low >= high)
        {
            return Err("a game's setting is out of range".into());
        }
        if !is_hash(&self.copy) || !is_inward(Path::new(&self.file)) {
            return Err(format!("the game {} is given a path outside the folder", quoted(&self.name)));
        }
        CustomFacts::check_name(&self.name)
    }

    /// A game's name is its label outside a tournament file, and stands before the colon of a spec.
    pub fn check_name(name: &str) -> Result<(), String> {
        if builtin::named(name).is_some() {
            return Err(format!("{} is the name of a built-in game; give yours another", quoted(name)));
        }
        if name.contains(':') {
            return Err(format!(
                "the name {} holds a colon, which starts a game's settings; choose another",
                quoted(name)
            ));
        }
        names::check_label(name)
            .map_err(|error| format!("a game is labelled by its file's name, and {error}"))
    }
}
