//! Count's settings and drawing.

use std::collections::BTreeMap;

use serde::Serialize;
use umatobi_sdk::{Count, Game, Move};
use umatobi_system::text::joined;

use super::rules::{BuiltinGame, rules};
use super::settings::{Info, Key};

/// The most numbers that one drawing shows on either side of the bar.
const WINDOW: u32 = 10;

pub const INFO: Info = Info {
    name: Count::NAME,
    keys: &[
        Key { name: "target", default: 10, most: 10_000 },
        Key { name: "max_say", default: 3, most: 100 },
    ],
    row: None,
    varied: "count:target=21,opening=3",
    how_to_play: "Move k says the next k numbers. Whoever says the last one loses.",
    worth: Info::WIN_OR_LOSS,
    classics: &[],
    plies: |settings| settings.get("target").div_ceil(settings.get("max_say"))..=settings.get("target"),
    rules: rules::<Count>,
};

impl BuiltinGame for Count {
    fn remaining(&self) -> Option<u32> {
        Some(self.left())
    }

    fn to_json(&self) -> impl Serialize {
        BTreeMap::from([("said", self.said())])
    }

    /// A bar stands after the last number said, and the target is in brackets.
    fn draw(&self) -> String {
        let (said, target) = (self.said(), self.rules().target);
        let (first, last) = (said.saturating_sub(WINDOW) + 1, target.min(said + WINDOW));
        let number = |number: u32| if number == target { format!("[{number}]") } else { number.to_string() };
        let before = (first > 1).then(|| "…".to_owned()).into_iter().chain((first..=said).map(number));
        let after = (said + 1..=last).map(number).chain((last < target).then(|| format!("… [{target}]")));
        joined(before.chain(["|".to_owned()]).chain(after), " ")
    }

    fn describe(&self, say: Move) -> String {
        let (first, last) = (self.said() + 1, self.said() + say);
        match say {
            1..=3 => format!("says {}", joined(first..=last, ", ")),
            _ => format!("says {first} to {last}"),
        }
    }
}
